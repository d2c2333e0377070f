"""The microphone and the speaker, through sounddevice."""

import queue
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from speech.activity import levelled, speech_probabilities
from speech.audio import Audio, Samples
from speech.endpoint import Endpointer
from speech.errors import DeviceError

_BLOCK_SECONDS = 0.1
_STALL_SECONDS = 4.0  # Bluetooth headsets take a few seconds to start
_CHOOSE = "Run `sayso devices` to list them, and choose one with `sayso settings {} NUMBER`."
_NO_PORTAUDIO = (
    "PortAudio is missing, so Sayso cannot use the microphone or the speaker. Install it with "
    "`sudo apt install libportaudio2` (Debian, Ubuntu) or `sudo dnf install portaudio` (Fedora)."
)
_ONLY_ZEROS = (
    "The microphone sends only silence. Unmute it, and let your terminal use it "
    "(macOS: System Settings > Privacy & Security > Microphone; Windows: Settings > Privacy). "
    "`sayso devices` lists other microphones."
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


def _portaudio() -> Any:
    # Imported late: it raises without PortAudio, and most commands need no device.
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(_NO_PORTAUDIO) from error
    return sounddevice


def list_devices() -> list[Device]:
    return [
        Device(d["index"], d["name"], d["max_input_channels"] > 0, d["max_output_channels"] > 0)
        for d in _portaudio().query_devices()
    ]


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
                f"No single {noun} matches “{choice}”. {_CHOOSE.format(noun)}"
            ) from error
        raise DeviceError(f"No {noun} was found. Plug one in. {_CHOOSE.format(noun)}") from error


class Microphone:
    def __init__(self, choice: str = "") -> None:
        self._device = _find(choice, "input")
        self.name = str(self._device["name"])

    def record(self, endpointer: Endpointer, watch: Callable[[float], bool]) -> Audio:
        """`watch` is given each block's level, 0 to 1, and ends the take by returning True."""
        portaudio = _portaudio()
        rate = int(self._device["default_samplerate"])  # some devices refuse any other
        arriving: queue.Queue[tuple[Samples, bool]] = queue.Queue()
        blocks: list[Samples] = []
        try:
            with portaudio.InputStream(
                device=self._device["index"],
                samplerate=rate,
                channels=min(2, self._device["max_input_channels"]),
                blocksize=int(rate * _BLOCK_SECONDS),
                latency=0.3,
                callback=lambda data, _frames, _time, status: arriving.put(
                    (data.copy(), status.input_overflow)
                ),
            ):
                while True:
                    block, overflowed = arriving.get(timeout=_STALL_SECONDS)
                    if overflowed and endpointer.started and endpointer.quiet < 0.5:
                        raise TakeLostError(
                            "The computer was busy and lost some of your words. Please say it again."
                        )
                    blocks.append(block)
                    ended = endpointer.feed(_is_speech(blocks, rate), len(block) / rate)
                    if watch(_level(block)) or ended:
                        break
        except queue.Empty as error:
            raise DeviceError(_UNPLUGGED) from error
        except portaudio.PortAudioError as error:
            raise DeviceError(
                f"The microphone cannot be opened: {error}. {_CHOOSE.format('microphone')}"
            ) from error
        audio = Audio.from_channels(np.concatenate(blocks).T, rate)
        if audio.seconds >= _STALL_SECONDS and not audio.samples.any():
            raise DeviceError(_ONLY_ZEROS)
        return audio.resampled()


def _is_speech(blocks: list[Samples], rate: int) -> bool:
    """Whether the last block is speech, judged with the second before it."""
    if _level(blocks[-1]) == 0:
        return False
    recent = Audio.from_channels(np.concatenate(blocks[-10:]).T, rate).resampled()
    return bool(speech_probabilities(levelled(recent))[-4:].max() > 0.5)


def _level(block: Samples) -> float:
    decibels = 10 * np.log10(np.square(block).mean() + 1e-12)
    return float(np.clip(1 + decibels / 70, 0, 1))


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
                f"The speaker cannot be used: {error}. {_CHOOSE.format('speaker')}"
            ) from error
        finally:
            portaudio.stop()
        return False
