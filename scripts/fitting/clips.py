"""The cached training clips, read back, each with its cross-validation fold."""

import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scoring.marking.acoustics import Matrix
from scoring.marking.features import Evidence
from scoring.phonetics.expected import Expected, expect
from scoring.phonetics.lexicon import Lexicon, Phones
from scripts.fitting.synthetic import VOICES
from scripts.measures import Row

FOLDS = 3
_NATIVE = re.compile(r"^us$|united states|england|british|scottish|uk$|australia|zealand", re.I)


@dataclass(eq=False)
class Clip:
    row: Row
    letters: Matrix
    states: Matrix
    encoder: Matrix
    expected: list[Expected]

    @property
    def is_synthetic(self) -> bool:
        return "spoken" in self.row

    @property
    def is_learner(self) -> bool:
        return "words" in self.row

    @property
    def is_native(self) -> bool:
        """By the accent that the speaker gave. Those who gave none may be."""
        return bool(_NATIVE.search(self.row.get("accent", "")))

    @property
    def has_other_voices(self) -> bool:
        return "other_voices" in self.row.get("room", {})

    @property
    def is_lone_word(self) -> bool:
        return not self.is_learner and len(self.expected) == 1

    @property
    def fold(self) -> int:
        """By speaker, so that no figure or stacked input comes from a model that knew the voice."""
        speaker = self.row["speaker"]
        number = VOICES.index(speaker) if self.is_synthetic else zlib.crc32(speaker.encode())
        return number % FOLDS

    @property
    def changes(self) -> dict[int, Phones]:
        """What a synthetic clip says in place of some of its words."""
        return {int(at): tuple(phones) for at, phones in self.row.get("said", {}).items()}

    def evidence(
        self, expected: list[Expected], forced: list[list[float]], alphabet: str
    ) -> Evidence:
        return Evidence(expected, forced, self.encoder, self.letters, self.states, alphabet)


def _is_usable(clip: Clip) -> bool:
    known = [one.ways and one.ways[0].phones for one in clip.expected]
    return all(known) if clip.is_learner else any(known) and all(one.ways for one in clip.expected)


def load(paths: list[Path], lexicon: Lexicon) -> list[Clip]:
    clips = []
    for path in paths:
        with np.load(path) as saved:
            if "letters" in saved:
                row, states = json.loads(str(saved["row"])), saved["states"]
                expected = expect(row["text"].split(), lexicon)
                clips.append(
                    Clip(row, saved["letters"], states, saved["encoder"][: len(states)], expected)
                )
    return [clip for clip in clips if _is_usable(clip)]
