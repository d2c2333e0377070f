"""Real models, and the files that people's devices write."""

import io
import subprocess

import numpy as np
import pytest

from coach.core.limits import TARGET_CHARACTERS, checked_text
from scoring.errors import SaysoError
from scripts.measures import read_rows
from speech.audio import Audio
from speech.decode import decode, decode_file
from speech.errors import AudioError
from tests.helpers import TOOLS, need, need_shared

TEXT = "We painted the kitchen and called it a day."
OTHER_FORMS = {
    "video.mov": "-f lavfi -i color=size=32x32 -shortest -c:v mpeg4 -c:a aac",
    "video.mkv": "-f lavfi -i color=size=32x32 -shortest -c:v mpeg4 -c:a libvorbis",
    "windows.wma": "-c:a wmav2 -b:a 96k",
    "mac.aiff": "",
    "mac.caf": "-c:a alac",
    "firefox.ogg": "-c:a libopus",
    "surround.wav": "-ac 6",
    "android.aac": "-c:a aac",
    "android.3gp": "-c:a aac",
}


def ffmpeg(source, options, out):
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", source, *options.split(), out], check=True)
    return out


@pytest.fixture(scope="module")
def forms(real, tmp_path_factory):
    need("ffmpeg")
    folder = tmp_path_factory.mktemp("forms")
    (folder / "original.wav").write_bytes(real.narrator.line(TEXT).to_wav())
    subprocess.run([TOOLS / "awkward_audio", folder / "original.wav", folder], check=True)
    for name, options in OTHER_FORMS.items():
        ffmpeg(folder / "original.wav", options, folder / "same" / name)
    return folder


@pytest.mark.slow
def test_every_form_scores_like_the_original(real, forms):
    original, *_ = real.listener.score(decode_file(forms / "original.wav"), TEXT)
    for path in sorted((forms / "same").iterdir()):
        score, *_ = real.listener.score(decode_file(path), TEXT)
        assert score.combined == pytest.approx(original.combined, abs=5), path.name
        assert score.pronunciation == pytest.approx(original.pronunciation, abs=5), path.name


def assert_unheard(real, paths):
    for audio in map(decode_file, paths):
        assert real.listener.score(audio, "Thank you.") is None
        assert real.listener.score(audio, "Thank you.", classic=True) is None
        assert real.listener.transcribe(audio) is None


def test_silence_and_hum_get_no_score(real, forms):
    assert_unheard(real, (forms / "no-speech").iterdir())


def test_everyday_noises_get_no_score(real):
    manifest = need_shared("noise/clips.jsonl")
    assert_unheard(real, [manifest.parent / row["audio"] for row in read_rows(manifest)])


@pytest.mark.parametrize("word", ["No.", "Eight.", "Hello."])
def test_a_one_word_answer_is_scored(real, say, word):
    assert real.listener.score(say(word), word)[0].status == "scored"


def test_broken_files_are_named_as_such(forms):
    causes = {
        "empty.wav": "empty",
        "text.wav": "not a sound file",
        "playlist.wav": "not a sound file",
        "cut-short.m4a": "cut short",
    }
    for name, cause in causes.items():
        with pytest.raises(AudioError, match=cause):
            decode_file(forms / "broken" / name)


@pytest.mark.parametrize("kind", ["flac", "mp3", "m4a", "ogg", "opus", "webm"])
@pytest.mark.parametrize("damage", ["zeros", "noise", "cut"])
def test_a_file_damaged_in_the_middle_is_never_half_scored(forms, tmp_path, kind, damage):
    data = ffmpeg(forms / "original.wav", "-af aloop=3:100000", tmp_path / f"a.{kind}").read_bytes()
    start, size = len(data) // 2, len(data) // 10
    filler = {"zeros": bytes(size), "noise": np.random.default_rng(0).bytes(size)}
    damaged = data[:start] + (filler[damage] + data[start + size :] if damage in filler else b"")
    assert decode(io.BytesIO(data)).seconds > 8
    with pytest.raises(AudioError, match=r"damaged|cut short"):
        decode(io.BytesIO(damaged))


@pytest.mark.parametrize("name", ["a.webm", "a.ogg", "a.mp4"])
def test_a_recorder_that_stalled_is_no_damage(forms, tmp_path, name):
    options = r"-af asetpts=PTS+gte(T\,1)*0.5/TB -c:a " + ("aac" if name == "a.mp4" else "libopus")
    stalled = decode_file(ffmpeg(forms / "original.wav", options, tmp_path / name))
    assert stalled.seconds == pytest.approx(decode_file(forms / "original.wav").seconds, abs=0.2)


@pytest.mark.parametrize(
    "second", ["", "-ar 44100 -ac 2", "-write_id3v1 1 -metadata title=x", None]
)
def test_joined_or_padded_mp3s_are_no_damage(forms, tmp_path, second):
    first = ffmpeg(forms / "original.wav", "-write_id3v1 1 -metadata title=x", tmp_path / "a.mp3")
    more = bytes(5000) if second is None else ffmpeg(first, second, tmp_path / "b.mp3").read_bytes()
    wanted = decode_file(first).seconds * (1 if second is None else 2)
    assert decode(io.BytesIO(first.read_bytes() + more)).seconds == pytest.approx(wanted, abs=0.4)


def test_a_cut_off_wav_is_refused(say):
    with pytest.raises(AudioError, match="damaged"):
        decode(io.BytesIO(say(TEXT).to_wav()[:40_000]))


def test_clipped_or_noisy_audio_is_scored_with_advice(real, say):
    clean = np.pad(say(TEXT).samples, 8000)
    noise = np.random.default_rng(0).normal(0, clean.std() * 0.6, len(clean)).astype(np.float32)
    assert "too loud" in real.listener.score(Audio(np.clip(clean * 12, -1, 1)), TEXT)[0].advice
    assert "noise" in real.listener.score(Audio(clean + noise), TEXT)[0].advice


def test_limits_refuse_without_reading_everything(tmp_path):
    wav = Audio(np.zeros(8000 * 3600, np.float32), 8000).to_wav()
    source = io.BytesIO(wav)
    with pytest.raises(AudioError, match="longer than 6 minutes"):
        decode(source)
    assert source.tell() < len(wav) / 4
    with pytest.raises(SaysoError, match="8,000 characters"):
        checked_text("word " * 2000, TARGET_CHARACTERS)


def test_an_amr_voice_message_with_pauses_keeps_its_length(tmp_path):
    speech, pause = b"\x04" + bytes(range(1, 13)), b"\x44" + bytes(5) + b"\x7c" * 9
    (path := tmp_path / "message.amr").write_bytes(b"#!AMR\n" + (speech * 20 + pause) * 2)
    audio = decode_file(path)
    assert audio.seconds == pytest.approx(1.2, abs=0.01)
    assert audio.cut(0.1, 0.3).samples.any() and not audio.cut(0.45, 0.55).samples.any()


def test_a_videos_small_packets_are_no_pauses_in_its_amr_sound(tmp_path):
    need("ffmpeg")
    (sound := tmp_path / "sound.amr").write_bytes(b"#!AMR\n" + (b"\x04" + bytes(range(1, 13))) * 50)
    still = "-f lavfi -i color=size=2x2:rate=25:duration=1 -c:v rawvideo -pix_fmt gray -c:a copy"
    subprocess.run(["ffmpeg", "-i", sound, *still.split(), video := tmp_path / "a.mkv"], check=True)
    assert decode_file(video).seconds == pytest.approx(1, abs=0.01)
