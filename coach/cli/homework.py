"""The teacher's commands."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import BaseModel

from coach.cli.shared import AsJson, ProfileName, open_app, print_json, show_count
from coach.terminal.screen import show

if TYPE_CHECKING:
    from coach.homework.results import Results

commands = typer.Typer()
homework = typer.Typer(
    help="Set a reading for a class, and mark their voice messages.", no_args_is_help=True
)
commands.add_typer(homework, name="homework")

Name = Annotated[str, typer.Argument(help="The homework's name.")]
File = Annotated[str, typer.Argument(help="A recording's name, or its id.")]
StudentName = Annotated[str, typer.Argument(help="As in the class's list.")]


@homework.command("set")
def set_(
    name: Name,
    text_file: Annotated[Path, typer.Argument(help="A text, or a phrase on each line.")],
    group: Annotated[
        Path, typer.Option("--class", help="A file of names, or a class that you have.")
    ],
    out: Annotated[Path, typer.Option(help="The sheet, as NAME.html. NAME.mp3 goes beside it.")],
    due: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The last day.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="Of students who have none in the list.")
    ] = None,
    profile: ProfileName = None,
) -> None:
    """Save homework for a class, and write the sheet that they get."""
    from coach.homework.output import sheet_paths, write_sheet
    from coach.homework.roster import read_students
    from coach.transfer.documents import document_text
    from coach.transfer.names import names_text
    from coach.transfer.text import read_limited

    app, text = open_app(profile=profile), document_text(read_limited(text_file), text_file.name)
    sheet_paths(out)
    students = None
    if group.is_file():
        students = read_students(
            names_text(read_limited(group), group.name), language and language.lower()
        )
    assignment = app.homework.set_homework(
        name, text, group.stem if students else str(group), students, due and due.date()
    )
    sheet, sound = write_sheet(assignment, app.narrator, out)
    show(
        f"“{assignment.name}” is set for the class “{assignment.class_name}”. Send them {sheet} and {sound}."
    )


def _show(results: "Results") -> None:
    from coach.homework.pages import STATUSES

    for one in results.students:
        outcome = STATUSES[one.status] if one.score is None else f"{one.score:.0f}"
        show((one.name, "bold"), "  ", outcome, ("  Late" * one.is_late, "yellow"))
    for file in (waiting := [one for one in results.unplaced if not one.is_set_aside]):
        show((file.name, "yellow"), f"  Whose is this? {', '.join(file.may_be)}")
    if waiting:
        show("Give each file its student with `sayso homework assign NAME FILE STUDENT`.")


@homework.command()
def mark(
    name: Name,
    out: Annotated[Path, typer.Option(help="The folder for the class's page and the students'.")],
    folder: Annotated[
        Path | None,
        typer.Argument(help="A folder or a zip. Without it, only the pages are written."),
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep a copy of each recording.")] = False,
    as_json: AsJson = False,
    profile: ProfileName = None,
) -> None:
    """Mark the recordings that are new, and write the pages."""
    from coach.homework.output import require_free, write_results

    app = open_app(profile=profile)
    require_free(out / "class.html", out / "class.csv")
    if folder:
        for done, total in app.homework.collect(name, folder, keep):
            show_count(done, total)
    write_results(results := app.homework.results(name), app.narrator, out)
    if as_json:
        print_json(results)
    else:
        _show(results)
        show(f"The pages are in {out}.")


@homework.command()
def assign(name: Name, file: File, student: StudentName, profile: ProfileName = None) -> None:
    """Say whose a recording is. With "" for the student, it is nobody's."""
    (desk := open_app(profile=profile).homework).assign(name, file, student)
    _show(desk.results(name))


@homework.command()
def comment(name: Name, student: StudentName, text: str, profile: ProfileName = None) -> None:
    """Write a comment for a student's page."""
    open_app(profile=profile).homework.comment(name, student, text)
    show("Saved.")


@homework.command("list")
def list_(as_json: AsJson = False, profile: ProfileName = None) -> None:
    """Your classes and their homework."""
    classes, assignments = open_app(profile=profile).homework.everything()
    if as_json:
        parts: dict[str, Sequence[BaseModel]] = {"classes": classes, "assignments": assignments}
        return print_json(
            {name: [one.model_dump(mode="json") for one in part] for name, part in parts.items()}
        )
    for group in classes:
        show((group.name, "bold"), "  ", ", ".join(one.name for one in group.students))
        for one in (one for one in assignments if one.class_name == group.name):
            show(f"  {one.set_at:%Y-%m-%d}  {one.name}")
    return None if classes else show("There is no homework yet. Start with `sayso homework set`.")


@homework.command()
def delete(
    name: Annotated[str | None, typer.Argument(help="The homework to delete.")] = None,
    group: Annotated[
        str | None, typer.Option("--class", help="Delete this class, with its homework.")
    ] = None,
    student: Annotated[
        str | None, typer.Option(help="Delete only this student of that class.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    profile: ProfileName = None,
) -> None:
    """Delete homework, a class or a student for good. Your own files stay."""
    if (name is None) == (group is None) or (student and not group):
        raise typer.BadParameter("Give NAME, or --class, or --class with --student.")
    desk = open_app(profile=profile).homework
    if not yes:
        typer.confirm(
            f"Delete “{student or group or name}” and all the marks for good?", abort=True
        )
    if group and student:
        desk.delete_student(group, student)
    elif group:
        desk.delete_class(group)
    else:
        desk.delete_assignment(name or "")
    show("Deleted.")
