"""Pace, pauses and fillers in speech that has no target."""

import re

from scoring.forms import ARTICLES, POSSESSIVES, tokens

FILLERS = frozenset("um umm uh uhh uhm er erm ah eh hmm hm mm".split())
_LEADS_ON = (
    FILLERS | ARTICLES | POSSESSIVES - {"her", "his"} | {"and", "but", "or", "because", "if", "i"}
)


def without_fillers(text: str) -> str:
    kept = " ".join(
        piece for piece in text.split() if re.sub(r"\W", "", piece).lower() not in FILLERS
    )
    return kept[:1].upper() + kept[1:] if kept != text else text


def count_fillers(text: str) -> int:
    return sum(word in FILLERS for word in tokens(text))


def trails_off(text: str) -> bool:
    words = tokens(text)
    return bool(words) and (words[-1] in _LEADS_ON or text.endswith(("...", "…")))


def free_fluency(words: int, seconds: float, pauses: int, fillers: int) -> float:
    """Half for pace, full at 120 words a minute; half for going on without pause or filler."""
    pace = min(1.0, 60 * words / seconds / 120)
    flow = max(0.0, 1 - 3 * (pauses + fillers) / max(words, 1))
    return round(50 * pace + 50 * flow, 1)
