"""A whole session in numbers: the day's score, a talk's scorecard, a review's share."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from scoring.delivery.pace import Delivery, free_fluency
from scoring.grammar.diff import content_words, words_of
from scoring.grammar.mark import Mark
from scoring.result import Score
from scoring.text.forms import lemmas

_POINTS: dict[Mark, int] = {"good": 100, "almost": 60, "not yet": 20}
_WEIGHTS = {"Speaking": 0.5, "Writing": 0.25, "Reading aloud": 0.25}


def mean_of(values: Iterable[float | None]) -> float | None:
    numbers = [value for value in values if value is not None]
    return round(fmean(numbers), 1) if numbers else None


def known(figures: Mapping[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in figures.items() if value is not None}


def change(before: float, after: float) -> float:
    return round(after - before, 1)


def share_right(results: Sequence[bool]) -> float | None:
    return mean_of(100 * right for right in results)


def day_score(
    speaking: Iterable[float], writing: Iterable[Mark], reading: Iterable[float]
) -> tuple[float | None, dict[str, float]]:
    """The score and its parts. A part with no result is left out; writing alone earns none."""
    means = (mean_of(speaking), mean_of(_POINTS[mark] for mark in writing), mean_of(reading))
    parts = known(dict(zip(_WEIGHTS, means, strict=True)))
    if parts.keys() <= {"Writing"}:
        return None, parts
    return round(fmean(parts.values(), [_WEIGHTS[name] for name in parts]), 1), parts


def spoken_headline(marks: Sequence[Score]) -> float | None:
    """Each message counts by its length."""
    lengths = [len(one.words) for one in marks]
    return round(fmean([one.headline for one in marks], lengths), 1) if marks else None


def scorecard(
    messages: Sequence[str],
    spoken: Sequence[Delivery],
    checked: Iterable[str],
    corrections: int,
    idioms_used: int,
    marks: Sequence[Score] = (),
) -> dict[str, float]:
    """`checked` are the messages that the corrector saw."""
    checked_words = sum(len(words_of(text)) for text in checked)
    different = {min(lemmas(word)) for text in messages for word in content_words(text)}
    # Six different words with meaning a message earn 90, and each idiom 10 more.
    vocabulary = min(100, min(90, 15 * len(different) / len(messages)) + 10 * idioms_used)
    accuracy = max(0, 100 - 300 * corrections / checked_words) if checked_words else None
    return known(
        {
            "Fluency": free_fluency(spoken) if spoken else None,
            "Accuracy": accuracy and round(accuracy, 1),
            "Vocabulary": round(vocabulary, 1),
            "Pronunciation": spoken_headline(marks),
        }
    )
