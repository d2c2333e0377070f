"""A role-play with a conversation partner."""

import re
from collections import Counter
from collections.abc import Iterator

from coach.errors import NotFoundError
from coach.modes.base import Mode, Plan, Request, is_ungraded, known, mean_of
from coach.modes.lesson import choose_idiom
from coach.steps import History, Line, Notes, Sentence, Step, Summary, Turn
from coach.store import cards, sessions
from coach.store.profiles import Profile
from coach.tutor import partner
from coach.tutor.client import Message
from coach.tutor.corrections import check, say_naturally
from coach.wiring import Coach
from content.scenarios import Scenario
from scoring.delivery import free_fluency
from scoring.diff import content_words, words_of
from scoring.forms import lemmas
from scoring.idioms import contains_idiom

SHORT_TALK = 4  # messages: about two minutes
_DEFAULT_SCENARIO = "small-talk"
_FAREWELL = re.compile(
    r"\W*(ok\w*\W+|thank\w*( you)?\W+)?(good\W?bye|bye(\W+bye)?)\W*", re.IGNORECASE
)
_MAX_NATURAL_WORDS = 30


class TalkPlan(Plan, frozen=True):
    name: str
    scenario: Scenario
    idioms: list[str]
    length: int | None
    averages: dict[str, float]  # of the talks before this one


def _answers(history: History) -> list[Turn]:
    return [turn for turn in history.values() if turn.kind == "answer"]


def _exchanges(history: History) -> list[partner.Exchange]:
    return [(turn.text, turn.notes.reply) for turn in _answers(history) if turn.notes.reply]


def _conversation(coach: Coach, plan: TalkPlan, history: History) -> list[Message]:
    return partner.conversation(coach.tutor, plan.scenario, plan.idioms, _exchanges(history))


def _is_over(plan: TalkPlan, messages: list[Turn]) -> bool:
    return bool(messages) and (
        len(messages) == plan.length or bool(_FAREWELL.fullmatch(messages[-1].text))
    )


class Talk(Mode[TalkPlan]):
    plan_type = TalkPlan

    def plan(self, coach: Coach, profile: Profile, request: Request) -> TalkPlan:
        scenarios, name = coach.library.scenarios(), request.scenario or _DEFAULT_SCENARIO
        if name not in scenarios:
            raise NotFoundError(
                f"There is no scenario “{name}”. Choose one of: {', '.join(scenarios)}."
            )
        coach.tutor.require()
        scenario = scenarios[name]
        with coach.database.read() as db:
            idioms = [card.answer for card in cards.latest(db, profile.id, "idiom", 3)]
            past = [one.figures for one in sessions.recent(db, profile.id, "talk", 20)]
        if request.idiom:
            idiom = choose_idiom(coach, request.idiom)
            idioms = [idiom.idiom]
            opening = (
                f"Hi! Imagine this. {idiom.situation} What do you say?"
                if idiom.situation
                else scenario.opening
            )
            goals = (f"Use “{idiom.idiom}”.", "Tell a short story from your own life.")
            scenario = scenario.model_copy(update={"opening": opening, "goals": goals})
        names = ("Fluency", "Accuracy", "Vocabulary")
        return TalkPlan(
            title=scenario.title,
            name=name,
            scenario=scenario,
            idioms=idioms,
            length=request.length or (SHORT_TALK if request.idiom else None),
            averages=known({key: mean_of(one[key] for one in past if key in one) for key in names}),
        )

    def answers_request(self, plan: TalkPlan, request: Request) -> bool:
        return request.scenario in (None, plan.name) and (
            not request.idiom or plan.idioms == [request.idiom]
        )

    def next_step(self, plan: TalkPlan, history: History) -> Step:
        messages = _answers(history)
        key = f"say-{len(messages) + 1}"
        ended = any(turn.kind == "finished" for turn in history.values())
        if not ended and messages and not messages[-1].notes.reply:
            return Step(
                key=key,
                kind="wait",
                title=plan.title,
                target=messages[-1].step,
                actions=["finished"],
            )
        if ended or _is_over(plan, messages):
            return Step(
                key="scorecard",
                kind="summary",
                title="Scorecard",
                summary=_scorecard(plan, messages),
            )
        goals = list(plan.scenario.goals)
        goals += [
            f"Try to use “{idiom}”."
            for idiom in plan.idioms
            if not any(idiom in goal for goal in goals)
        ]
        return Step(
            key=key,
            kind="respond",
            title=plan.title,
            position=f"{len(messages) + 1} of {plan.length}" if plan.length else "",
            instruction="" if messages else plan.scenario.situation,
            lines=[
                Line(
                    label="Partner",
                    text=str(messages[-1].notes.reply) if messages else plan.scenario.opening,
                )
            ],
            goals=goals,
            hands_free=True,
            actions=["finished"],
        )

    def assess(
        self, coach: Coach, plan: TalkPlan, earlier: History, step: Step, turn: Turn
    ) -> Iterator[Notes | Sentence]:
        if turn.kind != "answer":
            return
        # The reply comes first, so that the correction never delays it.
        if not turn.notes.reply:
            said = []
            for sentence in self._reply(coach, plan, earlier, turn):
                said.append(sentence)
                yield Sentence(text=sentence)
            used = [idiom for idiom in plan.idioms if contains_idiom(turn.text, idiom)]
            yield Notes(reply=" ".join(said), idioms_used=used)
        if is_ungraded(turn.notes.check):
            talk = _conversation(coach, plan, earlier)
            checked = check(coach.tutor, turn.text, talk=talk)
            yield Notes(check=checked)
            if checked.corrected and 2 < len(checked.corrected.split()) <= _MAX_NATURAL_WORDS:
                yield Notes(natural=say_naturally(coach.tutor, checked.corrected, talk))

    def _reply(self, coach: Coach, plan: TalkPlan, earlier: History, turn: Turn) -> Iterator[str]:
        if _is_over(plan, [*_answers(earlier), turn]):
            return iter(["It was good to talk with you.", "Goodbye!"])
        replies = " ".join(reply for _, reply in _exchanges(earlier))
        spare = next(
            (one for one in plan.scenario.prompts if one not in replies), "Can you tell me more?"
        )
        return partner.reply(coach.tutor, _conversation(coach, plan, earlier), turn.text, spare)

    def prepare(self, coach: Coach, plan: TalkPlan, history: History) -> None:
        # A correction takes the last exchange's place in Ollama's cache, so this waits for it.
        if all(turn.notes.check for turn in _answers(history)[-1:]):
            partner.warm(coach.tutor, _conversation(coach, plan, history))


def _vocabulary(messages: list[Turn]) -> float:
    """Different words with meaning: six a message earn 90, and each idiom used 10 more."""
    different = {min(lemmas(word)) for turn in messages for word in content_words(turn.text)}
    idioms = {idiom for turn in messages for idiom in turn.notes.idioms_used or []}
    return round(min(100, min(90, 15 * len(different) / len(messages)) + 10 * len(idioms)), 1)


def _scorecard(plan: TalkPlan, messages: list[Turn]) -> Summary:
    if not messages:
        return Summary(headline="The talk ended before you said anything.")
    spoken = [turn.delivery for turn in messages if turn.delivery]
    checks = [one for turn in messages if (one := turn.notes.check) and one.status == "graded"]
    rules = Counter(rule for one in checks for rule in one.rules if rule != "capital letters")
    checked_words = sum(len(words_of(one.original)) for one in checks)
    totals = [
        sum(getattr(one, name) for one in spoken)
        for name in ("words", "seconds", "pauses", "fillers")
    ]
    figures = known(
        {
            "Fluency": free_fluency(*totals) if spoken else None,
            "Accuracy": round(max(0, 100 - 300 * rules.total() / checked_words), 1)
            if checked_words
            else None,
            "Vocabulary": _vocabulary(messages),
        }
    )
    practice = {
        "Fluency": "Practise this: say each idea in one go. Short sentences help.",
        "Accuracy": f"Practise this: {rules.most_common(1)[0][0]}."
        if rules
        else "Practise this: longer sentences.",
        "Vocabulary": "Practise this: add one more detail to each answer. Say why, when or where.",
    }
    advice = [practice[min(figures, key=figures.__getitem__)]]
    if plan.averages:
        before = ", ".join(f"{name.lower()} {value:.0f}" for name, value in plan.averages.items())
        advice.append(f"Your averages in earlier talks: {before}.")
    return Summary(
        headline="Good talk!", score=mean_of(figures.values()), figures=figures, advice=advice
    )
