"""The tutor's wording of a tip's hint. The facts come from code, and none may be added."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import BaseModel

from coach.core.errors import UnusableReplyError
from coach.tutor.messages import as_data
from scoring.result import Tip
from scoring.text.forms import lemmas, tokens

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

_MAX_WORDS = 32
_PHONETICS = frozenset(
    "tongue lip tooth jaw throat nose gum vowel consonant syllable stress silent rhyme round "
    "vibrate buzz hum voiced voiceless accent".split()
)


class _Hint(BaseModel):
    hint: str


def _lemmas(text: str) -> set[str]:
    return {lemma for word in tokens(text) for lemma in lemmas(word)}


def hint_fault(hint: str, tip: Tip) -> str | None:
    facts = f"{tip.word} {tip.hint} {tip.sound.note if tip.sound else ''}"
    said, known = _lemmas(hint), _lemmas(facts)
    if not 4 <= len(hint.split()) <= _MAX_WORDS:
        return "Use 5 to 20 words."
    if re.search(r"[/\[\]<>*]|[^\x20-\x7e‘’“”–—]", hint):
        return "Use plain letters only."
    quoted = re.findall(r"(?<!\w)[\"“‘'](.+?)[\"”’'](?!\w)", hint)
    strangers = [
        text
        for text in quoted
        if not _lemmas(text) & known and text.lower().strip(".,!") not in tip.word.lower()
    ]
    if invented := sorted((said - known) & _PHONETICS) + strangers:
        return f"The advice says nothing about {invented[0]}."
    needed = _lemmas(tip.sound.mouth) & _PHONETICS if tip.sound else set()
    if needed and not needed & said:
        return f"Keep what the advice says about the {min(needed)}."
    return None


def word_hint(tutor: Tutor, tip: Tip) -> Tip:
    advice = tip.sound.mouth if tip.sound else tip.hint
    data = as_data(word=tip.word, advice=advice)
    reply = tutor.ask("hint", data, _Hint, 70, lambda reply: hint_fault(reply.hint, tip))
    return tip.model_copy(update={"hint": " ".join(reply.hint.split()), "source": "tutor"})


def better_tips(tutor: Tutor, tips: list[Tip]) -> Iterator[list[Tip]]:
    """All the tips, again each time that one gets the tutor's hint. A rule keeps its own words."""
    tips = list(tips)
    for at, tip in enumerate(tips):
        if tip.index is not None and tip.kind not in ("ending", "added", "reading", "stress"):
            with suppress(UnusableReplyError):
                tips[at] = word_hint(tutor, tip)
                yield list(tips)
