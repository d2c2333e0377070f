"""Words that English lacks: what they may have been meant as, and whether a text has too many."""

from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from scoring.grammar.fixes import Sentence
from scoring.phonetics.lexicon import Lexicon
from scoring.text.forms import (
    inflections,
    parts_of_speech,
    tagged_forms,
)
from scoring.text.normalize import american_spelling, plain_letters

_MOST_NEAR = 40


def is_a_word(word: str) -> bool:
    """Unlike the pronouncing dictionary, this knows no names."""
    return bool(parts_of_speech(word) or parts_of_speech(american_spelling(plain_letters(word))))


def is_strange(word: str, lexicon: Lexicon) -> bool:
    is_known = is_a_word(word) or american_spelling(word) in lexicon
    return word.isalpha() and not is_known


def irregular_forms(word: str) -> Iterator[str]:
    """Those that "goed" or "sheeps" stands for."""
    for stem in (word[:-1], word[:-2], word[:-3]):
        forms = tagged_forms(stem, "VERB")
        if word.endswith("ed") and forms.get("VB") == stem and not forms["VBD"].endswith("ed"):
            yield from (forms["VBD"], forms["VBN"])


def near_spellings(word: str, lexicon: Lexicon) -> dict[str, int]:
    """With the number of letters by which each differs."""
    if not (word.isascii() and 2 < len(word) < 25):
        return {}
    near = process.extract(
        word,
        lexicon.starting(word[0]),
        scorer=OSA.distance,
        score_cutoff=1 + (len(word) > 5),
        limit=_MOST_NEAR,
    )
    return {one: int(distance) for one, distance, _ in near if one != word}


def is_a_slip_for(written: str, word: str) -> bool:
    """Two letters swapped, or one doubled or not. Another language's word seldom comes so near."""
    return len(word) > 5 and set(written) == set(word) and OSA.distance(written, word) == 1


def relatives(word: str, lexicon: Lexicon) -> dict[str, int]:
    """Words that this one is easily taken for, each with how far it is from it."""
    if irregular := dict.fromkeys(irregular_forms(word) if not is_a_word(word) else (), 0):
        return irregular
    found = near_spellings(word, lexicon)
    if is_a_word(word):
        alike = (one for way in lexicon.pronunciations(word) for one in lexicon.words_sounding(way))
        found |= {one: 1 for one in alike if one != word}
        stem = max(4, len(word) - 4)
        family = (one for one in lexicon.starting(word[0]) if Prefix.similarity(word, one) >= stem)
        found = {one: 2 for one in family if is_a_word(one)} | found
    forms = (one for one in inflections(word) if is_a_word(one) and one != word)
    return found | dict.fromkeys(forms, 1)


def strange_words(sentence: Sentence, lexicon: Lexicon) -> list[int]:
    """Their places. A first word with a capital may be a name."""
    return [
        at
        for at, word in enumerate(sentence.words)
        if not sentence.written(at)[0].isupper() and is_strange(word, lexicon)
    ]


def is_partly_foreign(text: str, lexicon: Lexicon) -> bool:
    """One such word may be a dish or a custom, and a misspelling is still English."""
    sentence = Sentence(text)
    strange = [sentence.words[at] for at in strange_words(sentence, lexicon)]
    if len(strange) < 2:
        return False
    foreign = [
        word
        for word in strange
        if not any(irregular_forms(word))
        and not any(
            is_a_word(one) and distance <= len(word) // 4
            for one, distance in near_spellings(word, lexicon).items()
        )
    ]
    return len(foreign) >= max(2, len(sentence.words) / 8)
