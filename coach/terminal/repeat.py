"""A step that asks the learner to say a line, and all that they can do with the result."""

from functools import partial

from coach.core.notes import Compared, Hints, Tuned
from coach.core.steps import Repeat
from coach.core.turns import Noted, Turn
from coach.practice.session import Session
from coach.terminal import render
from coach.terminal.keys import ENTER
from coach.terminal.learner import ACTIONS, Learner, action_keys
from coach.terminal.screen import English, show, status
from scoring.result import Score
from speech.audio import Audio

_LISTEN = {"r": "repeat", "s": "slower", "h": "say it with the voice"}


class Repetition:
    def __init__(self, session: Session, learner: Learner, step: Repeat) -> None:
        self._session, self._learner, self._step = session, learner, step

    def run(self) -> None:
        step = self._step
        render.lines(step)
        show("   ", (English(step.text), "bold"))
        self._model(slow=False)
        attempt = 1
        while taken := self._take(attempt):
            audio, turn = taken
            assert turn.score
            render.score(turn.score, turn.note(Compared))
            self._coach_on(turn, turn.score)
            if not self._wants_retry(audio, turn, turn.score):
                return
            attempt = turn.attempt + 1

    def _model(self, slow: bool) -> None:
        if self._step.within:
            self._learner.hear_word(self._step.text, self._step.within, slow)
        else:
            self._learner.hear_model(self._step.text, slow)

    def _listen(self, key: str) -> None:
        if key == "h":
            show(("First, just listen.", "italic"))
            self._model(slow=False)
            show(("Now say it with me.", "italic"))
        self._model(slow=key == "s")

    def _take(self, attempt: int) -> tuple[Audio, Turn] | None:
        step = self._step
        while True:
            begin = partial(self._session.take, step.key)
            take = self._learner.read(begin, _LISTEN | action_keys(step), step.text)
            if isinstance(take, str):
                if take in _LISTEN:
                    self._listen(take)
                    continue
                self._session.act(step.key, ACTIONS[take][0])
                return None
            with status("Scoring…"):
                turn = self._session.keep(step.key, take, attempt)
            if turn:
                self._learner.heard_something()
                return (take.finish(), turn) if turn.score else None
            self._learner.heard_nothing()

    def _coach_on(self, turn: Turn, score: Score) -> None:
        """Each tip is shown as soon as its hint is ready; then all are spoken."""
        tips, shown = score.tips, 0
        with status("Thinking of a tip…"):
            for event in self._session.feedback(turn.id):
                if isinstance(event, Noted) and isinstance(event.note, Hints):
                    tips = event.note.value
                ready = max(
                    (at + 1 for at, tip in enumerate(tips) if tip.source == "tutor"), default=0
                )
                for tip in tips[shown:ready]:
                    self._learner.show_tip(tip)
                shown = ready
        for tip in tips[shown:]:
            self._learner.show_tip(tip)
        for text in [score.praise] if score.praise else [f"{tip.lead} {tip.hint}" for tip in tips]:
            if not self._learner.hear(text):
                break

    def _wants_retry(self, audio: Audio, turn: Turn, score: Score) -> bool:
        worst = next((tip.index for tip in score.tips if tip.index is not None), None)
        text = "" if worst is None else score.words[worst].word
        options = {ENTER: "next", "t": "retry", "m": "hear myself", **_LISTEN}
        if not self._step.can_retry:
            del options["t"]
        if turn.note(Tuned):
            options["i"] = "melody"
        if worst is not None:
            options["w"] = f"practise “{text}”"
            if score.words[worst].problem or score.words[worst].fault:
                options["d"] = "I said it right"
        while (key := self._learner.choose(options)) not in (ENTER, "t"):
            if key == "m":
                self._learner.booth.play(lambda: audio)
            elif key == "i":
                self._learner.show_melody(turn)
            elif key == "w" and worst is not None:
                self._practise_word(audio, turn, score, worst)
            elif key == "d" and worst is not None:
                self._session.dispute(turn.id, worst)
                show(f"OK. “{text}” does not count as a mistake in this line.")
            else:
                self._listen(key)
        return key == "t"

    def _practise_word(self, audio: Audio, turn: Turn, score: Score, index: int) -> None:
        """Your word, the model's word slowly, then the word alone."""
        word, text = score.words[index], score.words[index].word
        if word.start is not None and word.end is not None:
            mine = audio.excerpt(word.start, word.end)
            self._learner.booth.play(lambda: mine)
        self._learner.hear_word(text, self._step.within or self._step.text)
        retry = partial(self._session.retry_word, turn, index)
        self._learner.practise(text, self._session.profile, retry)
