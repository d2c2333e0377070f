"""Serve the app on this computer only, and open it."""

import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout

from coach.app import App
from coach.setup.downloads import start_ollama
from coach.web.sign_in import signed_in_page
from coach.web.site import create_site

_HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """On that port, or on any free one if it is busy."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError:
        listener = socket.create_server((_HOST, 0))
    # Accepted connections inherit this. Without it each small reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(port: int) -> str:
    return f"http://{_HOST}:{port}/"


def _serving(home: Path, port: int) -> FileLock:
    return FileLock(home / f".port-{port}.lock", timeout=0)


def _is_served(home: Path, port: int) -> bool:
    """Any account's program could answer on that port as Sayso does, but none can hold this lock."""
    with suppress(Timeout), _serving(home, port):
        return False
    return True


def serve(app: App, port: int, open_browser: bool) -> None:
    app.doctor.storage()  # a damaged one is refused here, in plain words
    listener, home = listen(port), app.settings.home
    own_port = listener.getsockname()[1]
    if port not in (0, own_port) and open_browser and _is_served(home, port):
        # The desktop shortcut is clicked every day, and must not start a server each time.
        print(f"Sayso is already at {_url(port)}")
        webbrowser.open(signed_in_page(home, _url(port), app.key))
        return
    with _serving(home, own_port):
        page = signed_in_page(home, _url(own_port), app.key)
        print(f"Sayso is at {_url(own_port)} (Ctrl-C stops it).", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        else:
            print(f"To sign a browser in, open {page}", flush=True)
        app.lookahead.for_tutor.submit(start_ollama, app.tutor)
        _run(app, listener)


def _run(app: App, listener: socket.socket) -> None:
    config = uvicorn.Config(
        create_site(app),
        ws_max_size=2**20,
        ws_ping_interval=None,  # no pong is read during slow work, so a ping would end the take
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
