"""What was written against a release, or stored by one, goes on working.

tests/formats/release holds a backup that commit e356010 made of a home with every kind of file,
and its replies about that home. backup-4.zip is one that commit b1a17cb made.
"""

import json
import re
import shutil

import pytest
from typer.main import get_command

from coach import cli
from coach.web.site import create_site
from tests.fakes import SOUND
from tests.helpers import ROOT, assert_holds, begin, do_step, play, sayso, write_manifest

RELEASE = ROOT / "tests/formats/release"
DOCS = ROOT / "docs"
PAGES = [one.read_text() for one in (ROOT / "README.md", *DOCS.glob("*.md"))]


def saved(name):
    """Without the `change` note where it is empty: CHANGELOG.md has its replacement."""
    text = (RELEASE / name).read_text()
    return json.loads(
        text, object_pairs_hook=lambda pairs: dict(one for one in pairs if one != ("change", None))
    )


def in_backticks(text):
    return re.findall(r"`([^`\n]+)`", text)


def test_every_command_and_flag_in_the_docs_is_there():
    root = get_command(cli.app)
    table = (DOCS / "commands.md").read_text().split("\n\n")[2]
    shown = [one for row in table.splitlines()[2:] for one in in_backticks(row.split(" | ")[0])]
    shown += [one for page in PAGES for one in in_backticks(page) if one.startswith("sayso ")]
    lines = [one.removeprefix("sayso").split() for one in shown if "COMMAND" not in one]
    assert len(lines) > 50
    for name, *rest in (words for words in lines if words and words[0].isalpha()):
        command = root.commands[name]
        command = getattr(command, "commands", {}).get("".join(rest[:1]), command)
        offered = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert {*re.findall(r"--[a-z-]+", " ".join(rest))} <= offered | {"--help"}, name


def test_every_route_in_the_docs_is_there(coach):
    def shape(path):
        return re.sub(r"{\w+}", "{}", path)

    routes = {
        (method.upper(), shape(path))
        for path, methods in create_site(coach).openapi()["paths"].items()
        for method in methods
    }
    shown = re.findall(
        r"`(GET|POST|PUT|PATCH|DELETE) (/api/[^`? ]+)", (DOCS / "web.md").read_text()
    )
    assert len(shown) > 10 and {(method, shape(path)) for method, path in shown} <= routes


def test_a_program_that_follows_the_docs_does_a_lesson(coach, serve):
    client = serve(coach)
    view = client.post("/api/sessions", json={"mode": "lesson", "short": True}).json()
    while (step := view["step"])["kind"] != "summary":
        route, body = {
            "present": ("action", {"json": {"action": "seen"}}),
            "repeat": ("recording", {"content": SOUND.to_wav()}),
            "respond": ("answer", {"json": {"text": "It was a piece of cake."}}),
        }[step["kind"]]
        saved = client.post(f"/api/sessions/{view['id']}/steps/{step['key']}/{route}", **body)
        client.post(f"/api/turns/{saved.json()['turn']['id']}/feedback").raise_for_status()
        view = client.get(f"/api/sessions/{view['id']}").json()
    assert step["summary"]["score"] == 100


@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("score", {"audio": "a.wav", "text": "We thank the teacher."}),
        ("check", {"text": "She go home.", "idiom": "hit the hay"}),
        ("grade", {"question": "Why test?", "key_points": ["It finds bugs"], "answer": "Bugs."}),
    ],
)
def test_a_manifests_result_has_the_fields_that_the_docs_name(real, say, tmp_path, command, row):
    (tmp_path / "a.wav").write_bytes(say("We sank the teacher.").to_wav())
    result = json.loads(
        sayso(command, "--manifest", write_manifest(tmp_path / "m.jsonl", [row])).stdout
    )
    rows = (DOCS / "commands.md").read_text().splitlines()
    shown = next(one for one in rows if one.startswith(f"| `{command}` | `")).split(" | ")[2]
    assert {*in_backticks(re.sub(r"\(.*?\)", "", shown))} <= result.keys()


@pytest.mark.parametrize("way", ["home", "backup"])
def test_a_released_home_and_its_backup_open_whole(way, home, make_coach, serve):
    if way == "home":
        shutil.unpack_archive(RELEASE / "backup.zip", home)
    else:
        make_coach().ownership.import_file(RELEASE / "backup.zip", "backup.zip")
    coach = make_coach()
    client, coach.listener.wrong = serve(coach), {"cake"}
    for path, reply in saved("replies.json").items():
        assert_holds(client.get(path).json(), reply, path)
    assert coach.settings.speed == 0.9 and coach.library.idioms()[0].idiom == "hit the hay"
    assert "Bank" in [one.title for one in coach.library.scenarios().values()]
    assert coach.tutor.instructions("hint")["content"].startswith("You are a pirate.")
    assert client.get("/api/turns/2/audio").content == SOUND.to_wav()
    assert all(one.status != "different" for one in coach.rescore(None))
    drill, review = (begin(coach, "review", **wanted) for wanted in ({"sound": "th"}, {}))
    assert drill.id == 6 and review.id == 4 and play(drill) and play(review)


@pytest.mark.parametrize("way", ["home", "backup"])
def test_a_home_of_format_4_goes_on_where_it_was(way, home, make_coach, real):
    if way == "home":
        shutil.unpack_archive(RELEASE / "backup-4.zip", home)
    else:
        make_coach().ownership.import_file(RELEASE / "backup-4.zip", "backup.zip")
    coach = make_coach(built_in=real.built_in)
    assert (coach.settings.speed, coach.library.idioms()[0].idiom) == (0.9, "run late")
    assert "pain" in coach.library.scenarios() and coach.reports.kept_recording(
        coach.engine.turn(2)
    )
    lesson, talk, interview, unfinished, today = map(coach.engine.session, range(1, 6))
    assert all(one.step().summary.score == one.record.score for one in (lesson, interview))
    assert (talk.step().kind, today.step().kind) == ("summary", "part")
    do_step(unfinished, lambda step: "It started on Monday.")
    assert 1 in unfinished.step().met
