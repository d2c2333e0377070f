"""Commands that show, move or erase a learner's data."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from coach.cli.shared import AsJson, ProfileName, open_app, print_json
from coach.core.errors import NamesakeError, NotFoundError, validated
from coach.core.records import NOBODY, Details
from coach.core.settings import checked_values
from coach.terminal.language import speak_to
from coach.terminal.screen import show
from coach.transfer.destination import kind_for
from scoring.errors import SaysoError

commands = typer.Typer()


@commands.command()
def idioms(
    phrases: Annotated[bool, typer.Option("--phrases", help="With the everyday phrases.")] = False,
    as_json: AsJson = False,
    profile: ProfileName = None,
) -> None:
    """List the idioms, in the order that they are taught."""
    found = open_app(profile=profile).library.idioms(phrases)
    if as_json:
        print_json([idiom.model_dump() for idiom in found])
        return
    for idiom in found:
        show((idiom.idiom, "bold"), f": {idiom.meaning}")


@commands.command()
def progress(
    as_json: AsJson = False,
    listen: Annotated[
        bool, typer.Option("--listen", help="Play first and latest recordings.")
    ] = False,
    profile: ProfileName = None,
) -> None:
    """Your streak, scores and what needs work."""
    from coach.terminal import charts

    app = open_app(profile=profile)
    speak_to(app)
    report = app.reports.progress(app.people.current())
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
            with suppress(NotFoundError):
                audio = app.reports.kept_recording(app.engine.turn(take.turn))
                show((f"{take.date} ({take.headline:.0f}): ", "dim"), pair.text)
                Speaker(app.settings.speaker).play(audio)


@commands.command()
def plan(as_json: AsJson = False, profile: ProfileName = None) -> None:
    """The sounds that you need most, and how far you have come with each."""
    from coach.terminal import charts

    app = open_app(profile=profile)
    (print_json if as_json else charts.plan)(app.reports.plan(app.people.current() or NOBODY))


@commands.command()
def profile(
    name: Annotated[
        str | None, typer.Argument(help="Switch to this profile; it is made if new.")
    ] = None,
    first_language: Annotated[
        str | None, typer.Option(help="Any language, by its English name; other for none.")
    ] = None,
    keep_recordings: Annotated[
        bool | None, typer.Option(help="Keep this person's recordings.")
    ] = None,
    focus: Annotated[
        list[str] | None, typer.Option(help="An interview topic to focus on; repeat it for more.")
    ] = None,
    field: Annotated[str | None, typer.Option(help="Your kind of work, such as nursing.")] = None,
    minutes: Annotated[int | None, typer.Option(help="Of a day's practice: 5, 10 or 20.")] = None,
    rename: Annotated[
        str | None, typer.Option(help="Give this person another name, and do no more.")
    ] = None,
) -> None:
    """List the profiles, switch to one, or change it."""
    app = open_app(profile=name)
    if rename is not None:
        if not (renamed := app.people.current()):
            raise SaysoError("There is no profile yet. Make one with `sayso profile NAME`.")
        app.change_profile(renamed.id, {"name": rename})
        show(f"{renamed.name} is now called {rename.strip()}.")
        return
    changes: dict[str, object] = {}
    if first_language:
        changes["first_language"] = (
            None if first_language.lower() == "other" else first_language.lower()
        )
    if keep_recordings is not None:
        changes["keep_recordings"] = keep_recordings
    if focus:
        changes["focus_topics"] = [
            app.library.choose_topic(topic) for topic in focus if topic != "none"
        ]
    own = {"job_field": field, "daily_minutes": minutes}
    own = checked_values({setting: value for setting, value in own.items() if value is not None})
    if name or changes or own:
        validated(Details, {"name": name or "-", **changes})
        app.choose(app.people.change(app.people.learner().id, changes))
        app.change_settings(**own)
    current = app.people.current()
    for one in app.people.every():
        facts = [
            one.first_language,
            one.preferences.get("job_field"),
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


@commands.command()
def export(
    kind: Annotated[
        Literal["backup", "anki", "csv", "report"] | None,
        typer.Argument(help="By --out's ending if not given, or else backup."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write.")] = None,
    profile: ProfileName = None,
) -> None:
    """Write a backup, an Anki deck, CSV or a teacher's report."""
    ownership = open_app(profile=profile).ownership
    kind = kind or kind_for(out)
    if (path := out or Path()).is_dir():
        path = ownership.export_into(kind, path, everyone=not profile)
    else:
        ownership.export(kind, path, everyone=not profile)
    show(f"Wrote {path}")


@commands.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A list of idioms or questions, or a backup.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would add.")] = False,
    columns: Annotated[
        str | None, typer.Option(help="What each column is, such as skip,idiom,meaning.")
    ] = None,
    share: Annotated[bool, typer.Option("--share", help="Give the list to everyone here.")] = False,
    same_person: Annotated[
        list[str] | None, typer.Option(help="The backup's NAME is the person of that name here.")
    ] = None,
    other_person: Annotated[
        list[str] | None, typer.Option(help="The backup's NAME is someone else.")
    ] = None,
    profile: ProfileName = None,
) -> None:
    """Add your own idioms or questions, or restore a backup."""
    answers = dict.fromkeys(same_person or [], True) | dict.fromkeys(other_person or [], False)
    run = partial(open_app(profile=profile).ownership.import_file, file, file.name)
    try:
        account = run(dry_run, columns, share, answers)
    except NamesakeError:
        if not sys.stdin.isatty():
            raise
        for name in run(True, columns, share, answers).namesakes:
            question = f"Is “{name}” in the backup the same person as “{name}” here?"
            answers[name] = typer.confirm(question, default=None)
        account = run(dry_run, columns, share, answers)
    show("\n".join([account.message, *account.remarks()]))


@commands.command()
def lists(
    remove: Annotated[str | None, typer.Option(help="Remove the list of this name.")] = None,
    share: Annotated[str | None, typer.Option(help="Give this list to everyone here.")] = None,
    as_json: AsJson = False,
    profile: ProfileName = None,
) -> None:
    """Show your own lists of idioms and questions, and those that are shared."""
    from coach.transfer.lists.own_lists import own_lists, remove_list, share_list

    library = open_app(profile=profile).library
    if remove:
        show(remove_list(library, remove))
    elif share:
        show(share_list(library, share))
    elif as_json:
        print_json([one.model_dump() for one in own_lists(library)])
    else:
        for one in (found := own_lists(library)):
            show(
                (one.name, "bold"),
                f" ({one.kind}: {len(one.entries)}{', shared' * one.is_shared})  ",
                ("; ".join(one.entries[:3]), "dim"),
            )
        if not found:
            show("You have no lists yet. Add one with `sayso import FILE`.")


@commands.command()
def delete(
    what: Literal["profile", "recordings"],
    profile: ProfileName = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a profile, or only its recordings, for good."""
    app = open_app(profile=profile)
    if not (chosen := app.people.current()):
        raise SaysoError("There is no profile yet, so there is nothing to delete.")
    if not (
        yes or (sys.stdin.isatty() and typer.confirm(f"Delete {chosen.name}'s {what} for good?"))
    ):
        raise SaysoError("Nothing was deleted. Add --yes if you are sure.")
    ownership = app.ownership
    (ownership.delete_profile if what == "profile" else ownership.delete_recordings)(chosen)
    show(f"Deleted {chosen.name}'s {what}.")
