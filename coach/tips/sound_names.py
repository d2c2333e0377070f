"""Sounds named as a learner knows them: by their letters in an example word."""

from functools import cache

from coach.core.dictionary import lexicon
from content.sounds import load_sounds
from scoring.phonetics.lexicon import Phones
from scoring.phonetics.syllables import syllables
from scoring.text.spelling import letter_spans


@cache
def letters_of(phone: str) -> str:
    word = load_sounds()[phone].as_in
    phones = lexicon().pronunciations(word)[0]
    start, end = letter_spans(word, phones)[phones.index(phone)]
    return word[start:end]


def sound_name(phone: str) -> str:
    return f"“{letters_of(phone)}” in “{load_sounds()[phone].as_in}”"


def ipa_syllables(phones: Phones) -> tuple[list[str], int | None]:
    """And which of them has the stress."""
    weak = {"AH0": "ə", "ER0": "ɚ"}
    parts = syllables(phones)
    stress = next((at for at, part in enumerate(parts) if any(p.endswith("1") for p in part)), None)
    return [
        "".join(weak.get(p) or load_sounds()[p.rstrip("012")].ipa for p in part) for part in parts
    ], stress
