import json
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from coach.store import turns
from tests.fakes import SILENCE, SOUND
from tests.helpers import ROOT, begin, play


@pytest.fixture
def client(serve, coach):
    return serve(coach)


def test_the_page_has_a_strict_policy_and_no_cdn_docs(client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert [client.get(path).status_code for path in ("/docs", "/redoc", "/%2e%2e/app.py")] == [
        404
    ] * 3


def test_no_script_can_turn_text_into_markup():
    scripts = [path.read_text() for path in (ROOT / "coach/web/static").rglob("*.js")]
    assert scripts and not any(
        word in text
        for text in scripts
        for word in ("innerHTML", "outerHTML", "insertAdjacentHTML", "http://1", "https:")
    )


def test_the_openapi_file_is_current(client):
    saved = json.loads((ROOT / "docs/openapi.json").read_text())
    assert client.get("/api/openapi.json").json() == saved, "see docs/development.md"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.invalid"},
        {"Host": "127.0.0.1.evil.invalid"},
        {"Origin": "http://evil.invalid"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_foreign_requests_are_refused(client, headers):
    assert client.post("/api/profiles", json={"name": "Eve"}, headers=headers).status_code == 403
    assert client.get("/api/progress", headers=headers).status_code == 403


def test_oversized_uploads_are_refused_before_they_are_read(client):
    with socket.create_connection(("127.0.0.1", client.base_url.port), timeout=10) as raw:
        raw.sendall(
            b"POST /api/score?text=hi HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 999999999\r\n\r\n"
        )
        assert raw.recv(200).startswith(b"HTTP/1.1 413")
    unstated = (b" " * 2**16 for _ in range(17))
    assert (
        client.post(
            "/api/profiles", content=unstated, headers={"Content-Type": "application/json"}
        ).status_code
        == 413
    )


def test_faults_have_a_code_and_a_fix(client):
    replies = [
        client.post("/api/sessions", json={"mode": "talk"}),
        client.get("/api/sessions/99"),
        client.post("/api/score?text=hi", content=b"not sound"),
        client.patch("/api/settings", json={"speed": 9}),
        client.patch("/api/settings", json={"allow_remote_tutor": True}),
    ]
    assert [(one.status_code, one.json()["code"]) for one in replies] == [
        (503, "MODEL_UNAVAILABLE"),
        (404, "NOT_FOUND"),
        (422, "BAD_AUDIO"),
        (422, "INVALID"),
        (422, "INVALID"),
    ]
    tutor = client.get("/api/health").json()["parts"][-1]
    assert not tutor["ok"] and "sayso setup" in tutor["detail"]


def test_a_lesson_begun_in_the_terminal_goes_on_here(serve, tutored):
    play(begin(tutored), until="try2-1")
    client = serve(tutored)
    view = client.post("/api/sessions", json={"mode": "lesson"}).json()
    url = f"/api/sessions/{view['id']}/steps/{view['step']['key']}/recording"
    assert client.post(url, content=SILENCE.to_wav()).json()["status"] == "no_speech"
    tutored.listener.wrong = {"cake"}
    first, again = (
        client.post(url, content=SOUND.to_wav(), headers={"Idempotency-Key": "a"}).json()
        for _ in range(2)
    )
    assert first == again and first["turn"]["notes"]["comparison"]["points"] < 0
    stream = client.post(f"/api/turns/{first['turn']['id']}/feedback")
    assert stream.headers["content-type"].startswith("text/event-stream")
    assert '"source":"tutor"' in stream.text and stream.text.endswith("event: done\ndata: {}\n\n")


def test_twenty_uploads_and_a_terminal_store_one_row_an_attempt(client, coach, make_coach):
    terminal = begin(make_coach(), "read", text="One line. Another line.")
    url = f"/api/sessions/{terminal.id}/steps/line-1/recording"

    def upload(number, **query):
        if number % 7 == 6:
            return terminal.read_aloud("line-1", SOUND, **query).id
        return client.post(
            url,
            content=SOUND.to_wav(),
            params=query,
            headers={"Idempotency-Key": f"{query}{number}"},
        ).json()["turn"]["id"]

    with ThreadPoolExecutor(23) as pool:
        same = set(pool.map(lambda number: upload(number, attempt=1), range(23)))
        retries = set(pool.map(upload, range(23)))
    with coach.database.read() as db:
        assert [turn.attempt for turn in turns.of_session(db, terminal.id)] == list(range(1, 25))
    assert (len(same), len(retries)) == (1, 23)


def test_health_answers_during_a_scoring(client, coach):
    began, release, score = Event(), Event(), coach.listener.score
    coach.listener.score = lambda *given: began.set() or (release.wait(30) and score(*given))
    with ThreadPoolExecutor() as pool:
        scoring = pool.submit(client.post, "/api/score?text=hi", content=SOUND.to_wav())
        assert began.wait(30) and client.get("/api/health").is_success and not scoring.done()
        release.set()
    assert scoring.result().json()["status"] == "scored"


@pytest.mark.parametrize(("takes", "pauses"), [(None, 1), (1, 1), (2, 3)])
def test_an_answer_said_in_several_takes_has_one_delivery(client, coach, takes, pauses):
    take = {"seconds": 3, "words": 4, "words_per_minute": 80, "pauses": 1, "fillers": 0}
    body = {"text": "A stack.", "delivery": [take] * takes if takes else take}
    play(begin(coach), until="write-1")
    turn = client.post("/api/sessions/1/steps/write-1/answer", json=body).json()["turn"]
    assert turn["delivery"] == {
        **take,
        "seconds": 3 * (takes or 1),
        "words": 4 * (takes or 1),
        "pauses": pauses,
    }
