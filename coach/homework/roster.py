"""A class's names as a teacher lists them, and whose a file is by its name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from coach.core.errors import TextError, validated
from coach.core.homework import Student
from coach.core.limits import plain_text
from content.sounds import LANGUAGES

MOST_STUDENTS = 500
_BULLET = re.compile(r"^(\d+[.)]?|[-*•])\s+")
_LANGUAGE = re.compile(rf"(?i)\s*[,;(\t]\s*({'|'.join(LANGUAGES)})\)?$")
_HAS_NO_SPACES = re.compile("[\u2e80-\ud7ff]")  # Chinese, Japanese and Korean
_HEADING = re.compile(r"(?i)(\W*(first|last|full|family|(sur)?names?|students?|language))+")
# Phones write these, or they are only a part of a family name. None says whose a file is.
_NOT_TELLING = frozenset(
    """whatsapp audio aud ptt wa voice memo message recording record rec new note chat with at am pm my
    copy of final part try take homework hw reading class lesson week signal telegram wechat line de del da
    dos la al el bin van von january february march april may june july august september october november
    december""".split()
)


def read_students(text: str, language: str | None = None) -> tuple[Student, ...]:
    """One a line, perhaps with their first language after a comma."""
    students = []
    for line in filter(None, (_BULLET.sub("", one.strip()) for one in text.splitlines())):
        own = _LANGUAGE.search(line)
        name = plain_text(line[: own.start()] if own else line).strip(',;"')
        if name and not _HEADING.fullmatch(name):
            students.append(
                validated(Student, {"name": name, "language": own[1].lower() if own else language})
            )
    if not 0 < len(students) <= MOST_STUDENTS:
        raise TextError(
            f"A class has 1 to {MOST_STUDENTS} students. Write their names, one on each line."
        )
    for name, times in Counter(one.name.casefold() for one in students).items():
        if times > 1:
            raise TextError(
                f"Two students are called “{name.title()}”. Add a family name or a letter to each."
            )
    return tuple(students)


def _words(text: str) -> list[str]:
    plain = "".join(
        one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one)
    )
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"(?i)whatsapp|['’]s\b", " ", plain))
    return re.findall(r"[^\W\d_]+", parted.casefold())


def _signs(name: Sequence[str], words: Sequence[str], idle: set[str]) -> set[str]:
    """Those of a file's words that are this name's, or its initials beside them."""
    own = {word for word in words if word in name}
    whole = {"".join(name), "".join(reversed(name))}
    if len(name) > 1 and whole & {*words}:
        return whole & {*words} | own
    if (
        len(name[0]) > 1
        and _HAS_NO_SPACES.match(name[0])
        and any(name[0] in word for word in words)
    ):
        return set(name[0])
    if own - idle or (len(own) == len(set(name)) > 1):
        return own | {
            word for word in words if any(one[0] == word for one in name if one not in own)
        }
    return set()


def candidates(path: str, students: Sequence[Student], title: str = "") -> list[str]:
    """The students that a file may be from. The name nearest to the file decides, and its folders only narrow that."""
    idle, left = {*_NOT_TELLING, *_words(title)}, list[Student]()
    *folders, last = PurePosixPath(path).parts
    for part in [PurePosixPath(last).stem, *reversed(folders)]:
        if part.lower().endswith(".zip") and "class" in _words(part):
            continue
        signs = {
            one: _signs(_words(one.name) or [one.name], _words(part), idle)
            for one in left or students
        }
        left = [
            one
            for one, own in signs.items()
            if own and not any(own < other for other in signs.values())
        ] or left
        if len(left) == 1:
            break
    return [one.name for one in left]
