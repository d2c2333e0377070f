"""One turn of the partner: it understands the message, and then helps or replies."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from coach.core.dictionary import has_only_names_and_numbers, is_english
from coach.core.errors import TutorError
from coach.core.notes import Explained, Helped, Note, Progressed, TalkProgress
from coach.core.steps import Help
from coach.core.turns import Sentence
from coach.language.built_in import BuiltIn
from coach.partner import replies, script
from coach.partner.helping import Helper, requested
from coach.partner.script import Kind, Understood
from coach.tutor.messages import Message
from content.scenarios import Move, Scenario
from scoring.text.sentences import split_sentences

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

Said = Iterator[Note[Any] | Sentence]

_ENDS_IN_GOODBYE = re.compile(
    r"(?i)(\bgood\W?bye|(^|[.,!]) *(bye( bye)?|see you( later| soon)?))(?-i:,? [A-Z][a-z]+)?[.! ]*$"
)


@dataclass(frozen=True)
class Partner:
    tutor: Tutor
    built_in: BuiltIn
    is_right: Callable[[str], bool]
    scenario: Scenario
    idioms: Sequence[str]
    examples: Sequence[str]  # answers to an opening that calls for an idiom
    exchanges: Sequence[replies.Exchange]  # so far, without those about help
    progress: TalkProgress
    last_said: str  # which may have been help

    @property
    def conversation(self) -> list[Message]:
        return replies.conversation(self.tutor, self.scenario, self.idioms, self.exchanges)

    @property
    def lines(self) -> list[str]:
        return [self.scenario.opening, *(reply for _, reply in self.exchanges)]

    @property
    def _moves(self) -> Sequence[Move]:
        return script.moves_of(self.scenario)

    @property
    def _step(self) -> int | None:
        """The move that the last line invites. A tutor's line invites none."""
        is_the_scripts = self.progress.is_scripted or not self.exchanges
        return script.awaited(self._moves, self.progress.moves) if is_the_scripts else None

    def warm(self) -> None:
        if self.built_in.partner:
            from coach.partner.understanding import examples_of  # late, for numpy

            for move in self._moves:
                examples_of(self.built_in.embed, move.heard)

    def understand(self, message: str) -> Understood:
        if kind := requested(message):
            return Understood([kind])
        leaving: list[Kind] = ["goodbye"] if _ENDS_IN_GOODBYE.search(message) else []
        if not (fitted := self.built_in.partner):
            return Understood(leaving)
        from coach.partner.understanding import understand

        moves, invited = (
            script.open_moves(self._moves, self._step),
            script.answers_to(self._moves, self._step),
        )
        heard = understand(fitted, self.built_in.embed, moves, invited, self.lines[-1], message)
        if leaving and not heard.help:
            return heard._replace(kinds=[*heard.kinds, *leaving])
        is_plain = is_english(message) or has_only_names_and_numbers(message)
        return heard if is_plain or heard.help else Understood(is_english=False)

    def respond(self, message: str, is_last: bool) -> Said:
        heard = self.understand(message)
        return (
            self._help(heard.help, message) if heard.help else self._reply(heard, message, is_last)
        )

    def _help(self, kind: Help, message: str) -> Said:
        step = None if self._step is None else self._moves[self._step]
        helper = Helper(
            self.scenario,
            self.lines,
            step,
            self.tutor,
            self.is_right,
            () if self.exchanges else self.examples,
        )
        sentences, explained = (
            (split_sentences(self.last_said), [])
            if kind == "repeat"
            else helper.help(kind, message)
        )
        yield Helped(value=kind)
        yield Progressed(value=self.progress.model_copy(update={"notice": None}))
        if explained:
            yield Explained(value=explained)
        yield from (Sentence(one, is_slow=kind in ("repeat", "simpler")) for one in sentences)

    def _reply(self, heard: Understood, message: str, is_last: bool) -> Said:
        """The tutor's. The script finishes it, or gives all of it, if the tutor cannot."""
        lines, progress = script.answer(self.scenario, self.progress, heard, self.lines, is_last)
        is_scripted, notice = bool(self.tutor.problem()), None
        if not (progress.is_over or (is_scripted and self.built_in.can_read)):
            spoken = " ".join(self.lines)
            spare = next(
                (one for one in self.scenario.prompts if one not in spoken), "Can you tell me more?"
            )
            try:
                for sentence in replies.reply(self.tutor, self.conversation, message, spare):
                    lines = lines[-1:]
                    yield Sentence(sentence)
                lines = []
            except TutorError as error:
                if not self.built_in.can_read:
                    raise
                is_scripted, notice = True, f"{error} The script answered in its place."
        yield Progressed(
            value=progress.model_copy(update={"is_scripted": is_scripted, "notice": notice})
        )
        yield from map(Sentence, lines)
