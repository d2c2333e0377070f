"""Listening: from a recording to evidence, and from evidence to a score."""

import threading
import uuid
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from coach.audio.calibrated import calibrated_evidence
from coach.audio.classic import classic_evidence
from coach.audio.free_speech import (
    LEARNER_STYLE,
    MarkedStretch,
    Written,
    english,
    joined,
    mark_fixed_text,
    mark_stretch,
)
from coach.audio.hearing import Hearing, Stretch, speech_in
from coach.core.dictionary import lexicon
from coach.core.feedback import Heard, Transcript
from coach.core.lazy import built_once
from coach.core.limits import require_english
from coach.tips.reading import with_tips
from scoring.delivery.filler_words import spoken_fillers
from scoring.delivery.pace import Delivery, count_fillers, trails_off, without_fillers
from scoring.marking.acoustics import FRAME_SECONDS, Matrix, align_phones
from scoring.marking.following import as_scripted
from scoring.marking.retries import held_to
from scoring.marking.score import RISK_LIMITS, score
from scoring.phonetics.expected import expect
from scoring.result import (
    SCORER_VERSION,
    Contrast,
    Provenance,
    Score,
    StoredEvidence,
    Strictness,
)
from scoring.text.forms import lemmas
from scoring.text.normalize import as_written
from speech import heap
from speech.activity import PAUSE_SECONDS, Part, microphone_advice, pauses_and_length
from speech.audio import MODEL_RATE, Audio
from speech.models.shelf import Model
from speech.pitch import track_pitch

_HELD_TAKES, _DRILL_WORDS = 16, 3
_TRIM_EVERY = 8  # scorings; the one after a trim is slower, as it gets its memory anew
OTHER_VOICES = (
    "I can hear other voices, so I am not sure about your words. "
    "Turn off the TV, or come closer to the microphone. Nothing here counts against you."
)


def score_evidence(target: str, provenance: Provenance) -> Score:
    evidence = provenance.evidence
    if evidence.method == "calibrated":
        evidence = held_to(evidence, provenance.contrasts)
    return with_tips(score(target, evidence, lexicon(), provenance.strictness))


def listening_for(contrasts: Sequence[Contrast], heard: Heard, target: str) -> Heard:
    """The same take, judged by someone who knows which mistakes are in question."""
    if not contrasts:
        return heard
    provenance = heard.provenance.model_copy(update={"contrasts": list(contrasts)})
    result = _advised(score_evidence(target, provenance), heard.score.advice)
    return Heard(result.model_copy(update={"notice": heard.score.notice}), provenance)


def _advised(result: Score, advice: str | None) -> Score:
    return result.model_copy(update={"advice": OTHER_VOICES if result.other_voices else advice})


class Listener:
    def __init__(self, whisper: Model, acoustic: Model, threads: int, lanes: int = 1) -> None:
        """It hears `lanes` recordings at a time, which bounds its memory. They share the models."""
        self.lanes, self._hearing = lanes, Hearing(whisper, acoustic, threads, lanes)
        self._busy = threading.Semaphore(lanes)
        self._is_warm, self._scorings = False, count(1)
        # Dictated takes and their words, until they are marked.
        self._held: dict[str, tuple[Audio, str]] = {}

    @built_once
    def notice(self) -> str | None:
        """Why the calibrated marks cannot be used, if they cannot."""
        if self._hearing.calibration.fits(self._hearing.whisper.signature()):
            return None
        model = self._hearing.whisper_model
        if model.is_pinned:
            return (
                "This copy of whisper-small is not the one that Sayso's marks were fitted on, so it uses "
                f"the classic rule. For better marks, delete {model.folder} and run `sayso setup`."
            )
        return (
            f"Sayso's marks were fitted on whisper-small, so with “{model.name}” "
            "it uses the classic rule. For better marks, go back to whisper-small with `sayso settings`."
        )

    @property
    def is_installed(self) -> bool:
        return self._hearing.whisper_model.is_whole() and self._hearing.acoustic_model.is_whole()

    def warm(self) -> None:
        _ = self.notice, self._hearing.acoustic, lexicon().words_sounding(())
        if not self._is_warm:  # each library's first call is its slowest
            noise = Audio(np.random.default_rng(0).normal(0, 0.1, MODEL_RATE).astype(np.float32))
            _ = track_pitch(noise), lemmas("is")
            stretch = self._hearing.stretch(Part(noise, 0, is_certain=True), not self.notice)
            if not self.notice:
                with self._busy:
                    calibrated_evidence(self._hearing, noise, [stretch], "warm up", None)
            speech_in(noise)
            self._is_warm = True

    def score(
        self,
        audio: Audio,
        target: str,
        classic: bool = False,
        strictness: Strictness = "normal",
        first_language: str | None = None,
        ready: Stretch | None = None,
    ) -> Heard | None:
        """None if nobody spoke. `ready` is its one stretch, if a live take has already heard that."""
        require_english(target)
        hearing, notice = self._hearing, None if classic else self.notice
        with self._busy:
            evidence: StoredEvidence | None
            if not (parts := [ready.part] if ready else speech_in(audio)):
                return None
            if classic or notice:
                evidence = classic_evidence(hearing, audio, parts, target)
            else:
                heard = (
                    [ready] * hearing.is_speech(ready, target)
                    if ready
                    else hearing.stretches(parts, target)
                )
                evidence = calibrated_evidence(hearing, audio, heard, target, first_language)
        if next(self._scorings) % _TRIM_EVERY == 0:
            heap.trim()
        if evidence is None:
            return None
        provenance = self._provenance(evidence, strictness, first_language)
        result = _advised(score_evidence(target, provenance), microphone_advice(audio))
        return Heard(result.model_copy(update={"notice": notice}), provenance)

    def doubt(self, audio: Audio, text: str) -> float:
        """The highest risk among its words. 0 where there are no such marks to give.

        A very short line may be a drill's, and is then held to the sounds of its last word.
        """
        if self.notice:
            return 0
        heard = self.score(audio, text)
        if not (heard and (evidence := heard.provenance.evidence).method == "calibrated"):
            return 1
        marks = [mark for mark in evidence.marks if mark]
        is_near_miss = 0 < len(marks) <= _DRILL_WORDS and any(
            one.nearer_to for one in marks[-1].sounds
        )
        return max((mark.risk for mark in marks), default=0) + RISK_LIMITS["strict"] * is_near_miss

    def _provenance(
        self, evidence: StoredEvidence, strictness: Strictness, first_language: str | None
    ) -> Provenance:
        models = self._hearing.whisper.fingerprint
        if evidence.method == "calibrated":
            models += f"+{self._hearing.acoustic.fingerprint}"
        return Provenance(
            evidence=evidence,
            strictness=strictness,
            first_language=first_language,
            scorer_version=SCORER_VERSION,
            models=models,
        )

    def transcribe(
        self, audio: Audio, vocabulary: Sequence[str] = (), classic: bool = False
    ) -> Transcript | None:
        """Free speech, as it was said. None if nobody spoke."""
        context = " ".join([", ".join(vocabulary) + "."] * bool(vocabulary) + [LEARNER_STYLE])
        with self._busy:
            parts = speech_in(audio)
            if classic:
                heard = classic_evidence(self._hearing, audio, parts) if parts else None
                text = " ".join(word.text for word in heard.words) if heard else ""
                filled = count_fillers(text)
            else:
                stretches = self._hearing.stretches(parts)
                written = english([Written.of(self._hearing, one, context) for one in stretches])
                text = " ".join(one.text for one in written)
                filled = sum(len(one.filled) for one in written)
            pauses, seconds = pauses_and_length(audio)
        said = without_fillers(text)
        if not (words := sum(bool(as_written(piece)) for piece in said.split())):
            return None
        delivery = Delivery.of(
            words, round(seconds, 2), pauses, filled + len(spoken_fillers(said.split()))
        )
        self._held = dict(
            [*self._held.items(), (name := uuid.uuid4().hex, (audio, said))][-_HELD_TAKES:]
        )
        delivery = delivery.model_copy(update={"takes": [name]})
        unfinished = trails_off(text)
        said = said.rstrip(".,…") if unfinished else said  # the next take goes on from here
        return Transcript(text=said, delivery=delivery, unfinished=unfinished)

    def _free_score(
        self, marked: Sequence[MarkedStretch], strictness: Strictness, first_language: str | None
    ) -> Heard:
        text, evidence = joined(self._hearing, marked)
        result = with_tips(score(text, evidence, lexicon(), strictness), is_free=True)
        return Heard(result, self._provenance(evidence, strictness, first_language))

    def mark_message(
        self, takes: Sequence[str], text: str, strictness: Strictness, first_language: str | None
    ) -> Score | None:
        """Dictated takes, against their words as the learner sent them. None if the sound is gone."""
        held = [one for name in takes if (one := self._held.pop(name, None))]
        if not held or len(held) < len(takes) or self.notice:
            return None
        audio = Audio(np.concatenate([one.resampled().samples for one, _ in held]))
        with self._busy:
            stretches, heard = (
                self._hearing.stretches(speech_in(audio)),
                " ".join(one for _, one in held),
            )
            marked = mark_fixed_text(self._hearing, stretches, text, heard, first_language)
        return self._free_score(marked, strictness, first_language).score if marked else None

    def hear_part(
        self, audio: Audio, start: float, first_language: str | None, script: Sequence[str]
    ) -> list[tuple[Written, MarkedStretch | None]]:
        """Some of a speech, which began `start` seconds into it. Its `script` may be empty."""
        found: list[tuple[Written, MarkedStretch | None]] = []
        for part in speech_in(audio):
            with self._busy:
                for stretch in self._hearing.stretches([replace(part, offset=part.offset + start)]):
                    written = Written.of(self._hearing, stretch, LEARNER_STYLE)
                    pieces = [] if written.is_foreign else without_fillers(written.text).split()
                    meant = as_scripted(pieces, script, lexicon())
                    found.append(
                        (written, mark_stretch(self._hearing, stretch, *meant, first_language))
                    )
            heap.trim()
        return found

    def speech(
        self,
        audio: Audio,
        parts: Sequence[tuple[Written, MarkedStretch | None]],
        strictness: Strictness,
        first_language: str | None,
    ) -> Heard | None:
        """The whole, from its parts as `hear_part` gave them. None if nobody spoke."""
        filled = [time for one in english([one for one, _ in parts]) for time in one.filled]
        if not (marked := [one for _, one in parts if one]):
            return None
        result, provenance, *_ = self._free_score(marked, strictness, first_language)
        spans = [(one.start, one.end) for one in result.words if one.start is not None and one.end]
        delivery = Delivery.of(
            len(result.words),
            round(max(0.1, spans[-1][1] - spans[0][0]) if spans else audio.seconds, 2),
            sum(after[0] - before[1] >= PAUSE_SECONDS for before, after in pairwise(spans)),
            len(filled) + len(spoken_fillers([one.text for one in result.words])),
        )
        return Heard(_advised(result, microphone_advice(audio)), provenance, delivery, filled)

    def phone_chances(self, audio: Audio) -> Matrix:
        """For each 20 ms, by wav2vec2 alone."""
        return self._hearing.chances(self._hearing.acoustic.frames(audio.resampled()))

    def hear_a_line(self, audio: Audio, will_be_scored: bool) -> tuple[Stretch, Matrix] | None:
        """With its phones' chances. None unless the speech is one stretch."""
        if len(parts := speech_in(audio)) != 1:
            return None
        stretch = self._hearing.stretch(parts[0], will_be_scored)
        return stretch, self._hearing.chances(stretch.frames)

    def time_words(self, audio: Audio, text: str) -> list[tuple[float, float]]:
        """Start and end of each piece of a short text that `audio` is known to say."""
        words = [[way.phones for way in one.ways[:1]] for one in expect(text.split(), lexicon())]
        chances = self.phone_chances(audio)
        placements = iter(align_phones(chances, [one for one in words if one]).placements)
        times, end = [], 0
        for one in words:
            start, end = ((placed := next(placements)).start, placed.end) if one else (end, end)
            times.append((round(start * FRAME_SECONDS, 2), round(end * FRAME_SECONDS, 2)))
        return times
