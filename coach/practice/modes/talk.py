"""A role-play with a conversation partner."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from coach.core.dictionary import has_only_names_and_numbers, is_english
from coach.core.errors import NotFoundError
from coach.core.library import Library
from coach.core.menus import Choice, Picker, Tile
from coach.core.notes import (
    Correction,
    Explained,
    Helped,
    IdiomsUsed,
    Meanings,
    Natural,
    PartnerReply,
    Progressed,
    TalkProgress,
)
from coach.core.records import Profile
from coach.core.settings import Settings
from coach.core.steps import AnyStep, Converse, DayPart, End, Line, Step, Wait
from coach.core.turns import History, Sentence, Turn
from coach.language.built_in import BuiltIn
from coach.partner import replies
from coach.partner.glossary import meanings_in
from coach.partner.helping import REQUESTS, requested
from coach.partner.partner import Partner
from coach.partner.script import in_easier_words, with_one_complication
from coach.practice.mode import Assessment, Flag, Mode, Plan, Request, was_ended
from coach.practice.talk_summary import summary
from coach.progress.level import is_a_beginner
from coach.store import cards, sessions
from coach.store.database import Database
from coach.writing.checker import Checker
from coach.writing.corrections import say_naturally
from content.idioms import load_phrases
from content.scenarios import Scenario
from scoring.progress.totals import known, mean_of
from scoring.text.idioms import contains_idiom

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

SHORT_TALK = 4  # messages: about two minutes
_DEFAULT_SCENARIO = "small-talk"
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
    examples: tuple[str, ...] = ()  # of the idiom that the opening calls for
    is_easy: bool = False  # the partner speaks slowly, and asks in its easier words


@dataclass
class Talk(Mode[TalkRequest, TalkPlan]):
    """Role-play a conversation. Say "goodbye" to end it."""

    database: Database
    library: Library
    tutor: Tutor
    built_in: BuiltIn
    checker: Checker
    settings: Settings

    request_type, plan_type = TalkRequest, TalkPlan
    icon = "M4 5h16v11h-9l-5 4v-4H4z"
    list_flag, can_be_typed = "--list", True

    def tile(self, profile: Profile | None) -> Tile:
        return Tile(text="Have a real conversation.")

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        if not self.built_in.can_read and self.tutor.problem():
            return None
        with self.database.read() as db:
            recent = [one.title for one in sessions.recent(db, profile.id, self.name(), 50)]
            is_new_to_it, learned = (
                is_a_beginner(db, profile.id, self.settings),
                cards.learned(db, profile.id),
            )
        scenarios = self.library.scenarios()
        if is_new_to_it:  # where the phrases that they know are needed, and the next one
            coming = next((one for one in load_phrases() if one.idiom not in learned), None)
            needed = {
                one.scenario for one in load_phrases() if one.idiom in learned or one == coming
            }
            scenarios = {name: one for name, one in scenarios.items() if name in needed}
        # One that is new, or else the one that was longest ago.
        name, scenario = max(
            scenarios.items(),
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
        idiom = self.library.choose_idiom(request.idiom) if request.idiom else None
        scenarios = self.library.scenarios()
        name = request.scenario or (idiom and idiom.scenario) or _DEFAULT_SCENARIO
        if name not in scenarios:
            raise NotFoundError(
                f"There is no scenario “{name}”. Choose one of: {', '.join(scenarios)}."
            )
        if not self.built_in.can_read:
            self.tutor.require()
        with self.database.read() as db:
            idioms = [card.answer for card in cards.latest(db, profile.id, "idiom", 3)]
            past = sessions.recent(db, profile.id, self.name(), -1)
            is_easy = is_a_beginner(db, profile.id, self.settings)
        runs = sum(one.title == scenarios[name].title for one in past)
        scenario = with_one_complication(scenarios[name], runs)
        idioms = [idiom.idiom] if idiom else [one for one in idioms if _fits(one, name)]
        if idiom and not idiom.scenario:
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
            scenario=in_easier_words(scenario) if is_easy else scenario,
            is_easy=is_easy,
            examples=idiom.examples if idiom and not idiom.scenario else (),
            idioms=idioms,
            length=request.length or (SHORT_TALK if request.idiom else None),
            averages=known(
                {key: mean_of(one.figures.get(key) for one in past[:20]) for key in names}
            ),
        )

    def answers_request(self, plan: TalkPlan, request: TalkRequest) -> bool:
        return request.scenario in (None, plan.name) and (
            not request.idiom or plan.idioms == [request.idiom]
        )

    def next_step(self, plan: TalkPlan, history: History) -> AnyStep:
        answers, messages = _answers(history), _messages(history)
        key, progress = f"say-{len(answers) + 1}", _progress(answers)
        said = answers[-1].note(PartnerReply) if answers else plan.scenario.opening
        if was_ended(history) or (said and progress.is_over):
            # The scorecard waits for the corrections, so that it never changes afterwards.
            for turn in (counted := _counted(messages)):
                checked = turn.note(Correction)
                if turn.note(PartnerReply) and (not checked or checked.awaits_tutor):
                    return Wait(key="correcting", title=plan.title, owed=turn.step, actions=[])
            words = dict.fromkeys(
                one.word for turn in answers for one in turn.note(Explained) or []
            )
            result = summary(
                plan.scenario, counted, _met(plan, answers), list(words), plan.averages
            )
            return End(key="scorecard", title="Scorecard", summary=result)
        if not said:
            return Wait(key=key, title=plan.title, owed=answers[-1].step, actions=["finished"])
        label = "Partner" + " (script)" * progress.is_scripted
        return Converse(
            key=key,
            title=plan.title,
            position=f"{len(messages) + 1} of {plan.length}" if plan.length else "",
            instruction="" if answers else plan.scenario.situation,
            lines=[Line(label=label, text=said, meanings=meanings_in(said, plan.scenario.words))],
            goals=_goals(plan),
            met=_met(plan, answers),
            is_scripted=progress.is_scripted,
            helps=REQUESTS,
            is_slow=plan.is_easy,
            actions=["finished"],
        )

    def assess(self, plan: TalkPlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        if turn.kind != "answer":
            return
        # The reply comes first, so that the correction never delays it.
        partner = self._partner(plan, earlier)
        if not turn.note(PartnerReply):
            for event in _answer(plan, partner, turn):
                turn = turn if isinstance(event, Sentence) else turn.noted(event)
                yield event
        is_counted = turn in _counted(_messages({**earlier, turn.step: turn}))
        if is_counted and not turn.has_final(Correction):
            talk = [] if self.tutor.problem() else partner.conversation
            asked = partner.lines[-1]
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

    def _partner(self, plan: TalkPlan, history: History) -> Partner:
        messages = _messages(history)
        exchanges = [(turn.text, said) for turn in messages if (said := turn.note(PartnerReply))]
        said = next((turn.note(PartnerReply) for turn in _answers(history)[::-1]), None)
        parts = (self.tutor, self.built_in, self.checker.is_right)
        return Partner(
            *parts,
            plan.scenario,
            plan.idioms,
            plan.examples,
            exchanges,
            _progress(messages),
            said or plan.scenario.opening,
        )

    def prepare(self, plan: TalkPlan, history: History) -> None:
        (partner := self._partner(plan, history)).warm()
        # A correction takes the last exchange's place in Ollama's cache, so this waits for it.
        if all(turn.note(Correction) for turn in _messages(history)[-1:]):
            replies.warm(self.tutor, partner.conversation)


def _answer(plan: TalkPlan, partner: Partner, turn: Turn) -> Assessment:
    sentences = []
    for event in partner.respond(turn.text, len(partner.exchanges) + 1 == plan.length):
        sentences += [event.text] if isinstance(event, Sentence) else []
        yield (
            Sentence(event.text, is_slow=True)
            if plan.is_easy and isinstance(event, Sentence)
            else event
        )
    reply = " ".join(sentences)
    yield IdiomsUsed(
        value=[
            one
            for one in plan.idioms
            if not requested(turn.text) and contains_idiom(turn.text, one)
        ]
    )
    yield Meanings(value=meanings_in(reply, plan.scenario.words))
    yield PartnerReply(value=reply)


def _answers(history: History) -> list[Turn]:
    return [turn for turn in history.values() if turn.kind == "answer"]


def _messages(history: History) -> list[Turn]:
    """Asking for help costs no turn, and is not scored."""
    return [turn for turn in _answers(history) if not turn.note(Helped)]


def _progress(messages: list[Turn]) -> TalkProgress:
    return next((one for turn in messages[::-1] if (one := turn.note(Progressed))), TalkProgress())


def _fits(idiom: str, scenario: str) -> bool:
    """An everyday phrase is invited only where it is needed."""
    return all(one.scenario == scenario for one in load_phrases() if one.idiom == idiom)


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
        *(at for at in _progress(messages).goals if (at or first) and at < len(goals)),
        *(at for at, one in enumerate(plan.idioms, first) if one in used),
    ]


def _counted(messages: list[Turn]) -> list[Turn]:
    """A goodbye alone says nothing about the learner's English, and nor does a name or a number."""
    is_bare = (
        _progress(messages[-1:]).is_leaving
        and len(messages[-1].text.split()) <= _ONLY_A_FAREWELL_WORDS
    )
    said = messages[:-1] if is_bare else messages
    return [one for one in said if is_english(one.text) or not has_only_names_and_numbers(one.text)]
