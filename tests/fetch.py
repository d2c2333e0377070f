"""Download what the tests need, so that the tests themselves never touch the network."""

import os
import shutil
from pathlib import Path

from huggingface_hub import snapshot_download

from coach.core.settings import Settings
from speech.models.download import install
from speech.models.shelf import Model

SHELF = Path(os.environ.get("SAYSO_MODELS") or Settings(home=".").models)
SMALL_TUTOR = SHELF.parent / "test-tutor"
TINY_WHISPER = Model("whisper", "tiny", SHELF)
# The default voice cannot be made to say every sound that it is given.
SECOND_VOICE = Model("voice", "en_US-bryce-medium", SHELF)

if __name__ == "__main__":
    for model in (*Settings(home=".", models=SHELF).needed_models, TINY_WHISPER, SECOND_VOICE):
        if not model.is_whole():
            print(f"Fetching: {model.title}", flush=True)
            install(model, lambda *_: None)
    if shutil.which("ollama") and not (SMALL_TUTOR / "model.safetensors").exists():
        files = ["config.json", "tokenizer*.json", "special_tokens_map.json", "model.safetensors"]
        snapshot_download(
            "HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files, local_dir=SMALL_TUTOR
        )
