"""Any ordinary audio or video file to mono 16 kHz, or a message saying why not.

faster-whisper's own decoder returns the start of a damaged file as if it were whole, cancels
phase-inverted stereo to silence and follows playlists, so PyAV is used directly.
"""

from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from numpy.typing import ArrayLike

from speech.audio import MODEL_RATE, Audio, Samples
from speech.errors import AudioError

MAX_SECONDS = 360
MIN_RATE, MAX_RATE = 4_000, 384_000
_TOO_LONG = f"The recording is longer than {MAX_SECONDS // 60} minutes. Split it into parts."
# Self-contained formats only: a playlist could make the decoder open other files.
_FORMATS = "wav,w64,aiff,caf,au,flac,ogg,mp3,aac,ac3,amr,mov,matroska,asf,avi,mpegts,mpeg,wv"
# Windows writes tags that are not UTF-8. PyAV 19 no longer takes this argument.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)
_AGAIN = "Record it again, or export it as WAV."
_DAMAGED = f"The recording is damaged: a part of it cannot be read. {_AGAIN}"
_LARGEST_OGG_PAGE = 65_307  # bytes
_MAX_LOST_SECONDS = 0.3  # codec delay and padding stay below this


def decode_file(path: Path) -> Audio:
    try:
        with path.open("rb") as source:
            return decode(source)
    except OSError as error:
        raise AudioError(f"Cannot open {path}: {error.strerror}. Check the file name.") from error


def from_samples(samples: ArrayLike, rate: int) -> Audio:
    """Floats from -1 to 1 or 16-bit integers, in one channel or with an axis for several."""
    given = np.asarray(samples)
    if given.ndim not in (1, 2) or not (given.dtype.kind == "f" or given.dtype == np.int16):
        raise AudioError("The samples must be an array of floats from -1 to 1, or of int16.")
    if not MIN_RATE <= rate <= MAX_RATE:
        raise AudioError(f"The rate cannot be {rate}. Give it in Hz, such as 16000.")
    if max(given.shape) > MAX_SECONDS * rate:
        raise AudioError(_TOO_LONG)
    channels = np.atleast_2d(given.T if given.size and len(given) == max(given.shape) else given)
    channels = (channels / 32768 if given.dtype == np.int16 else channels).astype(np.float32)
    if not (channels.size and np.isfinite(channels).all()):
        raise AudioError("The samples are empty, or hold NaN or infinity. Check their source.")
    return Audio.from_channels(channels, int(rate)).resampled()


def decode(source: BinaryIO) -> Audio:
    size = source.seek(0, 2)
    if not size:
        raise AudioError(f"The file is empty. {_AGAIN}")
    source.seek(0)
    cut_short = _is_cut_short(source, size)
    source.seek(0)
    try:
        container = av.open(source, "r", options={"format_whitelist": _FORMATS}, **_LENIENT_TAGS)
    except (av.FFmpegError, OSError) as error:
        raise AudioError(f"This is not a sound file, or it is cut short. {_AGAIN}") from error
    with container:
        if not container.streams.audio:
            raise AudioError(f"The file has no sound track. {_AGAIN}")
        try:
            channels = _read_channels(container)
        except (av.FFmpegError, ValueError) as error:
            raise AudioError(_DAMAGED) from error
    if cut_short or not np.isfinite(channels).all():
        raise AudioError(_DAMAGED)
    return Audio.from_channels(channels)


def _read_channels(container: av.container.InputContainer) -> Samples:
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise AudioError(f"The sound is in a format that Sayso cannot read. {_AGAIN}")
    stream.codec_context.options = {"err_detect": "crccheck+bitstream+buffer+explode"}
    resampler = av.AudioResampler(format="fltp", rate=MODEL_RATE)
    parts: list[np.ndarray] = []
    seconds, first, last = 0.0, None, 0.0
    for frame in container.decode(stream):
        length = frame.samples / frame.sample_rate
        seconds += length
        if seconds > MAX_SECONDS:
            raise AudioError(_TOO_LONG)
        if frame.time is not None:
            first = frame.time if first is None else first
            last = frame.time + length
        frame.pts = None
        parts += [out.to_ndarray() for out in resampler.resample(frame)]
    parts += [out.to_ndarray() for out in resampler.resample(None)]
    if not seconds:
        raise AudioError(f"The file holds no sound, or it is cut short. {_AGAIN}")
    # Demuxers skip what they cannot parse without a word; the time stamps show the hole.
    promised = last - (first or 0.0)
    if stream.duration and stream.time_base and _states_its_length(container):
        promised = max(promised, float(stream.duration * stream.time_base))
    elif (
        container.duration
        and container.format.name.startswith("matroska")
        and len(container.streams) == 1
    ):
        promised = max(promised, container.duration / av.time_base)
    if promised - seconds > _MAX_LOST_SECONDS:
        raise AudioError(_DAMAGED)
    return np.concatenate(parts or [np.zeros((1, 0))], axis=1, dtype=np.float32)


def _states_its_length(container: av.container.InputContainer) -> bool:
    """False where the length is only a guess from the bit rate."""
    name = container.format.name.split(",")[0]
    if name == "mp3":
        return bool(container.streams.audio[0].start_time)  # set by a Xing or LAME header
    return name in {"flac", "mov", "ogg", "aiff"}


def _is_cut_short(source: BinaryIO, size: int) -> bool:
    """For WAV and Ogg, whose readers take the end of the file for the end of the sound."""
    head = source.read(12)
    if head[:4] == b"OggS":
        source.seek(max(0, size - _LARGEST_OGG_PAGE))
        page = source.read().rpartition(b"OggS\0")[2]
        # After those five bytes: 21 more of header, a count of segments, their sizes, the data.
        return len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])
    # Recorders that stream leave a placeholder of about 2 or 4 GB; others miscount the header.
    stated = int.from_bytes(head[4:8], "little")
    return head[:4] == b"RIFF" and size + 1024 < stated < 0x7FF00000
