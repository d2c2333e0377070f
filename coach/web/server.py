"""Serve the app on this computer only, and open it."""

import socket
import threading
import webbrowser
from contextlib import suppress

import httpx
import uvicorn

from coach.app import App
from coach.setup.downloads import start_ollama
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


def _already_serves(app: App, port: int) -> bool:
    """Whether the program on that port is Sayso, with this same home."""
    with suppress(httpx.HTTPError, ValueError, KeyError, TypeError):
        parts = httpx.get(f"http://{_HOST}:{port}/api/health", trust_env=False).json()["parts"]
        return any(part["detail"] == app.doctor.storage() for part in parts)
    return False


def serve(app: App, port: int, open_browser: bool) -> None:
    app.doctor.storage()  # a damaged one is refused here, in plain words
    listener = listen(port)
    if port not in (0, listener.getsockname()[1]) and open_browser and _already_serves(app, port):
        # The desktop shortcut is clicked every day, and must not start a server each time.
        print(f"Sayso is already at http://{_HOST}:{port}/")
        webbrowser.open(f"http://{_HOST}:{port}/")
        return
    url = f"http://{_HOST}:{listener.getsockname()[1]}/"
    print(f"Sayso is at {url} (Ctrl-C stops it).", flush=True)
    app.lookahead.for_tutor.submit(start_ollama, app.tutor)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    config = uvicorn.Config(
        create_site(app),
        ws_max_size=2**20,
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
