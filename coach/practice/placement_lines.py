"""What the placement and the weekly check share: lines whose first reading is counted."""

from collections.abc import Iterator, Sequence

from coach.core.notes import Counted
from coach.core.steps import SKIP_OR_END, Repeat
from coach.core.turns import Reply
from scoring.progress.needs import tries_in


def checked_lines(title: str, lines: Sequence[str]) -> Iterator[Repeat]:
    for number, line in enumerate(lines, 1):
        yield Repeat(
            key=f"line-{number}",
            title=title,
            position=f"{number} of {len(lines)}",
            instruction="Say it in your usual way.",
            text=line,
            actions=SKIP_OR_END,
        )


def counted(reply: Reply, only: Sequence[str] | None = None) -> Reply:
    if not reply.marks:
        return reply
    names = tries_in(reply.marks.words) if only is None else only
    return reply.noted(Counted(value=[("check", name) for name in names]))
