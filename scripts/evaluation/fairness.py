"""Retries, other voices in the room, and the model voice by its own marks."""

from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from coach.app import App
from coach.audio.listener import OTHER_VOICES, listening_for
from coach.core.dictionary import lexicon
from content.sounds import load_sounds
from scoring.marking.retries import contrast_between
from scripts.evaluation import scorer
from scripts.evaluation.synthesised import readers
from scripts.fitting.rooms import with_other_voices
from scripts.measures import Figures, Row, shuffled
from speech.audio import MODEL_RATE, Audio
from speech.decode import decode_file

_PAIRS, _LINES, _DECIBELS_DOWN = 30, 100, 15


def retries(app: App) -> Figures:
    """Both words of minimal pairs, where the first is asked for and the second is the known mistake."""
    pairs = [
        pair for sound in load_sounds().values() for one in sound.confusions for pair in one.pairs
    ]
    passed: dict[bool, list[bool]] = {True: [], False: []}
    for say in readers(app.settings):
        for word, other in shuffled(pairs)[:_PAIRS]:
            text, contrasts = f"I said {word}.", contrast_between(word, other, 2, lexicon())
            for said in (word, other):
                heard = app.listener.score(say(f"I said {said}."), text)
                result = heard and listening_for(contrasts, heard, text).score
                passed[said == word].append(bool(result and not result.words[2].problem))
    return {
        "Retries that repeat the mistake and pass": fmean(passed[False]),
        "Right retries that pass": fmean(passed[True]),
    }


def television(app: App, rows: list[Row], talk: list[Row]) -> Figures:
    """Another person reads without a pause, from a second before the learner to long after."""
    score, chance, lost, ended, told = scorer(app.listener), Random(0), [], [], []
    for row in rows:
        audio = decode_file(Path(row["audio"]))
        others = decode_file(Path(chance.choice(talk)["audio"])).samples[MODEL_RATE:-MODEL_RATE]
        padded = np.pad(audio.samples, (MODEL_RATE, 12 * MODEL_RATE))
        room = Audio(with_other_voices(padded, others, _DECIBELS_DOWN))
        alone, among = score(audio, row["text"]), score(room.cut(0, audio.seconds + 2), row["text"])
        told.append(among.advice == OTHER_VOICES)
        lost.append(alone.headline - among.headline > 5 and not among.advice)
        take = app.marking.reading_take(row["text"], None, 1.5)
        take.feed(room.samples)
        ended.append(take.is_over)
    return {
        "Readings": len(rows),
        "Told of other voices": fmean(told),
        "Lost over 5 points with no advice": sum(lost),
        "Live takes that did not end": ended.count(False),
    }


def model_voice(app: App) -> Figures:
    lines = shuffled([line for one in app.library.idioms() for line in one.examples])[:_LINES]
    score, narrator = scorer(app.listener), app.narrator
    return {
        f"Lines with a marked word, {name}": fmean(
            any(word.problem for word in score(voice.line(line).resampled(), line).words)
            for line in lines
        )
        for name, voice in (("as first made", narrator), ("as given", narrator.model))
    }
