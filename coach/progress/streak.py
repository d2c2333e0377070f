"""Which finished sessions earn their day."""

from datetime import date, datetime

from coach.store import days, sessions
from coach.store.database import Connection

_EARNING = ("today", "lesson")  # the first that has a score gives the day its own


def settle_day(db: Connection, profile_id: int, day: date, now: datetime) -> None:
    for mode in _EARNING:
        finished = sessions.finished_on(db, profile_id, mode, day)
        if scores := [one.score for one in finished if one.score is not None]:
            return days.record(db, profile_id, day, max(scores), now)
    return days.remove(db, profile_id, day)
