"""The `sayso` command. Commands import what they need when run, so that each starts quickly."""

import io
import os
import sys
import threading
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated

import typer

from coach.cli import data, history, homework, marking, practice, system
from coach.core.errors import describe_os_error
from coach.terminal.screen import warn
from scoring.errors import SaysoError

app = typer.Typer(
    help="A voice-first English coach that runs on your computer. Alone, it opens the web app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (practice, marking, data, history, homework, system):
    app.add_typer(module.commands)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    port: system.Port = system.DEFAULT_PORT,
    no_browser: system.NoBrowser = False,
) -> None:
    if show_version:
        print(version("sayso"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        system.serve(port, no_browser)


def _status() -> int:
    try:
        app(prog_name="sayso")
    except (SaysoError, OSError) as error:
        warn(describe_os_error(error) if isinstance(error, OSError) else str(error))
        return 1
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def run() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    status = _status()
    if threading.active_count() > 1:
        # A model that is still working ahead would abort Python's orderly exit. All is saved.
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
