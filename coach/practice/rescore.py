"""Score saved attempts again, and say whether anything changed."""

from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from coach.audio.listener import Listener, listening_for, score_evidence
from coach.core.threads import in_lanes
from coach.core.turns import Turn
from coach.store import sessions, turns
from coach.store.database import Database
from coach.store.recordings import Recordings
from scoring.result import SCORER_VERSION, Provenance, Score

_NOT_MARKS: dict[str, Any] = {
    **dict.fromkeys(("tips", "praise", "went_well", "remark", "advice", "notice"), True),
    "words": {"__all__": {"sounds": {"__all__": {"leans_to"}}}},
}


class Chosen(NamedTuple):
    session: int | None = None
    first_day: date = date.min
    last_day: date = date.max


EVERYTHING = Chosen()


class Rescored(BaseModel, frozen=True):
    turn: int
    text: str
    source: Literal["recording", "evidence"]
    status: Literal["same", "different", "other_version"]
    old: float
    new: float | None  # None if the recording now gives no speech
    changed: list[str]


def _replay(
    listener: Listener, home: Path, turn: Turn, saved: Provenance
) -> tuple[Score | None, Provenance, bool]:
    audio = Recordings(home, turn.profile_id).load(turn.recording)
    if audio is None or turn.delivery:  # a speech was heard in parts, as its pauses came
        return score_evidence(turn.text, saved), saved, False
    classic = saved.evidence.method == "classic"
    heard = listener.score(audio, turn.text, classic, saved.strictness, saved.first_language)
    if not heard:
        return None, saved, True
    heard = listening_for(saved.contrasts, heard, turn.text)
    return heard.score, heard.provenance, True


def rescore(
    database: Database,
    listener: Listener,
    home: Path,
    profile_id: int | None,
    runs: int,
    chosen: Chosen,
    report: Callable[[int, int], None],
) -> Iterator[Rescored]:
    with database.read() as db:
        if chosen.session:
            sessions.get(db, chosen.session)
        ids = turns.reading_ids(db, profile_id, *chosen)

    def again(turn_id: int) -> Rescored | None:
        with database.read() as db:
            turn = turns.get(db, turn_id)
        if not (turn.score and turn.provenance):
            return None
        replays = [_replay(listener, home, turn, turn.provenance) for _ in range(runs)]
        score, provenance, recorded = replays[0]
        old = turn.score.model_dump(exclude=_NOT_MARKS)
        marks = [one.model_dump(exclude=_NOT_MARKS) if one else {} for one, _, _ in replays]
        changed = [name for name in old if any(new.get(name) != old[name] for new in marks)]
        same_scorer = (turn.provenance.scorer_version, turn.provenance.models) == (
            SCORER_VERSION,
            provenance.models,
        )
        steady = all(new == marks[0] for new in marks)
        return Rescored(
            turn=turn.id,
            text=turn.text,
            source="recording" if recorded else "evidence",
            status="other_version"
            if steady and not same_scorer
            else "different"
            if changed
            else "same",
            old=turn.score.headline,
            new=score.headline if score else None,
            changed=changed,
        )

    for done, result in enumerate(in_lanes(again, ids, listener.lanes), 1):
        report(done, len(ids))
        if result:
            yield result
