"""Ctrl-C ends a wait even if it does not break the system call, as when another thread gets it."""

import os
import sys

import pytest

from tests.devices import Terminal
from tests.helpers import ROOT

PROGRAM = """
import signal, threading, time
from coach.core.threads import Ahead
from coach.terminal.keys import read_line

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
threading.Timer(1, lambda: signal.pthread_kill(threading.get_ident(), signal.SIGINT)).start()
try:
    {wait}
except KeyboardInterrupt:
    print("Interrupted")
"""


@pytest.mark.parametrize("wait", ["read_line('> ')", "next(Ahead(lambda emit: time.sleep(300)))"])
def test_ctrl_c_is_never_lost(wait):
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    terminal = Terminal(env, PROGRAM.format(wait=wait), program=[sys.executable, "-c"])
    try:
        terminal.expect("Interrupted", seconds=20)
        terminal.ends_with(0)
    finally:
        terminal.process.kill()
