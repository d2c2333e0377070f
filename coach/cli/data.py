"""Commands that show, move or erase a learner's data."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from pydantic import ValidationError

from coach.cli.shared import AsJson, ProfileName, open_coach, print_json
from coach.errors import SaysoError, describe
from coach.store import profiles
from coach.terminal.screen import show
from content.sounds import LANGUAGES

app = typer.Typer()


@app.command()
def idioms(as_json: AsJson = False) -> None:
    """List the idioms, in the order that they are taught."""
    found = open_coach().library.idioms()
    if as_json:
        print_json([idiom.model_dump() for idiom in found])
        return
    for idiom in found:
        show((idiom.idiom, "bold"), f": {idiom.meaning}")


@app.command()
def progress(
    as_json: AsJson = False,
    listen: Annotated[
        bool, typer.Option("--listen", help="Play first and latest recordings.")
    ] = False,
    profile: ProfileName = None,
) -> None:
    """Your streak, scores and what needs work."""
    from coach.progress import progress as report_on
    from coach.store import turns
    from coach.store.recordings import Recordings
    from coach.terminal import charts

    coach = open_coach(profile=profile)
    report = report_on(coach, coach.current_profile())
    if as_json:
        print_json(report)
        return
    charts.progress(report)
    if listen and not report.recordings:
        raise SaysoError(
            "No line has two kept recordings yet. Run `sayso profile --keep-recordings`, then practise."
        )
    for pair in report.recordings if listen else []:
        from speech.devices import Speaker

        for take in (pair.first, pair.latest):
            with coach.database.read() as db:
                turn = turns.get(db, take.turn)
            if audio := Recordings(coach.settings.home, turn.profile_id).load(turn.recording):
                show((f"{take.date} ({take.combined:.0f}): ", "dim"), pair.text)
                Speaker(coach.settings.speaker).play(audio)


@app.command()
def profile(
    name: Annotated[
        str | None, typer.Argument(help="Switch to this profile; it is made if new.")
    ] = None,
    first_language: Annotated[
        str | None, typer.Option(help=f"{', '.join(LANGUAGES)}, or other.")
    ] = None,
    keep_recordings: Annotated[
        bool | None, typer.Option(help="Keep this person's recordings.")
    ] = None,
    focus: Annotated[
        list[str] | None, typer.Option(help="An interview topic to focus on; repeat it for more.")
    ] = None,
) -> None:
    """List the profiles, switch to one, or change it."""
    from coach.topics import choose_topic

    coach = open_coach(profile=name)
    changes: dict[str, object] = {}
    if first_language:
        changes["first_language"] = (
            None if first_language.lower() == "other" else first_language.lower()
        )
    if keep_recordings is not None:
        changes["keep_recordings"] = keep_recordings
    if focus:
        changes["focus_topics"] = [choose_topic(coach, topic) for topic in focus if topic != "none"]
    if name or changes:
        try:
            profiles.Details.model_validate({"name": name or "-", **changes})
        except ValidationError as error:
            raise SaysoError(f"{describe(error)}.") from error
        chosen = coach.profile()
        with coach.database.write() as db:
            profiles.save(db, profiles.Details.model_validate(dict(chosen) | changes), chosen.id)
        coach.change_settings(profile=chosen.name)
    current = coach.current_profile()
    with coach.database.read() as db:
        for one in profiles.every(db):
            facts = [
                one.first_language,
                "keeps recordings" * one.keep_recordings,
                *one.focus_topics,
            ]
            show(
                "* " if one == current else "  ",
                (one.name, "bold"),
                ("  " + ", ".join(filter(None, facts)), "dim"),
            )
    if not current:
        show("There is no profile yet. Make one with `sayso profile NAME`.")


@app.command()
def export(
    kind: Annotated[
        Literal["backup", "anki", "csv", "report"] | None,
        typer.Argument(help="By --out's ending if not given, or else backup."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write.")] = None,
    profile: ProfileName = None,
) -> None:
    """Write a backup, an Anki deck, CSV or a teacher's report."""
    from coach.transfer import ownership

    coach = open_coach(profile=profile)
    by_ending = {suffix: name for name, suffix in ownership.SUFFIXES.items()}
    kind = kind or by_ending.get(out.suffix.lower() if out else "", "backup")
    path = out if out and not out.is_dir() else (out or Path()) / ownership.file_name(coach, kind)
    ownership.export(coach, kind, path)
    show(f"Wrote {path}")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="Idioms or questions as CSV or JSON, or a backup.")],
) -> None:
    """Add your own idioms or questions, or restore a backup."""
    from coach.transfer.ownership import import_file

    show(import_file(open_coach(), file, file.name))


@app.command()
def delete(
    what: Literal["profile", "recordings"],
    profile: ProfileName = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a profile, or only its recordings, for good."""
    from coach.transfer import ownership

    coach = open_coach(profile=profile)
    if not (chosen := coach.current_profile()):
        raise SaysoError("There is no profile yet, so there is nothing to delete.")
    if not (
        yes or (sys.stdin.isatty() and typer.confirm(f"Delete {chosen.name}'s {what} for good?"))
    ):
        raise SaysoError("Nothing was deleted. Add --yes if you are sure.")
    (ownership.delete_profile if what == "profile" else ownership.delete_recordings)(coach, chosen)
    show(f"Deleted {chosen.name}'s {what}.")
