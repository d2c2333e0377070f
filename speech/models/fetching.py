"""One file over a bad connection. The hub's own client keeps only whole 10 MiB pieces of one."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path

import httpx
from huggingface_hub import constants

from speech.models.pins import Pin
from speech.models.shelf import sha256

Progress = Callable[[int, int], None]  # bytes done and in all

PAUSES = (0.5, 1, 2, 4, 8)  # seconds, after each try in a row that gains nothing


class WrongFileError(Exception):
    """Something other than the file came, such as a proxy's page."""


def is_passing(status: int) -> bool:
    return status in (408, 429) or status >= 500


def _append(client: httpx.Client, url: str, part: Path, size: int, progress: Progress) -> None:
    had = part.stat().st_size
    with client.stream("GET", url, headers={"Range": f"bytes={had}-"} if had else {}) as reply:
        reply.raise_for_status()
        place = had if reply.status_code == httpx.codes.PARTIAL_CONTENT else 0
        is_a_page = "html" in reply.headers.get("Content-Type", "")
        if is_a_page or int(reply.headers.get("Content-Length", size - place)) != size - place:
            raise WrongFileError
        with part.open("ab") as out:
            for chunk in reply.iter_bytes():
                out.write(chunk[max(0, had - place) :])  # some servers can only begin again
                if (place := place + len(chunk)) > size:
                    break
                progress(out.tell(), size)
            if place != size:
                out.truncate(had)
                raise WrongFileError


def fetch_file(
    url: str, path: Path, pin: Pin, headers: Mapping[str, str], progress: Progress
) -> None:
    """It goes on for as long as it gains bytes, and keeps them if it has to give up."""
    part = path.with_name(f"{path.name}.{pin.sha256 or pin.bytes}")  # never joined to another file
    part.parent.mkdir(parents=True, exist_ok=True)
    part.touch()
    failures = spoilt = 0
    with httpx.Client(
        headers={**headers, "Accept-Encoding": "identity"},
        follow_redirects=True,
        timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
    ) as client:
        while True:
            had = part.stat().st_size
            try:
                if part.stat().st_size < pin.bytes:
                    _append(client, url, part, pin.bytes, progress)
                if pin.sha256 in (None, sha256(part)):
                    part.replace(path)
                    return
                part.write_bytes(b"")
                spoilt += 1
                raise WrongFileError
            except (httpx.TransportError, httpx.HTTPStatusError, WrongFileError) as error:
                is_refused = isinstance(error, httpx.HTTPStatusError) and not is_passing(
                    error.response.status_code
                )
                failures = 0 if part.stat().st_size > had else failures + 1
                if is_refused or spoilt > 1 or failures > len(PAUSES):
                    raise
                if failures:
                    time.sleep(PAUSES[failures - 1])
