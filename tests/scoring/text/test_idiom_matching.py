import pytest
from hypothesis import given
from hypothesis import strategies as st

from content.idioms import load_idioms
from scoring.text.idioms import contains_idiom
from scripts.evaluate import idioms
from scripts.measures import read_rows
from tests.helpers import need_shared


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("She made up her mind.", "make up your mind"),
        ("They make up their minds", "make up one's mind"),
        ("Are you pulling my leg?", "pull someone's leg"),
        ("He pulled his little sister’s leg", "pull someone's leg"),
        ("I gave my old neighbour a hand", "give someone a hand"),
        ("He breaked the ice", "break the ice"),
        ("It isn't my cup of tea", "not your cup of tea"),
        ("A DOWN-TO-EARTH man", "down to earth"),
    ],
)
def test_an_idiom_is_found_in_any_form(text, idiom):
    assert contains_idiom(text, idiom)


@pytest.mark.parametrize(
    ("text", "idiom"),
    [
        ("I ate some cake", "a piece of cake"),
        ("The ice will break", "break the ice"),
        ("at the blue sea", "at sea"),
        ("anything", "?"),
    ],
)
def test_scattered_words_are_not_the_idiom(text, idiom):
    assert not contains_idiom(text, idiom)


def test_a_model_line_must_hold_it_exactly():
    assert contains_idiom("It is piece of the cake", "a piece of cake")
    assert not contains_idiom("It is piece of the cake", "a piece of cake", exactly=True)


@given(st.sampled_from(load_idioms()), st.text(max_size=20), st.text(max_size=20))
def test_surrounding_text_never_hides_an_idiom(entry, before, after):
    assert contains_idiom(f"{before} {entry.idiom.upper()} {after}", entry.idiom)


def test_real_uses_are_found_and_shuffled_ones_are_not():
    figures = idioms(read_rows(need_shared("idioms/uses.jsonl")))
    assert figures["Idioms found"] >= 0.9
    assert figures["Idioms found when shuffled"] <= 0.01
