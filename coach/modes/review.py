"""Five minutes with whatever is due, and a drill for a sound that keeps failing."""

from collections.abc import Iterator
from typing import Any

from coach import trends
from coach.errors import SaysoError
from coach.feedback import Outcome
from coach.modes.base import Mode, Plan, Request, first_open
from coach.modes.drill import Drill, choose_sound, drill_steps, plan_drill
from coach.steps import Card, History, Line, Notes, Step, Summary, Turn
from coach.store import cards, sessions
from coach.store.profiles import Profile
from coach.tutor.grading import grade
from coach.wiring import Coach
from content.sounds import load_sounds
from scoring.idioms import contains_idiom
from scoring.normalize import bare


class NothingDueError(SaysoError):
    pass


class ReviewPlan(Plan, frozen=True):
    cards: list[Card]
    drill: Drill | None


def _card_step(card: Card) -> dict[str, Any]:
    if card.kind == "idiom":
        instruction = "Which idiom fits? Say it."
        return {"kind": "respond", "instruction": instruction, "lines": [Line(text=card.prompt)]}
    if card.kind == "point":
        instruction = "You missed a point here before. Answer again."
        return {
            "kind": "respond",
            "instruction": instruction,
            "lines": [Line(label="Question", text=card.prompt)],
        }
    if card.kind == "word":
        instruction = f"Say it, and take care with “{card.answer}”."
        return {
            "kind": "repeat",
            "instruction": instruction,
            "target": card.prompt,
            "can_retry": True,
        }
    instruction = f"You once said “{card.prompt}” Now say it the right way."
    return {"kind": "repeat", "instruction": instruction, "target": card.answer, "can_retry": True}


class Review(Mode[ReviewPlan]):
    plan_type = ReviewPlan

    def plan(self, coach: Coach, profile: Profile, request: Request) -> ReviewPlan:
        today = coach.clock().date()
        with coach.database.read() as db:
            if request.sound:
                drill = plan_drill(db, profile, choose_sound(request.sound), today)
                return ReviewPlan(title=f"The “{drill.name}” sound", cards=[], drill=drill)
            due = cards.due(db, profile.id, today, coach.settings.review_cap)
            failing = [one.phone for one in trends.sounds(db, profile.id, today) if one.needs_drill]
            if failing and not sessions.finished_on(db, profile.id, "review", today):
                sound = load_sounds()[failing[today.toordinal() % len(failing[:3])]]
                return ReviewPlan(
                    title="Review", cards=due, drill=plan_drill(db, profile, sound, today)
                )
        if not due:
            raise NothingDueError("There is nothing to review today. Come back tomorrow!")
        return ReviewPlan(title="Review", cards=due, drill=None)

    def answers_request(self, plan: ReviewPlan, request: Request) -> bool:
        if request.sound:
            return (
                not plan.cards
                and plan.drill is not None
                and plan.drill.phone == choose_sound(request.sound).phone
            )
        return plan.title == "Review"

    def next_step(self, plan: ReviewPlan, history: History) -> Step:
        return first_open(self._steps(plan, history), history) or _summary(history)

    def _steps(self, plan: ReviewPlan, history: History) -> Iterator[Step]:
        for number, card in enumerate(plan.cards, 1):
            key = f"card-{number}"
            yield Step(
                key=key,
                title="Review",
                position=f"{number} of {len(plan.cards)}",
                actions=["skipped", "known"],
                card=card,
                reviews=True,
                **_card_step(card),
            )
            if (
                card.kind == "point"
                and history[key].kind == "answer"
                and not history[key].notes.grade
            ):
                yield Step(
                    key=f"wait-{number}", kind="wait", title="Review", target=key, actions=[]
                )
        if plan.drill:
            yield from drill_steps(plan.drill)

    def outcome(self, step: Step, answer: str) -> Outcome | None:
        if step.kind == "choose":
            right = bare(answer).lower() == step.target
            return Outcome(
                right=right,
                answer=step.target,
                message="Yes! It was:" if right else "Not this time. It was:",
            )
        if step.card and step.card.kind == "idiom":
            right = contains_idiom(answer, step.card.answer)
            return Outcome(
                right=right,
                answer=step.card.answer,
                message="Yes! The idiom is:" if right else "The idiom is:",
            )
        return None

    def assess(
        self, coach: Coach, plan: ReviewPlan, earlier: History, step: Step, turn: Turn
    ) -> Iterator[Notes]:
        owed = not turn.notes.grade or turn.notes.wants_regrade
        if turn.kind == "answer" and step.card and step.card.kind == "point" and owed:
            yield Notes(
                grade=grade(
                    coach.tutor,
                    coach.meaning.vectors,
                    step.card.prompt,
                    [step.card.answer],
                    turn.text,
                )
            )

    def closing_advice(self, coach: Coach, profile: Profile) -> list[str]:
        with coach.database.read() as db:
            sounds = trends.sounds(db, profile.id, coach.clock().date())
        return [
            f"Your “{one.name}” sound, day by day: {' → '.join(f'{point.value:.0f}%' for point in one.right[-5:])}."
            for one in sounds[:2]
        ]


def _went_well(turn: Turn) -> bool:
    if turn.score:
        return turn.score.accuracy == 100
    if turn.notes.grade:
        return not turn.notes.grade.gaps
    return turn.notes.outcome is not None and turn.notes.outcome.right


def _summary(history: History) -> Step:
    tried = [turn for turn in history.values() if turn.kind in ("reading", "answer")]
    right = sum(map(_went_well, tried))
    summary = Summary(
        headline=f"You got {right} of {len(tried)} right." if tried else "Review finished.",
        score=round(100 * right / len(tried), 1) if tried else None,
    )
    return Step(key="summary", kind="summary", title="Done", summary=summary)
