"""The engine behind both faces: a saved plan, and turns that are only ever added."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile

from coach import memory
from coach.errors import ConflictError, SaysoError, TutorError
from coach.feedback import Delivery
from coach.limits import ANSWER_CHARACTERS, checked_text
from coach.modes import MODES
from coach.modes.base import Request
from coach.steps import Action, History, Notes, Reply, Sentence, Step, Turn
from coach.store import cards, days, profiles, sessions, turns
from coach.store.database import Connection
from coach.store.recordings import Recordings
from coach.store.sessions import SessionRecord
from coach.tutor.hints import better_tips
from coach.wiring import Coach
from speech.audio import Audio

_MOVED_ON = "This session has moved on, perhaps in another window. Reload it to go on."


def open_session(coach: Coach, request: Request) -> "Session":
    """Resumes the session that was asked for, or plans a new one."""
    profile, mode = coach.profile(), MODES[request.mode]

    def existing(db: Connection) -> SessionRecord | None:
        for record in sessions.unfinished(db, profile.id, request.mode):
            if mode.answers_request(mode.plan_type.model_validate_json(record.plan), request):
                return record
        if request.mode == "lesson" and not (request.new or request.idiom):  # one idiom a day
            today = sessions.finished_on(db, profile.id, "lesson", coach.clock().date())
            return next((one for one in today if one.score is not None), None)
        return None

    with coach.database.read() as db:
        record = resumable = existing(db)
    if record is None or request.new:
        plan = mode.plan(coach, profile, request)
        with coach.database.write() as db:
            record = existing(db)
            if record and record == resumable:  # the learner asked to start over
                sessions.finish(db, record.id, coach.clock().date(), None, {})
            if record is None or record == resumable:  # else another window has just begun it
                record = sessions.add(
                    db, profile.id, request.mode, plan.title, plan.model_dump_json(), coach.clock()
                )
    return Session(coach, record.id)


def _latest(all_turns: list[Turn]) -> History:
    return {turn.step: turn for turn in all_turns}


def _before(history: History, key: str) -> History:
    return dict(takewhile(lambda item: item[0] != key, history.items()))


class Session:
    """Holds no state of its own, so any number of processes can have the same session open."""

    def __init__(self, coach: Coach, session_id: int) -> None:
        self.coach, self.id = coach, session_id
        with coach.database.read() as db:
            self.record = sessions.get(db, session_id)
            self.profile = profiles.get(db, self.record.profile_id)
        self.mode = MODES[self.record.mode]
        self._plan = self.mode.plan_type.model_validate_json(self.record.plan)

    def history(self) -> History:
        with self.coach.database.read() as db:
            return _latest(turns.of_session(db, self.id))

    def step(self) -> Step:
        step = self.mode.next_step(self._plan, self.history())
        if step.summary and (more := self.mode.closing_advice(self.coach, self.profile)):
            summary = step.summary.model_copy(update={"advice": step.summary.advice + more})
            return step.model_copy(update={"summary": summary})
        return step

    def step_of(self, key: str, history: History | None = None) -> Step:
        """The step that was, or is now, put to the learner under `key`."""
        step = self.mode.next_step(
            self._plan, _before(self.history() if history is None else history, key)
        )
        if step.key != key:
            raise ConflictError(_MOVED_ON)
        return step

    def _admit(
        self, db: Connection, key: str, attempt: int | None, request_key: str | None
    ) -> Turn | tuple[Step, int]:
        """The turn that this submit already made, or else its step and attempt number."""
        all_turns = turns.of_session(db, self.id)
        for turn in all_turns:
            if (turn.step, turn.attempt) == (key, attempt) or (
                request_key and turn.request_key == request_key
            ):
                return turn
        history = _latest(all_turns)
        step = self.step_of(key, history)
        number = history[key].attempt + 1 if key in history else 1
        is_retry = number > 1 and step.can_retry and key == next(reversed(history))
        if step.kind == "summary" or attempt not in (None, number) or not (number == 1 or is_retry):
            raise ConflictError(_MOVED_ON)
        return step, number

    def read_aloud(
        self, key: str, audio: Audio, attempt: int | None = None, request_key: str | None = None
    ) -> Turn | None:
        """None, and nothing saved, if nobody spoke."""
        with self.coach.database.read() as db:
            admitted = self._admit(db, key, attempt, request_key)
        if isinstance(admitted, Turn):
            return admitted
        step, settings = admitted[0], self.coach.settings
        if step.kind != "repeat":
            raise SaysoError("This step takes no recording.")
        audio = audio.as_stored()  # so that a kept recording scores the same again
        heard = self.coach.score(audio, step.target, self.profile)
        if heard is None:
            return None
        score, provenance = heard
        keep = self.profile.keep_recordings or settings.keep_recordings
        reply = Reply(
            kind="reading",
            text=step.target,
            score=score,
            provenance=provenance,
            notes=Notes(
                change=None if step.previous is None else round(score.combined - step.previous, 1)
            ),
            recording=Recordings(settings.home, self.profile.id).keep(audio) if keep else None,
        )
        return self._save(key, reply, attempt, request_key)

    def answer(
        self,
        key: str,
        text: str,
        delivery: Delivery | None = None,
        attempt: int | None = None,
        request_key: str | None = None,
    ) -> Turn:
        step, text = self.step_of(key), checked_text(text, ANSWER_CHARACTERS)
        if step.kind not in ("respond", "choose"):
            raise SaysoError("This step takes no written answer.")
        notes = Notes(outcome=self.mode.outcome(step, text))
        return self._save(
            key,
            Reply(kind="answer", text=text, delivery=delivery, notes=notes),
            attempt,
            request_key,
        )

    def act(self, key: str, action: Action, request_key: str | None = None) -> Turn:
        step = self.step_of(key)
        if action not in step.actions:
            raise SaysoError(f"This step cannot be marked as {action}.")
        notes = Notes(outcome=self.mode.outcome(step, "") if action == "skipped" else None)
        return self._save(key, Reply(kind=action, notes=notes), 1, request_key)

    def _save(self, key: str, reply: Reply, attempt: int | None, request_key: str | None) -> Turn:
        with self.coach.database.write() as db:
            admitted = self._admit(db, key, attempt, request_key)
            if isinstance(admitted, Turn):
                return admitted
            step, number = admitted
            turn = turns.add(db, self.id, key, number, reply, self.coach.clock(), request_key)
            memory.remember_turn(db, step, turn)
            self._finish_if_over(db)
        return turn

    def _finish_if_over(self, db: Connection) -> None:
        step = self.mode.next_step(self._plan, _latest(turns.of_session(db, self.id)))
        if not (summary := step.summary):
            return
        now, before = self.coach.clock(), sessions.get(db, self.id)
        day = before.finished_day or now.date()
        sessions.finish(db, self.id, day, summary.score, summary.figures)
        if summary.idiom and step.card:
            if before.score is None:
                cards.meet(db, self.profile.id, step.card, day)
            lessons = sessions.finished_on(db, self.profile.id, self.record.mode, day)
            days.record(db, self.profile.id, day, max(one.score or 0 for one in lessons), now)

    def feedback(self, turn_id: int) -> Iterator[Turn | Sentence]:
        """The tutor's part, after the turn is safe. Yields the turn each time that it gains notes.

        Calling it again does only what is still missing or ungraded.
        """
        with self.coach.database.read() as db:
            turn = turns.get(db, turn_id)
        history = self.history()
        step = self.step_of(turn.step, history)
        if turn.score and turn.notes.tips is None:
            with suppress(TutorError):  # the built-in hints stand
                for tips in better_tips(self.coach.tutor, turn.score.tips):
                    yield self._annotate(step, turn_id, Notes(tips=tips))
        for event in self.mode.assess(
            self.coach, self._plan, _before(history, turn.step), step, turn
        ):
            yield self._annotate(step, turn_id, event) if isinstance(event, Notes) else event

    def _annotate(self, step: Step, turn_id: int, notes: Notes) -> Turn:
        with self.coach.database.write() as db:
            turn = turns.get(db, turn_id)
            old = turn.notes
            # Where two windows asked at once, the first answer stands.
            settled = {name for name in ("reply", "next_question") if getattr(old, name)}
            settled |= {
                name
                for name in ("check", "grade")
                if getattr(getattr(old, name), "status", "") == "graded"
            }
            fresh = {
                name: value for name, value in notes if value is not None and name not in settled
            }
            turn = turn.model_copy(update={"notes": old.model_copy(update=fresh)})
            turns.set_notes(db, turn_id, turn.notes)
            if "check" in fresh and not (old.check and old.check.corrected):
                memory.remember_check(db, turn, fresh["check"])
            if "grade" in fresh:
                memory.remember_grade(db, step, turn, fresh["grade"], earlier=old.grade)
            self._finish_if_over(db)
        return turn

    def prepare(self) -> None:
        """Use the time in which the learner reads or thinks."""
        history = self.history()
        if notes := self.mode.prepare(self.coach, self._plan, history):
            last = next(reversed(history.values()))
            self._annotate(self.step_of(last.step, history), last.id, notes)

    def work_ahead(self, step: Step, voice: Callable[[str], object] | None, ear: bool) -> None:
        """Warm the models and synthesise the next line, while the learner is busy with `step`."""
        coach = self.coach
        if step.kind in ("summary", "wait"):
            return
        if ear:
            coach.background.add(lambda: coach.ear.warm())
        for text in (*(line.text for line in step.lines), self._upcoming_line(step)):
            if voice and text:
                coach.background.add(partial(voice, text))
        if step.kind == "respond":
            coach.tutor_background.add(self.prepare)

    def _upcoming_line(self, step: Step) -> str:
        history = self.history()
        if step.kind not in ("present", "repeat") or step.key in history:
            return ""
        now = self.coach.clock()
        passed = Turn(
            kind="skipped",
            id=0,
            session_id=self.id,
            profile_id=self.profile.id,
            step=step.key,
            attempt=1,
            created_at=now,
            day=now.date(),
        )
        following = self.mode.next_step(self._plan, {**history, step.key: passed})
        return following.target if following.kind == "repeat" and not following.within else ""

    def dispute(self, turn_id: int, index: int) -> Turn:
        with self.coach.database.write() as db:
            turn = turns.get(db, turn_id)
            if not (
                turn.score
                and 0 <= index < len(turn.score.words)
                and turn.score.words[index].problem
            ):
                raise SaysoError("That word is not marked.")
            if index not in (disputed := turn.notes.disputed or []):
                memory.dispute(db, turn, turn.score, index)
                turns.set_notes(
                    db, turn_id, turn.notes.model_copy(update={"disputed": [*disputed, index]})
                )
            return turns.get(db, turn_id)
