"""The microphone and the speaker, through sounddevice."""

import queue
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from speech.audio import Audio, Samples
from speech.errors import DeviceError

_BLOCK_SECONDS = 0.1
_STALL_SECONDS = 4.0  # Bluetooth headsets take a few seconds to start
_CHOOSE = "Run `sayso devices` to list them, and choose one with `sayso settings {name} NUMBER`."
_NO_PORTAUDIO = (
    "PortAudio is missing, so Sayso cannot use the microphone or the speaker. Install it with "
    "`sudo apt install libportaudio2` (Debian, Ubuntu) or `sudo dnf install portaudio` (Fedora)."
)
_UNPLUGGED = "The microphone stopped. Plug it in again, then start Sayso again to go on."


class TakeLostError(DeviceError):
    """This take is unusable, but the microphone still works."""


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    records: bool
    plays: bool
    full_name: str  # with its sound system's; unlike the index, it outlasts a replugging


def _portaudio() -> Any:
    # Imported late: it raises without PortAudio, and most commands need no device.
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(_NO_PORTAUDIO) from error
    return sounddevice


def list_devices() -> list[Device]:
    portaudio = _portaudio()
    return [
        Device(
            one["index"],
            one["name"],
            one["max_input_channels"] > 0,
            one["max_output_channels"] > 0,
            f"{one['name']}, {portaudio.query_hostapis(one['hostapi'])['name']}",
        )
        for one in portaudio.query_devices()
    ]


def lasting_name(choice: str) -> str:
    """A device's number becomes its name. One that is not there now is kept as it is."""
    with suppress(DeviceError):
        if choice.isdigit():
            return next(
                (one.full_name for one in list_devices() if str(one.index) == choice), choice
            )
    return choice


def _find(choice: str, kind: str) -> dict[str, Any]:
    """`choice` is a number, part of a name, or empty for the system's default."""
    portaudio = _portaudio()
    noun = "microphone" if kind == "input" else "speaker"
    try:
        return dict(
            portaudio.query_devices(int(choice) if choice.isdigit() else choice or None, kind)
        )
    except (ValueError, portaudio.PortAudioError) as error:
        if choice:
            raise DeviceError(
                f"No single {noun} matches “{choice}”. {_CHOOSE.format(name=noun)}"
            ) from error
        raise DeviceError(
            f"No {noun} was found. Plug one in. {_CHOOSE.format(name=noun)}"
        ) from error


class Microphone:
    def __init__(self, choice: str = "") -> None:
        self._device = _find(choice, "input")
        self.name = str(self._device["name"])
        self.rate = int(self._device["default_samplerate"])  # some devices refuse any other

    def blocks(self) -> Generator[tuple[Samples, bool], None, None]:
        """Mono blocks until it is closed, each with whether sound was lost just before it."""
        portaudio = _portaudio()
        arriving: queue.Queue[tuple[Samples, bool]] = queue.Queue()
        try:
            with portaudio.InputStream(
                device=self._device["index"],
                samplerate=self.rate,
                channels=min(2, self._device["max_input_channels"]),
                blocksize=int(self.rate * _BLOCK_SECONDS),
                latency=0.3,
                callback=lambda data, _frames, _time, status: arriving.put(
                    (data.copy(), status.input_overflow)
                ),
            ):
                while True:
                    block, overflowed = arriving.get(timeout=_STALL_SECONDS)
                    yield Audio.from_channels(block.T).samples, overflowed
        except queue.Empty as error:
            raise DeviceError(_UNPLUGGED) from error
        except portaudio.PortAudioError as error:
            raise DeviceError(
                f"The microphone cannot be opened: {error}. {_CHOOSE.format(name='microphone')}"
            ) from error


class Speaker:
    def __init__(self, choice: str = "") -> None:
        self._device = _find(choice, "output")
        self.name = str(self._device["name"])

    def play(self, audio: Audio, interrupted: Callable[[], bool] = lambda: False) -> bool:
        """Waits for the end, so that the microphone never records it. True if interrupted."""
        portaudio = _portaudio()
        sound = audio.resampled(int(self._device["default_samplerate"]))
        deadline = time.monotonic() + sound.seconds + _STALL_SECONDS
        try:
            portaudio.play(sound.samples, sound.rate, device=self._device["index"])
            while portaudio.get_stream().active and time.monotonic() < deadline:
                if interrupted():
                    return True
                time.sleep(0.02)
        except portaudio.PortAudioError as error:
            raise DeviceError(
                f"The speaker cannot be used: {error}. {_CHOOSE.format(name='speaker')}"
            ) from error
        finally:
            portaudio.stop()
        return False
