"""All that a teacher does with homework, behind the command and the screen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from coach.audio.narrator import Narrator
from coach.core.errors import NotFoundError, TextError, validated
from coach.core.homework import Assignment, Class, HandIn, Student
from coach.core.limits import ANSWER_CHARACTERS, plain_text, require_within
from coach.core.passages import PASSAGE_WORDS, lines_to_read
from coach.core.records import NOBODY, Clock
from coach.homework.collecting import Collector, Progress, sound_of
from coach.homework.results import Results, Week, by_student, may_be_from, result_of, results
from coach.practice.marking import Marking
from coach.store.database import Database
from coach.store.homework import Shelf
from coach.store.people import People
from coach.store.recordings import Recordings
from scoring.errors import SaysoError
from speech.audio import Audio

_WEEKS = 8


def _named(students: Sequence[Student], name: str) -> str:
    for one in students:
        if one.name.casefold() == plain_text(name).casefold():
            return one.name
    raise NotFoundError(
        f"This class has no student “{name}”. Write the name as it is in the class's list."
    )


def _class_for(shelf: Shelf, name: str, students: Sequence[Student] | None) -> Class:
    """A list that shares few names with the class of that name is another class."""
    known = {one.name.casefold(): one for one in shelf.classes()}
    if students is None:
        if found := known.get(plain_text(name).casefold()):
            return found
        raise NotFoundError(
            f"There is no class or file “{name}”. Give a file with one name on each line."
        )
    for number in count(1):
        group = validated(
            Class,
            {"name": plain_text(name)[:54] + f" ({number})" * (number > 1), "students": students},
        )
        before = known.get(group.name.casefold(), group)
        shared = {one.name for one in before.students} & {one.name for one in students}
        if 2 * len(shared) >= min(len(before.students), len(students)):
            break
    return before.model_copy(update={"students": group.students})


@dataclass(frozen=True)
class Desk:
    database: Database
    people: People
    home: Path
    narrator: Narrator
    marking_for: Callable[[bool], Marking]
    clock: Clock

    @property
    def _who(self) -> int:
        return (self.people.current() or NOBODY).id

    @contextmanager
    def _shelf(self, to_write: bool = False) -> Iterator[Shelf]:
        who = self._who
        with self.database.write() if to_write else self.database.read() as db:
            yield Shelf(db, who)

    def everything(self) -> tuple[list[Class], list[Assignment]]:
        with self._shelf() as shelf:
            return shelf.classes(), shelf.assignments()

    def assignment(self, name: str) -> Assignment:
        with self._shelf() as shelf:
            return shelf.assignment(name)

    def set_homework(
        self,
        name: str,
        text: str,
        class_name: str,
        students: Sequence[Student] | None,
        due: date | None,
    ) -> Assignment:
        """Without `students`, the class is one that is kept. Set again, it keeps its marks and its comments."""
        lines = lines_to_read(text, whole=False)
        if (words := len(" ".join(lines).split())) > PASSAGE_WORDS:
            raise TextError(
                f"Homework can have {PASSAGE_WORDS} words, and this has {words}. Shorten it."
            )
        self.people.current()  # a name that nobody has is a mistake, and no new teacher
        self.people.learner()
        with self._shelf(to_write=True) as shelf:
            group = _class_for(shelf, class_name, students)
            facts = {
                "class_name": group.name,
                "students": group.students,
                "lines": lines,
                "due": due,
            }
            new = validated(Assignment, facts | {"name": plain_text(name), "set_at": self.clock()})
            for old in (
                one for one in shelf.assignments() if one.name.casefold() == new.name.casefold()
            ):
                is_begun = bool(shelf.hand_ins(old.name))
                if old.class_name != new.class_name or (is_begun and old.lines != new.lines):
                    raise SaysoError(
                        f"You already have “{old.name}”, for another text or class. Choose a new name."
                    )
                new = (new.joined(old) if is_begun else new).model_copy(
                    update={"name": old.name, "set_at": old.set_at}
                )
            shelf.keep_class(group)
            shelf.keep_assignment(new)
        return new

    def _collector(self, name: str, keeps_copies: bool = False) -> Collector:
        kept = Recordings(self.home, self._who)
        return Collector(
            self.database, self._who, self.assignment(name), kept, keeps_copies, self.marking_for
        )

    def collect(self, name: str, place: Path, keeps_copies: bool = False) -> Iterator[Progress]:
        return self._collector(name, keeps_copies).collect(place)

    def results(self, name: str) -> Results:
        with self._shelf() as shelf:
            this = shelf.assignment(name)
            found = results(this, shelf.hand_ins(this.name), partial(shelf.score, this.name))
            students = {one.name: one for one in found.students}
            earlier = [
                one
                for one in shelf.assignments()
                if one.class_name == this.class_name and one.set_at < this.set_at
            ]
            for past in earlier[-_WEEKS:]:
                placed = by_student(past, shelf.hand_ins(past.name))
                for one in (one for one in past.students if one.name in students):
                    then = result_of(past, one, placed[one.name], partial(shelf.score, past.name))
                    if then.score is not None and not then.is_in_doubt:
                        students[one.name].weeks.append(
                            Week(assignment=past.name, score=then.score)
                        )
        return found

    def sources(self) -> set[str]:
        """The path of every recording that has a mark."""
        with self._shelf() as shelf:
            every = (each for one in shelf.assignments() for each in shelf.hand_ins(one.name))
            return {one.source.path for one in every if one.source}

    def _hand_in(self, shelf: Shelf, name: str, file: str) -> HandIn:
        """By its id, or by its name if no other has that."""
        every = shelf.hand_ins(shelf.assignment(name).name)
        found = [one for one in every if file in (one.id, one.name, one.name.rpartition("/")[2])]
        if len(found) != 1:
            raise NotFoundError(
                f"{len(found)} of this homework's files are called “{file}”. Give its `id`."
            )
        return found[0]

    def _change(self, name: str, file: str, change: Callable[[HandIn], dict[str, Any]]) -> None:
        with self._shelf(to_write=True) as shelf:
            one = self._hand_in(shelf, name, file)
            shelf.keep_hand_in(shelf.assignment(name).name, one.model_copy(update=change(one)))

    def sound(self, name: str, file: str) -> Audio:
        with self._shelf() as shelf:
            one, every = self._hand_in(shelf, name, file), shelf.hand_ins(name.strip())
        return sound_of(one, Recordings(self.home, self._who), every)

    def assign(self, name: str, file: str, student: str) -> None:
        """To nobody, if `student` is empty. Parts that were joined go together."""
        chosen = student and _named(self.assignment(name).students, student)
        with self._shelf() as shelf:
            one = self._hand_in(shelf, name, file)
        for part in one.parts or [one.id]:
            self._change(name, part, lambda _: {"assigned": chosen})
        list(self._collector(name).join_parts())

    def overrule(self, name: str, file: str, word: int, is_right: bool) -> None:
        if not 0 <= word < len(self.assignment(name).text.split()):
            raise NotFoundError("That word is not in the text.")
        self._change(name, file, lambda one: {"overruled": one.overruled | {word: is_right}})

    def give_score(self, name: str, file: str, score: float | None) -> None:
        self._change(name, file, lambda _: {"own_score": score})

    def comment(self, name: str, student: str, text: str) -> None:
        require_within(text, ANSWER_CHARACTERS)
        with self._shelf(to_write=True) as shelf:
            one = shelf.assignment(name)
            comments = one.comments | {_named(one.students, student): plain_text(text)}
            shelf.keep_assignment(one.model_copy(update={"comments": comments}))

    @contextmanager
    def _deleting(self) -> Iterator[Shelf]:
        """Their copies go too, and their words leave the voice's cache and the database's spare room."""
        with self._shelf(to_write=True) as shelf:
            before = shelf.recordings()
            yield shelf
            for name in before - shelf.recordings():
                Recordings(self.home, shelf.who).delete(name)
        self.narrator.forget()
        self.database.purge()

    def delete_assignment(self, name: str) -> None:
        with self._deleting() as shelf:
            shelf.delete("assignments", shelf.assignment(name).name)

    def delete_class(self, name: str) -> None:
        with self._deleting() as shelf:
            shelf.delete("classes", _class_for(shelf, name, None).name)

    def delete_student(self, class_name: str, student: str) -> None:
        """With every file that may be theirs, and is not surely another's."""
        with self._deleting() as shelf:
            group = _class_for(shelf, class_name, None)
            own = [one for one in shelf.assignments() if one.class_name == group.name]
            name = _named(
                [*group.students, *(each for one in own for each in one.students)], student
            )

            def without(students: Sequence[Student]) -> dict[str, Any]:
                return {"students": tuple(one for one in students if one.name != name)}

            shelf.keep_class(group.model_copy(update=without(group.students)))
            for one in own:
                for hand_in in shelf.hand_ins(one.name):
                    if name in may_be_from(
                        one, hand_in.model_copy(update={"assigned": hand_in.assigned or None})
                    ):
                        shelf.delete_hand_in(one.name, hand_in.id)
                comments = {who: text for who, text in one.comments.items() if who != name}
                shelf.keep_assignment(
                    one.model_copy(update=without(one.students) | {"comments": comments})
                )
