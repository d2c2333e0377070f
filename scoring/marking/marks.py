"""Settle what was said in one stretch of speech, from the audio's own evidence."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from scoring.delivery.pace import FILLERS
from scoring.marking.acoustics import letter_chain, phone_chain, spell
from scoring.marking.align import Alignment, align
from scoring.marking.asides import is_other_text
from scoring.marking.calibration import Calibration, Judgement, WordJudgement
from scoring.marking.faults import (
    Confusions,
    diagnose,
    is_propped_up,
    leaning,
    misreading,
    substitute,
)
from scoring.marking.features import Evidence, Reading
from scoring.marking.score import RISK_LIMITS, WEAK_SOUND
from scoring.phonetics.expected import Expected, Way
from scoring.phonetics.lexicon import PHONES, Lexicon, Phones, unstressed
from scoring.result import ExtraWord, SoundMark, WordFault, WordMark
from scoring.text.forms import parts_of_speech
from scoring.text.normalize import Words, as_written, bare, plain_letters

_SURELY_WRONG = 0.95
_DOUBTFUL = min(RISK_LIMITS.values())
_WHISPERS_HEAD_START = 6.0  # its free decoding is a witness too
_RIVAL_MARGIN = 2.0
_SUSPICION_COUNTS = (
    3.0  # where a recogniser had doubts, a sound 20% likely to be wrong marks its word
)
_SURE_TOKEN = -0.2


@dataclass(frozen=True)
class Marked:
    marks: list[WordMark]
    added: list[ExtraWord]
    repeated: list[str]
    other_text: bool
    pronunciation: float
    fluency: float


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
        """`hear` is Whisper's free decoding. It is called only if it could change something."""
        frames = self.calibration.frames(evidence.states, evidence.encoder)
        reading = Reading(evidence, frames, self.lexicon)
        if not reading.checked:
            reading = Reading(evidence := self._with_guesses(evidence), frames, self.lexicon)
        judgement = self.calibration.judge(reading, self.is_lone_word)
        strays = any(reading.between(gap) for gap in range(len(pieces) + 1))
        doubtful = strays or max(one.risk for one in judgement.words.values()) >= _DOUBTFUL
        heard = hear().split() if doubtful else list(pieces)
        alignment = align(pieces, heard, self.lexicon)
        if (forced := _forgiving_spelling(pieces, heard, alignment, evidence)) != evidence.forced:
            reading = Reading(replace(evidence, forced=forced), frames, self.lexicon)
            judgement = self.calibration.judge(reading, self.is_lone_word)
        marks = [
            self._mark_word(reading, judgement, word, _witness(alignment, word, heard), offset)
            for word in range(len(pieces))
        ]
        repeats = _repeats(reading)
        added = _supported_extras(alignment, reading, repeats)
        for extra in list(added):
            if extra.before < len(pieces) and is_propped_up(reading.ways[extra.before], extra.text):
                added.remove(extra)
                marks[extra.before] = _with_a_vowel_in_front(marks[extra.before])
        other_text = is_other_text(
            [way.words for way in reading.ways],
            list(map(as_written, heard)),
            spell(evidence.letters, evidence.alphabet),
        )
        return Marked(
            marks,
            added,
            list(repeats.values()),
            other_text,
            judgement.pronunciation,
            judgement.fluency,
        )

    def _with_guesses(self, evidence: Evidence) -> Evidence:
        """Where no word is in the dictionary, their letters are all that there is to go by."""
        usual = (one.ways[0].words for one in evidence.expected)
        guesses = [Expected((Way(words, self._sounds(words)[0]),)) for words in usual]
        return replace(evidence, expected=guesses)

    def _mark_word(
        self, reading: Reading, judgement: Judgement, word: int, witness: str | None, offset: float
    ) -> WordMark:
        """`witness` is what Whisper heard instead: "" for nothing, None for the word itself."""
        start, end = reading.seconds(word, offset)
        way, is_placed = reading.ways[word], bool(reading.phones.placements[word].chain)
        if not (judged := judgement.words.get(word)):
            return WordMark(
                start=start, end=end, score=None, risk=float(not is_placed), absent=not is_placed
            )
        score, risk, fault = judged.score, judged.risk, None
        # Learners miss long words more often, but length is no fault of this reader's. And the
        # recognisers' doubts about a name are about its spelling.
        is_name = reading.evidence.expected[word].is_name
        is_heard = is_name or reading.was_recognised(word)
        if is_placed and not self.is_lone_word and (is_heard or witness is None):
            risk = min(risk, judged.worst_fault * (1 if is_heard else _SUSPICION_COUNTS))
            score = max(score, 100 * (1 - risk))
        # Whisper fills in a small word, or a repeated line, that it expects.
        if not is_placed and (
            witness is not None or len(way.phones) > 2 or _is_in_a_gap(reading, word)
        ):
            score, risk = min(score, 10.0), max(risk, _SURELY_WRONG)
        if is_placed and (fault := misreading(reading, word, risk)):
            score, risk = min(score, 45.0), max(risk, fault.sureness)
        rival = self._rival(reading, word, witness) if risk >= _DOUBTFUL and not fault else None
        rival_words = tuple(part for piece in (rival or "").split() for part in as_written(piece))
        if is_placed and not fault and all(map(self.lexicon.stressed, way.words)):
            nearest = min(
                self._sounds(rival_words), key=partial(Levenshtein.distance, unstressed(way.phones))
            )
            fault = diagnose(reading, word, judged, nearest, self.confusions)
        unheard = (
            not is_placed
            or witness == ""
            or (witness is not None and risk > 0.9 and score < 30 and not fault)
        )
        is_spelled = is_placed and fault and len(reading.spelled(word)) > 1
        is_absent = unheard and not rival and not is_spelled
        return WordMark(
            start=start,
            end=end,
            score=round(score, 1),
            risk=round(risk, 3),
            absent=is_absent,
            is_unread=is_absent and round(risk, 3) >= _SURELY_WRONG,
            rival=rival,
            rival_is_sure=bool(rival)
            and (bool(fault) or _spelled_alike(reading, word, rival_words)),
            fault=fault,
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
        marks = []
        for at, phone in enumerate(reading.ways[word].phones):
            score, said, leans_to = float(judged.sound_scores[at]), None, None
            if word not in reading.rival_gains:
                score = min(score, 100 * (1 - risk))
            elif (
                fault
                and fault.at == at
                and fault.kind in ("swapped", "reading")
                and risk >= _DOUBTFUL
            ):
                score, said = min(score, 40.0) if fault.kind == "reading" else score, fault.said
            elif score < WEAK_SOUND:
                said = substitute(reading, word, at, self.confusions)[1]
            else:
                leans_to = leaning(reading, word, at, self.confusions)
            marks.append(
                SoundMark(phone=phone, score=round(score, 1), said=said, leans_to=leans_to)
            )
        return marks

    def _rival(self, reading: Reading, word: int, witness: str | None) -> str | None:
        """Another word that fits the audio better than the target does."""
        spelled = reading.spelled(word)
        candidates = {}
        if witness != "" and reading.phones.placements[word].chain:
            for phones in _likeliest_changes(reading, word):
                alike = filter(self._is_everyday_word, self.lexicon.words_sounding(phones))
                if nearest := min(alike, key=partial(Levenshtein.distance, spelled), default=""):
                    candidates[nearest] = -_RIVAL_MARGIN
            if len(spelled) > 2 and parts_of_speech(spelled):
                candidates[spelled] = -_RIVAL_MARGIN
        if witness:
            candidates[witness] = _WHISPERS_HEAD_START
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
                    support[text] = gain + _RIVAL_MARGIN * (text == witness)
        return max(support, key=support.__getitem__, default=None)

    def _is_everyday_word(self, word: str) -> bool:
        return len(word) > 2 and self.is_common(word) and bool(parts_of_speech(word))

    def _sounds(self, words: Words) -> list[Phones]:
        if len(words) == 1:
            return self.lexicon.pronunciations(words[0])
        return [sum((self.lexicon.pronunciations(word)[0] for word in words), ())]


def _with_a_vowel_in_front(mark: WordMark) -> WordMark:
    fault = WordFault(kind="added", at=0, said="EH", sureness=0.8)
    changes = {"fault": fault, "risk": max(mark.risk, fault.sureness), "rival": None}
    return mark.model_copy(update=changes | {"score": mark.score and min(mark.score, 60.0)})


def _witness(alignment: Alignment, word: int, heard: Sequence[str]) -> str | None:
    if not alignment.pieces[word].errors:
        return None
    text = alignment.heard_for(word, heard)
    began_a_sentence = text.istitle() and text != "I" and parts_of_speech(text.lower())
    return text.lower() if began_a_sentence else text


def _is_in_a_gap(reading: Reading, word: int) -> bool:
    return sum(not one.chain for one in reading.phones.placements[max(0, word - 1) : word + 2]) > 1


def _spelled_alike(reading: Reading, word: int, words: Words) -> bool:
    near = " ".join([reading.between(word), reading.spelled(word), reading.between(word + 1)])
    return fuzz.partial_ratio("".join(words), near.replace(" ", "")) >= 65


def _likeliest_changes(reading: Reading, word: int) -> list[Phones]:
    phones, gains = unstressed(reading.ways[word].phones), reading.rival_gains[word]
    places = [
        divmod(int(flat), gains.shape[1]) for flat in (-gains).argsort(axis=None, kind="stable")[:6]
    ]
    return [phones[:at] + PHONES[column : column + 1] + phones[at + 1 :] for at, column in places]


def _repeats(reading: Reading) -> dict[int, str]:
    """By gap: the words beside it that were said, or begun, once more there."""
    words, found = [" ".join(way.words) for way in reading.ways], {}
    for gap in range(reading.count + 1):
        stray = " ".join(dict.fromkeys(reading.between(gap).split()))
        beside = [
            " ".join(words[max(0, gap + n) : gap] if n < 0 else words[gap : gap + n])
            for n in (1, -1, 2, -2, 3, -3)
        ]
        likeness = [fuzz.ratio(stray, text) if stray else 0 for text in beside]
        if max(likeness) >= 65 or (len(stray) > 1 and beside[0].startswith(stray)):
            found[gap] = beside[int(np.argmax(likeness))]
    return found


def _supported_extras(
    alignment: Alignment, reading: Reading, repeats: Collection[int]
) -> list[ExtraWord]:
    extras = []
    for before, group in groupby(alignment.added, key=lambda extra: extra.before):
        if not {before - 1, before, before + 1}.isdisjoint(repeats):
            continue
        room = len(reading.between(before).replace(" ", ""))
        for extra in group:
            if extra.word not in FILLERS and room >= 0.6 * len(extra.word):
                extras.append(
                    ExtraWord(text="I" if extra.word == "i" else extra.word, before=before)
                )
                room -= round(0.6 * len(extra.word))
    return extras


def _forgiving_spelling(
    pieces: Sequence[str], heard: Sequence[str], alignment: Alignment, evidence: Evidence
) -> list[Sequence[float]]:
    """Whisper's chances again, for where it heard the right word written another way."""
    forced = []
    for piece, match, chances in zip(pieces, alignment.pieces, evidence.forced, strict=True):
        written = " ".join(heard[at] for at in match.heard)
        is_respelled = not match.errors and plain_letters(bare(written)) != plain_letters(
            bare(piece)
        )
        forced.append([max(chance, _SURE_TOKEN) for chance in chances] if is_respelled else chances)
    return forced
