"""The folder of downloaded models: where each one lies, and whether it is whole."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from speech.errors import ModelError
from speech.models.pins import VOICES, pin_of, revision_of, voice_files

REPAIR = "Run `sayso setup` to fetch it."
_RECEIPT = "receipt.json"

Kind = Literal["whisper", "acoustic", "voice", "embedding", "grammar", "grader"]
# A graph with other inputs or outputs gets another folder.
_EDITIONS = {"acoustic": "-2", "grammar": "-3", "grader": "-2"}
_TITLES = {
    "whisper": "The speech recogniser",
    "acoustic": "The sound model",
    "voice": "The voice",
    "embedding": "The meaning model",
    "grammar": "The grammar model",
    "grader": "The grading model",
}


@dataclass(frozen=True)
class Model:
    kind: Kind
    name: str
    shelf: Path

    @property
    def title(self) -> str:
        return f"{_TITLES[self.kind]} ({self.name})"

    @property
    def is_users_own(self) -> bool:
        """A Whisper folder that the user named: never downloaded, never replaced."""
        return self.kind == "whisper" and (Path(self.name).expanduser() / "model.bin").is_file()

    @property
    def folder(self) -> Path:
        if self.is_users_own:
            return Path(self.name).expanduser()
        name = re.sub(r"[^\w.-]+", "--", self.name)
        return self.shelf / f"{self.kind}-{name}{_EDITIONS.get(self.kind, '')}"

    @property
    def is_pinned(self) -> bool:
        if self.kind == "voice":
            return bool(pin_of(VOICES, voice_files(self.name)[0]))
        return bool(
            revision_of(f"openai/whisper-{self.name}" if self.kind == "whisper" else self.name)
        )

    def _is_as_pinned(self, receipt: dict[str, Any]) -> bool:
        """A voice is kept as it came, so its receipt can show that something else came."""
        names = voice_files(self.name) if self.kind == "voice" else []
        pinned = {Path(name).name: pin for name in names if (pin := pin_of(VOICES, name))}
        return all(receipt.get(name) == pin._asdict() for name, pin in pinned.items())

    def is_whole(self, thorough: bool = False) -> bool:
        """Compares each file with the receipt: its size, and if `thorough` its content too."""
        if self.is_users_own:
            return True
        try:
            receipt = json.loads((self.folder / _RECEIPT).read_text(encoding="utf-8"))
            return self._is_as_pinned(receipt) and all(
                (self.folder / name).stat().st_size == entry["bytes"]
                and (not thorough or sha256(self.folder / name) == entry["sha256"])
                for name, entry in receipt.items()
            )
        except (OSError, ValueError):
            return False

    def require(self) -> Path:
        if not self.is_whole():
            raise ModelError(f"{self.title} is missing or incomplete. {REPAIR}")
        return self.folder


def write_receipt(folder: Path) -> None:
    receipt = {
        path.name: {"bytes": path.stat().st_size, "sha256": sha256(path)}
        for path in sorted(folder.iterdir())
    }
    (folder / _RECEIPT).write_text(json.dumps(receipt, indent=1), encoding="utf-8")


def fingerprint(weights: Path) -> str:
    """Tells weight files apart from 16 samples, as hashing one whole would slow every start."""
    size = weights.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with weights.open("rb") as source:
        for sixteenth in range(16):
            source.seek(size * sixteenth // 16)
            digest.update(source.read(1 << 16))
    return digest.hexdigest()[:12]


def sha256(path: Path) -> str:
    with path.open("rb") as source:
        return hashlib.file_digest(source, "sha256").hexdigest()
