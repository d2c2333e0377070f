"""Whether Ollama is there, and which Gemma fits this computer."""

import shutil
from typing import Literal

import psutil
from pydantic import BaseModel

from coach.core.errors import TutorError
from coach.tutor.client import Tutor


class Gemma(BaseModel, frozen=True):
    name: str
    download_gb: float
    least_memory_gb: float  # for the model, Sayso's own 2 GB, a browser and the system


GEMMAS = (
    Gemma(name="gemma4:e2b", download_gb=4.6, least_memory_gb=11),
    Gemma(name="gemma3:4b", download_gb=3.3, least_memory_gb=10),
    Gemma(name="gemma3:1b", download_gb=0.8, least_memory_gb=6),
)


class TutorChoice(BaseModel, frozen=True):
    ollama: Literal["running", "installed", "missing"]
    models: list[str]
    memory_gb: float
    recommended: Gemma | None  # None where even the smallest would not fit


def tutor_choice(tutor: Tutor) -> TutorChoice:
    state: Literal["running", "installed", "missing"] = "running"
    try:
        models = tutor.installed_models()
    except TutorError:
        models, state = [], "installed" if shutil.which("ollama") else "missing"
    memory = round(psutil.virtual_memory().total / 2**30, 1)
    fitting = next((one for one in GEMMAS if one.least_memory_gb <= memory), None)
    return TutorChoice(ollama=state, models=models, memory_gb=memory, recommended=fitting)
