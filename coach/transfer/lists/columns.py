"""What a list's columns mean: by their names, or else by what they hold."""

import re
from collections.abc import Sequence
from typing import Literal

from coach.core.dictionary import is_english
from scoring.text.idioms import contains_idiom

Kind = Literal["idioms", "questions"]
SKIP = "skip"
MEANINGS: dict[Kind, tuple[str, ...]] = {
    "idioms": ("idiom", "meaning", "examples", "when", "literal", "figurative", "situation"),
    "questions": ("question", "key_points", "topic", "difficulty", "terms", "model_answer"),
}
LISTS = ("examples", "key_points", "terms")
_NAMES = {
    "idiom": "idiom|phrase|expression|phrasal verb|collocation|word|vocabulary|front|english",
    "meaning": "meaning|definition|translation|explanation|back|what it mean",
    "examples": "example|sentence|sample sentence",
    "when": "when|usage",
    "literal": "literal",
    "figurative": "figurative",
    "situation": "situation",
    "question": "question",
    "key_points": "key ?point|point|main point",
    "model_answer": "model answer|sample answer|answer",
    "topic": "topic|category|subject|theme",
    "difficulty": "difficulty|level|cefr",
    "terms": "term|keyword",
}
_QUALIFIER = "english|interview|new|target|simple|short"
HEADING = re.compile(r"(?i)(week|unit|lesson|day|part|chapter|module|section|page|total)\b\W*\d*\b")
_SAMPLE = 50  # rows
_LONGEST_IDIOM = 12  # words


def meaning_of(header: str) -> str:
    """“Key Point 2”, “key_points” and “Key points (short)” name the same thing."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(.*", "", header[:80])).lower()
    name = " ".join(re.findall(r"[^\W\d_]+", spaced))
    if len(name.split()) > 4 or header.rstrip().endswith("."):  # a cell of content
        return SKIP
    if re.match("(example|sentence).* (translation|meaning)", name):
        return SKIP
    return next(
        (
            one
            for one, names in _NAMES.items()
            if re.match(rf"(({_QUALIFIER}) (?=\w))?({names})s?\b", name)
            and (
                one != "idiom"
                or not re.match(r"english \w", name)
                or re.match(r"english (idiom|phrase|expression|word)", name)
            )
        ),
        SKIP,
    )


def named_meanings(headers: Sequence[str]) -> list[str]:
    meanings = list(map(meaning_of, headers))
    for wanted, stand_in, unless in (
        ("key_points", "model_answer", "idiom"),
        ("idiom", "terms", "question"),
    ):
        if stand_in in meanings and not {wanted, unless} & {*meanings}:
            meanings[meanings.index(stand_in)] = wanted
    # As in "Idiom, Spanish".
    others = [
        at for at, one in enumerate(meanings) if one == SKIP and headers[at].strip().isalpha()
    ]
    if (
        "idiom" in meanings
        and not {"meaning", "question"} & {*meanings}
        and len(headers[meanings.index("idiom")].split()) == 1
    ):
        for at in [at for at in others if at > meanings.index("idiom")][:1]:
            meanings[at] = "meaning"
    return meanings


def kind_of(meanings: Sequence[str]) -> Kind | None:
    if {"question", "key_points"} <= {*meanings}:
        return "questions"
    return "idioms" if {"idiom", "meaning"} <= {*meanings} else None


def is_header(cells: Sequence[str]) -> bool:
    return kind_of(named_meanings(cells)) is not None


def names_columns(cells: Sequence[str]) -> bool:
    """Like a header, even if a column that is needed is not among them."""
    named = [meaning_of(one) != SKIP and len(one.split()) < 3 for one in cells if one.strip()]
    return sum(named) > 1 and _mostly(named)


def _mostly(tests: Sequence[bool]) -> bool:
    return 2 * sum(tests) > len(tests)


def lone_column(rows: Sequence[Sequence[str]]) -> int | None:
    """Where a list has English phrases and nothing beside them."""
    worded = [
        [at for at, cell in enumerate(row) if any(map(str.isalpha, cell))] for row in rows[:_SAMPLE]
    ]
    places = [found[0] for found in worded if len(found) == 1]
    if 2 * len(places) <= len(worded):
        return None
    at = max(places, key=places.count)
    cells = ["".join(row[at : at + 1]).strip() for row in rows[:_SAMPLE]]
    return (
        at if _mostly([is_english(one) and not one.endswith((".", "?")) for one in cells]) else None
    )


def guessed_meanings(rows: Sequence[Sequence[str]], ignored: Sequence[int]) -> list[str]:
    """For a list with no header: a prompt, then its answer, and perhaps examples."""
    width = max(map(len, rows))
    sample = [
        [*row, *[""] * (width - len(row))] for row in rows[:_SAMPLE] if sum(map(bool, row)) > 1
    ]
    columns = {at: [row[at].strip() for row in sample] for at in range(width) if at not in ignored}
    worded = [
        at
        for at, cells in columns.items()
        if _mostly([any(map(str.isalpha, one)) for one in cells])
    ]
    english = [at for at in worded if _mostly([is_english(one) for one in columns[at]])]
    meanings = [SKIP] * width
    if len(worded) < 2 or not english or 2 * len(sample) < len(rows[:_SAMPLE]):
        return meanings
    first = english[0]
    rest = [at for at in worded if at != first]
    if _mostly([one.endswith("?") and len(one.split()) > 2 for one in columns[first]]):
        meanings[first] = "question"
        for at in rest:
            meanings[at] = "key_points"
    elif _mostly([len(one.split()) <= _LONGEST_IDIOM for one in columns[first]]):
        meanings[first] = "idiom"
        for at in rest:
            is_example = (
                _mostly(list(map(contains_idiom, columns[at], columns[first]))) and len(rest) > 1
            )
            meanings[at] = (
                "examples" if is_example else SKIP if "meaning" in meanings else "meaning"
            )
    return meanings
