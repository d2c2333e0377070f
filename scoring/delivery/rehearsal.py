"""What a presentation's marks and times say of it."""

import math
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from pydantic import BaseModel

from scoring.delivery.filler_words import spoken_fillers
from scoring.delivery.pace import Delivery
from scoring.grammar.diff import content_words
from scoring.marking.priorities import NOISE, faulty_phone, words_to_work_on
from scoring.progress.totals import known
from scoring.result import Score
from scoring.text.forms import lemmas
from scoring.text.normalize import american_spelling, readings
from scoring.text.sentences import split_sentences

_LONG_PAUSE = 2.0  # seconds
_MOST = 8


class Pause(BaseModel, frozen=True):
    after: int  # a word
    seconds: float


class Rehearsal(BaseModel, frozen=True):
    figures: dict[str, float]
    first: dict[str, float] = {}  # the first run's, on a later one
    remarks: list[str]
    pace: list[int]  # words a minute
    pace_seconds: float  # that each of those covers
    pauses: list[Pause]
    fillers: dict[str, int]
    repeated: dict[str, int]
    words: list[int]  # to practise
    sounds: list[str]
    left_out: list[str] | None  # of the script, if there is one


def clock_time(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _spoken(text: str) -> list[str]:
    return [american_spelling(word) for piece in text.split() for word in readings(piece)[0]]


def left_out(script: Sequence[str], said: str) -> list[str]:
    """A sentence counts as said if half of its words are there, in its place or in any one place."""
    sentences = [one for paragraph in script for one in split_sentences(paragraph)]
    wanted, heard = list(map(_spoken, sentences)), _spoken(said)
    matcher = SequenceMatcher(None, [word for one in wanted for word in one], heard, autojunk=False)
    found = {block.a + n for block in matcher.get_matching_blocks() for n in range(block.size)}
    elsewhere = [set(content_words(one)) for one in split_sentences(said)]
    missing, start = [], 0
    for sentence, words in zip(sentences, wanted, strict=True):
        in_place, own = (
            len(found.intersection(range(start, start + len(words)))),
            set(content_words(sentence)),
        )
        is_moved = any(3 * len(own & one) >= 2 * len(own) > 0 for one in elsewhere)
        if 2 * in_place < len(words) and not is_moved:
            missing.append(sentence)
        start += len(words)
    return missing


def _repeated(score: Score) -> dict[str, int]:
    counts = Counter(
        min(lemmas(word), key=len) for one in score.words for word in content_words(one.text)
    )
    return {
        word: count
        for word, count in counts.most_common(5)
        if count >= max(4, len(score.words) / 60)
    }


def _remarks(figures: dict[str, float], first: dict[str, float], target: int | None) -> list[str]:
    remarks = []
    if target:
        over, aim = figures["Seconds"] - target, clock_time(target)
        time = clock_time(abs(over))
        missed = (
            f"You were {time} over your time of {aim}."
            if over > 0
            else f"You were {time} under your time of {aim}."
        )
        remarks.append(
            f"You kept to your time of {aim}." if abs(over) <= max(5, 0.05 * target) else missed
        )
    if "Pronunciation" in first.keys() & figures.keys():
        gain = figures["Pronunciation"] - first["Pronunciation"]
        how = (
            "Your pronunciation was about the same as in your first run."
            if abs(gain) <= NOISE
            else "Your pronunciation was better than in your first run."
            if gain > 0
            else "Your pronunciation was less clear than in your first run."
        )
        remarks.append(how)
    return remarks


def report(
    score: Score,
    delivery: Delivery,
    filled: int,
    script: Sequence[str],
    target: int | None,
    first: dict[str, float],
) -> Rehearsal:
    timed = [
        (at, one.start, one.end)
        for at, one in enumerate(score.words)
        if one.start is not None and one.end
    ]
    pauses = [
        Pause(after=before[0], seconds=round(after[1] - before[2], 1))
        for before, after in pairwise(timed)
        if after[1] - before[2] >= _LONG_PAUSE
    ]
    count = max(1, min(12, math.floor(delivery.seconds / 12)))
    span = delivery.seconds / count
    in_each = Counter(min(count - 1, int((start - timed[0][1]) / span)) for _, start, _ in timed)
    fillers = Counter({"um or uh": filled})
    fillers.update(name for _, name in spoken_fillers([one.text for one in score.words]))
    words = list(
        {score.words[at].word.lower(): at for at in words_to_work_on(score, {})[::-1]}.values()
    )[::-1]
    sounds = Counter(filter(None, map(faulty_phone, score.words)))
    missing = left_out(script, " ".join(one.text for one in score.words)) if script else None
    figures = known(
        {
            "Pronunciation": None if score.other_voices else score.pronunciation,
            "Seconds": round(delivery.seconds),
            "Words a minute": delivery.words_per_minute,
            "Long pauses": len(pauses),
            "Fillers": fillers.total(),
            "Sentences left out": None if missing is None else len(missing),
        }
    )
    return Rehearsal(
        figures=figures,
        first=first,
        remarks=_remarks(figures, first, target),
        pace=[round(60 * in_each[at] / span) for at in range(count)],
        pace_seconds=round(span, 1),
        pauses=pauses,
        fillers=dict(+fillers),
        repeated=_repeated(score),
        words=words[:_MOST],
        sounds=[phone for phone, times in sounds.most_common(3) if times > 1],
        left_out=missing,
    )
