"""What to work on first, and whether a second try was any better."""

from collections.abc import Mapping
from typing import Literal

from scoring.marking.score import worst_first
from scoring.phonetics.contrasts import harm_of
from scoring.phonetics.expected import WEAK_WORDS
from scoring.progress.totals import change
from scoring.result import Score, WordResult

STRONG = 80.0  # a reading with this headline gets at most one tip, and any below it at least one
NOISE = 5.0  # points between two equal takes; docs/measurements.md has the method
MOST_TIPS = 3
FREEZE_SECONDS = 0.8
_SOUND_GAIN = 12.0
_SURE_OF_A_SOUND = 0.4


def harm(word: WordResult) -> float:
    """About how much a fault in this word would trouble a listener."""
    weight = 0.6 if word.word.lower() in WEAK_WORDS else 1.0
    if word.problem in ("missing", "substituted"):
        weight *= 1.2
    if (fault := word.fault) and fault.kind == "swapped" and fault.said:
        weight *= harm_of(word.sounds[fault.at].phone, fault.said)
    return weight


def faulty_phone(word: WordResult) -> str | None:
    """The sound that the evidence is sure enough to name."""
    if (fault := word.fault) and fault.kind not in ("added", "stress"):
        return word.sounds[fault.at].phone if fault.sureness >= _SURE_OF_A_SOUND else None
    return word.slip.phone if word.slip else None


def weakest_sound(word: WordResult) -> int | None:
    return min(range(len(word.sounds)), key=lambda at: word.sounds[at].score, default=None)


def has_a_lesson(word: WordResult) -> bool:
    """Whether its tip can say more than "listen and repeat"."""
    is_quoted = word.problem == "substituted" and word.heard_is_sure
    is_named = faulty_phone(word) or (word.fault and word.fault.kind in ("added", "stress"))
    return bool(is_named or is_quoted or word.problem == "missing" or not word.sounds)


def words_to_work_on(score: Score, habits: Mapping[str, float]) -> list[int]:
    """The most needed first. `habits` has the share of its tries that each sound has lately failed."""
    if score.method == "classic":
        return worst_first(score.words)

    def need(index: int) -> float:
        word = score.words[index]
        wrong = 1 - (word.confidence or 0) if word.problem else 0
        sure = word.fault.sureness if word.fault else 0.6 * wrong
        return (wrong + 2 * sure) * harm(word) * (1 + habits.get(faulty_phone(word) or "", 0))

    wanted = (at for at, word in enumerate(score.words) if word.problem or word.fault)
    return sorted(wanted, key=lambda index: -need(index))


def tip_limit(score: Score) -> int:
    return 1 if score.pronunciation is not None and score.headline >= STRONG else MOST_TIPS


def weakest_word(score: Score) -> int | None:
    """By its weakest sound, which is what its tip names."""
    scored = {
        at: (100 - min(one.score for one in word.sounds)) * harm(word)
        for at, word in enumerate(score.words)
        if word.sounds
    }
    return max(scored, key=scored.__getitem__, default=None)


def shown_change(before: Score, after: Score) -> float | None:
    """None where two equal takes could differ as much, or the methods cannot be compared."""
    points = change(before.headline, after.headline)
    return points if before.method == after.method and abs(points) > NOISE else None


def came_right(before: Score, after: Score, index: int) -> Literal["right", "better", "same"]:
    """How the word that was at fault went the second time."""
    old, new = before.words[index], after.words[index]
    if (old.problem or old.fault) and not (new.problem or new.fault):
        return "right"
    at = (
        old.fault.at
        if old.fault and faulty_phone(old)
        else None
        if has_a_lesson(old)
        else weakest_sound(old)
    )
    if at is not None and len(old.sounds) == len(new.sounds):
        gain = new.sounds[at].score - old.sounds[at].score
    else:
        gain = (new.score or 0) - (old.score or 0)
    return "better" if gain >= _SOUND_GAIN else "same"
