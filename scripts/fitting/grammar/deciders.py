"""Fit the ranker of edits and the judges of sentences, on pairs that the tagger has never seen."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rich.progress import track
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from scoring.grammar.correct import Attempt, Corrector, Deciders
from scoring.grammar.diff import words_of
from scoring.network import Array
from scripts.evaluation.corrections import edit_figures, same_words
from scripts.fitting.grammar.pairs import Pair
from scripts.measures import Figures

Arrays = dict[str, Array]

_FOLDS, _MEMBERS, _WIDTH = 4, 5, 16
# Each threshold is the lowest that keeps its promise, with some room for chance.
_SPOKEN_EDITS_RIGHT, _NATIVES_LEFT_ALONE = 0.56, 0.965
_SPOKEN_FAULTY_CALLED_GOOD = 0.135
_SURE_CORRECTIONS_EXACT = 0.9
_STEPS = np.arange(0.3, 0.99, 0.01)


@dataclass
class _Oracle(Deciders):
    """Makes the edits that lead straight to the correction, and notes every one that it is shown."""

    right: list[str]
    least: float = 0.5
    seen: list[tuple[Sequence[float], bool]] = field(default_factory=list)

    def rank(self, numbers: Sequence[float], before: str, after: str) -> float:
        old, new = words_of(before.lower()), words_of(after.lower())
        gain = Levenshtein.distance(old, self.right) - Levenshtein.distance(new, self.right)
        self.seen.append((numbers, is_right := 0 < gain == Levenshtein.distance(old, new)))
        return is_right * (1 + gain / 10)


class _Result(NamedTuple):
    pair: Pair
    attempt: Attempt

    @property
    def is_right(self) -> bool:
        return same_words(self.attempt.sentence.text, self.pair.right)


def _scaled(name: str, rows: Sequence[Sequence[float]]) -> tuple[Array, Arrays]:
    values = np.array(rows, np.float32)
    centre, spread = values.mean(axis=0), values.std(axis=0) + np.float32(0.05)
    return np.clip((values - centre) / spread, -6, 6), {
        f"{name}.centre": centre,
        f"{name}.spread": spread,
    }


def _fit_ranker(seen: Sequence[tuple[Sequence[float], bool]]) -> Arrays:
    """Several small networks side by side, as one wide one."""
    values, arrays = _scaled("ranker", [numbers for numbers, _ in seen])
    members = [
        MLPClassifier((_WIDTH,), alpha=0.5, max_iter=400, random_state=seed).fit(
            values, [is_right for _, is_right in seen]
        )
        for seed in range(_MEMBERS)
    ]
    return arrays | {
        "ranker.inner.weights": np.hstack([one.coefs_[0] for one in members]),
        "ranker.inner.bias": np.hstack([one.intercepts_[0] for one in members]),
        "ranker.weights": np.vstack([one.coefs_[1] for one in members]) / _MEMBERS,
        "ranker.bias": np.mean([one.intercepts_[1] for one in members], axis=0),
    }


def _fit_judge(name: str, results: Sequence[_Result]) -> tuple[Arrays, Array]:
    values, arrays = _scaled(name, [one.attempt.witnesses for one in results])
    model = LogisticRegression(C=0.3).fit(values, [one.is_right for one in results])
    arrays |= {f"{name}.weights": model.coef_.T, f"{name}.bias": model.intercept_}
    return arrays, model.predict_proba(values)[:, 1]


def _figures(results: Sequence[_Result]) -> Figures:
    def of(source: str) -> list[_Result]:
        return [one for one in results if one.pair.source == source]

    spoken = [(one.pair.wrong, one.attempt.sentence.text, one.pair.right) for one in of("spoken")]
    return edit_figures(spoken) | {
        "Natives' sentences left alone": fmean(one.is_right for one in of("native")),
        "Sound sentences left alone": fmean(one.is_right for one in of("sound")),
        "Misspelt sentences fully fixed": fmean(one.is_right for one in of("misspelt")),
        "Written errors fully fixed": fmean(one.is_right for one in of("written")),
    }


def fit_deciders(corrector: Corrector, pairs: Sequence[Pair]) -> tuple[Arrays, Figures]:
    """Thresholds and judges come from edits by rankers that had not seen the sentence."""
    folds = [zlib.crc32(pair.right.encode()) % _FOLDS for pair in pairs]
    oracles = [_Oracle(words_of(pair.right.lower())) for pair in pairs]
    for pair, oracle in track(list(zip(pairs, oracles, strict=True)), "Proposing"):
        replace(corrector, deciders=oracle).attempt(pair.wrong, context=pair.asked)

    def ranker(without: int | None) -> Arrays:
        chosen = (one for one, fold in zip(oracles, folds, strict=True) if fold != without)
        return _fit_ranker([row for one in chosen for row in one.seen])

    rankers = [ranker(fold) for fold in range(_FOLDS)]
    for least in np.arange(0.525, 0.9, 0.025):
        correctors = [
            replace(corrector, deciders=Deciders(one | {"ranker.least": least})) for one in rankers
        ]
        results = [
            _Result(pair, correctors[fold].attempt(pair.wrong, context=pair.asked))
            for pair, fold in zip(pairs, folds, strict=True)
        ]
        figures = _figures(results)
        print(
            f"At {least:.2f}:", {name: round(one, 3) for name, one in figures.items()}, flush=True
        )
        if (
            figures["Edits that the annotator made too"] >= _SPOKEN_EDITS_RIGHT
            and figures["Natives' sentences left alone"] >= _NATIVES_LEFT_ALONE
        ):
            break
    judges, of_judges = _fit_judges(results)
    arrays = ranker(None) | judges | {"ranker.least": least}
    return {name: np.array(one, np.float32) for name, one in arrays.items()}, figures | of_judges


def _fit_judges(results: Sequence[_Result]) -> tuple[Arrays, Figures]:
    mended = [one for one in results if one.attempt.chances]
    untouched = [one for one in results if not one.attempt.chances]
    (first, good), (second, sure) = _fit_judge("untouched", untouched), _fit_judge("mended", mended)

    def called_good(source: str, is_right: bool, least: float) -> float:
        def belongs(one: _Result) -> bool:
            return (
                one.pair.source == source and same_words(one.pair.wrong, one.pair.right) == is_right
            )

        return float(
            (good[list(map(belongs, untouched))] >= least).sum() / sum(map(belongs, results))
        )

    exact = np.array([one.is_right for one in mended])
    for_good = next(
        n for n in _STEPS if called_good("spoken", False, n) <= _SPOKEN_FAULTY_CALLED_GOOD
    )
    for_sure = next(n for n in _STEPS if exact[sure >= n].mean() >= _SURE_CORRECTIONS_EXACT)
    figures = {
        "Faulty spoken sentences called good": called_good("spoken", False, for_good),
        "Sound spoken sentences called good": called_good("spoken", True, for_good),
        "Faulty written sentences called good": called_good("written", False, for_good),
        "Sound written sentences called good": called_good("sound", True, for_good),
    }
    for source in ("spoken", "written"):
        own = np.array([one.pair.source == source for one in mended])
        figures[f"Corrections that are sure: {source}"] = (sure[own] >= for_sure).mean()
        figures[f"Of those, exact: {source}"] = exact[own & (sure >= for_sure)].mean()
    return first | second | {"untouched.least": for_good, "mended.least": for_sure}, figures
