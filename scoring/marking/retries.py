"""A retry or a drill knows which mistake is in question, and decides between that and the word.

With no such knowledge a fluent near miss is forgiven, as the experts forgive it.
"""

from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from scoring.marking.score import RISK_LIMITS, WEAK_SOUND, total_with_errors
from scoring.phonetics.lexicon import Lexicon, unstressed
from scoring.result import CalibratedEvidence, Contrast, FaultKind, WordFault, WordMark, WordResult

_MARKED_FOR_ALL = max(RISK_LIMITS.values())
_EVEN_CHANCE = 0.3  # of a fault that is rare otherwise, but has just been made


def contrast_of(word: WordResult, index: int) -> list[Contrast]:
    """The word's own fault, if it has one, for when it is piece `index` of a text."""
    if not ((fault := word.fault) and word.sounds):
        return []
    phone = word.sounds[min(fault.at, len(word.sounds) - 1)].phone
    said = "" if fault.kind in ("dropped", "ending") else fault.said
    return [Contrast(word=index, phone=phone, said=said, kind=fault.kind)]


def contrast_between(word: str, other: str, index: int, lexicon: Lexicon) -> list[Contrast]:
    """For a minimal pair."""
    phones, theirs = (lexicon.pronunciations(one.lower())[0] for one in (word, other))
    return [
        Contrast(
            word=index,
            phone=phones[edit.src_pos],
            said=theirs[edit.dest_pos] if edit.tag == "replace" else "",
        )
        for edit in Levenshtein.editops(phones, theirs)
        if edit.tag != "insert"
    ]


def _as_its_sentence_reads(mark: WordMark, contrast: Contrast) -> WordMark:
    """A heteronym said on its own is placed in whichever of its readings fits."""
    phones = unstressed(tuple(one.phone for one in mark.sounds))
    if contrast.kind != "reading" or contrast.phone in phones or contrast.said not in phones:
        return mark
    sounds, at = list(mark.sounds), phones.index(contrast.said)
    wanted = sounds[at].phone.replace(phones[at], contrast.phone)
    sounds[at] = sounds[at].model_copy(update={"phone": wanted, "nearer_to": [phones[at]]})
    return mark.model_copy(update={"sounds": sounds})


def _made_again(mark: WordMark, contrast: Contrast) -> WordFault | None:
    if contrast.kind in ("added", "stress"):
        fault = mark.fault
        is_same = fault and fault.kind == contrast.kind and fault.sureness >= _EVEN_CHANCE
        return fault if is_same else None
    for at, phone in enumerate(unstressed(tuple(one.phone for one in mark.sounds))):
        rivals = mark.sounds[at].nearer_to if phone == contrast.phone else []
        if found := [one for one in rivals if contrast.said in (one, None)]:
            kind: FaultKind = "swapped" if found[0] else "dropped"
            kind = contrast.kind if contrast.kind in ("ending", "reading") else kind
            return WordFault(kind=kind, at=at, said=found[0] or None, sureness=_MARKED_FOR_ALL)
    return None


def _marked(mark: WordMark, fault: WordFault) -> WordMark:
    sounds = list(mark.sounds)
    if fault.kind not in ("added", "stress"):
        weak = min(sounds[fault.at].score, WEAK_SOUND - 15)
        sounds[fault.at] = sounds[fault.at].model_copy(update={"score": weak, "said": fault.said})
    changes = {
        "risk": max(mark.risk, _MARKED_FOR_ALL),
        "score": min(mark.score or 0, 60.0),
        "fault": fault.model_copy(update={"sureness": max(fault.sureness, _MARKED_FOR_ALL)}),
    }
    return mark.model_copy(update={**changes, "sounds": sounds})


def held_to(evidence: CalibratedEvidence, contrasts: Iterable[Contrast]) -> CalibratedEvidence:
    marks, wrong = list(evidence.marks), set()
    for one in contrasts:
        mark = marks[one.word] if one.word < len(marks) else None
        mark = mark and _as_its_sentence_reads(mark, one)
        if mark and not mark.absent and (fault := _made_again(mark, one)):
            marks[one.word] = _marked(mark, fault)
            wrong.add(one.word)
    if not wrong:
        return evidence
    most = round(100 * total_with_errors(len(wrong), sum(map(bool, marks))), 1)
    return evidence.model_copy(
        update={"marks": marks, "pronunciation": min(evidence.pronunciation, most)}
    )
