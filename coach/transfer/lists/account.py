"""What an import did, or would do, with each row and each column."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel

from coach.core.limits import plain_text

Fate = Literal["added", "updated", "already there", "merged", "left out"]


class Column(BaseModel):
    name: str
    meaning: str  # a field of an idiom or a question, or "skip"
    why: str = ""  # that it was skipped; empty for a column with nothing in it


class RowOutcome(BaseModel):
    place: str
    text: str
    outcome: Fate
    why: str


class Account(BaseModel, json_schema_serialization_defaults_required=True):
    message: str = ""
    columns: list[Column] = []
    rows: list[RowOutcome] = []
    meanings: list[str] = []  # that a column can be given
    namesakes: list[str] = []  # in a backup, who may or may not be the person of that name here

    def note(self, place: str, text: str, outcome: Fate, why: str = "") -> None:
        self.rows.append(
            RowOutcome(place=place, text=plain_text(text[:80]), outcome=outcome, why=why)
        )

    def totals(self) -> str:
        counts = Counter(one.outcome for one in self.rows)
        shown: list[Fate] = ["added", "updated", "already there", "merged", "left out"]
        return ", ".join(
            f"{counts[one]} {one}" for at, one in enumerate(shown) if at < 3 or counts[one]
        )

    def remarks(self) -> list[str]:
        """All that the totals do not explain."""
        used = [f"“{one.name}” as {one.meaning}" for one in self.columns if one.meaning != "skip"]
        return [
            *[f"Columns: {', '.join(used)}."] * bool(used),
            *(
                f"The column “{one.name}” was left out: {one.why}."
                for one in self.columns
                if one.why
            ),
            *(
                f"{one.place[:1].upper()}{one.place[1:]}{f' (“{one.text}”)' * bool(one.text)}, "
                f"{one.outcome}: {one.why.rstrip('.')}."
                for one in self.rows
                if one.why
            ),
        ]
