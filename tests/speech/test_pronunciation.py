"""The real voice says what the marker listens for."""

import pytest

from scoring.marking.score import worst_first
from speech.errors import ModelError
from speech.voice import Synthesizer


@pytest.fixture(scope="module")
def voice(real):
    return Synthesizer(real.settings.speaking_voice.folder, 1)


@pytest.mark.parametrize(
    ("text", "phonemes"),
    [
        ("Use it when you are late.", "jˈuːz "),
        ("There's no use crying.", "jˈuːs "),
        ("You have to read it.", "ɹˈiːd "),
        ("Yesterday I read it.", "ɹˈɛd "),
        ("Making pasta is easy.", "stə ɪz"),
        ("The poster is new.", "stəɹ ɪz"),
        ("I saw a sore arm.", "sˈɔːɹ "),
        ("get the picture", "pˈɪktʃə."),
        ("It is *very* good, Dr. Lee!", "ɡˈʊd, dˈɒktə lˈiː!"),
    ],
)
def test_the_phonemes_come_from_the_dictionary_and_the_sentence(voice, lexicon, text, phonemes):
    assert phonemes in " ".join(voice.phonemes(text, lexicon))


@pytest.mark.parametrize(
    "text",
    [
        "My schedule has tomato sauce and privacy.",
        "We left at the crack of dawn.",
        "It cost $5 million on May 5.",
        "burst someone's bubble",
        "not your cup of tea",
        "pull an all-nighter",
        "ring a bell",
        "What colour is it? It is not bad.",
        "think outside the box",
    ],
)
def test_a_learner_who_copies_the_voice_is_not_marked(real, text):
    audio = real.narrator.model.line(text).resampled()
    assert not worst_first(real.listener.score(audio, text)[0].words)


def test_a_model_line_that_fails_its_marks_is_made_again_once_and_for_all(coach):
    doubts = [0.9, 0.7, 0.1]
    coach.listener.is_installed, coach.listener.doubt = True, lambda *_: doubts.pop(0)
    first, second = (coach.narrator.model.line("It is not bad.") for _ in range(2))
    assert (
        not doubts and first.digest == second.digest != coach.narrator.line("It is not bad.").digest
    )


def test_a_failure_of_the_phonemiser_names_the_fix(voice, lexicon, monkeypatch):
    def fail(text):
        raise RuntimeError("espeak has no data")

    monkeypatch.setattr(voice._piper, "phonemize", fail)
    with pytest.raises(ModelError, match="sayso setup"):
        voice.speak("Hello there.", 1, lexicon)
