import sys
from pathlib import Path

import pytest
from huggingface_hub.errors import EntryNotFoundError

from coach.core.dictionary import lexicon
from speech import download
from speech.devices import Microphone
from speech.errors import DeviceError, ModelError
from speech.models import Model
from speech.recognizer import Recognizer, first_round
from speech.voice import Voice


@pytest.fixture
def hub(monkeypatch):
    """Serves every file, but for those named in `hub.failing`."""

    def fetch(repo, name, revision, local_dir, tqdm_class):
        fetch.asked.append(f"{repo}/{name}")
        for part, error in fetch.failing.items():
            if part in f"{repo}/{name}":
                raise error
        (path := Path(local_dir) / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("weights")
        tqdm_class(total=7, desc=name).update(7)

    fetch.asked, fetch.failing = [], {}
    monkeypatch.setattr(download, "hf_hub_download", fetch)
    return fetch


def test_an_interrupted_download_leaves_no_model(hub, tmp_path):
    model, updates = Model("embedding", "some/model", tmp_path), []
    hub.failing = {"model.onnx": ConnectionError()}
    with pytest.raises(ModelError, match="internet connection"):
        download.install(model, lambda *update: updates.append(update))
    assert not model.folder.exists() and updates == [(7, 7)]
    with pytest.raises(ModelError, match="sayso setup"):
        model.require()


@pytest.mark.parametrize("damage", ["wei", "wrights"])
def test_a_damaged_model_is_noticed_and_replaced(hub, tmp_path, damage):
    model = Model("voice", "en_US-john-medium", tmp_path)
    download.install(model, print)
    (weights := model.folder / "en_US-john-medium.onnx").write_text(damage)
    assert not model.is_whole(thorough=True)
    download.install(model, print)
    assert weights.read_text() == "weights"


def test_the_ready_converted_whisper_is_tried_first(hub, tmp_path, monkeypatch):
    download.install(Model("whisper", "small.en", tmp_path), print)
    assert {name.rpartition("/")[0] for name in hub.asked} == {"Systran/faster-whisper-small.en"}
    hub.failing = {"Systran": EntryNotFoundError("not served")}
    monkeypatch.setattr(
        download, "convert_whisper", lambda source, out: (out / "model.bin").write_text(source.name)
    )
    download.install(model := Model("whisper", "base", tmp_path), print)
    assert (model.require() / "model.bin").read_text() == "openai--whisper-base"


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
