"""Settle what was said in one stretch of speech, from the audio's own evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from scoring.marking.acoustics import letter_chain, phone_chain, spell
from scoring.marking.align import Alignment, align
from scoring.marking.asides import is_far_from, is_other_text
from scoring.marking.calibration import Calibration, Judgement, WordJudgement
from scoring.marking.extras import repeats_in, supported_extras
from scoring.marking.faults import (
    Confusions,
    diagnose,
    is_unlike,
    leaning,
    misreading,
    substitute,
    with_plain_slips,
)
from scoring.marking.features import Evidence, Reading
from scoring.marking.score import RISK_LIMITS, WEAK_SOUND
from scoring.marking.trellis import Scores
from scoring.phonetics.expected import WEAK_WORDS, Expected, Way
from scoring.phonetics.lexicon import PHONES, Lexicon, Phones, unstressed
from scoring.result import ExtraWord, SoundMark, WordFault, WordMark
from scoring.text.forms import parts_of_speech
from scoring.text.normalize import Words, as_written

_SURELY_WRONG = 0.95
_DOUBTFUL = min(RISK_LIMITS.values())
_WHISPERS_HEAD_START = 6.0  # its free decoding is a witness too
_RIVAL_MARGIN = 2.0
_RIVALS = (*PHONES, "")
_SHORT_WORDS = frozenset("i me my us no so go up if by ok".split())


@dataclass(frozen=True)
class Marked:
    marks: list[WordMark]
    added: list[ExtraWord]
    repeated: list[str]
    other_text: bool
    pronunciation: float
    fluency: float
    impression: float
    other_voices: bool


@dataclass(frozen=True)
class Marker:
    calibration: Calibration
    lexicon: Lexicon
    confusions: Confusions
    is_common: Callable[[str], bool]
    is_lone_word: bool

    def mark(
        self, pieces: Sequence[str], evidence: Evidence, hear: Callable[[], str], offset: float
    ) -> Marked:
        """`hear` is Whisper's free decoding. It is slow, and changes no word's or sound's score.

        So it is asked only about an extra word, or another word or sentence altogether.
        """
        frames = self.calibration.frames(evidence.states, evidence.encoder)
        reading = Reading(evidence, frames, self.lexicon)
        if not reading.checked:
            reading = Reading(evidence := self._with_guesses(evidence), frames, self.lexicon)
        judgement = self.calibration.judge(reading, self.is_lone_word)
        judgement = with_plain_slips(judgement, reading, self.lexicon)
        other_voices, repeats = judgement.other_voices >= 0.5, repeats_in(reading)
        target, spelled = (
            [way.words for way in reading.ways],
            spell(evidence.letters, evidence.alphabet),
        )
        alignment = align(pieces, heard := spelled.split(), self.lexicon)
        extras = [] if other_voices else supported_extras(alignment, reading, judgement, repeats)
        is_asked = (
            any(self._is_a_word(one.text.lower()) for one in extras)
            or (is_far_from(target, spelled) and fmean(map(self._is_a_word, heard)) > 0.6)
            or _has_another_word(reading, judgement)
        )
        if is_asked:
            alignment = align(pieces, heard := hear().split(), self.lexicon)
        other_text = is_asked and is_other_text(target, list(map(as_written, heard)), spelled)
        if other_text:
            judgement = _without_chance_matches(judgement, alignment)
        witnesses = [
            {text: _WHISPERS_HEAD_START if is_asked else -_RIVAL_MARGIN}
            if text and (is_asked or all(map(self._is_a_word, text.lower().split())))
            else {}
            for text in (_witness(alignment, word, heard) for word in range(len(pieces)))
        ]
        return Marked(
            [self._mark_word(reading, judgement, *pair, offset) for pair in enumerate(witnesses)],
            supported_extras(alignment, reading, judgement, repeats)
            if is_asked and not other_voices
            else [],
            [] if other_voices else list(repeats.values()),
            other_text,
            judgement.pronunciation,
            judgement.fluency,
            judgement.impression,
            other_voices,
        )

    def _with_guesses(self, evidence: Evidence) -> Evidence:
        """Where no word is in the dictionary, their letters are all that there is to go by."""
        usual = (one.ways[0].words for one in evidence.expected)
        guesses = [Expected((Way(words, self._sounds(words)[0]),)) for words in usual]
        return replace(evidence, expected=guesses)

    def _mark_word(
        self,
        reading: Reading,
        judgement: Judgement,
        word: int,
        witness: dict[str, float],
        offset: float,
    ) -> WordMark:
        """`witness` is what a recogniser heard instead, if anything, with its head start."""
        start, end = reading.seconds(word, offset)
        way, is_placed = reading.ways[word], bool(reading.phones.placements[word].chain)
        if not (judged := judgement.words.get(word)):
            return WordMark(
                start=start, end=end, score=None, risk=float(not is_placed), absent=not is_placed
            )
        score, risk, fault = judged.score, judged.risk, None
        # The fit saw no reading that stopped half-way.
        if not is_placed and (len(way.phones) > 2 or _is_in_a_gap(reading, word)):
            score, risk = min(score, 10.0), max(risk, _SURELY_WRONG)
        # Nor "gonna", or a piece of several words, where spelling or length alone looks like a fault.
        if is_placed and (way.is_run_together or len(way.words) > 1):
            any_sound = 1 - float(np.prod(1 - judged.faulty))
            risk = min(risk, max(any_sound, judged.added.max(), judged.absent))
        if is_placed and risk >= _DOUBTFUL:
            fault = misreading(reading, word, risk)
        rival = self._rival(reading, word, witness) if risk >= _DOUBTFUL and not fault else None
        rival_words = tuple(part for piece in (rival or "").split() for part in as_written(piece))
        nearest = min(
            self._sounds(rival_words), key=partial(Levenshtein.distance, unstressed(way.phones))
        )
        is_another_word = witness.get(rival or "", 0) > 0 and is_unlike(way, nearest)
        is_known = all(map(self.lexicon.stressed, way.words))
        if is_placed and is_known and not (fault or is_another_word):
            fault = diagnose(reading, word, judged, nearest, self.confusions)
        is_borne_out = (
            _spelled_alike(reading, word, rival_words)
            if rival in witness
            else bool(fault)
            and max(_likeness(reading, word, one) for one in (way.words, rival_words)) >= 65
        )
        is_absent = (not is_placed or judged.absent >= 0.5) and not rival
        return WordMark(
            start=start,
            end=end,
            score=round(score, 1),
            risk=round(risk, 3),
            absent=is_absent,
            is_unread=is_absent and round(risk, 3) >= _SURELY_WRONG,
            rival=rival,
            rival_is_sure=bool(rival) and is_borne_out,
            fault=fault,
            is_british=way.is_british,
            sounds=self._sound_marks(reading, word, judged, fault, risk),
        )

    def _sound_marks(
        self,
        reading: Reading,
        word: int,
        judged: WordJudgement,
        fault: WordFault | None,
        risk: float,
    ) -> list[SoundMark]:
        marks, is_placed = [], word in reading.rival_gains
        for at, phone in enumerate(reading.ways[word].phones):
            score, said, leans_to = float(judged.sound_scores[at]), None, None
            if (
                fault
                and fault.at == at
                and fault.kind in ("swapped", "reading")
                and risk >= _DOUBTFUL
            ):
                score, said = min(score, 40.0) if fault.kind == "reading" else score, fault.said
            elif is_placed and score < WEAK_SOUND:
                said = substitute(reading, word, at, self.confusions)[1]
            elif is_placed:
                leans_to = leaning(reading, word, at, self.confusions)
            nearer_to = self._nearer_to(phone, np.maximum(judged.contrasts[at], judged.by_ear[at]))
            marks.append(
                SoundMark(
                    phone=phone,
                    score=round(score, 1),
                    said=said,
                    leans_to=leans_to,
                    nearer_to=nearer_to,
                )
            )
        return marks

    def _nearer_to(self, phone: str, chances: Scores) -> list[str]:
        """Its usual rivals and its likeliest one, each where that is likelier than the sound itself."""
        order = np.argsort(-chances, kind="stable")
        name = phone.rstrip("012")
        return [
            _RIVALS[at]
            for at in order
            if chances[at] >= 0.5
            and _RIVALS[at] != name
            and (at == order[0] or (name, _RIVALS[at] or None) in self.confusions)
        ]

    def _rival(self, reading: Reading, word: int, witness: dict[str, float]) -> str | None:
        """Another word that fits the audio better than the target does."""
        spelled = reading.spelled(word)
        candidates = {}
        if reading.phones.placements[word].chain:
            for phones in _likeliest_changes(reading, word):
                alike = filter(self._is_everyday_word, self.lexicon.words_sounding(phones))
                if nearest := min(alike, key=partial(Levenshtein.distance, spelled), default=""):
                    candidates[nearest] = -_RIVAL_MARGIN
            if len(spelled) > 2 and parts_of_speech(spelled):
                candidates[spelled] = -_RIVAL_MARGIN
        candidates |= witness
        target = {unstressed(way.phones) for way in reading.evidence.expected[word].ways}
        support = {}
        for text, head_start in candidates.items():
            words = tuple(part for piece in text.split() for part in as_written(piece))
            if words and self._sounds(words)[0] not in target:
                by_phones = max(
                    reading.phones.gain(word, phone_chain(way)) for way in self._sounds(words)
                )
                letters = letter_chain(" ".join(words), reading.evidence.alphabet)
                if (gain := by_phones + reading.letters.gain(word, letters)) + head_start > 0:
                    support[text] = gain + _RIVAL_MARGIN * (text in witness)
        return max(support, key=support.__getitem__, default=None)

    def _is_a_word(self, text: str) -> bool:
        return (
            text in WEAK_WORDS
            or text in _SHORT_WORDS
            or (
                len(text) > 2
                and text in self.lexicon
                and (self.is_common(text) or bool(parts_of_speech(text)))
            )
        )

    def _is_everyday_word(self, word: str) -> bool:
        return len(word) > 2 and self.is_common(word) and bool(parts_of_speech(word))

    def _sounds(self, words: Words) -> list[Phones]:
        if len(words) == 1:
            return self.lexicon.pronunciations(words[0])
        return [sum((self.lexicon.pronunciations(word)[0] for word in words), ())]


def _witness(alignment: Alignment, word: int, heard: Sequence[str]) -> str | None:
    if not alignment.pieces[word].errors:
        return None
    text = alignment.heard_for(word, heard)
    began_a_sentence = text.istitle() and text != "I" and parts_of_speech(text.lower())
    return text.lower() if began_a_sentence else text


def _letters_at(reading: Reading, word: int) -> str:
    """All that its neighbours leave, as another word may be longer than its place."""
    return reading.between(word, words=1).replace(" ", "")


def _likeness(reading: Reading, word: int, words: Words) -> float:
    return fuzz.ratio(_letters_at(reading, word), "".join(words))


def _has_another_word(reading: Reading, judgement: Judgement) -> bool:
    """One word with little of its letters, in a reading that is clear otherwise."""
    doubtful = [word for word, one in judgement.words.items() if one.risk >= _DOUBTFUL]
    return len(doubtful) <= 2 and any(
        len(_letters_at(reading, word)) > 1
        and _likeness(reading, word, reading.ways[word].words) < 45
        for word in doubtful
    )


def _without_chance_matches(judgement: Judgement, alignment: Alignment) -> Judgement:
    """A small word can be found in any sentence."""
    words = {
        word: replace(one, score=0, risk=1) if alignment.pieces[word].errors else one
        for word, one in judgement.words.items()
    }
    return replace(judgement, words=words)


def _is_in_a_gap(reading: Reading, word: int) -> bool:
    return sum(not one.chain for one in reading.phones.placements[max(0, word - 1) : word + 2]) > 1


def _spelled_alike(reading: Reading, word: int, words: Words) -> bool:
    return fuzz.partial_ratio("".join(words), _letters_at(reading, word)) >= 65


def _likeliest_changes(reading: Reading, word: int) -> list[Phones]:
    phones, gains = unstressed(reading.ways[word].phones), reading.rival_gains[word]
    places = [
        divmod(int(flat), gains.shape[1]) for flat in (-gains).argsort(axis=None, kind="stable")[:6]
    ]
    return [phones[:at] + PHONES[column : column + 1] + phones[at + 1 :] for at, column in places]
