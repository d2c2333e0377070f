"""The mark for a sentence's grammar, from the rules of its corrections."""

from collections.abc import Iterable, Sequence
from typing import Literal

Mark = Literal["good", "almost", "not yet"]
GrammarMark = Mark | Literal["unsure"]


def serious_errors(rules: Iterable[str]) -> int:
    return sum(rule not in ("capital letters", "spelling") for rule in rules)


def grammar_mark(rules: Sequence[str], words: int, is_sure: bool) -> GrammarMark:
    if not rules:
        return "good" if is_sure else "unsure"
    return "almost" if serious_errors(rules) <= max(2, words // 8) else "not yet"
