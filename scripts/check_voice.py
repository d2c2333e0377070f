"""Find the idiom lines that the voice reads wrongly: python -m scripts.check_voice [FIRST [LAST]]

Lines are heard many to a window first, which is quick. One that comes back different is heard
again alone, and is printed if it still differs.
"""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
import typer

from coach.audio.narrator import USUAL_PACE
from coach.core.dictionary import lexicon
from coach.core.settings import load_settings
from content.idioms import load_idioms
from scoring.marking.align import align
from speech.audio import MODEL_RATE, Audio
from speech.recognizer import Recognizer
from speech.voice import Synthesizer

_WINDOW_SECONDS = 18
_GAP = np.zeros(MODEL_RATE // 3, np.float32)


def _windows(voice: Synthesizer, lines: list[str]) -> Iterator[dict[str, Audio]]:
    window: dict[str, Audio] = {}
    for line in lines:
        window[line] = voice.speak(line, USUAL_PACE, lexicon()).resampled()
        if sum(clip.seconds for clip in window.values()) > _WINDOW_SECONDS or line == lines[-1]:
            yield window
            window = {}


def _misheard(whisper: Recognizer, clips: dict[str, Audio]) -> tuple[list[str], str]:
    audio = Audio(
        np.concatenate([part for clip in clips.values() for part in (_GAP, clip.samples)])
    )
    letters = sum(map(str.isalnum, "".join(clips)))
    heard = whisper.hear(whisper.encode(audio, audio.seconds + 2), letters)
    owners = [line for line in clips for _ in line.split()]
    pieces = align(" ".join(clips).split(), heard.split(), lexicon()).pieces
    return list(
        dict.fromkeys(line for line, piece in zip(owners, pieces, strict=True) if piece.errors)
    ), heard


def check_lines(lines: list[str]) -> None:
    settings = load_settings()
    voice = Synthesizer(settings.speaking_voice.require(), settings.threads)
    whisper = Recognizer(settings.whisper.require(), settings.threads)
    for window in _windows(voice, lines):
        for line in _misheard(whisper, window)[0]:
            still, heard = _misheard(whisper, {line: window[line]})
            if still:
                print(f"{line}\t{heard}", flush=True)
    print(f"{len(lines)} lines heard.")


def main(
    first: Annotated[int, typer.Argument()] = 1,
    last: Annotated[int | None, typer.Argument()] = None,
) -> None:
    lines = [
        line
        for one in load_idioms()[first - 1 : last]
        for line in (
            one.idiom,
            one.meaning,
            one.when,
            one.literal,
            one.figurative,
            one.situation,
            *one.examples,
        )
    ]
    check_lines(list(dict.fromkeys(lines)))


if __name__ == "__main__":
    typer.run(main)
