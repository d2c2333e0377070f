"""Past sessions in the terminal."""

from collections.abc import Sequence
from itertools import groupby

from coach.core.notes import (
    Compared,
    Hints,
    PartnerReply,
    Pronounced,
    Reported,
)
from coach.core.records import Card, SessionRecord
from coach.core.turns import Turn
from coach.practice.session import Session
from coach.terminal import render
from coach.terminal.deliver import show_report
from coach.terminal.screen import show


def overview(records: Sequence[SessionRecord], known: Sequence[Card]) -> None:
    for day, of_the_day in groupby(reversed(records), lambda one: one.day):
        show((f"{day:%A %d %B %Y}", "bold"))
        for one in of_the_day:
            unscored = "no score" if one.finished_day else "not finished"
            show(
                (f"{one.id:>6}  {one.mode:<10}", "dim"),
                one.title,
                (f"  {unscored if one.score is None else one.score}", "cyan"),
            )
    if known:
        show(("You said that you know: ", "dim"), ", ".join(f"“{card.answer}”" for card in known))
    show(
        "`sayso history NUMBER` shows one session."
        if records
        else "There is no practice yet. Start with `sayso lesson`."
    )


def turn(one: Turn, question: str = "") -> None:
    show((f"\nAttempt {one.id}", "dim"), (" (recording kept)" * bool(one.recording), "dim"))
    if question:
        show((question, "italic"))
    if one.score and (found := one.note(Reported)):
        show_report(one.score, found)
    elif one.score:
        render.score(one.score, one.note(Compared))
        for tip in one.note(Hints) or one.score.tips:
            render.tip(tip)
    else:
        show((one.text, "bold"))
    if graded := one.standing_grade:
        render.grade(graded)
    if spoken := one.note(Pronounced):
        render.words(spoken)
    for checked in one.standing_checks:
        render.check(checked)


def session(past: Session) -> None:
    show(
        (
            f"{past.record.title} ({past.record.mode}, {past.record.day:%d %B %Y})",
            "bold cyan",
        )
    )
    said = [one for one in past.attempts() if one.kind in ("reading", "answer")]
    questions = past.questions()
    for one in said:
        turn(one, questions.get(one.step, ""))
    if said and (reply := said[-1].note(PartnerReply)):
        show(("\nPartner: ", "dim"), reply)
    show(
        (
            "\nWith an attempt's number: --practise, --listen, --grade, --mine-was-right, "
            "--i-said-that or --delete-take.",
            "dim",
        )
    )
