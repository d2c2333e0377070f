"""One Markdown file for each job of the tutor. A user's file of the same name replaces it."""

from pathlib import Path
from string import Template

_BUILT_IN = Path(__file__).parent


class PromptError(Exception):
    pass


def render(job: str, overrides: Path, **variables: str) -> str:
    """`$personality` is always available. Values are inserted once, never expanded again."""
    if job != "personality":
        variables = {"personality": render("personality", overrides), **variables}
    own = overrides / f"{job}.md"
    path = own if own.is_file() else _BUILT_IN / own.name
    try:
        return Template(path.read_text(encoding="utf-8-sig")).substitute(variables).strip()
    except KeyError as error:
        known = ", ".join(f"${name}" for name in variables) or "none"
        raise PromptError(f"{path} uses ${error.args[0]}. Its variables are: {known}.") from error
    except (OSError, ValueError) as error:
        raise PromptError(
            f"{path} cannot be used ({error}). Save it as UTF-8, and write a dollar sign as $$."
        ) from error
