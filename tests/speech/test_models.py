import sys
from types import SimpleNamespace

import pytest

from coach.core.dictionary import lexicon
from speech.devices import Microphone, lasting_name
from speech.errors import DeviceError, ModelError
from speech.models.shelf import Model
from speech.recognizer import Recognizer, first_round
from speech.voice import Synthesizer, Voice, _espeak_data


def test_a_whisper_folder_without_its_tokenizer_is_refused(tmp_path):
    (tmp_path / "model.bin").touch()
    with pytest.raises(ModelError, match=r"tokenizer\.json"):
        Recognizer(Model("whisper", str(tmp_path), tmp_path).require(), 1)


def test_a_loop_is_cut_after_its_first_round():
    assert first_round("Linda loves it. Linda loves it. Linda lo".split()) == [
        "Linda",
        "loves",
        "it.",
    ]
    assert first_round("no loop in here".split()) == ["no", "loop", "in", "here"]


def test_the_voice_repeats_itself_and_replaces_a_cut_off_clip(real, tmp_path):
    voice = Voice(real.settings.speaking_voice, tmp_path, 2, lexicon)
    first = voice.speak("Break the [[ice]].").to_wav()
    voice.clip_path("Break the [[ice]].", 1).write_bytes(first[:5000])
    assert (
        voice.speak("Break the [[ice]].").to_wav()
        == first
        == voice.speak("Break the  ice .").to_wav()
    )
    assert len(voice.speak("Break the [[ice]].", 0.7).to_wav()) > 1.15 * len(first)
    assert (
        Voice(Model("voice", real.settings.voice, tmp_path), tmp_path, 1, lexicon)
        .speak("Break the [[ice]].")
        .to_wav()
        == first
    )


def test_a_missing_portaudio_gets_its_fix(monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    with pytest.raises(DeviceError, match="libportaudio2"):
        Microphone()


def test_a_text_with_no_punctuation_is_said_a_breath_at_a_time(real):
    voice = Synthesizer(real.settings.speaking_voice.folder, 1)
    for speed in (0.25, 0.7):
        parts = voice.phonemes("we walk to the *little* shop " * 100, lexicon(), speed)
        assert max(map(len, parts)) < 360 * speed + 30 and "".join(parts).count("ʃ") == 100
    [written], [said] = (
        voice.phonemes(text, lexicon())
        for text in (
            "a*b Dr. Lee has $5 million, or 5-10.",
            "a b doctor Lee has five million dollars, or five two ten.",
        )
    )
    assert written.replace(" ", "") == said.replace(" ", "")


def test_on_windows_espeak_gets_a_path_in_ascii(monkeypatch, tmp_path):
    (data := tmp_path / "José" / "espeak-ng-data").mkdir(parents=True)
    (data / "phontab").write_text("table")
    monkeypatch.setattr("speech.voice.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("PUBLIC", str(tmp_path / "Public"))
    assert str(copy := _espeak_data(data)).isascii() and (copy / "phontab").read_text() == "table"


def test_a_device_is_remembered_by_its_name(monkeypatch):
    usb = {
        "index": 3,
        "name": "USB",
        "hostapi": 0,
        "max_input_channels": 1,
        "max_output_channels": 0,
    }
    fake = SimpleNamespace(query_devices=lambda: [usb], query_hostapis=lambda _: {"name": "MME"})
    monkeypatch.setitem(sys.modules, "sounddevice", fake)
    assert [lasting_name(one) for one in ("3", "4", "USB")] == ["USB, MME", "4", "USB"]
