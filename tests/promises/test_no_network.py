import json
import os
import re
import subprocess
import sys

import pytest

from tests.helpers import ROOT, need

NAMESPACE = ["unshare", "--net", "--map-root-user"]


@pytest.mark.slow
def test_no_mode_tries_to_reach_anything_but_loopback(lesson_takes, tmp_path):
    need("unshare", "ip", "strace", "ollama")
    if subprocess.run([*NAMESPACE, "true"], capture_output=True).returncode:
        pytest.skip("needs permission to make a network namespace")
    # onnxruntime keeps quiet when CI is set, and this process has switched telemetry off itself.
    env = {
        name: os.environ[name] for name in ("PATH", "SAYSO_HOME", "SAYSO_MODELS", "SAYSO_THREADS")
    }
    env |= {"HOME": str(tmp_path), "HTTP_PROXY": "http://127.0.0.1:9", "LANG": "C.UTF-8"}
    command = [*NAMESPACE, sys.executable, "-m", "tests.promises.offline", tmp_path, lesson_takes]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    statuses = json.loads(done.stdout)
    # The trace below shows that the tutor was reached. Where its reply fails, the script answers.
    assert not any(statuses.values()), statuses
    calls = [
        line
        for line in (tmp_path / "trace").read_text().splitlines()
        if "sa_family=AF_INET" in line
    ]
    assert calls and all('"127.0.0.1"' in line for line in calls)
    assert len({re.search(r"htons\((\d+)\)", line)[1] for line in calls}) == 1  # only Ollama's port
