"""The FastAPI application."""

import asyncio
import mimetypes
import threading
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from coach.app import App
from coach.web import (
    faults,
    files,
    history,
    homework,
    language,
    overview,
    people,
    practice,
    sound,
    system,
    takes,
)
from coach.web.guard import Guard

_STATIC = Path(__file__).parent / "static"


def create_site(sayso: App) -> FastAPI:
    app = FastAPI(
        title="Sayso",
        version=version("sayso"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both pages load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={"default": {"model": faults.Fault}},
    )
    app.state.sayso, app.state.listening = sayso, asyncio.Lock()
    app.state.scoring = Counter[int]()  # the takes of each session that are being scored
    app.state.tray = homework.Tray()
    app.router.on_shutdown.append(app.state.tray.close)
    app.state.pull_cancelled = threading.Event()
    app.include_router(practice.starting())
    for module in (
        system,
        people,
        overview,
        history,
        practice,
        takes,
        sound,
        files,
        homework,
        language,
    ):
        app.include_router(module.router)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain
    app.mount("/", StaticFiles(directory=_STATIC, html=True))
    app.add_middleware(Guard, key=lambda: sayso.key)
    faults.install(app)
    return app
