"""Five minutes with whatever is due, and a drill for a sound that keeps failing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from coach.core.errors import NothingDueError
from coach.core.feedback import Outcome
from coach.core.menus import Tile
from coach.core.notes import Grading, Judged, Note
from coach.core.records import Card, Clock, Profile
from coach.core.settings import Settings
from coach.core.steps import AnyStep, Choose, End, Line, Repeat, Respond, Step, Summary, Wait
from coach.core.turns import History, Turn
from coach.practice.drill import Drill, choose_sound, drill_steps, plan_drill
from coach.practice.mode import Assessment, Mode, Plan, Request, first_open
from coach.progress import memory, trends
from coach.store import cards, sessions
from coach.store.database import Connection, Database
from coach.tutor.grading import grade
from content.sounds import load_sounds
from scoring.ratings import Rating, rate_point, rate_sentence, rate_word
from scoring.text.idioms import contains_idiom
from scoring.text.normalize import bare
from scoring.totals import share_right

if TYPE_CHECKING:
    from coach.tutor.client import Tutor
    from coach.tutor.embeddings import Embeddings


class ReviewRequest(Request, frozen=True):
    mode: Literal["review"] = "review"
    sound: str | None = Field(default=None, description="Drill one sound, such as th or r.")


class ReviewPlan(Plan, frozen=True):
    cards: list[Card]
    drill: Drill | None
    is_drill_only: bool = False


class Recall(Respond, frozen=True):
    card: Card


class SayAgain(Repeat, frozen=True):
    card: Card


@dataclass
class Review(Mode[ReviewRequest, ReviewPlan]):
    """Five minutes with what is due."""

    database: Database
    tutor: Tutor
    embeddings: Embeddings
    clock: Clock
    settings: Settings

    request_type, plan_type = ReviewRequest, ReviewPlan
    icon = "M20 12a8 8 0 1 1-2.500-5.800M18 2.500v4h-4"

    def _due(self, db: Connection, profile: Profile) -> list[Card]:
        return cards.due(db, profile.id, self.clock().date(), self.settings.review_cap)

    def tile(self, profile: Profile | None) -> Tile:
        with self.database.read() as db:
            due = len(self._due(db, profile)) if profile else 0
        text = (
            f"{due} thing{'s' * (due > 1)} to remember today." if due else "Nothing is due today."
        )
        return Tile(text=text, start=ReviewRequest().offer("Review"))

    def plan(self, profile: Profile, request: ReviewRequest) -> ReviewPlan:
        today = self.clock().date()
        with self.database.read() as db:
            if request.sound:
                drill = plan_drill(db, profile, choose_sound(request.sound), today)
                return ReviewPlan(title=drill.title, cards=[], drill=drill, is_drill_only=True)
            due = self._due(db, profile)
            failing = [one.phone for one in trends.sounds(db, profile.id, today) if one.needs_drill]
            if failing and not sessions.finished_on(db, profile.id, self.name(), today):
                sound = load_sounds()[failing[today.toordinal() % len(failing[:3])]]
                return ReviewPlan(
                    title="Review", cards=due, drill=plan_drill(db, profile, sound, today)
                )
        if not due:
            raise NothingDueError("There is nothing to review today. Come back tomorrow!")
        return ReviewPlan(title="Review", cards=due, drill=None)

    def answers_request(self, plan: ReviewPlan, request: ReviewRequest) -> bool:
        if request.sound and plan.drill and not plan.cards:
            return plan.drill.phone == choose_sound(request.sound).phone
        return not (request.sound or plan.is_drill_only)

    def next_step(self, plan: ReviewPlan, history: History) -> AnyStep:
        return first_open(_steps(plan, history), history) or _summary(history)

    def outcome(self, step: Step, answer: str) -> Outcome | None:
        if isinstance(step, Choose):
            right = bare(answer).lower() == step.played
            message = "Yes! It was:" if right else "Not this time. It was:"
            return Outcome(right=right, answer=step.played, message=message)
        if isinstance(step, Recall) and step.card.kind == "idiom":
            right = contains_idiom(answer, step.card.answer)
            message = "Yes! The idiom is:" if right else "The idiom is:"
            return Outcome(right=right, answer=step.card.answer, message=message)
        return None

    def assess(self, plan: ReviewPlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        owed = turn.kind == "answer" and not turn.has_final(Grading)
        if owed and isinstance(step, Recall) and (card := step.card).kind == "point":
            embed = self.embeddings.vectors
            yield Grading(value=grade(self.tutor, embed, card.prompt, [card.answer], turn.text))

    def closing(self, profile: Profile, summary: Summary) -> Summary:
        with self.database.read() as db:
            sounds = trends.sounds(db, profile.id, self.clock().date())
        advice = [
            f"Your {one.label}, day by day: {' → '.join(f'{point.value:.0f}%' for point in one.right[-5:])}."
            for one in sounds[:2]
        ]
        return summary.model_copy(update={"advice": advice})

    def on_turn(self, db: Connection, plan: ReviewPlan, step: Step, turn: Turn) -> None:
        if not isinstance(step, Recall | SayAgain):
            return
        if turn.kind == "known":
            cards.mute(db, turn.profile_id, step.card, turn.day)
        elif turn.attempt == 1 and (rating := _rating(step.card, turn)):
            memory.review(db, turn, step.card, rating)

    def on_note(self, db: Connection, step: Step, turn: Turn, note: Note[Any]) -> None:
        if isinstance(step, Recall) and isinstance(note, Grading) and not turn.note(Grading):
            memory.review(db, turn, step.card, rate_point(note.value.points[0].verdict))


def _card_step(card: Card, **place: Any) -> Recall | SayAgain:
    place |= {"title": "Review", "actions": ["skipped", "known"], "card": card}
    match card.kind:
        case "idiom":
            instruction = "Which idiom fits? Say it."
            return Recall(instruction=instruction, lines=[Line(text=card.prompt)], **place)
        case "point":
            instruction = "You missed a point here before. Answer again."
            lines = [Line(label="Question", text=card.prompt)]
            return Recall(instruction=instruction, lines=lines, **place)
        case "word":
            instruction = f"Say it, and take care with “{card.answer}”."
            return SayAgain(instruction=instruction, text=card.prompt, **place)
        case "sentence":
            instruction = f"You once said “{card.prompt}” Now say it the right way."
            return SayAgain(instruction=instruction, text=card.answer, **place)


def _steps(plan: ReviewPlan, history: History) -> Iterator[AnyStep]:
    for number, card in enumerate(plan.cards, 1):
        key = f"card-{number}"
        yield _card_step(card, key=key, position=f"{number} of {len(plan.cards)}")
        if (
            card.kind == "point"
            and history[key].kind == "answer"
            and not history[key].note(Grading)
        ):
            yield Wait(key=f"wait-{number}", title="Review", owed=key, actions=[])
    if plan.drill:
        yield from drill_steps(plan.drill)


def _rating(card: Card, turn: Turn) -> Rating | None:
    """From what was said. None where the tutor has yet to judge it, or there is nothing to judge."""
    if turn.kind == "skipped" and card.kind in ("idiom", "point"):
        return "Again"  # for these, skipping is "I don't remember"
    if outcome := turn.note(Judged):
        return "Good" if outcome.right else "Again"
    if not turn.score:
        return None
    return rate_word(turn.score, card.key) if card.kind == "word" else rate_sentence(turn.score)


def _went_well(turn: Turn) -> bool:
    if turn.score:
        return rate_sentence(turn.score) == "Good"
    if graded := turn.note(Grading):
        return not graded.gaps
    return (outcome := turn.note(Judged)) is not None and outcome.right


def _summary(history: History) -> End:
    results = [_went_well(turn) for turn in history.values() if turn.kind in ("reading", "answer")]
    headline = f"You got {sum(results)} of {len(results)} right." if results else "Review finished."
    return End(
        key="summary", title="Done", summary=Summary(headline=headline, score=share_right(results))
    )
