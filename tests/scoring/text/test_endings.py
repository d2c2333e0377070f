import pytest

from scoring.text.endings import with_heard_endings


@pytest.mark.parametrize(
    ("text", "spelling", "restored"),
    [
        ("Information, please.", "informations please", "Informations, please."),
        ("He can speak well.", "he can speaks well", "He can speaks well."),
        ("She taught me.", "she teached me", "She teached me."),
        ("She works here.", "she work here", None),  # never taken away
        ("The book says so.", "the books says so", None),  # the next word's own sound
        ("The book is mine.", "a books as mine", None),  # poorly heard
        ("I saw a car.", "i saw a cars", None),
    ],
)
def test_only_a_clearly_added_ending_is_put_back(text, spelling, restored):
    assert with_heard_endings(text, spelling) == (restored or text)
