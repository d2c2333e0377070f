"""Words as grammar sees them: tokens, and the forms that belong to one word."""

import re
from functools import lru_cache
from typing import Any

from scoring.text.normalize import american_spelling, plain_letters

ARTICLES = frozenset("a an the".split())
POSSESSIVES = frozenset("my your his her its our their whose".split())
PRONOUNS = frozenset("i me you he him she her it we us they them".split())
REFLEXIVES = frozenset(
    "myself yourself himself herself itself oneself ourselves yourselves themselves".split()
)
DETERMINERS = ARTICLES | POSSESSIVES | {"this", "that", "these", "those", "some", "any", "no"}
PREPOSITIONS = frozenset(
    "about above across after against along among around as at before behind between by down during "
    "for from in inside into like near of off on onto out over since through to toward towards "
    "under until up upon with within".split()
)
AUXILIARIES = frozenset(
    "am is are was were be been being have has had having do does did doing done will would shall "
    "should can could may might must".split()
)


def tokens(text: str) -> list[str]:
    """Lower-case words. A clitic is its own token, however the text spaced it: "did n't"."""
    text = re.sub(r"n't\b", " n't", plain_letters(text))
    return re.findall(r"n't|'(?:s|re|ve|ll|d|m)\b|(?<=s)'|[^\W_]+", text)


def _lemminflect() -> Any:
    import lemminflect  # late, as it is a third of the start of `sayso --help`

    return lemminflect


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> frozenset[str]:
    word = american_spelling(word)
    return frozenset(
        {word, *(lemma for found in _lemminflect().getAllLemmas(word).values() for lemma in found)}
    )


@lru_cache(maxsize=20_000)
def inflections(word: str) -> frozenset[str]:
    """Every form of the word, a learner's regular ones ("breaked") included."""
    forms = {word}
    for lemma in lemmas(word):
        forms.update(
            form for group in _lemminflect().getAllInflections(lemma).values() for form in group
        )
        if len(lemma) > 2:
            stem = lemma.removesuffix("e")
            forms.update((lemma, lemma + "s", stem + "es", stem + "ed", stem + "ing"))
    return frozenset(forms | {"'s", "'re", "'m"} if "be" in forms else forms)


def parts_of_speech(word: str) -> frozenset[str]:
    """Universal tags, such as NOUN and VERB; none for a word that the dictionary lacks."""
    return frozenset(_lemminflect().getAllLemmas(word))


@lru_cache(maxsize=20_000)
def tagged_forms(word: str, part: str) -> dict[str, str]:
    """The word's forms as a NOUN or a VERB, by Penn tag; none if it cannot be one."""
    if not (found := _lemminflect().getAllLemmas(word, part).get(part)):
        return {}
    forms = {tag: ways[0] for tag, ways in _lemminflect().getAllInflections(found[0], part).items()}
    if part == "VERB" and not {"VB", "VBD", "VBG", "VBZ"} <= forms.keys():
        return {}
    return forms | {"VBN": forms.get("VBN", forms["VBD"])} if part == "VERB" else forms
