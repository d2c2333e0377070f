"""The real models."""

import numpy as np
import pytest

from coach.audio.listener import Listener
from coach.core.errors import TextError
from speech.audio import Audio
from tests.fetch import TINY_WHISPER
from tests.helpers import begin


def problems(score):
    return {word.text: word.problem for word in score.words if word.problem}


@pytest.mark.parametrize(
    ("spoken", "target"),
    [
        ("We painted the kitchen and called it a day.", None),
        ("It's ninety five dollars, doctor Smith.", "It is $95, Dr. Smith."),
        ("We meet at seven thirty in 1995.", "WE MEET AT 7:30 — IN NINETEEN NINETY-FIVE"),
    ],
)
def test_a_right_reading_is_clean(real, say, spoken, target):
    score, *_ = real.listener.score(say(spoken), target or spoken)
    assert (score.accuracy, score.tips, score.advice) == (100, [], None)
    assert min(score.pronunciation, score.fluency) > 75


def test_a_slip_is_named_down_to_the_sound(real, say):
    score, *_ = real.listener.score(say("We sank the teacher."), "We thank the teacher.")
    [tip] = score.tips
    assert (score.heard, score.accuracy) == ("We sank the teacher.", 75)
    assert (tip.lead, tip.sound.phone) == ("I heard “sank” for “thank”.", "TH")
    assert "tongue" in tip.hint and tip.sound.pair


def test_missing_and_added_words(real, say):
    target = "The big test was very easy."
    assert problems(real.listener.score(say("The test was very easy."), target)[0]) == {
        "big": "missing"
    }
    longer, *_ = real.listener.score(say("The big test was very easy yesterday."), target)
    assert (longer.added, problems(longer)) == (["yesterday"], {})


def test_another_sentence_scores_low(real, say):
    score, *_ = real.listener.score(
        say("My brother likes football very much."), "The test was a piece of cake."
    )
    assert score.combined < 35 and score.pronunciation < 50


def test_another_script_is_never_marked(real, say):
    audio = say("We painted the kitchen today.")
    score, *_ = real.listener.score(audio, "We painted the kitchen (кухня) today.")
    assert (score.accuracy, score.words[4].score) == (100, None)
    with pytest.raises(TextError, match="no English words"):
        real.listener.score(audio, "你好 世界")
    with pytest.raises(TextError, match="no English words"):
        begin(real, "read", text="你好 世界")


def test_the_classic_method(real, say):
    score, *_ = real.listener.score(
        say("At seven thirty we want some bread."), "At 7:30 we want some cake.", classic=True
    )
    assert problems(score)["cake."] == "substituted"
    assert (score.accuracy, score.pronunciation) == (85.7, None)


def test_word_times_cut_out_the_word_and_it_scores_alone(real, say):
    audio = say("Making this soup is really simple.")
    word = real.listener.score(audio, "Making this soup is really simple.")[0].words[2]
    assert real.listener.score(audio.excerpt(word.start, word.end), "soup")[0].praise
    model = real.narrator.word("soup", "Making this soup is really simple.").resampled()
    assert real.listener.score(model, "soup")[0].praise
    assert not real.listener.score(model, "table")[0].praise


def test_pauses_lower_fluency(real, say):
    text = "Finding your house was really easy."
    halting = np.concatenate(
        [
            np.pad(real.narrator.word(word, text).resampled().samples, (0, 12_000))
            for word in text.split()
        ]
    )
    smooth, broken = (real.listener.score(audio, text)[0] for audio in (say(text), Audio(halting)))
    assert broken.fluency < smooth.fluency - 15
    assert broken.words_per_minute < smooth.words_per_minute / 2


def test_a_passage_is_scored_whole(real, say):
    lines = [
        f"On {day} my family walked to the river and cooked dinner together."
        for day in "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
    ]
    spoken = [line.replace("dinner", "breakfast") if "Friday" in line else line for line in lines]
    audio = Audio(np.concatenate([np.pad(say(line).samples, (0, 12_000)) for line in spoken]))
    score, *_ = real.listener.score(audio, " ".join([*lines, "Nobody said this."]))
    starts = [word.start for word in score.words[:-3]]
    assert audio.seconds > 30 and starts == sorted(starts) and starts[-1] > audio.seconds - 3
    assert [word.heard for word in score.words if word.problem == "substituted"] == ["breakfast"]
    assert [word.problem for word in score.words[-3:]] == ["missing"] * 3


def test_another_whisper_model_is_told_and_uses_the_classic_rule(real, say):
    if not TINY_WHISPER.is_whole():
        pytest.skip("needs whisper-tiny: run scripts/test.py")
    listener = Listener(TINY_WHISPER, real.settings.acoustic, 1)
    score, *_ = listener.score(
        say("We painted the kitchen today."), "We painted the kitchen today."
    )
    assert (score.method, score.accuracy) == ("classic", 100)
    assert "classic rule" in score.notice


def test_free_speech_keeps_its_grammar_and_its_terms(real, say):
    heard = real.listener.transcribe(say("Yesterday she go to the shop and buy two apple."))
    assert "she go to" in heard.text and heard.delivery.words == 10 and not heard.unfinished
    assert (
        "mutex"
        in real.listener.transcribe(say("A mutex lets one thread in."), ["mutex", "semaphore"]).text
    )
    assert "childs" in real.listener.transcribe(say("Her three childs go to this school.")).text


@pytest.mark.parametrize("text", ["I went to the park because", "I went to the park and"])
def test_free_speech_that_trails_off_is_unfinished(real, say, text):
    begun = real.listener.transcribe(say(text))
    assert begun.unfinished and begun.followed_by(begun).text.startswith(f"{text} I")
