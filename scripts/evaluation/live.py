"""Live takes, speech with no text, fillers and pitch."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from coach.app import App
from coach.core.errors import NotEnglishError
from scoring.delivery.melody import semitones
from scoring.result import Score
from scripts.evaluation import flag_rate
from scripts.evaluation.synthesised import readers
from scripts.measures import Figures, Row, correlation
from speech.audio import MODEL_RATE, Audio, Samples
from speech.decode import decode_file
from speech.pitch import track_pitch

_BLOCK = MODEL_RATE // 10
_HELD = {"um": "[[ ˈʌːːːm, ]]", "uh": "[[ ˈɜːːː, ]]"}  # read as words, they are far too short


def microphone(audio: Audio) -> Iterator[Samples]:
    """The recording, and then six seconds of its room."""
    blocks = audio.samples[: len(audio.samples) // _BLOCK * _BLOCK].reshape(-1, _BLOCK)
    hiss = np.random.default_rng(0).normal(0, blocks.std(axis=1).min(), (60, _BLOCK))
    return iter(np.concatenate([blocks, hiss], dtype=np.float32))


def last_word_end(score: Score) -> float:
    return max((one.end or 0 for one in score.words), default=0)


def live_takes(app: App, rows: list[Row]) -> Figures:
    cut, apart, early = [], [], []
    for row in rows:
        whole = app.marking.score(audio := decode_file(Path(row["audio"])), row["text"], None)
        take = app.marking.reading_take(row["text"], None, 1.5, MODEL_RATE)
        for block in microphone(audio):
            take.feed(block)
        live = app.marking.result(take)
        if isinstance(whole, Score):
            cut.append(take.seconds < last_word_end(whole))
            apart.append(not isinstance(live, Score) or abs(live.headline - whole.headline) > 5)
            early.append(take.seconds < last_word_end(whole) + 1.4)
    return {
        "Takes": len(cut),
        "Cut off early": fmean(cut),
        "Cut off, or over 5 points from the whole file": fmean(map(max, cut, apart)),
        "Ended without waiting for the silence": fmean(early),
    }


def _free(app: App, rows: list[Row]) -> list[tuple[Row, Score | None, int]]:
    found: list[tuple[Row, Score | None, int]] = []
    for row in rows:
        try:
            speech = app.marking.speech_take(None).given(decode_file(Path(row["audio"]))).result()
        except NotEnglishError:
            speech = None
        found.append((row, speech.score if speech else None, len(speech.filled) if speech else 0))
    return found


def free_learners(app: App, rows: list[Row]) -> Figures:
    results = _free(app, rows)
    scored = [(one.headline, row["total"]) for row, one, _ in results if one]
    return {
        "Recordings": len(rows),
        "Refused as silent or not English": len(rows) - len(scored),
        "Sentence correlation, with no text": correlation(*zip(*scored, strict=True)),
        "Readings with an “um” counted": fmean(bool(filled) for *_, filled in results),
    }


def free_natives(app: App, rows: list[Row]) -> Figures:
    results = _free(app, rows)
    scores = [one for _, one, _ in results if one]
    return {
        "Recordings": len(scores),
        "A native's words flagged, with no text": flag_rate(scores),
        "Words not checked": fmean(word.score is None for one in scores for word in one.words),
        "Readings with an “um” counted": fmean(bool(filled) for *_, filled in results),
    }


def fillers(app: App, rows: list[Row]) -> Figures:
    say, found = next(readers(app.settings)), {"“um” and “uh”": [], "other fillers": [], "none": []}  # type: ignore[var-annotated]
    for row in rows:
        text, held = re.subn(
            r"(?i)\b(um|uh)\b,?", lambda match: _HELD[match[1].lower()], row["text"]
        )
        heard = app.listener.transcribe(say(text))
        kind = "“um” and “uh”" if held else "other fillers" if row["fillers"] else "none"
        found[kind].append((heard.delivery.fillers if heard else 0, row["fillers"]))
    invented = sum(max(0, ours - true) for pairs in found.values() for ours, true in pairs)
    return {
        f"Found: {kind}": sum(map(min, pairs)) / sum(true for _, true in pairs)
        for kind, pairs in found.items()
        if kind != "none"
    } | {f"Counted too many, in {len(rows)} sentences": invented}


def octave_jumps(rows: list[Row]) -> Figures:
    def has_one(tones: Samples) -> bool:
        voiced = np.flatnonzero(np.isfinite(tones))
        return any(b - a < 6 and abs(tones[b] - tones[a]) > 9 for a, b in pairwise(voiced))

    tracks = [track_pitch(decode_file(Path(row["audio"]))).hertz for row in rows]
    return {
        "Recordings with a jump of over 9 semitones in 0.1 s: tracked": fmean(
            has_one(12 * np.log2(one)) for one in tracks
        ),
        "The same: drawn": fmean(has_one(semitones(one)) for one in tracks),
        "Voiced frames drawn": sum(np.isfinite(semitones(one)).sum() for one in tracks)
        / sum(np.isfinite(one).sum() for one in tracks),
    }
