"""What kind of thing the learner said, and which of a script's moves it makes."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from coach.language.built_in import Embed, Vectors
from coach.language.fitted import Fitted
from coach.partner.script import KINDS, Understood
from content.scenarios import Move
from scoring.network import Array, sigmoid
from scoring.text.sentences import split_sentences

_NEAREST, _MOST_SENTENCES = 4, 4
_ASKED_WORDS, _MESSAGE_WORDS = 24, 120


class Candidate(NamedTuple):
    at: int
    claim: str  # the move, as the reader is told of it
    witnesses: list[float]


@lru_cache(maxsize=256)
def examples_of(embed: Embed, heard: tuple[str, ...]) -> Vectors:
    return embed(heard)


def candidates(
    embed: Embed, moves: Mapping[int, Move], invited: Collection[int], message: str
) -> list[Candidate]:
    """The moves that were just asked for, and the few others that the message is nearest to."""
    parts = split_sentences(message)[-_MOST_SENTENCES:]
    said = embed(list(dict.fromkeys([message, *parts])))
    cosines = {
        at: (examples_of(embed, one.heard) @ said.T).max(axis=1) for at, one in moves.items()
    }
    best = {at: float(one.max()) for at, one in cosines.items()}
    others = sorted((at for at in moves if at not in invited), key=best.__getitem__)[-_NEAREST:]
    return [
        Candidate(
            at,
            moves[at].means or f"Say: {moves[at].heard[cosines[at].argmax()]}",
            [
                best[at],
                best[at] - max(best.values()),
                sum(top := sorted(cosines[at])[-3:]) / len(top),
                log(len(moves[at].heard)),
                at in invited,
            ],
        )
        for at in sorted([*invited, *others])
    ]


def as_read(asked: str, message: str, found: Sequence[Candidate]) -> tuple[list[str], list[str]]:
    """The reader's text and claims. Of the partner's line, only its question is read."""
    question = " ".join(" ".join(split_sentences(asked)[-2:]).split()[-_ASKED_WORDS:])
    said = " ".join(message.split()[-_MESSAGE_WORDS:])
    return [f"A: {question} B:", said], [one.claim for one in found]


def read(
    fitted: Fitted, asked: str, message: str, found: Sequence[Candidate]
) -> tuple[Array, list[list[float]]]:
    """The chance of each kind, and for each candidate the decider's inputs."""
    states = fitted.states(*as_read(asked, message, found))
    kinds = sigmoid(fitted.logits("kinds", states[0]) + fitted.logits("said", states[2]))
    made, answers = fitted.logits("made", states[3:])[:, 0], kinds[KINDS.index("answer")]
    return kinds, [
        [own, own - made.max(), *one.witnesses, answers * one.witnesses[-1]]
        for own, one in zip(made, found, strict=True)
    ]


def understand(
    fitted: Fitted,
    embed: Embed,
    moves: Mapping[int, Move],
    invited: Collection[int],
    asked: str,
    message: str,
) -> Understood:
    found = candidates(embed, moves, invited, message)
    kinds, witnesses = read(fitted, asked, message, found)
    chances = fitted.decide(witnesses)[:, 1].tolist() if found else []
    ranked = sorted(zip(chances, (one.at for one in found), strict=True), reverse=True)
    return Understood(
        kinds=[KINDS[at] for at in (-kinds).argsort() if kinds[at] >= fitted.least(KINDS[at])],
        moves=[at for chance, at in ranked if chance >= fitted.least("move")],
        sure=[at for chance, at in ranked if chance >= fitted.least("goal")],
    )
