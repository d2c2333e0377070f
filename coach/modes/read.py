"""Practise any text, sentence by sentence or as a whole passage."""

import textwrap
from collections.abc import Iterator

from coach.errors import SaysoError
from coach.limits import DOCUMENT_CHARACTERS, checked_text, require_english
from coach.memory import word_card
from coach.modes.base import Mode, Plan, Request, first_open, known, mean_of
from coach.steps import History, Step, Summary
from coach.store.profiles import Profile
from coach.wiring import Coach
from scoring.normalize import as_written
from scoring.score import worst_first
from scoring.sentences import split_sentences

_LINE_CHARACTERS = 220
_PASSAGE_WORDS = 600  # five minutes at a learner's pace
_WORDS_TO_RETRY = 3


class ReadPlan(Plan, frozen=True):
    lines: list[str]


def _lines(text: str, whole: bool) -> list[str]:
    flat = checked_text(text, DOCUMENT_CHARACTERS)
    require_english(flat)
    if whole:
        if len(flat.split()) > _PASSAGE_WORDS:
            raise SaysoError(
                f"A whole passage can have {_PASSAGE_WORDS} words, and this has {len(flat.split())}. "
                "Shorten it, or practise it sentence by sentence."
            )
        return [flat]
    paragraphs = [
        one for one in text.replace("\r", "").split("\n\n") if any(map(as_written, one.split()))
    ]
    sentences = [
        one
        for part in paragraphs
        for one in split_sentences(checked_text(part, DOCUMENT_CHARACTERS))
    ]
    lines = [
        line
        for one in sentences
        for line in textwrap.wrap(
            one, len(one) // (1 + len(one) // _LINE_CHARACTERS) + 20, break_on_hyphens=False
        )
    ]
    return [line for line in lines if any(map(as_written, line.split()))]


class Read(Mode[ReadPlan]):
    plan_type = ReadPlan

    def plan(self, coach: Coach, profile: Profile, request: Request) -> ReadPlan:
        if request.text is None:
            raise SaysoError("Give me a text to read: a .txt, .md or .srt file, or --text.")
        lines = _lines(request.text, request.whole)
        return ReadPlan(title=textwrap.shorten(lines[0], 50, placeholder="…"), lines=lines)

    def answers_request(self, plan: ReadPlan, request: Request) -> bool:
        return request.text is None or plan.lines == _lines(request.text, request.whole)

    def next_step(self, plan: ReadPlan, history: History) -> Step:
        ended = any(turn.kind == "finished" for turn in history.values())
        return (None if ended else first_open(self._steps(plan, history), history)) or _summary(
            history
        )

    def _steps(self, plan: ReadPlan, history: History) -> Iterator[Step]:
        for number, line in enumerate(plan.lines, 1):
            step = Step(
                key=f"line-{number}",
                kind="repeat",
                title="Read",
                position=f"{number} of {len(plan.lines)}",
                instruction="Listen, then say it.",
                target=line,
                actions=["skipped", "finished"],
                can_retry=True,
            )
            yield step
            score = history[step.key].score
            if score and len(score.words) > 1:
                for index in worst_first(score.words)[
                    : max(_WORDS_TO_RETRY, len(score.words) // 20)
                ]:
                    card = word_card(score, index)
                    changes = {
                        "key": f"word-{number}-{index}",
                        "instruction": "Now try just this word.",
                    }
                    yield step.model_copy(
                        update={**changes, "target": card.answer, "within": card.prompt}
                    )


def _summary(history: History) -> Step:
    scores = [turn.score for key, turn in history.items() if turn.score and key.startswith("line")]
    words = [turn.score for key, turn in history.items() if turn.score and key.startswith("word")]
    measures = {
        "Pronunciation": "pronunciation",
        "Fluency": "fluency",
        "Words a minute": "words_per_minute",
    }
    summary = Summary(
        headline="Well read!" if scores else "You read no line, so there is no score.",
        score=mean_of(score.combined for score in scores),
        figures=known(
            {
                label: mean_of(
                    value for score in scores if (value := getattr(score, name)) is not None
                )
                for label, name in measures.items()
            }
        ),
        advice=[f"You fixed {sum(not one.tips for one in words)} of {len(words)} words."]
        if words
        else [],
    )
    return Step(key="summary", kind="summary", title="Done", summary=summary)
