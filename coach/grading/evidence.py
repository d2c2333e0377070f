"""What the fitted reader and the embeddings find in an answer, for each key point."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coach.language.built_in import Embed
from coach.language.fitted import Fitted
from content.questions import FollowUp
from scoring.grades import closeness
from scoring.grammar.diff import content_words
from scoring.network import Array, log_softmax
from scoring.text.forms import lemmas
from scoring.text.sentences import split_sentences

_WINDOW_WORDS, _QUESTION_WORDS, _COUNTS_WORDS = 110, 40, 30


class Nearness(NamedTuple):
    to_answer: float  # a cosine, as are the next two
    to_sentence: float
    to_question: float
    shared: float  # of the words that the point adds to the question, those that the answer has
    sentence: str  # the nearest

    @property
    def close(self) -> float:
        return closeness(max(self.to_answer, self.to_sentence), self.to_question, self.shared)


class Evidence(NamedTuple):
    witnesses: list[list[float]]  # for each point, the decider's inputs
    quotes: list[str]  # for each point, the sentence that does most to make it or to deny it
    harms: dict[str, Array]  # for each sentence, the chance of each harm
    emptiness: float  # the chance that it is talk with no substance
    closeness: float  # to the first point


def sentences_of(answer: str) -> list[str]:
    """One that runs on for longer than the reader's window is cut."""
    parted = (one.split() for one in split_sentences(answer) if any(map(str.isalnum, one)))
    return [
        " ".join(words[at : at + _WINDOW_WORDS])
        for words in parted
        for at in range(0, len(words), _WINDOW_WORDS)
    ]


def _windows(sentences: Sequence[str]) -> Iterator[list[str]]:
    window: list[str] = []
    for sentence in sentences:
        if len(" ".join([*window, sentence]).split()) > _WINDOW_WORDS:
            yield window
            window = []
        window.append(sentence)
    yield window


def as_read(asked: FollowUp, at: int, sentences: Sequence[str]) -> tuple[list[str], list[str]]:
    """The reader's text and its claim, for one key point."""
    ways = " ".join(" ".join(asked.counts[at]).split()[:_COUNTS_WORDS]) if asked.counts else ""
    question = " ".join(asked.question.split()[-_QUESTION_WORDS:])
    claim = f"{asked.key_points[at]} Such as: {ways}" if ways else asked.key_points[at]
    return [f"Q: {question} A:", *sentences], [claim]


def _stems(text: str) -> set[str]:
    return {min(lemmas(word)) for word in content_words(text)}


def nearness(embed: Embed, asked: FollowUp, sentences: Sequence[str]) -> list[Nearness]:
    answer, found = " ".join(sentences), []
    question, whole = embed([asked.question, answer])
    parts, given = embed(sentences) if len(sentences) > 1 else whole[None], _stems(asked.question)
    for point, vector in zip(asked.key_points, embed(asked.key_points), strict=True):
        wanted, cosines = _stems(point) - given, parts @ vector
        shared = len(wanted & _stems(answer)) / max(1, len(wanted))
        # Saying the question back is near to every key point, and makes none of them.
        is_own = bool(_stems(answer) - given) or not wanted
        numbers = (whole @ vector * is_own, cosines.max() * is_own, question @ vector)
        found.append(Nearness._make([*map(float, numbers), shared, sentences[cosines.argmax()]]))
    return found


def find_evidence(
    fitted: Fitted, embed: Embed, asked: FollowUp, sentences: Sequence[str]
) -> Evidence:
    witnesses, quotes, harms, emptiness = [], [], [], []
    for at, near in enumerate(nears := nearness(embed, asked, sentences)):
        read = [fitted.states(*as_read(asked, at, window)) for window in _windows(sentences)]
        wholes, own = np.array([one[0] for one in read]), np.vstack([one[2:-1] for one in read])
        verdicts = log_softmax(fitted.logits("verdict", wholes))
        telling, bearing = verdicts[:, 2].argmin(), fitted.logits("evidence", own)[:, 0]
        empty = min(fitted.logits("empty", one[2:-1].mean(axis=0))[0] for one in read)
        witnesses.append([*verdicts[telling], bearing.max(), empty, *near[:4]])
        quotes.append(sentences[bearing.argmax()])
        harms.append(np.exp(log_softmax(fitted.logits("harm", own)))[:, 1:])
        emptiness.append(1 / (1 + np.exp(-empty)))
    # A few words cannot be the evidence for several points.
    claims = [1 - np.exp(row[2]) for row in witnesses]
    for at, quote in enumerate(quotes):
        rivals = [
            claim for other, claim in enumerate(claims) if other != at and quotes[other] == quote
        ]
        words = len(content_words(quote)) + 1
        witnesses[at] += [
            sum(rivals) / words,
            max([claims[at], *rivals]) - claims[at],
            np.log(words),
        ]
    by_sentence = dict(zip(sentences, np.mean(harms, axis=0), strict=True))
    return Evidence(witnesses, quotes, by_sentence, float(np.mean(emptiness)), nears[0].close)
