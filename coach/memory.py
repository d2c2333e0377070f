"""The one memory that every mode feeds: cards to review, and the counts behind the trends."""

from datetime import UTC, datetime, timedelta

import fsrs

from coach.dictionary import lexicon
from coach.feedback import Check, Grade
from coach.steps import Card, Step, Turn
from coach.store import answers, cards, tallies
from coach.store.database import Connection
from scoring.diff import content_words
from scoring.normalize import as_written, bare
from scoring.result import Score, WordResult
from scoring.score import worst_first
from scoring.sentences import split_sentences

# Practice is daily, so there are no learning steps of minutes; and no fuzz, so it is repeatable.
_SCHEDULER = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
_WORDS_A_READING = 2
_MAX_CARD_WORDS = 25


def word_card(score: Score, index: int) -> Card:
    """The word, with the sentence that it stands in."""
    word, start = bare(score.words[index].text), 0
    for sentence in split_sentences(" ".join(one.text for one in score.words)):
        pieces = sentence.split()
        if start + len(pieces) > index:
            first = (
                max(0, index - start - _MAX_CARD_WORDS // 2) if len(pieces) > _MAX_CARD_WORDS else 0
            )
            break
        start += len(pieces)
    prompt = " ".join(pieces[first : first + _MAX_CARD_WORDS])
    return Card(kind="word", key=word.lower(), prompt=prompt, answer=word)


def _carded(score: Score) -> list[int]:
    """The flagged words worth a card: not small words, nor those of a reading gone wholly wrong."""
    if score.accuracy < 50:
        return []
    flagged = [at for at in worst_first(score.words) if score.words[at].problem != "missing"]
    worth = [at for at in flagged if score.words[at].slip or content_words(score.words[at].text)]
    return worth[: max(_WORDS_A_READING, len(score.words) // 20)]


def _count_fault(db: Connection, turn: Turn, word: WordResult, count: int) -> None:
    tallies.add(db, turn.profile_id, "word", turn.day, [(bare(word.text).lower(), 0)], count)
    if slip := word.slip:
        tallies.add(db, turn.profile_id, "sound", turn.day, [(slip.phone, count)], count=0)
        tallies.add(
            db, turn.profile_id, "slip", turn.day, [(f"{slip.phone}>{slip.said or ''}", 0)], count
        )


def _is_fault(word: WordResult) -> bool:
    return word.problem in ("substituted", "unclear")


def remember_turn(db: Connection, step: Step, turn: Turn) -> None:
    """Called in the transaction that saves the turn."""
    if turn.kind == "known" and step.card:
        cards.mute(db, turn.profile_id, step.card, turn.day)
    if turn.score:
        _remember_reading(db, step, turn, turn.score)
    if step.reviews and step.card and turn.attempt == 1 and (rating := _rating(step.card, turn)):
        review(db, turn.profile_id, step.card, rating, turn.created_at)


def _remember_reading(db: Connection, step: Step, turn: Turn, score: Score) -> None:
    if score.pronunciation is not None and len(score.words) > 2:
        measures = [("pronunciation", score.pronunciation), ("pace", score.words_per_minute or 0)]
        tallies.add(db, turn.profile_id, "measure", turn.day, measures)
    if score.method == "calibrated":
        said = (
            part
            for word in score.words
            if word.problem != "missing"
            for part in as_written(word.text)
        )
        tried = [(phone, 0.0) for part in said for phone in lexicon().pronunciations(part)[0]]
        tallies.add(db, turn.profile_id, "sound", turn.day, tried)
    for word in filter(_is_fault, score.words):
        _count_fault(db, turn, word, 1)
    for index in _carded(score):
        cards.meet(db, turn.profile_id, word_card(score, index), turn.day)


def dispute(db: Connection, turn: Turn, score: Score, index: int) -> None:
    """For “I said it right”: the mark stays in the record, but leaves the queue and the trends."""
    if _is_fault(score.words[index]):
        _count_fault(db, turn, score.words[index], -1)
    if index in _carded(score):
        cards.retract(db, turn.profile_id, word_card(score, index))


def remember_check(db: Connection, turn: Turn, check: Check) -> None:
    rules = [(rule, 0.0) for rule in set(check.rules) - {"capital letters"}]
    tallies.add(db, turn.profile_id, "rule", turn.day, rules)
    if rules and check.corrected and len(check.corrected.split()) <= _MAX_CARD_WORDS:
        card = Card(
            kind="sentence",
            key=check.corrected.lower(),
            prompt=check.original,
            answer=check.corrected,
        )
        cards.meet(db, turn.profile_id, card, turn.day)


def remember_grade(
    db: Connection, step: Step, turn: Turn, grade: Grade, earlier: Grade | None
) -> None:
    """`earlier` is the estimate that this grade replaces, if any."""
    if step.reviews and step.card:
        verdict = grade.points[0].verdict
        rating = {"covered": fsrs.Rating.Good, "partly": fsrs.Rating.Hard}.get(
            verdict, fsrs.Rating.Again
        )
        if not earlier:
            review(db, turn.profile_id, step.card, rating, turn.created_at)
    elif question := step.question:
        answers.record(db, turn.id, turn.profile_id, question.topic, question.question, grade.score)
        for card in _point_cards(question.question, earlier) if earlier else []:
            cards.retract(db, turn.profile_id, card)
        for card in _point_cards(question.question, grade):
            cards.meet(db, turn.profile_id, card, turn.day)


def _point_cards(question: str, grade: Grade) -> list[Card]:
    missed = (one.point for one in grade.points if one.verdict in ("missed", "wrong"))
    return [
        Card(kind="point", key=f"{question} {point}", prompt=question, answer=point)
        for point in missed
    ]


def _rating(card: Card, turn: Turn) -> fsrs.Rating | None:
    """From what was said. None where the tutor has yet to judge it, or there is nothing to judge."""
    if turn.kind == "skipped" and card.kind in ("idiom", "point"):
        return fsrs.Rating.Again  # for these, skipping is "I don't remember"
    if outcome := turn.notes.outcome:
        return fsrs.Rating.Good if outcome.right else fsrs.Rating.Again
    if not turn.score:
        return None
    if card.kind == "word":
        flagged = any(
            word.problem and bare(word.text).lower() == card.key for word in turn.score.words
        )
        return fsrs.Rating.Again if flagged else fsrs.Rating.Good
    accuracy = turn.score.accuracy
    return (
        fsrs.Rating.Good
        if accuracy == 100
        else fsrs.Rating.Hard
        if accuracy >= 80
        else fsrs.Rating.Again
    )


def review(db: Connection, profile_id: int, card: Card, rating: fsrs.Rating, now: datetime) -> None:
    # Noon of the local date: fsrs counts whole 24-hour spans, and practice drifts by hours.
    noon = datetime(now.year, now.month, now.day, 12, tzinfo=UTC)
    saved = cards.state(db, profile_id, card)
    before = fsrs.Card.from_json(saved) if saved else fsrs.Card(card_id=0, due=noon)
    after, _ = _SCHEDULER.review_card(before, rating, max(noon, before.last_review or noon))
    wait = 1 if rating == fsrs.Rating.Again else max(1, (after.due - noon).days)
    cards.reschedule(
        db, profile_id, card, after.to_json(), now.date(), now.date() + timedelta(wait)
    )
