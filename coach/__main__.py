"""The `sayso` command's first moment, before any library has loaded."""

import os
import signal


def main() -> None:
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        from coach.cli import run

        run()
    except (KeyboardInterrupt, Exception):
        # Compiled libraries that are interrupted while they load raise errors of their own.
        if not interrupted:
            raise
        os._exit(130)


if __name__ == "__main__":
    main()
