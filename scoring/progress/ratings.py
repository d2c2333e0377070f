"""What comes next: a card's rating, a topic's level, and when a sound needs a drill."""

from collections.abc import Sequence
from typing import Literal

from scoring.grades import Verdict
from scoring.marking.score import WEAK_SOUND
from scoring.result import Score, WordResult
from scoring.text.normalize import bare

Rating = Literal["Again", "Hard", "Good"]
Difficulty = Literal["easy", "medium", "hard"]

_FAILURES_FOR_A_DRILL = 3


def rate_word(score: Score, word: str) -> Rating:
    marked = any(one.problem and bare(one.text).lower() == word for one in score.words)
    return "Again" if marked else "Good"


def rate_sentence(score: Score) -> Rating:
    return "Good" if score.accuracy == 100 else "Hard" if score.accuracy >= 80 else "Again"


def rate_point(verdict: Verdict) -> Rating:
    return "Good" if verdict == "covered" else "Hard" if verdict == "partly" else "Again"


def level_for(average: float | None, answers: int) -> Difficulty:
    """A level has to be earned over several answers."""
    if average is None or average < 7 or answers < 2:
        return "easy"
    return "medium" if average < 8.5 or answers < 4 else "hard"


def strength(average: float | None) -> float:
    """An untried topic comes after a weak one, and before a strong one."""
    return 5 if average is None else average


def failed_sounds(word: WordResult) -> list[tuple[str, str | None]]:
    """Each with what was said for it: "" for nothing, and None where that is not known."""
    if word.slip and not word.sounds:  # an attempt that scorer 2 stored
        return [(word.slip.phone, word.slip.said or "")]
    slipped = word.fault.at if word.fault and word.slip else None
    return [
        (
            one.phone,
            (word.slip.said or "") if word.slip and at == slipped else one.said or one.leans_to,
        )
        for at, one in enumerate(word.sounds)
        if one.score < WEAK_SOUND or at == slipped or one.leans_to
    ]


def percent_right(failures: float, tries: int) -> int:
    return round(max(0, 100 - 100 * failures / tries))


def needs_drill(failures: int, tries: int, right_by_day: Sequence[float]) -> bool:
    """It keeps failing, and has not come right on its last three days."""
    mended = len(right_by_day) > 3 and all(percent == 100 for percent in right_by_day[-3:])
    return failures >= max(_FAILURES_FOR_A_DRILL, 0.1 * tries) and not mended
