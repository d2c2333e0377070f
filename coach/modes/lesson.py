"""The daily idiom lesson, in six steps."""

import difflib
from collections.abc import Iterator

from coach.errors import NotFoundError
from coach.library import key_of
from coach.modes.base import Mode, Plan, Request, first_open, is_ungraded, known, mean_of
from coach.steps import Card, History, Line, Notes, Step, Summary, Turn
from coach.store import cards
from coach.store.profiles import Profile
from coach.tutor.corrections import check
from coach.tutor.examples import write_examples
from coach.wiring import Coach
from content.idioms import Idiom

_SENTENCES = 3
_POINTS = {"good": 100, "almost": 60, "not yet": 20}
_WEIGHTS = {"Speaking": 0.5, "Writing": 0.25, "Reading aloud": 0.25}


class LessonPlan(Plan, frozen=True):
    idiom: Idiom
    examples: list[str]

    @property
    def card(self) -> Card:
        cue = " ".join(filter(None, (self.idiom.situation, f"It means: {self.idiom.meaning}")))
        return Card(kind="idiom", key=key_of(self.title), prompt=cue, answer=self.title)


def next_idiom(coach: Coach, profile_id: int) -> Idiom:
    """The first of those taught least often, so none returns until all are done."""
    with coach.database.read() as db:
        lessons = cards.idiom_lessons(db, profile_id)
    return min(coach.library.idioms(), key=lambda idiom: lessons.get(key_of(idiom.idiom), 0))


def choose_idiom(coach: Coach, name: str) -> Idiom:
    idioms = {key_of(idiom.idiom): idiom for idiom in coach.library.idioms()}
    holding = [key for key in idioms if key == key_of(name)] or [
        key for key in idioms if key_of(name) in key
    ]
    if len(holding) == 1:
        return idioms[holding[0]]
    near = holding[:3] or difflib.get_close_matches(key_of(name), idioms)
    guess = (
        f" Did you mean {' or '.join(f'“{idioms[key].idiom}”' for key in near)}?" if near else ""
    )
    raise NotFoundError(f"I don't have the idiom “{name}”.{guess} `sayso idioms` lists them all.")


class Lesson(Mode[LessonPlan]):
    plan_type = LessonPlan
    stages = ("Learn", "Speak", "Speak again", "Write", "Read aloud", "Score")

    def plan(self, coach: Coach, profile: Profile, request: Request) -> LessonPlan:
        idiom = (
            choose_idiom(coach, request.idiom) if request.idiom else next_idiom(coach, profile.id)
        )
        return LessonPlan(
            title=idiom.idiom, idiom=idiom, examples=write_examples(coach.tutor, idiom)
        )

    def answers_request(self, plan: LessonPlan, request: Request) -> bool:
        return not request.idiom or key_of(request.idiom) in key_of(plan.title)

    def next_step(self, plan: LessonPlan, history: History) -> Step:
        if "learn" in history and history["learn"].kind == "known":
            summary = Summary(headline=f"You know “{plan.title}”, so it will not come back.")
            return Step(key="score", kind="summary", title="Skipped", stage=5, summary=summary)
        return first_open(self._steps(plan, history), history) or _score(plan, history)

    def _steps(self, plan: LessonPlan, history: History) -> Iterator[Step]:
        yield _learn(plan)
        lines = [plan.title, *plan.examples]
        for attempt in (1, 2):
            for number, line in enumerate(lines, 1):
                first = history.get(f"try1-{number}") if attempt == 2 else None
                yield Step(
                    key=f"try{attempt}-{number}",
                    kind="repeat",
                    title=f"Speak, try {attempt}",
                    stage=attempt,
                    position=f"{number} of {len(lines)}",
                    instruction="Listen, then say it."
                    if attempt == 1
                    else "Say it again. Can you do better?",
                    target=line,
                    previous=first.score.combined if first and first.score else None,
                    can_retry=True,
                )
        for number in range(1, _SENTENCES + 1):
            yield Step(
                key=f"write-{number}",
                kind="respond",
                title="Write",
                stage=3,
                position=f"{number} of {_SENTENCES}",
                instruction=f"Write your own sentence with “{plan.title}”.",
                lines=[Line(label="Meaning", text=plan.idiom.meaning)],
                written=True,
                can_retry=True,
            )
        for number in range(1, _SENTENCES + 1):
            yield from _read_aloud(plan, number, history)

    def assess(
        self, coach: Coach, plan: LessonPlan, earlier: History, step: Step, turn: Turn
    ) -> Iterator[Notes]:
        if turn.kind == "answer" and is_ungraded(turn.notes.check):
            yield Notes(check=check(coach.tutor, turn.text, plan.title, plan.idiom.meaning))


def _learn(plan: LessonPlan) -> Step:
    idiom = plan.idiom
    facts = {
        "Idiom": idiom.idiom,
        "Meaning": idiom.meaning,
        "When to use it": idiom.when,
        "The words say": idiom.literal,
        "But people mean": idiom.figurative,
    }
    lines = [Line(label=label, text=text) for label, text in facts.items() if text]
    lines += [Line(label=f"Example {n}", text=text) for n, text in enumerate(plan.examples, 1)]
    return Step(
        key="learn",
        kind="present",
        title="Learn",
        lines=lines,
        actions=["seen", "known"],
        card=plan.card,
    )


def _read_aloud(plan: LessonPlan, number: int, history: History) -> Iterator[Step]:
    """The learner's own sentence only if it was checked, so that no mistake is rehearsed."""
    written, key = history[f"write-{number}"], f"read-{number}"
    checked = written.notes.check
    if written.kind == "answer" and checked is None:
        yield Step(
            key=key, kind="wait", title="Read aloud", stage=4, target=written.step, actions=[]
        )
        return
    sound = checked and checked.status == "graded" and checked.idiom_use != "not yet"
    own = checked.corrected if checked and sound else None
    spares = [*plan.idiom.examples, *plan.examples, plan.title]
    yield Step(
        key=key,
        kind="repeat",
        title="Read aloud",
        stage=4,
        position=f"{number} of {_SENTENCES}",
        instruction=f"Listen to {'your sentence' if own else 'this example'}, then say it.",
        target=own or spares[(number - 1) % len(spares)],
        can_retry=True,
    )


def _score(plan: LessonPlan, history: History) -> Step:
    def combined(prefix: str) -> dict[str, float]:
        scored = ((key, turn.score) for key, turn in history.items() if key.startswith(prefix))
        return {key.removeprefix(prefix): score.combined for key, score in scored if score}

    checks = [
        one for turn in history.values() if (one := turn.notes.check) and one.status == "graded"
    ]
    parts = known(
        {
            "Speaking": mean_of((combined("try1") | combined("try2")).values()),
            "Writing": mean_of(
                _POINTS[mark] for one in checks for mark in (one.grammar, one.idiom_use) if mark
            ),
            "Reading aloud": mean_of(combined("read").values()),
        }
    )
    if parts.keys() <= {"Writing"}:
        summary = Summary(
            headline="You did not speak in this lesson, so it has no score.", figures=parts
        )
    else:
        total = sum(_WEIGHTS[name] * value for name, value in parts.items()) / sum(
            map(_WEIGHTS.__getitem__, parts)
        )
        last = (
            turn.score for key, turn in history.items() if turn.score and not key.startswith("try1")
        )
        words = list(
            dict.fromkeys(
                f"“{tip.word}”" for score in last for tip in score.tips[:1] if tip.index is not None
            )
        )
        summary = Summary(
            headline=f"You learned “{plan.title}”. {'Excellent work!' if total >= 85 else 'Well done!'}",
            score=round(total, 1),
            figures=parts,
            advice=[f"Keep practising {', '.join(words[:3])}."] if words else [],
            idiom=plan.title,
        )
    return Step(
        key="score", kind="summary", title="Score", stage=5, summary=summary, card=plan.card
    )
