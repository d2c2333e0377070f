"""Check a whole backup, and then merge it into a home. Nothing that is there is replaced."""

import os
import re
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from coach.core.errors import NamesakeError, StorageError
from coach.core.home import work_folder
from coach.core.library import Library
from coach.core.records import Profile
from coach.core.settings import personal_values, read_settings
from coach.store import profiles, sessions, turns
from coach.store.database import FILE_NAME, Database
from coach.store.homework import Shelf
from coach.store.merge import Merged, merge
from coach.store.recordings import FOLDER
from coach.transfer.backup import SETTINGS_FILE, unpack
from coach.transfer.lists.own_lists import changing
from coach.transfer.restored_files import new_files
from scoring.errors import SaysoError
from speech.files import make_private_folder, write_whole


class Restored(NamedTuple):
    message: str
    chosen: Profile | None  # who was practising when the backup was made, as they are known here
    namesakes: list[str]


def _checked(work: Path) -> tuple[Database, dict[str, Any]]:
    """The backup's database and settings, once everything in it has been read."""
    try:
        source = Database(work / FILE_NAME)
        with source.read() as db:
            if not (everyone := profiles.every(db)):
                raise SaysoError("it holds no profile.")
            for person in everyone:
                if not re.fullmatch("[0-9a-f]{32}", person.uid):  # it becomes a folder's name
                    raise ValueError(person.uid)
                own = Library(work, person.uid)
                _ = own.own_idioms(), own.own_questions(), own.scenarios()
                personal_values(person.preferences)
                sessions.recent(db, person.id, None, -1)
                for homework in (shelf := Shelf(db, person.id)).assignments():
                    for one in shelf.hand_ins(homework.name):
                        shelf.score(homework.name, one.id)
                shelf.classes()
                deque(turns.of_profile(db, person.id), maxlen=0)
        personal_values(saved := read_settings(work / SETTINGS_FILE))
    except (StorageError, ValueError) as error:
        raise SaysoError(
            "The backup cannot be used: its database is damaged, or from a newer Sayso. Nothing was changed."
        ) from error
    except SaysoError as error:
        cause = str(error).replace(f"{work}{os.sep}", "")
        raise SaysoError(f"The backup cannot be used, and nothing was changed: {cause}") from error
    return source, saved


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _describe(everyone: list[Merged], recordings: int, files: Iterable[Path]) -> list[str]:
    def of(one: Merged) -> str:
        renamed = f" (“{one.source.name}” in the backup)" * (one.source.name != one.profile.name)
        practice = f"{_counted(one.sessions, 'session')} and {_counted(one.turns, 'step')}"
        practice += f", {_counted(one.noted, 'step')} with new notes" * bool(one.noted)
        practice += f", {_counted(one.drafts, 'unsent answer')}" * bool(one.drafts)
        practice += ", and homework" * bool(one.homework)
        return f"{one.profile.name}{renamed}{', a new person,' * one.is_new} with {practice}"

    parts = [of(one) for one in everyone if one.has_news]
    parts += [_counted(recordings, "recording")] * bool(recordings)
    return parts + [f"{path.parent.name}/{path.name}" for path in files]


def restore_backup(
    home: Path,
    database: Database,
    backup: Path,
    name: str,
    preview: bool,
    is_the_same: Mapping[str, bool],
) -> Restored:
    """`is_the_same` says of a name in the backup whether it is the person of that name here."""
    database.check()
    answers = {name.casefold(): answer for name, answer in is_the_same.items()}
    with work_folder(home) as work:
        unpack(backup, name, work)
        source, saved = _checked(work)
        lists = nullcontext() if preview else changing(Library(home))
        with lists, source.read() as theirs, database.write() as db:
            everyone = merge(db, theirs, personal_values(saved), answers)
            files = new_files(work, home, {one.source.uid: one.profile.uid for one in everyone})
            takes = [
                (start, place)
                for one in everyone
                for take in (Path(text).name for text in one.recordings)
                if (start := work / FOLDER / str(one.source.id) / take).is_file()
                and not (place := home / FOLDER / str(one.profile.id) / take).exists()
            ]
            added = "; ".join(_describe(everyone, len(takes), files))
            unknown = [one.source.name for one in everyone if one.namesake]
            if preview:
                db.rollback()
                message = f"This will add: {added}." if added else "This backup has nothing new."
                return Restored(" ".join([*map(_question, unknown[:1]), message]), None, unknown)
            if unknown:
                raise NamesakeError(f"Nothing was restored. {_question(unknown[0])}")
            # The files come first, so that a restore that is cut short can simply be done again.
            for start, place in takes:
                make_private_folder(place.parent)
                start.replace(place)
            for path, data in files.items():
                write_whole(path, data)
    chosen = next((one for one in everyone if one.source.name == saved.get("profile")), everyone[0])
    result = f"Added: {added}." if added else "It had nothing new."
    return Restored(f"The backup was restored. {result}", chosen.profile, [])


def _question(name: str) -> str:
    return (
        f"Both the backup and this computer have someone called “{name}”, and I cannot tell if they "
        "are one person. Say which with `--same-person NAME` or `--other-person NAME`."
    )
