"""Set-up: the only code that downloads anything."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from functools import partial

from coach.errors import TutorError
from coach.wiring import Coach
from speech.download import install

Progress = Callable[[str, int, int], None]  # what, bytes done, bytes in all

_START_SECONDS = 15


def fetch_models(coach: Coach, progress: Progress) -> None:
    """Whole models are left alone; missing or damaged ones are fetched."""
    for model in coach.settings.needed_models:
        progress(model.title, 0, 0)
        if not model.is_whole(thorough=True):
            install(model, partial(progress, model.title))
        progress(model.title, 1, 1)


def _answers(coach: Coach) -> bool:
    try:
        coach.tutor.installed_models()
    except TutorError:
        return False
    return True


def start_ollama(coach: Coach) -> bool:
    """Whether a server is running now. An installed one is started, with its cloud features off."""
    if coach.tutor.is_off:
        return False
    if _answers(coach):
        return True
    if not (program := shutil.which("ollama")) or not coach.tutor.is_local:
        return False
    server = subprocess.Popen(
        [program, "serve"],
        env={**os.environ, "OLLAMA_NO_CLOUD": "1", "OLLAMA_HOST": str(coach.tutor.url)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline and server.poll() is None:
        if _answers(coach):
            return True
        time.sleep(0.2)
    return False


def fetch_tutor(coach: Coach, progress: Progress) -> None:
    start_ollama(coach)
    if coach.tutor.is_off:
        coach.tutor.require()
    coach.tutor.pull(partial(progress, f"The tutor ({coach.tutor.model})"))
    coach.tutor.problem(fresh=True)
