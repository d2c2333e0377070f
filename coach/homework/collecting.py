"""Mark what was handed in. Each mark is saved as it comes, and no recording is marked twice."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from coach.core.homework import Assignment, HandIn, Heard
from coach.core.threads import in_lanes
from coach.homework import files
from coach.homework.results import by_student, is_whole
from coach.practice.marking import Marking, as_audio
from coach.store.database import Database
from coach.store.homework import Shelf
from coach.store.recordings import Recordings
from scoring.result import NoSpeech, Score
from speech.audio import Audio
from speech.decode import MAX_SECONDS
from speech.errors import AudioError

Progress = tuple[int, int]  # done, and of how many

_BETWEEN_PARTS = 0.3  # seconds


def sound_of(one: HandIn, kept: Recordings, every: Iterable[HandIn] = ()) -> Audio:
    """`every` holds its parts, if it has any."""
    if one.source:
        return kept.load(one.recording) or as_audio(files.read(one.source))
    known = {other.id: other for other in every}
    parts = [sound_of(known[part], kept) for part in one.parts if part in known]
    if not parts or sum(part.seconds for part in parts) > MAX_SECONDS:
        raise AudioError(f"Together the parts are longer than {MAX_SECONDS // 60} minutes.")
    return Audio.joined(parts, _BETWEEN_PARTS)


def _in_order(one: HandIn) -> list[object]:
    """ "part 10" follows "part 9", and "Ana (2)" follows "Ana"."""
    pieces = re.split(r"(\d+)", one.name.casefold().rpartition(".")[0])
    return [one.day, *(int(piece[:20]) if at % 2 else piece for at, piece in enumerate(pieces))]


@dataclass(frozen=True)
class Collector:
    database: Database
    who: int
    assignment: Assignment
    kept: Recordings
    keeps_copies: bool
    marking_for: Callable[[bool], Marking]  # whether there are many

    def _known(self) -> list[HandIn]:
        with self.database.read() as db:
            return Shelf(db, self.who).hand_ins(self.assignment.name)

    def _score(self, one: HandIn) -> Score | None:
        with self.database.read() as db:
            return Shelf(db, self.who).score(self.assignment.name, one.id)

    def _keep(self, one: HandIn, score: Score | None = None) -> None:
        if self.keeps_copies and one.source:
            with suppress(AudioError):
                one = one.model_copy(update={"recording": self.kept.keep(sound_of(one, self.kept))})
        with self.database.write() as db:
            Shelf(db, self.who).keep_hand_in(self.assignment.name, one, score)

    def _mark(self, marking: Marking, twins: Sequence[HandIn]) -> None:
        """Files with the same bytes."""
        status: Heard
        try:
            sound = sound_of(twins[0], self.kept, self._known() if twins[0].parts else ())
            result = marking.score(sound, self.assignment.text, None, with_tutor=False)
            status = (
                "other_text" if isinstance(result, Score) and result.other_text else result.status
            )
            message = None
        except AudioError as error:
            result, status, message = NoSpeech(), "unreadable", str(error)
        score = result if isinstance(result, Score) and status == "scored" else None
        for one in twins:
            self._keep(one.model_copy(update={"status": status, "message": message}), score)

    def _marked(self, waiting: Sequence[Sequence[HandIn]]) -> Iterator[Progress]:
        if waiting:
            yield 0, len(waiting)
            marking = self.marking_for(len(waiting) > 1)
            done = in_lanes(
                lambda twins: self._mark(marking, twins), waiting, marking.listener.lanes
            )
            yield from ((number, len(waiting)) for number, _ in enumerate(done, 1))

    def _has_moved(self, old: HandIn, place: Path, names: Collection[str]) -> bool:
        """Whether it was in this place, and no longer has that name there."""
        return (
            bool(old.source and Path(old.source.path).is_relative_to(place.absolute()))
            and old.name not in names
        )

    def collect(self, place: Path) -> Iterator[Progress]:
        known, found = {one.id: one for one in self._known()}, files.find_recordings(place)
        heard = {one.digest: one for one in known.values() if one.status != "unreadable"}
        names, waiting = {one.name for one in found}, dict[str, list[HandIn]]()
        for name, source, day in found:
            try:
                if files.is_the_model_reading(data := files.read(source)):
                    continue
                digest = files.digest_of(data)
            except AudioError:
                digest = files.digest_of(name)
            own = files.digest_of(digest, name)
            new = HandIn(
                id=own, name=name, digest=digest, source=source, day=day, status="unreadable"
            )
            new = known[own].model_copy(update={"source": source}) if own in known else new
            if not (twin := heard.get(digest)):
                waiting.setdefault(digest, []).append(new)
            elif own in known:
                self._keep(new)
            elif self._has_moved(twin, place, names):
                heard[digest] = new.joined(twin).model_copy(
                    update={"status": twin.status, "assigned": None}
                )
                self._keep(heard[digest], self._score(twin))
                with self.database.write() as db:
                    Shelf(db, self.who).delete_hand_in(self.assignment.name, twin.id)
            else:
                self._keep(new.model_copy(update={"status": twin.status}), self._score(twin))
        yield from self._marked(list(waiting.values()))
        yield from self.join_parts()

    def join_parts(self) -> Iterator[Progress]:
        """Where none of a student's files has the whole text, they are heard one after another."""
        known, waiting = self._known(), []
        for student, own in by_student(self.assignment, known).items():
            spoken = (
                one for one in own if one.status in ("scored", "other_text") and not one.parts
            )
            parts = sorted({one.digest: one for one in spoken}.values(), key=_in_order)
            if not student or len(parts) < 2 or any(is_whole(self._score(one)) for one in parts):
                continue
            digest = files.digest_of(student, *(one.id for one in parts))
            if any(one.id == digest and one.status != "unreadable" for one in known):
                continue
            whole = HandIn(
                id=digest,
                name=" + ".join(one.name for one in parts),
                digest=digest,
                parts=tuple(one.id for one in parts),
                day=parts[-1].day,
                status="unreadable",
                assigned=student,
            )
            waiting.append([whole])
        yield from self._marked(waiting)
