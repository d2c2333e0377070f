"""Correct a sentence one edit at a time. Rules and the tagger propose, and fitted models decide."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from scoring.grammar import witnesses
from scoring.grammar.certain import SetError, certain_fixes
from scoring.grammar.fixes import Proposal, Reason, Sentence
from scoring.grammar.proposals import (
    changes_the_time,
    guesses,
    is_british,
    loses_meaning,
    proposals,
)
from scoring.grammar.strangers import is_a_word, relatives, strange_words
from scoring.grammar.tags import Tagged
from scoring.network import Array, Weights, sigmoid
from scoring.phonetics.lexicon import Lexicon
from scoring.text.idioms import contains_idiom
from scoring.text.sentences import split_sentences

_MOST_EDITS = 8  # in one sentence
_COST_OF_A_LETTER = 3.0  # in log-probability, where a word is chosen among its near spellings
_WORTH_POINTING_AT = 0.2
_DOUBLED = re.compile(r"(?i)\b(\w+) \1\b")


class Made(NamedTuple):
    old: str
    new: str
    reason: Reason | None


@dataclass
class Attempt:
    """One sentence on its way, with all that the judge needs."""

    sentence: Sentence
    tagged: tuple[Tagged, Tagged]  # as it came, and as it is
    made: list[Made] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    turned_down: dict[tuple[str, str], float] = field(default_factory=dict)

    @property
    def witnesses(self) -> list[float]:
        best = max(self.turned_down.values(), default=0)
        return witnesses.of_a_result(self.tagged, self.chances, best)


class Corrected(NamedTuple):
    text: str
    made: list[Made]
    is_sure: bool  # that `text` is right English
    look_at: str | None  # the word that is most in doubt, if one is


class Deciders:
    """The ranker of edits, and the judges of a sentence that was left alone and of one that was not."""

    def __init__(self, fitted: Mapping[str, Array]) -> None:
        self._weights, self.least = Weights(fitted), float(fitted["ranker.least"])

    def rank(self, numbers: Sequence[float], before: str, after: str) -> float:
        layers = self._weights
        inner = layers.hidden("ranker.inner", 0, layers.standard("ranker", np.array([numbers])))
        return float(sigmoid(layers.linear("ranker", 0, inner))[0, 0])

    def is_sure(self, attempt: Attempt) -> bool:
        layers, judge = self._weights, "mended" if attempt.chances else "untouched"
        found = layers.linear(judge, 0, layers.standard(judge, np.array([attempt.witnesses])))
        return bool(sigmoid(found)[0, 0] >= layers.arrays[f"{judge}.least"])


@dataclass(frozen=True)
class Corrector:
    guesser: witnesses.Guesser
    tag: Callable[[str], Tagged]
    deciders: Deciders
    lexicon: Lexicon
    set_errors: Sequence[SetError]

    def correct(self, text: str, idioms: Sequence[str] = (), asked: str = "") -> Corrected:
        """Any of `idioms` that the text holds stays in it. `asked` is the line that it answers."""
        sentences = split_sentences(text)
        contexts = zip(sentences, [asked, *sentences], strict=False)
        return self._judged([self.attempt(one, idioms, context) for one, context in contexts])

    def judge(self, text: str) -> Corrected:
        """The text as it is."""
        return self._judged([self._begun(one) for one in split_sentences(text)])

    def _judged(self, attempts: Sequence[Attempt]) -> Corrected:
        doubted = [
            one
            for one in attempts
            if not self.deciders.is_sure(one) or strange_words(one.sentence, self.lexicon)
        ]
        return Corrected(
            " ".join(one.sentence.text for one in attempts),
            [made for one in attempts for made in one.made],
            not doubted,
            next(filter(None, map(self._most_doubted, doubted)), None),
        )

    def _most_doubted(self, attempt: Attempt) -> str | None:
        sentence, tagged = attempt.sentence, attempt.tagged[1]
        if strange := strange_words(sentence, self.lexicon):
            return sentence.written(strange[0])
        row = int(tagged.doubts.argmax())
        start = tagged.spans[min(row, len(tagged.spans) - 1)][0]
        at = max(0, sum(begin <= start for begin, _ in sentence.spans) - 1)
        is_known = sentence.words and tagged.doubts[row] >= _WORTH_POINTING_AT
        return sentence.written(at) if is_known else None

    def _begun(self, text: str) -> Attempt:
        return Attempt(Sentence(text), (tagged := self.tag(text), tagged))

    def attempt(self, text: str, idioms: Sequence[str] = (), context: str = "") -> Attempt:
        attempt, seen = self._begun(text), {text}

        @cache
        def held() -> list[tuple[str, bool]]:
            found = (idiom for idiom in idioms if contains_idiom(text, idiom))
            return [(idiom, contains_idiom(text, idiom, exactly=True)) for idiom in found]

        def is_allowed(proposal: Proposal) -> bool:
            changed = (sentence := attempt.sentence).changed(proposal).text
            ruled = (one.new.lower() for one in attempt.made if one.reason and not proposal.reason)
            return (
                changed not in seen
                and _key(sentence, proposal) not in attempt.turned_down
                and not changes_the_time(sentence, proposal, context)
                and not is_british(sentence, proposal)
                and not loses_meaning(sentence, proposal)
                and len(_DOUBLED.findall(changed)) <= len(_DOUBLED.findall(text))
                and all(words in changed.lower() for words in ruled)
                and all(contains_idiom(changed, *one) for one in held())
            )

        while len(attempt.chances) < _MOST_EDITS:
            waiting = list(filter(is_allowed, self._proposals(attempt)))
            if not any(self._try(attempt, rivals, context) for rivals in _by_place(waiting)):
                break
            seen.add(attempt.sentence.text)
        self._capitalise(attempt)
        return attempt

    def _capitalise(self, attempt: Attempt) -> None:
        for one in list(certain_fixes(attempt.sentence, (), self.lexicon)):
            if _is_a_capital(one):
                attempt.made.append(
                    Made(attempt.sentence.text[one.start : one.end], one.new, one.reason)
                )
                attempt.sentence = attempt.sentence.changed(one)

    def _proposals(self, attempt: Attempt) -> list[Proposal]:
        """The rules' first, and then the likeliest. One that two witnesses make has the support of both."""
        sentence = attempt.sentence
        relative = cache(partial(self._relative, sentence))
        found: dict[str, Proposal] = {}
        for one in (
            *certain_fixes(sentence, self.set_errors, self.lexicon),
            *proposals(sentence, attempt.tagged[1], relative),
            *guesses(sentence, attempt.tagged[1], strange_words(sentence, self.lexicon), relative),
        ):
            if twin := found.get(text := sentence.changed(one).text):
                support, reason = min(1, twin.support + one.support), twin.reason or one.reason
                one = replace(twin, support=support, reason=reason, is_ruled=one.is_ruled)
            found[text] = one
        wanted = (one for one in found.values() if not _is_a_capital(one))
        return sorted(wanted, key=lambda one: (not one.reason, -one.support))

    def _relative(self, sentence: Sentence, at: int) -> str | None:
        """None if the word itself fits best."""
        word = sentence.words[at]
        if not (near := relatives(word, self.lexicon) if word.isalpha() else {}):
            return None
        near |= {word: 0} if is_a_word(word) or word in self.lexicon else {}
        before, middle, after = sentence.around(*sentence.spans[at])
        pieces = {f" {one}" if middle.startswith(" ") else one.title(): one for one in sorted(near)}
        chances = self.guesser.chances(before, after, list(pieces))
        gains = {
            pieces[one]: chance - _COST_OF_A_LETTER * near[pieces[one]]
            for one, chance in chances.items()
        }
        best = max(gains, key=gains.__getitem__, default=word)
        return None if best == word else best

    def _try(self, attempt: Attempt, rivals: Sequence[Proposal], context: str) -> bool:
        """Makes the best of the edits for one place, if it is good enough.

        A set error is always mended. Its chance still goes to the judge.
        """
        old, weighed = attempt.sentence, []
        for one in rivals:
            tagged = self.tag((new := old.changed(one)).text)
            numbers = witnesses.of_an_edit(
                self.guesser, one, (old, new), (attempt.tagged[1], tagged), context
            )
            weighed.append((self.deciders.rank(numbers, old.text, new.text), one, new, tagged))
        chance, best, new, tagged = max(weighed, key=lambda one: one[0])
        if chance < self.deciders.least and not best.reason:
            attempt.turned_down |= {_key(old, one): low for low, one, *_ in weighed}
            return False
        attempt.made.append(Made(old.text[best.start : best.end], best.new, best.reason))
        attempt.chances.append(chance)
        attempt.sentence, attempt.tagged = new, (attempt.tagged[0], tagged)
        return True


def _is_a_capital(proposal: Proposal) -> bool:
    return bool(proposal.reason and proposal.reason.kind == "capital letters")


def _key(sentence: Sentence, proposal: Proposal) -> tuple[str, str]:
    """An edit that was turned down gets another look only once the words near it have changed."""
    before, middle, after = sentence.around(proposal.start, proposal.end)
    return f"{before.split()[-2:]}{middle}{after.split()[:2]}", proposal.new


def _by_place(waiting: list[Proposal]) -> Iterator[list[Proposal]]:
    while waiting:
        first = waiting[0]
        near = [one for one in waiting if one.start <= first.end and first.start <= one.end]
        rivals = [first] if first.reason else near
        yield rivals
        waiting = [one for one in waiting if one not in rivals]
