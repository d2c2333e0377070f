"""A learner's speaking level from their own talks and answers, and the course that follows from it."""

from collections.abc import Iterator, Sequence
from functools import cache

from pydantic import BaseModel

from coach.core.dictionary import is_english
from coach.core.library import key_of
from coach.core.notes import Correction, Grading, Helped, Natural, PartnerReply
from coach.core.settings import Settings
from coach.core.turns import Turn
from coach.store import cards, turns
from coach.store.connection import Connection
from content.idioms import load_idioms
from scoring.progress.level import FEWEST_WORDS, WINDOW, Levels, Speech, own_words, words_in

_TURNS, _MOST_WORDS = 150, 4 * WINDOW  # of the first answers, and of the latest
_BEGINNER, _MARGIN = 3.5, 0.6
_CAN = (
    "You can say single words and short phrases that you have learned.",
    "You can answer easy questions about yourself in a few words.",
    "You can talk about your daily life in short, simple sentences.",
    "You can ask and answer questions, and get everyday things done in simple sentences.",
    "You can keep a talk going, join your sentences and give reasons.",
    "You can describe and compare things, and tell a story in the past.",
    "You can explain a problem and what to do about it, in longer answers.",
    "You can talk freely about most things, with few mistakes.",
    "You can give and defend opinions, and deal with surprises.",
)
_NEXT = (
    "Next, learn everyday phrases, and say them every day.",
    "Next, answer in whole sentences.",
    "Next, ask your own questions, and add one detail to each answer.",
    "Next, join your ideas with “because”, “so” and “when”.",
    "Next, tell stories about what happened, and compare things.",
    "Next, explain what would happen and why, in longer answers.",
    "Next, give your opinion on harder topics, with examples.",
    "Next, practise surprises: complaints, interviews and talks to a group.",
    "Next, keep it up with interviews and presentations.",
)
_ESTIMATE = "This is a computer's estimate from your words. It is no exam grade."


class SpeakingLevel(BaseModel, frozen=True):
    level: float | None = None  # 1 to 9
    low: int | None = None
    high: int | None = None
    words: int  # of the speaker's own, on which it rests
    can: str | None = None
    next_step: str | None = None
    rose_from: float | None = None  # only where the rise is more than noise
    message: str = _ESTIMATE


@cache
def _levels() -> Levels:
    from content.weights import LEVEL, load_weights  # late, so that `--help` loads no numpy

    saved = load_weights(LEVEL)
    weights = dict(zip(saved["names"].tolist(), saved["weights"].tolist(), strict=True))
    return Levels(frozenset(saved["common"].tolist()), weights, float(saved["noise"]))


def _level(words: Sequence[str]) -> SpeakingLevel:
    if len(words) < FEWEST_WORDS:
        message = (
            f"I need {FEWEST_WORDS} of your own words to tell your level, and I have {len(words)}. "
            "Have a talk or an interview."
        )
        return SpeakingLevel(words=len(words), message=message)
    level = _levels().of(words)
    return SpeakingLevel(
        level=round(level, 1),
        low=max(1, round(level - _MARGIN)),
        high=min(9, round(level + _MARGIN)),
        words=len(words),
        can=_CAN[round(level) - 1],
        next_step=_NEXT[round(level) - 1],
    )


def level_of_text(text: str) -> SpeakingLevel:
    if words_in(text) and not is_english(text):
        return SpeakingLevel(words=0, message="I can tell a level only from English.")
    return _level(own_words(text))


def _shown(turn: Turn) -> Iterator[str | None]:
    """What the learner was given after it, and could say back."""
    check, grade = turn.note(Correction), turn.note(Grading)
    yield from (turn.note(PartnerReply), turn.note(Natural), grade.model_answer if grade else None)
    yield from (one.point for one in grade.points) if grade else ()
    yield check.corrected if check and check.edits else None


def _words(answers: Sequence[Turn]) -> list[str]:
    def counts(turn: Turn) -> bool:
        check = turn.note(Correction)
        return not (turn.note(Helped) or (check and check.is_refused)) and is_english(turn.text)

    speech = Speech()
    for turn in answers:
        speech.add(turn.text if counts(turn) else "")
        speech.show(filter(None, _shown(turn)))
    return speech.words


def level_of(db: Connection, profile_id: int, with_rise: bool = True) -> SpeakingLevel:
    latest = turns.free_answers(db, profile_id, _TURNS, latest=True)
    words = _words(latest)
    found = _level(words[-_MOST_WORDS:])
    if not (with_rise and found.level):
        return found
    first = turns.free_answers(db, profile_id, _TURNS, latest=False)
    middle = first[0].day + (latest[-1].day - first[0].day) / 2
    then = _words([one for one in first if one.day <= middle])
    now = _words([one for one in latest if one.day > middle])
    length = min(_MOST_WORDS, len(then), len(now))
    if _levels().has_risen(then[:length], now[-length:]):
        return found.model_copy(update={"rose_from": round(_levels().of(then[:length]), 1)})
    return found


@cache
def _idioms() -> frozenset[str]:
    return frozenset(key_of(one.idiom) for one in load_idioms())


def is_a_beginner(db: Connection, profile_id: int, settings: Settings) -> bool:
    """Someone who has learned idioms keeps them, unless they say otherwise."""
    if settings.course != "auto":
        return settings.course == "phrases"
    if not (settings.new_to_english or _idioms().isdisjoint(cards.idiom_lessons(db, profile_id))):
        return False
    level = level_of(db, profile_id, with_rise=False).level
    return settings.new_to_english if level is None else level < _BEGINNER
