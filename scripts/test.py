"""Set up and run the tests: python scripts/test.py [PYTEST ARGUMENTS ...]"""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts.environment import ROOT, prepare, program, run

if __name__ == "__main__":
    prepare("[dev]")
    python = program("python")
    sys.exit(
        run(python, "-m", "tests.fetch", cwd=ROOT)
        or run(python, "-m", "pytest", "-n", "2", "--dist", "worksteal", *sys.argv[1:], cwd=ROOT)
    )
