"""Fetch models from Hugging Face. Only set-up imports this module."""

import errno
import io
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faster_whisper import available_models
from filelock import FileLock
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError
from tqdm import tqdm

from speech.convert_roberta import convert_roberta
from speech.convert_wav2vec2 import convert_wav2vec2
from speech.convert_whisper import convert_whisper
from speech.errors import ModelError
from speech.models import Model, write_receipt

Progress = Callable[[int, int], None]  # bytes done and in all, of the file under way
_NOT_SERVED = (HfHubHTTPError, EntryNotFoundError)
# The ready-converted Whisper models whose repositories are not named after them.
_ODD_REPOSITORIES = {
    "large": "Systran/faster-whisper-large-v3",
    "distil-large-v3.5": "distil-whisper/distil-large-v3.5-ct2",
    **dict.fromkeys(("turbo", "large-v3-turbo"), "mobiuslabsgmbh/faster-whisper-large-v3-turbo"),
}


@dataclass(frozen=True)
class _Job:
    name: str
    downloads: Path  # kept after a failure, so that the next try goes on from there
    result: Path
    progress: Progress
    revision: str | None

    def fetch(self, repo: str, files: Sequence[str]) -> Path:
        report = self.progress

        class Bar(tqdm):  # type: ignore[misc]
            def __init__(self, **options: Any) -> None:
                kept = {key: options[key] for key in ("total", "initial") if key in options}
                super().__init__(file=io.StringIO(), **kept)

            def update(self, n: float = 1) -> None:
                self.n += n
                report(int(self.n), int(self.total or 0))

        folder = self.downloads / repo.replace("/", "--")
        for name in files:
            hf_hub_download(repo, name, revision=self.revision, local_dir=folder, tqdm_class=Bar)
        return folder

    def take(self, repo: str, files: Sequence[str]) -> None:
        folder = self.fetch(repo, files)
        for name in files:
            (folder / name).replace(self.result / Path(name).name)

    def take_if_served(self, repo: str, name: str) -> None:
        try:
            self.take(repo, [name])
        except EntryNotFoundError as error:
            if not isinstance(error, HfHubHTTPError):  # the connection failed; the file may exist
                raise


def _whisper(job: _Job) -> None:
    is_named = job.name in available_models()
    usual = f"Systran/faster-whisper-{job.name}".replace("whisper-distil", "distil-whisper")
    repo = _ODD_REPOSITORIES.get(job.name, usual) if is_named else job.name
    try:
        job.take(repo, ["config.json", "tokenizer.json", "model.bin"])
    except _NOT_SERVED:
        if not is_named:
            raise
        files = ["config.json", "generation_config.json", "preprocessor_config.json"]
        files += ["tokenizer.json", "model.safetensors"]
        convert_whisper(job.fetch(f"openai/whisper-{job.name}", files), job.result)
        return
    for name in ("vocabulary.txt", "vocabulary.json", "preprocessor_config.json"):
        job.take_if_served(repo, name)


def _acoustic(job: _Job) -> None:
    files = ["config.json", "vocab.json", "model.safetensors"]
    convert_wav2vec2(job.fetch(job.name, files), job.result)


def _voice(job: _Job) -> None:
    locale, speaker, quality = job.name.split("-")
    path = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{job.name}.onnx"
    job.take("rhasspy/piper-voices", [f"{path}.json", path])


def _embedding(job: _Job) -> None:
    job.take(job.name, ["tokenizer.json", "onnx/model.onnx"])


def _roberta(job: _Job) -> None:
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    convert_roberta(job.fetch(job.name, files), job.result)


_RECIPES = {
    "whisper": _whisper,
    "acoustic": _acoustic,
    "voice": _voice,
    "embedding": _embedding,
    "grammar": _roberta,
    "grader": _roberta,
}


def install(model: Model, progress: Progress) -> None:
    """The model's folder appears whole or not at all."""
    work = model.shelf / f".partial-{model.folder.name}"
    job = _Job(model.name, work / "downloads", work / "result", progress, model.revision)
    try:
        model.shelf.mkdir(parents=True, exist_ok=True)
        with FileLock(model.shelf / ".lock"):
            if model.is_whole(thorough=True):
                return
            shutil.rmtree(job.result, ignore_errors=True)
            job.result.mkdir(parents=True)
            _RECIPES[model.kind](job)
            write_receipt(job.result)
            shutil.rmtree(model.folder, ignore_errors=True)
            job.result.replace(model.folder)
            shutil.rmtree(work, ignore_errors=True)
    except Exception as error:  # the hub's client raises its HTTP library's errors as well
        raise ModelError(f"{model.title} could not be fetched. {_advice(error, model)}") from error


def _advice(error: Exception, model: Model) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"{error.strerror}: {model.shelf}. Make room there, or set SAYSO_MODELS."
    if isinstance(error, HfHubHTTPError | ValueError):
        return "Hugging Face does not serve it. Check its name in your settings."
    return "Check your internet connection, and try again or run `sayso setup`."
