"""Fit the ear that names a sound without knowing its word, from real people's right sounds."""

from collections.abc import Iterator, Sequence

import numpy as np

from content.sounds import load_sounds
from scoring.marking.acoustics import SILENCE, Matrix, align_phones
from scoring.marking.calibration import leads_over
from scoring.marking.features import bare_sounds
from scoring.network import Weights, log_softmax, read_frames
from scoring.phonetics.lexicon import PHONES
from scripts.expert_marks import sound_labels
from scripts.fitting.clips import Clip
from scripts.fitting.straight import classifier

_FALSE_ALARMS = 0.02  # the share of right sounds that may be taken for one usual rival
_NEVER = 50.0  # the limit for any other rival


def _is_well_read(clip: Clip) -> bool:
    is_plain = not (clip.is_synthetic or clip.is_lone_word or "room" in clip.row)
    is_known = all(one.ways and one.ways[0].phones for one in clip.expected)
    return is_plain and is_known and all(one["accuracy"] == 10 for one in clip.row.get("words", ()))


def _right_sounds(clip: Clip, reader: Weights) -> Iterator[tuple[Matrix, int, int]]:
    chances = log_softmax(read_frames(reader, clip.states, None)[:, : SILENCE + 1])
    ways = [[way.phones for way in one.ways] for one in clip.expected]
    for at, placed in enumerate(align_phones(chances, ways).placements):
        if columns := [column for column, _ in placed.chain]:
            faulty = np.zeros(len(columns))
            if clip.is_learner:
                phones = tuple(PHONES[column] for column in columns)
                faulty = sound_labels(clip.row["words"][at]["phones"], phones).faulty
            sounds = bare_sounds(clip.states, placed.edges)
            yield from (
                (sounds[one], columns[one], clip.fold) for one in np.flatnonzero(faulty == 0)
            )


def fit_ear(clips: Sequence[Clip], reader: Weights) -> Weights:
    rows = [row for clip in clips if _is_well_read(clip) for row in _right_sounds(clip, reader)]
    states, phones, folds = map(np.array, zip(*rows, strict=True))
    model, logits = classifier(states, phones, folds, 0.003)
    leads = leads_over(phones.tolist(), logits)
    limits = np.full((len(PHONES), len(PHONES)), _NEVER, np.float32)
    for phone, sound in load_sounds().items():
        meant = PHONES.index(phone)
        for rival in (PHONES.index(one.said) for one in sound.confusions if one.said):
            usual_most = np.quantile(leads[phones == meant, rival], 1 - _FALSE_ALARMS)
            limits[meant, rival] = max(0, usual_most)
    return Weights({**model.arrays, "limits": limits})
