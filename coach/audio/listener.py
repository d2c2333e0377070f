"""Listening: from a recording to evidence, and from evidence to a score."""

import threading
from collections.abc import Sequence

from coach.audio.calibrated import calibrated_evidence
from coach.audio.classic import classic_evidence
from coach.audio.hearing import Hearing, speech_in
from coach.audio.tips import with_tips
from coach.core.dictionary import lexicon
from coach.core.feedback import Transcript
from coach.core.lazy import built_once
from coach.core.limits import require_english
from scoring.acoustics import FRAME_SECONDS, SILENCE, align_phones
from scoring.delivery import Delivery, count_fillers, trails_off, without_fillers
from scoring.expected import expect
from scoring.network import log_softmax
from scoring.result import (
    SCORER_VERSION,
    CalibratedEvidence,
    ClassicEvidence,
    Provenance,
    Score,
    Strictness,
)
from scoring.score import score
from scoring.text.endings import with_heard_endings
from scoring.text.normalize import as_written
from speech.activity import microphone_advice, pauses_and_length
from speech.audio import Audio
from speech.models import Model

# Whisper writes in the style of the text before, so this makes it keep slips and fillers.
_LEARNER_STYLE = "Umm, he have two brother. Uh, last week I go to there and she don't likes it."


def score_evidence(target: str, provenance: Provenance) -> Score:
    return with_tips(score(target, provenance.evidence, lexicon(), provenance.strictness))


class Listener:
    def __init__(self, whisper: Model, acoustic: Model, threads: int) -> None:
        self._hearing = Hearing(whisper, acoustic, threads)
        self._busy = threading.Lock()  # one recording at a time is quickest, and bounds memory

    @built_once
    def notice(self) -> str | None:
        """Why the calibrated marks cannot be used, if they cannot."""
        if self._hearing.calibration.fits(self._hearing.whisper.signature()):
            return None
        return (
            f"Sayso's marks were fitted on whisper-small, so with “{self._hearing.whisper_model.name}” "
            "it uses the classic rule. For better marks, go back to whisper-small with `sayso settings`."
        )

    def warm(self) -> None:
        _ = self.notice, self._hearing.acoustic, lexicon().words_sounding(())

    def score(
        self,
        audio: Audio,
        target: str,
        classic: bool = False,
        strictness: Strictness = "normal",
        first_language: str | None = None,
    ) -> tuple[Score, Provenance] | None:
        """None if nobody spoke."""
        require_english(target)
        with self._busy:
            if not (parts := speech_in(audio)):
                return None
            notice = None if classic else self.notice
            evidence: ClassicEvidence | CalibratedEvidence | None
            if classic or notice:
                evidence, models = (
                    classic_evidence(self._hearing, audio, parts, target),
                    self._hearing.whisper.fingerprint,
                )
            else:
                evidence = calibrated_evidence(self._hearing, audio, parts, target, first_language)
                models = f"{self._hearing.whisper.fingerprint}+{self._hearing.acoustic.fingerprint}"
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

    def transcribe(
        self, audio: Audio, vocabulary: Sequence[str] = (), classic: bool = False
    ) -> Transcript | None:
        """Free speech, as it was said. None if nobody spoke."""
        context = " ".join([", ".join(vocabulary) + "."] * bool(vocabulary) + [_LEARNER_STYLE])
        with self._busy:
            parts = speech_in(audio)
            if classic:
                heard = classic_evidence(self._hearing, audio, parts) if parts else None
                text = " ".join(word.text for word in heard.words) if heard else ""
            else:
                text = " ".join(
                    with_heard_endings(self._hearing.hear(stretch, context), stretch.spelling)
                    for stretch in self._hearing.stretches(parts)
                )
            pauses, seconds = pauses_and_length(audio)
        said = without_fillers(text)
        if not (words := sum(bool(as_written(piece)) for piece in said.split())):
            return None
        delivery = Delivery.of(words, round(seconds, 2), pauses, count_fillers(text))
        unfinished = trails_off(text)
        said = said.rstrip(".…") if unfinished else said  # the next take goes on from here
        return Transcript(text=said, delivery=delivery, unfinished=unfinished)

    def time_words(self, audio: Audio, text: str) -> list[tuple[float, float]]:
        """Start and end of each piece of a short text that `audio` is known to say."""
        words = [[way.phones for way in one.ways[:1]] for one in expect(text.split(), lexicon())]
        frames = self._hearing.calibration.frames(
            self._hearing.acoustic.frames(audio.resampled()).states
        )
        chances = log_softmax(frames[:, : SILENCE + 1])
        placements = iter(align_phones(chances, [one for one in words if one]).placements)
        times, end = [], 0
        for one in words:
            start, end = ((placed := next(placements)).start, placed.end) if one else (end, end)
            times.append((round(start * FRAME_SECONDS, 2), round(end * FRAME_SECONDS, 2)))
        return times
