"""Refit the corrector: python -m scripts.fit_corrector DATA_FOLDER WORK_FOLDER

It writes content/data/tagger.npz and deciders.npz. A run that was stopped goes on from WORK_FOLDER.
"""

from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import numpy as np
import typer
from huggingface_hub import snapshot_download

from coach.core.dictionary import lexicon
from coach.core.settings import load_settings
from content.set_errors import load_set_errors
from content.weights import DECIDERS, TAGGER, load_weights
from scoring.grammar.correct import Corrector, Deciders
from scoring.grammar.tags import Tagger
from scoring.grammar.witnesses import Guesser
from scripts.fitting.grammar.deciders import fit_deciders
from scripts.fitting.grammar.pairs import load_pairs
from scripts.fitting.grammar.tagger import fit_tagger
from scripts.measures import print_table
from speech.models.language import TextEncoder
from speech.models.pins import revision_of


def main(data: Path, work: Path, keep_tagger: bool = False) -> None:
    """With --keep-tagger, only the ranker and the judges are fitted, as after a change to a rule."""
    settings = load_settings()
    model = settings.text_models[0]
    if not keep_tagger:
        work.mkdir(parents=True, exist_ok=True)
        files = ["config.json", "tokenizer.json", "model.safetensors"]
        source = snapshot_download(
            model.name, revision=revision_of(model.name), allow_patterns=files
        )
        fitted = fit_tagger(load_pairs(data, "tagger"), Path(source), work / "tagger.pt")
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


if __name__ == "__main__":
    typer.run(main)
