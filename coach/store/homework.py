"""Classes, assignments and what was handed in."""

from dataclasses import dataclass

from coach.core.errors import NotFoundError
from coach.core.homework import Assignment, Class, HandIn
from coach.store.connection import Connection
from scoring.result import Score

_ONE = "profile_id = ? AND assignment = ? AND id = ?"


@dataclass(frozen=True)
class Shelf:
    """One teacher's, within a transaction."""

    db: Connection
    who: int

    def _data(self, table: str, condition: str = "1", *values: str) -> list[str]:
        query = f"SELECT data FROM {table} WHERE profile_id = ? AND {condition} ORDER BY rowid"
        return [row["data"] for row in self.db.execute(query, (self.who, *values))]

    def classes(self) -> list[Class]:
        return list(map(Class.model_validate_json, self._data("classes")))

    def assignments(self) -> list[Assignment]:
        found = map(Assignment.model_validate_json, self._data("assignments"))
        return sorted(found, key=lambda one: one.set_at)

    def assignment(self, name: str) -> Assignment:
        for data in self._data("assignments", "name = ?", name.strip()):
            return Assignment.model_validate_json(data)
        names = ", ".join(one.name for one in self.assignments())
        others = f"Choose one of: {names}." if names else "Set one first."
        raise NotFoundError(f"There is no homework “{name}”. {others}")

    def hand_ins(self, assignment: str) -> list[HandIn]:
        found = map(
            HandIn.model_validate_json, self._data("hand_ins", "assignment = ?", assignment)
        )
        return sorted(found, key=lambda one: one.name)

    def score(self, assignment: str, hand_in: str) -> Score | None:
        row = self.db.execute(
            f"SELECT score FROM hand_ins WHERE {_ONE}", (self.who, assignment, hand_in)
        ).fetchone()
        return Score.model_validate_json(row["score"]) if row and row["score"] else None

    def keep_class(self, one: Class) -> None:
        query = (
            "INSERT INTO classes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data"
        )
        self.db.execute(query, (self.who, one.name, one.model_dump_json()))

    def keep_assignment(self, one: Assignment) -> None:
        self.db.execute(
            """INSERT INTO assignments VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET class = excluded.class, data = excluded.data""",
            (self.who, one.name, one.class_name, one.model_dump_json()),
        )

    def keep_hand_in(self, assignment: str, one: HandIn, score: Score | None = None) -> None:
        """Without a score, one that is there keeps its own."""
        self.db.execute(
            """INSERT INTO hand_ins VALUES (?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET data = excluded.data, score = coalesce(excluded.score, score)""",
            (
                self.who,
                assignment,
                one.id,
                one.model_dump_json(),
                score and score.model_dump_json(),
            ),
        )

    def delete_hand_in(self, assignment: str, hand_in: str) -> None:
        self.db.execute(f"DELETE FROM hand_ins WHERE {_ONE}", (self.who, assignment, hand_in))

    def delete(self, table: str, name: str) -> None:
        self.db.execute(f"DELETE FROM {table} WHERE profile_id = ? AND name = ?", (self.who, name))

    def recordings(self) -> set[str]:
        every = map(HandIn.model_validate_json, self._data("hand_ins"))
        return {one.recording for one in every if one.recording}
