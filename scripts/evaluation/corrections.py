"""How corrections compare with people's."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from scoring.grammar.diff import words_of
from scripts.measures import Figures


def same_words(one: str, other: str) -> bool:
    return words_of(one.lower()) == words_of(other.lower())


def _edits(text: str, corrected: str) -> set[tuple[int, int, tuple[str, ...]]]:
    old, new = words_of(text.lower()), words_of(corrected.lower())
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return {(a, b, tuple(new[c:d])) for kind, a, b, c, d in steps if kind != "equal"}


def edit_figures(rows: Iterable[tuple[str, str, str]]) -> Figures:
    """Each row is a text, our correction and theirs. An edit is right if its words and place are theirs."""
    pairs = [(_edits(text, ours), _edits(text, theirs)) for text, ours, theirs in rows]
    agreed = sum(len(ours & theirs) for ours, theirs in pairs)
    return {
        "Edits that the annotator made too": agreed / sum(len(ours) for ours, _ in pairs),
        "Share of the annotator's edits found": agreed / sum(len(theirs) for _, theirs in pairs),
    }
