"""What many tests do."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.fakes import SOUND
from tests.fetch import SMALL_TUTOR

ROOT = Path(__file__).parent.parent
TOOLS = ROOT / "tests" / "tools"
CASES = ROOT / "tests" / "cases"
SHARED = ROOT.parent / "shared" / "data"
SAYSO = [sys.executable, "-P", "-m", "coach"]
SENTENCES = "The exam was a piece of cake.\nShe go home after a piece of cake.\nI like tea.\n"


def need(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"needs {', '.join(missing)}")


def need_shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return SHARED / name


def sayso(*arguments, stdin="", status=0, program=SAYSO, **options):
    """Runs the real command in a process of its own."""
    command = [*program, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, timeout=300, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def write_manifest(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def signed(coach):
    return {"Authorization": f"Bearer {coach.key}"}


def begin(coach, mode="lesson", **wanted):
    return coach.engine.open(coach.engine.request({"mode": mode, **wanted}))


def do_step(session, answer=lambda step: "The exam was a piece of cake."):
    step = session.step()
    if step.kind == "present":
        return session.act(step.key, "seen")
    if step.kind == "wait":
        return session.settled(session.history()[step.owed])
    if step.kind == "repeat":
        return session.settled(session.read_aloud(step.key, SOUND))
    return session.settled(
        session.answer(step.key, step.played if step.kind == "choose" else answer(step))
    )


def play(session, until=None, **options):
    while (step := session.step()).kind != "summary" and step.key != until:
        do_step(session, **options)
    return step.summary if step.kind == "summary" else None


def assert_holds(new, old, place=""):
    """Every field of `old` is in `new`, with the same value."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place}.{key}"
            assert_holds(new[key], value, f"{place}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for one, other in zip(new, old, strict=True):
            assert_holds(one, other, f"{place}[]")
    else:
        assert new == old, place


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.HTTPError:
        return False


@contextmanager
def real_ollama(folder):
    """A real server with a real 135M model called "small". Yields its host."""
    host = f"127.0.0.1:{free_port()}"
    env = {
        **os.environ,
        "OLLAMA_HOST": host,
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_NO_CLOUD": "1",
        "HOME": str(folder),
    }
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    template = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
    (folder / "Modelfile").write_text(
        f'FROM {SMALL_TUTOR}\nTEMPLATE """{template}"""\nPARAMETER stop <|im_end|>\nPARAMETER num_thread 1\n'
    )
    with subprocess.Popen(["ollama", "serve"], **quiet) as server:
        try:
            wait_for(lambda: answers(f"http://{host}/api/tags"))
            subprocess.run(
                ["ollama", "create", "small", "-f", folder / "Modelfile"], check=True, **quiet
            )
            yield host
        finally:
            server.terminate()
