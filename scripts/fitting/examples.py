"""A clip's features beside its labels, for the models that judge sounds, words and sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from scoring.delivery.fluency import Timed, pause_measures
from scoring.marking.acoustics import Matrix
from scoring.marking.features import DROPPED, Reading
from scoring.marking.score import FLAWLESS, total_with_errors
from scoring.marking.trellis import Scores
from scoring.network import Indexes, Weights, read_frames
from scoring.phonetics.expected import expect
from scoring.phonetics.lexicon import PHONES, VOWELS, Lexicon, Phones, unstressed
from scoring.text.normalize import bare
from scripts.expert_marks import SoundLabels, labels_of_a_change, sound_labels
from scripts.fitting.clips import Clip
from scripts.fitting.errors import with_a_rival
from scripts.fitting.gather import well_said
from scripts.measures import MISPRONOUNCED, Row

Source = Literal["learner", "native", "fluent", "synthetic", "rival", "lone"]
WordLabels = tuple[Scores, list[float]]  # of its sounds, and its own

_WRONG_WORD = 0.3  # what the experts give a word that is clearly another one
_LEFT_OUT = "the a to of in is it and very new all so not my too just good old".split()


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
    said: Indexes  # for each sound, the column of its rival where that is known, and otherwise -1
    room_states: Matrix


def _sound_rows(labels: SoundLabels) -> Scores:
    before = np.r_[labels.added[0], np.full(len(labels.marks) - 1, np.nan)]
    return np.column_stack([labels.marks, labels.faulty, before, labels.added[1:]])


def _as_marked(word: Row, phones: Phones) -> WordLabels:
    labels = sound_labels(word["phones"], phones)
    # A soft form of "most of them marked it", which is what a tip has to be right about.
    rows = _sound_rows(labels._replace(faulty=np.clip((labels.faulty - 0.25) * 2, 0, 1)))
    wrong = float(np.clip((MISPRONOUNCED + 2 - word["accuracy"]) / 2.5, 0, 1))
    return rows, [
        word["accuracy"] / 10,
        wrong,
        word["stress"] < 10,
        0 if word["accuracy"] > 3 else np.nan,
    ]


def _as_changed(wanted: Phones, said: Phones) -> WordLabels:
    def main_vowel(phones: Phones) -> list[bool]:
        return [phone.endswith("1") for phone in phones if phone[:2] in VOWELS]

    moved = len(wanted) == len(said) and main_vowel(wanted) != main_vowel(said)
    rows = _sound_rows(labels_of_a_change(wanted, said))
    if wanted == said:
        return rows, [1, 0, 0, 0]
    return rows, [_WRONG_WORD + 0.2 * moved, 1, moved, 0] if said else [0, 1, 0, 1]


def _rival_columns(wanted: Phones, said: Phones) -> list[int]:
    columns, edits = (
        [-1] * len(wanted),
        list(Levenshtein.editops(unstressed(wanted), unstressed(said))),
    )
    if len(edits) == 1 and (edit := edits[0]).tag != "insert":
        is_dropped = edit.tag == "delete"
        columns[edit.src_pos] = (
            DROPPED if is_dropped else PHONES.index(unstressed(said)[edit.dest_pos])
        )
    return columns


def _example(
    clip: Clip,
    reading: Reading,
    source: Source,
    labels: list[WordLabels],
    sentence: list[float],
    said: Mapping[int, Phones],
) -> Example:
    """`labels` has one for each checked word, and `said` the sounds of those that were changed."""
    pieces = [" ".join(way.words) for way in reading.ways]
    if len(written := clip.row["text"].split()) == len(pieces):
        pieces = written
    timed = [
        Timed(piece, *reading.seconds(word), len(reading.ways[word].phones))
        for word, piece in enumerate(pieces)
        if reading.phones.placements[word].chain
    ]
    phones = {at: reading.ways[at].phones for at in reading.checked}
    return Example(
        clip.row,
        clip.fold,
        "lone" if clip.is_lone_word else source,
        reading.sound_features.astype(np.float32),
        reading.word_features.astype(np.float32),
        reading.word_of_sound,
        reading.word_states,
        reading.sentence_states,
        pause_measures(timed),
        np.vstack([sounds for sounds, _ in labels]),
        np.array([word for _, word in labels], float),
        np.array(sentence),
        np.concatenate([_rival_columns(one, said.get(at, one)) for at, one in phones.items()]),
        reading.room_states,
    )


def _unlabelled(labels: WordLabels) -> WordLabels:
    return labels[0] * np.nan, [np.nan] * len(labels[1])


class _Rival(NamedTuple):
    """Another text for a clip."""

    pieces: list[str]
    origins: list[int | None]  # each one's place in the clip's own text
    forced: list[list[float]]


def _rivals(clip: Clip, lexicon: Lexicon, chance: Random) -> Iterator[_Rival]:
    pieces, (own, *others) = clip.row["text"].split(), clip.row["forced"]
    places: list[int | None] = list(range(len(pieces)))
    if others:
        yield _Rival(clip.row["rival"].split(), places, others[0])
    if clip.is_synthetic or (clip.is_learner and clip.row["total"] < 8):
        return
    # Whisper often repairs a slip, so these keep the chances that it gave the words as they were.
    if chance.random() < 0.7 and (
        text := with_a_rival(pieces, well_said(clip.row), lexicon, chance)
    ):
        yield _Rival(text.split(), places, own)
    if len(pieces) > 2 and chance.random() < 0.2:
        at, word = chance.randrange(1, len(pieces)), chance.choice(_LEFT_OUT)
        if word not in (bare(one).lower() for one in pieces[at - 1 : at + 1]):
            yield _Rival(
                [*pieces[:at], word, *pieces[at:]],
                [*places[:at], None, *places[at:]],
                [*own[:at], [-chance.uniform(0.1, 9)], *own[at:]],
            )


def _of_a_rival(clip: Clip, own: Reading, rival: _Rival, reading: Reading) -> Example:
    pieces = clip.row["text"].split()
    said = {
        at: () if origin is None else own.ways[origin].phones
        for at, origin in enumerate(rival.origins)
        if origin is None or rival.pieces[at] != pieces[origin]
    }
    labels = {
        at: _as_changed(phones := reading.ways[at].phones, said.get(at, phones))
        for at in reading.checked
    }
    # A learner's other words are labelled in the clip's own example.
    known = [
        _unlabelled(one) if clip.is_learner and at not in said else one
        for at, one in labels.items()
    ]
    total = total_with_errors(len(said), len(pieces)) if clip.is_native else np.nan
    return _example(clip, reading, "rival", known, [total, np.nan], said)


def examples_of(clip: Clip, reader: Weights, alphabet: str, lexicon: Lexicon) -> Iterator[Example]:
    frames, row = read_frames(reader, clip.states, clip.encoder), clip.row
    reading = Reading(clip.evidence(clip.expected, row["forced"][0], alphabet), frames, lexicon)
    phones, changes = {at: reading.ways[at].phones for at in reading.checked}, clip.changes
    if clip.is_learner:
        labels = [_as_marked(*pair) for pair in zip(row["words"], phones.values(), strict=True)]
        marks = [row["total"] / 10, row["fluency"] / 10]
        yield _example(clip, reading, "learner", labels, marks, {})
    else:
        labels = [_as_changed(one, changes.get(at, one)) for at, one in phones.items()]
        source: Source = (
            "synthetic" if clip.is_synthetic else "native" if clip.is_native else "fluent"
        )
        marks = [total_with_errors(len(changes), reading.count), FLAWLESS]
        yield _example(
            clip, reading, source, labels, marks if source != "fluent" else [np.nan] * 2, changes
        )
    for rival in _rivals(clip, lexicon, Random(f"{row.get('audio', '')[-20:]}{row.get('room')}")):
        evidence = clip.evidence(expect(rival.pieces, lexicon), rival.forced, alphabet)
        yield _of_a_rival(clip, reading, rival, Reading(evidence, frames, lexicon))
