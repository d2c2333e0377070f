import pytest

from content.set_errors import load_set_errors
from scoring.grammar.certain import certain_fixes
from scoring.grammar.fixes import Sentence


def fixed(text, lexicon, errors=None):
    sentence = Sentence(text)
    found = next(certain_fixes(sentence, errors or load_set_errors(), lexicon), None)
    return found and sentence.changed(found).text


def test_each_set_error_fixes_its_example_and_leaves_the_fix_alone(lexicon):
    for error in load_set_errors():
        wrong, right = error.example
        assert (fixed(wrong, lexicon, [error]), fixed(right, lexicon)) == (right, None)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("I waited a hour.", "I waited an hour."),
        ("It is an university.", "It is a university."),
        ("Today i work.", "Today I work."),
        ("Plan A is good.", None),
        ("I have three years of experience.", None),
        ("Open the light blue box.", None),
    ],
)
def test_sounds_choose_the_article_and_a_look_alike_is_no_error(lexicon, text, right):
    assert fixed(text, lexicon) == right
