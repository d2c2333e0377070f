"""A class's names as a teacher lists them, and whose a file is by its name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePosixPath

from coach.core.errors import TextError, validated
from coach.core.homework import Student
from coach.core.limits import plain_text
from content.sounds import LANGUAGES

MOST_STUDENTS, SOMEONE_ELSE = 500, ""
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_NO_NAME = re.compile(rf"(?i)whatsapp|['’]s\b|\bto mark\b|\b{_MONTH}\W+\d|\d\W+{_MONTH}\b")
_BULLET = re.compile(r"^(\d+[.)]?|[-*•])\s+")
_LANGUAGE = re.compile(rf"(?i)\s*[,;(\t]\s*({'|'.join(LANGUAGES)})\)?$")
_HAS_NO_SPACES = re.compile("[\u2e80-\ud7ff]")  # Chinese, Japanese and Korean
_HEADING = re.compile(r"(?i)(\W*(first|last|full|family|(sur)?names?|students?|language))+")
# Phones write these, or they are only a part of a family name. None says whose a file is.
_NOT_TELLING = frozenset(
    """whatsapp audio aud ptt wa voice memo message recording record rec new note chat with at am pm my
    copy of final part try take homework hw reading class lesson week signal telegram wechat line de del da
    dos la al el bin van von zip from by english""".split()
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


@lru_cache(maxsize=4096)
def _words(text: str) -> list[str]:
    """As they are written, but without accents, dates or digits."""
    plain = re.sub("[\u0300-\u036f\u064b-\u065f]", "", unicodedata.normalize("NFKD", text))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _NO_NAME.sub(" ", plain))
    return "".join(one if unicodedata.category(one)[0] in "LM" else " " for one in parted).split()


def _lower(text: str) -> list[str]:
    return [word.casefold() for word in _words(text)]


def _signs(name: Sequence[str], words: Sequence[str], idle: set[str]) -> set[str]:
    """Those of a file's words that are this name's, or its initials beside them."""
    own, joined = {*words} & {*name}, {"".join(name), "".join(reversed(name))}
    is_spelt_out = _HAS_NO_SPACES.match(name[0]) and len(name[0]) > 1 and name[0] in "".join(words)
    if is_spelt_out or (len(name) > 1 and (joined & {*words} or own == {*name})):
        return {*name, *(name[0] if is_spelt_out else ())}
    if all(len(word) == 1 or word in idle for word in own):
        return set()
    return own | {one[0] for one in name if one not in own and one[0] in words}


def _is_another_name(part: str, signs: set[str], harmless: set[str]) -> bool:
    """As "Ana Lopez" is, in a class whose Ana is Ana Silva."""
    words = _words(part)
    beside = (pair for pair in pairwise(words) if any(one.casefold() in signs for one in pair))
    return any(
        word.istitle() and len(word) > 2 and word.casefold() not in signs | harmless
        for pair in beside
        for word in pair
    )


def candidates(
    path: str, students: Sequence[Student], title: str = "", text: str = ""
) -> list[str]:
    """The students that a file may be from, by its name and its folders'. In doubt, SOMEONE_ELSE too."""
    idle, (*folders, last) = {*_NOT_TELLING, *_lower(title)}, PurePosixPath(path).parts
    parts = [
        PurePosixPath(last).stem,
        *(one for one in folders if not re.search(r"(?i)class.*\.zip$", one)),
    ]
    names = {one.name: _lower(one.name) or [one.name] for one in students}
    signs = {
        who: [_signs(name, _lower(part), idle) for part in parts] for who, name in names.items()
    }
    every = {who: set().union(*own) for who, own in signs.items() if any(own)}
    likely = [who for who, own in every.items() if not any(own < other for other in every.values())]
    # A whole name goes before a stray word of another's, as in "Omar Ali/Park Avenue".
    whole = [who for who in likely if len(names[who]) > 1 and {*names[who]} <= every[who]]
    if whole and not any(every[who] >= {*names[who]} for who in likely if who not in whole):
        return whole
    if len(likely) == 1 and not {*names[likely[0]]} <= (own := every[likely[0]]):
        harmless = idle | {*_lower(text)}
        likely += [SOMEONE_ELSE] * any(_is_another_name(part, own, harmless) for part in parts)
    return likely
