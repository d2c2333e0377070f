"""The one place that builds the parts of a running Sayso. Each is given only what it uses."""

import copy
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self, TypeVar

from coach.audio.listener import Listener
from coach.audio.narrator import Narrator
from coach.core.dictionary import lexicon
from coach.core.errors import PersonGoneError, StorageError
from coach.core.home import key_of_home, make_private, sweep_home
from coach.core.library import Library
from coach.core.records import Clock, Profile
from coach.core.settings import (
    CLIPS_FOLDER,
    PERSONAL,
    checked_values,
    load_settings,
    read_settings,
    save_settings,
)
from coach.core.steps import DayPart
from coach.language.built_in import BuiltIn
from coach.language.embeddings import Embeddings
from coach.practice.engine import Engine
from coach.practice.lookahead import Lookahead
from coach.practice.marking import Marking
from coach.practice.modes import mode_types
from coach.practice.rescore import EVERYTHING, Chosen, Rescored, rescore
from coach.progress.report import Reports
from coach.store.database import FILE_NAME, Database
from coach.store.people import People
from coach.tutor.client import Tutor
from coach.writing.checker import Checker
from speech.voice import Voice

if TYPE_CHECKING:
    from coach.homework.desk import Desk
    from coach.setup.doctor import Doctor
    from coach.transfer.ownership import Ownership

T = TypeVar("T")


def local_now() -> datetime:
    return datetime.now().astimezone()


class App:
    """Light parts are made on each use, from the settings then in force."""

    def __init__(self, clock: Clock = local_now, **flags: Any) -> None:
        self.clock, self._flags = clock, flags
        self._person: str | None = None
        self._in_lanes: Listener | None = None
        self.lookahead = Lookahead()
        self._kept: dict[tuple[object, ...], Any] = {}
        self._keeping = threading.Lock()
        self._load()
        sweep_home(self.settings.home)

    def _load(self) -> None:
        self.settings = load_settings(**self._flags)
        make_private(self.settings.home)
        if self._person or self.database.path.exists():
            with suppress(StorageError, PersonGoneError):  # whatever needs them will say so
                if (profile := self.people.known()) and profile.preferences:
                    self.settings = load_settings(profile.preferences, **self._flags)

    def _keep(self, build: Callable[..., T], *given: object) -> T:
        """A part that holds a model or a connection is built once for what it is given."""
        with self._keeping:
            if (build, *given) not in self._kept:
                self._kept[build, *given] = build(*given)
            part: T = self._kept[build, *given]
        return part

    def afresh(self, person: str | None = None, **flags: Any) -> Self:
        """With the settings as they are now, and the same loaded models. `person` is a profile's uid."""
        other = copy.copy(self)
        other._person, other._flags = person, (self._flags | flags) if flags else self._flags
        other._load()
        if person:
            other.people.known()  # refuses a page whose person is gone, whatever it asks for
        return other

    def change_settings(self, **changes: Any) -> None:
        """Personal ones go to the person, if one is named, and the rest into the file."""
        values = checked_values(changes)
        is_named = self._person or self.settings.profile
        profile = (
            self.people.known()
            if values.keys() & PERSONAL and self.database.path.exists()
            else None
        )
        own = {
            name: value
            for name, value in values.items()
            if name in PERSONAL and profile and is_named
        }
        if profile:
            self.people.prefer(profile.id, dict.fromkeys(values.keys() & PERSONAL) | own)
        if shared := {name: value for name, value in values.items() if name not in own}:
            save_settings(self.settings, shared)
        for name in values:
            self._flags.pop(name, None)
        # A variable would override the change at once.
        self._flags.update(
            {name: value for name, value in shared.items() if f"SAYSO_{name.upper()}" in os.environ}
        )
        self._load()

    def change_profile(self, profile_id: int, changes: Mapping[str, object]) -> Profile:
        """Whoever is practising still is, under a new name too."""
        before = self.people.get(profile_id)
        profile = self.people.change(profile_id, changes)
        saved = read_settings(self.settings.file).get("profile", "")
        if before.name != profile.name and saved.casefold() == before.name.casefold():
            self.choose(profile)
        return profile

    def choose(self, profile: Profile) -> None:
        """Makes them the one whom commands and new pages mean."""
        self.change_settings(profile=profile.name)

    @property
    def database(self) -> Database:
        return self._keep(Database, self.settings.home / FILE_NAME)

    @property
    def library(self) -> Library:
        profile = None
        if self.database.path.exists():
            with suppress(StorageError):  # whatever needs the database will say so
                profile = self.people.known()
        return Library(self.settings.home, profile.uid if profile else None)

    @property
    def key(self) -> str:
        return key_of_home(self.settings.home)

    @property
    def people(self) -> People:
        return People(self.database, self.settings.profile, self._person)

    @property
    def listener(self) -> Listener:
        chosen = self.settings
        return self._in_lanes or self._keep(
            Listener, chosen.whisper, chosen.acoustic, chosen.threads
        )

    def for_many(self) -> Self:
        """With a listener of its own that gives each core a recording, and goes when this does."""
        other, chosen = copy.copy(self), self.settings
        cores = (
            chosen.threads if "threads" in chosen.model_fields_set else min(8, os.cpu_count() or 1)
        )
        if cores > 1:
            other._in_lanes = Listener(chosen.whisper, chosen.acoustic, 1, cores)
        return other

    @property
    def narrator(self) -> Narrator:
        chosen = self.settings
        clips = chosen.home / CLIPS_FOLDER
        voice = self._keep(Voice, chosen.speaking_voice, clips, chosen.threads, lexicon)
        return Narrator(voice, chosen.speed, self.listener)

    @property
    def tutor(self) -> Tutor:
        chosen = self.settings
        server = (chosen.ollama_host, chosen.allow_remote_tutor, chosen.tutor_timeout)
        return self._keep(Tutor, chosen.tutor_model, *server, chosen.home / "prompts")

    @property
    def embeddings(self) -> Embeddings:
        chosen = self.settings
        return self._keep(
            Embeddings, chosen.embeddings, chosen.threads, chosen.embedding_model, self.tutor
        )

    @property
    def built_in(self) -> BuiltIn:
        chosen = self.settings
        return self._keep(BuiltIn, *chosen.text_models, self.embeddings, chosen.threads)

    @property
    def checker(self) -> Checker:
        return Checker(self.built_in, self.tutor, self.library)

    @property
    def marking(self) -> Marking:
        parts = (self.listener, self.tutor, self.embeddings, self.checker)
        return Marking(*parts, self.settings.classic, self.settings.strictness)

    @property
    def reports(self) -> Reports:
        return Reports(self.database, self.settings.home, self.clock, self.settings.review_cap)

    @property
    def engine(self) -> Engine:
        modes = {name: self._build(mode) for name, mode in mode_types().items()}
        keeping = (self.settings.home, self.settings.keep_recordings, self.narrator.forget)
        return Engine(modes, self.database, self.people, self.marking, self.clock, *keeping)

    def day_parts(self, profile: Profile, minutes: int) -> list[DayPart]:
        return self.engine.day_parts(profile, minutes)

    def _build(self, mode: Any) -> Any:
        """A mode's fields name the parts that it wants."""
        return mode(**{part.name: getattr(self, part.name) for part in fields(mode)})

    @property
    def ownership(self) -> "Ownership":
        from coach.transfer.ownership import Ownership  # late, for its many libraries

        parts = (self.database, self.people, self.reports, self.narrator, self.checker)
        return Ownership(self.library, *parts, self.clock, self.change_settings)

    @property
    def homework(self) -> "Desk":
        from coach.homework.desk import Desk

        parts = (self.database, self.people, self.settings.home, self.narrator)
        return Desk(*parts, lambda many: (self.for_many() if many else self).marking, self.clock)

    @property
    def doctor(self) -> "Doctor":
        from coach.setup.doctor import Doctor

        return Doctor(self.settings, self.database, self.library, self.narrator, self.tutor)

    def rescore(
        self,
        profile: Profile | None,
        runs: int = 1,
        chosen: Chosen = EVERYTHING,
        report: Callable[[int, int], None] = lambda *_: None,
    ) -> Iterator[Rescored]:
        who = profile.id if profile else None
        return rescore(self.database, self.listener, self.settings.home, who, runs, chosen, report)

    def named_language(self) -> str | None:
        """Only a named profile's first language counts, so a plain run is the same on any home."""
        is_named = self.settings.profile and self.database.path.exists()
        profile = self.people.current() if is_named else None
        return profile.first_language if profile else None
