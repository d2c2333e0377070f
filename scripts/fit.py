"""Refit one part's weights in content/data: python -m scripts.fit DATA_FOLDER WORK_FOLDER [--part NAME]

Seeds are fixed, and a run that was stopped goes on from WORK_FOLDER.
"""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import typer

from coach.app import App
from content.weights import GRADER, PARTNER, WEIGHTS, load_weights
from scripts.fitting import grades, partner
from scripts.fitting.adapters import published
from scripts.fitting.deciding import as_shipped
from scripts.fitting.grammar.corrector import fit_corrector
from scripts.fitting.level import fit_level
from scripts.fitting.marks import fit_marks
from scripts.fitting.senses import fit_senses
from scripts.measures import print_table
from speech.models.language import Reader


def _fit_a_reader(data: Path, work: Path, out: Path, keep_adapters: bool) -> None:
    app = App(tutor_model="none")
    model, embed, checkpoint = (
        app.settings.text_models[1],
        app.embeddings.vectors,
        work / f"{out.stem}.pt",
    )
    if keep_adapters:
        arrays = load_weights(out)
    elif out == GRADER:
        arrays = as_shipped(grades.fit_reader(published(model.name), checkpoint))
    else:
        arrays = as_shipped(partner.fit_reader(published(model.name), checkpoint, data, embed))
    reader = Reader(model.require(), app.settings.threads)
    arrays, figures = (
        grades.fit_rest(reader, embed, arrays)
        if out == GRADER
        else partner.fit_rest(reader, embed, arrays, data)
    )
    np.savez_compressed(out, allow_pickle=False, **as_shipped(arrays))
    print_table({"Kept from the reader": figures})


def main(
    data: Path,
    work: Path,
    part: Literal["marks", "corrector", "grader", "partner", "senses", "level"] = "marks",
    keep_adapters: Annotated[
        bool, typer.Option(help="Fit only what decides after them, as after a change to a rule.")
    ] = False,
    out: Annotated[Path, typer.Option(help="Where the marks' weights go.")] = WEIGHTS,
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    match part:
        case "marks":
            fit_marks(data, work, out)
        case "corrector":
            fit_corrector(data, work, keep_adapters)
        case "level":
            print_table({"Cross-validated by speaker": fit_level(data)})
        case "senses":
            fit_senses()
        case "grader" | "partner":
            _fit_a_reader(data, work, GRADER if part == "grader" else PARTNER, keep_adapters)


if __name__ == "__main__":
    typer.run(main)
