"""The mark for a sentence's grammar, from the rules of its corrections."""

from collections.abc import Iterable, Sequence
from typing import Literal

Mark = Literal["good", "almost", "not yet"]


def serious_errors(rules: Iterable[str]) -> int:
    return sum(rule not in ("capital letters", "spelling") for rule in rules)


def grammar_mark(rules: Sequence[str], words: int) -> Mark:
    if not rules:
        return "good"
    return "almost" if serious_errors(rules) <= max(2, words // 8) else "not yet"
