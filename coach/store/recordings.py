"""Kept recordings: WAV files beside the database, a folder for each profile."""

import hashlib
import shutil
from pathlib import Path

from speech.audio import Audio
from speech.files import write_whole

FOLDER = "recordings"


class Recordings:
    def __init__(self, home: Path, profile_id: int) -> None:
        self._folder = home / FOLDER / str(profile_id)

    def keep(self, audio: Audio) -> str:
        wav = audio.to_wav()
        name = f"{hashlib.sha256(wav).hexdigest()[:24]}.wav"
        write_whole(self._folder / name, wav)
        return name

    def load(self, name: str | None) -> Audio | None:
        """None if it was never kept, or has since been deleted or damaged."""
        try:
            return Audio.from_wav((self._folder / Path(name).name).read_bytes()) if name else None
        except (OSError, ValueError):
            return None

    def delete(self, name: str) -> None:
        (self._folder / Path(name).name).unlink(missing_ok=True)

    def delete_all(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)
