"""Take the docs' pictures again, from the browser tests: python -m scripts.pictures [FOLDER]

With a folder that TEST_SCREENSHOTS has already filled, no test is run.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.environment import ROOT

_TESTS = "whole_lesson or finished_day or sets_collects"
_PICTURES = {
    "welcome-1100": "welcome",
    "today-1100": "today",
    "marks-1100": "marks",
    "talk-alone-1100": "talk",
    "homework-class-1100": "class",
    "homework-student": "student",
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as fresh:
        if (folder := "".join(sys.argv[1:2]) or fresh) == fresh:
            command = [sys.executable, "-m", "pytest", "tests/coach/web", "-k", _TESTS]
            subprocess.run(
                command, check=True, cwd=ROOT, env=os.environ | {"TEST_SCREENSHOTS": folder}
            )
        for taken, name in _PICTURES.items():
            shutil.copy(Path(folder, f"{taken}.png"), ROOT / "docs" / "pictures" / f"{name}.png")
