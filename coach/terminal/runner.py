"""Run a session in the terminal, step by step."""

from collections.abc import Callable

from coach.core.errors import ConflictError, TextError, TutorError
from coach.core.notes import (
    Asked,
    Judged,
    Natural,
)
from coach.core.steps import (
    AnyStep,
    Choose,
    Converse,
    Deliver,
    End,
    Part,
    Present,
    Repeat,
    Respond,
    Step,
    Summary,
    Wait,
)
from coach.core.turns import Turn
from coach.practice.session import Session
from coach.terminal import render
from coach.terminal.deliver import deliver
from coach.terminal.feedback import Feedback
from coach.terminal.keys import ENTER
from coach.terminal.learner import ACTIONS, COMMANDS, Learner, action_keys, help_keys
from coach.terminal.repeat import Repetition
from coach.terminal.screen import English, show, warn
from scoring.errors import SaysoError


class Runner:
    def __init__(
        self,
        session: Session,
        learner: Learner,
        typed: bool,
        look_ahead: Callable[[AnyStep], None],
        run_part: Callable[[], None],
    ) -> None:
        self._session, self._learner, self._typed = session, learner, typed
        self._look_ahead, self._run_part = look_ahead, run_part
        self._feedback = Feedback(session, learner)
        self._goals_shown = False
        self._ticked: set[str] = set()

    def run(self) -> Summary:
        while True:
            self._look_ahead(step := self._session.step())
            is_last = isinstance(step, Wait | End)
            if self._feedback.catch_up(wait=is_last) and is_last:
                continue
            if not (isinstance(step, Wait) or (isinstance(step, Converse) and self._goals_shown)):
                render.heading(step, self._session.mode.stages)
            try:
                match step:
                    case End():
                        render.summary(step.summary)
                        return step.summary
                    case Present():
                        self._present(step)
                    case Repeat():
                        Repetition(self._session, self._learner, step).run()
                    case Deliver():
                        deliver(self._session, self._learner, step)
                    case Part():
                        self._part(step)
                    case Choose(played=""):
                        self._pick(step)
                    case Choose():
                        self._choose(step)
                    case Respond():
                        self._respond(step)
                    case Wait():
                        self._wait(step)
            except ConflictError:
                warn("This session has moved on in another window. Going on from there.")

    def _part(self, step: Part) -> None:
        for line in step.lines:
            show((f"{line.label:<9}", "dim"), (line.text, "bold" if line.label == "Now" else ""))
        if (key := self._learner.choose({ENTER: "start", **action_keys(step)})) == ENTER:
            self._run_part()
        else:
            self._session.act(step.key, ACTIONS[key][0])

    def _present(self, step: Present) -> None:
        render.lines(step)
        texts = [line.text for line in step.lines]
        numbers = {str(number): "" for number in range(1, min(9, len(texts)) + 1)}
        options = {
            ENTER: "next",
            **numbers,
            "1": f"to {len(numbers)} hear a line",
            "r": "repeat",
            "s": "slower",
        }
        key = "r"
        while key != ENTER and key not in ACTIONS:
            if key in numbers:
                texts = [step.lines[int(key) - 1].text]
            for text in texts:
                if not self._learner.hear(text, slow=key == "s"):
                    break
            key = self._learner.choose(options | action_keys(step))
        self._session.act(step.key, ACTIONS[key][0] if key in ACTIONS else "seen")

    def _pick(self, step: Choose) -> None:
        """With nobody at the keyboard, it is skipped."""
        numbers = {str(number): option for number, option in enumerate(step.options, 1)}
        if self._learner.is_present:
            chosen = numbers.get(self._learner.choose(numbers | action_keys(step)), "/skip")
        else:
            chosen = "/skip"
        self._submit(step, chosen, 1)

    def _choose(self, step: Choose) -> None:
        numbers = {str(number): option for number, option in enumerate(step.options, 1)}
        self._learner.hear_word(step.played, slow=False)
        if self._learner.is_present:
            while (
                key := self._learner.choose(numbers | {"r": "repeat", "s": "slower", "n": "skip"})
            ) in "rs":
                self._learner.hear_word(step.played, slow=key == "s")
            line = numbers.get(key, "/skip")
        elif self._learner.booth.is_live:
            show(" or ".join(step.options) + "?")
            line = self._learner.type(step)
        else:
            line = "/skip"  # nothing was played, so there is nothing to answer
        if turn := self._submit(step, numbers.get(line, line), 1):
            self._show_feedback(turn)

    def _respond(self, step: Respond) -> None:
        if isinstance(step, Converse) and not self._goals_shown:
            show(("Your goals: ", "dim"), " ".join(step.goals))
        for goal in [step.goals[at] for at in step.met] if isinstance(step, Converse) else []:
            if goal not in self._ticked:
                self._ticked.add(goal)
                show((f"✓ {goal}", "green"))
        self._goals_shown = hands_free = isinstance(step, Converse)
        if [line.text for line in step.lines] != [self._feedback.already_said]:
            render.lines(step)
            for line in [] if step.written else step.lines:
                self._learner.hear(line.text, isinstance(step, Converse) and step.is_slow)
        attempt = 1
        while True:
            typed = step.written or self._typed
            if (
                turn := self._submit(step, self._learner.type(step), attempt)
                if typed
                else self._spoken(step)
            ):
                # A microphone never waits for the tutor. Typing has no such hurry.
                self._show_feedback(turn, to_the_end=typed or not self._learner.booth.is_live)
                if turn.kind != "answer" or hands_free or not self._wants_retry(step):
                    return
                attempt += 1

    def _wants_retry(self, step: Respond) -> bool:
        turn = self._session.history()[step.key]
        options = {ENTER: "next", **({"t": "retry"} if step.can_retry else {})}
        is_corrected = any(check.rules for check in turn.checks)
        options |= {"d": "mine was right"} if is_corrected else {}
        points = grade.points if turn.note(Asked) and (grade := turn.standing_grade) else []
        options |= {
            str(number): f"I did say point {number}"
            for number, one in enumerate(points[:9], 1)
            if one.verdict not in ("covered", "unsure")
        }
        while (key := self._learner.choose(options)) not in (ENTER, "t"):
            del options[key]
            try:
                if key == "d":
                    self._session.object_to(turn.id)
                    show("OK. I took this correction back.")
                else:
                    self._session.claim(turn.id, int(key) - 1)
                    show("OK. This point will not come back in review.")
            except SaysoError as error:  # the tutor has changed it meanwhile
                warn(str(error))
        return key == "t"

    def _submit(self, step: Step, line: str, attempt: int) -> Turn | None:
        try:
            if line in COMMANDS:
                allowed = COMMANDS[line] in step.actions
                return self._session.act(step.key, COMMANDS[line]) if allowed else None
            return self._session.answer(step.key, line, attempt=attempt)
        except TextError as error:
            warn(str(error))
            return None

    def _spoken(self, step: Respond) -> Turn | None:
        natural = self._last_natural()
        helps = help_keys(step)
        options = {"r": "repeat", "s": "slower", "y": "type it", **action_keys(step)}
        options |= {key: label for key, (label, _) in helps.items()}
        said = self._learner.speak(
            self._session.transcriber(step.key),
            options | ({"p": "practise the better wording"} if natural else {}),
        )
        if said is None:
            self._learner.heard_nothing()
        elif not isinstance(said, str):
            self._learner.heard_something()
            if words := self._learner.confirm(said, isinstance(step, Converse)):
                return self._session.answer(step.key, *words, attempt=1)
        elif said in ACTIONS:
            return self._session.act(step.key, ACTIONS[said][0])
        elif said in helps:
            show(("You: ", "dim"), English(helps[said][1]))
            return self._submit(step, helps[said][1], 1)
        elif said == "y":
            return self._submit(step, self._learner.type(step), 1)
        elif said == "p" and natural:
            self._learner.hear(natural)
            self._learner.practise(natural, self._session.profile)
        else:
            self._learner.hear(step.lines[-1].text, slow=said == "s")
        return None

    def _last_natural(self) -> str | None:
        last = next(reversed(self._session.history().values()), None)
        return last.note(Natural) if last else None

    def _wait(self, step: Wait) -> None:
        try:
            self._feedback.follow(self._session.history()[step.owed], again=True)
        except TutorError as error:
            if not self._learner.is_present:
                raise
            warn(str(error))
            if (key := self._learner.choose({ENTER: "try again", **action_keys(step)})) != ENTER:
                self._session.act(step.key, ACTIONS[key][0])

    def _show_feedback(self, turn: Turn, to_the_end: bool = True) -> None:
        if outcome := turn.note(Judged):
            show(
                (f"{outcome.message} ", "green" if outcome.right else "yellow"),
                (English(outcome.answer), "bold"),
            )
        try:
            self._feedback.follow(turn, to_the_end=to_the_end)
        except TutorError as error:
            if not self._learner.is_present:
                raise
            warn(str(error))  # the engine now gives a "wait" step, which tries again
