"""Fit the small yes-or-no models that stand on the judges' out-of-fold outputs."""

import math
from collections.abc import Sequence

import numpy as np

from content.sounds import load_sounds
from scoring.marking.calibration import contrast_inputs, lone_inputs
from scoring.marking.features import DROPPED, phones_of
from scoring.marking.score import RISK_LIMITS
from scoring.network import Array, Weights, sigmoid
from scoring.phonetics.lexicon import PHONES
from scripts.fitting.examples import Example
from scripts.fitting.judges import Outputs
from scripts.fitting.straight import classifier
from scripts.measures import Figures

_FALSE_ALARMS = 0.01  # the share of quiet rooms in which other voices may be reported


def _fitted(inputs: Array, truth: Array, folds: Array, looseness: float) -> tuple[Weights, Array]:
    model, logits = classifier(inputs, truth, folds, looseness)
    return model, logits[:, 0]


def _shifted(model: Weights, shift: float) -> Weights:
    return Weights({**model.arrays, "out.bias": model.arrays["out.bias"] + np.float32(shift)})


def fit_lone(examples: Sequence[Example], outputs: Sequence[Outputs]) -> tuple[Weights, Figures]:
    lone = [(one, out) for one, out in zip(examples, outputs, strict=True) if one.source == "lone"]
    inputs = np.array([lone_inputs(one.word_features[0], out[0], out[1][0]) for one, out in lone])
    wrong = np.array([one.words[0, 1] == 1 for one, _ in lone])
    model, logits = _fitted(inputs, wrong, np.array([one.fold for one, _ in lone]), 0.1)
    # To fail a right word is worse than to pass its rival, and a few clips are not their word.
    limit, leniency = RISK_LIMITS["normal"], 0.3
    flagged, figures = logits >= leniency, {}
    is_real = np.array(["audio" in one.row for one, _ in lone])
    as_said = np.array(["room" not in one.row for one, _ in lone])
    for name, chosen in (("real", is_real & as_said), ("synthesised", ~is_real)):
        figures[f"Lone words passed, {name}"] = float(1 - flagged[chosen & ~wrong].mean())
        figures[f"Their rivals caught, {name}"] = float(flagged[chosen & wrong].mean())
    return _shifted(model, math.log(limit / (1 - limit)) - leniency), figures


def fit_contrast(
    examples: Sequence[Example], outputs: Sequence[Outputs]
) -> tuple[Weights, Figures]:
    """Between a sound and one rival: known slips, against right sounds with a usual rival."""
    chance, rows = np.random.default_rng(0), []
    usual = {
        phone: [PHONES.index(one.said) if one.said else DROPPED for one in sound.confusions]
        for phone, sound in load_sounds().items()
    }
    for one, (sounds, words, _) in zip(examples, outputs, strict=True):
        pairs = contrast_inputs(one.sound_features, sounds, words[one.word_of_sound, 1])
        is_right = (one.sounds[:, 0] == 1) & (one.words[one.word_of_sound, 1] == 0)
        for at, phone in enumerate(phones_of(one.sound_features)):
            if one.said[at] >= 0:
                rows.append((pairs[at, one.said[at]], True, one.fold, one.source))
            elif is_right[at] and one.source != "rival" and chance.random() < 0.3:
                rows.append((pairs[at, chance.choice(usual[phone])], False, one.fold, one.source))
    inputs, slipped, folds, sources = map(np.array, zip(*rows, strict=True))
    model, logits = _fitted(inputs, slipped, folds, 1)
    return model, {
        "Slips that pass, where the two sounds are known": float((logits[slipped] < 0).mean()),
        "Right sounds that fail there": float((logits[~slipped] >= 0).mean()),
        "The same for learners": float((logits[~slipped & (sources == "learner")] >= 0).mean()),
    }


def fit_room(examples: Sequence[Example], _: object) -> tuple[Weights, Figures]:
    clips = list({id(one.row): one for one in examples}.values())
    is_busy = np.array(["other_voices" in one.row.get("room", {}) for one in clips])
    states, folds = (
        np.array([getattr(one, name) for one in clips]) for name in ("room_states", "fold")
    )
    model, logits = _fitted(states, is_busy, folds, 0.003)
    edge = float(np.quantile(logits[~is_busy], 1 - _FALSE_ALARMS))
    found = float((sigmoid(logits[is_busy] - edge) >= 0.5).mean())
    return _shifted(model, -edge), {"Rooms with other voices found": found}
