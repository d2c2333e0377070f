"""What a learner can do with their data: take it out, bring it in, or erase it."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from coach.audio.narrator import Narrator
from coach.core.records import Clock, Profile
from coach.core.settings import CLIPS_FOLDER
from coach.progress.report import Reports
from coach.store import profiles, turns
from coach.store.database import FILE_NAME, Database
from coach.store.people import People
from coach.store.recordings import Recordings
from coach.transfer.backup import write_backup
from coach.transfer.deck import write_deck
from coach.transfer.destination import SUFFIXES, Kind, require_free
from coach.transfer.lists.account import Account
from coach.transfer.lists.importing import import_list
from coach.transfer.report import write_report
from coach.transfer.restore import restore_backup
from coach.transfer.spreadsheet import write_csv
from coach.transfer.text import format_of, read_limited
from scoring.errors import SaysoError
from speech.files import replacing


@dataclass(frozen=True)
class Ownership:
    home: Path
    database: Database
    people: People
    reports: Reports
    narrator: Narrator
    clock: Clock
    change_settings: Callable[..., None]

    def file_name(self, kind: Kind, person: Profile | None = None) -> str:
        name = re.sub(r"\W+", "-", f"-{person.name}-") if person else "-"
        return f"sayso-{kind}{name}{self.clock().date()}{SUFFIXES[kind]}"

    def export(self, kind: Kind, out: Path, everyone: bool = True) -> None:
        """Only a backup can hold `everyone`."""
        require_free(kind, out)
        with replacing(out) as draft:
            if kind == "backup" and everyone:
                write_backup(self.home, self.database, draft, None)
            elif not (profile := self.people.current()):
                raise SaysoError("There is nothing to export yet. Do a lesson first.")
            elif kind == "backup":
                write_backup(self.home, self.database, draft, profile)
            elif kind == "anki":
                write_deck(self.database, self.narrator, profile, draft)
            elif kind == "csv":
                write_csv(self.database, profile, draft)
            else:
                write_report(self.database, self.reports, profile, draft)

    def import_file(
        self, path: Path, name: str, preview: bool = False, columns: str | None = None
    ) -> Account:
        """Says what it added. With `preview` it says what it would add, and changes nothing."""
        if not _is_backup(path, name):
            chosen_columns = columns.replace(" ", "").split(",") if columns else None
            return import_list(self.home, read_limited(path), name, preview, chosen_columns)
        current = self.people.known()
        is_in_use = current and self.reports.history(current)
        message, chosen = restore_backup(self.home, self.database, path, name, preview)
        if chosen and not is_in_use:
            self.change_settings(profile=chosen.name)
        return Account(message=message)

    def delete_recordings(self, profile: Profile) -> None:
        Recordings(self.home, profile.id).delete_all()
        with self.database.write() as db:
            turns.forget_recordings(db, profile.id)

    def delete_profile(self, profile: Profile) -> None:
        """Their sentences are also in the voice cache and in copies made before migrations."""
        self.delete_recordings(profile)
        with self.database.write() as db:
            profiles.delete(db, profile.id)
        self.database.purge()
        shutil.rmtree(self.home / CLIPS_FOLDER, ignore_errors=True)
        if self.people.chosen_name.casefold() == profile.name.casefold():
            self.change_settings(profile="")


def _is_backup(path: Path, name: str) -> bool:
    """Workbooks, documents and decks are zip files too."""
    with path.open("rb") as file:
        start = file.read(30 + len(FILE_NAME))
    is_other = format_of(b"", name) in (".xlsx", ".docx", ".ods", ".odt", ".apkg", ".numbers")
    return start.startswith(b"PK\x03\x04") and (start.endswith(FILE_NAME.encode()) or not is_other)
