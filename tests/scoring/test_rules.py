"""The rules that make a number, with no model, clock or database."""

import pytest

from scoring import grades, ratings
from scoring.delivery import Delivery
from scoring.grammar import grammar_mark
from scoring.passage import share_of_the_text
from scoring.result import WordMark
from scoring.totals import day_score, scorecard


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
    assert grammar_mark(rules, words) == mark


def test_the_scorecard():
    text = "She go to work by bus every single cold morning."
    spoken = [Delivery.of(words=10, seconds=10, pauses=1, fillers=1)]
    assert scorecard([text], spoken, [text], 1, 1) == {
        "Fluency": 45,
        "Accuracy": 70,
        "Vocabulary": 100,
    }
    assert scorecard(["Cats."], [], [], 0, 0) == {"Vocabulary": 15}


def test_a_verdict_sets_the_band_of_credit_and_closeness_the_place_in_it():
    assert [grades.credit({"covered": 1}, close) for close in (0, 0.8)] == [0.65, 1]
    assert grades.credit({"covered": 0.5, "wrong": 0.5}, 1) == pytest.approx(0.55)
    assert grades.open_credit({"partly": 0.8, "missed": 0.2}) == 0.4
    assert grades.closeness(0.9, 0.9, {"stack"}, set()) == 0  # the question, said back


@pytest.mark.parametrize(
    ("average", "level"),
    [(None, "easy"), (6.9, "easy"), (7, "medium"), (8.49, "medium"), (8.5, "hard")],
)
def test_levels(average, level):
    assert ratings.level_for(average) == level


@pytest.mark.parametrize(
    ("failures", "tries", "days", "needed"),
    [
        (3, 30, [90], True),
        (2, 4, [50], False),
        (3, 31, [90], False),
        (9, 30, [0, 100, 100, 100], False),
    ],
)
def test_a_drill_is_for_a_sound_that_keeps_failing(failures, tries, days, needed):
    assert ratings.needs_drill(failures, tries, days) == needed


def test_another_text_or_half_of_this_one_is_charged():
    def share(*risks):
        return share_of_the_text(
            [WordMark(start=0, end=1, score=0, risk=one, absent=one == 1) for one in risks]
        )

    assert share(0, 0, 0, 0) == 1 and share(0.9, 0.9, 0.9, 0.9) == 0.3
    assert share(0, 1, 1, 1) < share(0, 0, 1, 1) < 1
