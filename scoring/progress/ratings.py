"""What comes next: a card's rating, and a topic's level."""

from typing import Literal

from scoring.grades import Verdict
from scoring.result import Score
from scoring.text.normalize import bare

Rating = Literal["Again", "Hard", "Good"]
Difficulty = Literal["easy", "medium", "hard"]


def rate_word(score: Score, word: str) -> Rating:
    marked = any(one.problem and bare(one.text).lower() == word for one in score.words)
    return "Again" if marked else "Good"


def rate_sentence(score: Score) -> Rating:
    return "Good" if score.accuracy == 100 else "Hard" if score.accuracy >= 80 else "Again"


def rate_point(verdict: Verdict) -> Rating | None:
    if verdict == "unsure":
        return None
    return "Good" if verdict == "covered" else "Hard" if verdict == "partly" else "Again"


def level_for(average: float | None, answers: int) -> Difficulty:
    """A level has to be earned over several answers."""
    if average is None or average < 7 or answers < 2:
        return "easy"
    return "medium" if average < 8.5 or answers < 4 else "hard"


def strength(average: float | None) -> float:
    """An untried topic comes after a weak one, and before a strong one."""
    return 5 if average is None else average
