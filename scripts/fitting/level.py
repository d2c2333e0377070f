"""Fit content/data/level.npz on spoken/interviews.jsonl. Its figures are cross-validated by speaker."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge

from content.weights import LEVEL
from scoring.progress.level import FEWEST_WORDS, WINDOW, Levels, features, own_words, windows
from scripts.measures import Figures, Row, chat_of, correlation, read_rows

_COMMON_WORDS, _RAREST, _FOLDS = 400, 8, 5


def _fitted(rows: Sequence[Row]) -> Levels:
    chats = [own_words(chat_of(row)) for row in rows]
    common = frozenset(
        dict(Counter(word for chat in chats for word in sorted({*chat})).most_common(_COMMON_WORDS))
    )
    examples = [
        (features(window, common), row["level"])
        for row, chat in zip(rows, chats, strict=True)
        for words in (chat, own_words(chat_of(row, is_chat=False)))
        for window in windows(words)
        if len(window) >= FEWEST_WORDS or words is chat
    ]
    seen, table = Counter(name for own, _ in examples for name in own), DictVectorizer()
    values = table.fit_transform(
        {name: own[name] for name in own if seen[name] >= _RAREST} for own, _ in examples
    )
    model = Ridge(0.7, solver="sparse_cg").fit(values, [level for _, level in examples])
    return Levels(
        common,
        dict(zip(table.feature_names_, model.coef_, strict=True)) | {"#": model.intercept_},
        0,
    )


def fit_level(data: Path) -> Figures:
    kept_out = {row["speaker"] for row in read_rows(data / "spoken/errors-dev.jsonl")}
    rows = [
        row for row in read_rows(data / "spoken/interviews.jsonl") if row["speaker"] not in kept_out
    ]
    ours, theirs, changes = [], [], []
    for fold in range(_FOLDS):
        levels = _fitted([row for at, row in enumerate(rows) if at % _FOLDS != fold])
        for row in rows[fold::_FOLDS]:
            ours.append(levels.of(own_words(" ".join(chat_of(row).split()[:WINDOW]))))
            theirs.append(row["level"])
            if len(words := own_words(chat_of(row))) >= 2 * WINDOW:
                changes.append(levels.of(words[WINDOW : 2 * WINDOW]) - levels.of(words[:WINDOW]))
    whole, noise = _fitted(rows), float(np.sqrt(np.mean(np.square(changes))))
    names, weights = (
        np.array(list(whole.weights)),
        np.array(list(whole.weights.values()), np.float32),
    )
    np.savez_compressed(
        LEVEL, common=sorted(whole.common), names=names, weights=weights, noise=noise
    )
    return {
        "Speakers": len(ours),
        "Correlation with the examiners": correlation(ours, theirs),
        "Within one level": (np.abs(np.round(ours) - theirs) <= 1).mean(),
        "Spread between two windows of one speaker": noise,
    }
