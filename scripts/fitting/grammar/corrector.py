"""Fit the corrector: content/data/tagger.npz and deciders.npz."""

from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import numpy as np

from coach.core.dictionary import lexicon
from coach.core.settings import load_settings
from content.set_errors import load_set_errors
from content.weights import DECIDERS, TAGGER, load_weights
from scoring.grammar.correct import Corrector, Deciders
from scoring.grammar.tags import Tagger
from scoring.grammar.witnesses import Guesser
from scripts.fitting.adapters import published
from scripts.fitting.grammar.deciders import fit_deciders
from scripts.fitting.grammar.pairs import load_pairs
from scripts.fitting.grammar.tagger import fit_tagger
from scripts.measures import print_table
from speech.models.language import TextEncoder


def fit_corrector(data: Path, work: Path, keep_tagger: bool) -> None:
    settings = load_settings()
    model = settings.text_models[0]
    if not keep_tagger:
        fitted = fit_tagger(load_pairs(data, "tagger"), published(model.name), work / "tagger.pt")
        np.savez_compressed(TAGGER, allow_pickle=False, **fitted)
    encoder = TextEncoder(model.require(), settings.threads)
    # Each threshold that is tried asks about the same sentences again.
    guesser = cast(Guesser, SimpleNamespace(chances=encoder.chances, fit=cache(encoder.fit)))
    tagger, unfitted = (
        cache(Tagger(encoder.states, load_weights(TAGGER))),
        Deciders({"ranker.least": 1}),
    )
    corrector = Corrector(guesser, tagger, unfitted, lexicon(), load_set_errors())
    arrays, figures = fit_deciders(corrector, load_pairs(data, "deciders"))
    np.savez_compressed(DECIDERS, allow_pickle=False, **arrays)
    print_table({"Kept from the tagger": figures})
