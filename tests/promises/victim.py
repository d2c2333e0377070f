"""Practises with fake models until it is killed or the disk fills. Run by test_any_fault.py."""

import gc
import os
import random
import resource
import signal
import sys
import time

from coach.core.errors import StorageError
from tests.fakes import FakeApp
from tests.helpers import begin, do_step


def practise(home):
    """Prints each turn's id once it is confirmed."""
    coach = FakeApp(home=home, keep_recordings=True)
    coach.listener.wrong = {"the"}
    session = begin(coach)
    while True:
        while session.step().kind != "summary":
            os.write(1, f"{do_step(session).id}\n".encode())
        yield
        session = begin(coach, new=True)


def main(fault, home):
    next(practise(home + "-warm-up"))
    print("start", flush=True)
    if fault == "full":
        room = 600_000  # bytes; the empty tables take about a third of it
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        try:
            list(practise(home))
        except StorageError as error:
            sys.exit(str(error))
    gc.freeze()  # or each child may spend its short life in the same full collection
    chance = random.Random(0)
    for kill in range(100):
        if not (child := os.fork()):
            list(practise(home))
        time.sleep(chance.uniform(0, min(0.2, 0.004 * (kill + 1))))  # the first hit the migration
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL


if __name__ == "__main__":
    main(*sys.argv[1:])
