"""Put back the word endings that Whisper repairs away and wav2vec2 still hears."""

from difflib import SequenceMatcher

from scoring.grammar.diff import WORD
from scoring.text.forms import inflections, lemmas, parts_of_speech

# An ending, and the first letters of a next word that would sound like it.
_ENDINGS = {"s": "szcx", "ed": "dt"}
_SHORTEST = 4  # letters of a stem; wav2vec2 often misspells shorter words


def _has_added_ending(written: str, spelled: str, following: str) -> bool:
    """As in "informations" for "information", or "childs" for "children"."""
    if not parts_of_speech(written) & {"NOUN", "VERB"} or spelled not in inflections(written):
        return False
    return any(
        spelled == (stem.removesuffix("e") if ending == "ed" else stem) + ending
        and not written.endswith(ending)
        and not following.startswith(tuple(alike))
        for stem in lemmas(written)
        if len(stem) >= _SHORTEST
        for ending, alike in _ENDINGS.items()
    )


def with_heard_endings(text: str, spelling: str) -> str:
    """Endings are only added, never taken away: a weak one is too easily missed.

    The words on both sides must agree, so that a poorly heard stretch changes nothing.
    """
    matches = list(WORD.finditer(text))
    written, spelled = [match[0].lower() for match in matches], spelling.split()
    edits = SequenceMatcher(None, written, spelled, autojunk=False).get_opcodes()
    for _, first, last, start, end in reversed(edits):
        following = "".join(written[last : last + 1])
        if last - first == end - start == 1 and _has_added_ending(
            written[first], spelled[start], following
        ):
            match = matches[first]
            text = text[: match.start() + 1] + spelled[start][1:] + text[match.end() :]
    return text
