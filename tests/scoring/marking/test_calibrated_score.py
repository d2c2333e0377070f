import numpy as np
import pytest

from content.weights import WEIGHTS, load_weights
from scoring.marking.passage import share_out
from scoring.marking.score import score, worst_first
from scoring.marking.trellis import Trellis
from scoring.result import CalibratedEvidence, ExtraWord, WordMark


def evidence(*marks, added=()):
    built = [
        WordMark(**{"start": 0, "end": 1, "score": 100 - 100 * mark["risk"], **mark})
        for mark in marks
    ]
    return CalibratedEvidence(
        marks=built, added=list(added), pronunciation=70, fluency=80, words_per_minute=100
    )


def test_a_rival_counts_only_where_the_word_is_marked(lexicon):
    result = score(
        "I think so.",
        evidence({"risk": 0.1, "rival": "eye"}, {"risk": 0.9, "rival": "sink"}, {"risk": 0.65}),
        lexicon,
    )
    assert result.heard == "I sink so."
    assert [word.problem for word in result.words] == [None, "substituted", "unclear"]
    assert (result.accuracy, result.clarity, result.combined) == (66.7, 45.0, 60.2)
    assert worst_first(result.words) == [1, 2]


def test_missing_and_added_words_cost_accuracy(lexicon):
    marks = evidence(
        {"risk": 0},
        {"risk": 1, "absent": True},
        {"risk": 0},
        {"risk": 0},
        added=[ExtraWord(text="now", before=4)],
    )
    result = score("Call it a day", marks, lexicon)
    assert (result.heard, result.accuracy, result.clarity) == ("Call a day now", 50, 100)


@pytest.mark.parametrize(("strictness", "marked"), [("gentle", 1), ("normal", 2), ("strict", 3)])
def test_strictness_moves_the_line(lexicon, strictness, marked):
    marks = evidence(*({"risk": risk} for risk in (0.9, 0.7, 0.5, 0.1)))
    assert len(worst_first(score("a b c d", marks, lexicon, strictness).words)) == marked


def trellis(columns, *words):
    frames = np.where(np.eye(4)[columns], 0.0, -5.0)
    return Trellis(
        frames,
        [[tuple((column, 1) for column in word)] for word in words],
        [0],
        3,
        [4] * len(words),
    )


def test_the_trellis_places_words_and_leaves_out_a_missing_one():
    placed = trellis([0, 1, 1, 2, 0, 0, 3, 3, 0], [1, 2], [2, 1, 2], [3]).placements
    assert [one.edges for one in (placed[0], placed[2])] == [(1, 3, 4), (6, 8)]
    assert not placed[1].chain


def test_the_trellis_finds_the_sound_that_was_said_instead():
    aligned = trellis([0, 1, 1, 3, 3, 2, 2, 0], [1, 2, 2])
    gains = aligned.step_gains(0)
    assert np.unravel_index(gains.argmax(), gains.shape) == (1, 3)
    assert aligned.gain(0, ((1, 1), (3, 1), (2, 1))) == gains.max() == -aligned.total


def test_a_passage_is_shared_out_by_its_letters():
    pieces = "The weather was fine. We walked to the river. Then we went home.".split()
    shares = share_out(pieces, ["the wether was fin", "we walk to the rivr", "then we went home"])
    assert shares == [range(4), range(4, 9), range(9, 13)]


def test_the_weights_are_small_plain_arrays():
    assert WEIGHTS.stat().st_size < 4 * 2**20
    assert all(
        array.dtype.kind == "f" and np.isfinite(array).all() for array in load_weights().values()
    )
