"""What was written against a release, or stored by one, goes on working.

tests/formats/release holds what commit e356010 itself gave: its flags, its OpenAPI file, its JSON,
and a backup of a home with every kind of file.
"""

import json
import shutil

import pytest
from typer.main import get_command

from coach import cli
from coach.web.site import create_site
from content.sounds import LANGUAGES
from tests.fakes import SOUND
from tests.helpers import ROOT, assert_holds, begin, play, sayso, write_manifest

RELEASE = ROOT / "tests/formats/release"
CHANGELOG = (ROOT / "CHANGELOG.md").read_text()


def saved(name):
    """Without the `change` note where it is empty: CHANGELOG.md has its replacement."""
    text = (RELEASE / name).read_text()
    return json.loads(
        text, object_pairs_hook=lambda pairs: dict(one for one in pairs if one != ("change", None))
    )


def fields_in(value, place=""):
    if isinstance(value, dict):
        return {place}.union(*(fields_in(one, f"{place}.{key}") for key, one in value.items()))
    return (
        {place}.union(*(fields_in(one, place) for one in value))
        if isinstance(value, list)
        else {place}
    )


def test_every_command_and_flag_is_still_there():
    root = get_command(cli.app)
    for name, flags in saved("flags.json").items():
        command = root.commands[name] if name else root
        offered = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert set(flags) <= offered, name


def shapes(schema, document, place=""):
    """Each field's path with each type or value that it allows, and whether it is required."""
    if "$ref" in schema:
        return shapes(
            document["components"]["schemas"][schema["$ref"].split("/")[-1]], document, place
        )
    found = {
        (place, str(one))
        for one in schema.get("enum", [schema["const"]] if "const" in schema else [])
    }
    found |= {(place, schema["type"])} if "type" in schema else set()
    found |= {(f"{place}.{name}", "required") for name in schema.get("required", [])}
    inner = [(place, one) for one in schema.get("anyOf", []) + schema.get("oneOf", [])]
    inner += [(f"{place}.{name}", one) for name, one in schema.get("properties", {}).items()]
    inner += [(f"{place}[]", schema["items"])] if "items" in schema else []
    return found.union(*(shapes(one, document, at) for at, one in inner))


def test_every_route_takes_and_gives_what_it_did(coach):
    def sides(document, path, method):
        operation = document["paths"][path][method]
        taken = {
            (one["name"], "required") for one in operation.get("parameters", []) if one["required"]
        }
        taken = taken.union(
            *(
                shapes(one["schema"], document, one["name"])
                for one in operation.get("parameters", [])
            )
        )
        body, reply = (
            shapes(part.get("content", {}).get("application/json", {}).get("schema", {}), document)
            for part in (operation.get("requestBody", {}), operation["responses"]["200"])
        )
        return taken | body, reply

    old, new = saved("openapi.json"), create_site(coach).openapi()
    for path, methods in old["paths"].items():
        for method in (one for one in methods if f"`{one.upper()} {path}`" not in CHANGELOG):
            (took, gave), (takes, gives) = (sides(one, path, method) for one in (old, new))
            needed, needs = (
                {one for one in side if one[1] == "required"} for side in (took, takes)
            )
            # A first language was one of a list, and can now be any.
            listed = {one for one in took | gave if one[1] in LANGUAGES}
            assert not took - needed - listed - takes and not needs - needed, (method, path)
            lost = {one for one in gave - listed - gives if not one[0].endswith(".notes.change")}
            assert not lost, (method, path)


def test_the_commands_json_has_every_field(real, say, tmp_path):
    (take := tmp_path / "a.wav").write_bytes(say("We sank the teacher.").to_wav())
    row = {
        "question": "Why test?",
        "key_points": ["It finds bugs", "It is a record"],
        "answer": "It finds bugs.",
    }
    for name, command in {
        "score": ["score", take, "--text", "We thank the teacher.", "--json"],
        "check": ["check", "I like tea.", "--json"],
        "grade": ["grade", "--manifest", write_manifest(tmp_path / "g.jsonl", [row])],
    }.items():
        assert not fields_in(saved("printed.json")[name]) - fields_in(
            json.loads(sayso(*command).stdout)
        )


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
