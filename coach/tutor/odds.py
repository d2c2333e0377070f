"""How sure the tutor was of the label that it chose."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Token:
    text: str
    rivals: dict[str, float]  # the likeliest tokens in its place, with their log-probabilities


def label_odds(tokens: Sequence[Token], chosen: str, labels: Sequence[str]) -> dict[str, float]:
    """Each label's share, read where the label begins. No two may begin with the same letter.

    A server that gives no probabilities leaves all of it with the chosen one.
    """
    start = "".join(one.text for one in tokens).find(chosen)
    chances: dict[str, float] = defaultdict(float)
    for one in tokens:
        if 0 <= start < len(one.text):
            for rival, logprob in one.rivals.items():
                opening = rival.removeprefix(one.text[:start]).rstrip('"}')
                for label in labels:
                    if opening and label.startswith(opening):
                        chances[label] += math.exp(logprob)
        start -= len(one.text)
    total = sum(chances.values())
    if not chances.get(chosen):
        return {chosen: 1.0}
    return {label: chance / total for label, chance in chances.items()}
