"""What a learner can do with their data: take it out, bring it in, or erase it."""

import re
import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from coach.audio.narrator import Narrator
from coach.core.day import day_of
from coach.core.home import sweep, sweep_home, work_folder
from coach.core.library import PEOPLE_FOLDER, Library
from coach.core.records import Clock, Profile
from coach.core.settings import read_settings
from coach.progress.report import Reports
from coach.store import embeddings, profiles, turns
from coach.store.database import FILE_NAME, Database
from coach.store.people import People
from coach.store.recordings import Recordings
from coach.transfer.backup import SETTINGS_FILE, write_backup
from coach.transfer.deck import write_deck
from coach.transfer.destination import SUFFIXES, Kind, claim, require_free
from coach.transfer.lists.account import Account
from coach.transfer.lists.importing import import_list
from coach.transfer.report import write_report
from coach.transfer.restore import restore_backup
from coach.transfer.spreadsheet import write_csv
from coach.transfer.text import format_of, read_limited
from coach.writing.checker import Checker
from coach.writing.old_cards import check_again
from scoring.errors import SaysoError
from speech.files import replacing


@dataclass(frozen=True)
class Ownership:
    library: Library
    database: Database
    people: People
    reports: Reports
    narrator: Narrator
    checker: Checker
    clock: Clock
    change_settings: Callable[..., None]

    @property
    def _home(self) -> Path:
        return self.library.home

    def export_into(self, kind: Kind, folder: Path, everyone: bool = True) -> Path:
        """Under a name of its own, which says whose it is and replaces no file."""
        person = None if kind == "backup" and everyone else self.people.current()
        name = re.sub(r"\W+", "-", f"-{person.name}-") if person else "-"
        out = claim(folder / f"sayso-{kind}{name}{day_of(self.clock())}{SUFFIXES[kind]}")
        try:
            self.export(kind, out, everyone)
        except BaseException:
            out.unlink()
            raise
        return out

    def export(self, kind: Kind, out: Path, everyone: bool = True) -> None:
        """Only a backup can hold `everyone`. The work is done on the disk that it is written to."""
        require_free(kind, out)
        with work_folder(out.parent) as work, replacing(out, work) as draft:
            if kind == "backup" and everyone:
                write_backup(self._home, self.database, draft, None, work)
            elif not (profile := self.people.current()):
                raise SaysoError("There is nothing to export yet. Do a lesson first.")
            elif kind == "backup":
                write_backup(self._home, self.database, draft, profile, work)
            elif kind == "anki":
                check_again(self.database, self.checker, profile, date.max)
                write_deck(self.database, self.narrator, profile, draft)
            elif kind == "csv":
                write_csv(self.database, profile, draft)
            else:
                write_report(self.database, self.reports, profile, draft)

    def import_file(
        self,
        path: Path,
        name: str,
        preview: bool = False,
        columns: str | None = None,
        share: bool = False,
        is_the_same: Mapping[str, bool] | None = None,
    ) -> Account:
        """Says what it added. With `preview` it says what it would add, and changes nothing."""
        everyone = self.people.every() if self.database.path.exists() else []
        if not _is_backup(path, name):
            if everyone:
                self.people.current()  # a name that nobody has must not make the list everyone's
            chosen = columns.replace(" ", "").split(",") if columns else None
            data, is_alone = read_limited(path), len(everyone) <= 1
            return import_list(self.library, data, name, preview, chosen, share, is_alone)
        done = restore_backup(self._home, self.database, path, name, preview, is_the_same or {})
        if done.chosen and not everyone:
            self.change_settings(profile=done.chosen.name)
        return Account(message=done.message, namesakes=done.namesakes)

    def delete_recordings(self, profile: Profile) -> None:
        Recordings(self._home, profile.id).delete_all()
        with self.database.write() as db:
            turns.forget_recordings(db, profile.id)

    def delete_profile(self, profile: Profile) -> None:
        """Their sentences are also in the voice cache, in left-over work and in old databases."""
        self.narrator.forget()
        sweep_home(self._home)
        sweep(Path(tempfile.gettempdir()))
        with self.database.write() as db:
            # The rows go first: if the disk is too full for that, no file has been touched.
            profiles.delete(db, profile.id)
            embeddings.clear(db)
            Recordings(self._home, profile.id).delete_all()
            if (own := self._home / PEOPLE_FOLDER / profile.uid).exists():
                shutil.rmtree(own)
        self.database.purge()
        if (
            read_settings(self._home / SETTINGS_FILE).get("profile", "").casefold()
            == profile.name.casefold()
        ):
            self.change_settings(profile="")


def _is_backup(path: Path, name: str) -> bool:
    """Workbooks, documents and decks are zip files too."""
    with path.open("rb") as file:
        start = file.read(30 + len(FILE_NAME))
    is_other = format_of(b"", name) not in ("", ".zip")
    return start.startswith(b"PK\x03\x04") and (start.endswith(FILE_NAME.encode()) or not is_other)
