"""What can be said of an idiom's use with no tutor. A sense that is in doubt is never guessed."""

from rapidfuzz import fuzz, utils

from content.idioms import Idiom
from scoring.grammar.diff import words_of
from scoring.grammar.mark import Mark
from scoring.text.idioms import contains_idiom

Use = tuple[Mark | None, str]

_A_COPY = 92
SURELY_FIGURATIVE, SURELY_LITERAL = -0.25, 0.45  # to blame a right use is the worse mistake


def not_their_own(text: str, idiom: Idiom) -> Use | None:
    if len(words_of(text)) <= len(words_of(idiom.idiom)):
        return "almost", "That is right. Now add some words of your own."
    if any(
        fuzz.ratio(text, one, processor=utils.default_process) >= _A_COPY for one in idiom.examples
    ):
        return "almost", "That is one of the examples. Now write a sentence about your own life."
    return None


def as_a_phrase(idiom: Idiom) -> Use | None:
    """An everyday phrase has one sense. Whether it fits its place is not checked, and so has no mark."""
    return (None, f"You used the phrase. It means: {idiom.meaning}") if idiom.scenario else None


def by_its_sense(idiom: Idiom, literalness: float) -> Use:
    # A teacher's list may hold plain phrases, such as "turn off", that have no other sense.
    if idiom.literal and literalness > SURELY_LITERAL:
        return (
            "not yet",
            f"Here the words have their plain meaning. The idiom means: {idiom.meaning}",
        )
    meaning = f" Check that your sentence means this: {idiom.meaning}" * bool(idiom.meaning)
    if literalness < SURELY_FIGURATIVE:
        return "good", (
            "You used it as an idiom." if idiom.literal else "I found it in your sentence."
        ) + meaning
    return None, "I found it, but I cannot tell how you mean it." + meaning


def with_exact_words(use: Use, text: str, corrected: str, idiom: str) -> Use:
    is_mended = contains_idiom(corrected, idiom, exactly=True) and not contains_idiom(
        text, idiom, exactly=True
    )
    return (
        ("almost", f"The exact words are “{idiom}”.")
        if is_mended and use[0] in ("good", None)
        else use
    )
