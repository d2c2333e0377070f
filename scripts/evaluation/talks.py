"""The built-in partner on learners' own words. Whether a reply makes sense is read from the log."""

import json
import sys
import uuid
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from coach.app import App
from coach.core.notes import Explained, Helped, PartnerReply, Progressed
from coach.core.steps import Converse
from coach.core.turns import Noted, Turn
from coach.practice.modes.talk import TalkRequest
from scoring.text.forms import lemmas
from scripts.measures import Figures, Row, read_rows


def talk(app: App, scenario: str, messages: Sequence[str]) -> list[Turn]:
    """As far as it goes. Each exchange goes to standard error."""
    app = app.afresh(profile=uuid.uuid4().hex)  # a new person always meets the first complication
    session, turns = app.engine.open(TalkRequest(scenario=scenario, new=True)), []
    for message in messages:
        if isinstance(step := session.step(), Converse):
            events = (
                one.turn
                for one in session.feedback(session.answer(step.key, message).id)
                if isinstance(one, Noted)
            )
            turns.append(turn := next(one for one in events if one.note(PartnerReply)))
            said = {"scenario": scenario, "asked": step.lines[-1].text, "said": message}
            goals = [
                step.goals[at]
                for at in getattr(turn.note(Progressed), "goals", [])
                if at not in step.met
            ]
            print(
                json.dumps(said | {"reply": turn.note(PartnerReply), "ticked": goals}),
                file=sys.stderr,
            )
    return turns


def _stems(text: str) -> set[str]:
    return {min(lemmas(word), key=len) for word in text.lower().split()}


def help_given(app: App, rows: list[Row]) -> Figures:
    """A row that wants "none" only looks like a request."""
    right: dict[bool, list[bool]] = {True: [], False: []}
    for row in rows:
        turn = talk(app, row["scenario"], [*row["before"], row["message"]])[-1]
        explained = _stems(" ".join(one.word for one in turn.note(Explained) or []))
        kind = turn.note(Helped) or "none"
        is_right = kind == row["wants"] and _stems(row.get("word", "")) <= explained
        right[row["wants"] != "none"].append(is_right)
    return {
        "Requests that get the right help": fmean(right[True]),
        "Lookalikes that get none": fmean(right[False]),
    }


def goals_ticked(app: App, rows: list[Row]) -> Figures:
    """A row has the places of the goals that its messages really meet."""
    ticked = met = both = 0
    for row in rows:
        turns = talk(app, row["scenario"], row["messages"])
        own = {goal for one in turns for goal in getattr(one.note(Progressed), "goals", [])}
        ticked, met, both = (
            ticked + len(own),
            met + len(row["met"]),
            both + len(own & {*row["met"]}),
        )
    return {
        "Goals ticked": ticked,
        "Ticked goals that were not met": 1 - both / ticked,
        "Met goals that were missed": 1 - both / met,
    }


def real_lines(app: App, data: Path, rows: list[Row]) -> Figures:
    """A row names a learner's turn, and has the messages that lead to where it fits."""
    turns = {one["speaker"]: one["turns"] for one in read_rows(data / "spoken/interviews.jsonl")}
    for row in rows:
        talk(app, row["scenario"], [*row["before"], turns[row["speaker"]][row["turn"]]["text"]])
    return {"Real learners' lines": len(rows)}
