"""The very bytes that the weights are fitted to. A model that the user names follows its branch."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

VOICES = "rhasspy/piper-voices"


class Pin(NamedTuple):
    bytes: int
    sha256: str | None  # None for a small file that is not pinned, as the hub gives no such hash


@cache
def pins() -> dict[str, Any]:
    found: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return found


def revision_of(repo: str) -> str | None:
    revision: str | None = pins().get(repo, {}).get("revision")
    return revision


def pin_of(repo: str, name: str) -> Pin | None:
    found = pins().get(repo, {}).get("files", {}).get(name)
    return Pin(**found) if found else None


def voice_files(voice: str) -> list[str]:
    locale, speaker, quality = voice.split("-")
    path = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return [f"{path}.json", path]
