"""Runs every mode under strace. test_no_network.py starts it where only loopback exists."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx

from tests.helpers import SAYSO, SENTENCES, answers, real_ollama, sayso, wait_for, write_manifest


def main(work, takes):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    strace = [
        "strace",
        "-f",
        "-qq",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
        "-A",
        "-o",
        work / "trace",
    ]
    take, statuses = takes / "01.wav", {}
    rows = write_manifest(
        work / "rows.jsonl",
        [{"question": "Why?", "key_points": ["It is fast."], "answer": "Speed."}],
    )
    (few := work / "few").mkdir()
    for name in "ab":
        (few / f"{name}.wav").write_bytes(take.read_bytes())
    with real_ollama(work) as host:
        os.environ.update(OLLAMA_HOST=host, SAYSO_TUTOR_MODEL="small")
        for command in (
            ["lesson", "--audio-from", takes],
            ["talk", "--turns", "1", "--audio-from", few],
            ["interview", "--questions", "1", "--audio-from", few],
            ["review", "--sound", "zh", "--audio-from", takes],
            ["read", "--text", "Making this salad is a piece of cake.", "--audio-from", few],
            ["rehearse", "--audio-from", few],
            ["score", take, "--text", "Hello", "--classic"],
            ["grade", "--manifest", rows],
            ["export", "anki", "--out", work / "deck.apkg"],
            ["doctor"],
        ):
            done = subprocess.run(
                [*strace, *SAYSO, *command], input=SENTENCES, capture_output=True, text=True
            )
            statuses[command[0]] = done.returncode and done.stderr
        serve = [*strace, *SAYSO, "serve", "--no-browser", "--port", "8000"]
        with subprocess.Popen(serve, stdout=subprocess.DEVNULL, start_new_session=True) as server:
            wait_for(lambda: answers("http://127.0.0.1:8000/api/health"))
            with httpx.Client(
                base_url="http://127.0.0.1:8000/api/",
                trust_env=False,
                timeout=90,
                headers={"Authorization": f"Bearer {sayso('key').stdout.strip()}"},
            ) as client:
                replies = [
                    client.get("speech?text=Offline"),
                    client.post("score?text=cake", content=take.read_bytes()),
                ]
            statuses["serve"] = sum(not reply.is_success for reply in replies)
            os.killpg(server.pid, signal.SIGTERM)
    print(json.dumps(statuses))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
