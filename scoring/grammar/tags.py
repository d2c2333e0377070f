"""What the tagger says of each token: how it should change, and what is missing before it."""

import re
from functools import lru_cache

from scoring.grammar.diff import WORD
from scoring.text.forms import parts_of_speech, tagged_forms

TOKEN = re.compile(rf"{WORD.pattern}|\S")

# Any other tag is a form, such as "s" or "VBD", or words to write, after an equals sign.
KEEP, OTHER = "keep", "other"
DELETE, LEFT, RIGHT, RELATIVE = "delete", "left", "right", "relative"


def token_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in TOKEN.finditer(text)]


def _from_adverb(word: str) -> list[str]:
    return [f"{word[:-3]}y", word[:-2], f"{word[:-1]}e"] if word.endswith("ly") else []


@lru_cache(maxsize=20_000)
def forms_of(word: str) -> dict[str, str]:
    """The word's other forms, by the tag that asks for each."""
    forms = tagged_forms(word, "VERB") | tagged_forms(word, "NOUN") | tagged_forms(word, "ADJ")
    forms.pop("VBP", None)
    # One tag serves nouns and verbs, so that the tagger need not know which the dictionary lists.
    for shared, first, second in (("s", "NNS", "VBZ"), ("plain", "VB", "NN")):
        if form := forms.pop(first, None) or forms.pop(second, None):
            forms = {shared: form} | forms
    if "ADJ" in parts_of_speech(word):
        adverbs = (f"{word}ly", f"{word[:-1]}ily", f"{word[:-1]}y", f"{word}ally")
        forms["adverb"] = next((one for one in adverbs if "ADV" in parts_of_speech(one)), word)
    if adjectives := [one for one in _from_adverb(word) if "ADJ" in parts_of_speech(one)]:
        forms["JJ"] = adjectives[-1]
    if word.isalpha():
        forms["owner"] = f"{word}'s"
    return {tag: form for tag, form in forms.items() if form != word}
