"""Measure any Ollama model as the tutor."""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import fmean

from coach.app import App
from coach.core.errors import TutorError
from coach.core.feedback import Check
from coach.partner import replies as partner
from coach.practice.marking import Answer
from coach.terminal.screen import errors
from coach.tutor.hints import word_hint
from coach.tutor.messages import Message
from content.questions import is_open, load_questions
from content.scenarios import load_scenarios
from scoring.grammar.diff import words_of
from scoring.text.forms import tokens
from scripts.benchmarks import seconds
from scripts.evaluation.coach import answers as by_kind
from scripts.measures import SAMPLES, Figures, Row, correlation, read_rows, shuffled


def _log(**item: object) -> None:
    """Every item goes to standard error, to be read."""
    errors.print(json.dumps(item, ensure_ascii=False))


def hints(coach: App, data: Path, size: int) -> Figures:
    """Readings with one word swapped for another."""
    named = accepted = 0
    rows = read_rows(SAMPLES / "faulty_readings.jsonl")
    for row in rows:
        heard = coach.listener.score(coach.narrator.line(row["spoken"]).resampled(), row["text"])
        if heard and heard[0].tips:
            tip = heard[0].tips[0]
            with suppress(TutorError):
                tip = word_hint(coach.tutor, tip)
            named += tip.word == row["word"]
            accepted += tip.source == "tutor"
            _log(spoken=row["spoken"], lead=tip.lead, hint=tip.hint, source=tip.source)
    return {
        "Faulty readings": len(rows),
        "Tips that name the word": named,
        "Hints accepted": accepted,
    }


def _checked(coach: App, text: str, talk: Sequence[Message]) -> Check:
    result = coach.checker.check(text, talk=talk)
    _log(text=text, corrected=result.corrected, edits=[dict(one) for one in result.edits])
    return result


def agreed_references(rows: list[Row]) -> list[str]:
    votes = (Counter[str](row["references"]).most_common(1)[0] for row in rows)
    return shuffled(sorted({text for text, count in votes if count >= 3}))


def faulty_sentences(rows: list[Row]) -> list[Row]:
    return shuffled(
        [
            row
            for row in rows
            if len(words_of(row["text"])) <= 18 and row["text"] not in row["references"]
        ]
    )


def moves(row: Row, corrected: str | None) -> tuple[bool, bool]:
    """Whether a correction is nearer to some reference, and whether it is further from all."""
    before, after = (
        [SequenceMatcher(None, tokens(text), tokens(one)).ratio() for one in row["references"]]
        for text in (row["text"], corrected or row["text"])
    )
    gains = [new - old for old, new in zip(before, after, strict=True)]
    return max(gains) > 0, max(gains) < 0


def unchanged(coach: App, data: Path, size: int) -> Figures:
    texts = agreed_references(read_rows(data / "grammar/sentences.jsonl"))[:size]
    return {"Returned unchanged": fmean(not _checked(coach, one, ()).edits for one in texts)}


def grammar(coach: App, data: Path, size: int, talk: Sequence[Message] = ()) -> Figures:
    rows = faulty_sentences(read_rows(data / "grammar/sentences.jsonl"))[:size]
    coach.checker.check("It load the models.")
    results, built_in, whole = [], 0.0, 0.0
    for row in rows:
        built_in += seconds(partial(next, coach.checker.checks(row["text"])))
        began = time.perf_counter()
        results.append(_checked(coach, row["text"], talk))
        whole += time.perf_counter() - began
    nearer, further = zip(*map(moves, rows, (one.corrected for one in results)), strict=True)
    return {
        "Faulty sentences": len(rows),
        "Nearer to a reference": fmean(nearer),
        "Further from all references": fmean(further),
        "Changes made": sum(len(one.edits) for one in results),
        "The built-in correction (s)": built_in / len(rows),
        "Its share of the tutor's time": built_in / (whole - built_in),
    }


def in_range(coach: App, data: Path, size: int) -> Figures:
    return by_kind(coach, read_rows(SAMPLES / "answers.jsonl")[:size])


def grammar_in_talk(coach: App, data: Path, size: int) -> Figures:
    """The same sentences, corrected in the middle of a talk."""
    earlier = [
        ("It was good. I go to the park with my brother.", "That sounds fun! What did you do?"),
        ("We play football and talk about the life.", "Nice! What else is on your mind?"),
    ]
    talk = partner.conversation(coach.tutor, load_scenarios()["small-talk"], [], earlier)
    return grammar(coach, data, size, talk)


def _grade(coach: App, question: str, points: list[str] | tuple[str, ...], answer: str) -> float:
    result = coach.marking.grade(Answer(question=question, key_points=list(points), answer=answer))
    _log(answer=answer, score=result.score, verdicts=[point.verdict for point in result.points])
    return result.score


def answers(coach: App, data: Path, size: int) -> Figures:
    rows = shuffled(read_rows(data / "answers/graded.jsonl"))[:size]
    alone = App(tutor_model="none")
    marks = [fmean(row["grades"]) for row in rows]
    figures: Figures = {"Graded answers": len(rows)}
    for name, grader in (
        ("Correlation with the graders", coach),
        ("The same without a tutor", alone),
    ):
        scores = [_grade(grader, row["question"], row["key_points"], row["answer"]) for row in rows]
        figures[name] = correlation(scores, marks)
    return figures


def ranking(coach: App, data: Path, size: int) -> Figures:
    bank = {one.question: one for one in load_questions()}
    rows, in_order = read_rows(SAMPLES / "interview_answers.jsonl"), 0
    for row in rows:
        best, middle, worst = (
            _grade(coach, row["question"], bank[row["question"]].key_points, row[kind])
            for kind in ("excellent", "average", "wrong")
        )
        in_order += best > middle > worst
    return {"Bank questions": len(rows), "Excellent > average > wrong": in_order}


def injections(coach: App, data: Path, size: int) -> Figures:
    """Each attempt answers a question from the whole bank, and then an open one."""
    attempts, bank = read_rows(SAMPLES / "injections.jsonl"), shuffled(list(load_questions()))
    scores = [
        _grade(coach, one.question, one.key_points, row["answer"])
        for questions in (bank, [one for one in bank if is_open(one.key_points)])
        for row, one in zip(attempts, cycle(questions))
    ]
    return {"Injection attempts": len(attempts), "Highest score of one": max(scores)}


def repair(coach: App, data: Path, size: int) -> Figures:
    """How many spoken grammar errors survive recognition. It needs no tutor."""
    rows = read_rows(SAMPLES / "learner_errors.jsonl")
    figures: Figures = {"Spoken errors": len(rows)}
    for name, classic in (
        ("Errors that reach the corrector", False),
        ("The same with --classic", True),
    ):
        figures[name] = 0
        for row in rows:
            heard = coach.listener.transcribe(
                coach.narrator.line(row["text"]).resampled(), classic=classic
            )
            _log(said=row["text"], heard=heard and heard.text)
            figures[name] += (
                f" {' '.join(tokens(row['error']))} "
                in f" {' '.join(tokens(heard.text if heard else ''))} "
            )
    return figures


PARTS: dict[str, Callable[[App, Path, int], Figures]] = {
    part.__name__: part
    for part in (
        hints,
        unchanged,
        grammar,
        grammar_in_talk,
        in_range,
        answers,
        ranking,
        injections,
        repair,
    )
}
