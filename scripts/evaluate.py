"""Measure Sayso against people's labels: python -m scripts.evaluate DATA_FOLDER [--only PART]

The lone words are in the fit, so scripts.fit prints their figures, cross-validated by speaker.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from coach.app import App
from coach.core.settings import load_settings
from scoring.text.idioms import contains_idiom
from scripts.evaluation import (
    coach,
    course,
    fairness,
    live,
    people,
    scorer,
    synthesised,
    talks,
    tutor,
)
from scripts.fitting.grammar.pairs import natives
from scripts.measures import SAMPLES, Figures, Row, print_table, read_rows, shuffled

_REPORTED_ANSWERS = slice(550, None)  # those before them may guide a design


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
    model: Annotated[
        str | None, typer.Option("--tutor", help="Measure this Ollama model as the tutor.")
    ] = None,
    size: Annotated[int, typer.Option(help="Of each of the tutor's samples.")] = 100,
) -> None:
    settings = load_settings()
    with tempfile.TemporaryDirectory() as home:
        app = App(
            home=Path(home), models=settings.models, tutor_model=model or "none", classic=classic
        )
        parts = _of_the_marks(app, data, share) | _of_the_coach(app, data)
        if model:
            app.tutor.require()
            parts = {name: partial(part, app, data, size) for name, part in tutor.PARTS.items()}
        if unknown := {*(only or ())} - parts.keys():
            raise typer.BadParameter(f"{', '.join(unknown)} is none of: {', '.join(parts)}")
        for name in only or parts:
            print_table({name.capitalize(): parts[name]()})


def _of_the_coach(app: App, data: Path) -> dict[str, Callable[[], Figures]]:
    return {
        "sentences": lambda: coach.sentences(app, read_rows(SAMPLES / "sentences.jsonl")),
        "spoken": lambda: coach.spoken(
            app,
            read_rows(data / "spoken/errors-dev.jsonl"),
            [one.right for one in natives(data, "report")],
        ),
        "everyday": lambda: coach.everyday(app, read_rows(SAMPLES / "everyday.jsonl")),
        "essays": lambda: coach.learners(app, read_rows(data / "grammar/sentences.jsonl")),
        "senses": lambda: coach.senses(app, read_rows(data / "idioms/uses.jsonl")),
        "answers": lambda: coach.answers(app, read_rows(SAMPLES / "fresh_answers.jsonl")),
        "graders": lambda: coach.graders(
            app, shuffled(read_rows(data / "answers/graded.jsonl"))[_REPORTED_ANSWERS]
        ),
        "help": lambda: talks.help_given(app, read_rows(SAMPLES / "help_requests.jsonl")),
        "talks": lambda: talks.goals_ticked(app, read_rows(SAMPLES / "fresh_talks.jsonl")),
        "role-plays": lambda: talks.real_lines(
            app, data, read_rows(SAMPLES / "role_play_lines.jsonl")
        ),
        "adverts": lambda: course.adverts(app),
        "placement": lambda: course.placement(app),
        "level": lambda: course.spoken_level(app, read_rows(data / "spoken/interviews.jsonl")),
    }


def _of_the_marks(app: App, data: Path, share: float) -> dict[str, Callable[[], Figures]]:
    settings, classic = app.settings, app.settings.classic
    score = scorer(app.listener, classic)

    def sample(name: str, most: int | None = None) -> list[Row]:
        rows = shuffled(read_rows(data / name))
        return rows[: most or round(share * len(rows))]

    def scored(name: str, most: int | None = None) -> people.Scored:
        return people.scored(score, sample(name, most))

    return {
        "learners": lambda: people.learners(scored("learners/dev.jsonl")),
        "cases": lambda: synthesised.cases(
            score, read_rows(data.parent / "cases/readings.jsonl"), settings
        ),
        "new-cases": lambda: synthesised.cases(
            score, read_rows(SAMPLES / "readings.jsonl"), settings
        ),
        "fresh-cases": lambda: synthesised.cases(
            score, read_rows(SAMPLES / "fresh_readings.jsonl"), settings
        ),
        "retries": lambda: fairness.retries(app),
        "television": lambda: fairness.television(
            app, sample("learners/dev.jsonl", 40), sample("accents/paragraph.jsonl")
        ),
        "voice": lambda: fairness.model_voice(app),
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
        "endings": lambda: live.endings(
            app, read_rows(SAMPLES / "added_endings.jsonl"), sample("learners/dev.jsonl")
        ),
        "pitch": lambda: live.octave_jumps(sample("learners/dev.jsonl")),
        "idioms": lambda: idioms(read_rows(data / "idioms/uses.jsonl")),
    }


if __name__ == "__main__":
    typer.run(main)
