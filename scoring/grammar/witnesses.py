"""The numbers that the ranker and the judge read. Fitting and correcting share this code."""

import math
import re
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from scoring.grammar.diff import words_of
from scoring.grammar.fixes import Proposal, Sentence
from scoring.grammar.strangers import is_a_word
from scoring.grammar.tags import Tagged
from scoring.text.forms import ARTICLES, AUXILIARIES, PREPOSITIONS, PRONOUNS, lemmas, tagged_forms

PAST_TIME = re.compile(
    r"\b(yesterday|ago|last (night|week|weekend|month|year|summer|winter|time|\w+day)"
    r"|this morning|in (19|20)\d\d|when \w+ (was|were))\b",
    re.IGNORECASE,
)
_MOST_WORDS_GUESSED = 2
_PROBES = (
    "eat see bring speak write know give sit learn come tell enjoy arrive seem become sell ask get begin",
    "car girl idea door table student day year thing apple hospital dollar friend job bus room meal town",
)


class Guesser(Protocol):
    def chances(self, before: str, after: str, options: Sequence[str]) -> dict[str, float]: ...

    def fit(self, before: str, middle: str, after: str) -> float: ...


def is_a_verb(guesser: Guesser, sentence: Sentence, at: int) -> bool:
    """For a word that may be a noun too: whether words that are only verbs fit its place better."""
    before, _, after = sentence.around(*sentence.spans[at])
    ending = "s" * (tagged_forms(sentence.words[at], "VERB").get("VBZ") == sentence.words[at])
    verbs, nouns = ([f" {word}{ending}" for word in words.split()] for words in _PROBES)
    chances = guesser.chances(before, after, verbs + nouns)
    first, second = (
        sum(math.exp(chances.get(one, -99)) for one in side) for side in (verbs, nouns)
    )
    return first > second


def is_past(word: str) -> bool:
    forms = tagged_forms(word, "VERB")
    return (
        word in ("were", "didn't", "wasn't", "couldn't") or forms.get("VBD") == word != forms["VB"]
    )


def logit(chance: float) -> float:
    return math.log((chance + 1e-3) / (1.001 - chance))


def _overall(tagged: Tagged) -> list[float]:
    return [tagged.faulty, math.log(tagged.doubts.sum() + 1e-3), logit(tagged.doubts.max())]


def _fit(guesser: Guesser, sentence: Sentence, start: int, end: int) -> float:
    is_guessed = 0 < len(sentence.text[start:end].split()) <= _MOST_WORDS_GUESSED
    return guesser.fit(*sentence.around(start, end)) if is_guessed else 0


def of_an_edit(
    guesser: Guesser,
    proposal: Proposal,
    sentences: tuple[Sentence, Sentence],
    tagged: tuple[Tagged, Tagged],
    context: str,
) -> list[float]:
    """Each pair is before and after the edit. `context` is what was said just before."""
    start, end = proposal.start, proposal.end
    old, new = (words_of(one.lower()) for one in (sentences[0].text[start:end], proposal.new))
    new_start = start + (sentences[1].text[start : start + 1] == " ")
    new_end = new_start + len(proposal.new)
    fits = _fit(guesser, sentences[0], start, end), _fit(guesser, sentences[1], new_start, new_end)
    before, after = map(_overall, tagged)
    changed, is_a_swap = {*old} ^ {*new}, bool(old and new)
    is_a_form = len(old) == len(new) == 1 and not lemmas(old[0]).isdisjoint(lemmas(new[0]))
    to_the_past = is_a_form * (sum(map(is_past, new)) - sum(map(is_past, old)))
    others = [word for word in sentences[0].words if word not in old]
    is_a_preposition = bool(changed) and changed <= PREPOSITIONS
    return [
        logit(proposal.support),
        proposal.support,
        logit(tagged[0].doubt_in(start, end)),
        logit(tagged[1].doubt_in(new_start, new_end)),
        *before,
        *after,
        float(np.clip(tagged[0].doubts.sum() - tagged[1].doubts.sum(), -2, 2)),
        *fits,
        (fits[1] - fits[0]) * is_a_swap,
        math.log(len(others) + 1),
        *(
            bool(proposal.reason) or proposal.is_ruled,
            bool(proposal.reason) * after[0],
            not old,
            not new,
            not changed,
            is_a_form,
        ),
        *(changed == {"the"}, bool(changed) and changed <= ARTICLES, is_a_preposition),
        is_a_preposition and is_a_swap,
        *(bool(changed & AUXILIARIES), bool(changed & PRONOUNS)),
        len(old) == 1 and not is_a_word(old[0]) and is_a_swap,
        abs(to_the_past),
        to_the_past * bool(PAST_TIME.search(sentences[0].text)),
        to_the_past * any(map(is_past, others)),
        to_the_past * any(map(is_past, words_of(context.lower()))),
    ]


def of_a_result(
    tagged: tuple[Tagged, Tagged], made: Sequence[float], turned_down: float
) -> list[float]:
    """`made` are the chances of its edits, and `turned_down` that of the best one that was not made."""
    return [
        *_overall(tagged[1]),
        tagged[0].faulty,
        math.log(len(tagged[1].spans) + 1),
        logit(turned_down),
        len(made),
        logit(math.prod(made)),
    ]
