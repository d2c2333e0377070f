"""Check a whole backup, and then merge it into a home. Nothing that is there is replaced."""

import glob
import os
import tempfile
from collections import deque
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from coach.core.errors import StorageError
from coach.core.library import FOLDERS, Library, key_of, question_key
from coach.core.records import Profile
from coach.core.settings import personal_values, read_settings
from coach.store import profiles, sessions, turns
from coach.store.database import FILE_NAME, Database
from coach.store.merge import Merged, merge
from coach.store.recordings import FOLDER
from coach.transfer.backup import SETTINGS_FILE, unpack
from coach.transfer.lists.own_lists import as_list_file
from scoring.errors import SaysoError
from speech.files import write_whole


class Restored(NamedTuple):
    message: str
    chosen: Profile | None  # who was practising when the backup was made, as they are known here


def _checked(work: Path) -> tuple[Database, dict[str, Any]]:
    """The backup's database and settings, once everything in it has been read."""
    try:
        source = Database(work / FILE_NAME)
        with source.read() as db:
            if not (everyone := profiles.every(db)):
                raise SaysoError("it holds no profile.")
            for person in everyone:
                personal_values(person.preferences)
                sessions.recent(db, person.id, None, -1)
                deque(turns.of_profile(db, person.id), maxlen=0)
        own, saved = Library(work), read_settings(work / SETTINGS_FILE)
        _ = own.own_idioms(), own.own_questions(), own.scenarios(), personal_values(saved)
    except (StorageError, ValueError) as error:
        raise SaysoError(
            "The backup cannot be used: its database is damaged, or from a newer Sayso. Nothing was changed."
        ) from error
    except SaysoError as error:
        cause = str(error).replace(f"{work}{os.sep}", "")
        raise SaysoError(f"The backup cannot be used, and nothing was changed: {cause}") from error
    return source, saved


def _new_files(work: Path, home: Path) -> dict[Path, bytes]:
    """The lists, scenarios and prompts that this home lacks, each under a name that is free."""
    ours, theirs, files = Library(home), Library(work), {}
    taught = {key_of(one.idiom) for one in ours.own_idioms()}
    asked = {question_key(one.topic, one.question) for one in ours.own_questions()}
    for path in sorted(
        path for folder in FOLDERS for path in (work / folder).glob("[!.]*.*") if path.is_file()
    ):
        data, place, pattern = (
            path.read_bytes(),
            home / path.relative_to(work),
            glob.escape(path.name),
        )
        if path.parent.name in ("idioms", "questions") and path.suffix == ".json":
            entries: list[BaseModel]
            if path.parent.name == "idioms":
                entries = [
                    one for one in theirs.own_idioms(pattern) if key_of(one.idiom) not in taught
                ]
            else:
                entries = [
                    one
                    for one in theirs.own_questions(pattern)
                    if question_key(one.topic, one.question) not in asked
                ]
            if not entries:
                continue
            data = as_list_file(
                one.model_dump(mode="json", exclude_defaults=True) for one in entries
            )
        names = chain(
            [place],
            (place.with_stem(f"{place.stem}-restored{n if n > 1 else ''}") for n in count(1)),
        )
        if not (
            free := next(one for one in names if not one.exists() or one.read_bytes() == data)
        ).exists():
            files[free] = data
    return files


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _describe(everyone: list[Merged], recordings: int, files: Iterable[Path]) -> list[str]:
    def of(one: Merged) -> str:
        renamed = f" (“{one.source.name}” in the backup)" * (one.source.name != one.profile.name)
        practice = f"{_counted(one.sessions, 'session')} and {_counted(one.turns, 'step')}"
        return f"{one.profile.name}{renamed}{', a new person,' * one.is_new} with {practice}"

    parts = [of(one) for one in everyone if one.is_new or one.sessions or one.turns]
    parts += [_counted(recordings, "recording")] * bool(recordings)
    return parts + [f"{path.parent.name}/{path.name}" for path in files]


def restore_backup(
    home: Path, database: Database, backup: Path, name: str, preview: bool
) -> Restored:
    database.check()
    with tempfile.TemporaryDirectory(dir=home) as folder:
        unpack(backup, name, work := Path(folder))
        source, saved = _checked(work)
        files = _new_files(work, home)
        with source.read() as theirs, database.write() as db:
            everyone = merge(db, theirs, personal_values(saved))
            takes = [
                (start, place)
                for one in everyone
                for take in (Path(text).name for text in one.recordings)
                if (start := work / FOLDER / str(one.source.id) / take).is_file()
                and not (place := home / FOLDER / str(one.profile.id) / take).exists()
            ]
            added = "; ".join(_describe(everyone, len(takes), files))
            if preview:
                db.rollback()
                return Restored(
                    f"This will add: {added}." if added else "This backup has nothing new.", None
                )
            # The files come first, so that a restore that is cut short can simply be done again.
            for start, place in takes:
                place.parent.mkdir(parents=True, exist_ok=True)
                start.replace(place)
            for path, data in files.items():
                write_whole(path, data)
    chosen = next((one for one in everyone if one.source.name == saved.get("profile")), everyone[0])
    return Restored(
        f"The backup was restored. {f'Added: {added}.' if added else 'It had nothing new.'}",
        chosen.profile,
    )
