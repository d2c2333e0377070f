"""A command for each practice mode, made from what the mode declares."""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic.fields import FieldInfo

from coach.cli.shared import Classic, ProfileName, StrictnessName, open_app, print_json
from coach.practice.mode import Document, FromFile, Mode
from coach.practice.modes import mode_types
from coach.terminal.screen import show


def _option(name: str, kind: Any, default: object, *flags: str, **details: Any) -> Parameter:
    annotation = Annotated[kind, typer.Option(*flags, **details)]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


# Each overrides the setting of its name.
_SETTINGS = [
    Parameter("profile", Parameter.KEYWORD_ONLY, default=None, annotation=ProfileName),
    _option(
        "microphone", str | None, None, "--device", help="The microphone; see `sayso devices`."
    ),
    _option(
        "silence_seconds", float | None, None, "--silence", help="Seconds of quiet that end a take."
    ),
    Parameter("strictness", Parameter.KEYWORD_ONLY, default=None, annotation=StrictnessName),
    Parameter("classic", Parameter.KEYWORD_ONLY, default=False, annotation=Classic),
    _option(
        "keep_recordings", bool, False, "--keep-recordings", help="Keep this session's recordings."
    ),
]
_AUDIO_FROM = _option(
    "audio_from", Path | None, None, help="Take each recording from this folder's next file."
)
_TYPED = _option("typed", bool, False, "--typed", help="Type your answers.")
_PREVIEW = [
    _option("preview", bool, False, "--list", help="Print what would be asked, and start nothing."),
    _option("as_json", bool, False, "--json", help="With --list, print JSON."),
]
_FILE = Parameter(
    "file",
    Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[
        Path | None, typer.Argument(help="A .txt, .pdf, .docx, .md, .html, .srt or .vtt file.")
    ],
)


def _flag(name: str, field: FieldInfo) -> Parameter:
    def declared(attribute: str) -> Any:
        return next(
            (getattr(one, attribute) for one in field.metadata if hasattr(one, attribute)), None
        )

    flags = declared("names") or (f"--{name.replace('_', '-')}",)
    limits = {"min": declared("ge"), "max": declared("le")}
    return _option(
        name,
        Path | None if FromFile in field.metadata else field.annotation,
        field.default,
        *flags,
        help=field.description,
        **limits,
    )


def _print_preview(entries: Sequence[str | dict[str, Any]], as_json: bool) -> None:
    if as_json:
        print_json(entries)
    for entry in [] if as_json else entries:
        show(entry if isinstance(entry, str) else entry["question"])


def _command(mode: type[Mode[Any, Any]]) -> Callable[..., None]:
    fields = dict(mode.request_type.model_fields)
    del fields["mode"]
    document = next((name for name, one in fields.items() if Document in one.metadata), None)

    def run(**given: Any) -> None:
        from coach.terminal.practice import Practice, list_choices, text_of

        if document and given["file"] and given[document]:
            raise typer.BadParameter(f"Give FILE or --{document}, not both.")
        app = open_app(**{one.name: given[one.name] for one in _SETTINGS})
        if given.get("list_choices"):
            return list_choices(app, mode.name())
        for name in (
            name for name, one in fields.items() if FromFile in one.metadata and given[name]
        ):
            given[name] = text_of(
                *((None, "-") if given[name] == Path("-") else (given[name], None))
            )
        if given.get("preview"):
            return _print_preview(
                app.engine.preview(app.engine.request({**given, "mode": mode.name()})),
                given["as_json"],
            )
        practice = Practice(app, given["audio_from"], given.get("typed", False))
        if document:
            given[document] = text_of(given["file"], given[document])
        raise typer.Exit(practice.run({**given, "mode": mode.name()}, document))

    listing = _option("list_choices", bool, False, mode.list_flag, help="Show what you can choose.")
    run.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            *[_FILE] * bool(document),
            *(_flag(name, one) for name, one in fields.items()),
            *[listing] * bool(mode.list_flag),
            *_PREVIEW * mode.has_preview,
            *[_TYPED] * mode.can_be_typed,
            _AUDIO_FROM,
            *_SETTINGS,
        ]
    )
    return run


commands = typer.Typer()
for _name, _mode in mode_types().items():
    commands.command(_name, help=_mode.__doc__)(_command(_mode))
