"""Piper's voice: repeatable, and cached on disk by text, voice and speed."""

import hashlib
import json
import os
import re
import shutil
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from scoring.phonetics.lexicon import Lexicon
from scoring.text.sentences import split_sentences
from speech import pronunciation
from speech.acoustic import open_session
from speech.audio import Audio
from speech.errors import ModelError
from speech.files import write_whole
from speech.models.shelf import REPAIR, Model

_SENTENCE_GAP_SECONDS = 0.25
_BREATH = 360  # symbols at the voice's own pace: about twenty seconds


def _in_breaths(phonemes: str, speed: float) -> list[str]:
    """Piper takes about 25 MB for each second that it says at once."""
    if len(phonemes) <= (most := round(_BREATH * speed)):
        return [phonemes]
    parts = textwrap.wrap(
        phonemes.removeprefix(". "), len(phonemes) // (1 + len(phonemes) // most) + 20
    )
    return [f". {part}{',' * (part[-1] not in ',;:.!?')}" for part in parts]


def _with_room_to_end(phonemes: str) -> str:
    """Piper stops before it has let go of a last "p" or "k", so "sheep" would be "she"."""
    return phonemes + " ." * bool(re.search(r"[pkbɡ][.!?]$", phonemes))


def _espeak_data(folder: Path = ESPEAK_DATA_DIR) -> Path:
    """On Windows espeak-ng cannot open a path with other letters than ASCII, and then exits."""
    if sys.platform != "win32" or str(folder).isascii():
        return folder
    copy = Path(os.environ.get("PUBLIC", "C:/Users/Public"), f"sayso-espeak-{version('piper-tts')}")
    if not (copy / "copied").exists():
        shutil.copytree(folder, copy / folder.name, dirs_exist_ok=True)
        (copy / "copied").touch()
    return copy / folder.name


def _plain(text: str) -> str:
    """Piper would take [[…]] as raw phonemes, and say "asterisk"."""
    return re.sub(r"[\[\]*_\x00-\x1f]", " ", text)


@contextmanager
def _naming_the_fix() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # espeak's and onnxruntime's errors share no narrower base
        raise ModelError(f"The voice could not read this text. {REPAIR}") from error


class Synthesizer:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            model = next(folder.glob("*.onnx"))
            config = json.loads(model.with_suffix(".onnx.json").read_text(encoding="utf-8"))
            self._piper = PiperVoice(
                open_session(model, threads), PiperConfig.from_dict(config), _espeak_data()
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ModelError(f"The voice in {folder} is damaged. {REPAIR}") from error

        self.takes_british_symbols = self._piper.config.espeak_voice != "en-us"

    def _phonemize(self, text: str) -> str:
        return " ".join("".join(sentence) for sentence in self._piper.phonemize(text))

    def phonemes(self, text: str, lexicon: Lexicon, speed: float = 1) -> list[str]:
        return [
            part
            for one in split_sentences(_plain(text))
            for part in _in_breaths(
                pronunciation.sentence_phonemes(
                    one, lexicon, self._phonemize, self.takes_british_symbols
                ),
                speed,
            )
        ]

    def speak(self, text: str, speed: float, lexicon: Lexicon) -> Audio:
        with _naming_the_fix():
            breaths = self.phonemes(text, lexicon, speed)
            return self.speak_raw([f"[[{_with_room_to_end(one)}]]" for one in breaths], speed)

    def speak_raw(self, texts: Iterable[str], speed: float, noise: float = 0) -> Audio:
        """As Piper alone reads them, [[phonemes]] included. Without noise it repeats itself exactly."""
        config = SynthesisConfig(
            length_scale=1 / speed, noise_scale=noise, noise_w_scale=noise, volume=0.9
        )
        rate = self._piper.config.sample_rate
        gap = np.zeros(int(rate * _SENTENCE_GAP_SECONDS), np.float32)
        chunks = [chunk for text in texts for chunk in self._piper.synthesize(text, config)]
        parts = [part for chunk in chunks for part in (gap, chunk.audio_float_array)][1:]
        return Audio(np.concatenate(parts or [gap]), rate)


class Voice:
    """Loads its model only when a line is not in the cache."""

    def __init__(
        self, model: Model, cache: Path, threads: int, lexicon: Callable[[], Lexicon]
    ) -> None:
        self._model, self._cache, self._threads, self._lexicon = model, cache, threads, lexicon
        self._synthesizer: Synthesizer | None = None
        self._lock = threading.Lock()

    def clip_path(self, text: str, speed: float) -> Path:
        key = json.dumps([self._model.name, round(speed, 2), text, pronunciation.REVISION])
        return self._cache / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.wav"

    def forget(self) -> None:
        with self._lock:
            shutil.rmtree(self._cache, ignore_errors=True)

    def speak(self, text: str, speed: float = 1.0, keep: bool = True) -> Audio:
        path = self.clip_path(text, speed)
        if clip := _read_clip(path):
            return clip
        with self._lock:
            if clip := _read_clip(path):  # made by the thread that held the lock
                return clip
            if self._synthesizer is None:
                self._synthesizer = Synthesizer(self._model.require(), self._threads)
            wav = self._synthesizer.speak(text, speed, self._lexicon()).to_wav()
            with suppress(OSError):  # a full disk costs only the caching
                if keep:
                    write_whole(path, wav)
        return Audio.from_wav(wav)


def _read_clip(path: Path) -> Audio | None:
    try:
        return Audio.from_wav(path.read_bytes())
    except (OSError, ValueError):
        return None
