"""The one pronouncing dictionary of a running Sayso."""

from functools import cache

from content.dictionary import load_pronunciations
from scoring.lexicon import Lexicon


@cache
def lexicon() -> Lexicon:
    return Lexicon(load_pronunciations())
