"""Speed and memory, as ratios within one run: python -m scripts.benchmark DATA_FOLDER"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from coach.app import App
from coach.core.settings import load_settings
from scripts.benchmarks import conversation, files, live, marks, server
from scripts.measures import print_table

PARTS = {
    part.__name__: part
    for part in (
        marks.passages,
        marks.sentences,
        marks.stages,
        marks.lesson,
        live.takes,
        live.rehearsal,
        files.growth,
        conversation.script,
        server.web,
        server.memory,
        server.history,
        conversation.interview,
        conversation.talk,
    )
}


def main(
    data: Path, only: Annotated[list[str] | None, typer.Option(help=", ".join(PARTS))] = None
) -> None:
    with tempfile.TemporaryDirectory() as home:
        coach = App(home=home, models=load_settings().models, profile="")
        for name in only or PARTS:
            if name == "talk" and (problem := coach.tutor.problem()):
                print(f"The talk was not timed. {problem}")
            else:
                print_table({name.capitalize(): PARTS[name](coach, data)})


if __name__ == "__main__":
    typer.run(main)
