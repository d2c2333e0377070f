"""A mock interview from the question bank."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from coach.feedback import Grade
from coach.modes.base import Mode, Plan, Request, is_ungraded, mean_of
from coach.steps import History, Line, Notes, Step, Summary, Turn
from coach.store import answers
from coach.store.profiles import Profile
from coach.topics import choose_topic, dashboard, level_for
from coach.tutor.corrections import check
from coach.tutor.grading import grade, reword
from coach.tutor.support import is_open
from coach.wiring import Coach
from content.questions import DIFFICULTIES, Question
from scoring.sentences import split_sentences

_DEFAULT_LENGTH = 5


class InterviewPlan(Plan, frozen=True):
    first: Question
    first_wording: str
    length: int


def _candidates(coach: Coach, profile_id: int, topic: str, asked_now: set[str]) -> list[Question]:
    """The topic's questions nearest to the learner's level, never-asked ones first."""
    with coach.database.read() as db:
        asked, standing = (
            answers.asked(db, profile_id, topic),
            answers.averages(db, profile_id).get(topic),
        )
    level = DIFFICULTIES.index(level_for(standing[1] if standing else None))
    ranked: dict[tuple[bool, int], list[Question]] = defaultdict(list)
    for one in coach.library.questions():
        if one.topic == topic and one.question not in asked_now:
            ranked[one.question in asked, abs(DIFFICULTIES.index(one.difficulty) - level)].append(
                one
            )
    return ranked[min(ranked)] if ranked else []


def _asked(plan: InterviewPlan, history: History) -> list[Question]:
    return [
        plan.first,
        *(turn.notes.next_question for turn in history.values() if turn.notes.next_question),
    ]


def _ask(key: str, question: Question, wording: str, position: str) -> Step:
    return Step(
        key=key,
        kind="respond",
        title=f"{question.topic} ({question.difficulty})",
        position=position,
        lines=[Line(label="Follow-up" if key.startswith("follow") else "Question", text=wording)],
        vocabulary=list(question.terms),
        actions=["skipped", "finished"],
        question=question,
    )


class Interview(Mode[InterviewPlan]):
    plan_type = InterviewPlan

    def plan(self, coach: Coach, profile: Profile, request: Request) -> InterviewPlan:
        auto = (request.topic or "auto").lower() == "auto"
        topic = (
            dashboard(coach, profile).next_topic
            if auto
            else choose_topic(coach, request.topic or "")
        )
        coach.settings.embeddings.require()
        first = _candidates(coach, profile.id, topic, set())[0]
        available = sum(one.topic == topic for one in coach.library.questions())
        return InterviewPlan(
            title=topic,
            first=first,
            first_wording=self._wording(coach, first),
            length=min(request.length or _DEFAULT_LENGTH, available),
        )

    def answers_request(self, plan: InterviewPlan, request: Request) -> bool:
        return (request.topic or "auto").casefold() in ("auto", plan.title.casefold())

    def next_step(self, plan: InterviewPlan, history: History) -> Step:
        question, wording = plan.first, plan.first_wording
        ended = any(turn.kind == "finished" for turn in history.values())
        for number in range(1, 0 if ended else plan.length + 1):
            position = f"{number} of {plan.length}"
            if not (turn := history.get(f"question-{number}")):
                return _ask(f"question-{number}", question, wording, position)
            follow = history.get(f"follow-{number}")
            for one in filter(None, (turn, follow)):
                owed = one.kind == "answer" and not one.notes.grade
                if owed or (one is turn and number < plan.length and not turn.notes.next_question):
                    return Step(
                        key=f"wait-{number}",
                        kind="wait",
                        title=plan.title,
                        target=one.step,
                        actions=["finished"],
                    )
            if turn.kind == "answer" and question.follow_up and not follow:
                extra = question.model_copy(update={**dict(question.follow_up), "follow_up": None})
                return _ask(f"follow-{number}", extra, extra.question, position)
            question = turn.notes.next_question or question
            wording = (follow and follow.notes.reworded) or turn.notes.reworded or question.question
        return Step(key="summary", kind="summary", title="Summary", summary=_summary(plan, history))

    def assess(
        self, coach: Coach, plan: InterviewPlan, earlier: History, step: Step, turn: Turn
    ) -> Iterator[Notes]:
        if not (question := step.question) or turn.kind == "finished":
            return
        graded = turn.notes.grade
        if turn.kind == "answer" and (not graded or graded.status == "estimated"):
            graded = grade(
                coach.tutor,
                coach.meaning.vectors,
                question.question,
                question.key_points,
                turn.text,
            )
            yield Notes(grade=graded)
        asked = _asked(plan, earlier)
        if (
            step.key.startswith("question")
            and len(asked) < plan.length
            and not turn.notes.next_question
        ):
            gaps = " ".join(graded.gaps if graded else question.key_points) or question.question
            yield Notes(next_question=self._nearest(coach, turn.profile_id, asked, gaps))
        if turn.kind == "answer" and is_ungraded(turn.notes.check) and not coach.tutor.problem():
            # One sentence is enough for a word about English, and keeps the interview moving.
            sample = min(split_sentences(turn.text), key=lambda one: abs(len(one.split()) - 14))
            yield Notes(check=check(coach.tutor, sample))

    def _nearest(self, coach: Coach, profile_id: int, asked: list[Question], gaps: str) -> Question:
        # The bank can shrink under a saved session; a question then has to come again.
        choices = (
            _candidates(coach, profile_id, asked[-1].topic, {one.question for one in asked})
            or asked
        )
        texts = [" ".join((one.question, *one.key_points)) for one in choices]
        return choices[coach.meaning.nearest(coach.database, gaps, texts)]

    def _wording(self, coach: Coach, question: Question) -> str:
        if not coach.settings.reword_questions:
            return question.question
        return reword(coach.tutor, coach.meaning.vectors, question.question)

    def prepare(self, coach: Coach, plan: InterviewPlan, history: History) -> Notes | None:
        coach.meaning.vectors([plan.title])  # loads the model
        last = next(reversed(history.values()), None)
        if (
            last
            and last.notes.next_question
            and not last.notes.reworded
            and coach.settings.reword_questions
        ):
            return Notes(reworded=self._wording(coach, last.notes.next_question))
        return None

    def closing_advice(self, coach: Coach, profile: Profile) -> list[str]:
        board = dashboard(coach, profile)
        tried = [one for one in board.topics if one.average is not None]
        best = max(tried, key=lambda one: one.average or 0, default=None)
        return (
            [f"Your strongest topic is {best.topic} ({best.average:g} out of 10).", board.advice]
            if best
            else []
        )


def _first_gap(graded: Grade) -> str:
    gap = graded.gaps[0]
    if is_open([one.point for one in graded.points]):
        return f"Give an answer that {gap[:1].lower()}{gap[1:]}"
    return f"Say this in your own words: {gap}"


def _summary(plan: InterviewPlan, history: History) -> Summary:
    turns = [turn for turn in history.values() if turn.notes.grade]
    grades = [one for turn in turns if (one := turn.notes.grade)]
    if not grades:
        return Summary(headline="You answered no question, so there is no score.")
    steps = [_first_gap(one) for one in sorted(grades, key=lambda one: one.score) if one.gaps]
    spoken = [turn.delivery for turn in turns if turn.delivery]
    if sum(one.fillers for one in spoken) > len(spoken):
        steps.insert(2, "When you need to think, stay silent in place of “um”.")
    steps += [
        "Start each answer with one sentence that answers the question.",
        "Add a small example to each answer.",
        f"Do another {plan.title} interview tomorrow, to reach harder questions.",
    ]
    estimated = any(one.status == "estimated" for one in grades)
    figures = {"Answers": float(len(grades))}
    if spoken:
        figures["Words a minute"] = round(fmean(one.words_per_minute for one in spoken))
    return Summary(
        headline="Interview finished."
        + " The score is an estimate, made without the tutor." * estimated,
        score=mean_of(one.score for one in grades),
        out_of=10,
        figures=figures,
        advice=[f"{number}. {step}" for number, step in enumerate(steps[:3], 1)],
    )
