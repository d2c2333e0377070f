"""Viterbi alignment of words to frames, and what a change to one word would gain.

A word is a chain of steps: a column of the frame scores, held for at least some frames. With
running sums, one step costs one pass over time, so rivals are cheap to test in full context.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Step = tuple[int, int]  # column, fewest frames
Chain = tuple[Step, ...]


@dataclass(frozen=True)
class Placement:
    chain: Chain  # empty where the word was left out
    edges: tuple[int, ...]  # the frame at which each step starts, then the word's end

    @property
    def start(self) -> int:
        return self.edges[0]

    @property
    def end(self) -> int:
        return self.edges[-1]


def _advance(arrived: Scores, sums: Scores, fewest: int) -> Scores:
    """The best score of finishing a step at each time, from that of starting it."""
    entered = np.maximum.accumulate(arrived - sums, axis=0)
    finished = np.full(entered.shape, -np.inf)
    finished[fewest:] = sums[fewest:] + entered[: max(0, len(entered) - fewest)]
    return finished


class Trellis:
    """Scores are taken against each frame's best column, so 0 is a perfect fit."""

    def __init__(
        self,
        frames: NDArray[np.floating],
        words: Sequence[Sequence[Chain]],
        rests: Sequence[int],
        stray_cost: float,
        skip_costs: Sequence[float],
    ) -> None:
        """Between words, the `rests` columns are free and other sound costs `stray_cost` a frame."""
        fits = (frames - frames.max(axis=1, keepdims=True)).astype(np.float64)
        between = np.maximum(fits[:, rests].max(axis=1), -stray_cost)
        self._sums = np.vstack([np.zeros(fits.shape[1] + 1), np.c_[fits, between].cumsum(axis=0)])
        self._reversed = self._sums[-1] - self._sums[::-1]
        self._gap = (fits.shape[1], 0)
        self._words, self._skip_costs = words, skip_costs
        self._starts = self._sweep(self._sums, range(len(words)), 1)
        self.total = float(self._starts[-1][-1])
        self.placements = self._trace()

    def fit(self, column: int, start: int, end: int) -> float:
        return float(self._sums[end, column] - self._sums[start, column])

    def step_fits(self, word: int) -> list[float]:
        placed = self.placements[word]
        spans = zip(placed.chain, placed.edges, placed.edges[1:], strict=False)
        return [self.fit(column, start, end) for (column, _), start, end in spans]

    @cached_property
    def frame_fits(self) -> Scores:
        """Of each frame, to the step that holds it."""
        columns = np.full(len(self._sums) - 1, self._gap[0])
        for placed in self.placements:
            for (column, _), start, end in zip(
                placed.chain, placed.edges, placed.edges[1:], strict=False
            ):
                columns[start:end] = column
        frames = np.arange(len(columns))
        fits: Scores = self._sums[frames + 1, columns] - self._sums[frames, columns]
        return fits

    def gap_fit(self, start: int, end: int) -> float:
        return self.fit(self._gap[0], start, end)

    def prefix_fits(self) -> list[float]:
        """How well the first 0, 1, 2… words explain all of the frames."""
        return [float(scores[-1]) for scores in self._starts]

    def gain(self, word: int, rival: Chain) -> float:
        """How much better the whole reading fits with `rival` in the word's place."""
        arrived = self._walk(self._starts[word], self._sums, rival)[-1]
        return float((arrived + self._ends[word][::-1]).max()) - self.total

    def _around(self, word: int) -> tuple[Chain, list[Scores], list[Scores]]:
        """The best scores before and after each edge between the word's steps."""
        chain = self.placements[word].chain
        before = self._walk(self._starts[word], self._sums, chain)
        return chain, before, self._walk(self._ends[word], self._reversed, chain[::-1])[::-1]

    def insertion_gains(self, word: int, fewest: int) -> Scores:
        """For each edge of the word's steps, the gain of each column as an added step there."""
        _, before, after = self._around(word)
        added = (_advance(one[:, None], self._sums[:, :-1], fewest) for one in before)
        totals = [
            (one + rest[::-1, None]).max(axis=0) for one, rest in zip(added, after, strict=True)
        ]
        return np.array(totals, np.float64) - self.total

    def step_gains(self, word: int) -> Scores:
        """For each step, the gain of each column in its place; last, that of leaving it out."""
        chain, before, after = self._around(word)
        gains = np.zeros((len(chain), self._sums.shape[1]))
        for index, (_, fewest) in enumerate(chain):
            rest = after[index + 1][::-1]
            swapped = _advance(before[index][:, None], self._sums[:, :-1], fewest)
            gains[index, :-1] = (swapped + rest[:, None]).max(axis=0)
            gains[index, -1] = (before[index] + rest).max()
        return gains - self.total

    @cached_property
    def _ends(self) -> list[Scores]:
        """For each word, the best score of all that follows it, in reversed time."""
        return self._sweep(self._reversed, range(len(self._words))[::-1], -1)[-2::-1]

    def _sweep(self, sums: Scores, order: range, direction: int) -> list[Scores]:
        reached = [sums[:, -1]]
        for word in order:
            reached.append(
                _advance(self._leave(reached[-1], sums, word, direction), sums[:, -1], 0)
            )
        return reached

    def _leave(self, arrived: Scores, sums: Scores, word: int, direction: int) -> Scores:
        ways = [self._walk(arrived, sums, chain[::direction])[-1] for chain in self._words[word]]
        best: Scores = np.max([*ways, arrived - self._skip_costs[word]], axis=0)
        return best

    @staticmethod
    def _walk(arrived: Scores, sums: Scores, chain: Chain) -> list[Scores]:
        trail = [arrived]
        for column, fewest in chain:
            trail.append(_advance(trail[-1], sums[:, column], fewest))
        return trail

    def _trace(self) -> list[Placement]:
        placements, time = [], len(self._sums) - 1
        for word in reversed(range(len(self._words))):
            arrived = self._starts[word]
            time = self._entry(self._leave(arrived, self._sums, word, 1), self._gap, time)
            trails = {chain: self._walk(arrived, self._sums, chain) for chain in self._words[word]}
            trails[()] = [arrived - self._skip_costs[word]]
            chain = max(trails, key=lambda way: trails[way][-1][time])
            edges = [time]
            for step, before in zip(chain[::-1], trails[chain][-2::-1], strict=True):
                time = self._entry(before, step, time)
                edges.append(time)
            placements.append(Placement(chain, tuple(edges[::-1])))
        return placements[::-1]

    def _entry(self, arrived: Scores, step: Step, end: int) -> int:
        column, fewest = step
        return int((arrived - self._sums[:, column])[: end - fewest + 1].argmax())
