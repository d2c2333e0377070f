"""Evidence by the plain method: Whisper's own words and confidences."""

from coach.audio.hearing import Hearing
from scoring.result import (
    ClassicEvidence,
    HeardWord,
)
from scoring.text.normalize import as_written
from speech.activity import Part
from speech.audio import Audio


def classic_evidence(
    hearing: Hearing, audio: Audio, parts: list[Part], target: str = ""
) -> ClassicEvidence | None:
    if not any(part.is_certain for part in parts) and not hearing.stretches(parts, target):
        return None
    words: list[HeardWord] = []
    for word in hearing.whisper.transcribe(audio):
        text, start, confidence = word.text.strip(), word.start, word.confidence
        if words and not word.text.startswith(" "):  # Whisper splits "7:30" and "well-known"
            head = words.pop()
            text, start, confidence = (
                head.text + text,
                head.start,
                min(head.confidence, confidence),
            )
        words.append(
            HeardWord(
                text=text,
                start=round(start, 2),
                end=round(word.end, 2),
                confidence=round(confidence, 3),
            )
        )
    words = [word for word in words if as_written(word.text)]
    return ClassicEvidence(words=words) if words else None
