"""Listening: from a recording to evidence, and from evidence to a score."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Indel

from coach.errors import SaysoError
from coach.feedback import Delivery, Transcript
from coach.once import once
from coach.settings import Settings
from coach.steps import Provenance
from coach.tips import with_tips
from content.dictionary import load_pronunciations
from content.sounds import load_sounds
from content.weights import load_weights
from scoring.acoustics import FRAME_SECONDS, align_phones, spell
from scoring.calibration import Calibration
from scoring.delivery import count_fillers, trails_off, without_fillers
from scoring.features import Evidence
from scoring.lexicon import Lexicon
from scoring.marks import Confusions, Marked, Marker
from scoring.normalize import as_written, bare
from scoring.passage import share_out
from scoring.result import (
    SCORER_VERSION,
    CalibratedEvidence,
    ClassicEvidence,
    ExtraWord,
    HeardWord,
    Score,
    Strictness,
    WordMark,
)
from scoring.score import score
from speech.acoustic import AcousticModel, Frames
from speech.activity import Part, find_speech, microphone_advice, pauses_and_length
from speech.audio import Audio
from speech.recognizer import Recognizer

# Whisper writes in the style of the text before, so this makes it keep slips and fillers.
_LEARNER_STYLE = "Umm, he have two brother. Uh, last week I go to there and she don't likes it."
_EDGE_SECONDS = 0.256
_BRIEF_SECONDS = 1.6
_LONE_WORD_WINDOW = 3.0  # seconds; Whisper falters in a shorter one
_UNREAD = WordMark(start=None, end=None, score=0, risk=1, absent=True)


@dataclass(frozen=True)
class _Stretch:
    part: Part
    frames: Frames
    spelling: str  # wav2vec2's

    @property
    def letters(self) -> int:
        return len(self.spelling.replace(" ", ""))


def _speech_in(audio: Audio) -> list[Part]:
    """With silence put around it, as the models miss a sound at the very edge of a clip."""
    padded = Audio(np.pad(audio.samples, round(_EDGE_SECONDS * audio.rate)), audio.rate)
    return [replace(part, offset=part.offset - _EDGE_SECONDS) for part in find_speech(padded)]


@cache
def lexicon() -> Lexicon:
    return Lexicon(load_pronunciations())


@cache
def _confusions(first_language: str | None) -> Confusions:
    return {
        (sound.phone, confusion.said): 1.5 * (first_language in confusion.languages)
        for sound in load_sounds().values()
        for confusion in sound.confusions
    }


def score_evidence(target: str, provenance: Provenance) -> Score:
    return with_tips(
        score(target, provenance.evidence, lexicon(), provenance.strictness), lexicon()
    )


class Ear:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._busy = threading.Lock()  # one recording at a time is quickest, and bounds memory

    @once
    def _whisper(self) -> Recognizer:
        return Recognizer(self._settings.whisper.require(), self._settings.threads)

    @once
    def _acoustic(self) -> AcousticModel:
        return AcousticModel(self._settings.acoustic.require(), self._settings.threads)

    @once
    def _calibration(self) -> Calibration:
        return Calibration.from_arrays(load_weights())

    @once
    def notice(self) -> str | None:
        """Why the calibrated marks cannot be used, if they cannot."""
        if self._calibration.fits(self._whisper.signature()):
            return None
        return (
            f"Sayso's marks were fitted on whisper-small, so with “{self._settings.whisper_model}” "
            "it uses the classic rule. For better marks, set `whisper_model` to small."
        )

    def warm(self) -> None:
        _ = self.notice, self._acoustic, lexicon().words_sounding(())

    def score(
        self,
        audio: Audio,
        target: str,
        classic: bool = False,
        strictness: Strictness = "normal",
        first_language: str | None = None,
    ) -> tuple[Score, Provenance] | None:
        """None if nobody spoke."""
        if not any(as_written(piece) for piece in target.split()):
            raise SaysoError("The text has no words. Write at least one.")
        with self._busy:
            if not (parts := _speech_in(audio)):
                return None
            notice = None if classic else self.notice
            evidence: ClassicEvidence | CalibratedEvidence | None
            if classic or notice:
                evidence, models = self._classic(audio, parts, target), self._whisper.fingerprint
            else:
                evidence = self._calibrated(
                    self._stretches(parts, target), target.split(), first_language
                )
                models = f"{self._whisper.fingerprint}+{self._acoustic.fingerprint}"
        if evidence is None:
            return None
        provenance = Provenance(
            evidence=evidence,
            strictness=strictness,
            first_language=first_language,
            scorer_version=SCORER_VERSION,
            models=models,
        )
        remarks = {"advice": microphone_advice(audio), "notice": notice}
        return score_evidence(target, provenance).model_copy(update=remarks), provenance

    def _classic(self, audio: Audio, parts: list[Part], target: str = "") -> ClassicEvidence | None:
        if not any(part.is_certain for part in parts) and not self._stretches(parts, target):
            return None
        words: list[HeardWord] = []
        for word in self._whisper.transcribe(audio):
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

    def _stretches(self, parts: Sequence[Part], target: str = "") -> list[_Stretch]:
        """The parts that hold words."""
        stretches = []
        for part in parts:
            frames = self._acoustic.frames(part.audio)
            stretches.append(_Stretch(part, frames, spell(frames.letters, self._acoustic.alphabet)))
        return [stretch for stretch in stretches if self._is_speech(stretch, target)]

    def _is_speech(self, stretch: _Stretch, target: str) -> bool:
        """A sneeze can pass for speech and leave a few letters, but no second witness agrees."""
        letters = without_fillers(stretch.spelling).lower().replace(" ", "")

        def agrees(text: str) -> bool:
            other = "".join(word for piece in text.split() for word in as_written(piece))
            return Indel.normalized_similarity(letters, other) >= 0.5

        if len(set(letters)) < 2:
            return bool(letters) and agrees(target)
        return stretch.part.is_certain or agrees(target) or agrees(self._hear(stretch))

    def _calibrated(
        self, stretches: list[_Stretch], pieces: list[str], first_language: str | None
    ) -> CalibratedEvidence | None:
        if not stretches:
            return None
        marker = Marker(
            self._calibration, lexicon(), _confusions(first_language), self._whisper.is_common_word
        )
        places = [at for at, piece in enumerate(pieces) if as_written(piece)]
        shares = share_out([pieces[at] for at in places], [one.spelling for one in stretches])
        marks: list[WordMark | None] = [_UNREAD if as_written(piece) else None for piece in pieces]
        added: list[ExtraWord] = []
        results: list[Marked] = []
        for stretch, share in zip(stretches, shares, strict=True):
            # A reader who stops early leaves the last stretch far more text than it can hold.
            mine = places[share.start : share.stop][: 20 + stretch.letters // 2]
            following = [*mine, places[share.stop] if share.stop < len(places) else len(pieces)]
            if mine:
                results.append(marked := self._mark(marker, stretch, [pieces[at] for at in mine]))
                for at, mark in zip(mine, marked.marks, strict=True):
                    marks[at] = mark
                added += [
                    ExtraWord(text=extra.text, before=following[extra.before])
                    for extra in marked.added
                ]
            else:
                added += [
                    ExtraWord(text=bare(word), before=following[0])
                    for word in self._hear(stretch).split()
                ]
        return _combine(marks, added, results)

    def _mark(self, marker: Marker, stretch: _Stretch, pieces: list[str]) -> Marked:
        audio = stretch.part.audio
        encoded = self._whisper.encode(
            audio, _LONE_WORD_WINDOW if audio.seconds < _BRIEF_SECONDS else None
        )
        evidence = Evidence(
            spoken=[as_written(piece) for piece in pieces],
            forced=self._whisper.force(encoded, pieces),
            encoder=encoded.states,
            letters=stretch.frames.letters,
            states=stretch.frames.states,
            alphabet=self._acoustic.alphabet,
        )
        return marker.mark(
            pieces,
            evidence,
            lambda: self._whisper.hear(encoded, stretch.letters),
            stretch.part.offset,
        )

    def _hear(self, stretch: _Stretch, context: str = "") -> str:
        audio = stretch.part.audio
        return self._whisper.hear(
            self._whisper.encode(audio, audio.seconds + 3), stretch.letters, context
        )

    def transcribe(
        self, audio: Audio, vocabulary: Sequence[str] = (), classic: bool = False
    ) -> Transcript | None:
        """Free speech, as it was said. None if nobody spoke."""
        context = " ".join([", ".join(vocabulary) + "."] * bool(vocabulary) + [_LEARNER_STYLE])
        with self._busy:
            parts = _speech_in(audio)
            if classic:
                heard = self._classic(audio, parts) if parts else None
                text = " ".join(word.text for word in heard.words) if heard else ""
            else:
                text = " ".join(self._hear(stretch, context) for stretch in self._stretches(parts))
            pauses, seconds = pauses_and_length(audio)
        said = without_fillers(text)
        if not (words := sum(bool(as_written(piece)) for piece in said.split())):
            return None
        delivery = Delivery(
            seconds=round(seconds, 2),
            words=words,
            words_per_minute=round(60 * words / seconds),
            pauses=pauses,
            fillers=count_fillers(text),
        )
        return Transcript(text=said, delivery=delivery, unfinished=trails_off(text))

    def time_words(self, audio: Audio, text: str) -> list[tuple[float, float]]:
        """Start and end of each piece of a short text that `audio` is known to say."""
        words = [as_written(piece) for piece in text.split()]
        frames = self._calibration.phone_frames(self._acoustic.frames(audio.resampled()).states)
        placements = iter(align_phones(frames, [one for one in words if one], lexicon()).placements)
        times, end = [], 0
        for one in words:
            start, end = ((placed := next(placements)).start, placed.end) if one else (end, end)
            times.append((round(start * FRAME_SECONDS, 2), round(end * FRAME_SECONDS, 2)))
        return times


def _combine(
    marks: list[WordMark | None], added: list[ExtraWord], results: list[Marked]
) -> CalibratedEvidence:
    words = [mark for mark in marks if mark]
    said = [
        (mark.start, mark.end)
        for mark in words
        if mark.start is not None and mark.end and not mark.absent
    ]
    weights = [len(result.marks) for result in results]
    seconds = said[-1][1] - said[0][0] if said else np.inf
    # The fit saw no reading that stopped half-way or was of another text, so those are charged here.
    unread = max(0, sum(mark.absent and mark.risk >= 0.95 for mark in words) - 1) / len(words)
    wrong = max(0, sum(mark.risk >= 0.95 for mark in words) - 1) / len(words)
    share = (1 - unread) * min(1, (1 - wrong) / 0.5)
    return CalibratedEvidence(
        marks=marks,
        added=added,
        pronunciation=round(fmean([one.pronunciation for one in results], weights) * share**0.5, 1),
        fluency=round(fmean([one.fluency for one in results], weights), 1),
        words_per_minute=round(60 * len(said) / max(seconds, 0.1)),
    )
