"""Fetch models from Hugging Face. Only set-up imports this module."""

import errno
import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faster_whisper import available_models
from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from tqdm import tqdm

from speech.errors import ModelError
from speech.models.convert_deberta import convert_deberta
from speech.models.convert_roberta import convert_roberta
from speech.models.convert_wav2vec2 import convert_wav2vec2
from speech.models.convert_whisper import convert_whisper
from speech.models.shelf import Model, sha256, write_receipt

Progress = Callable[[int, int], None]  # bytes done and in all

_SMALL_FILE, _SHA256_DIGITS = 10_000_000, 64
_NOT_SERVED = (401, 403, 404)  # any other status is an outage
# The weights are fitted to these very bytes. A model that the user names follows its branch.
REVISIONS = {
    "Systran/faster-whisper-small": "536b0662742c02347bc0e980a01041f333bce120",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "facebook/wav2vec2-base-960h": "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "cross-encoder/nli-deberta-v3-small": "fa2804872c3b4bd748f38c0185cc85775361e735",
}
# The ready-converted Whisper models whose repositories are not named after them.
_ODD_REPOSITORIES = {
    "large": "Systran/faster-whisper-large-v3",
    "distil-large-v3.5": "distil-whisper/distil-large-v3.5-ct2",
    **dict.fromkeys(("turbo", "large-v3-turbo"), "mobiuslabsgmbh/faster-whisper-large-v3-turbo"),
}


def _status(error: Exception) -> int | None:
    return error.response.status_code if isinstance(error, HfHubHTTPError) else None


def _resume(url: str, path: Path, progress: Progress) -> None:
    """The hub's own `hf_hub_download` throws away what it has of a file when it fails."""
    about = get_hf_file_metadata(url)
    size, etag = about.size or 0, re.sub(r"\W", "", about.etag or "")
    part = path.with_name(f"{path.name}.{etag}")  # so a changed file is never joined to the old
    part.parent.mkdir(parents=True, exist_ok=True)

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float = 1) -> None:
            progress(out.tell(), size)

    with part.open("ab") as out:
        http_get(
            url,
            out,
            resume_size=out.tell(),
            headers=build_hf_headers(),
            expected_size=about.size,
            tqdm_class=Bar,
        )
    progress(size, size)
    if len(etag) == _SHA256_DIGITS and sha256(part) != etag:
        part.unlink()
        raise ConnectionError("the file was changed on its way")
    part.replace(path)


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
                url = hf_hub_url(repo, name, revision=REVISIONS.get(repo))
                _resume(url, folder / name, self._report)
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
    is_named = job.name in available_models()
    usual = f"Systran/faster-whisper-{job.name}".replace("whisper-distil", "distil-whisper")
    repo = _ODD_REPOSITORIES.get(job.name, usual) if is_named else job.name
    try:
        job.take(repo, ["config.json", "tokenizer.json", "model.bin"])
    except HfHubHTTPError as error:
        if not is_named or _status(error) not in _NOT_SERVED:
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
        return "Hugging Face does not serve it. Check its name in your settings."
    if status := _status(error):
        return f"Hugging Face has a problem now (error {status}). Try again in a while."
    if isinstance(error, ImportError):
        return str(error)
    if proxies := [name for name in os.environ if re.fullmatch("(?i)(https?|all)_proxy", name)]:
        return f"Check your internet connection, and the proxy in {proxies[0]}. Then try again."
    return "Check your internet connection, and try again or run `sayso setup`."
