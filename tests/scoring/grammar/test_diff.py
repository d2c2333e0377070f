import pytest

from scoring.grammar.diff import find_edits, meaning_changes, segments
from scoring.grammar.edits import fixes_between, with_fixes
from scoring.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("original", "corrected", "rule"),
    [
        ("She go home", "She goes home", "subject and verb"),
        ("They is here", "They are here", "subject and verb"),
        ("Yesterday I go", "Yesterday I went", "verb form"),
        ("I want go", "I want to go", "missing word"),
        ("I have cat", "I have a cat", "articles"),
        ("It depends of you", "It depends on you", "prepositions"),
        ("I have two brother", "I have two brothers", "singular and plural"),
        ("I have a probelm", "I have a problem", "spelling"),
        ("Yes i can", "Yes I can", "capital letters"),
        ("I go always there", "I always go there", "word order"),
    ],
)
def test_each_change_gets_its_rule(original, corrected, rule):
    edits = find_edits(original, corrected)
    fixes = fixes_between(
        original, corrected, [], lambda sentence, at: sentence.word(at) in ("go", "goes")
    )
    assert [one.rule for one in fixes] == [rule] and with_fixes(original, fixes) == corrected
    assert (
        "".join(part.text for part in segments(corrected, edits) if part.kind != "removed")
        == corrected
    )


def test_style_is_no_edit():
    assert not find_edits("I do not like the colour, at 5", "I don't like the color at five.")


def test_lost_and_added_meaning_is_seen():
    assert meaning_changes("In last project I lead a team", "I led a team") == (
        ["last", "project"],
        [],
    )
    assert meaning_changes("I like it", "I do not like it") == ([], ["not"])
    assert meaning_changes("I make my homwork", "I did my homework") == ([], [])


def test_words_that_learners_mix_up_may_be_swapped():
    assert meaning_changes("He borrowed me a pen", "He lent me a pen") == ([], [])
    assert meaning_changes("He borrowed me a pen", "He sold me a pen") == (["borrowed"], ["sold"])


def test_a_dropped_word_in_another_script_is_seen():
    assert meaning_changes("I like борщ", "I like") == (["борщ"], [])


def test_sentences_do_not_end_at_short_forms():
    assert split_sentences("Dr. Lee paid $3.50. “Why?” So am I. Good") == [
        "Dr. Lee paid $3.50.",
        "“Why?”",
        "So am I.",
        "Good",
    ]
