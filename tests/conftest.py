import os
import threading

import httpx
import pytest
import uvicorn
from hypothesis import settings as hypothesis_settings

from coach.app import App
from coach.core.dictionary import lexicon as load_lexicon
from coach.core.settings import Settings
from coach.web.server import listen
from coach.web.site import create_site
from content.idioms import load_idioms
from tests.fakes import Clock, FakeApp, FakeOllama
from tests.fetch import SHELF
from tests.helpers import signed

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TEST_FORBID_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty home, no tutor, and none of the developer's settings."""
    for name in [name for name in os.environ if name.startswith(("SAYSO_", "OLLAMA_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SAYSO_MODELS", str(SHELF))
    monkeypatch.setenv("SAYSO_TUTOR_MODEL", "none")
    monkeypatch.setenv("SAYSO_THREADS", "1")  # two tests run side by side, on a core each
    return tmp_path / "home"


@pytest.fixture(scope="session")
def lexicon():
    return load_lexicon()


@pytest.fixture(scope="session")
def real(tmp_path_factory):
    """The real models, loaded once."""
    settings = Settings(
        home=tmp_path_factory.mktemp("real"), models=SHELF, tutor_model="none", threads=1
    )
    if not all(model.is_whole() for model in settings.needed_models):
        pytest.skip("needs the models: run scripts/test.py")
    return App(**dict(settings))


@pytest.fixture(scope="session")
def say(real):
    return lambda text: real.narrator.line(text).resampled()


@pytest.fixture(scope="session")
def lesson_takes(real, tmp_path_factory):
    """The first lesson's eleven recordings. In the second, "soup" is said as "salad"."""
    idiom, folder = load_idioms()[0], tmp_path_factory.mktemp("takes")
    lines = [idiom.idiom, *idiom.examples] * 2 + list(idiom.examples)
    lines[1] = lines[1].replace("soup", "salad")
    for number, line in enumerate(lines):
        (folder / f"{number:02}.wav").write_bytes(real.narrator.line(line).to_wav())
    return folder


@pytest.fixture
def ollama(monkeypatch):
    server = FakeOllama()
    monkeypatch.setenv("OLLAMA_HOST", server.host)
    monkeypatch.setenv("SAYSO_TUTOR_MODEL", "fake")
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def make_coach(clock):
    made = []

    def make(listener=None, **flags):
        made.append(FakeApp(clock, listener, **flags))
        return made[-1]

    yield make
    for coach in made:
        for pool in (coach.lookahead.for_speech, coach.lookahead.for_tutor):
            pool.shutdown(cancel_futures=True)


@pytest.fixture
def coach(make_coach):
    return make_coach()


@pytest.fixture
def tutored(ollama, make_coach):
    return make_coach()


@pytest.fixture
def alone(make_coach, real):
    """With the built-in coach and no tutor, as most people run it."""
    return make_coach(built_in=real.built_in)


@pytest.fixture
def helped(ollama, make_coach, real):
    return make_coach(built_in=real.built_in)


@pytest.fixture
def serve():
    """Starts the real server on a coach, and gives a client for it. `client.stop()` ends it."""
    clients = []

    def start(coach, port=0):
        listener = listen(port)
        client = httpx.Client(
            base_url=f"http://127.0.0.1:{listener.getsockname()[1]}",
            trust_env=False,
            timeout=120,
            headers=signed(coach),
        )
        server = uvicorn.Server(
            uvicorn.Config(create_site(coach), log_level="warning", timeout_graceful_shutdown=2)
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()

        def stop():
            server.should_exit = True
            thread.join()

        client.stop = stop
        clients.append(client)
        return client

    yield start
    for client in clients:
        client.close()
        client.stop()
