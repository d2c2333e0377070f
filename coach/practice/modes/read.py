"""Practise any text, sentence by sentence or as a whole passage."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated, Any, Literal

from pydantic import Field

from coach.core.errors import TextNeededError
from coach.core.facts import word_card
from coach.core.menus import Picker, Tile
from coach.core.notes import Settled
from coach.core.passages import lines_to_read
from coach.core.records import Profile
from coach.core.steps import AnyStep, End, Repeat, Summary
from coach.core.turns import History
from coach.practice.mode import Document, Mode, Plan, Request, first_open, was_ended
from scoring.marking.priorities import STRONG
from scoring.marking.retries import contrast_of
from scoring.marking.score import worst_first
from scoring.progress.totals import known, mean_of
from scoring.result import Score

_WORDS_TO_RETRY = 3


class ReadRequest(Request, frozen=True):
    mode: Literal["read"] = "read"
    text: Annotated[str | None, Document] = Field(
        default=None, description="The text itself, or - for standard input."
    )
    whole: bool = Field(default=False, description="Read it as one passage.")


class ReadPlan(Plan, frozen=True):
    lines: list[str]


class WordRetry(Repeat, frozen=True):
    pass


@dataclass
class Read(Mode[ReadRequest, ReadPlan]):
    """Practise any text. With none given, go on with the last one, or paste one."""

    request_type, plan_type = ReadRequest, ReadPlan
    icon = "M12 6C10 4.500 7 4 3 4.500V19c4-.500 7 0 9 1.500 2-1.500 5-2 9-1.500V4.500C17 4 14 4.500 12 6zv14"

    def tile(self, profile: Profile | None) -> Tile:
        return Tile(text="Practise any text you like.")

    def picker(self, profile: Profile) -> Picker:
        starts = [
            ReadRequest().offer("Sentence by sentence"),
            ReadRequest(whole=True).offer("All at once"),
        ]
        return Picker(title="Read", starts=starts, text_field="text")

    def plan(self, profile: Profile, request: ReadRequest) -> ReadPlan:
        if request.text is None:
            raise TextNeededError("Give me a text to read: a file, or --text.")
        lines = lines_to_read(request.text, request.whole)
        return ReadPlan(title=textwrap.shorten(lines[0], 50, placeholder="…"), lines=lines)

    def answers_request(self, plan: ReadPlan, request: ReadRequest) -> bool:
        return request.text is None or plan.lines == lines_to_read(request.text, request.whole)

    def next_step(self, plan: ReadPlan, history: History) -> AnyStep:
        step = None if was_ended(history) else first_open(_steps(plan, history), history)
        return step or End(key="summary", title="Done", summary=_summary(plan, history))


def _steps(plan: ReadPlan, history: History) -> Iterator[Repeat]:
    for number, line in enumerate(plan.lines, 1):
        common: dict[str, Any] = {
            "title": "Read",
            "position": f"{number} of {len(plan.lines)}",
            "actions": ["skipped", "finished"],
        }
        yield Repeat(key=f"line-{number}", instruction="Listen, then say it.", text=line, **common)
        turn = history[f"line-{number}"]
        if (score := turn.marks) and len(score.words) > 1:
            marked = [at for at in worst_first(score.words) if at not in (turn.note(Settled) or [])]
            tried = marked[: max(_WORDS_TO_RETRY, len(score.words) // 20)]
            of_more = f" We try {len(tried)} of your {len(marked)} marked words." * (
                tried != marked
            )
            for index in tried:
                card = word_card(score, index)
                yield WordRetry(
                    key=f"word-{number}-{index}",
                    instruction="Now try just this word." + of_more,
                    text=card.answer,
                    within=card.prompt,
                    contrasts=contrast_of(score.words[index], 0),
                    **common,
                )


def _summary(plan: ReadPlan, history: History) -> Summary:
    lines: list[Score] = []
    words: list[Score] = []
    for step in takewhile(lambda step: step.key in history, _steps(plan, history)):
        if score := history[step.key].fair_marks:
            (words if isinstance(step, WordRetry) else lines).append(score)
    total = mean_of(score.headline for score in lines)
    fixed = f"You fixed {sum(not worst_first(one.words) for one in words)} of {len(words)} words."
    return Summary(
        headline="You read no line, so there is no score."
        if total is None
        else "Well read!"
        if total >= STRONG
        else "You finished. Keep practising!",
        score=total,
        figures=known(
            {
                "Pronunciation": mean_of(score.pronunciation for score in lines),
                "Fluency": mean_of(score.fluency for score in lines),
                "Words a minute": mean_of(score.words_per_minute for score in lines),
            }
        ),
        advice=[fixed] if words else [],
    )
