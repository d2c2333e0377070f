"""Import a teacher's idioms or questions into the home's own lists, and account for every row."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from pydantic import ValidationError

from coach.core.errors import describe
from coach.core.library import Library, key_of, question_key
from coach.core.limits import ANSWER_CHARACTERS
from coach.transfer.lists.account import Account
from coach.transfer.lists.columns import MEANINGS, SKIP, Kind
from coach.transfer.lists.entries import Draft, drafts_of
from coach.transfer.lists.own_lists import SHAPES, Shelf, Slot, changing
from coach.transfer.lists.rows import read_rows
from content.idioms import load_idioms
from content.questions import load_questions
from scoring.errors import SaysoError

_DEFAULT_TOPIC = "My questions"
_GO_WITH_KEY_POINTS = ("counts", "probes", "model_answer")


def _key(kind: Kind, values: dict[str, Any]) -> str:
    if kind == "idioms":
        return key_of(str(values["idiom"]))
    return question_key("", str(values["question"]))[1]


def _tells_apart(kind: Kind, values: dict[str, Any]) -> str:
    """One sense of an idiom from another, or a question from the same one in another topic."""
    return str(values.get("meaning" if kind == "idioms" else "topic", "")).casefold()


def _pair_up(kind: Kind, drafts: Sequence[Draft], shelf: Shelf) -> dict[int, Slot]:
    """The saved entry that each draft is about, by the draft's place in `drafts`."""
    free: dict[str, dict[str, Slot]] = defaultdict(dict)
    for slot in shelf.slots():
        free[_key(kind, slot.values)][_tells_apart(kind, slot.values)] = slot
    pairs, keys = {}, [_key(kind, one.values) for one in drafts]
    for at, draft in enumerate(drafts):
        if same := free[keys[at]].pop(_tells_apart(kind, draft.values), None):
            pairs[at] = same
    for at, draft in enumerate(drafts):
        # Another meaning corrects the old one, but another topic makes another question.
        if at not in pairs and (left := free[keys[at]]) and "topic" not in draft.values:
            pairs[at] = left.pop(next(iter(left)))
    return pairs


def _completed(draft: Draft, before: dict[str, Any], name: str) -> dict[str, Any]:
    """What the row leaves out stays as it was."""
    if any(len(str(value)) > ANSWER_CHARACTERS for value in draft.values.values()):
        raise SaysoError(
            f"{name}, {draft.place}: a cell is longer than {ANSWER_CHARACTERS:,} characters. Shorten it."
        )
    if draft.values.get("key_points", before.get("key_points")) != before.get("key_points"):
        before = {key: value for key, value in before.items() if key not in _GO_WITH_KEY_POINTS}
    given = {"examples": [], "topic": _DEFAULT_TOPIC, **before, **draft.values}
    try:
        entry = SHAPES[draft.kind].model_validate(given)
    except ValidationError as error:
        raise SaysoError(
            f"{name}, {draft.place}: {describe(error)}. Correct it, and import again."
        ) from error
    return before | entry.model_dump(mode="json", exclude_defaults=True)


def _shelve(kind: Kind, drafts: Sequence[Draft], shelf: Shelf, name: str, account: Account) -> None:
    built_in = {
        _key(kind, values := one.model_dump(mode="json", exclude_defaults=True)): values
        for one in (load_idioms() if kind == "idioms" else load_questions())
    }
    topics = {
        topic.casefold(): topic
        for values in (*built_in.values(), *(slot.values for slot in shelf.slots()))
        if (topic := values.get("topic"))
    }
    pairs, needed = _pair_up(kind, drafts, shelf), MEANINGS[kind][1]
    lacks_all = not any(needed in one.values for one in drafts)
    lists = {
        _key(kind, slot.values): slot.path
        for slot in shelf.slots()
        if kind == "idioms" and shelf.can_change(slot.path)
    }
    for at, draft in enumerate(drafts):
        key, slot = _key(kind, draft.values), pairs.get(at)
        if isinstance(topic := draft.values.get("topic"), str):
            draft.values["topic"] = topics.setdefault(topic.casefold(), topic)
        known = built_in.pop(key, {})  # a second sense has none of the first one's examples
        before = slot.values if slot else known
        if not re.search("[a-z]" if kind == "idioms" else r"\S", key):
            account.note(draft.place, draft.text, "left out", "it has no English words")
        elif needed not in before | draft.values:
            why = f"it has no {needed.replace('_', ' ')}"
            why += ". Write one after it, as in “run late - to be late”" * (
                lacks_all and kind == "idioms"
            )
            account.note(draft.place, draft.text, "left out", why)
        elif not slot:
            shelf.add(_completed(draft, before, name), name, lists.get(key))
            account.note(draft.place, draft.text, "added", "; ".join(draft.remarks))
        elif (after := _completed(draft, before, name)) == before:
            account.note(draft.place, draft.text, "already there", "; ".join(draft.remarks))
        else:
            if shelf.can_change(slot.path):
                shelf.replace(slot, after)
            else:
                shelf.add(after, name, lists.get(key))
                draft.remarks.append("only for you, as the list that has it is shared")
            changes = [
                f"the meaning was “{before[one]}”"
                if one == "meaning"
                else f"new {one.replace('_', ' ')}"
                for one in after
                if after[one] != before.get(one)
            ]
            account.note(draft.place, draft.text, "updated", "; ".join(changes + draft.remarks))


def import_list(
    library: Library,
    data: bytes,
    name: str,
    preview: bool = False,
    columns: Sequence[str] | None = None,
    share: bool = False,
    is_alone: bool = True,
) -> Account:
    """If a row is refused, nothing is imported."""
    account = Account(meanings=[*MEANINGS["idioms"], *MEANINGS["questions"], SKIP])
    drafts = drafts_of(read_rows(data, name, columns, account), account)
    with nullcontext() if preview else changing(library):
        kinds = dict.fromkeys(one.kind for one in drafts)
        shelves = {kind: Shelf(library, kind, share, is_alone) for kind in kinds}
        for kind, shelf in shelves.items():
            _shelve(kind, [one for one in drafts if one.kind == kind], shelf, name, account)
        account.rows.sort(
            key=lambda one: (one.place.rstrip("0123456789"), len(one.place), one.place)
        )
        if all(one.outcome in ("left out", "merged") for one in account.rows):
            causes = [line for line in account.remarks() if not line.startswith("Columns")][-3:]
            raise SaysoError(" ".join([f"{name} has no entries.", *(causes or ["Add one a row."])]))
        for shelf in [] if preview else shelves.values():
            shelf.save()
    account.message = f"{' and '.join(shelves).capitalize()}: {account.totals()}."
    return account
