"""Which of a backup's lists, scenarios and prompts a home lacks, and where each goes."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

from coach.core.library import (
    FOLDERS,
    PEOPLE_FOLDER,
    SHARED_FOLDER,
    Library,
    key_of,
    own_files,
    question_key,
)
from coach.transfer.lists.own_lists import SHAPES, as_list_file

Entry = dict[str, Any]


def _entries(path: Path) -> list[Entry]:
    entries: list[Entry] = json.loads(path.read_bytes())
    return entries


def _identity(entry: Entry) -> tuple[str, str]:
    if "idiom" in entry:
        return key_of(entry["idiom"]), key_of(entry["meaning"])
    return question_key(entry["topic"], entry["question"])


def _free(place: Path, data: bytes) -> Iterator[tuple[Path, bytes]]:
    """Under a name that is free, unless it is there already."""
    others = (place.with_stem(f"{place.stem}-restored{n if n > 1 else ''}") for n in count(1))
    names = chain([place], others)
    if not (free := next(n for n in names if not n.exists() or n.read_bytes() == data)).exists():
        yield free, data


def _lists(source: Path, target: Path, seen: list[Path]) -> Iterator[tuple[Path, bytes]]:
    """Of one folder. `seen` are the places whose lists its owner has already."""
    here = {path: _entries(path) for place in seen for path in own_files(place / target.name)}
    known = {_identity(entry) for entries in here.values() for entry in entries}
    # The last file that has an idiom gives all of its senses, so a new sense has to join it.
    holders = {
        _identity(entry)[0]: path
        for path, entries in here.items()
        for entry in entries
        if "idiom" in entry and path.parent == target
    }
    for path in own_files(source):
        rest = []
        for entry in (one for one in _entries(path) if _identity(one) not in known):
            if holder := holders.get(_identity(entry)[0]):
                here[holder].append(entry)
                known.add(_identity(entry))
                yield holder, as_list_file(here[holder])
            else:
                rest.append(entry)
        if rest:
            yield from _free(target / path.name, as_list_file(rest))


def new_files(work: Path, home: Path, uids: Mapping[str, str]) -> dict[Path, bytes]:
    """`uids` has each person's uid here, by their uid in the backup."""
    files: dict[Path, bytes] = {}
    places = [(work, home, Library(home).places)]
    for theirs, ours in uids.items():
        source, target = work / PEOPLE_FOLDER / theirs, home / PEOPLE_FOLDER / ours
        places.append((source, target, Library(home, ours).places))
        places.append((source / SHARED_FOLDER, target / SHARED_FOLDER, Library(home).places))
    for source, target, seen in places:
        for kind in SHAPES:
            files.update(_lists(source / kind, target / kind, seen))
    for folder in (one for one in FOLDERS if one not in SHAPES):
        for path in filter(Path.is_file, own_files(work / folder, "*.*")):
            files.update(_free(home / folder / path.name, path.read_bytes()))
    return files
