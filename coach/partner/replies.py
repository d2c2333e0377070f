"""The conversation partner, a sentence at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from pydantic import BaseModel
from pydantic_core import from_json

from coach.core.errors import UnusableReplyError
from coach.tutor.messages import Message
from content.scenarios import Scenario
from scoring.text.sentences import split_sentences

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

Exchange = tuple[str, str]  # the learner's message, the partner's reply

_MAX_SENTENCES = 3
_MAX_SENTENCE_WORDS = 30
_HISTORY_CHARACTERS = 5000  # with the role and a correction, inside the context window
_OUT_OF_ROLE = re.compile(
    r"\b(grammar|grammatical\w*|past tense|you (should|could|can) say|correct (way|form|sentence)"
    r"|as an ai|language model|role-?play|the learner|the idiom)\b|[{}<>]",
    re.IGNORECASE,
)


class _Reply(BaseModel):
    reply: str


def _said(text: str) -> Message:
    return {"role": "assistant", "content": json.dumps({"reply": text}, ensure_ascii=False)}


def conversation(
    tutor: Tutor, scenario: Scenario, idioms: Sequence[str], history: Sequence[Exchange]
) -> list[Message]:
    """The role and the opening always stay. Old turns go four at a time, which spares the cache."""
    while sum(len(message) + len(reply) for message, reply in history) > _HISTORY_CHARACTERS:
        history = history[4:]
    wanted = ", ".join(f'"{idiom}"' for idiom in idioms)
    invitation = (
        f"When it fits, ask something that they could answer with: {wanted}." if idioms else ""
    )
    messages = [tutor.instructions("partner", role=scenario.role, invitation=invitation)]
    messages += [{"role": "user", "content": "Hello."}, _said(scenario.opening)]
    for message, reply in history:
        messages += [{"role": "user", "content": message}, _said(reply)]
    return messages


def warm(tutor: Tutor, messages: Sequence[Message]) -> None:
    tutor.warm([*messages, {"role": "user", "content": "."}], _Reply)


def _sentences(tutor: Tutor, messages: Sequence[Message]) -> Iterator[str]:
    written, given = "", 0
    sentences: list[str] = []
    with (
        tutor.going_first(),
        closing(tutor.stream(messages, _Reply, 120, temperature=0.6)) as pieces,
    ):
        for piece in pieces:
            written += piece.text
            try:
                text = from_json(written.strip() or "{", allow_partial="trailing-strings").get(
                    "reply", ""
                )
                sentences = split_sentences(re.sub(r"\*[^*]*\*|[^\x20-\u2026]", " ", text))
            except (ValueError, AttributeError, TypeError) as error:
                raise UnusableReplyError("The tutor's answer was not JSON.") from error
            yield from sentences[given:-1]
            given = max(given, len(sentences) - 1)
    yield from sentences[given:]


def reply(
    tutor: Tutor, messages: Sequence[Message], message: str, spare_question: str
) -> Iterator[str]:
    """One to three sentences in character, ending with a question."""
    spoken: list[str] = []
    earlier = " ".join(one["content"] for one in messages if one["role"] == "assistant")
    for _ in range(2):
        try:
            for sentence in _sentences(tutor, [*messages, {"role": "user", "content": message}]):
                asks = sentence.endswith("?")
                if _OUT_OF_ROLE.search(sentence) or len(sentence.split()) > _MAX_SENTENCE_WORDS:
                    continue
                if (asks and sentence in earlier) or (
                    not asks and len(spoken) == _MAX_SENTENCES - 1
                ):
                    continue
                spoken.append(" ".join(sentence.split()))
                yield spoken[-1]
                if asks:
                    return
        except UnusableReplyError:
            pass  # whatever was already spoken stands
        if spoken:
            yield spare_question
            return
    raise UnusableReplyError(
        "Your partner gave no usable reply. Try again, or choose another model in Settings."
    )
