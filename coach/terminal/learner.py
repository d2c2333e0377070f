"""The person at the terminal: what they hear, press, say and type."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from coach.audio.dictation import Transcribe
from coach.audio.intonation import melody_of
from coach.audio.live import MarkedTake
from coach.audio.narrator import Narrator
from coach.core.feedback import Transcript
from coach.core.records import Profile
from coach.core.settings import Settings
from coach.core.steps import Action, Converse, Help, Step
from coach.core.turns import Turn
from coach.practice.marking import Marking
from coach.terminal import keys, render
from coach.terminal.booth import Booth
from coach.terminal.screen import English, show, warn, wording
from scoring.delivery.pace import Delivery
from scoring.errors import SaysoError
from scoring.result import NOTHING_HEARD, Score, Tip
from speech.devices import TakeLostError
from speech.errors import AudioError

ACTIONS: dict[str, tuple[Action, str]] = {
    "n": ("skipped", "skip"),
    "k": ("known", "I know this one"),
    "e": ("finished", "end"),
}
COMMANDS: dict[str, Action] = {"/skip": "skipped", "/known": "known", "/end": "finished"}
HELPS: dict[str, tuple[Help, str]] = {
    "a": ("repeat", "again"),
    "z": ("simpler", "easier"),
    "w": ("meaning", "words"),
    "h": ("suggestion", "help"),
}
T = TypeVar("T")
_UNATTENDED_SILENCES = 3


class Quit(Exception):  # noqa: N818 (a choice, not an error)
    pass


def action_keys(step: Step) -> dict[str, str]:
    return {key: label for key, (action, label) in ACTIONS.items() if action in step.actions}


def help_keys(step: Step) -> dict[str, tuple[str, str]]:
    """Each key's label, which is also its typed command, and the message that it sends."""
    helps = step.helps if isinstance(step, Converse) else {}
    return {key: (label, helps[kind]) for key, (kind, label) in HELPS.items() if kind in helps}


class Learner:
    def __init__(
        self, booth: Booth, narrator: Narrator, marking: Marking, settings: Settings
    ) -> None:
        self.booth, self._narrator, self._marking, self._settings = (
            booth,
            narrator,
            marking,
            settings,
        )
        self.is_present = booth.is_live and sys.stdin.isatty()
        self._silences = 0
        self._told: set[str] = set()

    def hear(self, text: str, slow: bool = False) -> bool:
        return self.booth.play(lambda: self._narrator.line(text, slow))

    def hear_model(self, text: str, slow: bool) -> bool:
        return self.booth.play(lambda: self._narrator.model.line(text, slow))

    def hear_word(self, word: str, within: str = "", slow: bool = True) -> bool:
        return self.booth.play(lambda: self._narrator.word(word, within, slow))

    def show_tip(self, tip: Tip) -> None:
        render.tip(tip, self._settings.show_ipa)

    def tell_once(self, message: str | None) -> None:
        if message and message not in self._told:
            self._told.add(message)
            show((message, "yellow"))

    def legend(self, options: Mapping[str, str]) -> None:
        if self.is_present:
            named = {
                "Enter" if key == keys.ENTER else key: label
                for key, label in options.items()
                if label
            }
            show(
                (
                    English(
                        " · ".join(
                            f"{key} {wording(label)}"
                            for key, label in {**named, "q": "quit"}.items()
                        )
                    ),
                    "dim",
                )
            )

    def choose(self, options: Mapping[str, str]) -> str:
        """One of the keys; Enter when nobody is at the keyboard."""
        if not self.is_present:
            return keys.ENTER
        with keys.single_keys():
            self.legend(options)
            while (key := keys.pressed(0.5)) not in options:
                if key == "q":
                    raise Quit
        return key

    def _record(self, options: Mapping[str, str], listen: Callable[[str], T]) -> T:
        """What `listen` gives: a take, or the key pressed instead."""
        self.legend({keys.ENTER: "done", **options})
        while True:
            try:
                take = listen("".join(options) + "q")
            except (TakeLostError, AudioError) as error:
                warn(str(error))
                continue
            if take == "q":
                raise Quit
            return take

    def read(
        self, begin: Callable[[float, int], MarkedTake], options: Mapping[str, str], text: str = ""
    ) -> MarkedTake | str:
        """`begin` makes the take, from the silence that ends it and the microphone's rate."""
        at_rate = partial(begin, self._settings.silence_seconds)
        return self._record(options, partial(self.booth.record, at_rate, text=text))

    def show_melody(self, turn: Turn) -> None:
        render.melody(melody_of(self._narrator, turn))

    def practise(
        self, text: str, profile: Profile, score: Callable[[MarkedTake], Score | None] | None = None
    ) -> None:
        """One take on the side. Unless `score` notes it, nothing is kept of it."""
        show("Now say: ", (English(text), "bold"))
        take = self.read(
            partial(self._marking.reading_take, text, profile.first_language), {}, text
        )
        unsaved = partial(self._marking.result, with_tutor=False)
        if not isinstance(take, str) and isinstance(result := (score or unsaved)(take), Score):
            render.score(result)
            for tip in result.tips:
                self.show_tip(tip)
        else:
            show((NOTHING_HEARD, "yellow"))

    def heard_nothing(self) -> None:
        show((NOTHING_HEARD, "yellow"))
        self._silences += 1
        if self.is_present:
            self.choose({keys.ENTER: "try again"})
        elif self.booth.is_live and self._silences >= _UNATTENDED_SILENCES:
            raise SaysoError("Nobody is speaking. Check the microphone with `sayso doctor`.")

    def heard_something(self) -> None:
        self._silences = 0

    def speak(self, transcribe: Transcribe, options: Mapping[str, str]) -> Transcript | str | None:
        return self._record(options, partial(self.booth.dictate, transcribe))

    def confirm(self, said: Transcript, hands_free: bool) -> tuple[str, Delivery] | None:
        """The words to judge, after a chance to fix them. None to say it again."""
        show(("You: ", "dim"), English(said.text))
        render.delivery(said.delivery)
        if said.notice:
            warn(said.notice)
        options = {keys.ENTER: "send", "f": "fix my words", "t": "say it again"}
        if hands_free and self.is_present:
            with keys.single_keys():
                self.legend(options)
                key = keys.pressed(self._settings.fix_seconds)
        else:
            key = self.choose(options)
        if key == "q":
            raise Quit
        text = keys.read_line("> ", said.text) if key == "f" else said.text
        return None if key == "t" or not text else (text, said.delivery)

    def type(self, step: Step) -> str:
        """A line of text, or one of COMMANDS."""
        at_keyboard = sys.stdin.isatty()
        helps = {f"/{label}": message for label, message in help_keys(step).values()}
        if at_keyboard:
            allowed = [command for command, action in COMMANDS.items() if action in step.actions]
            show((f"Type your answer, or {', '.join([*helps, *allowed, '/quit'])}", "dim"))
        try:
            line = keys.read_line("> ")
        except EOFError:
            if "finished" in step.actions and not step.can_retry:  # writing has no natural end
                return "/end"
            raise SaysoError(
                "There are no more typed answers. Give one a line on standard input."
            ) from None
        if line == "/quit":
            raise Quit
        line = helps.get(line, line)
        if not at_keyboard:
            show(("> ", "dim"), English(line))
        return line if at_keyboard or any(map(str.isalnum, line)) else "/skip"
