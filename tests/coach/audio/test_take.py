import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coach.audio.dictation import Dictation
from coach.audio.take import Endpoint, Limits, Take
from coach.core.feedback import Transcript
from scoring.delivery.pace import Delivery


def ends_at(blocks, **options):
    endpointer = Endpoint(Limits(**options))
    return next((at for at, speech in enumerate(blocks, 1) if endpointer.feed(speech, 0.125)), None)


def test_a_pause_shorter_than_the_silence_does_not_end_the_take():
    assert ends_at([1] * 4 + [0] * 7 + [1] * 4 + [0] * 20, silence=1) == 23


def test_a_click_does_not_start_the_take():
    assert ends_at([1] + [0] * 100, silence=1, patience=5) == 40


@given(st.lists(st.booleans(), min_size=80, max_size=80), st.integers(2, 16))
def test_a_take_ends_only_after_its_silence_or_at_its_limit(blocks, quiet):
    end = ends_at(blocks, silence=quiet / 8, patience=60, longest=10)
    assert end == 80 or (not any(blocks[end - quiet : end]) and sum(blocks[:end]) >= 2)


def fed(sink, samples, size):
    for at in range(0, len(samples), size):
        sink.feed(samples[at : at + size])
    return sink


def test_the_size_of_the_pieces_does_not_change_the_take(say):
    samples = np.pad(say("This is a piece of cake.").samples, (3000, 48_000))
    one, other = (fed(Take(Limits(0.8)), samples, size) for size in (128, 20_000))
    assert one.is_over and np.array_equal(one.finish().samples, other.finish().samples)


@pytest.mark.parametrize(("unfinished", "text"), [(0, "a"), (1, "a a"), (9, "a a a")])
def test_dictation_goes_on_after_a_trailing_word_but_not_for_ever(say, unfinished, text):
    heard = []

    def transcribe(audio):
        heard.append(audio)
        delivery = Delivery.of(1, 1, 0, 0)
        return Transcript(text="a", delivery=delivery, unfinished=len(heard) <= unfinished)

    samples = np.tile(np.pad(say("I went there and").samples, (0, 32_000)), 4)
    dictation = fed(Dictation(transcribe, 0.3, 16_000), samples, 1600)
    assert dictation.is_over and dictation.finish().text == text


@pytest.mark.parametrize("phrases", [1, 2, 4])
def test_dictation_is_written_down_in_its_last_silence_with_all_its_words(say, phrases):
    def transcribe(audio):
        heard.append(audio.seconds)
        return Transcript(
            text=str(audio.seconds), delivery=Delivery.of(1, 1, 0, 0), unfinished=False
        )

    heard, phrase = [], np.pad(say("I went there.").samples, (0, 28_000))
    samples = np.pad(np.tile(phrase, phrases), (0, 48_000))
    dictation = fed(Dictation(transcribe, 1.5, 16_000), samples, 1600)
    written = float(dictation.finish().text)
    assert written > (phrases * len(phrase) - 28_000) / 16_000
    assert (written < dictation.take.seconds - 1) == (phrases <= 2)
    assert len(heard) <= 3


def test_faint_voices_do_not_keep_a_take_open():
    endpoint = Endpoint(Limits(silence=1))
    assert not any(endpoint.feed(True, 0.125) for _ in range(40))
    ends = [endpoint.feed(True, 0.125, is_faint=True) for _ in range(40)]
    assert ends.index(True) == 27


def test_a_loud_moment_does_not_make_the_speaker_somebody_else(say):
    speech = say("We walked along the river and talked about our plans for the summer.").samples
    take = Take(Limits.for_free_speech(1.5))
    take.feed(np.concatenate([speech, 6 * speech[4000:9000], *[speech] * 4]) / 6)
    assert not take.is_over
