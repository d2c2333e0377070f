"""Daily counts and sums: the source of every trend."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from coach.store.database import Connection

# measure: pronunciation and pace. sound: tries, and failures as the total. slip: "TH>S".
Kind = Literal["measure", "sound", "slip", "word", "rule"]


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


def since(db: Connection, profile_id: int, kind: Kind, first: date) -> list[Tally]:
    rows = db.execute(
        """SELECT day, name, count, total FROM tallies
           WHERE profile_id = ? AND kind = ? AND day >= ? AND count > 0 ORDER BY day, name""",
        (profile_id, kind, first.isoformat()),
    )
    return [Tally(date.fromisoformat(day), *rest) for day, *rest in rows]
