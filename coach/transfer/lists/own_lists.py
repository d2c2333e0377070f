"""The files of a home's own idioms and questions: one for each list that was imported."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from coach.core.errors import NotFoundError
from coach.core.library import Library, own_files
from coach.transfer.lists.columns import Kind
from content.idioms import Idiom
from content.questions import Question
from speech.files import write_whole

SHAPES: dict[Kind, type[Idiom] | type[Question]] = {"idioms": Idiom, "questions": Question}
_NUMBERED = re.compile(r"list-(\d{4})-")  # so that lists are taught in the order that they came


class OwnList(BaseModel):
    id: str  # such as "idioms/list-0001-week-1"
    name: str
    kind: Kind
    entries: list[str]


@dataclass(frozen=True)
class Slot:
    path: Path
    at: int
    values: dict[str, Any]


def as_list_file(entries: Iterable[dict[str, Any]]) -> bytes:
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries)
    return f"[\n{lines}\n]\n".encode()


class Shelf:
    """One kind's files. An entry is changed where it stands, and nothing is written until `save`."""

    def __init__(self, home: Path, kind: Kind) -> None:
        library, self._folder = Library(home), home / kind
        _ = (
            library.own_idioms() if kind == "idioms" else library.own_questions()
        )  # names a bad file
        self.files: dict[Path, list[dict[str, Any]]] = {
            path: json.loads(path.read_bytes()) for path in own_files(self._folder)
        }
        self._changed: dict[Path, None] = {}
        self._named: dict[str, Path] = {}

    def slots(self) -> Iterator[Slot]:
        return (
            Slot(path, at, values)
            for path, entries in self.files.items()
            for at, values in enumerate(entries)
        )

    def _path_for(self, source: str) -> Path:
        stem = re.sub(r"[\W_]+", "-", Path(source).stem.lower())[:40].strip("-") or "list"
        numbered = {path: found for path in self.files if (found := _NUMBERED.match(path.stem))}
        number = 1 + max((int(found[1]) for found in numbered.values()), default=0)
        same = (path for path, found in numbered.items() if path.stem[found.end() :] == stem)
        return next(same, self._folder / f"list-{number:04}-{stem}.json")

    def add(self, values: dict[str, Any], source: str, path: Path | None = None) -> None:
        if source not in self._named:
            self._named[source] = self._path_for(source)
        self.files.setdefault(path := path or self._named[source], []).append(values)
        self._changed[path] = None

    def replace(self, slot: Slot, values: dict[str, Any]) -> None:
        self.files[slot.path][slot.at], self._changed[slot.path] = values, None

    def save(self) -> None:
        for path in self._changed:
            write_whole(path, as_list_file(self.files[path]))


def own_lists(home: Path) -> list[OwnList]:
    return [
        OwnList(
            id=f"{kind}/{path.stem}",
            name=_NUMBERED.sub("", path.stem),
            kind=kind,
            entries=[one[kind.removesuffix("s")] for one in entries],
        )
        for kind in SHAPES
        for path, entries in Shelf(home, kind).files.items()
    ]


def remove_list(home: Path, name: str) -> str:
    """By its name or its id. Review cards that came from it stay."""
    found = [one for one in own_lists(home) if name in (one.id, one.name)]
    if len(found) != 1:
        names = ", ".join(one.id for one in found or own_lists(home)) or "none yet"
        raise NotFoundError(f"There is no single list “{name}”. The lists are: {names}.")
    (home / f"{found[0].id}.json").unlink()
    return f"The list “{found[0].name}” was removed."
