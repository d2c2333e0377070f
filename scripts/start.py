"""Set Sayso up and run it: python scripts/start.py [COMMAND ...]"""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from scripts.environment import prepare, program, run

# The web app shows its own downloads, and these commands either need no model or fetch them.
_NO_SET_UP = {"serve", "setup", "doctor", "settings", "idioms", "progress", "profile", "devices"}

if __name__ == "__main__":
    prepare()
    arguments = sys.argv[1:]
    needs_models = arguments and arguments[0] not in _NO_SET_UP and not arguments[0].startswith("-")
    if needs_models and (status := run(program("sayso"), "setup", "--if-needed")):
        sys.exit(status)
    sys.exit(run(program("sayso"), *arguments))
