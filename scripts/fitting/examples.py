"""A clip's features beside its labels, for the models that judge sounds, words and sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from scoring.delivery.fluency import Timed, pause_measures
from scoring.marking.acoustics import Matrix
from scoring.marking.features import Reading
from scoring.marking.trellis import Scores
from scoring.network import Indexes, Weights, read_frames
from scoring.phonetics.expected import expect
from scoring.phonetics.lexicon import VOWELS, Lexicon, Phones
from scripts.expert_marks import SoundLabels, labels_of_a_change, sound_labels
from scripts.fitting.clips import Clip
from scripts.measures import MISPRONOUNCED, Row

Source = Literal["learner", "synthetic", "rival", "lone"]

_WRONG_WORD = 0.3  # what the experts give a word that is clearly another one
_FLAWLESS = 0.98


@dataclass(frozen=True, eq=False)
class Example:
    """Labels follow the columns of scoring.network.judge_rows. NaN is no label."""

    row: Row
    fold: int
    source: Source
    sound_features: Scores
    word_features: Scores
    word_of_sound: Indexes
    word_states: Matrix
    sentence_states: Matrix
    pauses: list[float]
    sounds: Scores
    words: Scores
    sentence: Scores


def _sound_rows(labels: SoundLabels) -> Scores:
    before = np.r_[labels.added[0], np.full(len(labels.marks) - 1, np.nan)]
    return np.column_stack([labels.marks, labels.faulty, before, labels.added[1:]])


def _as_marked(word: Row, phones: Phones) -> tuple[Scores, list[float]]:
    labels = sound_labels(word["phones"], phones)
    # A soft form of "most of them marked it", which is what a tip has to be right about.
    rows = _sound_rows(labels._replace(faulty=np.clip((labels.faulty - 0.25) * 2, 0, 1)))
    wrong = float(np.clip((MISPRONOUNCED + 2 - word["accuracy"]) / 2.5, 0, 1))
    return rows, [word["accuracy"] / 10, wrong, word["stress"] < 10]


def _as_changed(wanted: Phones, said: Phones) -> tuple[Scores, list[float]]:
    def main_vowel(phones: Phones) -> list[bool]:
        return [phone.endswith("1") for phone in phones if phone[:2] in VOWELS]

    moved = len(wanted) == len(said) and main_vowel(wanted) != main_vowel(said)
    rows = _sound_rows(labels_of_a_change(wanted, said))
    return rows, [1, 0, 0] if wanted == said else [_WRONG_WORD + 0.2 * moved, 1, moved]


def _example(
    clip: Clip,
    reading: Reading,
    source: Source,
    labels: list[tuple[Scores, list[float]]],
    sentence: list[float],
) -> Example:
    said = [
        Timed(piece, *reading.seconds(word), len(reading.ways[word].phones))
        for word, piece in enumerate(clip.row["text"].split())
        if reading.phones.placements[word].chain
    ]
    return Example(
        clip.row,
        clip.fold,
        "lone" if clip.is_lone_word else source,
        reading.sound_features.astype(np.float32),
        reading.word_features.astype(np.float32),
        reading.word_of_sound,
        reading.word_states,
        reading.sentence_states,
        pause_measures(said),
        np.vstack([sounds for sounds, _ in labels]),
        np.array([word for _, word in labels], float),
        np.array(sentence),
    )


def examples_of(clip: Clip, reader: Weights, alphabet: str, lexicon: Lexicon) -> Iterator[Example]:
    frames = read_frames(reader, clip.states, clip.encoder)
    reading = Reading(clip.evidence(clip.expected, 0, alphabet), frames, lexicon)
    phones, row = [way.phones for way in reading.ways], clip.row
    if clip.is_learner:
        labels = [_as_marked(*pair) for pair in zip(row["words"], phones, strict=True)]
        yield _example(clip, reading, "learner", labels, [row["total"] / 10, row["fluency"] / 10])
    else:
        labels = [_as_changed(one, clip.changes.get(at, one)) for at, one in enumerate(phones)]
        yield _example(
            clip, reading, "synthetic", labels, [np.nan if clip.changes else _FLAWLESS] * 2
        )
    if "rival" in row:
        rival = Reading(
            clip.evidence(expect(row["rival"].split(), lexicon), 1, alphabet), frames, lexicon
        )
        labels = [
            _as_changed(way.phones, said) for way, said in zip(rival.ways, phones, strict=True)
        ]
        for at, (one, other) in enumerate(
            zip(row["text"].split(), row["rival"].split(), strict=True)
        ):
            if one == other:  # the clip's own example has these words
                labels[at] = (labels[at][0] * np.nan, [np.nan] * 3)
        yield _example(clip, rival, "rival", labels, [np.nan] * 2)
