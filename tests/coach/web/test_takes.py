import numpy as np
import pytest
from starlette.testclient import TestClient

from coach.audio.take import Limits, Take
from coach.web.site import create_site
from tests.helpers import begin, signed

READING = "ws://127.0.0.1/api/takes/reading?rate=16000&words=6"


def events_until_the_result(socket, samples):
    for at in range(0, len(samples), 1600):
        socket.send_bytes(samples[at : at + 1600].tobytes())
        level = socket.receive_json()
        if not level["listening"]:
            break
    socket.send_text("end")
    return socket.receive_json()


def test_the_stream_gives_the_take_that_the_terminal_would(coach, say):
    samples = np.pad(say("This is a piece of cake.").samples, (3000, 64_000))
    take = Take(Limits.for_reading(6, coach.settings.silence_seconds))
    take.feed(samples)
    with TestClient(create_site(coach), headers=signed(coach)).websocket_connect(READING) as socket:
        assert events_until_the_result(socket, samples) == {
            "event": "recorded",
            "heard_speech": True,
            "result": None,
        }
        assert take.is_over and socket.receive_bytes() == take.finish().to_wav()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"abc", "float32"),
        (np.float32("nan").tobytes(), "finite"),
        (bytes(4 * 16_000 * 11), "Unmute"),
    ],
    ids=["cut", "nan", "zeros"],
)
def test_bad_samples_get_their_fix(coach, data, message):
    with TestClient(create_site(coach), headers=signed(coach)).websocket_connect(READING) as socket:
        socket.send_bytes(data)
        while (event := socket.receive_json())["event"] == "level":
            pass
    assert message in event["message"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 101),
        ({"Authorization": ""}, 401),
        ({"Origin": "http://evil.invalid"}, 403),
        ({"Host": "evil.invalid"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_the_guard_covers_the_stream(coach, serve, headers, status):
    upgrade = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    }
    path = READING.removeprefix("ws://127.0.0.1")
    with serve(coach).stream("GET", path, headers=upgrade | headers) as reply:
        assert reply.status_code == status


def test_the_socket_saves_its_turn_once_and_a_dropped_take_not_at_all(coach, say):
    session = begin(coach, "read", text="I like tea. It is hot.")
    client = TestClient(create_site(coach), headers=signed(coach))
    url, samples = f"{READING}&session={session.id}&step=line-1&key=a", say("I like tea.").samples
    with client.websocket_connect(url) as socket:
        socket.send_bytes(samples.tobytes())
        socket.receive_json()
    assert not session.attempts()
    for _ in range(2):  # as after a lost connection
        with client.websocket_connect(url) as socket:
            saved = events_until_the_result(socket, samples)["result"]["turn"]
        assert [one.id for one in session.attempts()] == [saved["id"]]
