"""Where recordings come from and sound goes: real devices, or a folder of files."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Protocol

from rich.live import Live
from rich.text import Text

from coach.audio.dictation import Dictation, Transcribe
from coach.audio.live import MarkedTake
from coach.audio.take import Take
from coach.core.feedback import Transcript
from coach.core.settings import Settings
from coach.terminal.keys import ENTER, pressed, single_keys
from coach.terminal.screen import screen, show, warn
from scoring.delivery.rehearsal import clock_time
from scoring.errors import SaysoError
from speech.audio import MODEL_RATE, Audio
from speech.decode import decode_file
from speech.devices import Microphone, Speaker, TakeLostError
from speech.errors import SpeechError

Begin = Callable[[int], MarkedTake]  # from the microphone's rate
_METER_CELLS = 24


class Booth(Protocol):
    is_live: bool

    def play(self, make: Callable[[], Audio]) -> bool:
        """False if the learner cut it short with a key."""

    def record(self, begin: Begin, keys: str, text: str = "") -> MarkedTake | str:
        """The take, or the one of `keys` that was pressed instead. `text` lights up as it is read."""

    def dictate(self, transcribe: Transcribe, keys: str) -> Transcript | str | None:
        """The same for free speech. None if nobody spoke."""


class FolderBooth:
    """Each recording is the folder's next file by name, and nothing is played."""

    is_live = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files = iter(
            sorted(
                one for one in folder.iterdir() if one.is_file() and not one.name.startswith(".")
            )
        )

    def play(self, make: Callable[[], Audio]) -> bool:
        return True

    def record(self, begin: Begin, keys: str, text: str = "") -> MarkedTake | str:
        return begin(MODEL_RATE).given(self._next_file().as_stored())

    def dictate(self, transcribe: Transcribe, keys: str) -> Transcript | str | None:
        return transcribe(self._next_file())

    def _next_file(self) -> Audio:
        if not (file := next(self._files, None)):
            raise SaysoError(f"There are no more recordings in {self._folder}. Add more to go on.")
        show((f"[{file.name}]", "dim"))
        return decode_file(file)


class LiveBooth:
    is_live = True

    def __init__(self, settings: Settings, needs_microphone: bool) -> None:
        self._settings = settings
        self._microphone = Microphone(settings.microphone) if needs_microphone else None
        self._speaker: Speaker | None = None
        self._voice_works = True

    def play(self, make: Callable[[], Audio]) -> bool:
        cut = False
        try:
            if self._voice_works:
                self._speaker = self._speaker or Speaker(self._settings.speaker)
                audio = make()
                with single_keys():
                    cut = self._speaker.play(audio, lambda: bool(pressed()))
        except SpeechError as error:
            self._voice_works = False
            warn(f"{error} We go on without the voice.")
        return not cut

    def record(self, begin: Begin, keys: str, text: str = "") -> MarkedTake | str:
        take = begin(self._open_microphone().rate)
        if key := self._listen(take, lambda: take, keys, text):
            return key
        take.finish()  # so that a fault in it asks for another take
        return take

    def dictate(self, transcribe: Transcribe, keys: str) -> Transcript | str | None:
        rate = self._open_microphone().rate
        dictation = Dictation(transcribe, self._settings.silence_seconds, rate)
        return self._listen(dictation, lambda: dictation.take, keys) or dictation.finish()

    def _open_microphone(self) -> Microphone:
        self._microphone = self._microphone or Microphone(self._settings.microphone)
        return self._microphone

    def _listen(
        self, sink: Take | Dictation, current: Callable[[], Take], keys: str, text: str = ""
    ) -> str:
        """Feeds `sink` to its end, or until Enter. Gives any of `keys` that was pressed instead."""
        with (
            single_keys(),
            Live(console=screen, transient=True, auto_refresh=False) as meter,
            closing(self._open_microphone().blocks()) as blocks,
        ):
            for number, (samples, lost_some) in enumerate(blocks):
                if not (number or screen.is_terminal):
                    show("Listening…")
                if lost_some and current().is_mid_speech:
                    raise TakeLostError(
                        "The computer was busy and lost some of your words. Please say it again."
                    )
                sink.feed(samples)
                meter.update(_meter(current(), text.split()), refresh=True)
                if (key := pressed()) and key in keys:
                    return key
                if sink.is_over or key == ENTER:
                    break
        return ""


def _meter(take: Take, words: list[str]) -> Text:
    if take.is_over:
        return Text("One moment…", "dim")
    filled = round(take.level * _METER_CELLS)
    return Text.assemble(
        ("● Listening ", "red"),
        ("█" * filled, "green"),
        ("·" * (_METER_CELLS - filled), "dim"),
        (f" {clock_time(take.seconds)}  " if take.seconds > 10 else "  ", "dim"),
        (" ".join(words[: take.words_read][-8:]), "bold green"),
    )
