"""Work done ahead of need, while the learner is busy with a step."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from coach.audio.narrator import Narrator
from coach.core.steps import AnyStep, Choose, Deliver, End, Part, Present, Repeat, Respond, Wait
from coach.practice.session import Session


class Lookahead:
    """A job that fails is simply done again, and reported, when it is needed."""

    def __init__(self) -> None:
        # Apart, so that a slow tutor never holds up the voice.
        self.for_speech, self.for_tutor = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def begin(
        self,
        session: Session,
        step: AnyStep,
        narrator: Narrator | None,
        warm: Callable[[], object] | None,
    ) -> None:
        if isinstance(step, End | Wait | Part):
            return
        if warm:
            self.for_speech.submit(warm)
        if narrator and not isinstance(step, Choose | Deliver):
            for line in step.lines:
                self.for_speech.submit(narrator.timings, line.text)
            if isinstance(step, Present | Repeat) and (following := session.line_after(step)):
                self.for_speech.submit(narrator.model.timings, following)
        if isinstance(step, Respond):
            self.for_tutor.submit(session.prepare)
