"""Import a teacher's idioms or a question bank: all of the file, or none of it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from coach.core.errors import describe
from coach.core.library import Library, key_of
from coach.core.limits import ANSWER_CHARACTERS
from coach.transfer.documents import as_text
from coach.transfer.tables import Row, read_rows
from content.idioms import Idiom
from content.questions import Question
from scoring.text.idioms import contains_idiom
from speech.errors import SaysoError
from speech.files import write_whole

Entry = TypeVar("Entry", Idiom, Question)
_FILE = "imported.json"


def import_list(home: Path, data: bytes, name: str, preview: bool = False) -> str:
    """Returns a sentence that says what was added."""
    rows, library = read_rows(as_text(data, name), name), Library(home)
    if not rows:
        raise SaysoError(f"{name} has no entries under its header. Add one a row.")
    if any("question" in row.values for row in rows):
        questions = {key_of(one.question): one for one in map(_question, rows)}
        known = {key_of(one.question): one for one in library.questions()}
        return _merge(
            None if preview else home, "questions", questions, known, library.own_questions(_FILE)
        )
    idioms = {key_of(one.idiom): one for one in map(_idiom, rows)}
    taught = {key_of(one.idiom): one for one in library.own_idioms()}
    return _merge(None if preview else home, "idioms", idioms, taught, library.own_idioms(_FILE))


def _validated(row: Row, shape: type[Entry], values: dict[str, object]) -> Entry:
    if any(len(str(value)) > ANSWER_CHARACTERS for value in values.values()):
        raise SaysoError(
            f"{row.place}: a cell is longer than {ANSWER_CHARACTERS:,} characters. Shorten it."
        )
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise SaysoError(
            f"{row.place}: {describe(error)}. Correct it, and import again."
        ) from error


def _idiom(row: Row) -> Idiom:
    idiom = _validated(row, Idiom, {"examples": [], **row.values})
    if not key_of(idiom.idiom):
        raise SaysoError(f"{row.place}: the idiom has no words. Write it in, or delete the row.")
    for example in idiom.examples:
        if not contains_idiom(example, idiom.idiom):
            raise SaysoError(
                f"{row.place}: the example “{example}” does not hold “{idiom.idiom}”. Reword it."
            )
    return idiom


def _question(row: Row) -> Question:
    difficulty = str(row.values.get("difficulty", "easy")).lower()
    return _validated(
        row, Question, {"topic": "My questions", **row.values, "difficulty": difficulty}
    )


def as_list_file(entries: Iterable[BaseModel]) -> bytes:
    lines = ",\n".join(entry.model_dump_json(exclude_defaults=True) for entry in entries)
    return f"[\n{lines}\n]\n".encode()


def _merge(
    home: Path | None,
    kind: str,
    wanted: dict[str, Entry],
    known: dict[str, Entry],
    saved: Sequence[Entry],
) -> str:
    fresh: dict[str, Entry] = {
        key: entry for key, entry in wanted.items() if known.get(key) != entry
    }
    replaced: list[Entry] = [known[key] for key in fresh if key in known]
    if fresh and home:
        entries: list[BaseModel] = [*(one for one in saved if one not in replaced), *fresh.values()]
        write_whole(home / kind / _FILE, as_list_file(entries))
    return (
        f"{kind.capitalize()}: {len(fresh) - len(replaced)} added, {len(replaced)} updated, "
        f"{len(wanted) - len(fresh)} already there."
    )
