"""What a learner can do with their data: take it out, bring it in, or erase it."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from coach.audio.narrator import Narrator
from coach.core.records import Clock, Profile
from coach.core.settings import CLIPS_FOLDER, load_settings
from coach.progress.report import Reports
from coach.store import profiles, turns
from coach.store.database import Database
from coach.store.people import People
from coach.store.recordings import Recordings
from coach.transfer.backup import restore_backup, write_backup
from coach.transfer.deck import write_deck
from coach.transfer.documents import read_limited
from coach.transfer.lists import import_list
from coach.transfer.report import write_report
from coach.transfer.spreadsheet import write_csv
from speech.errors import SaysoError
from speech.files import replacing

Kind = Literal["backup", "anki", "csv", "report"]
SUFFIXES: dict[Kind, str] = {"backup": ".zip", "anki": ".apkg", "csv": ".csv", "report": ".html"}


@dataclass(frozen=True)
class Ownership:
    home: Path
    database: Database
    people: People
    reports: Reports
    narrator: Narrator
    clock: Clock
    change_settings: Callable[..., None]

    def file_name(self, kind: Kind) -> str:
        return f"sayso-{kind}-{self.clock().date()}{SUFFIXES[kind]}"

    def export(self, kind: Kind, out: Path) -> None:
        with replacing(out) as draft:
            if kind == "backup":
                write_backup(self.home, self.database, draft)
            elif not (profile := self.people.current()):
                raise SaysoError("There is nothing to export yet. Do a lesson first.")
            elif kind == "anki":
                write_deck(self.database, self.narrator, profile, draft)
            elif kind == "csv":
                write_csv(self.database, profile, draft)
            else:
                write_report(self.database, self.reports, profile, draft)

    def import_file(self, path: Path, name: str) -> str:
        data = read_limited(path)
        if not data.startswith(b"PK\x03\x04"):
            return import_list(self.home, data, name)
        restore_backup(self.home, self.database, path)
        # A profile made here just before the restore has gone with the old database.
        chosen = load_settings(home=self.home).profile
        self.change_settings(profile=chosen if People(self.database, chosen).known() else "")
        return "The backup was restored."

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
