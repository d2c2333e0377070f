"""What was typed or dictated at a step, and not yet sent."""

from coach.core.turns import Draft
from coach.store.connection import Connection


def keep(db: Connection, session_id: int, step: str, draft: Draft) -> None:
    db.execute(
        "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)",
        (session_id, step, draft.model_dump_json()),
    )


def find(db: Connection, session_id: int, step: str) -> Draft | None:
    row = db.execute(
        "SELECT draft FROM drafts WHERE session_id = ? AND step = ?", (session_id, step)
    ).fetchone()
    return Draft.model_validate_json(row["draft"]) if row else None


def forget(db: Connection, session_id: int, step: str) -> None:
    db.execute("DELETE FROM drafts WHERE session_id = ? AND step = ?", (session_id, step))
