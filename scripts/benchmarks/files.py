"""How import, update, `read` and `say` grow at ten times the size."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from coach.app import App
from coach.core.settings import Settings
from coach.transfer.documents import document_text
from coach.transfer.lists import import_list
from scripts.benchmarks import in_a_fresh_process, peak_memory, seconds
from scripts.measures import Figures


def _times(coach: App, size: int) -> Figures:
    def add(meaning: str) -> None:
        rows = (f"run late {at},{meaning} {at}.,I run late {at}." for at in range(500 * size))
        import_list(
            coach.settings.home / str(size),
            "\n".join(["idiom,meaning,example", *rows]).encode(),
            "a.csv",
        )

    def read() -> None:
        text = document_text(b"We **walk** to the shop.\n\n" * 700 * size, "a.md")
        coach.engine.open(coach.engine.request({"mode": "read", "text": text}))

    say = partial(coach.narrator.line, "we walk to the shop " * 12 * size, keep=False)
    jobs: dict[str, Callable[[], object]] = {
        "import": partial(add, "Old"),
        "update": partial(add, "New"),
        "read": read,
        "say": say,
    }
    return {name: seconds(job) for name, job in jobs.items()}


def _growth(settings: Settings, data: Path) -> Figures:
    coach = App(**dict(settings))
    _, usual, tenfold = (_times(coach, size) for size in (2, 1, 10))  # the first warms up
    figures = {f"Ten times the size: {name}": tenfold[name] / usual[name] for name in usual}
    return figures | {"Peak memory, with 600 words said (GB)": peak_memory()}


def growth(coach: App, data: Path) -> Figures:
    return in_a_fresh_process(_growth, coach.settings, data)
