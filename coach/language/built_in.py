"""The models that let Sayso correct, grade and talk with no tutor. Each loads on first use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from coach.core.dictionary import lexicon
from coach.core.lazy import built_once
from content.set_errors import load_set_errors
from scoring.grammar.fixes import Sentence
from scoring.text.forms import ARTICLES, DETERMINERS, PREPOSITIONS
from scoring.text.idioms import idiom_spans
from speech.models.shelf import REPAIR, Model

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from coach.language.embeddings import Embeddings
    from coach.language.fitted import Fitted
    from scoring.grammar.correct import Corrected, Corrector
    from speech.models.language import Reader, TextEncoder

Vectors: TypeAlias = "NDArray[np.float32]"
Embed = Callable[[Sequence[str]], Vectors]

NOT_HERE = f"The built-in coach has not been downloaded yet. {REPAIR}"


class BuiltIn:
    """A part is None until its model has arrived, so that practice can begin without it."""

    def __init__(self, grammar: Model, grader: Model, embeddings: Embeddings, threads: int) -> None:
        self._grammar, self._grader = grammar, grader
        self._embeddings, self._threads = embeddings, threads
        # A presentation's sentences are corrected as they are said, and asked for again at its end.
        self.correct = lru_cache(256)(self._correct)

    def _correct(self, text: str, idioms: tuple[str, ...], asked: str) -> Corrected:
        return self._corrector.correct(text, idioms, asked)

    @built_once
    def _encoder(self) -> TextEncoder:
        # Late, so that `--help` loads no onnxruntime.
        from speech.models.language import TextEncoder

        return TextEncoder(self._grammar.folder, self._threads)

    @built_once
    def _corrector(self) -> Corrector:
        from content.weights import DECIDERS, TAGGER, load_weights
        from scoring.grammar.correct import Corrector, Deciders
        from scoring.grammar.tags import Tagger

        tagger = Tagger(self._encoder.states, load_weights(TAGGER))
        deciders = Deciders(load_weights(DECIDERS))
        return Corrector(self._encoder, tagger, deciders, lexicon(), load_set_errors())

    def is_a_verb(self, sentence: Sentence, at: int) -> bool:
        """Of a word that may be a noun too."""
        from scoring.grammar.witnesses import is_a_verb

        before = sentence.word(at - 1)
        if before in ("i", "he", "she", "we", "they"):
            return True
        if before in ARTICLES or not self._grammar.is_whole():
            return before not in DETERMINERS | PREPOSITIONS - {"to"}
        return is_a_verb(self._encoder, sentence, at)

    def literalness(self, text: str, idiom: str) -> float:
        """About 1 for a literal use, and -1 for a figurative one. It needs the corrector's model."""
        from content.weights import SENSES, load_weights

        fitted, states = load_weights(SENSES), self._encoder.meaning(text, idiom_spans(text, idiom))
        return float((states - fitted["middle"]) @ fitted["weights"])

    @built_once
    def _reader(self) -> Reader:
        from speech.models.language import Reader

        return Reader(self._grader.folder, self._threads)

    @built_once
    def _for_grades(self) -> Fitted:
        from coach.language.fitted import Fitted
        from content.weights import GRADER, load_weights

        return Fitted(self._reader, load_weights(GRADER))

    @built_once
    def _for_talks(self) -> Fitted:
        from coach.language.fitted import Fitted
        from content.weights import PARTNER, load_weights

        return Fitted(self._reader, load_weights(PARTNER))

    @property
    def can_read(self) -> bool:
        return self._grader.is_whole() and self._embeddings.built_in.is_whole()

    @property
    def is_whole(self) -> bool:
        return self._grammar.is_whole() and self.can_read

    @property
    def corrector(self) -> Corrector | None:
        return self._corrector if self._grammar.is_whole() else None

    @property
    def grader(self) -> Fitted | None:
        return self._for_grades if self.can_read else None

    @property
    def partner(self) -> Fitted | None:
        return self._for_talks if self.can_read else None

    @property
    def embed(self) -> Embed:
        return self._embeddings.vectors
