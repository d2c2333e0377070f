"""Failures whose message names the cause and the fix, ready to show to a learner."""

from scoring.errors import SaysoError


class SpeechError(SaysoError):
    pass


class AudioError(SpeechError):
    """A recording cannot be read."""


class DeviceError(SpeechError):
    """The microphone or the speaker cannot be used."""


class ModelError(SpeechError):
    """A model is missing, damaged or cannot be fetched."""
