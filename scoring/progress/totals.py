"""A whole session in numbers: the day's score, a talk's scorecard, a review's share."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from scoring.delivery.pace import Delivery, free_fluency
from scoring.grammar.diff import content_words, words_of
from scoring.grammar.mark import GrammarMark, Mark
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
    speaking: Iterable[float], writing: Sequence[GrammarMark], reading: Iterable[float]
) -> tuple[float | None, dict[str, float]]:
    """The score and its parts. A part with no result is left out; writing alone earns none.

    What is not sure has no mark, and leaving it out never gives more than a correction would have.
    """
    spoken, read = mean_of(speaking), mean_of(reading)

    def scored(marks: Iterable[Mark]) -> tuple[float | None, dict[str, float]]:
        means = (spoken, mean_of(_POINTS[mark] for mark in marks), read)
        parts = known(dict(zip(_WEIGHTS, means, strict=True)))
        if parts.keys() <= {"Writing"}:
            return None, parts
        return round(fmean(parts.values(), [_WEIGHTS[name] for name in parts]), 1), parts

    total, parts = scored(mark for mark in writing if mark != "unsure")
    most, limits = scored("almost" if mark == "unsure" else mark for mark in writing)
    return min(total, most) if total and most else total, _within(parts, limits)


def _within(figures: Mapping[str, float], limits: Mapping[str, float]) -> dict[str, float]:
    return {name: min(value, limits[name]) for name, value in figures.items()}


def spoken_headline(marks: Sequence[Score]) -> float | None:
    """Each message counts by its length."""
    lengths = [len(one.words) for one in marks]
    return round(fmean([one.headline for one in marks], lengths), 1) if marks else None


def _accuracy(checked: Sequence[tuple[str, int]]) -> float | None:
    words = sum(len(words_of(text)) for text, _ in checked)
    return round(max(0, 100 - 300 * sum(n for _, n in checked) / words), 1) if words else None


def scorecard(
    messages: Sequence[str],
    spoken: Sequence[Delivery],
    checked: Sequence[tuple[str, int | None]],
    idioms_used: int,
    marks: Sequence[Score] = (),
) -> tuple[float | None, dict[str, float]]:
    """The score and its parts. `checked` has each message's corrections, or None if it is not sure.

    Such a message is left out of Accuracy, which never gives more than one correction would have.
    """
    different = {min(lemmas(word)) for text in messages for word in content_words(text)}
    # Six different words with meaning a message earn 90, and each idiom 10 more.
    vocabulary = min(100, min(90, 15 * len(different) / len(messages)) + 10 * idioms_used)
    figures = {
        "Fluency": free_fluency(spoken) if spoken else None,
        "Accuracy": _accuracy([(text, n) for text, n in checked if n is not None]),
        "Vocabulary": round(vocabulary, 1),
        "Pronunciation": spoken_headline(marks),
    }
    most = _accuracy([(text, 1 if n is None else n) for text, n in checked])
    limits = known(figures | {"Accuracy": most})
    parts = _within(known(figures), limits)
    return min(mean_of(parts.values()) or 0, mean_of(limits.values()) or 0), parts
