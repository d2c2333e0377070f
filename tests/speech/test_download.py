"""Downloads, against a hub of our own on loopback."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from coach.core.settings import Settings
from speech.errors import ModelError
from speech.models import download, fetching, pins
from speech.models.shelf import Model, write_receipt

WEIGHTS = bytes(range(256)) * 100_000


def content(path):
    return WEIGHTS if path.endswith((".onnx", ".bin", ".safetensors")) else b"{}"


class Hub(BaseHTTPRequestHandler):
    """It refuses any token. `faults` are what its next large downloads meet, in turn."""

    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.data = content(self.path)
        self.start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.asked.append((self.command, self.path, self.start))
        is_large = self.command == "GET" and self.data is WEIGHTS
        self.fault = self.server.faults.pop(0) if is_large and self.server.faults else None
        status = next((code for part, code in self.server.failing.items() if part in self.path), 0)
        status = 401 if self.headers["Authorization"] else 503 if self.fault == "outage" else status
        if self.fault == "page":
            self.data, self.start = b"<html>Please sign in</html>", 0
        if status:
            self.data, self.start = b"", 0
        self.send_response(status or (206 if self.start else 200))
        self.send_header("ETag", hashlib.sha256(self.data).hexdigest())
        self.send_header("Content-Length", str(len(self.data) - self.start))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        sent = self.data[self.start :][: {"drop": 3_000_001, "stall": 70_001}.get(self.fault)]
        self.wfile.write(sent[::-1] if self.fault == "changed" else sent)
        self.server.sent += len(sent) * (self.data is WEIGHTS)
        time.sleep(self.fault == "stall")


@pytest.fixture
def hub(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked, server.failing, server.handle_error = [], {}, lambda *_: None
    server.faults, server.sent = [], 0
    own = {
        repo: about
        | {
            "files": {
                name: {
                    "bytes": len(content(name)),
                    "sha256": hashlib.sha256(content(name)).hexdigest(),
                }
                for name in about["files"]
            }
        }
        for repo, about in pins.pins().items()
    }
    monkeypatch.setattr(pins, "pins", lambda: own)
    monkeypatch.setattr(fetching, "PAUSES", (0, 0, 0))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT", 0.5)
    monkeypatch.setenv("HF_TOKEN", "stale")
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(
        download,
        "hf_hub_url",
        lambda repo, name, revision: (
            f"http://127.0.0.1:{server.server_port}/{repo}/{revision}/{name}"
        ),
    )
    yield server
    server.shutdown()
    server.server_close()


def quietly(*_):
    pass


def test_an_interrupted_download_leaves_no_model_and_goes_on_where_it_was(hub, tmp_path):
    def interrupt(done, total):
        updates.append(done)
        if done > total / 2:
            raise ConnectionError

    model, updates = Model("embedding", "some/model", tmp_path), []
    with pytest.raises(ModelError, match="internet connection"):
        download.install(model, interrupt)
    with pytest.raises(ModelError, match="sayso setup"):
        model.require()
    download.install(model, lambda done, total: updates.append(done))
    assert hub.asked[-1][2] > 0 and (model.require() / "model.onnx").read_bytes() == WEIGHTS
    assert updates == sorted(updates) and updates[-1] == len(WEIGHTS)


@pytest.mark.parametrize("damage", [WEIGHTS[:3], WEIGHTS[::-1]], ids=["cut", "changed"])
def test_a_damaged_model_is_noticed_and_replaced(hub, tmp_path, damage):
    download.install(model := Model("voice", "en_US-john-medium", tmp_path), quietly)
    (weights := model.folder / "en_US-john-medium.onnx").write_bytes(damage)
    assert not model.is_whole(thorough=True)
    download.install(model, quietly)
    assert weights.read_bytes() == WEIGHTS


def test_whisper_has_one_source_and_an_outage_is_no_refusal(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(
        download, "convert_whisper", lambda source, out: (out / "model.bin").write_text(source.name)
    )
    hub.failing, model = {"safetensors": 503}, Model("whisper", "small", tmp_path)
    with pytest.raises(ModelError, match=r"problem now \(error 503\)"):
        download.install(model, quietly)
    hub.failing = {}
    download.install(model, quietly)
    assert (model.require() / "model.bin").read_text() == "openai--whisper-small"
    assert all("/openai/" in path and "/None/" not in path for _, path, _ in hub.asked)


@pytest.mark.parametrize("name", ["en_US-john-medium", "en_GB-other-low"], ids=["pinned", "not"])
def test_a_bad_connection_costs_no_byte_twice(hub, tmp_path, name):
    hub.faults = ["page", "drop", "stall", "outage", "drop", "page", *["drop"] * 5]
    download.install(model := Model("voice", name, tmp_path), quietly)
    assert (model.require() / f"{name}.onnx").read_bytes() == WEIGHTS
    assert hub.sent == len(WEIGHTS) and not hub.faults


@pytest.mark.parametrize("fault", ["page", "changed"])
def test_a_wrong_file_is_never_installed(hub, tmp_path, fault):
    hub.faults, model = [fault] * 9, Model("voice", "en_US-john-medium", tmp_path)
    with pytest.raises(ModelError, match="Something else came"):
        download.install(model, quietly)
    assert not model.is_whole()
    hub.faults = [fault]
    download.install(model, quietly)
    assert model.is_whole(thorough=True)


def test_a_page_that_was_installed_as_the_voice_is_noticed(hub, tmp_path):
    download.install(model := Model("voice", "en_US-john-medium", tmp_path), quietly)
    (model.folder / "receipt.json").unlink()
    (model.folder / "en_US-john-medium.onnx").write_text("<html>Please sign in</html>")
    write_receipt(model.folder)
    assert not model.is_whole()


def test_every_usual_model_is_pinned():
    names = {one.name for one in Settings(home=".").needed_models if "/" in one.name}
    assert len(names) == 4 and names < set(pins.pins())
