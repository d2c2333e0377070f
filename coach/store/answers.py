"""Graded interview answers, and each topic's average."""

from coach.store.database import Connection


def record(
    db: Connection, turn_id: int, profile_id: int, topic: str, question: str, score: float
) -> None:
    db.execute(
        "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?)",
        (turn_id, profile_id, topic, question, score),
    )
    db.execute(
        """INSERT OR REPLACE INTO topics SELECT profile_id, topic, count(*), avg(score)
           FROM answers WHERE profile_id = ? AND topic = ?""",
        (profile_id, topic),
    )


def averages(db: Connection, profile_id: int) -> dict[str, tuple[int, float]]:
    """For each topic, the number of answers and their mean."""
    rows = db.execute("SELECT * FROM topics WHERE profile_id = ?", (profile_id,))
    return {row["topic"]: (row["answers"], row["average"]) for row in rows}


def asked(db: Connection, profile_id: int, topic: str) -> set[str]:
    rows = db.execute(
        "SELECT DISTINCT question FROM answers WHERE profile_id = ? AND topic = ?",
        (profile_id, topic),
    )
    return {row["question"] for row in rows}
