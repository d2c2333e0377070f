"""A check as the learner gets it: its mark, its reasons, and what it is not sure of."""

from collections.abc import Sequence

from coach.core.feedback import Check
from scoring.grammar.diff import find_edits, segments, tidy, words_of
from scoring.grammar.fixes import Fix
from scoring.grammar.mark import grammar_mark, serious_errors
from scoring.result import Score


def _doubt(has_edits: bool, look_at: str | None) -> str:
    doubt = (
        "There may be more to fix."
        if has_edits
        else "I am not sure about this one. It may be right."
    )
    return doubt + f" Look again near “{look_at}”." * bool(look_at)


def graded(
    start: Check, corrected: str, fixes: Sequence[Fix], is_sure: bool, look_at: str | None = None
) -> Check:
    text, rules = tidy(start.original), [fix.rule for fix in fixes]
    doubt = None if is_sure else _doubt(bool(fixes), look_at)
    reasons = " ".join(dict.fromkeys(fix.why for fix in fixes))
    return start.model_copy(
        update={
            "status": "graded",
            "grammar": grammar_mark(rules, len(text.split()), is_sure),
            "corrected": corrected if fixes else start.original,
            "is_sure": is_sure,
            "caution": doubt if fixes else None,
            "edits": list(fixes),
            "diff": segments(corrected, find_edits(text, corrected)) if fixes else [],
            "rules": rules,
            "why": reasons or doubt or "I found nothing to fix.",
        }
    )


def as_heard(check: Check, marks: Score | None) -> Check:
    """For speech: without the recogniser's own spellings, or the edits at words that it may have misheard."""
    from scoring.grammar.edits import with_fixes  # late, so that `--help` loads no numpy

    doubted = (
        [one for one in marks.words if one.score is None and not one.heard_is_sure] if marks else []
    )
    misheard, text = {one.word.lower() for one in doubted}, tidy(check.original)
    words = words_of(text.lower())

    def rests_on(fix: Fix) -> list[str]:
        first, last = fix.span or (0, 0)
        near = words[first:last] or words[max(0, first - 1) : first + 1]
        return [word for word in near if word in misheard]

    spoken = [fix for fix in check.edits if not marks or serious_errors([fix.rule])]
    kept = [fix for fix in spoken if not rests_on(fix)]
    if kept == check.edits:
        return check
    if not (unsure := [word for fix in spoken for word in rests_on(fix)]):
        is_sure = bool(check.is_sure) and all(fix.kind != "spelling" for fix in check.edits)
        return graded(check, with_fixes(text, kept), kept, is_sure)
    remark = f"I may have misheard “{unsure[0]}”, so I did not check that part."
    result = graded(check, with_fixes(text, kept), kept, is_sure=False)
    return result.model_copy(update={"caution" if kept else "why": remark})
