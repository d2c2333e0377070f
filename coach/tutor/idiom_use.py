"""What code alone can say of an idiom's use. Its sense is left to the tutor, and never guessed."""

from rapidfuzz import fuzz, utils

from content.idioms import Idiom
from scoring.grammar import Mark
from scoring.text.diff import words_of
from scoring.text.idioms import contains_idiom

Use = tuple[Mark | None, str]

_A_COPY = 92


def not_their_own(text: str, idiom: Idiom) -> Use | None:
    if len(words_of(text)) <= len(words_of(idiom.idiom)):
        return "almost", "That is the idiom. Now put it in a sentence of your own."
    if any(
        fuzz.ratio(text, one, processor=utils.default_process) >= _A_COPY for one in idiom.examples
    ):
        return "almost", "That is one of the examples. Now write a sentence about your own life."
    return None


def unjudged(idiom: Idiom) -> Use:
    meaning = f" Check that your sentence means this: {idiom.meaning}" * bool(idiom.meaning)
    return None, f"I found the idiom, but I cannot check its meaning.{meaning}"


def with_exact_words(use: Use, text: str, corrected: str, idiom: str) -> Use:
    is_mended = contains_idiom(corrected, idiom, exactly=True) and not contains_idiom(
        text, idiom, exactly=True
    )
    return (
        ("almost", f"The exact words are “{idiom}”.")
        if is_mended and use[0] in ("good", None)
        else use
    )
