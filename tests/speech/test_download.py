"""Downloads, against a hub of our own on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from coach.core.settings import Settings
from speech.errors import ModelError
from speech.models import download
from speech.models.shelf import Model

WEIGHTS = bytes(range(256)) * 100_000


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.data = WEIGHTS if self.path.endswith((".onnx", ".bin")) else b"{}"
        self.start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.asked.append((self.command, self.path, self.start))
        status = next((code for part, code in self.server.failing.items() if part in self.path), 0)
        self.send_response(status or (206 if self.start else 200))
        self.send_header("ETag", hashlib.sha256(self.data).hexdigest())
        self.send_header("Content-Length", str(len(self.data) - self.start))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.data[self.start :])


@pytest.fixture
def hub(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked, server.failing, server.handle_error = [], {}, lambda *_: None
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


def test_the_ready_converted_whisper_is_tried_first_and_an_outage_is_no_refusal(
    hub, tmp_path, monkeypatch
):
    monkeypatch.setattr(
        download, "convert_whisper", lambda source, out: (out / "model.bin").write_text(source.name)
    )
    hub.failing, model = {"Systran": 503}, Model("whisper", "small", tmp_path)
    with pytest.raises(ModelError, match=r"problem now \(error 503\)"):
        download.install(model, quietly)
    assert not any("openai" in path for _, path, _ in hub.asked)
    hub.failing = {"Systran": 404}
    download.install(model, quietly)
    assert (model.require() / "model.bin").read_text() == "openai--whisper-small"
    assert not any("/None/" in path for _, path, _ in hub.asked)


def test_every_usual_model_is_pinned():
    names = {one.name for one in Settings(home=".").needed_models if "/" in one.name}
    assert len(names) == 4 and names < set(download.REVISIONS)
