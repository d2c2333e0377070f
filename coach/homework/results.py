"""A class's figures, from its marks and the teacher's last word on them. It is pure."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Literal, get_args

from pydantic import BaseModel, computed_field

from coach.core.homework import Assignment, HandIn, Heard, Student
from coach.homework.roster import candidates
from coach.tips.reading import with_tips
from coach.tips.sound_names import sound_name
from content.sounds import load_sounds
from scoring.grammar.diff import content_words
from scoring.progress.needs import failed_sounds
from scoring.result import Score, WordResult

ScoreOf = Callable[[str], Score | None]  # by a recording's id

_TO_TEACH, _WHOLE = 5, 0.85  # the share of a text that a reading of all of it has


class Week(BaseModel):
    assignment: str
    score: float


class File(BaseModel):
    id: str
    name: str
    status: Heard


class StudentResult(BaseModel):
    name: str
    language: str | None
    status: Heard | Literal["missing"]
    message: str | None = None
    hand_in: str | None = None  # the one that counts
    files: list[File] = []
    tries: int = 0
    is_late: bool = False
    score: float | None = None
    is_overruled: bool = False
    words_per_minute: float | None = None
    right_per_minute: float | None = None
    marks: Score | None = None
    comment: str = ""
    weeks: list[Week] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_in_doubt(self) -> bool:
        """Other voices may have cost points, and the teacher has not had a say."""
        return bool(self.marks and self.marks.other_voices and not self.is_overruled)


class Unplaced(File):
    may_be: list[str]
    is_set_aside: bool  # the teacher has said that it is not the student's that it seemed


class HardWord(BaseModel):
    word: str
    students: int  # who missed it


class HardSound(BaseModel):
    phone: str
    name: str
    students: int
    words: list[str]
    pairs: list[tuple[str, str]]


class Results(BaseModel):
    name: str
    class_name: str
    due: date | None
    students: list[StudentResult]
    unplaced: list[Unplaced]
    text: list[HardWord]  # each piece of it
    words: list[HardWord]
    sounds: list[HardSound]


def may_be_from(assignment: Assignment, one: HandIn) -> list[str]:
    if one.assigned is not None:
        return [one.assigned] * bool(one.assigned)
    return candidates(one.name, assignment.students, assignment.name, assignment.text)


def by_student(
    assignment: Assignment, hand_ins: Sequence[HandIn]
) -> dict[str | None, list[HandIn]]:
    """Under None are those that could be anyone's. Parts that were joined count only while all are one student's."""
    names = {one.id: may_be_from(assignment, one) for one in hand_ins}
    found = defaultdict[str | None, list[HandIn]](list)
    for one in hand_ins:
        if all(names.get(part) == names[one.id] for part in one.parts):
            found[names[one.id][0] if len(names[one.id]) == 1 else None].append(one)
    return found


def share_read(score: Score | None) -> float:
    if not score or score.other_text:
        return 0
    return sum(word.problem != "missing" for word in score.words) / len(score.words)


def is_whole(score: Score | None) -> bool:
    return share_read(score) >= _WHOLE


def _overruled(word: WordResult, is_right: bool | None) -> WordResult:
    if is_right is None or is_right == (not word.problem):
        return word
    heard: dict[str, object] = {"heard": word.word, "slip": None, "fault": None, "sounds": []}
    return word.model_copy(
        update=heard | {"problem": None if is_right else "unclear", "score": 100 * is_right}
    )


def as_overruled(score: Score, hand_in: HandIn) -> Score:
    """Each word that the teacher turns moves the headline by its share of the text."""
    words = [_overruled(word, hand_in.overruled.get(at)) for at, word in enumerate(score.words)]
    if words == score.words:
        return score
    turned = sum(
        bool(old.problem) - bool(new.problem) for old, new in zip(score.words, words, strict=True)
    )
    headline = round(min(100, max(0, score.headline + 100 * turned / len(words))), 1)
    name = "combined" if score.pronunciation is None else "pronunciation"
    return with_tips(score.model_copy(update={"words": words, name: headline}))


def _per_minute(words: Sequence[WordResult], counts: Callable[[WordResult], bool]) -> float | None:
    said = [(one.start, one.end) for one in words if one.start is not None and one.end]
    seconds = said[-1][1] - said[0][0] if said else 0
    return round(60 * sum(counts(one) for one in words if one.word) / seconds) if seconds else None


def result_of(
    assignment: Assignment, student: Student, own: Sequence[HandIn], score_of: ScoreOf
) -> StudentResult:
    """Of several tries, the best whole one counts."""
    comment = assignment.comments.get(student.name, "")
    result = StudentResult(
        name=student.name, language=student.language, status="missing", comment=comment
    )
    if not own:
        return result
    marks = {
        one.id: as_overruled(score, one)
        for one in own
        if one.status == "scored" and (score := score_of(one.id))
    }

    def merit(one: HandIn) -> tuple[float, ...]:
        score, is_the_teachers = marks.get(one.id), one.own_score is not None
        order = -get_args(Heard).index(one.status)
        return (
            order,
            min(_WHOLE, share_read(score)),
            is_the_teachers,
            score.headline if score else 0,
        )

    best = max(own, key=merit)
    unjoined = (one.message for one in own if one.parts and not is_whole(marks.get(best.id)))
    result.status, result.hand_in = best.status, best.id
    result.message = best.message or next(filter(None, unjoined), None)
    result.files = [
        File(id=one.id, name=one.name, status=one.status) for one in own if not one.parts
    ]
    result.tries = 1 if best.parts else len({one.digest for one in own if not one.parts})
    result.is_late = bool(assignment.due and best.day > assignment.due)
    if score := marks.get(best.id):
        result.marks, result.score = (
            score,
            score.headline if best.own_score is None else best.own_score,
        )
        result.is_overruled = bool(best.overruled) or best.own_score is not None
        result.message = result.message or (None if score.other_voices else score.advice)
        result.words_per_minute = _per_minute(score.words, lambda one: one.problem != "missing")
        result.right_per_minute = _per_minute(score.words, lambda one: not one.problem)
    return result


def _is_missed(word: WordResult, read_it_all: bool) -> bool:
    """A word that a reader never came to is not hard."""
    return bool(word.problem) and (word.problem != "missing" or read_it_all)


def _hard_words(scores: Sequence[Score]) -> list[HardWord]:
    missed = Counter(
        word
        for score in scores
        for word in {
            one.word.lower() for one in score.words if one.problem and one.problem != "missing"
        }
    )
    ranked = sorted(missed, key=lambda word: (-missed[word], not content_words(word), word))
    return [HardWord(word=word, students=missed[word]) for word in ranked[:_TO_TEACH]]


def _hard_sounds(scores: Sequence[Score]) -> Iterator[HardSound]:
    """From the marked words alone. A sound counts by how many students fail it, and how often."""
    slips = defaultdict(list)
    for student, score in enumerate(scores):
        for word in (one for one in score.words if one.problem and one.problem != "missing"):
            for phone, said in failed_sounds(word):
                slips[phone].append((student, word.word.lower(), said))
    tries = Counter(one.phone for score in scores for word in score.words for one in word.sounds)
    students = {phone: len({student for student, _, _ in own}) for phone, own in slips.items()}
    for phone in sorted(
        slips, key=lambda one: (-students[one] * len(slips[one]) / (tries[one] + 4), one)
    )[:_TO_TEACH]:
        instead = Counter(said for _, _, said in slips[phone])
        words = Counter(word for _, word, _ in slips[phone])
        usual = [one for one in load_sounds()[phone].confusions if one.said and one.pairs]
        likeliest = max(usual, key=lambda one: instead[one.said], default=None)
        yield HardSound(
            phone=phone,
            name=sound_name(phone),
            students=students[phone],
            words=[word for word, _ in words.most_common(3)],
            pairs=list(likeliest.pairs[:3]) if likeliest else [],
        )


def results(assignment: Assignment, hand_ins: Sequence[HandIn], score_of: ScoreOf) -> Results:
    placed = by_student(assignment, hand_ins)
    students = [
        result_of(assignment, one, placed[one.name], score_of) for one in assignment.students
    ]
    scores = [one.marks for one in students if one.marks]
    whole = [is_whole(score) for score in scores]
    return Results(
        name=assignment.name,
        class_name=assignment.class_name,
        due=assignment.due,
        students=students,
        unplaced=[
            Unplaced(
                id=one.id,
                name=one.name,
                status=one.status,
                may_be=list(filter(None, may_be_from(assignment, one))),
                is_set_aside=one.assigned == "",
            )
            for one in placed[None]
        ],
        text=[
            HardWord(
                word=piece,
                students=sum(
                    _is_missed(score.words[at], is_all)
                    for score, is_all in zip(scores, whole, strict=True)
                ),
            )
            for at, piece in enumerate(assignment.text.split())
        ],
        words=_hard_words(scores),
        sounds=list(_hard_sounds(scores)),
    )
