"""What the placement and the weekly check share: lines whose first reading is counted."""

from collections.abc import Iterator, Sequence

from coach.core.notes import Tallied
from coach.core.steps import SKIP_OR_END, Repeat
from coach.core.turns import Reply, Turn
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


def counted(reply: Reply, earlier: Turn | None, only: Sequence[str] | None = None) -> Reply:
    """A second try has been practised, so it says nothing of a habit."""
    if earlier and earlier.notes.get(Tallied.tag) is not None:
        return reply.noted(Tallied(value=[]))
    if not reply.marks:
        return reply
    found = tries_in(reply.marks).items()
    return reply.noted(
        Tallied(
            value=[
                ("check", name, int(one.times), int(one.failures))
                for name, one in found
                if only is None or name in only
            ]
        )
    )
