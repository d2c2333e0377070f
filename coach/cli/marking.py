"""Commands that mark something once, or again."""

import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import BaseModel, Field

from coach.cli.shared import (
    AsJson,
    Classic,
    Manifest,
    ProfileName,
    StrictnessName,
    open_app,
    print_json,
    run_manifest,
    show_count,
)
from coach.core.limits import ANSWER_CHARACTERS, DOCUMENT_CHARACTERS
from coach.core.notes import Correction, Grading
from coach.core.records import NOBODY
from coach.terminal import render
from coach.terminal.language import speak_to
from coach.terminal.screen import show, warn
from scoring.errors import SaysoError
from scoring.result import NoSpeech, Score, Strictness

if TYPE_CHECKING:
    from coach.app import App
    from coach.audio.live import MarkedTake

commands = typer.Typer()

FirstLanguage = Annotated[str | None, typer.Option(help="The learner's, by its English name.")]


class _Recording(BaseModel):
    audio: str = Field(pattern=r"^[^\x00]+$")
    text: str | None = None
    first_language: str | None = None
    strictness: Strictness | None = None


class _Sentence(BaseModel):
    text: str
    idiom: str | None = Field(None, max_length=200)
    asked: str | None = Field(None, max_length=ANSWER_CHARACTERS)
    first_language: str | None = None


class _Transcript(BaseModel):
    text: str = Field(max_length=DOCUMENT_CHARACTERS)


def _print_one(result: Callable[[], BaseModel]) -> None:
    """With --json a failure is JSON too, as well as a message and exit status 1."""
    try:
        print_json(result())
    except SaysoError as error:
        print_json({"status": "error", "message": str(error)})
        raise


def _language(app: "App", given: str | None) -> str | None:
    return given.strip().lower() if given else app.named_language()


def _piped_take(app: "App", text: str | None, language: str | None) -> "MarkedTake":
    """Raw 16 kHz mono 16-bit samples, up to the end of the speech."""
    import numpy as np

    take = app.marking.take(text, language, app.settings.silence_seconds)
    app.listener.warm()
    app.tutor.problem()
    print("Listening", file=sys.stderr, flush=True)
    while not take.is_over and (data := sys.stdin.buffer.read(3200)):
        take.feed((np.frombuffer(data, "<i2", len(data) // 2) / 32768).astype(np.float32))
    return take


@commands.command()
def score(
    audio: Annotated[
        Path | None,
        typer.Argument(
            help="Any ordinary audio or video file, or - for a live take on standard input."
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="What the speaker meant to say.")] = None,
    manifest: Manifest = None,
    as_json: AsJson = False,
    classic: Classic = False,
    strictness: StrictnessName = None,
    first_language: FirstLanguage = None,
) -> None:
    """Score a recording against its text, or else as free speech."""
    if (manifest is None) == (audio is None) or (manifest and text is not None):
        raise typer.BadParameter("Give AUDIO with --text, or --manifest.")
    app = open_app(classic=classic, strictness=strictness)
    app = app.for_many() if manifest else app

    def scored(path: Path, target: str | None, row: _Recording | None = None) -> Score | NoSpeech:
        language = _language(app, (row and row.first_language) or first_language)
        chosen = app.afresh(strictness=row.strictness) if row and row.strictness else app
        if path == Path("-") and not manifest:
            return app.marking.result(_piped_take(app, target, language), first_language=language)
        return chosen.marking.score(path, target, language)

    if manifest:
        app.settings.whisper.require()
        run_manifest(
            manifest,
            _Recording,
            lambda row: scored(manifest.parent / row.audio, row.text, row),
            app.listener.lanes,
        )
    elif audio and as_json:
        _print_one(lambda: scored(audio, text))
    elif isinstance(result := scored(audio or Path(), text), Score):
        render.score(result)
        for tip in result.tips:
            render.tip(tip, app.settings.show_ipa)
    else:
        show(result.message)


@commands.command()
def check(
    text: Annotated[str | None, typer.Argument(help="One sentence.")] = None,
    idiom: Annotated[str | None, typer.Option(help="The idiom that it should use.")] = None,
    manifest: Manifest = None,
    as_json: AsJson = False,
    first_language: FirstLanguage = None,
) -> None:
    """Correct a sentence."""
    if (manifest is None) == (text is None):
        raise typer.BadParameter("Give TEXT, or --manifest.")
    app = open_app()
    marking, language = app.marking, _language(app, first_language)
    if manifest:
        run_manifest(
            manifest,
            _Sentence,
            lambda row: marking.check(
                row.text,
                row.idiom or idiom,
                row.asked or "",
                _language(app, row.first_language or language),
            ),
        )
    elif as_json:
        _print_one(lambda: marking.check(text or "", idiom, "", language))
    else:
        render.check(result := marking.check(text or "", idiom, "", language))
        if result.message:
            show((result.message, "yellow"))


@commands.command()
def grade(
    manifest: Annotated[Path, typer.Option(help="Rows of question, key_points and answer.")],
) -> None:
    """Grade interview answers."""
    from coach.practice.marking import Answer

    run_manifest(manifest, Answer, open_app().marking.grade)


@commands.command()
def level(manifest: Manifest = None, as_json: AsJson = False, profile: ProfileName = None) -> None:
    """Your speaking level, from your own talks. A manifest's rows have one speaker's `text` each."""
    from coach.progress.level import level_of_text
    from coach.terminal import charts

    if manifest:
        return run_manifest(manifest, _Transcript, lambda row: level_of_text(row.text))
    app = open_app(profile=profile)
    speak_to(app)
    return (print_json if as_json else charts.level)(
        app.reports.level(app.people.current() or NOBODY)
    )


def _day(description: str) -> Any:
    return typer.Option(formats=["%Y-%m-%d"], help=description)


@commands.command()
def rescore(
    runs: Annotated[int, typer.Option(min=1, max=100, help="How often to score each attempt.")] = 1,
    session: Annotated[int | None, typer.Option(min=1, max=2**53, help="Only this one's.")] = None,
    since: Annotated[datetime | None, _day("Only from this day on.")] = None,
    until: Annotated[datetime | None, _day("Only up to this day.")] = None,
    as_json: AsJson = False,
    profile: ProfileName = None,
) -> None:
    """Score saved attempts again, and exit 1 on a difference."""
    from coach.practice.rescore import Chosen

    app = open_app(profile=profile)
    chosen = Chosen(session, (since or datetime.min).date(), (until or datetime.max).date())
    results = list(
        app.for_many().rescore(app.people.current() if profile else None, runs, chosen, show_count)
    )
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


@commands.command()
def regrade(profile: ProfileName = None) -> None:
    """Grade the answers that could not be graded before."""
    app = open_app(profile=profile)
    app.checker.require()
    still_owed = []
    for turn in app.engine.regrade(app.people.current()):
        show(("\n" + turn.text, "bold"))
        if graded := turn.note(Grading):
            render.grade(graded)
        if checked := turn.note(Correction):
            render.check(checked)
        still_owed.append(turn.wants_regrade)
    show(f"Graded: {still_owed.count(False)}. Still not graded: {sum(still_owed)}.")
