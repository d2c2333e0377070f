"""The tutor's corrections, its verdict on an idiom, and its more natural wording."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from coach.core.dictionary import lexicon
from coach.core.errors import TutorError
from coach.tutor.messages import Message, as_data
from coach.writing.grounding import MAX_WORDS
from content.idioms import Idiom
from scoring.grammar.diff import (
    content_words,
    find_edits,
    meaning_changes,
    tidy,
    words_of,
)
from scoring.grammar.mark import Mark
from scoring.text.forms import parts_of_speech
from scoring.text.idioms import contains_idiom
from scoring.text.normalize import american_spelling

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

_USES: dict[str, tuple[Mark, str]] = {
    "figurative": ("good", "You used it well."),
    "unclear": ("almost", "Say a little more, to show what it means."),
    "literal": ("not yet", "Here the words have their plain meaning, not the idiom's."),
    "wrong": ("not yet", "The idiom's meaning does not fit this sentence."),
}


class _Correction(BaseModel):
    corrected: str
    why: str


class _Use(BaseModel):
    plain: str
    use: Literal["figurative", "unclear", "literal", "wrong"]


class _Natural(BaseModel):
    reworded: str  # under a vaguer name, a model that is in a role answers the message


def _token_cap(text: str) -> int:
    return 30 + 3 * len(text.split())


def _made_up_word(text: str, rewritten: str) -> str | None:
    """A small model can mend half of a misspelling. Names are left alone."""
    own = set(words_of(text.lower()))
    new = (one for one in words_of(rewritten) if one.isalpha() and one.islower() and one not in own)
    return next(
        (
            one
            for one in new
            if not parts_of_speech(one) and american_spelling(one) not in lexicon()
        ),
        None,
    )


def _correction_fault(reply: _Correction, text: str, idiom: str | None) -> str | None:
    lost, gained = meaning_changes(text, reply.corrected)
    if not words_of(reply.corrected) or len(words_of(reply.corrected)) < 0.6 * len(words_of(text)):
        return "Keep the whole text."
    if idiom and not contains_idiom(reply.corrected, idiom):
        return f"Keep the words '{idiom}'."
    if lost:
        return f"Keep the word '{lost[0]}'."
    if gained:
        return f"Do not add '{gained[0]}'."
    if made_up := _made_up_word(text, reply.corrected):
        return f"'{made_up}' is not a word."
    return "Make 'why' much shorter." if len(reply.why.split()) > MAX_WORDS else None


def correct(tutor: Tutor, text: str, idiom: str | None, talk: Sequence[Message]) -> tuple[str, str]:
    """The corrected text, and the tutor's reason, which is still to be checked."""
    reply = tutor.ask(
        "correct",
        as_data(text=text),
        _Correction,
        _token_cap(text) + 50,
        lambda reply: _correction_fault(reply, text, idiom),
        talk=talk,
    )
    corrected = tidy(reply.corrected)
    return corrected if find_edits(text, corrected) else text, " ".join(reply.why.split())


def idiom_use(tutor: Tutor, sentence: str, idiom: Idiom) -> tuple[Mark, str]:
    known = {"meaning": idiom.meaning} if idiom.meaning else {}
    data = as_data(idiom=idiom.idiom, **known, sentence=sentence)
    mark, note = _USES[tutor.ask("idiom_use", data, _Use, _token_cap(sentence)).use]
    return mark, note if mark == "good" or not known else f"{note} It means: {idiom.meaning}"


def say_naturally(tutor: Tutor, text: str, talk: Sequence[Message]) -> str:
    """A more idiomatic wording; the text itself if the tutor has none that keeps the meaning."""

    def fault_in(reply: _Natural) -> str | None:
        lost, gained = meaning_changes(text, reply.reworded)
        spare = max(1, len(content_words(text)) // 2)  # another wording needs some other words
        asks = reply.reworded.rstrip().endswith("?") == text.rstrip().endswith("?")
        kept = "not" not in lost + gained and len(lost) <= spare and len(gained) <= spare + 1
        # In a talk, the model may go on to answer the message.
        as_short = 0 < len(words_of(reply.reworded)) <= len(words_of(text)) + 4
        return None if kept and asks and as_short else "Keep the same meaning."

    try:
        reply = tutor.ask(
            "natural", as_data(text=text), _Natural, _token_cap(text), fault_in, talk=talk
        )
    except TutorError:
        return text
    return tidy(reply.reworded)
