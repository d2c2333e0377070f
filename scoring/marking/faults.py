"""Name what went wrong in a word: one sound, an ending, an added sound, its reading or its stress."""

from collections.abc import Mapping
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from scoring.marking.calibration import Judgement, WordJudgement
from scoring.marking.features import Reading
from scoring.phonetics.expected import WEAK_WORDS, Way
from scoring.phonetics.lexicon import PHONES, VOWELS, Lexicon, Phones, unstressed
from scoring.result import FaultKind, WordFault
from scoring.text.forms import AUXILIARIES, POSSESSIVES, lemmas, parts_of_speech

# The known confusions, (phone, said), each with a head start in log-likelihood.
Confusions = Mapping[tuple[str, str | None], float]

_SUBSTITUTE_MARGIN = 2.0
_SURELY_ADDED, _MOSTLY_WRONG = 0.7, 0.6
_IN_DOUBT = 0.3  # a word's risk
_NEARLY = 0.8  # of the likeliest fault's chance, for the sound in which a rival word differs
_WORTH_NAMING = 0.2  # the least chance at which a sound is kept as a word's likeliest fault


def with_plain_slips(judgement: Judgement, reading: Reading, lexicon: Lexicon) -> Judgement:
    """Where wav2vec2 spells "sink" for "think" and that sound alone is an "s", it is another word.

    That settles only a word on which the judges are in doubt, as experts forgive many such slips.
    """
    words = dict(judgement.words)
    for word, judged in judgement.words.items():
        if judged.risk < _IN_DOUBT or not (swap := _spelled_swap(reading, word, lexicon)):
            continue
        at, said = swap
        sure = float(judged.by_ear[at, PHONES.index(said)])
        if sure >= 0.5 and sure > judged.risk:
            most = 100 * (1 - sure / 2)
            faulty, scores = judged.faulty.copy(), judged.sound_scores.copy()
            faulty[at], scores[at] = max(faulty[at], sure), min(scores[at], most)
            words[word] = replace(
                judged, score=min(judged.score, most), risk=sure, faulty=faulty, sound_scores=scores
            )
    return replace(judgement, words=words)


def _spelled_swap(reading: Reading, word: int, lexicon: Lexicon) -> tuple[int, str] | None:
    """Where wav2vec2 spelled a word that differs by one sound: its place, and what stands there."""
    way, spelled = reading.ways[word], reading.spelled(word)
    if way.words[0] in WEAK_WORDS or not (spelled in lexicon and parts_of_speech(spelled)):
        return None
    allowed = {unstressed(one.phones) for one in reading.evidence.expected[word].ways}
    if not allowed.isdisjoint(theirs := lexicon.pronunciations(spelled)):
        return None
    edit, *more = Levenshtein.editops(unstressed(way.phones), theirs[0])
    return (edit.src_pos, theirs[0][edit.dest_pos]) if edit.tag == "replace" and not more else None


def misreading(reading: Reading, word: int, risk: float) -> WordFault | None:
    """A heteronym said in the way that its sentence rules out."""
    gain, said = reading.misreading(word)
    if gain <= 0:
        return None
    edit, *_ = Levenshtein.editops(unstressed(reading.ways[word].phones), unstressed(said))
    instead = unstressed(said)[edit.dest_pos] if edit.tag == "replace" else None
    at = min(edit.src_pos, len(reading.ways[word].phones) - 1)
    return WordFault(kind="reading", at=at, said=instead, sureness=risk)


def substitute(
    reading: Reading, word: int, at: int, confusions: Confusions
) -> tuple[bool, str | None]:
    """Whether the audio shows what stood in a sound's place, and if so what: None for nothing."""
    phone = reading.ways[word].phones[at].rstrip("012")
    options = [
        (gain + confusions.get((phone, said), -4.0), said)
        for said, gain in zip((*PHONES, None), reading.rival_gains[word][at], strict=True)
        if said is None or (said in VOWELS) == (phone in VOWELS)
    ]
    gain, said = max(options, key=lambda option: option[0])
    return (True, said) if gain >= _SUBSTITUTE_MARGIN else (False, None)


def leaning(reading: Reading, word: int, at: int, confusions: Confusions) -> str | None:
    """Experts forgive a fluent speaker's near miss, and so do the marks. Many of them show a habit."""
    phone = reading.ways[word].phones[at].rstrip("012")
    gains = zip(reading.rival_gains[word][at], PHONES, strict=False)
    gain, said = max((one for one in gains if (phone, one[1]) in confusions), default=(0, None))
    return said if gain > 0 else None


def _has_ending(way: Way, at: int) -> bool:
    """Whether the sound belongs to an -s or -ed that grammar added."""
    word = way.words[-1]
    is_last = at == len(way.phones) - 1 or (
        at == len(way.phones) - 2 and way.phones[at] in ("IH0", "AH0")
    )
    is_inflected = word.endswith("'s") or (word.endswith(("s", "ed")) and len(lemmas(word)) > 1)
    return is_last and is_inflected and word not in AUXILIARIES | POSSESSIVES | {"us", "this"}


def _of_a_rival(way: Way, rival: Phones, judged: WordJudgement) -> WordFault | None:
    """From the word that was heard instead, if it differs by one sound or by an ending."""
    phones = unstressed(way.phones)
    edits = list(Levenshtein.editops(phones, rival))
    if rival == phones[: len(rival)] and edits and _has_ending(way, len(rival)):
        return WordFault(kind="ending", at=len(phones) - 1, sureness=judged.risk)
    if len(edits) != 1:
        return None
    edit = edits[0]
    if edit.tag == "insert":
        return WordFault(
            kind="added", at=edit.src_pos, said=rival[edit.dest_pos], sureness=judged.risk
        )
    if judged.faulty[edit.src_pos] < _NEARLY * judged.faulty.max():
        return None
    # Two witnesses agree, so this is a little surer than the sound's own evidence.
    sureness = min(1.0, float(judged.faulty[edit.src_pos]) + 0.05)
    if edit.tag == "delete":
        return WordFault(kind="dropped", at=edit.src_pos, sureness=sureness)
    return WordFault(kind="swapped", at=edit.src_pos, said=rival[edit.dest_pos], sureness=sureness)


def is_unlike(way: Way, rival: Phones) -> bool:
    distance = Levenshtein.distance(unstressed(way.phones), rival)
    return bool(rival) and distance > max(2, len(way.phones) // 2)


def diagnose(
    reading: Reading, word: int, judged: WordJudgement, rival: Phones, confusions: Confusions
) -> WordFault | None:
    way = reading.ways[word]
    # "Walk-ed" is heard as "walk at", but its ending is not missing.
    is_shorter_by_mistake = len(rival) < len(way.phones) and judged.added.max() > _SURELY_ADDED
    if rival and not is_shorter_by_mistake and (fault := _of_a_rival(way, rival, judged)):
        return fault
    if is_unlike(way, rival) and judged.faulty.mean() > _MOSTLY_WRONG:
        return None  # another word altogether
    # A sound that only a casual variant has is never taught.
    usual = set(unstressed(reading.evidence.expected[word].ways[0].phones))
    faulty = judged.faulty * [phone in usual for phone in unstressed(way.phones)]
    at, edge = int(faulty.argmax()), int(judged.added.argmax())
    levels = reading.stress_levels(word)
    if len(levels) > 1 and judged.wrong_stress > max(0.4, 0.7 * faulty[at]):
        others = [place for place in levels if not way.phones[place].endswith("1")]
        if others:
            return WordFault(
                kind="stress", at=max(others, key=levels.__getitem__), sureness=judged.wrong_stress
            )
    if judged.added[edge] > max(0.4, faulty[at]):
        extra = PHONES[int(reading.added_gains[word][edge].argmax())]
        return WordFault(kind="added", at=edge, said=extra, sureness=judged.added[edge])
    if faulty[at] < _WORTH_NAMING:
        return None
    is_shown, said = substitute(reading, word, at, confusions)
    kind: FaultKind = "unclear" if not is_shown else "swapped" if said else "dropped"
    if kind != "swapped" and _has_ending(way, at):
        kind = "ending"
    return WordFault(kind=kind, at=at, said=said, sureness=faulty[at])
