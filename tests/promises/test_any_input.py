"""No file and no request gives a traceback. Both fuzzers are seeded and quick."""

import io
import json
import zipfile
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

from coach.transfer.documents import document_text
from scoring.errors import SaysoError
from tests.helpers import CASES, ROOT, begin, play, sayso, signed

FILES = [*sorted((CASES / "files").iterdir()), ROOT / "tests/formats/release/backup.zip"]
SCRAPS = [
    b'"',
    b",",
    b"\t",
    b"\n",
    b"\0",
    b"\xff",
    b"[",
    b"<",
    b"#",
    b"/",
    b"(",
    b"9" * 30,
    b"",
    b"{",
    b"&#0;",
]
QUICK = settings(max_examples=400, suppress_health_check=list(HealthCheck))


@QUICK
@given(
    st.sampled_from(FILES),
    st.lists(st.tuples(st.floats(0, 1), st.sampled_from(SCRAPS)), max_size=4),
    st.sampled_from(["", ".json", ".md", ".html", ".txt"]),
)
def test_a_damaged_file_is_read_or_refused(coach, tmp_path, path, changes, ending):
    data = path.read_bytes()
    for share, scrap in changes:
        at = int(share * len(data))
        data = data[:at] + scrap + data[at + 1 :]
    (tmp_path / "file").write_bytes(data)
    with suppress(SaysoError):
        assert isinstance(document_text(data, path.name + ending), str)
    with suppress(SaysoError):
        assert coach.ownership.import_file(
            tmp_path / "file", path.name + ending, preview=True
        ).message


def test_a_zip_with_a_corrupt_name(coach, tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("sayso.db", "")
        archive.writestr("idioms/é.json", "[]")
    (tmp_path / "a.zip").write_bytes(packed.getvalue().replace("é".encode(), b"\xff\xfe"))
    with pytest.raises(SaysoError, match="damaged"):
        coach.ownership.import_file(tmp_path / "a.zip", "a.zip")


def test_an_unknown_users_folder_is_a_wrong_setting():
    assert "whole path" in sayso("settings", "models", "~nobody9/m", status=1).stderr


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("sessions/1/steps/write-1/answer", r'{"text": "a \ud800"}'),
        ("sessions", r'{"mode": "lesson", "idiom": "\ud800"}'),
        ("sessions", r'{"mode": "\ud800"}'),
        ("profiles", r'{"name": "\ud800"}'),
        ("turns/1/dispute", '{"word": %s}' % ("9" * 5000)),
        (
            "sessions/1/steps/write-1/answer",
            '{"text": "Hi", "delivery": [{"seconds": 1e-320, "words": 9, "words_per_minute": 1, "pauses": 0, "fillers": 0}]}',
        ),
    ],
    ids=range(6),
)
def test_odd_json_is_no_server_error(serve, coach, path, body):
    play(begin(coach), until="write-1")
    reply = serve(coach).post(
        f"/api/{path}", content=body, headers={"Content-Type": "application/json"}
    )
    assert reply.status_code < 500 and reply.json()


@pytest.fixture
def api(serve, coach, monkeypatch, tmp_path):
    play(begin(coach), until="write-1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    client = serve(coach)
    # Python's own regular expressions lack Unicode classes.
    schema = schemathesis.openapi.from_dict(
        json.loads(client.get("/api/openapi.json").text.replace(r"\\P{Cc}", "."))
    )
    schema.config.update(base_url=str(client.base_url), headers=signed(coach))
    return schema


@pytest.mark.slow
def test_no_request_is_a_server_error(api):
    """Set-up, the shortcut, the tutor's address and the voice reach beyond the home, or are slow."""
    operations = [
        one.ok()
        for one in api.exclude(path_regex="setup|shortcut|/speech|/export").get_all_operations()
    ]
    assert len(operations) > 30
    # Deleting comes last, so that the rest have something to work on.
    for operation in sorted(operations, key=lambda one: one.method.lower() == "delete"):

        @settings(QUICK, max_examples=12)
        @given(operation.as_strategy(), st.booleans())
        def holds(case, is_real):
            if is_real:
                case.query = {
                    name: one for name, one in (case.query or {}).items() if name != "person"
                }
                real = {"session_id": 1, "turn_id": 2, "profile_id": 1, "step": "write-1"}
                case.path_parameters = {
                    name: real.get(name, one) for name, one in (case.path_parameters or {}).items()
                }
            response = case.call()
            assert response.status_code != 401
            if response.status_code != 503:  # that is a missing tutor or model
                case.validate_response(response, checks=[not_a_server_error])

        holds()
