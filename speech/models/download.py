"""Fetch models from Hugging Face. Only set-up imports this module."""

import errno
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx
from faster_whisper import available_models
from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, get_token, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError

from speech.errors import ModelError
from speech.models.convert_deberta import convert_deberta
from speech.models.convert_roberta import convert_roberta
from speech.models.convert_wav2vec2 import convert_wav2vec2
from speech.models.convert_whisper import convert_whisper
from speech.models.fetching import Progress, WrongFileError, fetch_file
from speech.models.pins import VOICES, Pin, pin_of, revision_of, voice_files
from speech.models.shelf import Model, write_receipt

_SMALL_FILE, _SHA256_DIGITS = 10_000_000, 64
_NOT_SERVED = (401, 403, 404)  # any other status is an outage
# These come from OpenAI's own files, as the tests' do. The others are too large to convert.
_CONVERTED_HERE = re.compile(r"(tiny|base|small|medium)(\.en)?")
# The ready-converted Whisper models whose repositories are not named after them.
_ODD_REPOSITORIES = {
    "large": "Systran/faster-whisper-large-v3",
    "distil-large-v3.5": "distil-whisper/distil-large-v3.5-ct2",
    **dict.fromkeys(("turbo", "large-v3-turbo"), "mobiuslabsgmbh/faster-whisper-large-v3-turbo"),
}


def _status(error: Exception) -> int | None:
    is_a_reply = isinstance(error, HfHubHTTPError | httpx.HTTPStatusError)
    return error.response.status_code if is_a_reply else None  # type: ignore[attr-defined]


def _about(url: str) -> tuple[Pin, dict[str, str]]:
    """A file that is not pinned, and the headers to ask with. A stale token fails even public files."""
    try:
        about, token = get_hf_file_metadata(url, token=False), None
    except HfHubHTTPError as error:
        if _status(error) != httpx.codes.UNAUTHORIZED or not (token := get_token()):
            raise
        about = get_hf_file_metadata(url, token=token)
    etag = about.etag or ""
    pin = Pin(about.size or 0, etag if len(etag) == _SHA256_DIGITS else None)
    return pin, {"Authorization": f"Bearer {token}"} if token else {}


@dataclass
class _Job:
    name: str
    downloads: Path  # kept after a failure, so that the next try goes on from there
    result: Path
    progress: Progress
    _shown: int = 0

    def _report(self, done: int, size: int) -> None:
        """Of a model's one large file, and only ever forward."""
        if size > _SMALL_FILE and done > self._shown:
            self._shown = done
            self.progress(done, size)

    def fetch(self, repo: str, files: Sequence[str]) -> Path:
        folder = self.downloads / repo.replace("/", "--")
        for name in files:
            if not (folder / name).exists():
                url = hf_hub_url(repo, name, revision=revision_of(repo))
                pin, headers = (known, {}) if (known := pin_of(repo, name)) else _about(url)
                fetch_file(url, folder / name, pin, headers, self._report)
        return folder

    def take(self, repo: str, files: Sequence[str]) -> None:
        folder = self.fetch(repo, files)
        for name in files:
            (folder / name).replace(self.result / Path(name).name)

    def take_if_served(self, repo: str, name: str) -> None:
        try:
            self.take(repo, [name])
        except HfHubHTTPError as error:
            if _status(error) not in _NOT_SERVED:
                raise


def _whisper(job: _Job) -> None:
    if _CONVERTED_HERE.fullmatch(job.name):
        files = ["config.json", "generation_config.json", "preprocessor_config.json"]
        files += ["tokenizer.json", "model.safetensors"]
        convert_whisper(job.fetch(f"openai/whisper-{job.name}", files), job.result)
        return
    usual = f"Systran/faster-whisper-{job.name}".replace("whisper-distil", "distil-whisper")
    repo = _ODD_REPOSITORIES.get(job.name, usual) if job.name in available_models() else job.name
    job.take(repo, ["config.json", "tokenizer.json", "model.bin"])
    for name in ("vocabulary.txt", "vocabulary.json", "preprocessor_config.json"):
        job.take_if_served(repo, name)


def _acoustic(job: _Job) -> None:
    files = ["config.json", "vocab.json", "model.safetensors"]
    convert_wav2vec2(job.fetch(job.name, files), job.result)


def _voice(job: _Job) -> None:
    job.take(VOICES, voice_files(job.name))


def _embedding(job: _Job) -> None:
    job.take(job.name, ["tokenizer.json", "onnx/model.onnx"])


def _roberta(job: _Job) -> None:
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    convert_roberta(job.fetch(job.name, files), job.result)


def _deberta(job: _Job) -> None:
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    convert_deberta(job.fetch(job.name, files), job.result)


_RECIPES = {
    "whisper": _whisper,
    "acoustic": _acoustic,
    "voice": _voice,
    "embedding": _embedding,
    "grammar": _roberta,
    "grader": _deberta,
}


def install(model: Model, progress: Progress) -> None:
    """The model's folder appears whole or not at all."""
    work = model.shelf / f".partial-{model.folder.name}"
    job = _Job(model.name, work / "downloads", work / "result", progress)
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
    if _status(error) in _NOT_SERVED or isinstance(error, HFValidationError):
        if model.is_pinned:
            return f"It was refused (error {_status(error)}). A firewall or a proxy may be blocking huggingface.co."
        return "Hugging Face does not serve it. Check its name in your settings."
    if status := _status(error):
        return f"Hugging Face has a problem now (error {status}). Try again in a while."
    if isinstance(error, WrongFileError):
        return (
            "Something else came in its place, such as the page of a proxy or of a Wi-Fi that wants "
            "you to sign in. Sign in or use another network, and then try again."
        )
    if isinstance(error, ImportError):
        return str(error)
    if proxies := [name for name in os.environ if re.fullmatch("(?i)(https?|all)_proxy", name)]:
        return f"Check your internet connection, and the proxy in {proxies[0]}. Then try again."
    return "Check your internet connection, and try again or run `sayso setup`."
