"""Whisper, through faster-whisper: the plain transcription, and the parts of the quick one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from speech import heap
from speech.audio import MODEL_RATE, Audio, Samples
from speech.errors import ModelError
from speech.models.shelf import REPAIR, fingerprint

_HOP = 160  # samples a mel frame
_FULL_WINDOW_SECONDS = 30
_MAX_TOKENS = 220  # CTranslate2 generates at most half of the decoder's 448 positions


@dataclass(frozen=True)
class RecognizedWord:
    text: str
    start: float
    end: float
    confidence: float


@dataclass(frozen=True, eq=False)
class Encoded:
    audio: Audio
    output: Any  # ctranslate2.StorageView

    @property
    def states(self) -> Samples:
        """One row for each 20 ms of the clip."""
        return np.array(self.output)[0, : math.ceil(len(self.audio.samples) / (2 * _HOP))]


def _as_sentence(pieces: Sequence[str]) -> list[str]:
    """Written as Whisper would write it, so that typing style does not count against a word."""
    text = " ".join(pieces).replace("’", "'")
    text = text.lower() if text.isupper() else text
    return (text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")).split(" ")[
        : len(pieces)
    ]


def _count_letters(words: Sequence[str]) -> int:
    return sum(character.isalnum() for word in words for character in word)


def first_round(words: list[str]) -> list[str]:
    """Words that go round in a loop, up to where they begin again."""
    plain = [word.lower().strip(".,!?") for word in words[:-1]]  # the last may be cut short
    period = next((n for n in range(1, len(plain)) if plain[n:] == plain[:-n]), len(words))
    return words[:period]


class Recognizer:
    def __init__(self, folder: Path, threads: int, lanes: int = 1) -> None:
        # Late, as faster-whisper would add half a second to commands that never listen.
        from faster_whisper import WhisperModel
        from faster_whisper.tokenizer import Tokenizer
        from faster_whisper.transcribe import get_suppressed_tokens

        # Without its own tokenizer.json, faster-whisper would fetch one from the hub.
        if not (folder / "tokenizer.json").is_file():
            raise ModelError(f"{folder} has no tokenizer.json. Copy it from the original model.")
        try:
            self._whisper = WhisperModel(
                str(folder),
                device="cpu",
                compute_type="int8",
                cpu_threads=threads,
                num_workers=lanes,
            )
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"The Whisper model in {folder} is damaged. {REPAIR}") from error
        heap.trim()
        self.fingerprint = fingerprint(folder / "model.bin")
        self._tokenizer = Tokenizer(
            self._whisper.hf_tokenizer, self._whisper.model.is_multilingual, "transcribe", "en"
        )
        self._suppressed = list(get_suppressed_tokens(self._tokenizer, [-1]))

    def transcribe(self, audio: Audio) -> list[RecognizedWord]:
        """faster-whisper's own method, with its default window and beam."""
        segments, _ = self._whisper.transcribe(
            audio.resampled().samples,
            language="en",
            temperature=0,
            condition_on_previous_text=False,
            word_timestamps=True,
        )
        return [
            RecognizedWord(word.word, float(word.start), float(word.end), float(word.probability))
            for segment in segments
            for word in segment.words
        ]

    def encode(self, audio: Audio, window: float) -> Encoded:
        """Over a `window` of that many seconds: the usual 30 are most of the cost."""
        seconds = min(window, _FULL_WINDOW_SECONDS)
        length = int(seconds * MODEL_RATE) // (2 * _HOP) * (2 * _HOP)
        padded = np.pad(audio.samples, (0, max(0, length - len(audio.samples))))[:length]
        extractor = self._whisper.feature_extractor
        return Encoded(audio, self._whisper.encode(extractor(padded)[:, : extractor.nb_max_frames]))

    def hear(self, encoded: Encoded, letters: int, context: str = "") -> str:
        """Free decoding. `context` is text that may come before the speech, never a target.

        `letters` is about how many the speech holds. A short window can make Whisper say the
        sentence again and again; text far too long or too short is decoded over a wider one.
        """
        most = int(1.5 * letters) + 8
        for window in (None, encoded.audio.seconds + 8, _FULL_WINDOW_SECONDS):
            encoded = self.encode(encoded.audio, window) if window else encoded
            words = self._decode(encoded, context, min(_MAX_TOKENS, 8 + most // 2)).split()
            if _count_letters(words) > most:
                words = first_round(words)
            if (0 if window else 0.4 * letters - 2) <= _count_letters(words) <= most:
                break
        return " ".join(words[: most // 2])

    def _decode(self, encoded: Encoded, context: str, max_tokens: int) -> str:
        previous = self._tokenizer.encode(" " + context)[-100:] if context else []
        prompt = self._whisper.get_prompt(self._tokenizer, previous, without_timestamps=True)
        result = self._whisper.model.generate(
            encoded.output,
            [prompt],
            beam_size=1,
            max_length=max(2 * max_tokens, max_tokens + len(prompt)),
            suppress_tokens=self._suppressed,
        )[0]
        text: str = self._tokenizer.decode(result.sequences_ids[0])
        return text

    def force(self, encoded: Encoded, pieces: Sequence[str]) -> list[list[float]]:
        """The log-probability of each piece's tokens, punctuation aside, given the audio."""
        groups = [self._tokenizer.encode(" " + piece) for piece in _as_sentence(pieces)]
        tokens = [token for group in groups for token in group][: 2 * _MAX_TOKENS]
        if not tokens:
            return [[] for _ in pieces]
        aligned = self._whisper.model.align(
            encoded.output,
            self._tokenizer.sot_sequence,
            [tokens],
            max(2, len(encoded.audio.samples) // _HOP),
        )[0]
        chances = iter(aligned.text_token_probs)
        scored = [[(token, next(chances, 0.0)) for token in group] for group in groups]
        return [
            [math.log(max(chance, 1e-9)) for token, chance in group if self._is_spoken(token)]
            for group in scored
        ]

    def _is_spoken(self, token: int) -> bool:
        return any(character.isalnum() for character in self._tokenizer.decode([token]))

    def chance_of_english(self, encoded: Encoded) -> float:
        if not self._whisper.model.is_multilingual:
            return 1.0
        return float(dict(self._whisper.model.detect_language(encoded.output)[0])["<|en|>"])

    def is_common_word(self, word: str) -> bool:
        """Whisper's vocabulary gives a token of its own to the most frequent English words."""
        return len(self._tokenizer.encode(" " + word)) == 1

    def signature(self) -> Samples:
        """The model's response to a fixed sweep: alike for every conversion of the same weights."""
        time = np.arange(MODEL_RATE // 2) / MODEL_RATE
        sweep = 0.1 * np.sin(2 * np.pi * (200 + 3000 * time) * time)
        states = self.encode(Audio(sweep.astype(np.float32)), window=1).states
        signature: Samples = states.mean(axis=0)
        return signature
