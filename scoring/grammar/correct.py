"""Correct a sentence one edit at a time, the surest first. Leaving a sound one alone comes first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from scoring.grammar.certain import SetError, certain_fixes, respellings
from scoring.grammar.fixes import Fix, Proposal, Sentence
from scoring.grammar.proposals import insertions, removal, reordering, replacements
from scoring.phonetics.lexicon import Lexicon
from scoring.text.idioms import contains_idiom
from scoring.text.sentences import split_sentences

_MOST_EDITS = 8  # in one sentence
# Log-probabilities of a word in its place.
_LIKELY, _LIKELY_SMALL_WORD, _UNLIKELY = -7.0, -1.2, -4.5
_OUT_OF_REACH = -3.0  # a lead that no change elsewhere in the sentence will make up

_Lead = tuple[float, Proposal]  # by how much it clears its margin


def _rank(lead: _Lead) -> tuple[bool, float]:
    """To mend a word changes less than to add one or take one away."""
    by, proposal = lead
    return not (proposal.new and proposal.end > proposal.start), -by


class Guesser(Protocol):
    def chances(self, before: str, after: str, options: Sequence[str]) -> dict[str, float]: ...

    def fit(self, before: str, middle: str, after: str) -> float: ...


@dataclass(frozen=True)
class Corrector:
    guesser: Guesser
    lexicon: Lexicon
    set_errors: Sequence[SetError]

    def correct(self, text: str, idioms: Sequence[str] = ()) -> tuple[str, list[Fix]]:
        """Any of `idioms` that the text holds stays in it."""
        results = [self._correct(Sentence(one), idioms) for one in split_sentences(text)]
        return " ".join(one.text for one, _ in results), [fix for _, own in results for fix in own]

    def _correct(self, sentence: Sentence, idioms: Sequence[str]) -> tuple[Sentence, list[Fix]]:
        held = [
            (idiom, contains_idiom(sentence.text, idiom, exactly=True))
            for idiom in idioms
            if contains_idiom(sentence.text, idiom)
        ]
        seen, settled, fixes = {sentence.text}, set[tuple[str, ...]](), []

        def is_allowed(proposal: Proposal) -> bool:
            text = sentence.changed(proposal).text
            return text not in seen and all(contains_idiom(text, *one) for one in held)

        for _ in range(_MOST_EDITS):
            chosen = next(
                filter(is_allowed, certain_fixes(sentence, self.set_errors, self.lexicon)), None
            )
            if not (chosen := chosen or self._likeliest(sentence, settled, is_allowed)):
                break
            old = sentence.text[chosen.start : chosen.end]
            new = (
                chosen.new
                if chosen.start or not old.istitle()
                else chosen.new[:1].upper() + chosen.new[1:]
            )
            fix = Fix(original=old, corrected=new, kind=chosen.kind, why=chosen.why)
            fixes.append((chosen.start, fix))
            if chosen.kind == "tense":  # the other verbs may now have to follow
                settled.clear()
            seen.add((sentence := sentence.changed(chosen)).text)
        return sentence, [fix for _, fix in sorted(fixes, key=lambda pair: pair[0])]

    def _likeliest(
        self,
        sentence: Sentence,
        settled: set[tuple[str, ...]],
        is_allowed: Callable[[Proposal], bool],
    ) -> Proposal | None:
        places = range(len(sentence.words))
        # A misspelled word would mislead every other guess, so it goes first.
        leads = [lead for at in places for lead in self._respelled(sentence, at) if lead[0] > 0]
        for at in () if leads else places:
            if (place := tuple(map(sentence.word, range(at - 2, at + 2)))) not in settled:
                found = [*self._replaced(sentence, at), *self._rebuilt(sentence, at)]
                leads += found
                if all(lead < _OUT_OF_REACH for lead, _ in found):
                    settled.add(place)
        ranked = sorted((lead for lead in leads if lead[0] > 0), key=_rank)
        return next(filter(is_allowed, (proposal for _, proposal in ranked)), None)

    def _chances(
        self, sentence: Sentence, start: int, end: int, words: Sequence[str]
    ) -> dict[str, float]:
        before, middle, after = sentence.around(start, end)
        if start == end:
            after = f" {after[:1].lower() if not start else after[:1]}{after[1:]}"
        # "don't" and "doesn't" differ only in their first token.
        ending = "'t" if all(word.endswith("'t") for word in words) else ""
        space = " " * middle.startswith(" ")
        pieces = {
            word: space + (word if start else word[:1].upper() + word[1:]).removesuffix(ending)
            for word in words
        }
        found = self.guesser.chances(before, ending + after, list(pieces.values()))
        return {word: found[piece] for word, piece in pieces.items() if piece in found}

    def _respelled(self, sentence: Sentence, at: int) -> Iterator[_Lead]:
        if proposals := respellings(sentence, at, self.lexicon):
            own = sentence.words[at]
            chances = self._chances(
                sentence, *sentence.spans[at], [own, *(one.new for one in proposals)]
            )
            if own not in chances or own not in self.lexicon:  # else both know it as a word
                yield from (
                    (chances[one.new] - one.margin, one) for one in proposals if one.new in chances
                )

    def _replaced(self, sentence: Sentence, at: int) -> Iterator[_Lead]:
        proposals, dropped = replacements(sentence, at), removal(sentence, at)
        if not (proposals or dropped):
            return
        own = "I" if sentence.words[at] == "i" else sentence.words[at]
        chances = self._chances(
            sentence, *sentence.spans[at], [own, *(one.new for one in proposals)]
        )
        if own not in chances:
            return
        for one in proposals:
            least = _LIKELY_SMALL_WORD if one.kind == "preposition" else _LIKELY
            if chances.get(one.new, least) > least:
                yield chances[one.new] - chances[own] - one.margin, one
        if dropped and chances[own] < _UNLIKELY:
            # Any word costs something, so most of its own cost is not counted against it.
            yield self._gain(sentence, at, dropped) + 0.6 * chances[own] - dropped.margin, dropped

    def _rebuilt(self, sentence: Sentence, at: int) -> Iterator[_Lead]:
        if proposals := insertions(sentence, at):
            place = proposals[0].start
            chances = self._chances(sentence, place, place, [one.new for one in proposals])
            best = max(proposals, key=lambda one: chances[one.new])
            if chances[best.new] > _LIKELY_SMALL_WORD:
                yield self._gain(sentence, at, best) - best.margin, best
        if moved := reordering(sentence, at):
            yield self._gain(sentence, at, moved) - moved.margin, moved

    def _gain(self, sentence: Sentence, at: int, proposal: Proposal) -> float:
        """How much better the words around the edit fit once it is made."""
        start = sentence.spans[max(0, at - 1)][0]
        end = sentence.spans[min(len(sentence.words) - 1, at + 1)][1]
        changed = sentence.changed(proposal)
        new_end = end + len(changed.text) - len(sentence.text)
        return self.guesser.fit(*changed.around(start, new_end)) - self.guesser.fit(
            *sentence.around(start, end)
        )
