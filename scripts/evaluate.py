"""Measure the marks against people's: python -m scripts.evaluate DATA_FOLDER

The lone words are in the fit, so scripts.fit prints their figures, cross-validated by speaker.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from coach.app import App
from coach.core.settings import load_settings
from scoring.text.idioms import contains_idiom
from scripts.evaluation import live, people, scorer, synthesised
from scripts.measures import SAMPLES, Figures, Row, print_table, read_rows, shuffled


def idioms(rows: list[Row]) -> Figures:
    others = shuffled([row["idiom"] for row in rows])
    return {
        "Idioms found": fmean(contains_idiom(row["text"], row["idiom"]) for row in rows),
        "Idioms found when shuffled": fmean(
            map(contains_idiom, [row["text"] for row in rows], others)
        ),
    }


def main(
    data: Path,
    only: Annotated[
        list[str] | None, typer.Option(help="A part's name; repeat it for more.")
    ] = None,
    classic: Annotated[bool, typer.Option("--classic", help="Measure the plain method.")] = False,
    share: Annotated[float, typer.Option(min=0.1, max=1, help="A seeded share of each set.")] = 1,
) -> None:
    settings = load_settings()
    app = App(tutor_model="none", classic=classic)
    score = scorer(app.listener, classic)

    def sample(name: str, most: int | None = None) -> list[Row]:
        rows = shuffled(read_rows(data / name))
        return rows[: most or round(share * len(rows))]

    def scored(name: str, most: int | None = None) -> people.Scored:
        return people.scored(score, sample(name, most))

    parts: dict[str, Callable[[], Figures]] = {
        "learners": lambda: people.learners(scored("learners/dev.jsonl")),
        "cases": lambda: synthesised.cases(
            score, read_rows(data.parent / "cases/readings.jsonl"), settings
        ),
        "new-cases": lambda: synthesised.cases(
            score, read_rows(SAMPLES / "readings.jsonl"), settings
        ),
        "slips": lambda: synthesised.slips(score, read_rows(data / "slips.jsonl"), settings),
        "natives": lambda: people.natives(scored("natives/sentences.jsonl")),
        "rated": lambda: people.rated(scored("accents/rated.jsonl")),
        "accents": lambda: people.accents(scored("accents/paragraph.jsonl")),
        "equal-takes": lambda: people.equal_takes(score, scored("learners/dev.jsonl", 60)),
        "noise": lambda: {
            "Noise clips scored": sum(bool(one.heard) for _, one in scored("noise/clips.jsonl"))
        },
        "live": lambda: live.live_takes(app, sample("learners/dev.jsonl")),
        "free": lambda: live.free_learners(app, sample("learners/dev.jsonl")),
        "free-natives": lambda: live.free_natives(app, sample("natives/sentences.jsonl")),
        "fillers": lambda: live.fillers(app, read_rows(SAMPLES / "fillers.jsonl")),
        "pitch": lambda: live.octave_jumps(sample("learners/dev.jsonl")),
        "idioms": lambda: idioms(read_rows(data / "idioms/uses.jsonl")),
    }
    for name in only or parts:
        print_table({name.capitalize(): parts[name]()})


if __name__ == "__main__":
    typer.run(main)
