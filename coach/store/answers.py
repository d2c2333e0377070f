"""Graded interview answers."""

from typing import NamedTuple

from coach.core.facts import Graded
from coach.core.turns import Turn
from coach.store.connection import Connection


def record(db: Connection, turn: Turn, graded: Graded | None) -> None:
    db.execute("DELETE FROM answers WHERE turn_id = ?", (turn.id,))
    if graded:
        db.execute(
            "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", (turn.id, turn.profile_id, *graded)
        )


class Average(NamedTuple):
    answers: int = 0
    mean: float | None = None
    estimated: int = 0  # how many of the answers


def averages(db: Connection, profile_id: int) -> dict[str, Average]:
    rows = db.execute(
        "SELECT topic, count(*), avg(score), sum(estimated) FROM answers WHERE profile_id = ? GROUP BY topic",
        (profile_id,),
    )
    return {topic: Average(*figures) for topic, *figures in rows}


def asked(db: Connection, profile_id: int, topic: str) -> set[str]:
    """Those whose grade is in doubt too."""
    rows = db.execute(
        """SELECT DISTINCT json_extract(notes, '$.asked.question') FROM turns INDEXED BY turns_said_freely
           WHERE profile_id = ? AND kind = 'answer' AND json_extract(notes, '$.asked.topic') = ?
           AND (step GLOB 'say-*' OR step GLOB 'question-*' OR step GLOB 'follow-*')""",
        (profile_id, topic),
    )
    return {question for [question] in rows}
