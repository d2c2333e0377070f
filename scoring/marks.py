"""Settle what was said in one stretch of speech, from the audio's own evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from scoring.acoustics import FRAME_SECONDS, chain_phones, letter_chain, phone_chain, spell
from scoring.align import Alignment, align
from scoring.calibration import Calibration, Judgement
from scoring.delivery import FILLERS
from scoring.features import Evidence, Reading
from scoring.lexicon import PHONES, Lexicon, Phones
from scoring.result import ExtraWord, Slip, WordMark
from scoring.score import RISK_LIMITS
from scoring.text.forms import parts_of_speech
from scoring.text.normalize import Words, as_written, bare, is_contraction, plain_letters

# The known confusions, (phone, said), each with a head start in log-likelihood.
Confusions = Mapping[tuple[str, str | None], float]

_DOUBTFUL = min(RISK_LIMITS.values())
_WHISPERS_HEAD_START = 6.0  # its free decoding is a witness too
_RIVAL_MARGIN = 2.0
_SLIP_MARGIN = 2.0
_SURE_TOKEN = -0.2


@dataclass(frozen=True)
class Marked:
    marks: list[WordMark]
    added: list[ExtraWord]
    pronunciation: float
    fluency: float


@dataclass(frozen=True)
class _Judged:
    reading: Reading
    judgement: Judgement
    owners: Sequence[int]  # for each piece, its word in the reading; "it is" may share "it's"

    @property
    def total_risk(self) -> float:
        return sum(self.judgement.risks[word] for word in self.owners)


@dataclass(frozen=True)
class Marker:
    calibration: Calibration
    lexicon: Lexicon
    confusions: Confusions
    is_common: Callable[[str], bool]

    def mark(
        self, pieces: Sequence[str], evidence: Evidence, hear: Callable[[], str], offset: float
    ) -> Marked:
        """`hear` is Whisper's free decoding. It is called only if it could change something."""
        judged = self._judge(evidence, range(len(pieces)))
        strays = any(_stray_letters(judged.reading, gap) for gap in range(len(pieces) + 1))
        doubtful = strays or max(judged.judgement.risks) >= _DOUBTFUL
        heard = hear().split() if doubtful else list(pieces)
        alignment = align(pieces, heard, self.lexicon)
        if respelled := _respell(pieces, heard, alignment, evidence):
            judged = min(judged, self._judge(*respelled), key=lambda one: one.total_risk)
        marks = []
        for index, (word, match) in enumerate(zip(judged.owners, alignment.pieces, strict=True)):
            witness = alignment.heard_for(index, heard) if match.errors else None
            if (
                witness
                and witness.istitle()
                and witness != "I"
                and parts_of_speech(witness.lower())
            ):
                witness = witness.lower()  # Whisper began its sentence there
            marks.append(self._mark_word(judged, word, witness, offset))
        added = _supported_extras(alignment, judged)
        return Marked(marks, added, judged.judgement.pronunciation, judged.judgement.fluency)

    def _judge(self, evidence: Evidence, owners: Sequence[int]) -> _Judged:
        reading = Reading(evidence, self.calibration.phone_frames(evidence.states), self.lexicon)
        return _Judged(reading, self.calibration.judge(reading), owners)

    def _mark_word(
        self, judged: _Judged, word: int, witness: str | None, offset: float
    ) -> WordMark:
        """`witness` is what Whisper heard instead: "" for nothing, None for the word itself."""
        reading, placed = judged.reading, judged.reading.phones.placements[word]
        score, risk = judged.judgement.scores[word], judged.judgement.risks[word]
        if not placed.chain and witness is not None:
            score, risk = min(score, 10.0), max(risk, 0.95)
        rival = self._rival(reading, word, witness) if risk >= _DOUBTFUL else None
        unheard = (
            not placed.chain or witness == "" or (witness is not None and risk > 0.9 and score < 30)
        )
        return WordMark(
            start=round(max(0, offset + placed.start * FRAME_SECONDS), 2),
            end=round(max(0, offset + max(placed.end, placed.start + 1) * FRAME_SECONDS), 2),
            score=round(score, 1),
            risk=round(risk, 3),
            absent=unheard and not rival,
            rival=rival,
            slip=self._slip(reading, word, rival) if risk >= _DOUBTFUL and placed.chain else None,
        )

    def _rival(self, reading: Reading, word: int, witness: str | None) -> str | None:
        """Another word that fits the audio better than the target does."""
        spelled = reading.spelled(word)
        candidates = {}
        if witness != "" and reading.phones.placements[word].chain:
            for phones in _likeliest_changes(reading, word):
                alike = filter(self._is_everyday_word, self.lexicon.words_sounding(phones))
                if nearest := min(
                    alike, key=lambda one: Levenshtein.distance(one, spelled), default=""
                ):
                    candidates[nearest] = -_RIVAL_MARGIN
            if len(spelled) > 2 and parts_of_speech(spelled):
                candidates[spelled] = -_RIVAL_MARGIN
        if witness:
            candidates[witness] = _WHISPERS_HEAD_START
        target = set(self._sounds(reading.evidence.spoken[word]))
        support = {}
        for text, head_start in candidates.items():
            words = tuple(part for piece in text.split() for part in as_written(piece))
            if words and self._sounds(words)[0] not in target:
                by_phones = max(
                    reading.phones.gain(word, phone_chain(way)) for way in self._sounds(words)
                )
                letters = letter_chain(" ".join(words), reading.evidence.alphabet)
                support[text] = head_start + by_phones + reading.letters.gain(word, letters)
        best = max(support, key=support.__getitem__, default=None)
        return best if best and support[best] > 0 else None

    def _is_everyday_word(self, word: str) -> bool:
        return len(word) > 2 and self.is_common(word) and bool(parts_of_speech(word))

    def _sounds(self, words: Words) -> list[Phones]:
        if len(words) == 1:
            return self.lexicon.pronunciations(words[0])
        return [sum((self.lexicon.pronunciations(word)[0] for word in words), ())]

    def _slip(self, reading: Reading, word: int, rival: str | None) -> Slip | None:
        """The one sound that went wrong, where the evidence points to one."""
        if any(part not in self.lexicon for part in reading.evidence.spoken[word]):
            return None  # a guessed pronunciation is no ground for advice
        phones = chain_phones(reading.phones.placements[word].chain)
        full = reading.stressed(word)
        if rival and (said := as_written(rival.replace(" ", "-"))):
            way = min(self._sounds(said), key=lambda way: Levenshtein.distance(phones, way))
            edits = list(Levenshtein.editops(phones, way))
            if len(edits) == 1 and edits[0].tag != "insert":
                at = edits[0].src_pos
                said_as = None if edits[0].tag == "delete" else way[edits[0].dest_pos]
                return Slip(
                    phone=phones[at],
                    said=said_as,
                    final=at == len(phones) - 1,
                )
            if len(edits) > max(2, len(phones) // 2) or len(edits) == 1:
                return None  # another word altogether, or an added sound
        options = [
            (gain + self.confusions[phones[at], said_as], at, said_as)
            for at, gains in enumerate(reading.rival_gains[word])
            for said_as, gain in zip((*PHONES, None), gains, strict=True)
            if full[at] and (phones[at], said_as) in self.confusions
        ]
        gain, at, said_as = max(options, key=lambda option: option[0], default=(0.0, 0, None))
        if gain < _SLIP_MARGIN:
            return None
        return Slip(phone=phones[at], said=said_as, final=at == len(phones) - 1)


def _likeliest_changes(reading: Reading, word: int) -> list[Phones]:
    phones, gains = chain_phones(reading.phones.placements[word].chain), reading.rival_gains[word]
    places = [
        divmod(int(flat), gains.shape[1]) for flat in (-gains).argsort(axis=None, kind="stable")[:6]
    ]
    return [phones[:at] + PHONES[column : column + 1] + phones[at + 1 :] for at, column in places]


def _stray_letters(reading: Reading, gap: int) -> int:
    """How many letters wav2vec2 heard between two words; gap 0 is before the first."""
    placements, evidence = reading.letters.placements, reading.evidence
    start = placements[gap - 1].end if gap else 0
    end = placements[gap].start if gap < len(placements) else len(evidence.letters)
    return len(spell(evidence.letters[start:end], evidence.alphabet).replace(" ", ""))


def _supported_extras(alignment: Alignment, judged: _Judged) -> list[ExtraWord]:
    extras = []
    for before, group in groupby(alignment.added, key=lambda extra: extra.before):
        gap = judged.owners[before] if before < len(judged.owners) else judged.reading.count
        room = _stray_letters(judged.reading, gap)
        for extra in group:
            if extra.word not in FILLERS and room >= 0.6 * len(extra.word):
                extras.append(
                    ExtraWord(text="I" if extra.word == "i" else extra.word, before=before)
                )
                room -= round(0.6 * len(extra.word))
    return extras


def _respell(
    pieces: Sequence[str], heard: Sequence[str], alignment: Alignment, evidence: Evidence
) -> tuple[Evidence, list[int]] | None:
    """The evidence again, for where Whisper heard the right word written another way.

    "95" for "ninety-five" or "it's" for "it is" must not count against the reader.
    """
    spoken: list[Words] = []
    forced: list[Sequence[float]] = []
    owners, contracted = [], None
    for piece, match, words, chances in zip(
        pieces, alignment.pieces, evidence.spoken, evidence.forced, strict=True
    ):
        written = " ".join(heard[at] for at in match.heard)
        if not match.errors and plain_letters(bare(written)) != plain_letters(bare(piece)):
            chances = [max(chance, _SURE_TOKEN) for chance in chances]
            if match.heard == contracted:
                owners.append(len(spoken) - 1)
                continue
            if len(match.heard) == 1 and is_contraction(written):
                words, contracted = as_written(written), match.heard
            else:
                words = match.words
        owners.append(len(spoken))
        spoken.append(words)
        forced.append(chances)
    if spoken == list(evidence.spoken) and forced == list(evidence.forced):
        return None
    return replace(evidence, spoken=spoken, forced=forced), owners
