"""Where recordings come from and sound goes: real devices, or a folder of files."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from rich.live import Live
from rich.text import Text

from coach.errors import SaysoError
from coach.settings import Settings
from coach.terminal.keys import pressed, single_keys
from coach.terminal.screen import screen, show, warn
from speech.audio import Audio
from speech.decode import decode_file
from speech.devices import Microphone, Speaker
from speech.endpoint import Endpointer
from speech.errors import SpeechError

_METER_CELLS = 24


class Booth(Protocol):
    is_live: bool

    def play(self, make: Callable[[], Audio]) -> bool:
        """False if the learner cut it short with a key."""

    def record(self, endpointer: Endpointer, keys: str) -> Audio | str:
        """The take, or the one of `keys` that was pressed instead."""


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

    def record(self, endpointer: Endpointer, keys: str) -> Audio | str:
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

    def record(self, endpointer: Endpointer, keys: str) -> Audio | str:
        self._microphone = self._microphone or Microphone(self._settings.microphone)
        key, announced = "", screen.is_terminal

        def watch(level: float) -> bool:
            nonlocal key, announced
            if not announced:
                announced = True
                show("Listening…")
            filled = round(level * _METER_CELLS)
            meter.update(
                Text.assemble(
                    ("● Listening ", "red"),
                    ("█" * filled, "green"),
                    ("·" * (_METER_CELLS - filled), "dim"),
                ),
                refresh=True,
            )
            key = pressed()
            return bool(key) and key in "\n" + keys

        with single_keys(), Live(console=screen, transient=True, auto_refresh=False) as meter:
            take = self._microphone.record(endpointer, watch)
        return key if key and key in keys else take
