"""The files of a home's own idioms and questions: one for each list that was imported."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel

from coach.core.errors import NotFoundError
from coach.core.library import SHARED_FOLDER, Library, own_files
from coach.transfer.lists.columns import Kind
from content.idioms import Idiom
from content.questions import Question
from scoring.errors import SaysoError
from speech.files import make_private_folder, write_whole

SHAPES: dict[Kind, type[Idiom] | type[Question]] = {"idioms": Idiom, "questions": Question}
_NUMBERED = re.compile(r"list-(\d{4})-")  # so that lists are taught in the order that they came


class OwnList(BaseModel):
    id: str  # such as "idioms/list-0001-week-1": its file, from the home
    name: str
    kind: Kind
    entries: list[str]
    is_shared: bool
    can_change: bool  # by this person


@dataclass(frozen=True)
class Slot:
    path: Path
    at: int
    values: dict[str, Any]


def as_list_file(entries: Iterable[dict[str, Any]]) -> bytes:
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries)
    return f"[\n{lines}\n]\n".encode()


def changing(library: Library) -> FileLock:
    """Held from reading the lists to writing them, so that two changes at once both stand."""
    make_private_folder(library.home)
    return FileLock(library.home / ".lists.lock")


def _theirs(library: Library) -> list[Path]:
    return [library.private, library.private / SHARED_FOLDER] if library.private else []


def _name_of(path: Path) -> str:
    return _NUMBERED.sub("", path.stem)


class Shelf:
    """One kind's files. An entry is changed where it stands, and nothing is written until `save`."""

    def __init__(
        self, library: Library, kind: Kind, share: bool = False, is_alone: bool = True
    ) -> None:
        """What is everyone's is changed only by an import that is shared, or by the only person."""
        _ = (
            library.own_idioms() if kind == "idioms" else library.own_questions()
        )  # names a bad file
        self.files: dict[Path, list[dict[str, Any]]] = {
            path: json.loads(path.read_bytes())
            for place in library.places
            for path in own_files(place / kind)
        }
        own = _theirs(library)[share:]
        self._folder = (own or [library.home])[0] / kind
        self._open = [*own, *[library.home] * (share or is_alone or not own)]
        self._hidden = library.private if share else None
        self._changed: dict[Path, None] = {}
        self._named: dict[str, Path] = {}

    def can_change(self, path: Path) -> bool:
        return path.parent.parent in self._open

    def slots(self) -> Iterator[Slot]:
        return (
            Slot(path, at, values)
            for path, entries in self.files.items()
            if path.parent.parent != self._hidden
            for at, values in enumerate(entries)
        )

    def _path_for(self, source: str) -> Path:
        """A file goes into the list that it made before. A paste has no ending, and no such list."""
        stem = re.sub(r"[\W_]+", "-", Path(source).stem.lower())[:40].strip("-") or "list"
        numbered = {path: found for path in self.files if (found := _NUMBERED.match(path.stem))}
        number = 1 + max((int(found[1]) for found in numbered.values()), default=0)
        names = {_name_of(path): path for path in numbered if self.can_change(path)}
        if stem in names and Path(source).suffix:
            return names[stem]
        stems = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
        return self._folder / f"list-{number:04}-{next(s for s in stems if s not in names)}.json"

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


def own_lists(library: Library) -> list[OwnList]:
    return [
        OwnList(
            id=path.relative_to(library.home).with_suffix("").as_posix(),
            name=_name_of(path),
            kind=kind,
            entries=[one[kind.removesuffix("s")] for one in entries],
            is_shared=path.parent.parent != library.private,
            can_change=path.parent.parent in (library.home, *_theirs(library)),
        )
        for kind in SHAPES
        for path, entries in Shelf(library, kind).files.items()
    ]


def _chosen(library: Library, name: str) -> tuple[OwnList, Path]:
    """By its name or its id."""
    every = own_lists(library)
    if len(found := [one for one in every if name in (one.id, one.name)]) != 1:
        names = ", ".join(one.id if found else one.name for one in found or every) or "none yet"
        raise NotFoundError(f"There is no single list “{name}”. The lists are: {names}.")
    if not found[0].can_change:
        raise SaysoError(f"“{found[0].name}” is another person's list. Only they can change it.")
    return found[0], library.home / f"{found[0].id}.json"


def remove_list(library: Library, name: str) -> str:
    """Review cards that came from it stay."""
    with changing(library):
        chosen, path = _chosen(library, name)
        path.unlink()
    return f"The list “{chosen.name}” was removed."


def share_list(library: Library, name: str) -> str:
    with changing(library):
        chosen, path = _chosen(library, name)
        if library.private and not chosen.is_shared:
            shelf = Shelf(library, chosen.kind, share=True)
            for values in shelf.files[path]:
                shelf.add(values, chosen.name)
            shelf.save()
            path.unlink()
    return f"Everyone on this computer now has the list “{chosen.name}”."
