"""Synthesised readings, most with a word left out or changed by one sound.

Learners' recordings alone would teach the fit to forgive a fluent speaker's wrong word.
"""

import random
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from content.dictionary import load_pronunciations
from content.idioms import load_idioms
from content.sounds import load_sounds
from scoring.lexicon import Lexicon
from scoring.text.normalize import as_written, bare
from scripts.fitting.cache import models, store
from scripts.measures import Row
from speech.audio import Audio
from speech.models import Model
from speech.voice import Synthesizer

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_US-kristin-medium")
_CLIPS = 900
_OMISSIONS = 120
_IDIOMS = 100


def _rivals(word: str, lexicon: Lexicon, is_common: Callable[[str], bool]) -> list[str]:
    if len(word) < 3 or word not in lexicon:
        return []
    ways = lexicon.pronunciations(word)
    phones = ways[0]
    changed = [
        phones[:at] + ((confusion.said,) if confusion.said else ()) + phones[at + 1 :]
        for at, phone in enumerate(phones)
        for confusion in load_sounds()[phone].confusions
    ]
    found = (filter(is_common, lexicon.words_sounding(way)) for way in changed if way not in ways)
    # The voice spells out very short strings, and may misread a word with two pronunciations.
    usable = ([w for w in words if len(w) > 2 and len(lexicon.stressed(w)) == 1] for words in found)
    return [words[0] for words in usable if words]


def plan(shelf: Path, learner_texts: list[str], held_out: list[str]) -> list[Row]:
    """No sentence shares three words in a row with a held-out one."""
    chance, lexicon = random.Random(0), Lexicon(load_pronunciations())
    banned = {run for text in held_out for run in _runs(text)}
    texts = [example for idiom in load_idioms()[:_IDIOMS] for example in idiom.examples] * 2
    texts += chance.sample(sorted(set(learner_texts)), _CLIPS // 2)
    texts = [text for text in texts if banned.isdisjoint(_runs(text))]
    chance.shuffle(texts)
    is_common = models(shelf)[0].is_common_word
    rows: list[Row] = []
    for index, text in enumerate(texts[:_CLIPS]):
        pieces = text.split()
        options = [_rivals(bare(piece).lower(), lexicon, is_common) for piece in pieces]
        changeable = [at for at, rivals in enumerate(options) if rivals]
        count = min(len(changeable), chance.choice([0, 1, 1, 1, 2, 2]))
        changed = sorted(chance.sample(changeable, count))
        for at in changed:
            pieces[at] = pieces[at].replace(bare(pieces[at]), chance.choice(options[at]))
        rows.append(
            {
                "text": text,
                "spoken": " ".join(pieces),
                "changed": changed,
                "speaker": VOICES[index % len(VOICES)],
                "speed": chance.uniform(0.8, 1.15),
                "pitch": chance.uniform(0.9, 1.12),
                "noise_db": chance.choice([20, 30, 45, 90]),
                "seed": index,
            }
        )
    return (
        rows
        + [_with_omission(row, chance) for row in rows if len(row["text"].split()) > 4][:_OMISSIONS]
    )


def _with_omission(row: Row, chance: random.Random) -> Row:
    pieces = row["text"].split()
    del pieces[at := chance.randrange(len(pieces))]
    return {**row, "spoken": " ".join(pieces), "changed": [at]}


def _runs(text: str) -> set[tuple[str, ...]]:
    words = [word for piece in text.split() for word in as_written(piece)]
    return set(zip(words, words[1:], words[2:], strict=False))


@cache
def _synthesizer(shelf: Path, voice: str) -> Synthesizer:
    return Synthesizer(Model("voice", voice, shelf).require(), threads=1)


def store_synthetic(shelf: Path, row: Row, path: Path) -> None:
    clip = _synthesizer(shelf, row["speaker"]).speak_unmended(row["spoken"], row["speed"])
    # Playing at another rate moves the formants, as a longer or shorter vocal tract would.
    samples = Audio(clip.samples, round(clip.rate * row["pitch"] / 50) * 50).resampled().samples
    chance = np.random.default_rng(row["seed"])
    samples = np.pad(samples, chance.integers(0, 2, 2) * 6000)
    noise = chance.normal(0, samples.std() * 10 ** (-row["noise_db"] / 20), len(samples))
    store(shelf, Audio((samples + noise).astype(np.float32)), row, path)
