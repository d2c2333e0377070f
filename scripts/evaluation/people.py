"""The marks on real people's recordings, against experts' and listeners'."""

from pathlib import Path
from statistics import fmean, median

import numpy as np

from coach.core.dictionary import lexicon
from scoring.result import Score, WordResult
from scripts.evaluation import Scorer, flag_rate
from scripts.expert_marks import sound_labels
from scripts.measures import Figures, Row, correlation, flag_figures
from speech.audio import Audio
from speech.decode import decode_file

Scored = list[tuple[Row, Score]]


def scored(score: Scorer, rows: list[Row]) -> Scored:
    return [(row, score(decode_file(Path(row["audio"])), row["text"])) for row in rows]


def _word_value(word: WordResult) -> float:
    if word.score is not None:
        return word.score
    return 0 if word.problem in ("missing", "substituted") else 100 * (word.confidence or 1)


def _sounds_and_tips(pairs: Scored) -> Figures:
    ours, theirs, named_rightly, faulty_words = [], [], [], 0
    for row, result in pairs:
        tips = {tip.index: tip.sound.phone for tip in result.tips if tip.sound}
        for at, (word, marked) in enumerate(zip(result.words, row["words"], strict=True)):
            phones = (
                tuple(one.phone for one in word.sounds)
                or lexicon().pronunciations(word.word.lower())[0]
            )
            labels = sound_labels(marked["phones"], phones)
            for sound, mark in zip(word.sounds, labels.marks, strict=False):
                if np.isfinite(mark):
                    ours.append(sound.score)
                    theirs.append(mark)
            faulty = {
                phone for phone, share in zip(phones, labels.faulty, strict=True) if share > 0.5
            }
            faulty_words += bool(faulty)
            named_rightly += [tips[at] in faulty] if at in tips else []
    return {
        "Sound correlation": correlation(ours, theirs),
        "Tips' sounds that most experts marked": fmean(named_rightly),
        "Words with such a sound that get that tip": sum(named_rightly) / faulty_words,
    }


def learners(pairs: Scored) -> Figures:
    def agreement(chosen: Scored) -> float:
        return correlation([one.headline for _, one in chosen], [row["total"] for row, _ in chosen])

    marks = [word["accuracy"] for row, _ in pairs for word in row["words"]]
    words = [word for _, result in pairs for word in result.words]
    figures = {
        "Learner recordings": len(pairs),
        "Headline correlation": agreement(pairs),
        "The same for children": agreement([pair for pair in pairs if pair[0]["age"] < 16]),
        "Word correlation": correlation(list(map(_word_value, words)), marks),
        **flag_figures([word.problem is not None for word in words], marks),
        "Readings under 7 with no tip": fmean(
            not one.tips for row, one in pairs if row["total"] < 7
        ),
        "Readings of 9 and over with more than one": fmean(
            len(one.tips) > 1 for row, one in pairs if row["total"] >= 9
        ),
    }
    if any(one.method == "calibrated" for _, one in pairs):
        fluencies = [one.fluency or 0 for _, one in pairs]
        figures["Fluency correlation"] = correlation(
            fluencies, [row["fluency"] for row, _ in pairs]
        )
        figures |= _sounds_and_tips(pairs)
    return figures


def natives(pairs: Scored) -> Figures:
    results = [one for _, one in pairs]
    return {
        "A native's median headline": median(one.headline for one in results),
        "A native's words flagged": flag_rate(results),
        "A native's readings with a tip": fmean(bool(one.tips) for one in results),
    }


def rated(pairs: Scored) -> Figures:
    others = [
        (one.headline, row["nativelike"])
        for row, one in pairs
        if row["first_language"] != "english"
    ]
    return {
        "Rated readers who are not native": len(others),
        "Their headline against listeners": correlation(*zip(*others, strict=True)),
    }


def accents(pairs: Scored) -> Figures:
    native = [one for row, one in pairs if row["first_language"] == "english"]
    others = [one for row, one in pairs if row["first_language"] != "english"]
    return {
        "Natives' words flagged, in a paragraph": flag_rate(native),
        "Their tips, a paragraph": fmean(len(one.tips) for one in native),
        "A native outscores another reader": fmean(
            a.headline > b.headline for a in native for b in others
        ),
    }


def equal_takes(score: Scorer, pairs: Scored) -> Figures:
    """The same reading a little faster or slower, from another distance, in other noise."""
    chance, changes = np.random.default_rng(0), []
    for row, first in pairs:
        audio = decode_file(Path(row["audio"]))
        samples = Audio(audio.samples, int(chance.choice([15_500, 16_500]))).resampled().samples
        samples = 0.5 * np.pad(samples, (int(chance.integers(4000)), 0))
        noise = chance.normal(0, samples.std() / 50, len(samples))
        changes.append(
            abs(
                score(Audio((samples + noise).astype(np.float32)), row["text"]).headline
                - first.headline
            )
        )
    return {
        f"Points between equal takes, {share}th percentile": float(np.percentile(changes, share))
        for share in (50, 90, 95)
    }
