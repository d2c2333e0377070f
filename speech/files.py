"""Writing a file so that no reader ever sees half of it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """With any parents that it lacks, which `mkdir` alone would leave open to every account."""
    for one in reversed([one for one in (folder, *folder.parents) if not one.exists()]):
        one.mkdir(0o700, exist_ok=True)


@contextmanager
def replacing(path: Path, within: Path | None = None) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` if all goes well. `within` is on its disk."""
    make_private_folder(path.parent)
    descriptor, name = tempfile.mkstemp(dir=within or path.parent, prefix=".partial-")
    os.close(descriptor)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
