"""The hard words of a partner's line, and the one that a learner asks about."""

from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from coach.core.steps import Meaning
from scoring.text.forms import lemmas
from scoring.text.normalize import bare

_LONGEST_PHRASE, _MISSPELT = 4, 78  # words; a likeness out of 100
_OF_ASKING = frozenset(
    """a about an and are by can could definition did do does don't dont excuse explain for hear i in is it
    know me mean meaning means meant my never new no not of ok okay pardon phrase please said say sense
    signify significa sorry teacher tell that the there this to understand what what's whats when word words
    you your yes but english""".split()
)


def _words(text: str) -> list[str]:
    return [bare(piece).lower().replace("’", "'") for piece in text.split()]


def meanings_in(text: str, glossary: Mapping[str, str]) -> list[Meaning]:
    """In any of their forms. A phrase goes before its own words."""
    words, entries, found, at = _words(text), {one.lower(): one for one in glossary}, [], 0
    while at < len(words):
        forms = [words[at], *sorted(lemmas(words[at]))]
        ways = (
            (" ".join([form, *words[at + 1 : at + length]]), length)
            for length in range(min(_LONGEST_PHRASE, len(words) - at), 0, -1)
            for form in forms
        )
        key, length = next((one for one in ways if one[0] in entries), ("", 1))
        if word := entries.get(key):
            found.append(
                Meaning(word=word, meaning=glossary[word], places=[*range(at, at + length)])
            )
        at += length
    return found


def named_in(message: str, lines: Sequence[str]) -> str:
    """What is left of the message without its asking, spelt as in the partner's lines."""
    spoken, words = [word for line in lines for word in _words(line)], _words(message)
    places = [at for at, word in enumerate(words) if word and word not in _OF_ASKING]

    def respelt(word: str) -> str:
        nearest = max(spoken, key=lambda one: fuzz.ratio(word, one), default=word)
        return nearest if fuzz.ratio(word, nearest) >= _MISSPELT else word

    named = [respelt(word) if at in places else word for at, word in enumerate(words)]
    return " ".join(named[places[0] : places[-1] + 1]) if places else ""


def asked_about(message: str, lines: Sequence[str], glossary: Mapping[str, str]) -> list[Meaning]:
    """Words that the partner has used go before others. One that is named alone may be part of a phrase."""
    named, used = (
        named_in(message, lines),
        [one for line in lines for one in meanings_in(line, glossary)],
    )
    found = [
        one
        for one in meanings_in(f"{message} . {named}", glossary)
        if one.word.lower() not in _OF_ASKING
    ]
    within = [one for one in used if named and named in one.word.lower().split()]
    chosen = [one for one in found if one.word in {other.word for other in used}] or within or found
    return list({one.word: one.model_copy(update={"places": []}) for one in chosen}.values())
