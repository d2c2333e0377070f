"""The real voice, on what its phonemiser alone reads wrongly."""

import pytest

from speech.errors import ModelError
from speech.pronunciation import _CLEARER
from speech.voice import Synthesizer


@pytest.fixture(scope="module")
def voice(real):
    return Synthesizer(real.settings.speaking_voice.folder, 1)


@pytest.mark.parametrize(
    ("text", "phonemes"),
    [
        ("Use it when you are late.", "jˈuːz "),
        ("For now, use the back door.", "jˈuːz "),
        ("There's no use crying.", "jˈuːs "),
        ("You have to read it.", "ɹˈiːd "),
        ("Making pasta is easy.", "stə ɪz"),
        ("The poster is new.", "stəɹ ɪz"),
        ("I saw a sore arm.", "sˈɔːɹ "),
        ("get the picture", "pˈɪktʃə."),
    ],
)
def test_a_misreading_is_mended_and_a_right_reading_kept(voice, text, phonemes):
    assert phonemes in " ".join(voice.phonemes(text))


@pytest.mark.parametrize("text", ["We left at the crack of dawn.", "The law is very clear."])
def test_no_r_is_heard_where_none_is_written(real, say, text):
    assert real.listener.transcribe(say(text)).text == text


@pytest.mark.parametrize("idiom", _CLEARER)
def test_an_idiom_that_is_written_otherwise_for_the_voice_is_said_right(real, say, idiom):
    assert real.library.find_idiom(idiom) and real.listener.score(say(idiom), idiom)[0].praise


def test_a_failure_of_the_phonemiser_names_the_fix(voice, monkeypatch):
    def fail(text):
        raise RuntimeError("espeak has no data")

    monkeypatch.setattr(voice._piper, "phonemize", fail)
    with pytest.raises(ModelError, match="sayso setup"):
        voice.speak("Hello there.", 1)
