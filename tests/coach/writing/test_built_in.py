"""Corrections with no tutor, through the real text models."""

import pytest

from tests.helpers import begin, play


@pytest.mark.parametrize(
    ("text", "corrected", "kinds"),
    [
        ("She have two brother.", "She has two brothers.", ["agreement", "plural"]),
        (
            "Yesterday I go to the market and buy two apple.",
            "Yesterday I went to the market and bought two apples.",
            ["tense", "tense", "plural"],
        ),
        (
            "My job are a piece of cake for I.",
            "My job is a piece of cake for me.",
            ["agreement", "pronoun"],
        ),
        ("I want buy new car.", "I want to buy a new car.", ["missing word", "article"]),
        ("I go school.", "I go to school.", ["preposition"]),
        ("She don't like it.", "She doesn't like it.", ["agreement"]),
        ("I have a car red.", "I have a red car.", ["word order"]),
        ("I recieve a letter.", "I receive a letter.", ["spelling"]),
        ("I goed home.", "I went home.", ["verb form"]),
        ("I will can come.", "I will be able to come.", ["verb form"]),
    ],
)
def test_each_change_has_its_kind_and_its_own_reason(alone, text, corrected, kinds):
    result = alone.marking.check(text)
    assert (result.corrected, [one.kind for one in result.edits]) == (corrected, kinds)
    assert (result.status, result.source) == ("graded", "built-in")
    assert all(one.why in result.why for one in result.edits)


@pytest.mark.parametrize(
    "text",
    [
        "Let's call it a day.",
        "I remember last summer.",
        "Xiomara met Oluwaseun in Gdansk.",
        "If I were you, I would type <mask> here.",
    ],
)
def test_a_sound_sentence_is_left_alone_and_not_called_perfect(alone, text):
    result = alone.marking.check(text)
    assert (result.corrected, result.edits, result.why) == (text, [], "I found nothing to fix.")


def test_another_language_gets_no_mark(helped, ollama):
    result = helped.marking.check("我喜欢喝茶。")
    assert result.grammar is None and "English" in result.why and not ollama.requests


def test_an_idiom_is_never_praised_unchecked_and_a_copy_is_no_sentence_of_ones_own(alone):
    idiom = alone.library.find_idiom("a piece of cake")
    marks = [
        alone.checker.check(text, idiom).idiom_use
        for text in (
            "My new job is a piece of cake.",
            idiom.examples[0].lower(),
            idiom.idiom,
            "It is easy.",
        )
    ]
    assert marks == ["good", "almost", "almost", "not yet"]


@pytest.mark.parametrize(
    ("text", "idiom", "mark"),
    [
        ("I ate a piece of cake with my coffee.", "a piece of cake", "not yet"),
        ("We had to break the ice on the lake with a hammer.", "break the ice", "not yet"),
        ("I told a joke to break the ice with my new class.", "break the ice", "good"),
    ],
)
def test_a_literal_use_is_told_from_a_figurative_one(alone, text, idiom, mark):
    assert alone.marking.check(text, idiom).idiom_use == mark


def test_a_small_fix_does_not_discard_an_unrelated_change_of_the_tutors(helped, ollama):
    ollama.queue = [{"corrected": "He is a teacher, and she lends me that pen.", "why": "Lend."}]
    result = helped.marking.check("He is teacher, and she borrows me that pen.")
    assert result.corrected == "He is a teacher, and she lends me that pen."


def test_the_built_in_result_comes_first_and_the_tutor_adds_to_it(helped, ollama):
    ollama.queue = [
        {
            "corrected": "I am 25 years old, and I like the city.",
            "why": "Use 'the' for contraction.",
        }
    ]
    checks = helped.checker.checks("I have 25 years, and I like this city.")
    first = next(checks)
    assert first.awaits_tutor and "25 years old" in first.corrected and not ollama.requests
    [last] = checks
    assert [one.corrected for one in last.edits] == ["am 25 years old", "the"]
    assert not last.awaits_tutor and "contraction" not in last.why


def test_the_built_in_result_stands_when_the_tutor_fails(helped, ollama):
    ollama.fault = "refuses"
    result = helped.marking.check("We discussed about the plan.")
    assert (result.corrected, result.awaits_tutor, result.message) == (
        "We discussed the plan.",
        False,
        None,
    )


def test_a_whole_lesson_is_graded_and_leads_to_a_talk(alone):
    session = begin(alone)
    summary = play(session, answer=lambda step: "My job are a piece of cake.")
    assert summary.figures["Writing"] == 80  # almost for grammar, good for the idiom
    assert session.step_of("read-1").text == "My job is a piece of cake."
    assert session.mode.closing(session.profile, summary).offers[0].request["mode"] == "talk"
