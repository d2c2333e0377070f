"""Daily counts and sums: the source of every trend."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from coach.store.database import Connection

# measure: pronunciation and pace. sound: tries, and failures as the total. slip: "TH>S".
# pattern, check and stage count as sound does: endings, clusters and stress; sounds in placement
# and weekly checks; and a sound at one stage of its practice, as in "TH:word".
Kind = Literal["measure", "sound", "slip", "word", "rule", "pattern", "check", "stage"]


@dataclass(frozen=True)
class Tally:
    day: date
    name: str
    count: int
    total: float


def add(
    db: Connection,
    profile_id: int,
    kind: Kind,
    day: date,
    values: Iterable[tuple[str, float]],
    count: int = 1,
) -> None:
    db.executemany(
        """INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET count = count + excluded.count, total = total + excluded.total""",
        [(profile_id, kind, day.isoformat(), name, count, value) for name, value in values],
    )


def latest_day(db: Connection, profile_id: int, kind: Kind) -> date | None:
    query = "SELECT max(day) FROM tallies WHERE profile_id = ? AND kind = ?"
    day = db.execute(query, (profile_id, kind)).fetchone()[0]
    return date.fromisoformat(day) if day else None


def since(db: Connection, profile_id: int, kind: Kind, first: date) -> list[Tally]:
    rows = db.execute(
        """SELECT day, name, count, total FROM tallies
           WHERE profile_id = ? AND kind = ? AND day >= ? AND count > 0 ORDER BY day, name""",
        (profile_id, kind, first.isoformat()),
    )
    return [Tally(date.fromisoformat(day), *rest) for day, *rest in rows]
