"""What each key point is about. Entailment overlooks a claim that is made of the wrong subject."""

import re
from collections.abc import Sequence
from itertools import combinations

from coach.language.built_in import Embed
from scoring.grammar.diff import content_words, words_of
from scoring.text.forms import lemmas

_CLEARLY = 0.1
_CLAUSE_END = re.compile(r"[,;]|\b(?:and|but|while)\b")


def _stems(text: str) -> set[str]:
    return {min(lemmas(word) - {word} or {word}) for word in content_words(text)}


class Subjects:
    def __init__(self, statements: Sequence[str]) -> None:
        heads = {one: min(lemmas(words[0])) for one in statements if (words := content_words(one))}
        self._heads = set(heads.values())
        self._of = {one: head for one, head in heads.items() if self._named(one) == {head}}

    def _named(self, text: str) -> set[str]:
        return {form for word in words_of(text.lower()) for form in lemmas(word)} & self._heads

    def _claim(self, text: str) -> str:
        return " ".join(word for word in words_of(text.lower()) if not self._named(word))

    def is_of_another(self, point: str, sentence: str, answer: str) -> bool:
        """The answer names this point's subject elsewhere, and here only another's."""
        own, named = self._of.get(point), self._named(sentence)
        return bool(named) and own not in named and own in self._named(answer)

    def swapped(self, embed: Embed, sentences: Sequence[str]) -> set[str]:
        """The points whose claim the answer makes of another point's subject."""
        clauses: list[str] = []
        for sentence in sentences:
            for at, part in enumerate(_CLAUSE_END.split(sentence)):
                if at and not self._named(part):  # it goes on about the same subject
                    clauses[-1] += part
                else:
                    clauses.append(part)
        clauses = [
            one for one in clauses if len(self._named(one)) == 1 and content_words(self._claim(one))
        ]
        if min(len({*self._of.values()}), len(self._named(" ".join(clauses)))) < 2:
            return set()
        claims, said = (list(map(self._claim, side)) for side in (self._of, clauses))
        # Embeddings put "buy" beside "sell", so the very words count too.
        shared = [[len(_stems(claim) & _stems(one)) for one in said] for claim in claims]
        likeness = embed(claims) @ embed(said).T + [[0.15 * one for one in row] for row in shared]
        rows = dict(zip(self._of, likeness, strict=True))

        def fit(point: str, like: str) -> float:
            """Of the point's claim, to what is said of the subject of `like`."""
            said_of = [self._of[like] in self._named(one) for one in clauses]
            return float(rows[point][said_of].max(initial=0))

        return {
            point
            for one, other in combinations(self._of, 2)
            if min(fit(one, one), fit(other, other)) > 0
            and fit(one, other) + fit(other, one) > fit(one, one) + fit(other, other) + _CLEARLY
            for point in (one, other)
        }
