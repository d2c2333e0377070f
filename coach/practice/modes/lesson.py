"""The daily idiom lesson, in six steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from pydantic import Field

from coach.core.day import day_of
from coach.core.library import Library, key_of
from coach.core.menus import Choice, Picker, Tile
from coach.core.notes import Correction
from coach.core.records import Card, Clock, Profile, SessionRecord
from coach.core.settings import Settings
from coach.core.steps import (
    SKIP_OR_END,
    AnyStep,
    DayPart,
    End,
    Line,
    Offer,
    Present,
    Repeat,
    Respond,
    Step,
    Summary,
    Wait,
)
from coach.core.turns import History, Turn
from coach.practice.mode import Assessment, Flag, Mode, Plan, Request, first_open, was_ended
from coach.practice.modes.talk import TalkRequest
from coach.progress.level import is_a_beginner
from coach.store import cards, sessions
from coach.store.connection import Connection
from coach.store.database import Database
from coach.tutor.examples import write_examples
from coach.writing.checker import Checker
from content.idioms import Idiom
from scoring.progress.totals import day_score
from scoring.result import Score
from scoring.text.idioms import wordings

if TYPE_CHECKING:
    from coach.tutor.client import Tutor

_SENTENCES = 3
_LEARN, _SPEAK, _SPEAK_AGAIN, _WRITE, _READ, _SCORE = range(6)


class _Wording(NamedTuple):
    name: str
    todays: str
    part: str
    offer: str


_WORDINGS = {
    "idiom": _Wording("Idiom", "Today's idiom: “{text}”", "The idiom", "The idiom: “{text}”"),
    "phrase": _Wording("Phrase", "Today's phrase: “{text}”", "The phrase", "The phrase: “{text}”"),
    "word": _Wording("Word", "Today's word: “{text}”", "The word", "The word: “{text}”"),
}


class LessonRequest(Request, frozen=True):
    mode: Literal["lesson"] = "lesson"
    idiom: str | None = Field(default=None, description="Pick an idiom; see `sayso idioms`.")
    short: bool = Field(
        default=False, description="One example and one sentence, in place of three."
    )
    new: Annotated[bool, Flag(("--another", "--new"))] = Field(
        default=False, description="Take another lesson today."
    )


class LessonPlan(Plan, frozen=True):
    idiom: Idiom
    examples: list[str]
    sentences: int = _SENTENCES  # to write, and examples to say

    @property
    def card(self) -> Card:
        cue = " ".join(filter(None, (self.idiom.situation, f"It means: {self.idiom.meaning}")))
        return Card(kind="idiom", key=key_of(self.title), prompt=cue, answer=self.title)


class LessonSummary(Summary, frozen=True):
    idiom: str


class KnownSummary(Summary, frozen=True):
    was_short: bool = Field(exclude=True)


class TodaysIdiom(NamedTuple):
    idiom: str
    state: Literal["new", "started", "done"]
    score: float | None


@dataclass
class Lesson(Mode[LessonRequest, LessonPlan]):
    """Today's idiom or phrase, in six steps."""

    database: Database
    library: Library
    tutor: Tutor
    checker: Checker
    clock: Clock
    settings: Settings

    request_type, plan_type = LessonRequest, LessonPlan
    icon = "M9 18h6M10 21h4M12 3a6 6 0 0 0-3 11v1h6v-1a6 6 0 0 0-3-11z"
    stages = ("Learn", "Speak", "Speak again", "Write", "Read aloud", "Score")

    def _next_idiom(self, profile_id: int, name: str | None = None) -> Idiom:
        """The first of those taught least often, so none returns until all are done."""
        with self.database.read() as db:
            lessons = cards.idiom_lessons(db, profile_id)
            with_phrases = bool(name) or is_a_beginner(db, profile_id, self.settings)
        senses: dict[str, list[Idiom]] = defaultdict(list)
        for idiom in self.library.idioms(with_phrases):
            senses[key_of(idiom.idiom)].append(idiom)
        keys = [key_of(self.library.choose_idiom(name).idiom)] if name else senses
        # An idiom's senses share its card, and take turns.
        rounds = {key: divmod(min(lessons.get(key, 0), 10**6), len(senses[key])) for key in keys}
        key = min(rounds, key=lambda one: rounds[one][0])
        return senses[key][int(rounds[key][1])]

    def _scored(self, db: Connection, profile_id: int, day: date) -> list[SessionRecord]:
        finished = sessions.finished_on(db, profile_id, self.name(), day)
        return [one for one in finished if one.score is not None]

    def today(self, profile: Profile | None) -> TodaysIdiom:
        who = profile.id if profile else 0
        with self.database.read() as db:
            started = sessions.unfinished(db, who, self.name())
            done = self._scored(db, who, day_of(self.clock()))
        best = max(done, key=lambda one: one.score or 0, default=None)
        if started:
            return TodaysIdiom(started[0].title, "started", best.score if best else None)
        if best:
            return TodaysIdiom(best.title, "done", best.score)
        return TodaysIdiom(self._next_idiom(who).idiom, "new", None)

    def _wording(self, name: str) -> _Wording:
        return _WORDINGS[found.noun if (found := self.library.find_idiom(name)) else "phrase"]

    def _as_a_part(self, name: str, short: bool) -> Offer:
        return LessonRequest(short=short).offer(self._wording(name).offer.format(text=name))

    def tile(self, profile: Profile | None) -> Tile:
        idiom, state, score = self.today(profile)
        label = {"new": "Start the lesson", "started": "Go on with the lesson"}
        return Tile(
            text=self._wording(idiom).todays.format(text=idiom)
            if score is None
            else f"✓ Done today, with a score of {score:.0f}",
            start=LessonRequest(new=state == "done").offer(label.get(state, "Another lesson")),
            picker_link="Pick another lesson",
        )

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        idiom, state, _ = self.today(profile)
        offer = self._as_a_part(idiom, short=minutes < 20)
        return (
            None
            if state == "done"
            else DayPart(order=40, name=self._wording(idiom).part, offer=offer)
        )

    def picker(self, profile: Profile) -> Picker:
        with self.database.read() as db:
            is_new_to_it = is_a_beginner(db, profile.id, self.settings)
        choices = [
            Choice(
                name=one.idiom,
                title=one.idiom,
                detail=one.meaning,
                start=LessonRequest(idiom=one.idiom).offer("Learn"),
            )
            for one in self.library.idioms(is_new_to_it)
        ]
        return Picker(title="Pick a lesson", choices=choices)

    def notice(self) -> str | None:
        return None if self.checker.can_check else self.tutor.problem()

    def plan(self, profile: Profile, request: LessonRequest) -> LessonPlan:
        idiom = self._next_idiom(profile.id, request.idiom)
        return LessonPlan(
            title=idiom.idiom,
            idiom=idiom,
            examples=write_examples(self.tutor, idiom),
            sentences=1 if request.short else _SENTENCES,
        )

    def answers_request(self, plan: LessonPlan, request: LessonRequest) -> bool:
        return not request.idiom or key_of(request.idiom) in key_of(plan.title)

    def resumable(
        self, db: Connection, profile: Profile, request: LessonRequest
    ) -> SessionRecord | None:
        if (unfinished := super().resumable(db, profile, request)) or request.new or request.idiom:
            return unfinished
        return next(iter(self._scored(db, profile.id, day_of(self.clock()))), None)  # one a day

    def next_step(self, plan: LessonPlan, history: History) -> AnyStep:
        if "learn" in history and history["learn"].kind == "known":
            summary: Summary = KnownSummary(
                headline=f"You know “{plan.title}”, so it will not come back. You can undo this in History.",
                was_short=plan.sentences < _SENTENCES,
            )
            return End(key="score", title="Skipped", stage=_SCORE, summary=summary)
        if was_ended(history):
            summary = Summary(headline="You ended this lesson early, so it has no score.")
            return End(key="score", title="Ended", stage=_SCORE, summary=summary)
        return first_open(_steps(plan, history), history) or End(
            key="score", title="Score", stage=_SCORE, summary=_summary(plan, history)
        )

    def assess(self, plan: LessonPlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        if turn.kind == "answer" and not turn.has_final(Correction):
            shown = plan.idiom.model_copy(
                update={"examples": (*plan.idiom.examples, *plan.examples)}
            )
            yield from (Correction(value=one) for one in self.checker.checks(turn.text, shown))

    def closing(self, profile: Profile, summary: Summary) -> Summary:
        was_skipped = summary.score is None and not summary.figures
        offers = [LessonRequest(new=True).offer("Another lesson", "a" * was_skipped)]
        if isinstance(summary, LessonSummary) and self.checker.can_check:
            offers.insert(
                0, TalkRequest(idiom=summary.idiom).offer("Use it in a 2-minute talk", "t")
            )
        instead = None
        if isinstance(summary, KnownSummary):
            instead = self._as_a_part(self._next_idiom(profile.id).idiom, summary.was_short)
        return summary.model_copy(update={"offers": offers, "instead": instead})

    def on_turn(self, db: Connection, plan: LessonPlan, step: Step, turn: Turn) -> None:
        if turn.kind == "known":
            cards.mute(db, turn, plan.card)


def _steps(plan: LessonPlan, history: History) -> Iterator[AnyStep]:
    yield _learn(plan)
    lines = [wordings(plan.title)[0], *plan.examples[: plan.sentences]]
    for stage, instruction in (
        (_SPEAK, "Listen, then say it."),
        (_SPEAK_AGAIN, "Say it again. Can you do better?"),
    ):
        for number, line in enumerate(lines, 1):
            first = history[f"try1-{number}"].marks if stage == _SPEAK_AGAIN else None
            yield Repeat(
                key=f"try{stage}-{number}",
                title=f"Speak, try {stage}",
                stage=stage,
                position=f"{number} of {len(lines)}",
                instruction=instruction,
                text=line,
                previous=first,
                actions=SKIP_OR_END,
            )
    for number in range(1, plan.sentences + 1):
        yield Respond(
            key=f"write-{number}",
            title="Write",
            stage=_WRITE,
            position=f"{number} of {plan.sentences}",
            instruction=f"Write “{plan.title}” with a few words of your own, before it or after it."
            if plan.idiom.scenario
            else f"Write your own sentence with “{plan.title}”.",
            lines=[Line(label="Meaning", text=plan.idiom.meaning)],
            written=True,
            actions=SKIP_OR_END,
        )
    for number in range(1, plan.sentences + 1):
        yield _read_aloud(plan, number, history[f"write-{number}"])


def _learn(plan: LessonPlan) -> Present:
    idiom = plan.idiom
    facts = {
        _WORDINGS[idiom.noun].name: idiom.idiom,
        "Meaning": idiom.meaning,
        "When to use it": idiom.when,
        "The words say": idiom.literal,
        "But people mean": idiom.figurative,
    }
    lines = [Line(label=label, text=text) for label, text in facts.items() if text]
    lines += [Line(label=f"Example {n}", text=text) for n, text in enumerate(plan.examples, 1)]
    return Present(
        key="learn", title="Learn", stage=_LEARN, lines=lines, actions=["seen", "known", "finished"]
    )


def _read_aloud(plan: LessonPlan, number: int, written: Turn) -> Repeat | Wait:
    """The learner's own sentence only if it is surely right, so that no mistake is rehearsed."""
    key, checked = f"read-{number}", next(iter(written.standing_checks), None)
    if written.kind == "answer" and (checked is None or checked.awaits_tutor):
        return Wait(key=key, title="Read aloud", stage=_READ, owed=written.step, actions=[])
    sound = checked and checked.is_sure and checked.idiom_use != "not yet"
    own = checked.corrected if checked and sound else None
    spares = [*plan.idiom.examples, *plan.examples, wordings(plan.title)[0]]
    return Repeat(
        key=key,
        title="Read aloud",
        stage=_READ,
        position=f"{number} of {plan.sentences}",
        instruction="Listen to your sentence, then say it."
        if own
        else "Listen to this example, then say it.",
        actions=SKIP_OR_END,
        text=own or spares[(number - 1) % len(spares)],
    )


def _summary(plan: LessonPlan, history: History) -> Summary:
    def scores(*stages: int) -> dict[str, Score]:
        """By the line's position, so that a later stage takes the place of an earlier one."""
        steps = (step for step in _steps(plan, history) if step.stage in stages)
        return {step.position: score for step in steps if (score := history[step.key].fair_marks)}

    checks = [turn.standing_checks[0] for turn in history.values() if turn.has_final(Correction)]
    total, parts = day_score(
        (score.headline for score in scores(_SPEAK, _SPEAK_AGAIN).values()),
        [mark for one in checks for mark in (one.grammar, one.idiom_use) if mark],
        (score.headline for score in scores(_READ).values()),
    )
    if total is None:
        return Summary(
            headline="You did not speak in this lesson, so it has no score.", figures=parts
        )
    last = (
        history[step.key] for step in _steps(plan, history) if step.stage in (_SPEAK_AGAIN, _READ)
    )
    words = list(
        dict.fromkeys(
            f"“{tip.word}”"
            for turn in last
            for tip in (turn.marks.tips[:1] if turn.marks else [])
            if tip.index is not None and turn.still_wrong([tip.index])
        )
    )
    advice = [f"Keep practising {', '.join(words[:3])}."] * bool(words)
    if unsure := sum(one.grammar == "unsure" for one in checks):
        advice.append(
            f"I was not sure about the grammar of {unsure} of your sentences. "
            "What I am not sure about has no mark, and cannot raise your score."
        )
    remark = "Excellent work!" if total >= 85 else "Well done!" if total >= 60 else "Keep going!"
    return LessonSummary(
        headline=f"You learned “{plan.title}”. {remark}",
        score=total,
        figures=parts,
        advice=advice,
        teaches=plan.card,
        idiom=plan.title,
    )
