"""What a turn leaves behind. Every trend, plan and card follows from this one pure function."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from coach.core.dictionary import lexicon
from coach.core.notes import Asked, Counted, Explained, Judged
from coach.core.records import Card
from coach.core.turns import Reply, Turn
from scoring.grammar.diff import content_words
from scoring.marking.score import worst_first
from scoring.progress.needs import Tries, drilled_tries, failed_sounds, patterns_in, tries_in
from scoring.result import Score, WordResult
from scoring.text.sentences import split_sentences

# measure: pronunciation and pace. sound: tries, and failures as the total. slip: "TH>S".
# pattern, check and stage count as sound does: endings, clusters and stress; sounds in placement
# and weekly checks; and a sound at one stage of its practice, as in "TH:word".
Kind = Literal["measure", "sound", "slip", "word", "rule", "pattern", "check", "stage"]

_WORDS_A_READING = 2
_MAX_CARD_WORDS = 25


class Fact(NamedTuple):
    kind: Kind
    name: str
    times: float
    total: float = 0


class Graded(NamedTuple):
    topic: str
    question: str
    score: float
    is_estimated: bool


class Facts(NamedTuple):
    line: str  # a day's tries at one line are one piece of evidence, and the first of them counts
    counts: list[Fact]
    cards: list[Card]
    graded: Graded | None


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


def _word_cards(score: Score, disputed: list[int]) -> list[Card]:
    """Not for small words, nor for those of a reading gone wholly wrong."""
    if score.accuracy < 50:
        return []
    flagged = [at for at in worst_first(score.words) if score.words[at].problem != "missing"]
    worth = [at for at in flagged if score.words[at].slip or content_words(score.words[at].text)]
    carded = worth[: max(_WORDS_A_READING, len(score.words) // 20)]
    return [word_card(score, at) for at in sorted(carded) if at not in disputed]


def _phones(score: Score, word: WordResult) -> Sequence[str]:
    """Scorer 2 stored the sounds that failed, and not those that were tried."""
    if score.scorer_version or score.method == "classic":
        return [one.phone for one in word.sounds]
    return next(iter(lexicon().pronunciations(word.word.lower())), ())


def _of_speech(score: Score, disputed: list[int]) -> Iterator[Fact]:
    if score.pronunciation is not None and len(score.words) > 2:
        yield Fact("measure", "pronunciation", 1, score.pronunciation)
        yield Fact("measure", "pace", 1, score.words_per_minute or 0)
    for at, word in enumerate(score.words):
        if at in disputed or word.problem == "missing":
            continue
        if word.problem:
            yield Fact("word", word.word.lower(), 1)
        yield from (Fact("sound", phone, 1) for phone in _phones(score, word))
        yield from (Fact("pattern", name, 1, failed) for name, failed in patterns_in(word))
        for phone, said in failed_sounds(word):
            yield Fact("sound", phone, 0, 1)
            if said is not None:
                yield Fact("slip", f"{phone}>{said}", 1)


def counted(turn: Reply) -> Iterator[Fact]:
    """The tries that its step was there to count."""
    marks, outcome = turn.spoken_marks, turn.note(Judged)
    words = [one for at, one in enumerate(marks.words) if at not in turn.disputed] if marks else []
    found = tries_in(words)
    for kind, name in turn.note(Counted) or []:
        sound, _, stage = name.partition(":")
        tries = found.get(sound)
        if stage == "ear":
            tries = Tries(1, not outcome.right) if outcome and turn.kind == "answer" else None
        elif stage == "word" and marks:  # the words before it only lead up to it
            is_disputed = len(marks.words) - 1 in turn.disputed
            tries = None if is_disputed else drilled_tries(marks.words[-1], sound)
        if tries:
            yield Fact(kind, name, *tries)


def _of_writing(turn: Turn) -> tuple[list[Fact], list[Card]]:
    counts, cards = list[Fact](), list[Card]()
    for check in turn.standing_checks:
        rules, right = sorted(set(check.slips)), check.corrected or ""
        counts += [Fact("rule", rule, 1) for rule in rules]
        if rules and check.is_sure is not False and 0 < len(right.split()) <= _MAX_CARD_WORDS:
            cards.append(
                Card(kind="sentence", key=right.lower(), prompt=check.original, answer=right)
            )
    return counts, cards


def facts(turn: Turn) -> Facts:
    counts, cards = _of_writing(turn)
    counts += counted(turn)
    if marks := turn.spoken_marks:
        counts += _of_speech(marks, turn.disputed)
        cards += _word_cards(marks, turn.disputed)
    cards += [
        Card(kind="meaning", key=one.word.lower(), prompt=one.meaning, answer=one.word)
        for one in turn.note(Explained) or []
    ]
    graded = None
    if (asked := turn.note(Asked)) and (grade := turn.standing_grade):
        if not grade.is_in_doubt:
            graded = Graded(asked.topic, asked.question, grade.score, grade.status == "estimated")
        cards += [
            Card(
                kind="point",
                key=f"{asked.question} {one.point}",
                prompt=asked.question,
                answer=one.point,
            )
            for one in grade.points
            if one.is_a_miss and not asked.is_a_probe
        ]
    alike = defaultdict(list)
    for one in counts:
        alike[one.kind, one.name].append(one)
    summed = [
        Fact(*key, sum(one.times for one in same), sum(one.total for one in same))
        for key, same in alike.items()
    ]
    line = f"{turn.step} {turn.text if turn.kind == 'reading' else turn.session_id}"
    return Facts(line, summed, cards, graded)
