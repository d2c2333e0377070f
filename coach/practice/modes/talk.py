"""A role-play with a conversation partner."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from coach.core.errors import NotFoundError, TutorError
from coach.core.library import Library
from coach.core.menus import Choice, Picker, Tile
from coach.core.notes import Correction, IdiomsUsed, Natural, PartnerReply, Progressed, TalkProgress
from coach.core.records import Profile
from coach.core.steps import AnyStep, Converse, DayPart, End, Line, Step, Summary, Wait
from coach.core.turns import History, Sentence, Turn
from coach.language.built_in import BuiltIn
from coach.partner import replies as partner
from coach.partner import script
from coach.practice.mode import Assessment, Flag, Mode, Plan, Request, was_ended
from coach.practice.spoken import spoken_marks, words_to_practise
from coach.store import cards, sessions
from coach.store.database import Database
from coach.tutor.messages import Message
from coach.writing.checker import Checker
from coach.writing.corrections import say_naturally
from content.scenarios import Scenario
from scoring.progress.totals import known, mean_of, scorecard
from scoring.text.idioms import contains_idiom

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

SHORT_TALK = 4  # messages: about two minutes
_DEFAULT_SCENARIO = "small-talk"
# Perhaps with a name or a "see you" after it, but not in "I said goodbye".
_FAREWELL = re.compile(
    r"(?<!say )(?<!said )(?<!says )(?<!saying )\b(good\W?bye|bye)\b(\W+\w+){0,3}[^\w?]*$",
    re.IGNORECASE,
)
_ONLY_A_FAREWELL_WORDS = 6
_MAX_NATURAL_WORDS = 30


class TalkRequest(Request, frozen=True):
    mode: Literal["talk"] = "talk"
    scenario: str | None = Field(default=None, description="Which situation; see --list.")
    idiom: str | None = Field(
        default=None, description="A two-minute talk that calls for this idiom."
    )
    length: Annotated[int | None, Flag(("--turns",))] = Field(
        default=None, ge=1, le=1000, description="End after this many messages."
    )


class TalkPlan(Plan, frozen=True):
    name: str
    scenario: Scenario
    idioms: list[str]
    length: int | None
    averages: dict[str, float]  # of the talks before this one


@dataclass
class Talk(Mode[TalkRequest, TalkPlan]):
    """Role-play a conversation. Say "goodbye" to end it."""

    database: Database
    library: Library
    tutor: Tutor
    built_in: BuiltIn
    checker: Checker

    request_type, plan_type = TalkRequest, TalkPlan
    icon = "M4 5h16v11h-9l-5 4v-4H4z"
    list_flag, can_be_typed = "--list", True

    def tile(self, profile: Profile | None) -> Tile:
        return Tile(text="Have a real conversation.")

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        if not self.built_in.embed and self.tutor.problem():
            return None
        with self.database.read() as db:
            recent = [one.title for one in sessions.recent(db, profile.id, self.name(), 50)]
        # One that is new, or else the one that was longest ago.
        name, scenario = max(
            self.library.scenarios().items(),
            key=lambda one: (
                recent.index(one[1].title) if one[1].title in recent else 50,
                one[0] == _DEFAULT_SCENARIO,
            ),
        )
        request = TalkRequest(scenario=name, length={5: 2, 10: SHORT_TALK}.get(minutes, 6))
        return DayPart(
            order=50, name="A short talk", offer=request.offer(f"A short talk: {scenario.title}")
        )

    def picker(self, profile: Profile) -> Picker:
        choices = [
            Choice(
                name=name,
                title=one.title,
                detail=one.situation or one.title,
                start=TalkRequest(scenario=name, new=True).offer("Start"),
            )
            for name, one in self.library.scenarios().items()
        ]
        notice = "Your partner follows a script. With a tutor (see Settings), it can talk about anything."
        return Picker(
            title="Talk",
            intro="Choose a situation. Your partner speaks first.",
            notice=notice if self.tutor.problem() else None,
            choices=choices,
            as_tiles=True,
        )

    def plan(self, profile: Profile, request: TalkRequest) -> TalkPlan:
        scenarios, name = self.library.scenarios(), request.scenario or _DEFAULT_SCENARIO
        if name not in scenarios:
            raise NotFoundError(
                f"There is no scenario “{name}”. Choose one of: {', '.join(scenarios)}."
            )
        if not self.built_in.embed:
            self.tutor.require()
        scenario = scenarios[name]
        with self.database.read() as db:
            idioms = [card.answer for card in cards.latest(db, profile.id, "idiom", 3)]
            past = [one.figures for one in sessions.recent(db, profile.id, self.name(), 20)]
        if request.idiom:
            idiom = self.library.choose_idiom(request.idiom)
            idioms = [idiom.idiom]
            opening = (
                f"Hi! Imagine this. {idiom.situation} What do you say?"
                if idiom.situation
                else scenario.opening
            )
            goals = (_use(idiom.idiom), "Tell a short story from your own life.")
            scenario = scenario.model_copy(
                update={"opening": opening, "goals": goals, "script": ()}
            )
        names = ("Fluency", "Accuracy", "Vocabulary", "Pronunciation")
        return TalkPlan(
            title=scenario.title,
            name=name,
            scenario=scenario,
            idioms=idioms,
            length=request.length or (SHORT_TALK if request.idiom else None),
            averages=known({key: mean_of(one.get(key) for one in past) for key in names}),
        )

    def answers_request(self, plan: TalkPlan, request: TalkRequest) -> bool:
        return request.scenario in (None, plan.name) and (
            not request.idiom or plan.idioms == [request.idiom]
        )

    def next_step(self, plan: TalkPlan, history: History) -> AnyStep:
        messages = _answers(history)
        key = f"say-{len(messages) + 1}"
        said = messages[-1].note(PartnerReply) if messages else plan.scenario.opening
        if was_ended(history) or (said and _is_over(plan, messages)):
            # The scorecard waits for the corrections, so that it never changes afterwards.
            for turn in _counted(messages):
                checked = turn.note(Correction)
                if turn.note(PartnerReply) and (not checked or checked.awaits_tutor):
                    return Wait(key="correcting", title=plan.title, owed=turn.step, actions=[])
            return End(
                key="scorecard", title="Scorecard", summary=_summary(plan, _counted(messages))
            )
        if not said:
            return Wait(key=key, title=plan.title, owed=messages[-1].step, actions=["finished"])
        return Converse(
            key=key,
            title=plan.title,
            position=f"{len(messages) + 1} of {plan.length}" if plan.length else "",
            instruction="" if messages else plan.scenario.situation,
            lines=[
                Line(label="Partner" + " (script)" * _progress(messages).is_scripted, text=said)
            ],
            goals=_goals(plan),
            met=_met(plan, messages),
            is_scripted=_progress(messages).is_scripted,
            actions=["finished"],
        )

    def assess(self, plan: TalkPlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        if turn.kind != "answer":
            return
        # The reply comes first, so that the correction never delays it.
        if not turn.note(PartnerReply):
            yield from self._answer(plan, earlier, turn)
        if _counted([turn]) and not turn.has_final(Correction):
            talk = [] if self.tutor.problem() else self._conversation(plan, earlier)
            asked = step.lines[-1].text if isinstance(step, Converse) else ""
            for checked in self.checker.checks(turn.text, talk=talk, asked=asked):
                yield Correction(value=checked)
            if (
                talk
                and checked.corrected
                and 2 < len(checked.corrected.split()) <= _MAX_NATURAL_WORDS
            ):
                natural = say_naturally(self.tutor, checked.corrected, talk)
                if (
                    checked.is_sure
                    if natural == checked.corrected
                    else self.checker.is_right(natural)
                ):
                    yield Natural(value=natural)

    def _answer(self, plan: TalkPlan, earlier: History, turn: Turn) -> Assessment:
        """The tutor's reply. The script finishes it, or gives all of it, if the tutor cannot."""
        said, failure, was_absent = list[str](), None, self.tutor.problem()
        try:
            for sentence in self._reply(plan, earlier, turn):
                said.append(sentence)
                yield Sentence(sentence)
        except TutorError as error:
            failure = error
        if embed := self.built_in.embed:
            before, replies = (
                _progress(_answers(earlier)),
                [reply for _, reply in _exchanges(earlier)],
            )
            lines, progress = script.answer(embed, plan.scenario, before, turn.text, replies)
            is_scripted = bool(failure or self.tutor.problem())
            is_a_fault = failure and not was_absent
            notice = f"{failure} The script answered in its place." if is_a_fault else None
            update = {"is_scripted": is_scripted, "notice": notice}
            yield Progressed(value=progress.model_copy(update=update))
            for sentence in (lines[-1:] if said else lines) if failure else []:
                said.append(sentence)
                yield Sentence(sentence)
        elif failure:
            raise failure
        yield IdiomsUsed(value=[one for one in plan.idioms if contains_idiom(turn.text, one)])
        yield PartnerReply(value=" ".join(said))

    def _conversation(self, plan: TalkPlan, history: History) -> list[Message]:
        return partner.conversation(self.tutor, plan.scenario, plan.idioms, _exchanges(history))

    def _reply(self, plan: TalkPlan, earlier: History, turn: Turn) -> Iterator[str]:
        if _is_over(plan, [*_answers(earlier), turn]):
            return iter(["It was good to talk with you.", "Goodbye!"])
        replies = " ".join(reply for _, reply in _exchanges(earlier))
        spare = next(
            (one for one in plan.scenario.prompts if one not in replies), "Can you tell me more?"
        )
        return partner.reply(self.tutor, self._conversation(plan, earlier), turn.text, spare)

    def prepare(self, plan: TalkPlan, history: History) -> None:
        # A correction takes the last exchange's place in Ollama's cache, so this waits for it.
        if all(turn.note(Correction) for turn in _answers(history)[-1:]):
            partner.warm(self.tutor, self._conversation(plan, history))


def _answers(history: History) -> list[Turn]:
    return [turn for turn in history.values() if turn.kind == "answer"]


def _exchanges(history: History) -> list[partner.Exchange]:
    return [(turn.text, said) for turn in _answers(history) if (said := turn.note(PartnerReply))]


def _progress(messages: list[Turn]) -> TalkProgress:
    return next((one for turn in messages[::-1] if (one := turn.note(Progressed))), TalkProgress())


def _use(idiom: str) -> str:
    return f"Use “{idiom}”."


def _goals(plan: TalkPlan) -> list[str]:
    others = (one for one in plan.idioms if _use(one) not in plan.scenario.goals)
    return [*plan.scenario.goals, *(f"Try to use “{idiom}”." for idiom in others)]


def _met(plan: TalkPlan, messages: list[Turn]) -> list[int]:
    """A talk that calls for its idiom has that as its first goal. Idioms that are only invited come last."""
    goals, used = (
        plan.scenario.goals,
        {one for turn in messages for one in turn.note(IdiomsUsed) or []},
    )
    first = 0 if goals[:1] == tuple(map(_use, plan.idioms)) else len(goals)
    return [
        *_progress(messages).goals,
        *(at for at, one in enumerate(plan.idioms, first) if one in used),
    ]


def _is_over(plan: TalkPlan, messages: list[Turn]) -> bool:
    return bool(messages) and (
        len(messages) == plan.length or bool(_FAREWELL.search(messages[-1].text))
    )


def _counted(messages: list[Turn]) -> list[Turn]:
    """A goodbye alone says nothing about the learner's English."""
    return [
        one
        for one in messages
        if len(one.text.split()) > _ONLY_A_FAREWELL_WORDS or not _FAREWELL.search(one.text)
    ]


def _summary(plan: TalkPlan, messages: list[Turn]) -> Summary:
    if not messages:
        return Summary(headline="The talk ended before you said anything.")
    messages = [
        one for one in messages if not ((check := one.note(Correction)) and check.is_refused)
    ] or messages
    checks = [one for turn in messages for one in turn.standing_checks if one.status == "graded"]
    rules = Counter(rule for one in checks for rule in one.slips)
    counts = [
        (
            one.original,
            None if one.grammar == "unsure" else len(one.slips),
        )
        for one in checks
    ]
    score, figures = scorecard(
        [turn.text for turn in messages],
        [turn.delivery for turn in messages if turn.delivery],
        counts if len(checks) == len(messages) else [],
        len({idiom for turn in messages for idiom in turn.note(IdiomsUsed) or []}),
        marks := spoken_marks(messages),
    )
    practice = {
        "Fluency": "say each idea in one go. Short sentences help",
        "Accuracy": rules.most_common(1)[0][0] if rules else "longer sentences",
        "Vocabulary": "add one more detail to each answer. Say why, when or where",
        "Pronunciation": "speak a little more slowly, and finish each word",
    }
    advice = [f"Practise this: {practice[min(figures, key=figures.__getitem__)]}."]
    advice += words_to_practise(marks)
    if unchecked := len(messages) - len(checks):
        advice.append(
            f"There is no accuracy yet: {unchecked} of your {len(messages)} messages could not be checked."
        )
    elif unsure := sum(one.grammar == "unsure" for one in checks):
        advice.append(
            f"I was not sure about {unsure} of your {len(messages)} messages. "
            "What I am not sure about is left out of Accuracy, and cannot raise your score."
        )
    if met := len(_progress(messages).goals):
        advice.append(f"You reached {met} of your {len(plan.scenario.goals)} goals.")
    if plan.averages:
        before = ", ".join(f"{name.lower()} {value:.0f}" for name, value in plan.averages.items())
        advice.append(f"Your averages in earlier talks: {before}.")
    return Summary(headline="Good talk!", score=score, figures=figures, advice=advice)
