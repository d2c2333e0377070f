"""A page knows whose it is, and the server holds what was done on it."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fakes import SOUND
from tests.helpers import begin, play, sayso


@pytest.fixture
def client(serve, coach):
    return serve(coach)


def page_of(client, name):
    """Sends what a tab of that person would."""
    profile = client.post("/api/profiles", json={"name": name}).json()

    def send(method, path, params=(), **options):
        return client.request(
            method, f"/api/{path}", params={"person": profile["uid"], **dict(params)}, **options
        )

    send.id = profile["id"]
    return send


def test_a_restore_never_makes_a_page_another_persons(client, make_coach, tmp_path):
    play(begin(old := make_coach(home=tmp_path / "old", profile="Ana")))
    old.ownership.export("backup", tmp_path / "ana.zip")
    tom = page_of(client, "Tom")
    tom("POST", "import", {"name": "ana.zip"}, content=(tmp_path / "ana.zip").read_bytes())
    tom("PATCH", f"profiles/{tom.id}", json={"keep_recordings": True})
    assert tom("DELETE", f"profiles/{tom.id}").is_success
    [ana] = client.get("/api/profiles").json()["profiles"]
    assert (ana["name"], ana["keep_recordings"]) == ("Ana", False)
    assert (
        tom("GET", "home").json()["code"] == "PERSON_GONE"
        and client.get("/api/home").json()["streak"] == 1
    )


def test_a_page_reaches_nothing_of_another_persons(client):
    ana = page_of(client, "Ana")
    ana("POST", "sessions", json={"mode": "read", "text": "My private text. And more."})
    ana("POST", "sessions/1/steps/line-1/recording", content=SOUND.to_wav())
    ben = page_of(client, "Ben")
    refused = [
        ben("GET", "sessions/1"),
        ben("GET", "history/1"),
        ben("POST", "sessions/1/steps/line-2/recording", content=SOUND.to_wav()),
        ben("POST", "turns/1/feedback"),
        ben("GET", "turns/1/audio"),
        ben("DELETE", "turns/1"),
        ben("DELETE", "sessions/1"),
        ben("DELETE", f"profiles/{ana.id}"),
    ]
    assert all(one.status_code == 404 and "another person" in one.text for one in refused)


def test_a_tab_stays_its_persons_when_another_switches(client):
    ana, ben = page_of(client, "Ana"), page_of(client, "Ben")
    ana("PATCH", "settings", json={"speed": 0.8, "strictness": "gentle"})
    assert [page("GET", "settings").json()["speed"] for page in (ana, ben)] == [0.8, 1]
    ana("POST", "sessions", json={"mode": "read", "text": "Hello there."})
    assert [len(page("GET", "history").json()["sessions"]) for page in (ana, ben)] == [1, 0]
    exported = ana("GET", "export/report")
    assert "report: Ana" in exported.text and "-Ana-" in exported.headers["Content-Disposition"]
    assert client.get("/api/home").json()["profile"]["name"] == "Ben"


def test_a_stale_form_puts_back_no_old_value(client):
    ana = page_of(client, "Ana")
    ana("PATCH", "profiles/1", json={"keep_recordings": True, "focus": {"OS": True}})
    ana("PATCH", "profiles/1", json={"keep_recordings": False})
    profile = ana(
        "PATCH", "profiles/1", json={"first_language": "Wolof", "focus": {"HR": True}}
    ).json()
    assert [profile[key] for key in ("keep_recordings", "first_language", "focus_topics")] == [
        False,
        "wolof",
        ["OS", "HR"],
    ]


def test_a_running_server_sees_what_a_command_changes(client):
    page_of(client, "Ana")
    sayso("profile", "Ben")
    sayso("settings", "speed", "0.8")
    assert client.get("/api/home").json()["profile"]["name"] == "Ben"
    assert client.get("/api/settings").json()["speed"] == 0.8
    assert (
        "speed = 1.0"
        in sayso("settings", "speed", env={**os.environ, "SAYSO_PROFILE": "Ana"}).stdout
    )


def test_two_tabs_on_one_step_each_keep_their_own_answer(client, coach):
    play(begin(coach), until="write-1")
    url = "/api/sessions/1/steps/write-1"
    assert [
        client.post(f"{url}/answer", json={"text": text}).json()["turn"]["text"] for text in "AB"
    ] == ["A", "B"]
    client.put(f"{url}/draft", json={"text": "late", "attempt": 2})
    assert client.get("/api/sessions/1?step=write-1").json()["draft"] is None


def test_no_turn_is_dropped_from_a_long_session(client, coach):
    play(begin(coach, "read", text="Hello. " * 45))
    assert len(client.get("/api/sessions/1").json()["turns"]) == 45


def test_a_reload_while_a_take_is_scored_gets_its_result(coach, serve, monkeypatch):
    client, begun, score = serve(coach), threading.Event(), coach.listener.score
    url = f"/api/sessions/{begin(coach, 'read', text='I like tea. It is hot.').id}"

    def slowly(*given):
        begun.set()
        time.sleep(0.5)
        return score(*given)

    monkeypatch.setattr(coach.listener, "score", slowly)
    with ThreadPoolExecutor() as pool:
        pool.submit(client.post, f"{url}/steps/line-1/recording", content=SOUND.to_wav())
        begun.wait()
        assert client.get(url, params={"step": "line-1"}).json()["turn"]["score"]["headline"] == 100
