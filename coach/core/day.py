"""Which day a moment of practice belongs to."""

from datetime import date, datetime, timedelta

_NEW_DAY_AT = timedelta(hours=4)
_LONGEST_BREAK = timedelta(hours=1)
_LONGEST_SITTING = timedelta(hours=3)


def day_of(moment: datetime) -> date:
    """Practice after midnight is still the evening's."""
    return (moment - _NEW_DAY_AT).date()


def day_of_next(now: datetime, last_at: datetime, last_day: date) -> date:
    """Practice keeps the day on which it began, until the learner takes a break from it."""
    return last_day if now - last_at <= _LONGEST_BREAK else day_of(now)


def is_over(day: date, begun_at: datetime, now: datetime) -> bool:
    """For a session that is one day's own."""
    return day < day_of(now) and now - begun_at > _LONGEST_SITTING
