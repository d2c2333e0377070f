"""What the commands have in common."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from pydantic import BaseModel, JsonValue, ValidationError

from coach.core.errors import describe
from coach.core.machine import require_runtime
from coach.core.threads import in_lanes
from coach.terminal.screen import errors
from scoring.errors import SaysoError

if TYPE_CHECKING:
    from coach.app import App

Row = TypeVar("Row", bound=BaseModel)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Classic = Annotated[bool, typer.Option("--classic", help="Use the plain scoring method.")]
Manifest = Annotated[Path | None, typer.Option(help="A JSON Lines file; prints a line a row.")]
ProfileName = Annotated[str | None, typer.Option("--profile", help="Whose practice this is.")]
StrictnessName = Annotated[
    str | None, typer.Option("--strictness", help="gentle, normal or strict.")
]


class _Named(BaseModel):
    id: JsonValue = None


def open_app(**flags: Any) -> "App":
    """A flag that was not given, or a switch that is off, leaves its setting alone."""
    require_runtime()
    from coach.app import App

    return App(**{name: value for name, value in flags.items() if value is not False})


def print_json(value: object) -> None:
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    print(json.dumps(plain, ensure_ascii=False), flush=True)


def run_manifest(
    path: Path, shape: type[Row], handle: Callable[[Row], BaseModel], lanes: int = 1
) -> None:
    """One JSON line for each row, in order. A bad row does not stop the rest."""
    try:
        lines = [line for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    except UnicodeDecodeError as error:
        raise SaysoError(f"{path} is not UTF-8 text. Save it as UTF-8 JSON Lines.") from error

    def answer(numbered: tuple[int, str]) -> dict[str, Any]:
        number, line = numbered
        named: dict[str, Any] = {}
        try:
            named = _Named.model_validate_json(line).model_dump(exclude_unset=True)
            result = handle(shape.model_validate_json(line)).model_dump(mode="json")
        except ValidationError as error:
            result = {"status": "error", "message": f"Row {number}: {describe(error)}."}
        except SaysoError as error:
            result = {"status": "error", "message": str(error)}
        return named | result

    for number, result in enumerate(in_lanes(answer, enumerate(lines, 1), lanes), 1):
        print_json(result)
        show_count(number, len(lines))


def show_count(done: int, total: int) -> None:
    """A bar on a terminal, and a line now and then anywhere else."""
    if errors.is_terminal:
        bar = ("█" * (20 * done // total)).ljust(20, "·")
        errors.print(f"{bar} {done} of {total}", end="\r" if done < total else "\n")
    elif done % 25 == 0 or done == total:
        errors.print(f"{done} of {total}")
