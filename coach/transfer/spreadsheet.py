"""Every attempt as CSV."""

import csv
from pathlib import Path

from coach.core.notes import Grading
from coach.core.records import Profile
from coach.store import sessions, turns
from coach.store.database import Database

_MEASURES = ("accuracy", "clarity", "combined", "pronunciation", "fluency", "words_per_minute")
_HEADER = (
    "date",
    "mode",
    "title",
    "step",
    "attempt",
    "text",
    "heard",
    *_MEASURES,
    "corrected",
    "why",
    "grade",
    "name",
)


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell


def write_csv(database: Database, profile: Profile, out: Path) -> None:
    with database.read() as db, out.open("w", encoding="utf-8-sig", newline="") as file:
        owners = {one.id: one for one in sessions.recent(db, profile.id, None, -1)}
        # Quoted throughout, as a spreadsheet that splits on semicolons would start a cell there.
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(_HEADER)
        for turn in turns.of_profile(db, profile.id):
            if turn.kind in ("reading", "answer"):
                session, check = owners[turn.session_id], next(iter(turn.standing_checks), None)
                cells = [turn.day, session.mode, session.title, turn.step, turn.attempt, turn.text]
                cells += [getattr(turn.marks, name, None) for name in ("heard", *_MEASURES)]
                cells += [getattr(check, name, None) for name in ("corrected", "why")]
                writer.writerow(
                    map(inert, [*cells, getattr(turn.note(Grading), "score", None), profile.name])
                )
