"""One session, behind both faces: a saved plan, and turns that are only ever added."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

from coach.audio.dictation import Transcribe
from coach.audio.intonation import tunes_of
from coach.audio.listener import listening_for
from coach.audio.live import MarkedTake
from coach.audio.narrator import MAX_TIMED_WORDS
from coach.core.day import day_of_next
from coach.core.errors import ConflictError, NotFoundError
from coach.core.limits import ANSWER_CHARACTERS, checked_text
from coach.core.notes import (
    Asked,
    Claimed,
    Compared,
    Correction,
    Disputed,
    Filled,
    Fixed,
    Grading,
    Helped,
    Hints,
    Note,
    Objected,
    PartEnded,
    PartnerReply,
    Pronounced,
    Settled,
    Tuned,
)
from coach.core.records import Clock, Profile, SessionRecord
from coach.core.steps import (
    Action,
    AnyStep,
    Choose,
    Deliver,
    End,
    Present,
    Repeat,
    Respond,
    Step,
)
from coach.core.turns import Draft, Event, History, Noted, Reply, Sentence, Turn, standing
from coach.practice.marking import Marking
from coach.practice.mode import Mode
from coach.progress.plan import habits as habits_of
from coach.store import drafts, sessions, turns
from coach.store.connection import Connection
from coach.store.database import Database
from coach.store.recordings import Recordings
from coach.tips.reading import compare, with_tips
from coach.writing.verdict import as_heard
from scoring.delivery.pace import Delivery
from scoring.errors import SaysoError
from scoring.marking.priorities import words_to_work_on
from scoring.marking.retries import contrast_of
from scoring.marking.score import worst_first
from scoring.result import Contrast, Score
from speech.audio import MODEL_RATE, Audio

_AMONG_OTHER_VOICES = "You practised. I could hear other voices, so there is no score."
_MOVED_ON = "This step was finished in another window, so this was not saved."


def _before(history: History, key: str) -> History:
    return dict(takewhile(lambda item: item[0] != key, history.items()))


@dataclass(frozen=True)
class Session:
    """Holds no state of its own, so any number of processes can have the same session open."""

    record: SessionRecord
    profile: Profile
    mode: Mode[Any, Any]
    _database: Database
    _marking: Marking
    _clock: Clock
    _recordings: Recordings
    _keeps_recordings: bool
    _on_result: Callable[["Session"], None]  # once it has one, and whenever that may have changed
    _on_delete: Callable[[], None]

    @property
    def id(self) -> int:
        return self.record.id

    @cached_property
    def _plan(self) -> Any:
        return self.mode.plan_type.model_validate_json(self.record.plan)

    def attempts(self) -> list[Turn]:
        with self._database.read() as db:
            return turns.of_session(db, self.id)

    def _turn(self, turn_id: int) -> Turn:
        with self._database.read() as db:
            return turns.get(db, turn_id)

    def history(self) -> History:
        return standing(self.attempts())

    def _next_step(self, history: History) -> AnyStep:
        step = self.mode.next_step(self._plan, history)
        if not isinstance(step, End):
            return step
        has_a_result = step.summary.score is not None or bool(step.summary.figures)
        changes: dict[str, Any] = {"earns_day": has_a_result and self._took_part(history)}
        if step.summary.score is None and any(
            one.marks and not one.fair_marks for one in history.values()
        ):
            changes = {"earns_day": True, "headline": _AMONG_OTHER_VOICES}
        return step.model_copy(update={"summary": step.summary.model_copy(update=changes)})

    def _took_part(self, history: History) -> bool:
        """They spoke or answered. To pick words by ear is enough only if nothing was left out."""
        is_whole = all(turn.kind not in ("skipped", "finished") for turn in history.values())

        def counts(turn: Turn) -> bool:
            if part := turn.note(PartEnded):
                return part.earns_day
            if turn.note(Helped):
                return False
            if turn.kind != "answer" or ((check := turn.note(Correction)) and check.is_refused):
                return bool(turn.marks)
            return is_whole or not isinstance(self.step_of(turn.step, history), Choose)

        return any(map(counts, history.values()))

    def questions(self) -> dict[str, str]:
        """What was asked at each step that has an answer."""
        history, asked = self.history(), {}
        for key in dict.fromkeys(turn.step for turn in self.attempts() if turn.kind == "answer"):
            with suppress(ConflictError):
                step = self.step_of(key, history)
                is_spoken = isinstance(step, Respond) and not step.written
                lines = step.lines if isinstance(step, Respond) and is_spoken else []
                asked[key] = " ".join(line.text for line in lines) or step.instruction
        return asked

    def step(self) -> AnyStep:
        step = self._next_step(self.history())
        if isinstance(step, End):
            return step.model_copy(
                update={"summary": self.mode.closing(self.profile, step.summary)}
            )
        return step

    def step_of(self, key: str, history: History | None = None) -> AnyStep:
        """The step that was, or is now, put to the learner under `key`."""
        step = self.mode.next_step(
            self._plan, _before(self.history() if history is None else history, key)
        )
        if step.key != key:
            raise ConflictError(_MOVED_ON)
        return step

    def _admit(
        self, db: Connection, key: str, attempt: int | None, request_key: str | None
    ) -> Turn | tuple[AnyStep, int]:
        """The turn that this submit already made, or else its step and attempt number."""
        all_turns = turns.of_session(db, self.id)
        for turn in all_turns:
            if (turn.step, turn.attempt) == (key, attempt) or (
                request_key and turn.request_key == request_key
            ):
                return turn
        history = standing(all_turns)
        step = self.step_of(key, history)
        number = 1 + sum(turn.step == key for turn in all_turns)
        is_retry = self.can_retry(step, history)
        if isinstance(step, End) or attempt not in (None, number) or not (number == 1 or is_retry):
            raise ConflictError(_MOVED_ON)
        return step, number

    def take(self, key: str, silence: float = 0, rate: int = MODEL_RATE) -> MarkedTake:
        """For that step. Once it is over, it goes to `keep`."""
        step, language = self.step_of(key), self.profile.first_language
        if isinstance(step, Deliver):
            return self._marking.speech_take(
                language, silence, rate, " ".join(line.text for line in step.lines)
            )
        if not isinstance(step, Repeat):
            raise SaysoError("This step takes no recording.")
        return self._marking.reading_take(step.text, language, silence, rate)

    def read_aloud(
        self, key: str, audio: Audio, attempt: int | None = None, request_key: str | None = None
    ) -> Turn | None:
        return self.keep(key, self.take(key).given(audio.as_stored()), attempt, request_key)

    def keep(
        self, key: str, take: MarkedTake, attempt: int | None = None, request_key: str | None = None
    ) -> Turn | None:
        """None, and nothing saved, if nobody spoke."""
        with self._database.read() as db:
            admitted, habits = (
                self._admit(db, key, attempt, request_key),
                habits_of(db, self.profile),
            )
        if isinstance(admitted, Turn):
            return admitted
        if not (heard := take.result()):
            return None
        audio, step = take.finish(), admitted[0]
        if isinstance(step, Repeat):
            heard = listening_for(self._in_question(step), heard, step.text)
        reply = Reply(
            kind="reading",
            text=" ".join(word.text for word in heard.score.words),
            score=heard.score if heard.delivery else with_tips(heard.score, habits),
            provenance=heard.provenance,
            delivery=heard.delivery,
            recording=self._recordings.keep(audio) if self._keeps_recordings else None,
        )
        if isinstance(step, Repeat):
            return self._save(key, self._compared(step, reply, audio), attempt, request_key)
        return self._save(key, reply.noted(Filled(value=list(heard.filled))), attempt, request_key)

    def _earlier(self, step: Repeat) -> Score | None:
        last = self.history().get(step.key)
        return (last and last.fair_marks) or step.previous

    def _in_question(self, step: Repeat) -> list[Contrast]:
        """The step's own contrasts, and the mistakes that the try before this one was told of."""
        before = self._earlier(step)
        told = (
            [(before.words[at], at) for tip in before.tips if (at := tip.index) is not None]
            if before
            else []
        )
        return [*step.contrasts, *(one for pair in told for one in contrast_of(*pair))]

    def _compared(self, step: Repeat, reply: Reply, audio: Audio) -> Reply:
        if not (score := reply.fair_marks):
            return reply
        if 2 < len(score.words) <= MAX_TIMED_WORDS:
            reply = reply.noted(Tuned(value=tunes_of(audio, score)))
        before = self._earlier(step)
        return reply.noted(Compared(value=compare(before, score))) if before else reply

    def transcriber(self, key: str) -> Transcribe:
        step = self.step_of(key)
        vocabulary = step.vocabulary if isinstance(step, Respond) else []
        return partial(self._marking.transcribe, vocabulary=vocabulary)

    def answer(
        self,
        key: str,
        text: str,
        delivery: Delivery | None = None,
        attempt: int | None = None,
        request_key: str | None = None,
    ) -> Turn:
        step, text = self.step_of(key), checked_text(text, ANSWER_CHARACTERS)
        if not isinstance(step, Respond | Choose):
            raise SaysoError("This step takes no written answer.")
        reply = Reply(kind="answer", text=text, delivery=delivery)
        return self._save(key, reply, attempt, request_key)

    def act(
        self,
        key: str,
        action: Action,
        request_key: str | None = None,
        note: Note[Any] | None = None,
    ) -> Turn:
        """After an attempt that can be retried, this takes that attempt's place."""
        history = standing(attempts := self.attempts())
        step, last = self.step_of(key, history), history.get(key)
        if action not in step.actions:
            raise SaysoError(f"This step cannot be marked as {action}.")
        replaces = last and last.kind in ("reading", "answer") and self.can_retry(step, history)
        attempt = sum(turn.step == key for turn in attempts) + bool(replaces or not last)
        return self._save(key, Reply(kind=action).noted(note), attempt, request_key)

    @staticmethod
    def can_retry(step: Step, history: History) -> bool:
        return step.can_retry and step.key == next(reversed(history), None)

    def draft(self, key: str, last: Turn | None) -> Draft | None:
        with self._database.read() as db:
            found = drafts.find(db, self.id, key)
        return found if found and found.attempt == (last.attempt + 1 if last else 1) else None

    def keep_draft(self, key: str, draft: Draft) -> None:
        with self._database.write() as db:
            if not isinstance(self._admit(db, key, draft.attempt, None), Turn):
                drafts.keep(db, self.id, key, draft)

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        """A transaction, at whose end the session's result is computed again."""
        with self._database.write() as db:
            yield db
            attempts = turns.of_session(db, self.id)
            if isinstance(step := self._next_step(standing(attempts)), End):
                sessions.finish(db, self.id, step.summary, attempts)
        if isinstance(step, End):
            self._on_result(self)

    def _save(self, key: str, reply: Reply, attempt: int | None, request_key: str | None) -> Turn:
        with self._changing() as db:
            admitted = self._admit(db, key, attempt, request_key)
            if isinstance(admitted, Turn):
                return admitted
            (step, number), now, earlier = admitted, self._clock(), turns.of_session(db, self.id)
            reply = self.mode.judge(step, reply, standing(earlier).get(key))
            day = day_of_next(now, self.record.started_at, self.record.day)
            if earlier:
                day = day_of_next(now, earlier[-1].created_at, earlier[-1].day)
            turn = turns.add(db, self.id, key, number, reply, now, day, request_key)
            drafts.forget(db, self.id, key)
            self.mode.on_turn(db, self._plan, step, turn)
        return turn

    def feedback(self, turn_id: int, again: bool = False) -> Iterator[Event]:
        """The tutor's part, after the turn is safe. Called again, it does only what is missing."""
        turn = self._turn(turn_id)
        if again:  # the tutor may be back since it was last found missing
            self._marking.tutor.problem(fresh=True)
        history = self.history()
        step = self.step_of(turn.step, history)
        if turn.score and isinstance(step, Repeat) and turn.note(Hints) is None:
            for tips in self._marking.hints(turn.score):
                yield self.annotate(turn_id, Hints(value=tips), step)
        for event in self.mode.assess(self._plan, _before(history, turn.step), step, turn):
            if isinstance(event, Correction):  # the reply is out, so there is time for the marks
                yield from self._pronunciation(step, turn)
                marks = self._turn(turn_id).note(Pronounced)
                yield self.annotate(turn_id, Correction(value=as_heard(event.value, marks)), step)
            elif not isinstance(event, Sentence):
                yield self.annotate(turn_id, event, step)
            elif not self._turn(turn_id).note(PartnerReply):  # another window may have had it first
                yield event
        yield from self._pronunciation(step, turn)

    def _pronunciation(self, step: Step, turn: Turn) -> Iterator[Noted]:
        """Nothing the second time, as the sound is let go once it has been marked."""
        if turn.kind == "answer" and turn.delivery and not self._turn(turn.id).note(Helped):
            marks = self._marking.message(turn.delivery, turn.text, self.profile.first_language)
            if marks:
                one_tip = marks.model_copy(update={"tips": marks.tips[:1]})
                yield self.annotate(turn.id, Pronounced(value=one_tip), step)

    def settled(self, turn: Turn) -> Turn:
        """The turn with all of its feedback."""
        return [turn, *(one.turn for one in self.feedback(turn.id) if isinstance(one, Noted))][-1]

    def annotate(self, turn_id: int, note: Note[Any], step: Step | None = None) -> Noted:
        """With its `step`, the mode is told of it."""
        with self._changing() as db:
            turn, kind = turns.get(db, turn_id), type(note)
            if turn.has_final(kind):
                return Noted(kind(value=turn.note(kind)), turn)
            if step:
                self.mode.on_note(db, step, turn, note)
            turns.save_notes(db, turn := turn.noted(note))
        return Noted(note, turn)

    def prepare(self) -> None:
        """Use the time in which the learner reads or thinks."""
        history = self.history()
        if note := self.mode.prepare(self._plan, history):
            last = next(reversed(history.values()))
            self.annotate(last.id, note, self.step_of(last.step, history))

    def line_after(self, step: Present | Repeat) -> str:
        """The line that will be said next, whatever the learner does now."""
        history, now = self.history(), self._clock()
        if step.key in history:
            return ""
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
        return following.text if isinstance(following, Repeat) and not following.within else ""

    def dispute(self, turn_id: int, index: int) -> Turn:
        return self._settle_word(turn_id, index, Disputed)

    def object_to(self, turn_id: int, index: int = 0) -> Turn:
        """For "Mine was right". `index` says which, where a speech has several corrections."""
        with self._changing() as db:
            turn = turns.get(db, turn_id)
            if not any(check.rules for check in turn.checks[index : index + 1]):
                raise SaysoError("Nothing was corrected there.")
            objected = dict.fromkeys([*(turn.note(Objected) or []), index])
            turns.save_notes(db, turn := turn.noted(Objected(value=list(objected))))
        return turn

    def claim(self, turn_id: int, index: int) -> Turn:
        """ "I did say that", of one of an interview answer's key points."""
        with self._changing() as db:
            turn = turns.get(db, turn_id)
            points = grade.points[index : index + 1] if (grade := turn.note(Grading)) else []
            if not (turn.note(Asked) and any(one.verdict != "covered" for one in points)):
                raise SaysoError("No point of an interview answer was missed there.")
            claimed = dict.fromkeys([*(turn.note(Claimed) or []), index])
            turns.save_notes(db, turn := turn.noted(Claimed(value=list(claimed))))
        return turn

    def retry_word(self, turn: Turn, index: int, said: Audio | MarkedTake) -> Score | None:
        """One of a reading's words on its own. If it was marked and is now right, it is fixed."""
        if not (turn.marks and index < len(turn.marks.words)):
            raise NotFoundError("That word is not in this reading.")
        if isinstance(said, Audio):
            said = self._marking.take(
                turn.marks.words[index].word, self.profile.first_language
            ).given(said)
        if not (heard := said.result()):
            return None
        word = turn.marks.words[index]
        heard = listening_for(contrast_of(word, 0), heard, word.word)
        is_right = not (worst_first(heard.score.words) or heard.score.other_voices)
        if is_right and index in words_to_work_on(turn.marks, {}):
            self._settle_word(turn.id, index, Fixed)
        return heard.score

    def _settle_word(self, turn_id: int, index: int, how: type[Disputed | Fixed]) -> Turn:
        """It holds for each try at that step in which the word is marked."""

        def is_marked(turn: Turn) -> bool:
            return bool(turn.marks and index in words_to_work_on(turn.marks, {}))

        with self._changing() as db:
            if not is_marked(chosen := turns.get(db, turn_id)):
                raise SaysoError("That word is not marked.")
            attempts = turns.of_session(db, self.id)
            for turn in attempts:
                is_same = (turn.step, turn.text) == (chosen.step, chosen.text) and is_marked(turn)
                if is_same and index not in (before := turn.note(how) or []):
                    turn = turn.noted(how(value=[*before, index]))
                    if attempts[-1].step == turn.step:
                        turn = turn.noted(Settled(value=[*(turn.note(Settled) or []), index]))
                    turns.save_notes(db, turn)
            return turns.get(db, turn_id)

    def delete_take(self, turn_id: int) -> None:
        with self._changing() as db:
            if (turn := turns.get(db, turn_id)).kind != "reading":
                raise SaysoError(
                    "Only a reading can be deleted. For anything else, delete its session."
                )
            turns.blank(db, turn_id)
        self._delete_sound([turn])

    def discard(self) -> None:
        with self._database.write() as db:
            all_turns = turns.of_session(db, self.id)
            sessions.delete(db, self.id, self._clock())
        self._on_result(self)
        self._delete_sound(all_turns)

    def _delete_sound(self, of: Sequence[Turn]) -> None:
        with self._database.read() as db:
            for name in {turn.recording for turn in of if turn.recording}:
                if not turns.uses_recording(db, self.profile.id, name):
                    self._recordings.delete(name)
        self._on_delete()
