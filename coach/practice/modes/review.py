"""Five minutes with whatever is due, and a drill for a sound that keeps failing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from coach.core.day import day_of, is_over
from coach.core.errors import NothingDueError
from coach.core.feedback import Outcome
from coach.core.library import Library
from coach.core.menus import Tile
from coach.core.notes import Grading, Judged, Note
from coach.core.records import NOBODY, Card, Clock, Profile, SessionRecord
from coach.core.settings import Settings
from coach.core.steps import (
    AnyStep,
    Choose,
    DayPart,
    End,
    Line,
    Repeat,
    Respond,
    Step,
    Summary,
    Wait,
)
from coach.core.translation import plural
from coach.core.turns import History, Reply, Turn
from coach.grading.grader import grade
from coach.language.built_in import BuiltIn
from coach.practice.drill import Drill, choose_sound, drill_steps, judged_choice, plan_drill
from coach.practice.mode import Assessment, Mode, Plan, Request, first_open
from coach.progress import schedule, trends
from coach.progress.plan import habits
from coach.store import cards, sessions, turns
from coach.store.connection import Connection
from coach.store.database import Database
from coach.tips.sound_names import sound_name
from coach.writing.checker import Checker
from coach.writing.old_cards import check_again
from content.questions import as_asked
from content.sounds import Sound, load_sounds
from scoring.marking.retries import contrast_of
from scoring.marking.score import worst_first
from scoring.progress.ratings import Rating, rate_point, rate_sentence, rate_word
from scoring.progress.totals import share_right
from scoring.result import Contrast
from scoring.text.idioms import contains_idiom
from scoring.text.normalize import bare

if TYPE_CHECKING:
    from coach.language.embeddings import Embeddings
    from coach.tutor.client import Tutor


_RECALLED = {
    "idiom": "Which words fit? Say them.",
    "meaning": "Which word fits? Say it.",
}  # by the kind of card


class ReviewRequest(Request, frozen=True):
    mode: Literal["review"] = "review"
    sound: str | None = Field(default=None, description="Drill one sound, such as th or r.")
    cards: int | None = Field(
        default=None, ge=1, le=200, description="At most this many, and no drill."
    )


class ReviewPlan(Plan, frozen=True):
    cards: list[Card]
    drill: Drill | None
    is_drill_only: bool = False
    asks_a_question_once: bool = False  # for all of its points; earlier plans ask once a point
    mistakes: dict[str, list[Contrast]] = Field(default={})  # by a word card's key


class Recall(Respond, frozen=True):
    cards: list[Card]  # one idiom, or the missed points of one question


class SayAgain(Repeat, frozen=True):
    cards: list[Card]  # always one


class Rated(Note[list[Rating | None]], frozen=True):
    """For each of the step's cards, from the first attempt. A point in doubt has none."""

    tag = "ratings"

    @property
    def is_final(self) -> bool:
        return True


@dataclass
class Review(Mode[ReviewRequest, ReviewPlan]):
    """Five minutes with what is due."""

    database: Database
    library: Library
    tutor: Tutor
    embeddings: Embeddings
    built_in: BuiltIn
    checker: Checker
    clock: Clock
    settings: Settings

    request_type, plan_type = ReviewRequest, ReviewPlan
    icon = "M20 12a8 8 0 1 1-2.500-5.800M18 2.500v4h-4"

    def _due(self, profile: Profile) -> list[Card]:
        check_again(self.database, self.checker, profile, today := day_of(self.clock()))
        with self.database.read() as db:
            return cards.due(db, profile.id, today, self.settings.review_cap)

    def _sound_to_drill(self, db: Connection, profile: Profile) -> Sound | None:
        today = day_of(self.clock())
        failing = list(habits(db, profile))[:3]
        if failing and not sessions.finished_on(db, profile.id, self.name(), today):
            return load_sounds()[failing[today.toordinal() % len(failing)]]
        return None

    def tile(self, profile: Profile | None) -> Tile:
        due = len(self._due(profile or NOBODY))
        with self.database.read() as db:
            sound = self._sound_to_drill(db, profile or NOBODY)
        parts = [
            plural(due, "{count} thing to remember today.", "{count} things to remember today.")
        ] * bool(due)
        parts += [f"Practise the {sound_name(sound.phone)}."] if sound else []
        return Tile(
            text=" ".join(parts) or "Nothing is due today.", start=ReviewRequest().offer("Review")
        )

    def for_today(self, profile: Profile, minutes: int) -> DayPart | None:
        if not (count := min(len(self._due(profile)), minutes // 2)):
            return None
        label = plural(
            count, "Review: {count} thing to remember", "Review: {count} things to remember"
        )
        return DayPart(order=20, name="Review", offer=ReviewRequest(cards=count).offer(label))

    def plan(self, profile: Profile, request: ReviewRequest) -> ReviewPlan:
        with self.database.read() as db:
            sound = (
                choose_sound(request.sound) if request.sound else self._sound_to_drill(db, profile)
            )
            drill = plan_drill(db, profile, sound, day_of(self.clock())) if sound else None
        due = self._due(profile)
        if request.cards and not request.sound:
            due, drill = due[: request.cards], None
        if request.sound and drill:
            return ReviewPlan(title=drill.title, cards=[], drill=drill, is_drill_only=True)
        if not (due or drill):
            raise NothingDueError("There is nothing to review today. Come back tomorrow!")
        with self.database.read() as db:
            mistakes = {one.key: _mistake(db, profile, one) for one in due if one.kind == "word"}
        return ReviewPlan(
            title="Review", cards=due, drill=drill, asks_a_question_once=True, mistakes=mistakes
        )

    def has_lapsed(self, record: SessionRecord) -> bool:
        """The cards that it had left are still due, so today's review has them too."""
        return is_over(record.day, record.started_at, self.clock())

    def answers_request(self, plan: ReviewPlan, request: ReviewRequest) -> bool:
        if request.sound and plan.drill and not plan.cards:
            return plan.drill.phone == choose_sound(request.sound).phone
        return not (request.sound or plan.is_drill_only)

    def next_step(self, plan: ReviewPlan, history: History) -> AnyStep:
        return first_open(_steps(plan, history), history) or _summary(history)

    def judge(self, step: Step, reply: Reply, earlier: Turn | None) -> Reply:
        if reply.kind in ("answer", "skipped") and (outcome := _outcome(step, reply.text)):
            reply = reply.noted(Judged(value=outcome))
        if not isinstance(step, Recall | SayAgain):
            return reply
        ratings = (earlier and earlier.note(Rated)) or [
            one for card in step.cards if (one := _rating(card, reply))
        ]
        return reply.noted(Rated(value=ratings)) if ratings else reply

    def assess(self, plan: ReviewPlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        owed = turn.kind == "answer" and not turn.has_final(Grading)
        if owed and isinstance(step, Recall) and step.cards[0].kind == "point":
            points = [card.answer for card in step.cards]
            asked = as_asked(self.library.questions(), step.cards[0].prompt, points)
            graded = grade(
                self.tutor, self.embeddings.vectors, self.built_in.grader, asked, turn.text
            )
            if not turn.note(Grading):
                yield Rated(value=[rate_point(one.verdict) for one in graded.points])
            yield Grading(value=graded)

    def closing(self, profile: Profile, summary: Summary) -> Summary:
        with self.database.read() as db:
            sounds = trends.sounds(db, profile.id, day_of(self.clock()))
        advice = [
            f"Your {one.label}, day by day: {' → '.join(f'{point.value:.0f}%' for point in one.right[-5:])}."
            for one in sounds[:2]
        ]
        return summary.model_copy(update={"advice": advice})

    def on_turn(self, db: Connection, plan: ReviewPlan, step: Step, turn: Turn) -> None:
        if not isinstance(step, Recall | SayAgain):
            return
        for card in step.cards if turn.kind == "known" else []:
            cards.mute(db, turn, card)
        # A retry carries the first attempt's ratings along, and is not rated again.
        if (
            sum(
                bool(one.note(Rated))
                for one in turns.of_session(db, turn.session_id)
                if one.step == turn.step
            )
            == 1
        ):
            self.on_note(db, step, turn, Rated(value=turn.note(Rated) or []))

    def on_note(self, db: Connection, step: Step, turn: Turn, note: Note[Any]) -> None:
        if isinstance(step, Recall | SayAgain) and isinstance(note, Rated):
            for card, rating in zip(step.cards, note.value, strict=False):
                if rating:
                    schedule.review(db, turn, card, rating)


def _mistake(db: Connection, profile: Profile, card: Card) -> list[Contrast]:
    """As it was made last, at each of the word's places in the card's sentence."""
    met = cards.last_met_in(db, profile.id, card)
    marks = turns.get(db, met).spoken_marks if met else None
    wrong = [
        one
        for one in (marks.words if marks else [])
        if one.problem and one.word.lower() == card.key
    ]
    places = [at for at, one in enumerate(card.prompt.split()) if bare(one).lower() == card.key]
    return [one for word in wrong[:1] for at in places for one in contrast_of(word, at)]


def _outcome(step: Step, answer: str) -> Outcome | None:
    if isinstance(step, Choose):
        return judged_choice(step, answer)
    if isinstance(step, Recall) and (card := step.cards[0]).kind in _RECALLED:
        right = contains_idiom(answer, card.answer)
        return Outcome(
            right=right,
            answer=card.answer,
            message="Yes! The answer is:" if right else "The answer is:",
        )
    return None


def _card_step(plan: ReviewPlan, together: list[Card], **place: Any) -> Recall | SayAgain:
    place |= {"title": "Review", "actions": ["skipped", "known"], "cards": together}
    match (card := together[0]).kind:
        case "idiom" | "meaning":
            instruction = _RECALLED[card.kind]
            return Recall(instruction=instruction, lines=[Line(text=card.prompt)], **place)
        case "point":
            instruction = plural(
                len(together),
                "You missed {count} point here before. Answer again.",
                "You missed {count} points here before. Answer again.",
            )
            lines = [Line(label="Question", text=card.prompt)]
            return Recall(instruction=instruction, lines=lines, **place)
        case "word":
            instruction = f"Say it, and take care with “{card.answer}”."
            contrasts = plan.mistakes.get(card.key, [])
            return SayAgain(instruction=instruction, text=card.prompt, contrasts=contrasts, **place)
        case "sentence":
            instruction = f"You once said “{card.prompt}” Now say it the right way."
            return SayAgain(instruction=instruction, text=card.answer, **place)


def _steps(plan: ReviewPlan, history: History) -> Iterator[AnyStep]:
    groups: dict[object, list[Card]] = defaultdict(list)
    for card in plan.cards:
        groups[card.prompt if card.kind == "point" and plan.asks_a_question_once else card].append(
            card
        )
    for number, together in enumerate(groups.values(), 1):
        key = f"card-{number}"
        yield _card_step(plan, together, key=key, position=f"{number} of {len(groups)}")
        if (
            together[0].kind == "point"
            and history[key].kind == "answer"
            and not history[key].note(Grading)
        ):
            yield Wait(key=f"wait-{number}", title="Review", owed=key, actions=[])
    if plan.drill:
        yield from drill_steps(plan.drill)


def _rating(card: Card, turn: Reply) -> Rating | None:
    """From what was said. None where the tutor has yet to judge it, or there is nothing to judge."""
    if turn.kind == "skipped" and card.kind in (*_RECALLED, "point"):
        return "Again"  # for these, skipping is "I don't remember"
    if outcome := turn.note(Judged):
        return "Good" if outcome.right else "Again"
    if not (marks := turn.fair_marks):
        return None
    return rate_word(marks, card.key) if card.kind == "word" else rate_sentence(marks)


def _results(turn: Turn) -> list[bool]:
    """As the cards were rated; a drill's steps have no card."""
    if ratings := turn.note(Rated):
        return [rating == "Good" for rating in ratings if rating]
    if marks := turn.fair_marks:
        return [not worst_first(marks.words)]
    if graded := turn.note(Grading):
        return [not graded.gaps]
    return [outcome.right] if turn.kind == "answer" and (outcome := turn.note(Judged)) else []


def _summary(history: History) -> End:
    results = [right for turn in history.values() for right in _results(turn)]
    headline = f"You got {sum(results)} of {len(results)} right." if results else "Review finished."
    return End(
        key="summary", title="Done", summary=Summary(headline=headline, score=share_right(results))
    )
