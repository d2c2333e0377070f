"""Built-in content, joined by the user's own files in their home."""

import difflib
import re
from collections import defaultdict
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from coach.core.errors import NotFoundError, describe
from content.idioms import Idiom, load_idioms, load_phrases
from content.questions import Question, load_questions
from content.scenarios import Scenario, load_scenarios
from scoring.errors import SaysoError
from scoring.text.forms import tokens
from scoring.text.normalize import plain_letters

T = TypeVar("T")

FOLDERS = ("idioms", "questions", "scenarios", "prompts")
PEOPLE_FOLDER, SHARED_FOLDER = "people", "shared"
_IDIOMS, _QUESTIONS = TypeAdapter(list[Idiom]), TypeAdapter(list[Question])
_SCENARIO = TypeAdapter(Scenario)


def key_of(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    return " ".join(tokens(text))


def question_key(topic: str, question: str) -> tuple[str, str]:
    """Symbols count, as "C", "C++" and "C#" are three things."""
    return topic.casefold(), " ".join(
        re.findall(r"\w+|!=|[^\w\s.,?!;:'\"“”‘’()…-]", plain_letters(question))
    )


def own_files(folder: Path, pattern: str = "*.json") -> list[Path]:
    """macOS leaves a hidden "._" file beside each one that it copies."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))


class Library:
    """Lists lie in the home's own folders, which are everyone's, or in a person's folder.

    What a person shares lies in "shared" within theirs.
    """

    def __init__(self, home: Path, person: str | None = None) -> None:
        """`person` is a profile's uid."""
        self.home = home
        self.private = home / PEOPLE_FOLDER / person if person else None

    @property
    def places(self) -> list[Path]:
        """Whose lists this person sees. A later one's entries take the place of an earlier one's."""
        shared = sorted(self.home.glob(f"{PEOPLE_FOLDER}/*/{SHARED_FOLDER}"))
        return [self.home, *shared, *filter(None, [self.private])]

    def _own(self, folder: str, reader: TypeAdapter[T], files: str = "*.json") -> dict[Path, T]:
        found = {}
        for file in (one for place in self.places for one in own_files(place / folder, files)):
            try:
                found[file] = reader.validate_json(file.read_text(encoding="utf-8-sig"))
            except ValidationError as error:
                raise SaysoError(
                    f"{file}: {describe(error)}. Correct the file, or remove it."
                ) from error
            except UnicodeDecodeError as error:
                raise SaysoError(f"{file} is not UTF-8. Save it again as UTF-8.") from error
        return found

    def own_idioms(self, files: str = "*.json") -> list[Idiom]:
        return [
            idiom for idioms in self._own("idioms", _IDIOMS, files).values() for idiom in idioms
        ]

    def own_questions(self, files: str = "*.json") -> list[Question]:
        return [
            question
            for bank in self._own("questions", _QUESTIONS, files).values()
            for question in bank
        ]

    def idioms(self, with_phrases: bool = False) -> list[Idiom]:
        """A teacher's list comes first, and replaces built-in entries for the same idioms.

        The everyday phrases come between the two.
        """
        own: dict[str, dict[str, Idiom]] = {}
        for idioms in self._own("idioms", _IDIOMS).values():
            senses: dict[str, dict[str, Idiom]] = defaultdict(dict)
            for idiom in idioms:
                senses[key_of(idiom.idiom)][idiom.meaning] = idiom
            own |= senses
        rest = (
            idiom
            for idiom in load_phrases() * with_phrases + load_idioms()
            if not own or key_of(idiom.idiom) not in own
        )
        return [*(idiom for senses in own.values() for idiom in senses.values()), *rest]

    def find_idiom(self, name: str) -> Idiom | None:
        return next(
            (
                idiom
                for idiom in self.idioms(with_phrases=True)
                if key_of(idiom.idiom) == key_of(name)
            ),
            None,
        )

    def choose_idiom(self, name: str) -> Idiom:
        """By its words, or by some that no other idiom has."""
        idioms, wanted = {key_of(idiom.idiom): idiom for idiom in self.idioms()[::-1]}, key_of(name)
        if exact := self.find_idiom(name):
            return exact
        holding = [key for key in reversed(idioms) if wanted in key]
        if len(holding) == 1:
            return idioms[holding[0]]
        near = holding[:3] or difflib.get_close_matches(wanted, idioms)
        guesses = " or ".join(f"“{idioms[key].idiom}”" for key in near)
        guess = f" Did you mean {guesses}?" if near else ""
        raise NotFoundError(
            f"I don't have the idiom “{name}”." + guess + " `sayso idioms` lists them all."
        )

    def choose_topic(self, name: str) -> str:
        topics = self.topics()
        if topic := next(
            (one for one in topics if one.casefold() == name.strip().casefold()), None
        ):
            return topic
        raise NotFoundError(f"There is no topic “{name}”. Choose one of: {', '.join(topics)}.")

    def questions(self) -> list[Question]:
        if not (own := self.own_questions()):
            return list(load_questions())
        return list(
            {
                question_key(one.topic, one.question): one for one in (*load_questions(), *own)
            }.values()
        )

    def topics(self) -> list[str]:
        return list(dict.fromkeys(question.topic for question in self.questions()))

    def scenarios(self) -> dict[str, Scenario]:
        own = self._own("scenarios", _SCENARIO)
        return load_scenarios() | {file.stem: one for file, one in own.items()}
