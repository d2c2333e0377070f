"""Any ordinary audio or video file to mono 16 kHz, or a message saying why not.

faster-whisper's own decoder returns the start of a damaged file as if it were whole, cancels
phase-inverted stereo to silence and follows playlists, so PyAV is used directly.
"""

import re
from collections.abc import Iterator
from itertools import groupby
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
_ID3 = re.compile(rb"ID3[\2-\4]\0.([\0-\x7f]{4})", re.DOTALL)
_MP3_HEADER = re.compile(rb"\xff.{3,40}(?:Xing|Info)\0\0\0[\3\7\13\17].{4}(.{4})", re.DOTALL)
_LARGEST_MP3_FRAME, _AMR_PAUSE_BYTES = 1441, 6
_STATE_THEIR_LENGTH = ("flac", "mov", "ogg", "aiff")
_RECORDED_LIVE = ("matroska", "ogg", "mov")
_FRAMING_BYTES = 900  # the most that a container puts between two packets of a live recording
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
            samples = _read_samples(container)
        except (av.FFmpegError, ValueError) as error:
            raise AudioError(_DAMAGED) from error
    if cut_short or not np.isfinite(samples).all():
        raise AudioError(_DAMAGED)
    return Audio(samples)


def _end_of(tag: re.Match[bytes]) -> int:
    return tag.end() + sum(byte << 7 * at for at, byte in enumerate(tag[1][::-1]))


def _amr_pause(stream: av.AudioStream) -> av.AudioFrame:
    """Phones save 20 ms of quiet as a frame with no speech in it, which FFmpeg refuses."""
    quiet = np.zeros((1, stream.rate // 50), np.float32)
    frame = av.AudioFrame.from_ndarray(quiet, stream.format.name, stream.layout.name)
    frame.sample_rate = stream.rate
    return frame


class _Frames:
    """A sound track's frames, and the most bytes that the demuxer passed over in one place."""

    def __init__(self, container: av.container.InputContainer) -> None:
        self._container, self.skipped = container, 0
        self._tags_end = 0  # of the tags between two MP3 files that were joined

    def _is_no_sound(self, packet: "av.Packet[Any]") -> bool:
        if self._container.format.name != "mp3":
            return False
        data, place = bytes(packet), packet.pos or 0
        if tag := _ID3.search(data):
            self._tags_end = place + _end_of(tag)
        is_last = place + len(data) >= (self._container.size or 0) - 1024
        is_padding = is_last and len(data.strip(b"\0")) < _LARGEST_MP3_FRAME
        return place <= self._tags_end > 0 or is_padding or data.startswith((b"TAG", b"APETAGEX"))

    def __iter__(self) -> Iterator[av.AudioFrame]:
        stream, place, size = self._container.streams.audio[0], None, 0
        for packet in self._container.demux():
            if packet.pos is not None and packet.pos != place:
                self.skipped = max(self.skipped, packet.pos - (place or packet.pos) - size)
                place, size = packet.pos, 0
            size += packet.size
            # What an MP3's parser cannot read, it joins to the next frame.
            is_swollen = self._container.format.name == "mp3" and packet.size > _LARGEST_MP3_FRAME
            if is_swollen and not self._is_no_sound(packet):
                raise AudioError(_DAMAGED)
            if packet.stream.index != stream.index:
                continue
            if stream.codec_context.name.startswith("amr") and 0 < packet.size <= _AMR_PAUSE_BYTES:
                yield _amr_pause(stream)
                continue
            try:
                yield from stream.decode(packet)
            except av.FFmpegError:
                if not self._is_no_sound(packet):
                    raise


def _read_samples(container: av.container.InputContainer) -> Samples:
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise AudioError(f"The sound is in a format that Sayso cannot read. {_AGAIN}")
    stream.codec_context.options = {"err_detect": "crccheck+bitstream+buffer+explode"}
    frames, pieces = _Frames(container), []
    seconds, first, last = 0.0, None, 0.0
    for _, alike in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.name)):
        resampler, parts = av.AudioResampler(format="fltp", rate=MODEL_RATE), []
        for frame in alike:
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
        channels = np.concatenate(parts or [np.zeros((1, 0))], axis=1, dtype=np.float32)
        pieces.append(Audio.from_channels(channels).samples)
    if not seconds:
        raise AudioError(f"The file holds no sound, or it is cut short. {_AGAIN}")
    # Demuxers skip what they cannot parse without a word; the time stamps show the hole.
    # A hole where no bytes were skipped is only a recorder that stalled.
    promised = last - (first or 0.0)
    if frames.skipped < _FRAMING_BYTES and container.format.name.startswith(_RECORDED_LIVE):
        seconds = max(seconds, promised)
    if container.format.name == "mp3":  # its times are only a guess from the bit rate
        promised = seconds
    elif (
        stream.duration
        and stream.time_base
        and container.format.name.startswith(_STATE_THEIR_LENGTH)
    ):
        promised = max(promised, float(stream.duration * stream.time_base))
    elif (
        container.duration
        and container.format.name.startswith("matroska")
        and len(container.streams) == 1
    ):
        promised = max(promised, container.duration / av.time_base)
    if promised - seconds > _MAX_LOST_SECONDS:
        raise AudioError(_DAMAGED)
    return np.concatenate(pieces)


def _is_cut_short(source: BinaryIO, size: int) -> bool:
    """For WAV, Ogg and MP3, whose readers take the end of the file for the end of the sound."""
    head = source.read(12)
    start = source.seek(_end_of(tag) if (tag := _ID3.match(head)) else 0)
    if header := _MP3_HEADER.match(source.read(64)):
        return size - start + 1024 < int.from_bytes(header[1])
    if head[:4] == b"OggS":
        source.seek(max(0, size - _LARGEST_OGG_PAGE))
        page = source.read().rpartition(b"OggS\0")[2]
        # After those five bytes: 21 more of header, a count of segments, their sizes, the data.
        return len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])
    # Recorders that stream leave a placeholder of about 2 or 4 GB; others miscount the header.
    stated = int.from_bytes(head[4:8], "little")
    return head[:4] == b"RIFF" and size + 1024 < stated < 0x7FF00000
