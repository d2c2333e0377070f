"""The rules that make a number, with no model, clock or database."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from content.weights import load_weights
from scoring import grades
from scoring.delivery.fluency import Timed, charges
from scoring.delivery.pace import Delivery
from scoring.grammar.mark import grammar_mark
from scoring.marking.calibration import Calibration
from scoring.marking.passage import headline
from scoring.progress import ratings
from scoring.progress.totals import day_score, scorecard
from scoring.result import WordMark


@pytest.mark.parametrize(
    ("speaking", "writing", "reading", "total"),
    [([80, 100], ["good", "not yet"], [40], 70), ([90], [], [60], 80), ([], ["good"], [], None)],
)
def test_the_days_score_reweights_the_parts_that_it_has(speaking, writing, reading, total):
    assert day_score(speaking, writing, reading)[0] == total


@pytest.mark.parametrize(
    ("rules", "words", "mark"),
    [
        ([], 5, "good"),
        (["spelling"] * 9, 5, "almost"),
        (["articles"] * 3, 23, "not yet"),
        (["articles"] * 3, 24, "almost"),
    ],
)
def test_the_grammar_mark(rules, words, mark):
    assert grammar_mark(rules, words, is_sure=True) == mark


def test_the_scorecard():
    text = "She go to work by bus every single cold morning."
    spoken = [Delivery.of(words=10, seconds=10, pauses=1, fillers=1)]
    assert scorecard([text], spoken, [(text, 1)], 1)[1] == {
        "Fluency": 45,
        "Accuracy": 70,
        "Vocabulary": 100,
    }
    assert scorecard(["Cats."], [], [], 0)[1] == {"Vocabulary": 15}


@pytest.mark.parametrize("others", [[], ["good"], ["good", "good"], ["not yet"]])
@pytest.mark.parametrize("spoken", [30, 95])
def test_an_unsure_sentence_never_scores_better_than_a_corrected_one(others, spoken):
    unsure, corrected = (
        day_score([spoken], [mark, *others], [spoken]) for mark in ("unsure", "almost")
    )
    assert unsure[0] <= corrected[0] and ("Writing" in unsure[1]) == bool(others)
    texts = ["We saw the old red bus at noon."] * (1 + len(others))
    unsure, corrected = (
        scorecard(texts, [], list(zip(texts, [n, *[0] * len(others)], strict=True)), 0)
        for n in (None, 1)
    )
    assert unsure[0] <= corrected[0] and ("Accuracy" in unsure[1]) == bool(others)


def test_credit_follows_the_chances_and_a_whole_answer_its_nearness_too():
    assert [grades.credit({"covered": sure}) for sure in (0.03, 0.9)] == [0, 1]
    assert grades.credit({"partly": 0.8, "missed": 0.2}) == pytest.approx(0.42, abs=0.01)
    assert [grades.as_a_whole_answer("covered", 1, close) for close in (0, 1)] == [0.7, 1]
    assert grades.closeness(0.4, 0.9, 0) == 0  # no nearer than the question is


@pytest.mark.parametrize(
    ("average", "answers", "level"),
    [
        (None, 0, "easy"),
        (6.9, 9, "easy"),
        (7, 9, "medium"),
        (8.49, 9, "medium"),
        (8.5, 4, "hard"),
        (10, 1, "easy"),
        (10, 3, "medium"),
    ],
)
def test_levels(average, answers, level):
    assert ratings.level_for(average, answers) == level


def marks(*risks):
    return [
        WordMark(start=0, end=1, score=0, risk=one, absent=one == 1, is_unread=one == 1)
        for one in risks
    ]


def test_the_headline_falls_with_each_word_that_is_missed_or_replaced():
    scores = [headline(95, 95, marks(*[0.9] * wrong, *[0] * (6 - wrong))) for wrong in range(4)]
    assert scores[0] == 95 and scores[1] <= 80 and scores == sorted(set(scores), reverse=True)
    assert headline(95, 95, marks(0, 1, 1, 1)) < headline(95, 95, marks(0, 0.9, 0.9, 0.9))


SECONDS = st.floats(0, 5)


@given(
    st.lists(
        st.tuples(st.sampled_from(["so", "so,", "so."]), st.floats(0.05, 1), SECONDS),
        min_size=2,
        max_size=20,
    ),
    st.integers(0, 19),
    SECONDS,
    st.integers(0, 3),
)
def test_a_longer_pause_or_a_repeat_never_costs_less(words, at, longer, repeats):
    costs = Calibration(load_weights()).pause_costs

    def charged(extra, repeated):
        time, timed = 0, []
        for place, (piece, length, pause) in enumerate(words):
            timed.append(Timed(piece, time, time + length, 2))
            time += length + pause + extra * (place == at)
        return np.array(charges(timed, repeated, costs))

    assert (charged(longer, repeats) >= charged(0, 0) - 1e-6).all()
