"""Live takes and free speech, with the real models."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from coach.audio.dictation import Dictation
from coach.audio.intonation import tunes_of
from coach.audio.listener import OTHER_VOICES
from coach.audio.take import Limits
from coach.core.notes import Corrections, Pronounced, Reported
from coach.core.turns import Noted, Sentence
from scoring.delivery.melody import compare_tunes
from scripts.fitting.rooms import with_other_voices
from scripts.measures import read_rows
from speech.audio import Audio
from speech.decode import decode_file
from speech.errors import AudioError
from speech.voice import Synthesizer
from tests.helpers import SAYSO, begin, need, need_shared

LINE = "We painted the kitchen yesterday."


def joined(*parts):
    """Clips, and seconds of a quiet room."""
    hiss = np.random.default_rng(0).normal(0, 1e-4, 160_000).astype(np.float32)
    return np.concatenate(
        [one.samples if isinstance(one, Audio) else hiss[: round(16_000 * one)] for one in parts]
    )


def fed(take, samples, size=1600):
    for at in range(0, len(samples), size):
        take.feed(samples[at : at + size])
    return take


@pytest.fixture(scope="module")
def raw(real):
    voice = Synthesizer(real.settings.speaking_voice.folder, 1)
    return lambda text: voice.speak_raw([text], 0.85).resampled()


@pytest.fixture
def hearing(make_coach, real):
    return make_coach(listener=real.listener, built_in=real.built_in)


def test_a_take_ends_soon_after_its_last_word_however_it_is_cut(real, say):
    samples = joined(0.5, clip := say(LINE), 5)
    one, other = (
        fed(real.marking.reading_take(LINE, None, 1.5, 16_000), samples, size)
        for size in (1600, 50_000)
    )
    assert one.seconds == other.seconds < 0.5 + clip.seconds + 0.8 and one.words_read == 5
    assert one.finish().digest == other.finish().digest
    assert one.result().score == real.marking.score(one.finish(), LINE, None)
    assert one.result().score.accuracy == 100


@pytest.mark.parametrize(
    ("before", "after"),
    [("We painted,", "the kitchen yesterday."), ("We painted the kitchen yes,", "terday.")],
)
def test_a_learner_who_stops_to_think_is_not_cut_off(real, say, before, after):
    samples = joined(0.3, say(before), 2.8, say(after))
    take = fed(real.marking.reading_take(LINE, None, 1.5, 16_000), samples)
    whole = real.listener.score(Audio(samples), LINE).score
    assert take.seconds >= whole.words[-1].end > len(samples) / 16_000 - 0.5


def test_a_television_neither_holds_a_take_open_nor_costs_points_unsaid(real, say):
    rows = read_rows(need_shared("natives/sentences.jsonl"))[:6]
    television = np.concatenate([decode_file(Path(row["audio"])).samples for row in rows])
    room = with_other_voices(joined(1, clip := say(LINE), 10), television, 15)
    take = fed(real.marking.reading_take(LINE, None, 1.5, 16_000), room)
    assert take.is_over and take.seconds < clip.seconds + 4
    alone, among = real.listener.score(clip, LINE).score, take.result().score
    assert among.advice == OTHER_VOICES or among.headline > alone.headline - 5
    assert not any(word.problem for word in among.words)


def test_a_take_past_its_limit_gets_a_message(real, say, monkeypatch):
    monkeypatch.setattr(Limits, "for_reading", lambda *_: Limits(silence=1, longest=1))
    take = fed(real.marking.reading_take(LINE, None), say(LINE).samples)
    with pytest.raises(AudioError, match="went on for more than 1 seconds"):
        take.result()


def test_free_speech_that_reaches_its_limit_is_kept_and_says_so(real, say, monkeypatch):
    monkeypatch.setattr(Limits, "for_free_speech", lambda *_: Limits(silence=1, longest=1.5))
    samples = say("We painted the kitchen yesterday and then we all went out.").samples
    heard = fed(Dictation(real.listener.transcribe, 1, 16_000), samples).finish()
    marks = fed(real.marking.speech_take(None), samples).result().score
    assert heard.text.startswith("We painted") and "so I stopped" in heard.notice
    assert marks.words[1].word == "painted" and "so I stopped" in marks.advice


def test_the_command_answers_before_its_input_ends(say):
    command = [*SAYSO, "score", "-", "--text", LINE, "--json"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1) as process:
        assert process.stderr.readline() == b"Listening\n"
        process.stdin.write(Audio(joined(0.3, say(LINE), 1.2)).to_wav()[44:])
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["accuracy"] == 100
        assert process.wait(60) == 0


def test_another_language_gets_a_message_and_no_score(real, tmp_path):
    need("espeak-ng")
    text = "Me llamo Carlos y quiero comprar una casa muy grande."
    subprocess.run(["espeak-ng", "-v", "es", "-w", tmp_path / "a.wav", text], check=True)
    result = real.marking.score(tmp_path / "a.wav", None, None)
    assert result.status == "no_speech" and "English" in result.message
    assert real.marking.score(tmp_path / "a.wav", LINE, None).other_text


def test_fillers_are_counted_from_the_sound_and_the_words(real, raw):
    heard = real.listener.transcribe(
        raw(
            "We need to, [[ ˈɜːːː, ]] buy some milk. It was, you know, late, and we, we were tired."
        )
    )
    assert heard.delivery.fillers == 3 and heard.text.startswith("We need to, buy")
    assert (
        real.listener.transcribe(
            raw("Do you know him? I like his very very big dog.")
        ).delivery.fillers
        == 0
    )


def test_a_long_last_sound_is_no_filler(real, say):
    text = "We bought some cheese. Then we drank some juice. It was all for you. I saw the moon."
    assert real.listener.transcribe(say(text)).delivery.fillers == 0


def test_a_rehearsal_is_marked_against_its_script_and_outlasts_a_long_pause(hearing, say):
    session = begin(hearing, "rehearse", script="Good morning to all of you. We thank the teacher.")
    samples = joined(say("Good morning to all of you."), 9, say("We sank the teacher."), 0.5)
    take = fed(session.take("run", 1.5, 16_000), samples)
    assert not take.is_over
    words = session.keep("run", take).score.words
    assert [word.word for word in words if word.problem] == ["thank"]


def test_a_message_is_marked_after_its_reply_and_by_its_fixed_words(hearing, say):
    session = begin(hearing, "talk", length=1)
    heard = session.transcriber("say-1")(say("We sank the teacher after the lesson."))
    turn = session.answer("say-1", "We thank the teacher after the lesson.", heard.delivery)
    events = [
        type(one.note) if isinstance(one, Noted) else Sentence for one in session.feedback(turn.id)
    ]
    assert (
        events.index(Sentence) < events.index(Pronounced)
        and Sentence not in events[events.index(Pronounced) :]
    )
    [tip] = session.attempts()[0].note(Pronounced).tips
    assert (tip.word, tip.sound.phone) == ("thank", "TH")
    summary = session.step().summary
    assert summary.figures["Pronunciation"] > 50 and "“thank”" in " ".join(summary.advice)
    assert hearing.reports.progress(session.profile).words[0].name == "thank"
    session.discard()
    assert not hearing.reports.progress(session.profile).words


def test_a_word_that_may_have_been_misheard_is_not_blamed(real, raw):
    result = real.marking.score(raw("I left my [[ fɹˈɒzəlɪp ]] on the table."), None, None)
    assert not any(word.problem for word in result.words) and not result.tips
    assert any(word.score is None for word in result.words) and result.words[-1].score > 70


def test_a_rehearsal_is_heard_as_it_goes_and_a_second_run_is_compared(hearing, say):
    script = "Good morning to all of you. Our sales were very good this year. Next year we open a new shop. Thank you for coming."
    session = begin(hearing, "rehearse", script=script, minutes=1)
    samples = joined(
        say("Good morning to all of you."),
        3,
        say("She have two new shops."),
        0.8,
        say("Thank you for coming."),
        0.5,
    )
    take = fed(session.take("run", 1.5, 16_000), samples)
    first = session.settled(session.keep("run", take))
    assert [one.status for one in hearing.rescore(None)] == ["same"]
    found = first.note(Reported)
    assert found.left_out == [
        "Our sales were very good this year.",
        "Next year we open a new shop.",
    ]
    assert (
        first.score.words[found.pauses[0].after].word == "you"
        and "under your time" in found.remarks[0]
    )
    assert [one.corrected for one in first.note(Corrections)] == ["She has two new shops."]
    second = session.read_aloud("run", say("Thank you for coming.")).note(Reported)
    assert second.first == found.figures and second.figures["Long pauses"] == 0
    assert session.step().summary.figures == second.figures


def test_melody_is_in_semitones_from_each_voices_own_middle(real, say):
    text = "The children wanted to play in the garden."
    model, audio = real.narrator.tunes(text), say(text)
    higher = Audio(audio.samples, 20_000).resampled()
    own = tunes_of(higher, real.listener.score(higher, text)[0])
    pairs = [
        pair
        for one, other in zip(own, model, strict=True)
        for pair in zip(one.pitch, other.pitch, strict=True)
        if None not in pair
    ]
    assert np.median([abs(one - other) for one, other in pairs]) < 1
    assert not compare_tunes(own, model).remarks and not any(
        one.stressed for one in own if one.text == "the"
    )
