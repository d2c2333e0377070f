from hypothesis import given
from hypothesis import strategies as st

from speech.endpoint import Endpointer


def ends_at(blocks, **options):
    endpointer = Endpointer(**options)
    return next((at for at, speech in enumerate(blocks, 1) if endpointer.feed(speech, 0.125)), None)


def test_a_pause_shorter_than_the_silence_does_not_end_the_take():
    assert ends_at([1] * 4 + [0] * 7 + [1] * 4 + [0] * 20, silence=1) == 23


def test_a_click_does_not_start_the_take():
    assert ends_at([1] + [0] * 100, silence=1, patience=5) == 40


@given(st.lists(st.booleans(), min_size=80, max_size=80), st.integers(2, 16))
def test_a_take_ends_only_after_its_silence_or_at_its_limit(blocks, quiet):
    end = ends_at(blocks, silence=quiet / 8, patience=60, longest=10)
    assert end == 80 or (not any(blocks[end - quiet : end]) and sum(blocks[:end]) >= 2)
