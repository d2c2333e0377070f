"""The product in a real terminal, with a sound card made of software."""

import os
import pty
import re
import select
import subprocess
import termios
import time
from contextlib import contextmanager

from tests.helpers import SAYSO, TOOLS, need


class Terminal:
    def __init__(self, env, *arguments, program=SAYSO):
        self._env, self._bytes, self.text, self._seen = env, b"", "", 0
        self._master, self._slave = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._slave)
        self.process = subprocess.Popen([*program, *arguments], env=env, **streams)

    def _read(self):
        if select.select([self._master], [], [], 0.05)[0]:
            self._bytes += os.read(self._master, 65536)
            self.text = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]?", "", self._bytes.decode(errors="ignore"))

    def expect(self, wanted, seconds=90):
        """Waits for new output that holds `wanted`."""
        deadline = time.monotonic() + seconds
        while (at := self.text.find(wanted, self._seen)) < 0:
            assert time.monotonic() < deadline and "Traceback" not in self.text, self.text[-3000:]
            self._read()
        self._seen = at + len(wanted)

    def press(self, keys):
        os.write(self._master, keys.encode())

    def speak(self, wav):
        self.expect("● Listening")
        with subprocess.Popen(["paplay", "--device=mouth", wav], env=self._env) as player:
            while player.poll() is None:
                self._read()

    def ends_with(self, status):
        """And leaves the terminal as usable as it found it."""
        assert self.process.wait(60) == status, self.text[-3000:]
        self._read()
        assert "Traceback" not in self.text, self.text[-3000:]
        assert self._bytes.rfind(b"\x1b[?25l") <= self._bytes.rfind(b"\x1b[?25h"), "no cursor"
        flags = termios.tcgetattr(self._slave)[3]
        assert flags & termios.ECHO and flags & termios.ICANON


@contextmanager
def sound_card():
    """Yields a function that starts `sayso` on it; its `env` reaches the card."""
    need("pulseaudio", "paplay")
    command = [
        TOOLS / "virtual_microphone",
        "sh",
        "-c",
        "echo $PULSE_SERVER $ALSA_CONFIG_PATH; cat",
    ]
    terminals = []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as card:
        server, alsa = card.stdout.readline().split()

        def start(*arguments):
            terminals.append(Terminal(start.env, *arguments))
            return terminals[-1]

        start.env = {
            **os.environ,
            "PULSE_SERVER": server,
            "ALSA_CONFIG_PATH": alsa,
            "TERM": "xterm",
            "COLUMNS": "200",
        }
        try:
            yield start
        finally:
            for terminal in terminals:
                terminal.process.kill()
                terminal.process.wait()
