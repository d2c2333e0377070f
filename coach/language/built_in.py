"""The models that let Sayso correct, grade and talk with no tutor. Each loads on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from coach.core.dictionary import lexicon
from coach.core.lazy import built_once
from content.set_errors import load_set_errors
from scoring.grammar.correct import Corrector
from scoring.grammar.fixes import Fix
from scoring.text.idioms import idiom_spans
from speech.models.shelf import REPAIR, Model

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from coach.language.embeddings import Embeddings
    from speech.models.language import Entailer, WordGuesser

Vectors: TypeAlias = "NDArray[np.float32]"
Embed = Callable[[Sequence[str]], Vectors]
Entail = Callable[[str, str], tuple[float, float]]

NOT_HERE = f"The built-in coach has not been downloaded yet. {REPAIR}"


class BuiltIn:
    """A part is None until its model has arrived, so that practice can begin without it."""

    def __init__(self, grammar: Model, grader: Model, embeddings: Embeddings, threads: int) -> None:
        self._grammar, self._grader = grammar, grader
        self._embeddings, self._threads = embeddings, threads
        # A presentation's sentences are corrected as they are said, and asked for again at its end.
        self.correct = lru_cache(256)(self._correct)

    def _correct(self, text: str, idioms: tuple[str, ...]) -> tuple[str, list[Fix]]:
        return self._corrector.correct(text, idioms)

    @built_once
    def _guesser(self) -> WordGuesser:
        from speech.models.language import (
            WordGuesser,  # late, so that `--help` loads no onnxruntime
        )

        return WordGuesser(self._grammar.folder, self._threads)

    @built_once
    def _corrector(self) -> Corrector:
        return Corrector(self._guesser, lexicon(), load_set_errors())

    def literalness(self, text: str, idiom: str) -> float:
        """About 1 for a literal use, and -1 for a figurative one. It needs the corrector's model."""
        from content.weights import SENSES, load_weights

        fitted, states = load_weights(SENSES), self._guesser.meaning(text, idiom_spans(text, idiom))
        return float((states - fitted["middle"]) @ fitted["weights"])

    @built_once
    def _entailer(self) -> Entailer:
        from speech.models.language import Entailer

        return Entailer(self._grader.folder, self._threads)

    @property
    def is_whole(self) -> bool:
        return all(
            one.is_whole() for one in (self._grammar, self._grader, self._embeddings.built_in)
        )

    @property
    def corrector(self) -> Corrector | None:
        return self._corrector if self._grammar.is_whole() else None

    @property
    def entail(self) -> Entail | None:
        return self._entailer.odds if self._grader.is_whole() else None

    @property
    def embed(self) -> Embed | None:
        return self._embeddings.vectors if self._embeddings.built_in.is_whole() else None
