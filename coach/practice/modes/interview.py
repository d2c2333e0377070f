"""A mock interview from the question bank."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from coach.adverts.advert import read_advert
from coach.adverts.questions import job_questions
from coach.core.feedback import Check, Grade
from coach.core.library import Library
from coach.core.limits import plain_text
from coach.core.menus import Choice, Picker, Tile
from coach.core.notes import Asked, BankQuestion, Correction, Grading, Note
from coach.core.records import Profile
from coach.core.settings import Settings
from coach.core.steps import AnyStep, Choose, End, Line, Respond, Step, Summary, Wait
from coach.core.translation import plural
from coach.core.turns import History, Reply, Turn
from coach.grading.follow_ups import follow_up
from coach.grading.grader import grades
from coach.grading.tutoring import reword
from coach.language.built_in import NOT_HERE, BuiltIn
from coach.practice.mode import Assessment, Flag, FromFile, Mode, Plan, Request, was_ended
from coach.practice.modes.read import ReadRequest
from coach.practice.spoken import spoken_marks, words_to_practise
from coach.progress.topics import Dashboard, Standing, dashboard
from coach.store import answers
from coach.store.database import Database
from coach.writing.checker import Checker
from content.questions import DIFFICULTIES, FollowUp, Question, is_open
from scoring.progress.ratings import level_for
from scoring.progress.totals import known, mean_of, spoken_headline
from scoring.text.sentences import split_sentences

if TYPE_CHECKING:
    from coach.language.embeddings import Embeddings
    from coach.tutor.client import Tutor

_DEFAULT_LENGTH = 5
_DOUBTS = "I am not sure about {count} of your answers. Those do not change your level."


class InterviewRequest(Request, frozen=True):
    mode: Literal["interview"] = "interview"
    topic: str | None = Field(default=None, description="A topic, or auto for your weakest.")
    job: Annotated[str | None, FromFile] = Field(
        default=None, description="A job advert, to be interviewed for."
    )
    length: Annotated[int | None, Flag(("--questions",))] = Field(
        default=None, ge=1, le=1000, description="How many; 5 if not given."
    )


class InterviewPlan(Plan, frozen=True):
    first: Question
    first_wording: str
    length: int
    questions: tuple[Question, ...] = ()  # all of them, for an advert
    advert: str = ""  # a digest, to know it again
    hard_words: tuple[str, ...] = ()
    by_field: dict[str, tuple[Question, ...]] = Field(
        default={}
    )  # where the advert's field is in doubt

    def confirmed(self, history: History) -> InterviewPlan:
        """With the questions of the field that the learner chose."""
        if not (asked := self.by_field.get(history["field"].text) if "field" in history else None):
            return self
        own = {"first": asked[0], "first_wording": asked[0].question, "length": len(asked)}
        return self.model_copy(update=own | {"questions": asked})


class Ask(Respond, frozen=True):
    question: Question
    is_follow_up: bool
    is_a_probe: bool = False


class NextQuestion(Note[Question], frozen=True):
    tag = "next_question"

    @property
    def is_final(self) -> bool:
        return True


class Pursued(Note[list[FollowUp]], frozen=True):
    """The follow-up that suits the answer, or none."""

    tag = "follow_up"

    @property
    def is_final(self) -> bool:
        return True


class Reworded(Note[str], frozen=True):
    """The next question, in the tutor's words."""

    tag = "reworded"


@dataclass
class Interview(Mode[InterviewRequest, InterviewPlan]):
    """A mock interview."""

    database: Database
    library: Library
    tutor: Tutor
    embeddings: Embeddings
    built_in: BuiltIn
    checker: Checker
    settings: Settings

    request_type, plan_type = InterviewRequest, InterviewPlan
    icon = "M4 8h16v11H4zM9 8V5h6v3M4 13h16"
    has_preview = True
    out_of, list_flag, can_be_typed = 10, "--dashboard", True

    def _dashboard(self, profile: Profile) -> Dashboard:
        with self.database.read() as db:
            return dashboard(db, self.library.topics(), profile, self.settings.job_field)

    def tile(self, profile: Profile | None) -> Tile:
        return Tile(text="Get ready for a job interview.")

    def picker(self, profile: Profile) -> Picker:
        board = self._dashboard(profile)
        return Picker(
            title="Interview",
            intro=board.advice,
            notice=None if self.built_in.can_read else f"Scores are estimates for now. {NOT_HERE}",
            starts=[InterviewRequest(new=True).offer("Start (Auto)")],
            text_field="job",
            text_label="Or paste a job advert",
            text_starts=[InterviewRequest().offer("Interview me for this job")],
            choices=[
                _choice(one, board)
                for one in sorted(board.topics, key=lambda one: one.topic != board.next_topic)
            ],
        )

    def _plan_for(self, text: str, length: int | None) -> InterviewPlan:
        advert = read_advert(embed := self.embeddings.vectors, text)
        by_field = job_questions(self.tutor, embed, advert, self.library.questions(), length or 0)
        asked, is_in_doubt = next(iter(by_field.values())), len(by_field) > 1
        job = advert.job or (
            "your job advert" if is_in_doubt or not advert.fields[0] else advert.fields[0].name
        )
        return InterviewPlan(
            title=f"Interview: {job}",
            first=asked[0],
            first_wording=asked[0].question,
            length=len(asked),
            questions=asked,
            by_field=by_field if is_in_doubt else {},
            advert=_digest(text),
            hard_words=tuple(advert.hard_words),
        )

    def preview(self, plan: InterviewPlan) -> Sequence[dict[str, Any]]:
        """Without an advert, each later question depends on the answer before it."""
        shown = {"question", "topic", "key_points"}
        return [one.model_dump(include=shown) for one in plan.questions or [plan.first]]

    def plan(self, profile: Profile, request: InterviewRequest) -> InterviewPlan:
        if request.job is not None:
            return self._plan_for(request.job, request.length)
        if request.topic and request.topic.lower() != "auto":
            topic = self.library.choose_topic(request.topic)
        else:
            topic = self._dashboard(profile).next_topic
        self.embeddings.built_in.require()
        first = self._candidates(profile.id, topic, set())[0]
        available = sum(one.topic == topic for one in self.library.questions())
        return InterviewPlan(
            title=topic,
            first=first,
            first_wording=self._wording(first),
            length=min(request.length or _DEFAULT_LENGTH, available),
        )

    def answers_request(self, plan: InterviewPlan, request: InterviewRequest) -> bool:
        if request.job is not None:
            return plan.advert == _digest(request.job)
        return (request.topic or "auto").casefold() in ("auto", plan.first.topic.casefold())

    def next_step(self, plan: InterviewPlan, history: History) -> AnyStep:
        if plan.by_field and not history:
            instruction = "Which kind of work is this job?"
            return Choose(
                key="field",
                title=plan.title,
                instruction=instruction,
                played="",
                options=[*plan.by_field],
            )
        plan = plan.confirmed(history)
        question, wording = plan.first, plan.first_wording
        for number in range(1, 0 if was_ended(history) else plan.length + 1):
            position = f"{number} of {plan.length}"
            if not (turn := history.get(f"question-{number}")):
                return _ask(f"question-{number}", question, wording, position, False)
            follow, following = history.get(f"follow-{number}"), turn.note(NextQuestion)
            for one in filter(None, (turn, follow)):
                owed = one.kind == "answer" and not one.note(Grading)
                if owed or (number < plan.length and not following):
                    return Wait(
                        key=f"wait-{number}", title=plan.title, owed=one.step, actions=["finished"]
                    )
            further = next(iter(turn.note(Pursued) or []), None)
            if turn.kind == "answer" and further and not follow:
                extra = question.model_copy(
                    update={**dict(further), "follow_up": None, "probes": ()}
                )
                step = _ask(f"follow-{number}", extra, extra.question, position, True)
                return step.model_copy(update={"is_a_probe": further != question.follow_up})
            question = following or question
            wording = (follow and follow.note(Reworded)) or turn.note(Reworded) or question.question
        return End(key="summary", title="Summary", summary=_summary(plan, history))

    def assess(self, plan: InterviewPlan, earlier: History, step: Step, turn: Turn) -> Assessment:
        if not isinstance(step, Ask) or turn.kind == "finished":
            return
        plan = plan.confirmed(earlier)
        question, graded = step.question, turn.note(Grading)
        coming: Iterator[Grade] = iter(())
        if turn.kind == "answer" and not turn.has_final(Grading):
            grade = partial(
                grades, self.tutor, self.embeddings.vectors, self.built_in.grader, answer=turn.text
            )
            coming = grade(question)
            graded = next(coming)
            if not step.is_follow_up and not turn.note(Grading):
                yield Pursued(
                    value=follow_up(question, graded, lambda one: next(grade(one)).score == 10)
                )
            yield Grading(value=graded)
        asked = [plan.first, *filter(None, (one.note(NextQuestion) for one in earlier.values()))]
        if not step.is_follow_up and len(asked) < plan.length and not turn.note(NextQuestion):
            gaps = " ".join(graded.gaps if graded else question.key_points) or question.question
            following = (
                plan.questions[len(asked)]
                if plan.questions
                else self._nearest(turn.profile_id, asked, gaps)
            )
            yield NextQuestion(value=following)
        checks: Iterator[Check] = iter(())
        if turn.kind == "answer" and not turn.has_final(Correction) and self.checker.can_check:
            # One sentence is enough for a word about English, and keeps the interview moving.
            sample = min(split_sentences(turn.text), key=lambda one: abs(len(one.split()) - 14))
            yield Correction(
                value=next(checks := self.checker.checks(sample, asked=question.question))
            )
        # All that is built in has been said, so nothing waits for what follows.
        yield from (Grading(value=one) for one in coming)
        yield from (Correction(value=one) for one in checks)

    def _candidates(self, profile_id: int, topic: str, asked_now: set[str]) -> list[Question]:
        """The topic's questions nearest to the learner's level, never-asked ones first."""
        with self.database.read() as db:
            asked = answers.asked(db, profile_id, topic)
            count, average, _ = answers.averages(db, profile_id).get(topic, answers.Average())
        level = DIFFICULTIES.index(level_for(average, count))
        ranked: dict[tuple[bool, int], list[Question]] = defaultdict(list)
        for one in self.library.questions():
            if one.topic == topic and one.question not in asked_now:
                distance = abs(DIFFICULTIES.index(one.difficulty) - level)
                ranked[one.question in asked, distance].append(one)
        return ranked[min(ranked)] if ranked else []

    def _nearest(self, profile_id: int, asked: list[Question], gaps: str) -> Question:
        # The bank can shrink under a saved session; a question then has to come again.
        choices = (
            self._candidates(profile_id, asked[-1].topic, {one.question for one in asked}) or asked
        )
        texts = [" ".join((one.question, *one.key_points)) for one in choices]
        return choices[self.embeddings.nearest(self.database, gaps, texts)]

    def _wording(self, question: Question) -> str:
        if not self.settings.reword_questions:
            return question.question
        return reword(self.tutor, self.embeddings.vectors, question.question)

    def prepare(self, plan: InterviewPlan, history: History) -> Reworded | None:
        self.embeddings.vectors([plan.title])  # loads the model
        _ = self.built_in.grader
        last = next(reversed(history.values()), None)
        following = last.note(NextQuestion) if last and not last.note(Reworded) else None
        if following and self.settings.reword_questions:
            return Reworded(value=self._wording(following))
        return None

    def closing(self, profile: Profile, summary: Summary) -> Summary:
        board = self._dashboard(profile)
        if not (tried := [one for one in board.topics if one.average is not None]):
            return summary
        best = max(tried, key=lambda one: one.average or 0)
        strongest = f"Your strongest topic is {best.topic} ({best.average:g} out of 10)."
        strongest += " That is an estimate." * bool(best.estimated)
        advice = [strongest] * (best.topic != board.next_topic) + [board.advice]
        return summary.model_copy(update={"advice": summary.advice + advice})

    def judge(self, step: Step, reply: Reply, earlier: Turn | None) -> Reply:
        if not (isinstance(step, Ask) and reply.kind == "answer"):
            return reply
        asked = BankQuestion(
            topic=step.question.topic, question=step.question.question, is_a_probe=step.is_a_probe
        )
        return reply.noted(Asked(value=asked))


def _digest(text: str) -> str:
    return hashlib.sha256(plain_text(text).encode()).hexdigest()[:16]


def _choice(standing: Standing, board: Dashboard) -> Choice:
    average, count = standing.average, standing.answers
    return Choice(
        name=standing.topic,
        title=standing.topic,
        detail="Not tried yet"
        if average is None
        else plural(
            count,
            "{score} out of 10, over {count} answer",
            "{score} out of 10, over {count} answers",
            score=f"{average:g}",
        )
        + f" · {standing.level}"
        + f" · {standing.estimated} estimated" * bool(standing.estimated),
        start=InterviewRequest(topic=standing.topic, new=True).offer("Start"),
        level=average and average / 10,
        focus=standing.focus,
        is_aside=not (standing.topic in board.of_their_work or standing.focus or count),
    )


def _ask(key: str, question: Question, wording: str, position: str, is_follow_up: bool) -> Ask:
    return Ask(
        key=key,
        title=f"{question.topic} · {question.difficulty}",
        instruction="Tell a story: the situation, what you did, and the result."
        * (question.wants_a_story and not is_follow_up),
        position=position,
        lines=[Line(label="Follow-up" if is_follow_up else "Question", text=wording)],
        vocabulary=list(question.terms),
        actions=["skipped", "finished"],
        question=question,
        is_follow_up=is_follow_up,
    )


def _first_gap(graded: Grade) -> str:
    gap = graded.gaps[0]
    if is_open([one.point for one in graded.points]):
        return f"Give an answer that does this: “{gap}”"
    return f"Say this in your own words: {gap}"


def _summary(plan: InterviewPlan, history: History) -> Summary:
    results = [one for turn in history.values() if (one := turn.standing_grade)]
    if not results:
        return Summary(headline="You answered no question, so there is no score.")
    steps = [_first_gap(one) for one in sorted(results, key=lambda one: one.score) if one.gaps]
    steps[:0] = dict.fromkeys(one.worry.why for one in results if one.worry)
    spoken = [turn.delivery for turn in history.values() if turn.delivery and turn.note(Grading)]
    if sum(one.fillers for one in spoken) > len(spoken):
        steps.insert(2, "When you need to think, stay silent in place of “um”.")
    steps += [
        "Start each answer with one sentence that answers the question.",
        "Add a small example to each answer.",
        "Do another interview tomorrow."
        if plan.questions
        else f"Do another {plan.title} interview tomorrow, to reach harder questions.",
    ]
    doubts = sum(one.is_in_doubt for one in results)
    estimated = any(one.status == "estimated" for one in results)
    pace = mean_of(one.words_per_minute for one in spoken)
    marks, drill = (
        spoken_marks(history.values()),
        "\n".join(f"I said {word}." for word in plan.hard_words),
    )
    return Summary(
        offers=[ReadRequest(text=drill).offer("Practise the advert's hard words", "w")]
        if drill
        else [],
        headline="Interview finished."
        + " The score is an estimate, until the built-in coach has arrived." * estimated,
        score=mean_of(one.score for one in results),
        out_of=Interview.out_of,
        figures=known(
            {
                "Answers": len(results),
                "Words a minute": pace and round(pace),
                "Pronunciation": spoken_headline(marks),
            }
        ),
        advice=[f"{number}. {step}" for number, step in enumerate(steps[:3], 1)]
        + words_to_practise(marks)
        + [_DOUBTS.format(count=doubts)] * bool(doubts),
    )
