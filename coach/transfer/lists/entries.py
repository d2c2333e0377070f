"""From a list's rows to its entries: several rows may make one, and a heading makes none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from coach.core.library import key_of, question_key
from coach.transfer.lists.account import Account
from coach.transfer.lists.columns import HEADING, LISTS, Kind
from coach.transfer.lists.rows import Row
from scoring.text.idioms import contains_idiom

_LEVELS = {
    "easy": "a1|a2|1|beginner|elementary|basic|pre.?intermediate|low",
    "medium": "b1|2|intermediate|moderate|normal",
    "hard": "b2|c1|c2|3|advanced|upper.?intermediate|difficult|high",
}
_HEADS = {"idioms": "idiom", "questions": "question"}


@dataclass
class Draft:
    kind: Kind
    place: str
    values: dict[str, Any]
    remarks: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return str(self.values[_HEADS[self.kind]])


def _difficulty(given: object) -> str:
    level = str(given).lower()
    return next((one for one, names in _LEVELS.items() if re.match(rf"({names})\b", level)), level)


def _add_to(draft: Draft, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if name in LISTS:
            draft.values.setdefault(name, []).extend(value)
        elif draft.values.setdefault(name, value) != value and name not in (
            *_HEADS.values(),
            "topic",
            "meaning",
        ):
            draft.remarks.append(f"its first {name} was kept, and not “{value}”")


def _finished(draft: Draft) -> Draft:
    for name in set(LISTS) & draft.values.keys():
        draft.values[name] = list({str(one): one for one in draft.values[name]}.values())
    examples = draft.values.get("examples", [])
    if unfit := {
        one for one in examples if isinstance(one, str) and not contains_idiom(one, draft.text)
    }:
        draft.remarks += [
            f"the example “{one}” does not hold it, and was left out" for one in sorted(unfit)
        ]
        draft.values["examples"] = [one for one in examples if str(one) not in unfit]
    if "difficulty" in draft.values:
        draft.values["difficulty"] = _difficulty(draft.values["difficulty"])
    return draft


def drafts_of(rows: Sequence[Row], account: Account) -> list[Draft]:
    """A spreadsheet's merged cell is filled in its first row only, so a blank means "as above"."""
    drafts: dict[tuple[str, ...], Draft] = {}
    latest: dict[tuple[str, ...], Draft] = {}
    above, topic, part = None, None, ("", "")
    for row in rows:
        values = dict(row.values)
        head = str(values.get(_HEADS[row.kind], ""))
        if part != (row.kind, row.sheet):
            above, topic, part = None, None, (row.kind, row.sheet)
        if not row.place.startswith("entry") and (topic := values.get("topic", topic)):
            values["topic"] = topic
        is_alone = len(row.values) == 1
        if (is_alone and HEADING.match(head)) or not (
            head or (above and values.keys() & {*LISTS, "meaning"})
        ):
            why = "it is a heading" if is_alone else f"it has no {_HEADS[row.kind]}"
            cells = (one if isinstance(one, list) else [one] for one in row.values.values())
            account.note(row.place, " ".join(map(str, chain(*cells))), "left out", why)
            above = None
            continue
        if above and not head:
            head = values[_HEADS[row.kind]] = above.text
        name = (
            (row.kind, key_of(head))
            if row.kind == "idioms"
            else question_key(str(values.get("topic", "")), head)
        )
        key = (*name, str(values.get("meaning", "")).casefold())
        if earlier := drafts.get(key) or ("meaning" not in values and latest.get(name)):
            _add_to(above := earlier, values)
            account.note(row.place, head, "merged", f"it is part of {earlier.place}")
        else:
            above = drafts[key] = latest[name] = Draft(row.kind, row.place, values)
    return list(map(_finished, drafts.values()))
