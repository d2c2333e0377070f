"""Accuracy, clarity and the problem words, from either kind of evidence."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import fmean
from typing import Any

from scoring.marking.align import align
from scoring.phonetics.lexicon import Lexicon, Phones, unstressed
from scoring.result import (
    SCORER_VERSION,
    CalibratedEvidence,
    ClassicEvidence,
    Problem,
    Score,
    Slip,
    SoundResult,
    Strictness,
    WordFault,
    WordMark,
    WordResult,
)
from scoring.text.normalize import as_written, bare, plain_letters
from scoring.text.spelling import letter_spans, with_stress
from scoring.text.written import readings_of

CLASSIC_UNCLEAR_BELOW = 0.6
WEAK_SOUND = 65.0  # a sound's score below which it counts as a failure
RISK_LIMITS: dict[Strictness, float] = {"gentle": 0.8, "normal": 0.6, "strict": 0.4}
_AMONG_OTHER_VOICES = 0.97
FLAWLESS = 0.98
EXCELLENT = 90  # a headline, or a word's score


def score(
    target: str,
    evidence: ClassicEvidence | CalibratedEvidence,
    lexicon: Lexicon,
    strictness: Strictness = "normal",
) -> Score:
    if isinstance(evidence, ClassicEvidence):
        return _classic(target.split(), evidence, lexicon)
    result = _calibrated(target.split(), evidence, RISK_LIMITS[strictness])
    is_clean = result.headline >= EXCELLENT and not any(
        one.problem or one.fault for one in result.words
    )
    if is_clean or not evidence.other_voices:
        return result
    result = _calibrated(target.split(), evidence, _AMONG_OTHER_VOICES)
    words = [one if one.problem else one.model_copy(update={"fault": None}) for one in result.words]
    return result.model_copy(update={"other_voices": True, "words": words})


def total_with_errors(wrong: float, words: int) -> float:
    """From 0 to 1, for a good accent. The experts marked no such reading, so this rule is ours."""
    return FLAWLESS - 0.1 * min(1, wrong) - 0.6 * wrong / words


def _totals(errors: int, length: int, confidences: Sequence[float]) -> dict[str, Any]:
    # A stored target with no English word has no length, and can still be scored again.
    accuracy = max(0.0, 100 * (1 - errors / max(length, 1)))
    clarity = 100 * fmean(confidences or [0.0])
    totals = {"accuracy": accuracy, "clarity": clarity, "combined": 0.7 * accuracy + 0.3 * clarity}
    return {name: round(value, 1) for name, value in totals.items()}


def _classic(pieces: list[str], evidence: ClassicEvidence, lexicon: Lexicon) -> Score:
    heard = evidence.words
    texts = [word.text for word in heard]
    alignment = align(pieces, texts, lexicon)
    words = []
    for at, (piece, match) in enumerate(zip(pieces, alignment.pieces, strict=True)):
        against = [heard[index] for index in match.heard]
        if not against:
            words.append(WordResult(text=piece, problem="missing" if match.words else None))
            continue
        confidence = min(word.confidence for word in against)
        problem: Problem | None = "unclear" if confidence < CLASSIC_UNCLEAR_BELOW else None
        words.append(
            WordResult(
                text=piece,
                start=against[0].start,
                end=against[-1].end,
                confidence=confidence,
                problem="substituted" if match.errors else problem,
                heard=alignment.heard_for(at, texts),
            )
        )
    errors = sum(match.errors for match in alignment.pieces) + len(alignment.added)
    length = sum(len(match.words) for match in alignment.pieces)
    return Score(
        method="classic",
        scorer_version=SCORER_VERSION,
        heard=" ".join(word.text for word in heard),
        words=words,
        added=[extra.word for extra in alignment.added],
        **_totals(errors, length, [word.confidence for word in heard]),
    )


def _slip(fault: WordFault | None, phones: Phones) -> Slip | None:
    if not fault or fault.kind not in ("swapped", "dropped", "ending"):
        return None
    return Slip(phone=phones[fault.at], said=fault.said, final=fault.at == len(phones) - 1)


def _sound_results(piece: str, mark: WordMark) -> list[SoundResult]:
    word, phones = bare(piece), tuple(one.phone for one in mark.sounds)
    # Digits and short forms have no letters for their sounds.
    is_spelled = (
        "".join(as_written(word)) == re.sub("[^a-z']", "", plain_letters(word)) and len(word) < 40
    )
    spans = (
        [(piece.index(word) + a, piece.index(word) + b) for a, b in letter_spans(word, phones)]
        if is_spelled
        else []
    )
    return [
        SoundResult(
            phone=phone, score=one.score, said=one.said, leans_to=one.leans_to, letters=span
        )
        for phone, one, span in zip_longest(unstressed(phones), mark.sounds, spans)
    ]


def _settle(piece: str, mark: WordMark | None, limit: float) -> WordResult:
    if mark is None:
        return WordResult(text=piece)
    marked, sounds = mark.risk >= limit, _sound_results(piece, mark)
    phones = tuple(one.phone for one in mark.sounds)
    stress = with_stress(bare(piece), phones) if sounds and sounds[0].letters else None
    if marked and mark.absent:
        return WordResult(
            text=piece, score=mark.score, problem="missing", sounds=sounds, stress=stress
        )
    return WordResult(
        text=piece,
        start=mark.start,
        end=mark.end,
        confidence=None if mark.score is None else round(1 - mark.risk, 3),
        score=mark.score,
        problem=("substituted" if mark.rival else "unclear") if marked else None,
        heard=mark.rival if marked and mark.rival else bare(piece),
        heard_is_sure=mark.rival_is_sure if marked and mark.rival else not mark.may_be_misheard,
        slip=_slip(mark.fault, unstressed(phones)) if marked else None,
        fault=mark.fault if marked or (mark.fault and mark.fault.sureness >= limit) else None,
        sounds=sounds,
        stress=stress,
        is_british=mark.is_british and not marked,
    )


def _calibrated(pieces: list[str], evidence: CalibratedEvidence, limit: float) -> Score:
    words = [_settle(*pair, limit) for pair in zip(pieces, evidence.marks, strict=True)]
    lengths = [len(ways[0]) for ways in readings_of(pieces)]
    errors = len(evidence.added) + sum(
        length if word.problem == "missing" else word.problem == "substituted"
        for word, length in zip(words, lengths, strict=True)
    )
    heard = [
        [extra.text for extra in evidence.added if extra.before == at]
        for at in range(len(words) + 1)
    ]
    for word, place in zip(words, heard, strict=False):
        if word.problem != "missing":
            place.append(word.text.replace(bare(word.text), word.heard or word.text, 1))
    return Score(
        method="calibrated",
        scorer_version=SCORER_VERSION,
        repeated=evidence.repeated,
        heard=" ".join(text for place in heard for text in place),
        pronunciation=evidence.pronunciation,
        fluency=evidence.fluency,
        words_per_minute=None if evidence.other_text else evidence.words_per_minute,
        other_text=evidence.other_text,
        words=words,
        added=[extra.text for extra in evidence.added],
        **_totals(errors, sum(lengths), [w.confidence for w in words if w.confidence is not None]),
    )


def worst_first(words: Sequence[WordResult]) -> list[int]:
    """The indexes of the problem words. Without word scores, errors come before unclear words."""

    def rank(index: int) -> tuple[float, float]:
        word = words[index]
        badness = word.score if word.score is not None else float(word.problem == "unclear")
        return badness, word.confidence or 0.0

    return sorted((index for index, word in enumerate(words) if word.problem), key=rank)
