"""The parts of one running Sayso, each made when it is first needed."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from coach.background import Background
from coach.errors import NotFoundError
from coach.library import Library
from coach.once import once
from coach.settings import Settings, save_settings
from coach.store import profiles
from coach.store.database import FILE_NAME, Connection, Database
from coach.store.profiles import Details, Profile

# These bring in the model libraries, which would add a second to every command.
if TYPE_CHECKING:
    from coach.ear import Ear
    from coach.meaning import Meaning
    from coach.narrator import Narrator
    from coach.steps import Provenance
    from coach.tutor.client import Tutor
    from scoring.result import Score
    from speech.audio import Audio

DEFAULT_NAME = "Learner"


def local_now() -> datetime:
    return datetime.now().astimezone()


class Coach:
    def __init__(self, settings: Settings, clock: Callable[[], datetime] = local_now) -> None:
        self.settings, self.clock = settings, clock
        self.library = Library(settings.home)
        self.background = Background()
        self.tutor_background = Background()  # apart, so that a slow tutor never holds up the voice

    @once
    def database(self) -> Database:
        return Database(self.settings.home / FILE_NAME)

    @once
    def ear(self) -> "Ear":
        from coach.ear import Ear

        return Ear(self.settings)

    @once
    def narrator(self) -> "Narrator":
        from coach.narrator import Narrator

        return Narrator(self.settings, self.ear)

    @once
    def tutor(self) -> "Tutor":
        from coach.tutor.client import Tutor

        return Tutor(self.settings)

    @once
    def meaning(self) -> "Meaning":
        from coach.meaning import Meaning

        return Meaning(self.settings, self.tutor)

    def score(
        self, audio: "Audio", target: str, profile: Profile | None
    ) -> "tuple[Score, Provenance] | None":
        """By the settings in force. None if nobody spoke."""
        language = profile.first_language if profile else None
        return self.ear.score(
            audio, target, self.settings.classic, self.settings.strictness, language
        )

    def change_settings(self, **changes: Any) -> None:
        """Saves them. The recogniser stays loaded, so its settings take effect at the next start."""
        self.settings = save_settings(self.settings, changes)
        stale = {"narrator"} if changes.keys() & {"voice", "speed"} else set()
        for part in stale | ({"tutor", "meaning"} if "tutor_model" in changes else set()):
            vars(self).pop(part, None)

    def known_profile(self, db: Connection) -> Profile | None:
        """The one that the settings name, or else the first."""
        if self.settings.profile:
            return profiles.named(db, self.settings.profile)
        return next(iter(profiles.every(db)), None)

    def current_profile(self) -> Profile | None:
        """None before anyone has practised; an error for a name that nobody has."""
        with self.database.read() as db:
            if (profile := self.known_profile(db)) or not (everyone := profiles.every(db)):
                return profile
        raise NotFoundError(
            f"There is no profile “{self.settings.profile}”. The profiles are: "
            f"{', '.join(one.name for one in everyone)}. Add one with `sayso profile NAME`."
        )

    def profile(self) -> Profile:
        """The current profile, made now if it is new."""
        with self.database.write() as db:
            details = Details(name=self.settings.profile.strip() or DEFAULT_NAME)
            return self.known_profile(db) or profiles.save(db, details)
