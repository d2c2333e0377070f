"""Daily counts and sums: the source of every trend."""

import json
from dataclasses import dataclass
from datetime import date
from typing import get_args

from coach.core.facts import Kind
from coach.store.connection import Connection


@dataclass(frozen=True)
class Tally:
    day: date
    name: str
    count: int
    total: float


def recount(db: Connection, profile_id: int, day: str) -> None:
    """From the facts of each line's first try."""
    which = {"who": profile_id, "day": day, "kinds": json.dumps(get_args(Kind))}
    db.execute(
        """DELETE FROM tallies WHERE profile_id = :who AND day = :day
           AND kind IN (SELECT value FROM json_each(:kinds))""",
        which,
    )
    db.execute(
        """INSERT INTO tallies
           SELECT :who, json_extract(value, '$[0]'), :day, json_extract(value, '$[1]'),
               sum(json_extract(value, '$[2]')), sum(json_extract(value, '$[3]'))
           FROM (SELECT counts, min(moment) FROM facts WHERE profile_id = :who AND day = :day
                 GROUP BY line), json_each(counts)
           GROUP BY 2, 4""",
        which,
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
