"""Settings: one TOML file, overridden by a person's own, by SAYSO_<NAME> variables and by flags."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
import tomli_w
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from content.fields import find_field, load_fields
from scoring.errors import SaysoError
from scoring.result import Strictness
from speech.files import write_whole
from speech.models.shelf import Model

ACOUSTIC_MODEL = "facebook/wav2vec2-base-960h"
BUILT_IN_EMBEDDINGS = "Xenova/all-MiniLM-L6-v2"
CLIPS_FOLDER = "voice-cache"
_PREFIX = "SAYSO_"
# These belong to a person, and travel with them. The rest belong to the computer.
PERSONAL = frozenset(
    "strictness classic show_ipa voice speed silence_seconds fix_seconds review_cap "
    "reword_questions daily_minutes job_field course new_to_english own_language_first".split()
)


def default_home() -> Path:
    return Path(os.environ.get("SAYSO_HOME") or platformdirs.user_data_path("sayso", False))


def _known_field(name: str) -> str:
    if found := find_field(name):
        return found.name
    if name.lower() not in ("", "none", "other"):
        raise ValueError("no such field")
    return ""


def _as_number(value: object) -> object:
    return int(value) if value in ("5", "10", "20") else value


def _absolute(path: Path) -> Path:
    try:
        return path.expanduser().absolute()
    except RuntimeError as error:  # "~name", where the computer has no such user
        raise ValueError(str(error)) from error


class Settings(BaseModel, frozen=True, extra="forbid"):
    home: Path
    models: Annotated[Path, AfterValidator(_absolute)] = Field(
        default_factory=lambda: platformdirs.user_cache_path("sayso", False) / "models"
    )
    profile: str = Field("", pattern=r"^\P{Cc}{0,60}$")
    strictness: Strictness = "normal"
    classic: bool = False
    show_ipa: bool = False
    keep_recordings: bool = False
    whisper_model: str = Field("small", pattern=r"^(~[/\\]|[^~])\P{Cc}*$")
    threads: int = Field(min(4, os.cpu_count() or 1), ge=1, le=64)
    voice: str = Field("en_US-ljspeech-medium", pattern=r"^en_[A-Z]{2}-\w+-\w+$")
    speed: float = Field(1.0, ge=0.5, le=1.5)
    microphone: str = Field("", coerce_numbers_to_str=True)
    speaker: str = Field("", coerce_numbers_to_str=True)
    silence_seconds: float = Field(1.5, ge=0.3, le=10)
    fix_seconds: float = Field(2, ge=0, le=30)
    tutor_model: str = Field("gemma4:e2b", min_length=1)
    tutor_timeout: float = Field(90, gt=0, le=900)
    ollama_host: str = "127.0.0.1:11434"
    allow_remote_tutor: bool = False
    embedding_model: str = "built-in"
    reword_questions: bool = False
    review_cap: int = Field(12, ge=1, le=200)
    daily_minutes: Annotated[Literal[5, 10, 20], BeforeValidator(_as_number)] = 10
    job_field: Annotated[str, AfterValidator(_known_field)] = ""
    course: Literal["auto", "phrases", "idioms"] = "auto"
    new_to_english: bool = False
    own_language_first: bool = False
    shortcut_offered: bool = False

    @property
    def file(self) -> Path:
        return self.home / "settings.toml"

    @property
    def whisper(self) -> Model:
        return Model("whisper", self.whisper_model, self.models)

    @property
    def acoustic(self) -> Model:
        return Model("acoustic", ACOUSTIC_MODEL, self.models)

    @property
    def chosen_voice(self) -> Model:
        return Model("voice", self.voice, self.models)

    @property
    def speaking_voice(self) -> Model:
        """Until the chosen voice has been downloaded, one that is here goes on speaking."""
        if self.chosen_voice.is_whole():
            return self.chosen_voice
        names = [type(self).model_fields["voice"].default]
        names += [
            folder.name.removeprefix("voice-") for folder in sorted(self.models.glob("voice-*"))
        ]
        here = (Model("voice", name, self.models) for name in names)
        return next((one for one in here if one.is_whole()), self.chosen_voice)

    @property
    def embeddings(self) -> Model:
        return Model("embedding", BUILT_IN_EMBEDDINGS, self.models)

    @property
    def text_models(self) -> tuple[Model, Model]:
        """The built-in coach's. A lesson can begin without them."""
        return (
            Model("grammar", "FacebookAI/roberta-base", self.models),
            Model("grader", "cross-encoder/nli-deberta-v3-small", self.models),
        )

    @property
    def needed_models(self) -> list[Model]:
        return [self.whisper, self.acoustic, self.chosen_voice, self.embeddings, *self.text_models]


def load_settings(personal: Mapping[str, Any] | None = None, /, **flags: Any) -> Settings:
    try:
        home = _absolute(Path(given := flags.get("home") or default_home()))
    except ValueError as error:
        raise SaysoError(f"SAYSO_HOME cannot be {given}. Give the folder's whole path.") from error
    file = home / "settings.toml"
    variables = {name: _PREFIX + name.upper() for name in Settings.model_fields}
    variables["ollama_host"] = "OLLAMA_HOST"
    # Each value is paired with where it came from, for the message about a wrong one.
    chosen = {name: (value, f"in {file}") for name, value in read_settings(file).items()}
    chosen |= {name: (value, "of this person") for name, value in (personal or {}).items()}
    chosen |= {
        name: (os.environ[variable], f"from {variable}")
        for name, variable in variables.items()
        if os.environ.get(variable)
    }
    chosen |= {name: (value, "as given") for name, value in flags.items() if value is not None}
    return _validated({**chosen, "home": (home, "")})


def checked_values(changes: Mapping[str, Any]) -> dict[str, Any]:
    """In the form in which they are stored."""
    given = {name: (value, "as given") for name, value in {"home": ".", **changes}.items()}
    return _validated(given).model_dump(mode="json", include=set(changes))


def personal_values(values: Mapping[str, Any]) -> dict[str, Any]:
    return checked_values({name: value for name, value in values.items() if name in PERSONAL})


def save_settings(settings: Settings, changes: Mapping[str, Any]) -> None:
    write_whole(
        settings.file,
        tomli_w.dumps(read_settings(settings.file) | checked_values(changes)).encode(),
    )


def read_settings(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise SaysoError(f"Cannot read {file}: {error}. Correct it, or delete it.") from error


def _validated(chosen: dict[str, tuple[Any, str]]) -> Settings:
    try:
        settings = Settings(**{name: value for name, (value, _) in chosen.items()})
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        value, source = chosen[name]
        if name not in Settings.model_fields:
            names = difflib.get_close_matches(name, Settings.model_fields) or Settings.model_fields
            raise SaysoError(
                f"There is no setting `{name}` ({source}). Use one of: {', '.join(names)}."
            ) from error
        raise SaysoError(
            f"The setting `{name}` {source} cannot be {value!r}. Allowed: {_allowed(name)}."
        ) from error
    return settings


def _allowed(name: str) -> str:
    if name == "job_field":
        return "; ".join([*(one.name for one in load_fields()), "other"])
    schema = Settings.model_json_schema()["properties"][name]
    if "enum" in schema:
        return ", ".join(map(str, schema["enum"]))
    if "maximum" in schema:
        lowest = schema.get("minimum", schema.get("exclusiveMinimum"))
        return f"{'a whole' if schema['type'] == 'integer' else 'a'} number from {lowest} to {schema['maximum']}"
    if schema.get("format") == "path":
        return "a folder's whole path"
    if schema["type"] == "boolean":
        return "true, false"
    return f"text such as “{schema['default']}”" if schema.get("default") else "a short name"
