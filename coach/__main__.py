"""The `sayso` command's first moment, before any library has loaded."""

import sys


def main() -> None:
    try:
        from coach.cli import run
    except KeyboardInterrupt:
        sys.exit(130)
    run()


if __name__ == "__main__":
    main()
