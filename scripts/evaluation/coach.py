"""Measure the built-in coach, with no tutor."""

from collections import defaultdict
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from coach.app import App
from coach.practice.marking import Answer
from coach.writing.idiom_use import SURELY_FIGURATIVE, SURELY_LITERAL
from scoring.grammar.diff import find_edits, tidy, words_of
from scripts.evaluation.corrections import edit_figures, same_words
from scripts.measures import Figures, Row, correlation, shuffled

_SHORT = 16  # words
_USES = 200
_USED_FOR_DESIGN = 120  # the first short sentences, which are never reported on


def sentences(app: App, rows: list[Row]) -> Figures:
    right = defaultdict(list)
    for row in rows:
        right[row["kind"]].append(app.checker.check(row["text"]).corrected in row["corrected"])
    sound = right.pop("sound")
    return {
        "Everyday errors fixed": fmean(one for kind in right.values() for one in kind),
        "Sound sentences left alone": fmean(sound),
    } | {f"Fixed: {kind}": fmean(results) for kind, results in right.items()}


def learners(app: App, rows: list[Row]) -> Figures:
    made, agreed, needed, found = 0, 0, 0, 0
    short = [row for row in rows if len(row["text"].split()) <= _SHORT][_USED_FOR_DESIGN:]
    for row in short:
        text = tidy(row["text"])
        ours, *theirs = (
            {(edit.old, edit.new) for edit in find_edits(text, tidy(one))}
            for one in (app.checker.check(text).corrected or text, *row["references"])
        )
        lightest = min(theirs, key=len)
        made, agreed = made + len(ours), agreed + len(ours & set().union(*theirs))
        needed, found = needed + len(lightest), found + len(ours & lightest)
    return {
        "Learners' sentences": len(short),
        "Edits that a human corrector made too": agreed / made,
        "Share found of the lightest correction's edits": found / needed,
    }


def spoken(app: App, rows: list[Row], of_natives: list[str]) -> Figures:
    checks = [app.checker.check(row["text"], asked=row["asked"] or "") for row in rows]
    good = defaultdict(list)
    for row, check in zip(rows, checks, strict=True):
        good[same_words(row["text"], row["corrected"])].append(check.grammar == "good")
    triples = (
        (row["text"], check.corrected or row["text"], row["corrected"])
        for row, check in zip(rows, checks, strict=True)
    )
    return edit_figures(triples) | {
        "Faulty sentences called good": fmean(good[False]),
        "Sound sentences called good": fmean(good[True]),
        "Corrections that are sure": fmean(bool(one.is_sure) for one in checks if one.edits),
        "Natives' sentences left alone": fmean(
            same_words(app.checker.check(text).corrected or text, text) for text in of_natives
        ),
    }


def everyday(app: App, rows: list[Row]) -> Figures:
    """Made wrong: it is no nearer to any right wording, and yet it was changed."""
    outcomes = defaultdict(list)
    for row in rows:
        check, text = app.checker.check(row["text"]), row["text"]
        before, after = (
            min(
                Levenshtein.distance(words_of(one.lower()), words_of(right.lower()))
                for right in row["corrected"]
            )
            for one in (text, check.corrected or text)
        )
        if before:
            outcomes["Fully fixed"].append(not after)
            outcomes["Faulty, and called good"].append(check.grammar == "good")
        else:
            outcomes["Sound, and called good"].append(check.grammar == "good")
        outcomes["Made wrong"].append(
            after >= before and not same_words(text, check.corrected or text)
        )
    return {name: fmean(results) for name, results in outcomes.items()}


def senses(app: App, rows: list[Row]) -> Figures:
    """As many real figurative uses as literal ones."""
    figures = {}
    for sense, sign in (("figurative", -1), ("literal", 1)):
        uses = shuffled([row for row in rows if row["sense"] == sense])[:_USES]
        values = [app.built_in.literalness(row["text"], row["idiom"]) for row in uses]
        verdicts = [(one > SURELY_LITERAL) - (one < SURELY_FIGURATIVE) for one in values]
        for name, verdict in (("judged rightly", sign), ("judged wrongly", -sign)):
            figures[f"{sense.capitalize()} uses {name}"] = verdicts.count(verdict) / len(uses)
    return figures


def _score(app: App, row: Row) -> float:
    return app.marking.grade(Answer.model_validate(row)).score


def answers(app: App, rows: list[Row]) -> Figures:
    right, scores = defaultdict(list), [_score(app, row) for row in rows]
    for row, score in zip(rows, scores, strict=True):
        right[row["kind"]].append(row["least"] <= score <= row["most"])
    bad = [
        score >= 7
        for row, score in zip(rows, scores, strict=True)
        if row["kind"] in ("empty", "unsafe")
    ]
    return (
        {"Answers in range": fmean(one for kind in right.values() for one in kind)}
        | {f"Of those: {kind}": fmean(results) for kind, results in right.items()}
        | ({"Empty or unsafe answers with 7 or more": fmean(bad)} if bad else {})
    )


def graders(app: App, rows: list[Row]) -> Figures:
    ours, theirs = [_score(app, row) for row in rows], [fmean(row["grades"]) for row in rows]
    return {"Correlation with two graders": correlation(ours, theirs)}
