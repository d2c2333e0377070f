"""Pitch and strength word by word, and what can be said of a learner's beside the model's."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from scoring.delivery.fluency import Timed, overlong_pauses
from scoring.delivery.tunes import Melody, WordTune
from scoring.marking.acoustics import Matrix
from scoring.phonetics.expected import WEAK_WORDS
from scoring.text.normalize import bare

PITCH_SECONDS = 0.016  # of a frame
_POINTS = 6  # drawn for each word
_JUMP = 5.0  # semitones from one frame to the next, which no voice can make
_AN_OCTAVE_OFF = 8.0
_FLAT, _TURN = 2.5, 2.0  # semitones
_PAUSE_SECONDS = 0.35


def semitones(hertz: Matrix) -> Matrix:
    """A run that a jump parts from the rest, and that lies about an octave off, is a creak or an error."""
    voiced = np.flatnonzero(np.isfinite(hertz))
    tones: Matrix = np.full(len(hertz), np.nan, np.float32)
    if len(voiced):
        raw = 12 * np.log2(hertz[voiced] / np.median(hertz[voiced]))
        edges = np.flatnonzero((np.diff(voiced) > 2) | (np.abs(np.diff(raw)) > _JUMP)) + 1
        latest, level = -100, 0.0
        for frames, run in zip(np.split(voiced, edges), np.split(raw, edges), strict=True):
            middle = float(np.median(run))
            leaps = frames[0] - latest < 12 and abs(run[0] - level) > _AN_OCTAVE_OFF
            if len(run) > 2 and abs(middle) < 11 and not (leaps and abs(middle) > abs(level)):
                tones[frames], latest, level = run, frames[-1], run[-1]
    return tones


def _points(tones: Matrix) -> list[float | None]:
    parts = (part[np.isfinite(part)] for part in np.array_split(tones, _POINTS))
    return [round(float(np.median(part)), 1) if len(part) else None for part in parts]


def tunes(
    texts: Sequence[str],
    spans: Sequence[tuple[float, float] | None],
    hertz: Matrix,
    decibels: Matrix,
) -> list[WordTune]:
    """A word is stressed if it is higher, louder and longer than the line's others."""
    tones, words, strengths = semitones(hertz), [], {}
    middle = float(np.median(decibels[np.isfinite(tones)])) if np.isfinite(tones).any() else 0
    for at, (text, span) in enumerate(zip(texts, spans, strict=True)):
        start, end = span or (0, 0)
        frames = slice(max(0, round(start / PITCH_SECONDS)), max(0, round(end / PITCH_SECONDS)))
        if not len(decibels[frames]):
            words.append(WordTune(text=text))
            continue
        pitch, loud = _points(tones[frames]), round(float(decibels[frames].max()) - middle, 1)
        words.append(WordTune(text=text, pitch=pitch, start=start, end=end, decibels=loud))
        if heard := [one for one in pitch if one is not None]:
            strengths[at] = max(heard) / 4 + loud / 4 + 1.5 * float(np.log2(end - start))
    bar = fmean(strengths.values()) + 0.3 if len(strengths) > 2 else np.inf
    return [
        one.model_copy(update={"stressed": strengths.get(at, -99) > bar})
        for at, one in enumerate(words)
    ]


def _heard(words: Sequence[WordTune]) -> list[float]:
    return [point for word in words for point in word.pitch if point is not None]


def _range(words: Sequence[WordTune]) -> float:
    return float(np.ptp(np.percentile(_heard(words), [5, 95])))


def _last_turn(words: Sequence[WordTune]) -> float:
    """Above 0 for a rise."""
    points = _heard(words[-1:])
    return fmean(points[-2:]) - fmean(points[:2]) if len(points) > 2 else 0


def _contrast(words: Sequence[WordTune]) -> float | None:
    """How many times longer the words with meaning are than the small ones, with their loudness."""
    small, big = (
        [one for one in words if one.pitch and (bare(one.text).lower() in WEAK_WORDS) == is_weak]
        for is_weak in (True, False)
    )
    if min(len(small), len(big)) < 2:
        return None
    weak, strong = (
        fmean((one.end - one.start) * 10 ** (one.decibels / 20) for one in side)
        for side in (small, big)
    )
    return strong / weak


def compare_tunes(learner: list[WordTune], model: list[WordTune]) -> Melody:
    remarks = []
    if min(len(_heard(learner)), len(_heard(model))) < 2 * _POINTS:
        return Melody(
            learner=learner,
            model=model,
            remarks=["This was too short or too quiet to hear a melody."],
        )
    if _range(learner) < min(_FLAT, 0.6 * _range(model)):
        remarks.append("Your voice stayed flat. Go higher on the strong words.")
    last = learner[-1].text.rstrip('"”’')
    if last.endswith((".", "!")) and _last_turn(learner) > _TURN and _last_turn(model) < 0:
        remarks.append(f"Your voice went up on “{bare(last)}”, like a question. Let it fall there.")
    said = [Timed(one.text, one.start, one.end, 0) for one in learner if one.pitch]
    if max(pauses := overlong_pauses(said), default=0) > _PAUSE_SECONDS:
        before, after = (bare(one.piece) for one in said[pauses.index(max(pauses)) :][:2])
        remarks.append(f"You stopped between “{before}” and “{after}”. Say them together.")
    own, wanted = _contrast(learner), _contrast(model)
    if own and wanted and own < min(1.4, 0.6 * wanted):
        remarks.append("Every word was about equally strong. Make the small words short and quiet.")
    return Melody(learner=learner, model=model, remarks=remarks)
