"""Three answers and not two, through the real models: only what is sure is praised, scored or drilled."""

import sqlite3
from contextlib import closing

import pytest

from coach.core.feedback import Check
from coach.writing.verdict import as_heard
from scoring.grammar.edits import fixes_between
from scoring.result import Score, WordResult
from tests.helpers import ROOT, begin, do_step, play, sayso

UNSURE = "I am today very tired, it is a piece of cake for me tomorrow yesterday."


def report(coach):
    return coach.reports.progress(coach.people.learner())


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("How much cost this one?", "How much does this one cost?"),
        ("What I need to do?", "What do I need to do?"),
        ("I want open account", "I want to open an account"),
        ("She gave me many advices.", "She gave me a lot of advice."),
        ("He is very scare of dogs.", "He is very scared of dogs."),
        ("I advice you to rest.", "I advise you to rest."),
        ("I go to work by walk.", "I go to work on foot."),
        ("Is very cold. I no want go out.", "It is very cold. I don't want to go out."),
        ("Please open the light.", "Please turn on the light."),
        ("My room is more dirty.", "My room is dirtier."),
        ("This bag is more big than mine.", "This bag is bigger than mine."),
        ("I need more hot water.", None),
        ("There is a hair inside.", None),
        ("I take the boxes from the truck.", None),
        ("The team are playing well.", None),
        ("The choir sing here every Sunday.", None),
    ],
)
def test_beginners_errors_are_mended_and_right_english_is_not(alone, text, corrected):
    assert alone.marking.check(text).corrected == (corrected or text)


@pytest.mark.parametrize(
    ("text", "corrected", "reason"),
    [
        ("I like read book.", "I like to read books.", "use the plural"),
        ("My sister work here.", "My sister works here.", "the verb ends in -s"),
        ("Does she works here?", "Does she work here?", "After “does”, use the simple verb"),
        ("I am very tire.", "I am very tired.", "how someone feels"),
        ("Where you are going?", "Where are you going?", "helping verb comes before"),
        ("What means this word?", "What does this word mean?", "needs “does”"),
        (
            "I came yesterday at the morning.",
            "I came yesterday in the morning.",
            "“in” here, not “at”",
        ),
        ("Where I can to buy it?", "Where can I buy it?", "After “can”, the verb has no “to”"),
        ("We ate popcorns.", "We ate popcorn.", "not plural here"),
        ("I have little brother.", "I have a little brother.", "needs “a” here"),
        ("I do lot of things.", "I do lots of things.", "fits here is “lots”"),
        ("I am today in very tired.", "I am today very tired.", "You do not need “in” here."),
    ],
)
def test_a_reason_is_true_of_its_edit(real, text, corrected, reason):
    assert reason in fixes_between(text, corrected, [], real.built_in.is_a_verb)[-1].why


@pytest.mark.parametrize(
    ("text", "word"),
    [("Marion has watch monument.", "watch"), ("I don't know actually number.", "actual")],
)
def test_a_correction_drops_no_word_that_has_a_meaning(alone, text, word):
    assert word in alone.marking.check(text).corrected


def test_a_tutors_edits_are_those_from_the_learners_own_text(ollama, make_coach, real):
    ollama.queue = [{"corrected": "I want to open the account.", "why": "Move it."}]
    result = make_coach(built_in=real.built_in).marking.check("I want open account.")
    assert [(one.original, one.corrected) for one in result.edits] == [("", "to"), ("", "the")]


@pytest.mark.parametrize(
    "text", ["Yo no sé make up your mind porque hoy es lunes", "asdf make up your mind qwer"]
)
def test_what_is_partly_english_gets_no_mark(alone, text):
    result = alone.marking.check(text, "make up your mind")
    assert (result.grammar, result.idiom_use, result.is_sure) == (None, None, False)


def test_what_is_not_sure_is_not_read_aloud_or_drilled(alone, clock):
    check = alone.marking.check(UNSURE)
    assert not check.is_sure and check.grammar != "good"
    play(session := begin(alone, short=True), until="read-1", answer=lambda step: UNSURE)
    assert session.step().text in alone.library.idioms()[0].examples
    play(session)
    clock.advance(days=1)
    assert report(alone).due == 1  # the idiom


def test_the_scorecard_says_what_it_left_out(alone):
    summary = play(begin(alone, "talk", length=1), answer=lambda step: "I am today very tired.")
    assert "Accuracy" not in summary.figures and "not sure about 1 of" in " ".join(summary.advice)


def test_mine_was_right_takes_back_the_card_and_the_count(alone, clock):
    turn = do_step(session := begin(alone, "talk", length=1), lambda step: "She go home every day.")
    clock.advance(days=1)
    assert (report(alone).due, len(report(alone).rules)) == (1, 1)
    sayso("history", "--mine-was-right", turn.id)
    assert (report(alone).due, report(alone).rules) == (0, [])
    assert "Accuracy" not in session.step().summary.figures


def test_an_old_card_from_a_wrong_correction_rests(home, alone, clock):
    home.mkdir()
    old = {"I want open account.": "I want an open account.", "She have a car.": "She has a car."}
    with closing(sqlite3.connect(home / "sayso.db")) as db, db:
        db.executescript((ROOT / "tests/formats/4.sql").read_text())
        db.executemany(
            "INSERT INTO cards (profile_id, kind, key, prompt, answer, due, met_day) VALUES (1, 'sentence', ?, ?, ?, '2027-01-02', '2027-01-01')",
            [(right.lower(), wrong, right) for wrong, right in old.items()],
        )
    clock.advance(days=5)
    review = alone.engine.mode("review")
    planned = review.plan(alone.people.learner(), review.request_type()).cards
    assert {card.answer for card in planned} & {*old.values()} == {"She has a car."}


def test_a_word_that_may_have_been_misheard_is_no_error(alone):
    check = alone.marking.check(text := "She have two brother.")
    words = [WordResult(text=one, score=90) for one in text.split()[:3]]
    words.append(WordResult(text="brother.", heard_is_sure=False))
    marks = Score(method="calibrated", heard=text, accuracy=0, clarity=0, combined=0, words=words)
    heard: Check = as_heard(check, marks)
    assert (heard.corrected, heard.is_sure) == ("She has two brother.", False)
    assert "misheard “brother”" in heard.caution
