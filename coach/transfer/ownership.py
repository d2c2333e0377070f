"""What a learner can do with their data: take it out, bring it in, or erase it."""

import shutil
from pathlib import Path
from typing import Literal

from coach.errors import SaysoError
from coach.settings import CLIPS_FOLDER
from coach.store import profiles, turns
from coach.store.profiles import Profile
from coach.store.recordings import Recordings
from coach.transfer.backup import restore_backup, write_backup
from coach.transfer.deck import write_deck
from coach.transfer.documents import read_limited
from coach.transfer.lists import import_list
from coach.transfer.report import write_report
from coach.transfer.spreadsheet import write_csv
from coach.wiring import Coach
from speech.files import replacing

Kind = Literal["backup", "anki", "csv", "report"]
SUFFIXES: dict[Kind, str] = {"backup": ".zip", "anki": ".apkg", "csv": ".csv", "report": ".html"}
_WRITERS = {"anki": write_deck, "csv": write_csv, "report": write_report}


def file_name(coach: Coach, kind: Kind) -> str:
    return f"sayso-{kind}-{coach.clock().date()}{SUFFIXES[kind]}"


def export(coach: Coach, kind: Kind, out: Path) -> None:
    with replacing(out) as draft:
        if kind == "backup":
            write_backup(coach, draft)
        elif profile := coach.current_profile():
            _WRITERS[kind](coach, profile, draft)
        else:
            raise SaysoError("There is nothing to export yet. Do a lesson first.")


def import_file(coach: Coach, path: Path, name: str) -> str:
    data = read_limited(path)
    if data.startswith(b"PK\x03\x04"):
        return restore_backup(coach, path)
    return import_list(coach.settings.home, data, name)


def delete_recordings(coach: Coach, profile: Profile) -> None:
    Recordings(coach.settings.home, profile.id).delete_all()
    with coach.database.write() as db:
        turns.forget_recordings(db, profile.id)


def delete_profile(coach: Coach, profile: Profile) -> None:
    """Their sentences are also in the voice cache and in copies made before migrations."""
    delete_recordings(coach, profile)
    with coach.database.write() as db:
        profiles.delete(db, profile.id)
    coach.database.purge()
    shutil.rmtree(coach.settings.home / CLIPS_FOLDER, ignore_errors=True)
    if coach.settings.profile.casefold() == profile.name.casefold():
        coach.change_settings(profile="")
