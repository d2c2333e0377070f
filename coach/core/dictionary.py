"""The one pronouncing dictionary of a running Sayso."""

from functools import cache

from content.dictionary import load_pronunciations
from scoring.grammar.diff import words_of
from scoring.phonetics.lexicon import Lexicon


@cache
def lexicon() -> Lexicon:
    return Lexicon(load_pronunciations())


def has_only_names_and_numbers(text: str) -> bool:
    """Such as "Yuki" or "7:30", which answer a question in any language."""
    return all(
        word.istitle() or any(map(str.isdigit, word))
        for word in text.split()
        if any(map(str.isalnum, word))
    )


def is_english(text: str) -> bool:
    words = [word.lower() for word in words_of(text) if not word.isdigit()]
    return 2 * sum(word in lexicon() for word in words) >= max(1, len(words))
