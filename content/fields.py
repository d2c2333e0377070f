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
