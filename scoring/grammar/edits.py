"""The edits from a learner's text to its final correction, whoever made them and in whatever order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from scoring.grammar.correct import Made
from scoring.grammar.diff import Edit, find_edits, words_of
from scoring.grammar.fixes import Fix, Proposal, Reason, Sentence
from scoring.grammar.reasons import is_a_reordering, reason_for

_MOST_PARTS, _LONGEST_MOVE = 3, 9  # edits and words


def _lower(words: Sequence[str]) -> list[str]:
    return [word.lower() for word in words]


def _trimmed(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    while old and new and (old[0] == new[0] or old[-1] == new[-1]):
        old, new = (old[1:], new[1:]) if old[0] == new[0] else (old[:-1], new[:-1])
    return old, new


def _joined(edits: Sequence[Edit], old: Sentence, new: Sentence) -> Edit:
    """As one edit, with the words between them."""
    first, last = edits[0], edits[-1]
    return replace(
        first,
        old=tuple(map(old.written, range(first.old_at, last.old_at + len(last.old)))),
        new=tuple(map(new.written, range(first.new_at, last.new_at + len(last.new)))),
    )


def _with_moves_apart(edits: Sequence[Edit]) -> Iterator[Edit]:
    """In "I can to buy" made "can I buy", the "can" has moved, and only the "to" is extra."""
    for before, edit in zip([None, *edits], edits, strict=False):
        moved = len(before.new) if before and not (before.old or edit.new) else 0
        if before and 0 < moved < len(edit.old) and _lower(edit.old[:moved]) == _lower(before.new):
            yield replace(edit, old=edit.old[:moved])
            edit = replace(edit, old=edit.old[moved:], old_at=edit.old_at + moved)
        yield edit


def _grouped(
    old: Sentence, new: Sentence, made: Sequence[Made]
) -> Iterator[tuple[Edit, Reason | None]]:
    """What one rule changed is one edit, with that rule's reason. So is a change of order."""
    rules = [
        (_trimmed(words_of(one.old.lower()), words_of(one.new.lower())), one.reason)
        for one in made
        if one.reason and one.old.lower() != one.new.lower()
    ]
    edits = list(_with_moves_apart(find_edits(old.text, new.text)))
    while edits:
        for count in range(min(_MOST_PARTS, len(edits)), 0, -1):
            whole = _joined(edits[:count], old, new)
            words = _trimmed(_lower(whole.old), _lower(whole.new))
            reason = next((why for changed, why in rules if changed == words), None)
            is_a_move = len(whole.old) <= _LONGEST_MOVE and is_a_reordering(*words)
            if reason or is_a_move or count == 1:
                yield whole, reason
                edits = edits[count:]
                break


def fixes_between(
    original: str, corrected: str, made: Sequence[Made], is_a_verb: Callable[[Sentence, int], bool]
) -> list[Fix]:
    old, new = Sentence(original), Sentence(corrected)
    fixes = []
    for edit, given in _grouped(old, new, made):
        kind, why = given or reason_for(edit, new, is_a_verb)
        span = edit.old_at, edit.old_at + len(edit.old)
        texts = {"original": " ".join(edit.old), "corrected": " ".join(edit.new)}
        fixes.append(Fix(**texts, kind=kind, why=why, span=span))
    return fixes


def with_fixes(original: str, fixes: Sequence[Fix]) -> str:
    sentence = Sentence(original)
    for fix in reversed(fixes):
        first, last = fix.span or (0, 0)
        start = sentence.spans[first][0] if first < len(sentence.spans) else sentence.spans[-1][1]
        end = sentence.spans[last - 1][1] if last > first else start
        sentence = sentence.changed(Proposal(start, end, fix.corrected))
    return sentence.text
