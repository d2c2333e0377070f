"""Pace, pauses and fillers in speech that has no target."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from scoring.text.forms import ARTICLES, POSSESSIVES, tokens

FILLERS = frozenset("um umm uh uhh uhm er erm ur ah eh hmm hm mm".split())
_LEADS_ON = (
    FILLERS | ARTICLES | POSSESSIVES - {"her", "his"} | {"and", "but", "or", "because", "if", "i"}
)

_MOST = 10**6  # a client sends these numbers, and their sums and ratios have to stay finite
Count = Annotated[int, Field(ge=0), AfterValidator(lambda count: min(count, _MOST))]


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


class Delivery(BaseModel, frozen=True, allow_inf_nan=False):
    """How free speech flowed. It has no target, so there is no WER."""

    seconds: Annotated[float, AfterValidator(lambda time: min(max(time, 0.01), _MOST))] = Field(
        gt=0
    )
    words: Count
    words_per_minute: Annotated[float, AfterValidator(lambda pace: min(pace, _MOST))] = Field(ge=0)
    pauses: Count
    fillers: Count
    # The server holds the sound under these names for a while, to mark it once the words are sent.
    takes: list[Annotated[str, Field(max_length=32)]] = Field(
        default=[], exclude_if=lambda names: not names
    )

    @classmethod
    def of(cls, words: int, seconds: float, pauses: int, fillers: int) -> "Delivery":
        pace = round(60 * words / seconds)
        return cls(
            seconds=seconds, words=words, words_per_minute=pace, pauses=pauses, fillers=fillers
        )

    @classmethod
    def joined(cls, takes: Sequence["Delivery"]) -> "Delivery":
        """One answer out of several takes; each break between them counts as a pause."""
        return cls.of(
            words=sum(one.words for one in takes),
            seconds=sum(one.seconds for one in takes),
            pauses=sum(one.pauses + 1 for one in takes) - 1,
            fillers=sum(one.fillers for one in takes),
        ).model_copy(update={"takes": [name for one in takes for name in one.takes]})


def free_fluency(messages: Sequence[Delivery]) -> float:
    """Half for pace, full at 120 words a minute; half for going on without pause or filler."""
    words = sum(one.words for one in messages)
    pace = min(1.0, 60 * words / sum(one.seconds for one in messages) / 120)
    flow = max(0.0, 1 - 3 * sum(one.pauses + one.fillers for one in messages) / max(words, 1))
    return round(50 * pace + 50 * flow, 1)
