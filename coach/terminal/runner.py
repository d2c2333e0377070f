"""Run a session in the terminal, step by step."""

from coach import trends
from coach.background import read_ahead
from coach.errors import ConflictError, TextError, TutorError
from coach.progress import progress
from coach.session import Session
from coach.steps import Notes, Sentence, Step, Summary, Turn
from coach.terminal import charts, render
from coach.terminal.keys import ENTER
from coach.terminal.learner import ACTIONS, COMMANDS, Learner, action_keys
from coach.terminal.repeat import Repetition
from coach.terminal.screen import screen, show, warn


class Runner:
    def __init__(self, session: Session, learner: Learner, typed: bool) -> None:
        self._session, self._learner, self._typed = session, learner, typed
        self._already_said = ""  # the partner's reply, spoken as it was written
        self._goals_shown = False

    def run(self) -> Summary:
        session = self._session
        while True:
            step = session.step()
            voice = session.coach.narrator.line if self._learner.booth.is_live else None
            session.work_ahead(step, voice, ear=not self._typed)
            if step.kind != "wait" and not (step.hands_free and self._goals_shown):
                render.heading(step, session.mode.stages)
            if step.summary:
                render.summary(step.summary)
                if step.summary.idiom:
                    charts.lesson_chart(progress(session.coach, session.profile, trends.DAYS))
                return step.summary
            try:
                self._draw(step)
            except ConflictError:
                warn("This session has moved on in another window. Going on from there.")

    def _draw(self, step: Step) -> None:
        if step.kind == "present":
            self._present(step)
        elif step.kind == "repeat":
            Repetition(self._session, self._learner, step).run()
        elif step.kind == "choose":
            self._choose(step)
        elif step.kind == "respond":
            self._respond(step)
        else:
            self._wait(step)

    def _present(self, step: Step) -> None:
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

    def _choose(self, step: Step) -> None:
        numbers = {str(number): option for number, option in enumerate(step.options, 1)}
        self._learner.hear_word(step.target, slow=False)
        if self._learner.is_present:
            while (
                key := self._learner.choose(numbers | {"r": "repeat", "s": "slower", "n": "skip"})
            ) in "rs":
                self._learner.hear_word(step.target, slow=key == "s")
            line = numbers.get(key, "/skip")
        elif self._learner.booth.is_live:
            show(" or ".join(step.options) + "?")
            line = self._learner.type(step)
        else:
            line = "/skip"  # nothing was played, so there is nothing to answer
        if turn := self._submit(step, numbers.get(line, line), 1):
            self._show_feedback(turn)

    def _respond(self, step: Step) -> None:
        if step.goals and not self._goals_shown:
            show(("Your goals: ", "dim"), " ".join(step.goals))
        self._goals_shown = bool(step.goals)
        if [line.text for line in step.lines] != [self._already_said]:
            render.lines(step)
            for line in [] if step.written else step.lines:
                self._learner.hear(line.text)
        attempt = 1
        while True:
            typed = step.written or self._typed
            if (
                turn := self._submit(step, self._learner.type(step), attempt)
                if typed
                else self._spoken(step)
            ):
                self._show_feedback(turn)
                options = {ENTER: "next", **({"t": "retry"} if step.can_retry else {})}
                if turn.kind != "answer" or step.hands_free or self._learner.choose(options) != "t":
                    return
                attempt += 1

    def _submit(self, step: Step, line: str, attempt: int) -> Turn | None:
        try:
            if line in COMMANDS:
                allowed = COMMANDS[line] in step.actions
                return self._session.act(step.key, COMMANDS[line]) if allowed else None
            return self._session.answer(step.key, line, attempt=attempt)
        except TextError as error:
            warn(str(error))
            return None

    def _spoken(self, step: Step) -> Turn | None:
        natural = self._last_natural()
        options = {"r": "repeat", "s": "slower", "y": "type it", **action_keys(step)}
        said = self._learner.speak(
            step, options | ({"p": "practise the better wording"} if natural else {})
        )
        if said is None:
            self._learner.heard_nothing()
        elif not isinstance(said, str):
            self._learner.heard_something()
            if words := self._learner.confirm(said, step.hands_free):
                return self._session.answer(step.key, *words, attempt=1)
        elif said in ACTIONS:
            return self._session.act(step.key, ACTIONS[said][0])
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
        return last.notes.natural if last else None

    def _wait(self, step: Step) -> None:
        try:
            self._follow(self._session.history()[step.target], Notes())
        except TutorError as error:
            if not self._learner.is_present:
                raise
            warn(str(error))
            if (key := self._learner.choose({ENTER: "try again", **action_keys(step)})) != ENTER:
                self._session.act(step.key, ACTIONS[key][0])

    def _show_feedback(self, turn: Turn) -> None:
        if outcome := turn.notes.outcome:
            show(
                (f"{outcome.message} ", "green" if outcome.right else "yellow"),
                (outcome.answer, "bold"),
            )
        try:
            self._follow(turn, turn.notes)
        except TutorError as error:
            if not self._learner.is_present:
                raise
            warn(str(error))  # the engine now gives a "wait" step, which tries again

    def _follow(self, turn: Turn, shown: Notes) -> None:
        """The tutor writes on while the partner's sentences are being spoken."""
        events = read_ahead(self._session.feedback(turn.id))
        label = "Partner: "
        while True:
            with screen.status("Thinking…"):
                event = next(events, None)
            if event is None:
                return
            if isinstance(event, Sentence):
                show((label, "dim"), (event.text, "bold"))
                label = " " * len(label)
                self._learner.hear(event.text)
                continue
            notes = event.notes
            self._already_said = notes.reply or self._already_said
            if notes.idioms_used and not shown.idioms_used:
                show((f"You used “{notes.idioms_used[0]}”. Great!", "green"))
            if notes.grade and notes.grade != shown.grade:
                render.grade(notes.grade)
                self._learner.tell_once(notes.grade.message)
            if notes.check and notes.check != shown.check:
                render.check(notes.check)
                self._learner.tell_once(notes.check.message)
            if (
                notes.natural
                and not shown.natural
                and notes.check
                and notes.natural != notes.check.corrected
            ):
                show(("You could also say: ", "dim"), notes.natural)
            shown = notes
