"""Real Whisper and Piper, through the virtual microphone."""

import json
import signal
import subprocess

import numpy as np
import pytest

from coach.app import local_now
from coach.core.notes import Correction
from content.idioms import load_idioms
from content.practice import load_placement
from speech.audio import Audio
from tests.devices import sound_card
from tests.helpers import begin, do_step, play, sayso

pytestmark = pytest.mark.slow


@pytest.fixture
def wav(real, tmp_path):
    def write(text):
        (path := tmp_path / f"{text}wav").write_bytes(real.narrator.line(text).to_wav())
        return path

    return write


def test_a_whole_lesson_by_voice(lesson_takes):
    with sound_card() as start:
        terminal = start("lesson", "--silence", "1.2")
        terminal.expect("Example 3")
        terminal.press("x")  # any key cuts the voice short
        terminal.expect("Enter next")
        terminal.press("\n")
        for number, take in enumerate(sorted(lesson_takes.iterdir())):
            for sentence in load_idioms()[0].examples if number == 8 else []:
                terminal.expect("Type your answer")
                terminal.press(sentence + "\n")
                terminal.expect("Enter next")
                terminal.press("\n")
            terminal.speak(take)
            terminal.expect("I heard “salad” for “soup”." if number == 1 else "accuracy 100")
            terminal.press("x")
            terminal.expect("hear myself")
            terminal.press("\n")
        terminal.expect("Streak: 1 day")
        terminal.expect("2-minute talk")
        terminal.press("\n")
        terminal.ends_with(0)
    assert json.loads(sayso("progress", "--json").stdout)["days"][0]["score"] > 80


def test_keys_and_ctrl_c(real, wav, coach):
    wrong, right = wav("I like the salad."), wav("I like the soup.")
    with sound_card() as start:
        terminal = start(
            "read", "--text", "I like the soup. It is hot. We eat it.", "--silence", "1.2"
        )
        terminal.expect("● Listening")
        terminal.press("s")
        terminal.expect("s slower")
        terminal.speak(wrong)
        terminal.expect("for “soup”")
        terminal.press("x")
        terminal.expect("I said it right")
        terminal.press("d")
        terminal.expect("hear myself")
        terminal.press("t")
        terminal.speak(right)
        terminal.expect("accuracy 100")
        terminal.expect("hear myself")
        terminal.press("m")
        terminal.expect("hear myself")
        terminal.press("\n")
        terminal.expect("● Listening")
        terminal.press("n")
        terminal.expect("We eat it.")
        terminal.expect("● Listening")
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("Your work is saved")
        terminal.ends_with(130)
    session = begin(coach, "read")
    assert session.step().text == "We eat it." and session.history()["line-1"].attempt == 2


@pytest.mark.parametrize(
    ("command", "at", "fault", "shown"),
    [
        ("lesson", None, "stalls", "Getting ready"),
        ("lesson", "learn", None, "Example 3"),  # the voice is speaking
        ("lesson", "write-1", None, "> "),
        ("review --sound th", None, None, "q quit"),
        ("talk --typed", None, "stalls", "Thinking"),
        ("interview --typed", None, "stalls", "Thinking"),
    ],
)
def test_ctrl_c_at_any_step_leaves_a_session_that_resumes(
    real, ollama, tutored, command, at, fault, shown
):
    mode, tutored.clock = (
        command.split()[0],
        local_now,
    )  # as in the terminal, since a review lapses overnight
    if at:
        play(begin(tutored, mode), until=at)
    ollama.fault = fault
    with sound_card() as start:
        terminal = start(*command.split())
        if "--typed" in command:
            terminal.expect("> ")
            terminal.press("A stack removes the newest item first.\n")
        terminal.expect(shown)
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("Your work is saved")
        terminal.ends_with(130)
    ollama.fault = None
    session = begin(tutored, mode, sound="th")
    assert session.id == 1 and (not at or session.step().key == at)
    if "--typed" in command:
        assert [turn.text[:7] for turn in session.history().values()] == ["A stack"]
        assert do_step(session).note(Correction)


def test_ctrl_c_while_a_take_is_scored(wav, coach):
    with sound_card() as start:
        terminal = start("read", "--text", "I like the soup. It is hot.", "--silence", "1.2")
        terminal.speak(wav("I like the salad."))
        terminal.expect("Scoring")
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("Your work is saved")
        terminal.ends_with(130)
    assert play(begin(coach, "read")).score


def test_a_hands_free_talk(ollama, wav, coach, monkeypatch):
    monkeypatch.setenv("SAYSO_FIX_SECONDS", "0")
    with sound_card() as start:
        terminal = start("talk", "--silence", "0.3")
        terminal.speak(wav("My sister is fine, and she go to work by bus."))
        terminal.expect("That sounds nice.")
        terminal.expect("[+goes+]")
        terminal.speak(wav("Goodbye."))
        terminal.expect("Fluency")
        terminal.ends_with(0)


def test_an_interview_with_a_fixed_transcript(ollama, wav):
    with sound_card() as start:
        terminal = start("interview", "--topic", "DSA", "--silence", "0.3")
        terminal.speak(wav("A stack removes the newest item first."))
        terminal.expect("fix my words")
        terminal.press("f")
        terminal.expect("> A stack")
        terminal.press(" A queue removes the oldest item first.\n")
        terminal.expect("10 out of 10")
        terminal.expect("Enter next")
        terminal.press("\n")
        terminal.expect("● Listening")
        terminal.press("e")
        terminal.expect("strongest topic")
        terminal.ends_with(0)


def test_the_speaker_is_heard_and_the_doctor_checks_each_part(real, tmp_path):
    with sound_card() as start, (tmp_path / "room.raw").open("wb") as room:
        listen = [
            "parec",
            "--device=room.monitor",
            "--format=float32le",
            "--rate=16000",
            "--channels=1",
            "--latency-msec=50",
        ]
        with subprocess.Popen(listen, env=start.env, stdout=room) as recorder:
            sayso("say", "We painted the kitchen today.", env=start.env)
            recorder.terminate()
        report = sayso("doctor", env=start.env).stdout
        assert (
            "No single microphone"
            in sayso("lesson", "--device", "nothing", status=1, env=start.env).stderr
        )
    heard = Audio(np.fromfile(tmp_path / "room.raw", np.float32))
    assert real.listener.score(heard, "We painted the kitchen today.")[0].accuracy == 100
    assert "✓ Hearing" in report and "✓ Speaker" in report and "only silence" in report


def test_a_talk_listens_again_while_the_tutor_is_still_correcting(ollama, wav, monkeypatch):
    monkeypatch.setenv("SAYSO_FIX_SECONDS", "0")
    ollama.queue = [{"reply": "Good. And then?"}, "hangs", "refuses"]
    with sound_card() as start:
        terminal = start("talk", "--silence", "0.3")
        terminal.speak(wav("My sister is fine, and she go to work by bus."))
        terminal.expect("[+goes+]")
        terminal.expect("● Listening")
        assert "refuses" in ollama.queue


def test_a_first_day_and_a_rehearsal(real, tmp_path):
    lines = load_placement()
    for at, line in enumerate(lines[:3]):
        (tmp_path / f"{at}.wav").write_bytes(real.narrator.line(line).to_wav())
    sayso("today", "--minutes", 5, "--audio-from", tmp_path, status=1)
    assert "4 of 21" in sayso("today", "--audio-from", tmp_path, status=1).stdout
    report = sayso("rehearse", "--script", " ".join(lines[:2]), "--audio-from", tmp_path).stdout
    assert lines[1] in report.partition("You left out")[2]
