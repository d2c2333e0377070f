"""Commands that mark something once and store nothing."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, Field

from coach.cli.shared import (
    AsJson,
    Classic,
    Manifest,
    ProfileName,
    StrictnessName,
    open_coach,
    print_json,
    run_manifest,
)
from coach.errors import EXPECTED, TutorError
from coach.feedback import Check
from coach.limits import ANSWER_CHARACTERS, TARGET_CHARACTERS, checked_text
from coach.store.database import FILE_NAME
from coach.terminal import render
from coach.terminal.screen import show, warn
from coach.wiring import Coach
from scoring.result import NoSpeech, Score

app = typer.Typer()


class _Recording(BaseModel):
    audio: str = Field(pattern=r"^[^\x00]+$")
    text: str


class _Sentence(BaseModel):
    text: str
    idiom: str | None = Field(None, max_length=200)


class _Answer(BaseModel):
    question: str = Field(max_length=ANSWER_CHARACTERS)
    key_points: list[Annotated[str, Field(min_length=1, max_length=ANSWER_CHARACTERS)]] = Field(
        min_length=1, max_length=20
    )
    answer: str = Field(max_length=ANSWER_CHARACTERS)


def _print_one(result: Callable[[], BaseModel]) -> None:
    """With --json a failure is JSON too, as well as a message and exit status 1."""
    try:
        print_json(result())
    except EXPECTED as error:
        print_json({"status": "error", "message": str(error)})
        raise


def _score_file(coach: Coach, audio: Path, text: str) -> Score | NoSpeech:
    from coach.tutor.hints import better_tips
    from speech.decode import decode_file

    target, recording = checked_text(text, TARGET_CHARACTERS), decode_file(audio)
    # Only a named profile's first language counts, so a plain run gives the same on any home.
    named = coach.settings.profile and (coach.settings.home / FILE_NAME).exists()
    if not (heard := coach.score(recording, target, coach.current_profile() if named else None)):
        return NoSpeech()
    result = heard[0]
    with suppress(TutorError):  # the built-in hints stand
        for tips in better_tips(coach.tutor, heard[0].tips):
            result = result.model_copy(update={"tips": tips})
    return result


@app.command()
def score(
    audio: Annotated[Path | None, typer.Argument(help="Any ordinary audio or video file.")] = None,
    text: Annotated[str | None, typer.Option(help="What the speaker meant to say.")] = None,
    manifest: Manifest = None,
    as_json: AsJson = False,
    classic: Classic = False,
    strictness: StrictnessName = None,
) -> None:
    """Score a recording against its text."""
    if (manifest is None) == (audio is None) or (audio is None) != (text is None):
        raise typer.BadParameter("Give AUDIO with --text, or --manifest.")
    coach = open_coach(classic=classic, strictness=strictness)
    if manifest:
        coach.settings.whisper.require()
        run_manifest(
            manifest,
            _Recording,
            lambda row: _score_file(coach, manifest.parent / row.audio, row.text),
        )
    elif audio and as_json:
        _print_one(lambda: _score_file(coach, audio, text or ""))
    elif audio and isinstance(result := _score_file(coach, audio, text or ""), Score):
        render.score(result)
        for tip in result.tips:
            render.tip(tip)
    else:
        show(NoSpeech().message)


def _check_text(coach: Coach, text: str, idiom: str | None) -> Check:
    from coach.tutor import corrections

    known = coach.library.find_idiom(idiom) if idiom else None
    result = corrections.check(
        coach.tutor,
        checked_text(text, ANSWER_CHARACTERS),
        idiom or None,
        known.meaning if known else "",
    )
    return result.model_copy(
        update={"original": text, **({"corrected": text} if result.grammar == "good" else {})}
    )


@app.command()
def check(
    text: Annotated[str | None, typer.Argument(help="One sentence.")] = None,
    idiom: Annotated[str | None, typer.Option(help="The idiom that it should use.")] = None,
    manifest: Manifest = None,
    as_json: AsJson = False,
) -> None:
    """Correct a sentence."""
    if (manifest is None) == (text is None):
        raise typer.BadParameter("Give TEXT, or --manifest.")
    coach = open_coach()
    if manifest:
        run_manifest(
            manifest, _Sentence, lambda row: _check_text(coach, row.text, row.idiom or idiom)
        )
    elif as_json:
        _print_one(lambda: _check_text(coach, text or "", idiom))
    else:
        render.check(result := _check_text(coach, text or "", idiom))
        if result.message:
            show((result.message, "yellow"))


@app.command()
def grade(
    manifest: Annotated[Path, typer.Option(help="Rows of question, key_points and answer.")],
) -> None:
    """Grade interview answers."""
    from coach.tutor import grading

    coach = open_coach()

    def handle(row: _Answer) -> object:
        result = grading.grade(
            coach.tutor, coach.meaning.vectors, row.question, row.key_points, row.answer
        )
        made = [one for one in result.points if one.verdict in ("covered", "partly")]
        return {
            **result.model_dump(mode="json"),
            "covered": [one.model_dump() for one in made],
            "missed": [one.point for one in result.points if one not in made],
        }

    run_manifest(manifest, _Answer, handle)


@app.command()
def rescore(
    runs: Annotated[int, typer.Option(min=1, max=100, help="How often to score each attempt.")] = 1,
    as_json: AsJson = False,
    profile: ProfileName = None,
) -> None:
    """Score saved attempts again, and exit 1 on a difference."""
    from coach.rescore import rescore as score_again

    coach = open_coach(profile=profile)
    only = coach.current_profile() if profile else None
    results = list(score_again(coach, only.id if only else None, runs))
    different = sum(one.status == "different" for one in results)
    if as_json:
        print_json({"attempts": [one.model_dump() for one in results], "differences": different})
    else:
        for one in (one for one in results if one.status != "same"):
            reason = (
                "another scorer or model"
                if one.status == "other_version"
                else ", ".join(one.changed)
            )
            show(f"{one.text}  old {one.old}, new {one.new} ({reason})")
        recorded = sum(one.source == "recording" for one in results)
        show(f"Attempts: {len(results)} ({recorded} from recordings). Differences: {different}.")
    if different:
        warn(
            "The same scorer gave other results. Run `sayso doctor`, and check for changed library versions."
        )
        raise typer.Exit(1)


@app.command()
def regrade(profile: ProfileName = None) -> None:
    """Ask the tutor again about answers that it could not grade."""
    from coach.session import Session
    from coach.steps import Turn
    from coach.store import turns

    coach = open_coach(profile=profile)
    coach.tutor.require()
    with coach.database.read() as db:
        who = coach.current_profile()
        owed = [
            one for one in turns.of_profile(db, who.id if who else 0) if one.notes.wants_regrade
        ]
    left = 0
    for turn in owed:
        events = Session(coach, turn.session_id).feedback(turn.id)
        notes = [turn, *(one for one in events if isinstance(one, Turn))][-1].notes
        show(("\n" + turn.text, "bold"))
        if notes.grade:
            render.grade(notes.grade)
        if notes.check:
            render.check(notes.check)
        left += notes.wants_regrade
    show(f"Graded: {len(owed) - left}. Still not graded: {left}.")
