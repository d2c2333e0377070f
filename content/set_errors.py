"""Errors that learners make in set phrases, each with its fix and its reason."""

from functools import cache

from pydantic import TypeAdapter

from content import DATA
from scoring.grammar.certain import SetError


@cache
def load_set_errors() -> tuple[SetError, ...]:
    return TypeAdapter(tuple[SetError, ...]).validate_json((DATA / "set_errors.json").read_bytes())
