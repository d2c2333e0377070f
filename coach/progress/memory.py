"""The one memory that every mode feeds: cards to review, and the counts behind the trends."""

from datetime import UTC, datetime, timedelta
from typing import Any

import fsrs

from coach.core.feedback import Check, Grade
from coach.core.notes import Correction, Corrections, Disputed, Grading, Note, Pronounced, Tallied
from coach.core.records import Card
from coach.core.turns import Turn
from coach.store import answers, cards, tallies
from coach.store.database import Connection
from content.questions import Question
from scoring.grammar.diff import content_words
from scoring.marking.score import worst_first
from scoring.progress.needs import patterns_in
from scoring.progress.ratings import Rating, failed_sounds
from scoring.result import Score, WordResult
from scoring.text.sentences import split_sentences

_WORDS_A_READING = 2
_MAX_CARD_WORDS = 25


def word_card(score: Score, index: int) -> Card:
    """The word, with the sentence that it stands in."""
    word, start = score.words[index].word, 0
    for sentence in split_sentences(" ".join(one.text for one in score.words)):
        pieces = sentence.split()
        if start + len(pieces) > index:
            break
        start += len(pieces)
    first = max(0, index - start - _MAX_CARD_WORDS // 2) if len(pieces) > _MAX_CARD_WORDS else 0
    prompt = " ".join(pieces[first : first + _MAX_CARD_WORDS])
    return Card(kind="word", key=word.lower(), prompt=prompt, answer=word)


def _carded(score: Score) -> list[int]:
    """The flagged words worth a card: not small words, nor those of a reading gone wholly wrong."""
    if score.accuracy < 50:
        return []
    flagged = [at for at in worst_first(score.words) if score.words[at].problem != "missing"]
    worth = [at for at in flagged if score.words[at].slip or content_words(score.words[at].text)]
    return worth[: max(_WORDS_A_READING, len(score.words) // 20)]


def _count_faults(db: Connection, turn: Turn, word: WordResult, count: int) -> None:
    """A `count` of -1 takes them back."""
    if word.problem == "missing":
        return
    if word.problem:
        tallies.add(db, turn.profile_id, "word", turn.day, [(word.word.lower(), 0)], count)
    failed = failed_sounds(word)
    tallies.add(
        db, turn.profile_id, "sound", turn.day, [(phone, count) for phone, _ in failed], count=0
    )
    slips = [(f"{phone}>{said}", 0.0) for phone, said in failed if said is not None]
    tallies.add(db, turn.profile_id, "slip", turn.day, slips, count)


def remember_reading(db: Connection, turn: Turn, score: Score, count: int = 1) -> None:
    """A `count` of -1 takes it all back."""
    if score.pronunciation is not None and len(score.words) > 2:
        measures = [
            ("pronunciation", count * score.pronunciation),
            ("pace", count * (score.words_per_minute or 0)),
        ]
        tallies.add(db, turn.profile_id, "measure", turn.day, measures, count)
    tried = [
        (one.phone, 0.0) for word in score.words if word.problem != "missing" for one in word.sounds
    ]
    tallies.add(db, turn.profile_id, "sound", turn.day, tried, count)
    tallies.add(
        db,
        turn.profile_id,
        "pattern",
        turn.day,
        [(name, count * failed) for word in score.words for name, failed in patterns_in(word)],
        count,
    )
    disputed, carded = turn.note(Disputed) or [], _carded(score)
    for index, word in enumerate(score.words):
        if index not in disputed:
            _count_faults(db, turn, word, count)
            if index in carded:
                _meet(db, turn, word_card(score, index), count)


def _meet(db: Connection, turn: Turn, card: Card, count: int) -> None:
    if count > 0:
        cards.meet(db, turn.profile_id, card, turn.day)
    else:
        cards.retract(db, turn.profile_id, card)


def dispute(db: Connection, turn: Turn, score: Score, index: int) -> None:
    """For “I said it right”: the mark stays in the record, but leaves the queue and the trends."""
    _count_faults(db, turn, score.words[index], -1)
    cards.forget(db, turn.profile_id, word_card(score, index))


def remember_turn(db: Connection, turn: Turn, count: int = 1) -> None:
    """A `count` of -1 takes it all back."""
    if marks := turn.marks or turn.note(Pronounced):
        remember_reading(db, turn, marks, count)
    for check in filter(None, [turn.note(Correction), *(turn.note(Corrections) or [])]):
        remember_check(db, turn, check, count)
    for kind, name, tries, failures in turn.note(Tallied) or []:
        tallies.add(db, turn.profile_id, kind, turn.day, [(name, count * failures)], count * tries)


def forget_turn(db: Connection, turn: Turn) -> None:
    remember_turn(db, turn, -1)


def remember_note(db: Connection, turn: Turn, note: Note[Any]) -> None:
    """`turn` does not have the note yet, but may have the one that it replaces."""
    match note:
        case Correction():
            if earlier := turn.note(Correction):
                remember_check(db, turn, earlier, -1)
            remember_check(db, turn, note.value)
        case Corrections():
            for check in note.value:
                remember_check(db, turn, check)
        case Pronounced():
            remember_reading(db, turn, note.value)


def remember_check(db: Connection, turn: Turn, check: Check, count: int = 1) -> None:
    rules = [(rule, 0.0) for rule in set(check.rules) - {"capital letters"}]
    tallies.add(db, turn.profile_id, "rule", turn.day, rules, count)
    if rules and check.corrected and len(check.corrected.split()) <= _MAX_CARD_WORDS:
        card = Card(
            kind="sentence",
            key=check.corrected.lower(),
            prompt=check.original,
            answer=check.corrected,
        )
        _meet(db, turn, card, count)


def remember_grade(db: Connection, turn: Turn, question: Question, grade: Grade) -> None:
    """It takes the place of any estimate that the turn has."""
    answers.record(db, turn, question, grade)
    for card in _point_cards(question.question, turn.note(Grading)):
        cards.retract(db, turn.profile_id, card)
    for card in _point_cards(question.question, grade):
        cards.meet(db, turn.profile_id, card, turn.day)


def _point_cards(question: str, grade: Grade | None) -> list[Card]:
    return [
        Card(kind="point", key=f"{question} {one.point}", prompt=question, answer=one.point)
        for one in (grade.points if grade else [])
        if one.verdict in ("missed", "wrong")
    ]


def review(db: Connection, turn: Turn, card: Card, rating: Rating) -> None:
    # Practice is daily, so there are no learning steps of minutes; and no fuzz, so it repeats.
    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    # Noon of the local date: fsrs counts whole 24-hour spans, and practice drifts by hours.
    noon = datetime(turn.day.year, turn.day.month, turn.day.day, 12, tzinfo=UTC)
    saved = cards.state(db, turn.profile_id, card)
    before = fsrs.Card.from_json(saved) if saved else fsrs.Card(card_id=0, due=noon)
    after, _ = scheduler.review_card(
        before, fsrs.Rating[rating], max(noon, before.last_review or noon)
    )
    wait = 1 if rating == "Again" else max(1, (after.due - noon).days)
    cards.reschedule(
        db, turn.profile_id, card, after.to_json(), turn.day, turn.day + timedelta(wait)
    )
