"""Sayso's messages in the learner's language.

Code, JSON and stored turns hold English. A face translates a text as it shows it, by finding the
catalogue's message that the text was made from, and so History follows the choice too. The page does
the same, in catalogue.js.
"""

import gettext
import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from pydantic import BaseModel

from content.catalogues import DOMAINS, languages, load_catalogue, load_own_sounds

PLACE = re.compile(r"\{(\w+)\}")
_KEPT_AS_THEY_ARE = frozenset(
    {"name", "path", "text", "word", "words"}
)  # as is any place in quotes
_NUMBER = r"[\d.,:]+"
_EDGES = re.compile(r"(\W*(?:\d+[.)] |\d+ (?=[A-Z]))?)(.*?)([^\w“”.!?…]*)", re.DOTALL)
_BREAKS = (r"( · )", r"(?<=[.!?…”])(\s+)(?![a-z])", r"(: )", r"(, )")
_ENGLISH, _QUOTED = re.compile("[A-Za-z]"), re.compile("“[^”]*”")
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
_FEW_LETTERS, _LONGEST = 12, 1000  # characters


def plural(count: float, one: str, many: str, **places: object) -> str:
    """A message with a number in it, whole in both of its English forms."""
    return (one if count == 1 else many).format(count=count, **places)


class Catalogue(BaseModel, frozen=True):
    name: str = "english"  # as a first language is given
    code: str = "en"
    own_name: str = "English"
    direction: str = "ltr"
    messages: dict[str, list[str]] = {}  # by their English; several forms for one with a number
    forms: list[
        int
    ] = []  # which of those each number takes; from 200 on it goes by the last two digits
    sounds: dict[str, str] = {}


def _pattern(message: str) -> re.Pattern[str]:
    def place(found: re.Match[str]) -> str:
        is_quoted = message[: found.start()].count("“") > message[: found.start()].count("”")
        inside = (
            _NUMBER
            if found[1] == "count"
            else "[^”]+?"
            if is_quoted
            else r"(?:“[^”]*”|(?![.!?] | · )[^“])+?"
        )
        return f"(?P<{found[1]}>{inside})"

    literals, places = PLACE.split(message)[::2], [*map(place, PLACE.finditer(message)), ""]
    return re.compile(
        "".join(re.escape(text) + one for text, one in zip(literals, places, strict=True))
    )


def _is_kept(name: str, message: str) -> bool:
    return name in _KEPT_AS_THEY_ARE or f"“{{{name}}}" in message or f"{{{name}}}”" in message


def _is_loose(message: str) -> bool:
    return not _KEPT_AS_THEY_ARE.isdisjoint(PLACE.findall(message))


class Translator:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.code, self.direction = catalogue, catalogue.code, catalogue.direction
        self._found = lru_cache(4096)(self._find)

    def __call__(self, text: str) -> str:
        """What is no message stays as it is."""
        return (
            self._found(text) if self.catalogue.messages and len(text) <= _LONGEST else None
        ) or text

    def wholly(self, text: str) -> str | None:
        """For a line that may be practice: only if all of its sentences are messages."""
        parts = _SENTENCE_END.split(text) if len(text) <= _LONGEST else []
        for at in range(len(parts), 0, -1):
            if start := self._whole(" ".join(parts[:at])):
                rest = self.wholly(" ".join(parts[at:])) if parts[at:] else ""
                return None if rest is None else f"{start} {rest}".strip()
        return None

    @cached_property
    def _templates(self) -> list[tuple[str, str]]:
        """With the longest piece of each one's own words. The most exact come first."""
        found = sorted(
            filter(PLACE.search, self.catalogue.messages),
            key=lambda one: (-len(PLACE.sub("", one)), _is_loose(one)),
        )
        return [(one, max(PLACE.split(one)[::2], key=len)) for one in found]

    def _filled(self, message: str, values: dict[str, str]) -> str | None:
        """A message of few words, such as "{number} of {lines}", could also fit "a piece of cake"."""
        own = {name: one if _is_kept(name, message) else self(one) for name, one in values.items()}
        strays = (
            one for name, one in values.items() if own[name] == one and not _is_kept(name, message)
        )
        if len(PLACE.sub("", message)) < _FEW_LETTERS and _ENGLISH.search(
            _QUOTED.sub("", " ".join(strays))
        ):
            return None
        forms, count = self.catalogue.messages[message], values.get("count", "")
        number = int(count) if count.isdigit() else 199
        form = (
            self.catalogue.forms[number if number < 200 else 100 + number % 100]
            if len(forms) > 1
            else 0
        )

        # The marks keep English in its own order.
        shape = "\u2068{}\u2069" if self.direction == "rtl" else "{}"
        return PLACE.sub(lambda place: shape.format(own[place[1]]), forms[form])

    def _whole(self, text: str) -> str | None:
        for way in dict.fromkeys([text, text[:1].lower() + text[1:], text[:1].upper() + text[1:]]):
            if way in self.catalogue.messages and not PLACE.search(way):
                found = self.catalogue.messages[way][0]
                return found[:1].upper() + found[1:] if text[0].isupper() else found
        for message, piece in self._templates:
            match = piece in text and _pattern(message).fullmatch(text)
            if match and (filled := self._filled(message, match.groupdict())):
                return filled
        return None

    def _runs(self, parts: list[str]) -> Iterator[str]:
        """Every other part is a break. The longest run that is a message goes first."""
        while parts:
            ends = range(min(len(parts), 7), 1, -2)
            found = next(
                ((end, one) for end in ends if (one := self._whole("".join(parts[:end])))), None
            )
            end, own = found or (1, self(parts[0]))
            yield own + "".join(parts[end : end + 1])
            parts = parts[end + 1 :]

    def _find(self, text: str) -> str | None:
        if not _ENGLISH.search(text):
            return None
        if found := self._whole(text):
            return found
        edges = _EDGES.fullmatch(text)
        if edges and edges[2] != text and "“" not in edges[1]:
            return edges[1] + self(edges[2]) + edges[3]
        for pattern in _BREAKS:
            if len(parts := re.split(f"{pattern}(?![^“]*”)", text)) > 1:
                return "".join(self._runs(parts))
        return None


@cache
def _translator(language: str) -> Translator:
    from babel import Locale

    catalogues = [load_catalogue(language, domain) for domain in DOMAINS]
    locale, form = (
        Locale.parse(catalogues[0].locale_identifier),
        gettext.c2py(catalogues[0].plural_expr),
    )
    messages = {
        english: forms
        for catalogue in catalogues
        for message in catalogue
        for english in ([message.id] if isinstance(message.id, str) else message.id)
        if english
        and all(
            forms := [message.string]
            if isinstance(message.string, str)
            else list(message.string or [""])
        )
    }
    return Translator(
        Catalogue(
            name=language,
            code=locale.language,
            own_name=locale.get_language_name() or language,
            direction=locale.text_direction,
            messages=messages,
            forms=list(map(form, range(200))),
            sounds=load_own_sounds(language),
        )
    )


def translator(language: str | None) -> Translator:
    """For a language that Sayso does not speak, it changes nothing."""
    return (
        _translator(language) if language and language in languages() else Translator(Catalogue())
    )
