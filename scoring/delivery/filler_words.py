"""“Like”, “you know” and restarts, where they only fill a gap."""

from collections.abc import Sequence

from scoring.text.forms import AUXILIARIES, PRONOUNS
from scoring.text.normalize import bare

_DOUBLED_ON_PURPOSE = frozenset(
    "very really had that no yes bye so many much far long ha now well please again more".split()
)
_ASKS_OR_TELLS = AUXILIARIES | {"don't", "didn't", "if", "as", "let", "that", "what", "who", "all"}


def _is_a_filling_like(pieces: Sequence[str], words: Sequence[str], at: int) -> bool:
    before = words[at - 1] if at else ""
    is_a_verb = before in PRONOUNS | {"would", "don't", "really", "to"} and not pieces[
        at - 1
    ].endswith(",")
    return pieces[at].endswith(",") and not is_a_verb


def _is_a_filling_you_know(pieces: Sequence[str], words: Sequence[str], at: int) -> bool:
    is_set_off = at > 0 and pieces[at - 1].endswith(",")
    is_governed = at > 0 and words[at - 1] in _ASKS_OR_TELLS and not is_set_off
    return not is_governed and not pieces[at + 1][-1].isalpha()


def spoken_fillers(pieces: Sequence[str]) -> list[tuple[int, str]]:
    """Each with the place of its first word. Whisper's commas show where one stands apart."""
    words, found, at = [bare(piece).lower() for piece in pieces], [], 0
    while at < len(words):
        size = next(
            (n for n in (4, 3, 2, 1) if words[at : at + n] == words[at + n : at + 2 * n]), 0
        )
        if size and words[at] not in _DOUBLED_ON_PURPOSE and pieces[at + size - 1][-1] not in "?!":
            found.append((at, "a restart"))
            at += size - 1
        elif words[at] == "like" and _is_a_filling_like(pieces, words, at):
            found.append((at, "like"))
        elif words[at : at + 2] == ["you", "know"] and _is_a_filling_you_know(pieces, words, at):
            found.append((at, "you know"))
        at += 1
    return found
