"""Bring the catalogues up to date with the code: python -m scripts.messages [LANGUAGE CODE]

With a language and its code, such as `french fr`, it begins that language's catalogues.
A message is any string that reads as English, in the code that speaks to a learner.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from babel.messages import jslexer
from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from coach.core.translation import PLACE
from content.catalogues import DOMAINS, LOCALES, languages, load_catalogue
from content.fields import GENERAL, load_fields
from content.idioms import load_idioms, load_phrases
from content.practice import PATTERN_GUIDES
from content.questions import DIFFICULTIES
from content.scenarios import load_glossary, load_scenarios
from content.set_errors import load_set_errors
from content.sounds import LANGUAGES, load_sounds
from scripts.environment import ROOT

Id = str | tuple[str, str]

_PACKAGES = ("coach", "scoring", "speech")
# What these hold is practised, is read by a model or a program, or is for a command's own output.
_NOT_FOR_A_LEARNER = re.compile(
    r"coach/(app|__init__|cli|partner|tutor/(?!client)|transfer/(report|spreadsheet|deck)|web/(mouth|guard|site|sign_in|views|server))"
    r"|coach/(setup/shortcut|audio/free_speech|grading/(evidence|follow_ups|tutoring))"
    r"|coach/(adverts/questions|core/translation|homework/roster)|scoring/(text|phonetics|marking)|speech/models/(convert|graph)"
    r"|js/(catalogue|language|capture|identity)"
)
_NOT_SHOWN = frozenset(
    "compile sub search match fullmatch findall finditer split execute executemany startswith endswith getattr "
    "TypeVar ValueError add_session_config_entry removeprefix removesuffix partition Field Query".split()
)
_CODE = re.compile(
    r"[<>=\\^|_$]|^Bearer|^Systran|\b[A-Z]{4,} [A-Z(*]|^M\d|^\S*[a-z][A-Z]|^[A-Z]\w+-[A-Z]"
)


def reads_as_english(text: str) -> bool:
    own = re.sub(r"`[^`]*`|“[^”]*”", "", PLACE.sub("", text))
    if _CODE.search(own) or not re.search(r"\b(I|[A-Za-z][a-z]+)\b", own):
        return False
    is_capital = re.match(r"\W*(\d\. )?(I\b|OK|A |[A-Z][a-z])", own)
    return bool(is_capital or (" " in text and (text[-1] in ".!?…”" or text[0] in "{“")))


def _trimmed(text: str) -> str:
    """Without signs, and without places that only stand before or after its sentences."""
    text = re.sub(r"^(\{\w+\} (?=[A-Z]))+", "", text.strip())
    text = re.sub(r"(?<=[.!?])( ?\{\w+\})+$", "", text)
    return re.sub(r"^([^\w{“`(]+|\d\. )|[\s:·]+$", "", text)


def _with_places(pieces: list[str], expressions: list[str]) -> str:
    """Each place is named after the last name in its expression."""
    names: list[str] = []
    for expression in expressions:
        bare = re.sub(
            r"\[.*?\]|'.*?'|\".*?\"|\.(lower|title|join|toLowerCase|slice|map)\b.*?\(",
            " ",
            expression,
        )
        name = [
            "value",
            *re.findall(r"[A-Za-z][A-Za-z_]+", re.split(r" (?:or|if|\?\??) ", bare)[0]),
        ][-1].lower()
        names.append(name + "_" * sum(one.rstrip("_") == name for one in names))
    return "".join(
        piece + (name and f"{{{name}}}") for piece, name in zip(pieces, [*names, ""], strict=True)
    )


def _in_python(node: ast.AST) -> Iterator[Id]:
    match node:
        case ast.Expr(value=ast.Constant()):  # a docstring
            return
        case ast.Call(
            func=ast.Name(id="plural"),
            args=[_, ast.Constant(value=str(one)), ast.Constant(value=str(many))],
        ):
            yield one, many
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _NOT_SHOWN:
            return
        case ast.Constant(value=str(text)):
            yield text
        case ast.JoinedStr(values=parts):
            pieces, inner = (
                [""],
                [one.value for one in parts if isinstance(one, ast.FormattedValue)],
            )
            for part in parts:
                pieces[-1:] = (
                    [pieces[-1] + str(part.value)]
                    if isinstance(part, ast.Constant)
                    else [pieces[-1], ""]
                )
            yield _with_places(pieces, list(map(ast.unparse, inner)))
            yield from (found for one in inner for found in _in_python(one))
        case _:
            yield from (found for one in ast.iter_child_nodes(node) for found in _in_python(one))


def _template(source: str) -> Iterator[Id]:
    parts = re.split(r"\$\{((?:[^{}]|\{[^{}]*\})*)\}", source)
    yield _with_places([one.replace("\\`", "`") for one in parts[::2]], parts[1::2])
    yield from (found for one in parts[1::2] for found in _in_javascript(one))


def _in_javascript(source: str) -> Iterator[Id]:
    plurals = re.compile(r'plural\([^,]+, "([^"]+)", "([^"]+)"\)')
    yield from plurals.findall(source)
    for token in jslexer.tokenize(plurals.sub("", source), jsx=False):
        if token.type == "string":
            yield jslexer.unquote_string(token.value)
        elif token.type == "template_string":
            yield from _template(token.value[1:-1])


def _of_the_code() -> Iterator[tuple[Id, Path]]:
    for path in sorted(one for package in _PACKAGES for one in (ROOT / package).rglob("*.*")):
        if path.suffix in (".py", ".js", ".html") and not _NOT_FOR_A_LEARNER.search(
            path.as_posix()
        ):
            source = path.read_text(encoding="utf-8")
            readers: dict[str, Any] = {
                ".py": lambda text: _in_python(ast.parse(text)),
                ".js": _in_javascript,
                ".html": re.compile(r'(?:>|label="|title=")([^<>"\n]+)').findall,
            }
            for found in readers[path.suffix](source):
                if not isinstance(found, str):
                    yield found, path
                elif reads_as_english(text := _trimmed(found)):
                    yield text, path
    labels = LOCALES / "labels.txt"
    yield from ((line, labels) for line in labels.read_text(encoding="utf-8").splitlines()[1:])


def _of_the_content() -> Iterator[str]:
    for one in (*load_phrases(), *load_idioms()):
        yield from (one.meaning, one.when, one.literal, one.figurative, one.situation)
    for scenario in load_scenarios().values():
        yield from (scenario.title, scenario.situation, *scenario.goals, *scenario.words.values())
    yield from load_glossary().values()
    yield from (one.mouth for one in load_sounds().values())
    yield from (one.why for one in load_set_errors())
    yield from (name for one in load_fields() for name in (one.name, *one.topics))
    yield from (text for guide in PATTERN_GUIDES.values() for text in guide)
    yield from (GENERAL, *DIFFICULTIES, *map(str.title, LANGUAGES))


def template(domain: str) -> Catalog:
    found = Catalog(project="Sayso", fuzzy=False)
    for message, path in _of_the_code() if domain == "messages" else ():
        found.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    for text in filter(None, _of_the_content()) if domain == "content" else ():
        found.add(text)
    return found


def save(catalogue: Catalog, language: str, domain: str) -> None:
    """Messages that the code no longer has stay at the end, as stored turns may still hold them."""
    (LOCALES / language).mkdir(exist_ok=True)
    with (LOCALES / language / f"{domain}.po").open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)


def main(new: Annotated[tuple[str, str] | None, typer.Argument()] = None) -> None:
    for domain in DOMAINS:
        wanted = template(domain)
        if new:
            save(
                Catalog(new[1], project="Sayso", fuzzy=False, header_comment="# Sayso"),
                new[0],
                domain,
            )
        for language in languages():
            catalogue = load_catalogue(language, domain)
            catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
            save(catalogue, language, domain)
            print(
                f"{language}/{domain}.po lacks {sum(not one.string or not all(one.string) for one in catalogue)}."
            )
    if new:
        (LOCALES / new[0] / "sounds.json").write_text("{}\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
