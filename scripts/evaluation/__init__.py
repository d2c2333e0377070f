"""The parts of scripts/evaluate.py."""

from collections.abc import Callable, Iterable
from statistics import fmean

from coach.audio.listener import Listener
from scoring.result import Score, WordResult
from speech.audio import Audio

Scorer = Callable[[Audio, str], Score]


def scorer(listener: Listener, classic: bool = False) -> Scorer:
    """A recording that wrongly gets "no speech" counts as 0, with every word missing."""

    def score(audio: Audio, text: str) -> Score:
        if heard := listener.score(audio, text, classic):
            return heard[0]
        words = [WordResult(text=piece, problem="missing", score=0) for piece in text.split()]
        return Score(
            method="classic", heard="", accuracy=0, clarity=0, combined=0, fluency=0, words=words
        )

    return score


def flag_rate(scores: Iterable[Score]) -> float:
    return fmean(word.problem is not None for score in scores for word in score.words)
