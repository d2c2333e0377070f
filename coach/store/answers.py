"""Graded interview answers."""

from typing import NamedTuple

from coach.core.feedback import Grade
from coach.core.turns import Turn
from coach.store.database import Connection
from content.questions import Question


def record(db: Connection, turn: Turn, question: Question, grade: Grade) -> None:
    db.execute(
        "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?)",
        (
            turn.id,
            turn.profile_id,
            question.topic,
            question.question,
            grade.score,
            grade.status == "estimated",
        ),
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
    rows = db.execute(
        "SELECT DISTINCT question FROM answers WHERE profile_id = ? AND topic = ?",
        (profile_id, topic),
    )
    return {row["question"] for row in rows}
