"""Mends for what Piper's phonemiser, espeak-ng, reads wrongly."""

import re
from collections.abc import Callable

Phonemize = Callable[[str], list[str]]  # a string of phonemes for each sentence

REVISION = 1  # raise it with any change here, so that cached clips are made again

_OBJECT = r"(?= (?:it|this|them|these|the|an?|my|your|his|her|our|their)\b)"
# espeak guesses a word's part of speech from the word before it, and at times has none to go by.
_RESPELLINGS = {
    rf"(^|[,.;:!?] |\bplease )use{_OBJECT}": r"\1yooz",
    rf"\b(he|she|someone|everyone|who) uses{_OBJECT}": r"\1 yoozes",
    r"\bto read\b": "to reed",
    r"\beggshell": "egg shell",
}
# The default voice blurs these idioms when they stand alone, but not when they are written so.
_CLEARER = {
    "burst someone's bubble": "burst sum ones bubble!",
    "not your cup of tea": "not your cup of tea!",
    "pull an all-nighter": "pull an all-nighter!",
    "ring a bell": "ring a bell!",
    "think outside the box": "think out side the box",
}
_SPOKEN_WORD = re.compile(r"[^\s,.;:!?]+")


def respelled(text: str) -> str:
    """With a full stop too: the voices learned from whole sentences, and slur a bare phrase."""
    text = _CLEARER.get(text, text)
    for pattern, spelling in _RESPELLINGS.items():
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    return text + "." * text[-1:].isalnum()


def _unstressed(phonemes: str) -> str:
    return re.sub("[ˈˌ]", "", phonemes)


def without_false_r(text: str, phonemize: Phonemize) -> list[str]:
    """For an American voice that takes British phonemes.

    Those write "law" as "lore" and "pasta is" as "pastor is", and the voice then says the r.
    """
    words = set(re.findall(r"[a-z']+", text.lower()))

    def sounds(spelling: str) -> set[str]:
        chosen = (word for word in words if re.search(spelling, word))
        return {_unstressed("".join(phonemize(word))) for word in chosen}

    open_ends, long_aws = sounds(r"..a$"), sounds(r"awn?(s|ed|ing)?$|[ao]ught")
    # Where "saw" stands beside "sore", the phonemes do not tell which is which.
    with_r = sounds(r"re?[sd]?$|[ou]r[nt]") if open_ends or long_aws else set()

    def mended(match: re.Match[str]) -> str:
        word = match[0].removesuffix("ɹ")
        if _unstressed(word) in long_aws - with_r:
            return re.sub("ɔːɹ?", "ɒ", word)
        return word if _unstressed(word) in open_ends - with_r else match[0]

    return [_SPOKEN_WORD.sub(mended, sentence) for sentence in phonemize(text)]
