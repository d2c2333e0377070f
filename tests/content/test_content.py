import csv
from collections import Counter

import pytest
from rapidfuzz.distance import Levenshtein

import prompts
from coach.core.library import key_of
from content.fields import load_fields
from content.idioms import load_idioms
from content.questions import load_questions
from content.scenarios import load_scenarios
from content.sounds import LANGUAGES, load_sounds
from scoring.phonetics.lexicon import PHONES
from scoring.text.forms import lemmas
from scoring.text.idioms import contains_idiom
from scoring.text.normalize import american_spelling, readings
from tests.helpers import need_shared


def test_there_is_a_year_of_whole_idioms():
    idioms = load_idioms()
    assert len({key_of(one.idiom) for one in idioms}) == len(idioms) == 365
    for one in idioms:
        assert all(one.model_dump(exclude={"scenario"}).values()) and len(set(one.examples)) == 3
        assert all(
            contains_idiom(text, one.idiom) and len(text.split()) <= 15 for text in one.examples
        ), one
        assert not contains_idiom(f"{one.situation} {one.meaning}", one.idiom), one


@pytest.mark.parametrize(
    "field", ["meaning", "examples", "when", "literal", "figurative", "situation"]
)
def test_the_idioms_are_told_in_simple_words(field):
    levels = {}
    with need_shared("word-levels.csv").open(encoding="utf-8-sig") as table:
        for row in csv.DictReader(table):
            for word in row["headword"].lower().split("/"):
                levels[american_spelling(word)] = min(row["CEFR"], levels.get(word, "C2"))
    counts = Counter()
    for one in load_idioms():
        own = {lemma for word in key_of(one.idiom).split() for lemma in lemmas(word)}
        text = " ".join(one.examples) if field == "examples" else getattr(one, field)
        words = [word.removesuffix("'s") for piece in text.split() for word in readings(piece)[0]]
        counts.update(
            min(levels.get(form, "C2") for form in lemmas(word))
            for word in words
            if own.isdisjoint(lemmas(word))
        )
    assert (counts["A1"] + counts["A2"] + counts["B1"]) / counts.total() >= 0.95
    assert (counts["A1"] + counts["A2"]) / counts.total() >= 0.8


def test_every_sound_has_true_minimal_pairs(lexicon):
    sounds = load_sounds()
    assert set(sounds) == set(PHONES)
    for sound in sounds.values():
        assert sound.phone in lexicon.pronunciations(sound.as_in)[0]
        for confusion in sound.confusions:
            assert confusion.pairs
            for pair in confusion.pairs:
                right, wrong = (lexicon.pronunciations(word)[0] for word in pair)
                assert Levenshtein.distance(right, wrong) == 1, pair
                assert Counter(right) - Counter(wrong) == {sound.phone: 1}, pair
                assert list(Counter(wrong) - Counter(right)) == [confusion.said] * bool(
                    confusion.said
                ), pair
    assert {
        name
        for one in sounds.values()
        for confusion in one.confusions
        for name in confusion.languages
    } == set(LANGUAGES)


def test_the_bank_covers_each_fields_topics_at_three_levels():
    questions = load_questions()
    assert len({one.question for one in questions}) == len(questions)
    topics = {"HR", *(topic for one in load_fields() for topic in one.topics)}
    assert Counter(
        topic for topic, _ in {(one.topic, one.difficulty) for one in questions}
    ) == dict.fromkeys(topics, 3)
    assert all(
        2 <= len(one.key_points) <= 6 and one.question.endswith("?") and one.follow_up
        for one in questions
    )


def test_each_question_can_pursue_each_point_and_show_an_answer():
    for one in load_questions():
        assert (
            len(one.probes) == len(one.key_points)
            and one.model_answer
            and one.follow_up.model_answer
        )


def test_each_script_can_reach_every_goal():
    for one in load_scenarios().values():
        assert {move.goal for move in one.script} - {None} == set(range(len(one.goals)))


def test_scenarios_have_goals_and_open_with_a_question():
    assert len(load_scenarios()) >= 20
    assert all(one.goals and one.opening.endswith("?") for one in load_scenarios().values())


def test_a_user_can_override_a_prompt_and_is_told_of_a_wrong_variable(tmp_path):
    (tmp_path / "personality.md").write_text("You are a pirate.")
    assert prompts.render("hint", tmp_path).startswith("You are a pirate.")
    assert "$personality" in prompts.render("partner", tmp_path, role="$personality", invitation="")
    (tmp_path / "hint.md").write_text("Hello $nobody")
    with pytest.raises(prompts.PromptError, match=r"hint\.md uses \$nobody"):
        prompts.render("hint", tmp_path)
