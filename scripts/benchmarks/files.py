"""How import, update, `read` and `say` grow at ten times the size."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from coach.app import App
from coach.core.library import Library
from coach.core.settings import Settings
from coach.transfer.documents import document_text
from coach.transfer.lists.importing import import_list
from scripts.benchmarks import in_a_fresh_process, peak_memory, seconds
from scripts.measures import Figures

_ROUNDS = 5


def _say(coach: App, size: int) -> None:
    coach.narrator.line("we walk to the shop " * 12 * size, keep=False)


def _times(coach: App, size: int, round_number: int) -> Figures:
    def add(meaning: str) -> None:
        # New rows each time, as the caches of words would flatter a small list.
        names = (f"{round_number}{size}{at:04}" for at in range(500 * size))
        rows = (f"run late {one},{meaning} {one}.,I run late {one}." for one in names)
        import_list(
            Library(coach.settings.home / f"{round_number}-{size}"),
            "\n".join(["idiom,meaning,example", *rows]).encode(),
            "a.csv",
        )

    def read() -> None:
        text = document_text(b"We **walk** to the shop.\n\n" * 700 * size, "a.md")
        coach.engine.open(coach.engine.request({"mode": "read", "text": text}))

    jobs: dict[str, Callable[[], object]] = {
        "import": partial(add, "Old"),
        "update": partial(add, "New"),
        "read": read,
        "say": partial(_say, coach, size),
    }
    return {name: seconds(job) for name, job in jobs.items()}


def _memory(settings: Settings, data: Path) -> Figures:
    _say(App(**dict(settings)), 10)
    return {"Peak memory, with 600 words said (GB)": peak_memory()}


def growth(coach: App, data: Path) -> Figures:
    _times(coach, 1, _ROUNDS)  # warms up
    pairs = [(_times(coach, 1, at), _times(coach, 10, at)) for at in range(_ROUNDS)]
    return {
        f"Ten times the size: {name}": median(large[name] / usual[name] for usual, large in pairs)
        for name in pairs[0][0]
    } | in_a_fresh_process(_memory, coach.settings, data)
