"""Fields of work: the jobs in each, and the interview topics that belong to it."""

from functools import cache

from pydantic import BaseModel, TypeAdapter

from content import DATA

GENERAL = "HR"  # the topic of the questions that every interview has


class JobField(BaseModel, frozen=True):
    name: str
    topics: tuple[str, ...]
    jobs: tuple[str, ...]
    duties: tuple[str, ...]


@cache
def load_fields() -> tuple[JobField, ...]:
    return TypeAdapter(tuple[JobField, ...]).validate_json((DATA / "fields.json").read_bytes())


def find_field(name: str) -> JobField | None:
    """By its name, a word of its name, or one of its jobs."""
    wanted = name.strip().lower()
    found = (
        one
        for one in load_fields()
        if wanted in (one.name.lower(), *one.name.lower().split(), *one.jobs)
    )
    return next(found, None) if wanted != "and" else None
