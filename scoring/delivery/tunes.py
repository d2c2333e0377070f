"""A line's melody as it is stored and drawn. `melody.py` measures it."""

from pydantic import BaseModel


class WordTune(BaseModel, frozen=True):
    text: str
    pitch: list[float | None] = []  # semitones from the voice's own middle; None where it is off
    start: float = 0
    end: float = 0
    decibels: float = 0  # at its loudest, against the voice's middle
    stressed: bool = False


class Melody(BaseModel, frozen=True):
    learner: list[WordTune]
    model: list[WordTune]
    remarks: list[str]
