"""Set-up: the only code that downloads anything."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial

from coach.core.errors import TutorError
from coach.tutor.client import Tutor
from speech.models.download import install
from speech.models.shelf import Model

Progress = Callable[[str, int, int], None]  # what, bytes done, bytes in all

_START_SECONDS = 15
_NO_WINDOW, _NEW_GROUP = 0x8000000, 0x200  # subprocess names these only on Windows


def fetch_models(models: Iterable[Model], progress: Progress) -> None:
    """Whole models are left alone; missing or damaged ones are fetched."""
    for model in models:
        progress(model.title, 0, 0)
        if not model.is_whole(thorough=True):
            install(model, partial(progress, model.title))
        progress(model.title, 1, 1)


def _answers(tutor: Tutor) -> bool:
    try:
        tutor.installed_models()
    except TutorError:
        return False
    return True


def start_ollama(tutor: Tutor) -> bool:
    """Whether a server is running now. An installed one is started, with its cloud features off."""
    if tutor.is_off:
        return False
    if _answers(tutor):
        return True
    if not (program := shutil.which("ollama")) or not tutor.is_local:
        return False
    server = subprocess.Popen(
        [program, "serve"],
        # Without NOPRUNE, a server that starts throws away a model that has half come.
        env={
            **os.environ,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_NOPRUNE": "1",
            "OLLAMA_HOST": str(tutor.url),
        },
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Either way, it outlives the console that started it.
        start_new_session=True,
        creationflags=_NO_WINDOW | _NEW_GROUP if sys.platform == "win32" else 0,
    )
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline and server.poll() is None:
        if _answers(tutor):
            return True
        time.sleep(0.2)
    return False


def fetch_tutor(tutor: Tutor, progress: Progress) -> None:
    start_ollama(tutor)
    if tutor.is_off:
        tutor.require()
    tutor.pull(partial(progress, f"The tutor ({tutor.model})"))
    tutor.problem(fresh=True)
