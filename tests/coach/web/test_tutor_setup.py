from types import SimpleNamespace

import pytest

from coach.core.errors import TutorError
from coach.tutor.client import Tutor


@pytest.mark.parametrize(
    ("gigabytes", "name"), [(15.5, "gemma4:e2b"), (7.6, "gemma3:1b"), (3.8, None)]
)
def test_the_recommended_model_fits_the_memory(serve, tutored, monkeypatch, gigabytes, name):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gigabytes * 2**30))
    choice = serve(tutored).get("/api/tutor").json()
    assert (choice["ollama"], choice["models"]) == ("running", ["fake:latest"])
    assert (choice["recommended"] or {}).get("name") == name


def test_a_pull_can_be_cancelled_outlasts_the_chats_timeout_and_switches(serve, ollama, make_coach):
    client, ollama.delay = serve(make_coach(tutor_timeout=0.3)), 1
    with client.stream("POST", "/api/setup/tutor?model=gemma3:1b") as reply:
        lines = reply.iter_lines()
        assert next(lines) == "event: progress"
        client.delete("/api/setup/tutor")
        assert "was stopped" in "".join(lines)
    assert client.get("/api/settings").json()["tutor_model"] == "fake"
    events = client.post("/api/setup/tutor?model=gemma3:1b").text
    assert "event: done" in events and '"done":1,' not in events
    assert client.get("/api/health").json()["parts"][-1]["detail"] == "gemma3:1b"


def test_an_old_ollama_is_named(ollama, tmp_path):
    ollama.version, ollama.models = "0.20.7", [{"model": "gemma4:e2b"}]
    assert "0.21.1 or newer" in Tutor("gemma4:e2b", ollama.host, False, 5, tmp_path).problem()


@pytest.mark.parametrize(
    ("refusal", "advice"),
    [
        ("pull model manifest: 412: \nThis model requires a newer version of Ollama.", "Update it"),
        ("pull model manifest: file does not exist", "Check its name"),
        ("write blobs/sha256-1-partial: no space left on device", "Free some space"),
        ("max retries exceeded: unexpected EOF", "goes on from where it stopped"),
    ],
)
def test_a_failed_pull_is_explained_and_no_restart_is_advised(ollama, tmp_path, refusal, advice):
    ollama.version, ollama.fault = "0.20.7", refusal
    with pytest.raises(TutorError, match=advice) as failure:
        Tutor("gemma4:e2b", ollama.host, False, 5, tmp_path).pull(lambda *_: None)
    assert "restart" not in str(failure.value).lower()
