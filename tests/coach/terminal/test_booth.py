import contextlib
import sys
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from coach.audio.take import Limits, Take
from coach.core.settings import load_settings
from coach.terminal.booth import LiveBooth
from speech import devices
from speech.devices import TakeLostError
from speech.errors import DeviceError


@pytest.fixture
def record(monkeypatch):
    """Records from a 44.1 kHz stereo device whose left channel is dead."""

    def run(samples, overflow_at=None, found=True):
        def stream(callback, blocksize, **_):
            for at in range(len(samples) // blocksize):
                block = samples[at * blocksize : (at + 1) * blocksize]
                callback(
                    np.c_[0 * block, block],
                    blocksize,
                    None,
                    SimpleNamespace(input_overflow=at == overflow_at),
                )
            return contextlib.nullcontext()

        def query(*_):
            if not found:
                raise ValueError
            return {
                "index": 0,
                "name": "Mock",
                "default_samplerate": 44_100,
                "max_input_channels": 2,
            }

        fake = SimpleNamespace(InputStream=stream, query_devices=query, PortAudioError=OSError)
        monkeypatch.setitem(sys.modules, "sounddevice", fake)
        monkeypatch.setattr(devices, "_STALL_SECONDS", 0.3)
        return (
            LiveBooth(load_settings(), True)
            .record(partial(Take, Limits(silence=0.8, patience=4.2)), "")
            .finish()
        )

    return run


@pytest.fixture
def speech(say):
    return np.pad(say("This is a piece of cake.").resampled(44_100).samples, (4410, 5 * 44_100))


def test_any_rate_is_recorded_until_the_silence(record, speech):
    take = record(speech)
    assert take.rate == 16_000
    assert take.seconds == pytest.approx(len(speech) / 44_100 - 5 + 0.8, abs=0.5)


def test_an_overflow_during_speech_loses_only_that_take(record, speech):
    with pytest.raises(TakeLostError, match="say it again"):
        record(speech, overflow_at=8)


def test_an_unplugged_microphone_gets_its_fix(record, speech):
    with pytest.raises(DeviceError, match="Plug it in again"):
        record(speech[:30_000])


def test_an_all_zero_signal_gets_its_fix(record):
    with pytest.raises(DeviceError, match="Privacy"):
        record(np.zeros(400_000, np.float32))


def test_no_device_gets_its_fix(record):
    with pytest.raises(DeviceError, match="No microphone was found"):
        record([], found=False)
