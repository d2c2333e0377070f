"""A file's bytes as text, within Sayso's limits."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from coach.core.limits import IMPORT_BYTES, UNPACKED_BYTES
from scoring.errors import SaysoError

_SIGNATURES = {b"{\\rtf": ".rtf", b"%PDF": ".pdf"}


def read_limited(path: Path) -> bytes:
    with path.open("rb") as source:
        return source.read(IMPORT_BYTES + 1)


def format_of(data: bytes, name: str) -> str:
    """Its ending, such as ".csv", or "" if it has none. Refuses a file that is too large."""
    if len(data) > IMPORT_BYTES:
        raise SaysoError(f"{name} is larger than {IMPORT_BYTES >> 20} MB. Split it into parts.")
    ending = re.search(r"\.[a-z][a-z\d]{0,7}$|$", name.lower())
    signed = (kind for start, kind in _SIGNATURES.items() if data.startswith(start))
    return next(signed, ending[0] if ending else "")


def as_text(data: bytes, name: str) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, max_bytes=IMPORT_BYTES)["encoding"]
    text = data.decode(encoding, "replace") if encoding else "\0"
    if "\0" in text or "\ufffd" in text[:-1]:
        raise SaysoError(f"{name} is not a text file, or is damaged. Save it again, as UTF-8.")
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))


@contextmanager
def office_file(data: bytes, name: str) -> Iterator[io.BytesIO]:
    """An .xlsx or a .docx, which is a zip file. Whatever goes wrong in reading it is named."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > UNPACKED_BYTES:
                raise SaysoError(
                    f"{name} unpacks to more than {UNPACKED_BYTES >> 20} MB. Split it into parts."
                )
        yield io.BytesIO(data)
    except SaysoError:
        raise
    except Exception as error:  # the zip's, the XML's and the library's share no narrower base
        raise SaysoError(
            f"{name} is damaged, or has a password. Open it, and save it again without one."
        ) from error
