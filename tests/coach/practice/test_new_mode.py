"""One file and one line make a mode. The page's half of this is in web/test_browser.py."""

import sys
from functools import partial

from tests.helpers import ROOT, sayso

LINE = "tests.coach.practice.tongue_twister:Twister"
WITH_THE_MODE = [
    sys.executable,
    "-c",
    f"from coach.practice.modes import REGISTERED; REGISTERED.append({LINE!r})\n"
    "from coach.__main__ import main; main()",
]


def test_its_command_and_flags_come_from_what_it_declares(lesson_takes):
    run = partial(sayso, program=WITH_THE_MODE, cwd=ROOT)
    assert "Say an idiom again and again." in run("--help").stdout
    assert "A short one." in run("twister", "--list").stdout
    run("twister", "--times", 10, status=2)
    output = run("twister", "--times", 2, "--audio-from", lesson_takes).stdout
    assert output.count("Score ") == 2 and "You said it 2 times." in output
