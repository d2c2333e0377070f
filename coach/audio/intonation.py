"""A reading's melody, and the model voice's beside it."""

from coach.audio.narrator import Narrator
from coach.core.errors import NotFoundError
from coach.core.notes import Tuned
from coach.core.turns import Turn
from scoring.delivery.melody import compare_tunes, tunes
from scoring.delivery.tunes import Melody, WordTune
from scoring.result import Score
from speech.audio import Audio
from speech.pitch import track_pitch


def tunes_of(audio: Audio, score: Score) -> list[WordTune]:
    pitch = track_pitch(audio)
    spans = [
        (one.start, one.end) if one.start is not None and one.end else None for one in score.words
    ]
    return tunes([one.text for one in score.words], spans, pitch.hertz, pitch.decibels)


def melody_of(narrator: Narrator, turn: Turn) -> Melody:
    if not (own := turn.note(Tuned)):
        raise NotFoundError("This attempt has no melody. It needs a line of 3 to 60 words.")
    return compare_tunes(own, narrator.model.tunes(turn.text))
