"""Commands that set Sayso up, check it and serve it."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich import progress as bars

from coach.cli.shared import AsJson, open_app, print_json
from coach.core.limits import TARGET_CHARACTERS, checked_text
from coach.terminal.screen import errors, screen, show

commands = typer.Typer()

DEFAULT_PORT = 8737
Port = Annotated[int, typer.Option(min=0, max=65535, help="If it is busy, another is picked.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the browser.")]


@commands.command()
def serve(port: Port = DEFAULT_PORT, no_browser: NoBrowser = False) -> None:
    """The web app, on this computer only."""
    from coach.web.server import serve as run

    run(open_app(), port, open_browser=not no_browser)


@commands.command()
def key() -> None:
    """Print the key that a program sends to the web app."""
    print(open_app().key)


@commands.command()
def setup(
    tutor: Annotated[
        bool | None, typer.Option(help="Pull the tutor's model, or not, without asking.")
    ] = None,
    if_needed: Annotated[
        bool, typer.Option("--if-needed", help="Do nothing if the models are there.")
    ] = False,
) -> None:
    """Download the models, and start Ollama if it is installed."""
    from coach.setup.downloads import fetch_models, fetch_tutor, start_ollama

    app = open_app()
    if if_needed and all(model.is_whole() for model in app.settings.needed_models):
        return
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
    )
    display = bars.Progress(*columns, console=errors)
    tasks: dict[str, bars.TaskID] = {}

    def report(name: str, done: int, total: int) -> None:
        if name not in tasks:
            tasks[name] = display.add_task(name, total=None)
        display.update(tasks[name], completed=done, total=total or None)

    with display:
        fetch_models(app.settings.needed_models, report)
    if start_ollama(app.tutor) and app.tutor.problem(fresh=True):
        question = f"Download the tutor, {app.tutor.model}? It takes several gigabytes."
        if tutor or (
            tutor is None and sys.stdin.isatty() and typer.confirm(question, default=True)
        ):
            with display:
                fetch_tutor(app.tutor, report)
    tutor_state = app.tutor.problem(fresh=True) or f"The tutor is {app.tutor.model}."
    # Run ahead of another command, it must leave standard output to that command.
    (errors if if_needed else screen).print(f"Sayso is ready. {tutor_state}")


@commands.command()
def doctor(as_json: AsJson = False) -> None:
    """Check each part, and print the fix for any that fails."""
    report = open_app().doctor.readiness(thorough=True)
    if as_json:
        print_json(report)
    for part in [] if as_json else report.parts:
        sign = ("✓", "green") if part.ok else ("✗", "red") if part.required else ("!", "yellow")
        show(sign, (f" {part.name:<14}", "bold"), part.detail)
    raise typer.Exit(0 if report.ready else 1)


@commands.command()
def say(
    text: str,
    slow: Annotated[bool, typer.Option("--slow", help="Speak slowly.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write a WAV file, and play nothing.")] = None,
) -> None:
    """Speak a text."""
    from speech.devices import Speaker

    app = open_app()
    audio = app.narrator.model.line(checked_text(text, TARGET_CHARACTERS), slow)
    if out:
        out.write_bytes(audio.to_wav())
    else:
        Speaker(app.settings.speaker).play(audio)


@commands.command()
def devices() -> None:
    """List the microphones and speakers."""
    from speech.devices import list_devices

    found = list_devices()
    for one in found:
        kinds = " and ".join(filter(None, ("microphone" * one.records, "speaker" * one.plays)))
        show(f"{one.index:>3}  {one.name}", (f"  {kinds}", "dim"))
    show(
        "Choose with `sayso settings microphone NUMBER` or `sayso settings speaker NUMBER`."
        if found
        else "No sound device was found. Plug one in."
    )


@commands.command()
def settings(
    name: Annotated[str | None, typer.Argument()] = None,
    value: Annotated[str | None, typer.Argument()] = None,
) -> None:
    """Show the settings, or change one."""
    app = open_app()
    if name in ("microphone", "speaker") and value:
        from speech.devices import lasting_name

        value = lasting_name(value)
    if name and value is not None and name != "home":
        app.change_settings(**{name: value})
    values = app.settings.model_dump(mode="json")
    if name and (name not in values or (name == "home" and value)):
        raise typer.BadParameter(
            f"SAYSO_HOME sets the home. The settings are: {', '.join(values)}."
        )
    for shown in [name] if name else values:
        show(
            (f"{shown} = ", "dim"),
            str(value).lower() if isinstance(value := values[shown], bool) else str(value),
        )


@commands.command()
def shortcut() -> None:
    """Put a shortcut to the web app on the desktop."""
    from coach.setup.shortcut import make_shortcut

    show(f"Made {make_shortcut(open_app().settings)}")
