"""Live takes, speech with no text, fillers and pitch."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean

import numpy as np

from coach.app import App
from coach.audio.free_speech import LEARNER_STYLE
from coach.audio.hearing import Hearing, speech_in
from coach.core.errors import NotEnglishError
from scoring.delivery.melody import semitones
from scoring.result import Score
from scoring.text.endings import with_heard_endings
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
    scored = [(one.headline if one else 0, row["total"]) for row, one, _ in results]
    return {
        "Recordings": len(rows),
        "Refused as silent or not English": sum(not one for _, one, _ in results),
        "Sentence correlation, with no text and a refusal as 0": correlation(
            *zip(*scored, strict=True)
        ),
        "Readings with an “um” counted": fmean(bool(filled) for *_, filled in results),
    }


def free_natives(app: App, rows: list[Row]) -> Figures:
    results = _free(app, rows)
    scores = [one for _, one, _ in results if one]
    return {
        "Recordings": len(scores),
        "A native's words flagged, with no text": flag_rate(scores),
        "Words not checked": fmean(word.score is None for one in scores for word in one.words),
        "“Um”s counted, a minute": 60
        * sum(filled for *_, filled in results)
        / sum(map(last_word_end, scores)),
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


def endings(app: App, faulty: list[Row], readings: list[Row]) -> Figures:
    """Whether putting back endings keeps more errors than it makes up."""
    settings = app.settings
    hearing = Hearing(settings.whisper, settings.acoustic, settings.threads)

    def spelling(audio: Audio) -> str:
        return " ".join(one.spelling for one in hearing.stretches(speech_in(audio)))

    alone, repaired = [], []
    for say, row in product(readers(settings), faulty):
        [stretch] = hearing.stretches(speech_in(say(row["text"])))
        alone.append(row["word"] in (text := hearing.hear(stretch, LEARNER_STYLE)))
        repaired.append(row["word"] in with_heard_endings(text, stretch.spelling))
    return {
        "Wrong endings that Whisper writes": fmean(alone),
        "The same once they are put back": fmean(repaired),
        "Right texts that are given an ending": fmean(
            with_heard_endings(row["text"], spelling(decode_file(Path(row["audio"]))))
            != row["text"]
            for row in readings
        ),
    }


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
