"""What the web server adds, and how its screens fare with years of history."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

import httpx
import uvicorn

from coach.app import App
from coach.core.records import Card
from coach.core.settings import Settings
from coach.core.steps import Deliver, End, Repeat, Respond, Summary
from coach.core.turns import Reply
from coach.practice.modes.read import ReadRequest
from coach.store import sessions, turns
from coach.web.server import listen
from coach.web.site import create_site
from scripts.benchmarks import in_a_fresh_process, peak_memory, seconds
from scripts.measures import Figures, read_rows
from speech.audio import Audio

_LINE = "The test was a piece of cake, so we called it a day."


@contextmanager
def _served(coach: App) -> Iterator[httpx.Client]:
    listener = listen(0)
    server = uvicorn.Server(uvicorn.Config(create_site(coach), log_level="warning"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    hooks = {"response": [httpx.Response.raise_for_status]}
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/api/"
    try:
        with httpx.Client(
            base_url=url,
            trust_env=False,
            timeout=60,
            headers={"Authorization": f"Bearer {coach.key}"},
            event_hooks=hooks,
        ) as client:
            yield client
    finally:
        server.should_exit = True
        thread.join()


def web(coach: App, data: Path) -> Figures:
    audio = coach.narrator.line(_LINE).resampled()
    session = coach.engine.open(ReadRequest(text=_LINE))
    with _served(coach) as client, ThreadPoolExecutor() as pool:
        submit = partial(
            client.post, f"sessions/{session.id}/steps/line-1/recording", content=audio.to_wav()
        )
        submit()
        pairs = [
            (seconds(partial(coach.listener.score, audio, _LINE)), seconds(submit))
            for _ in range(10)
        ]
        scoring, waits = pool.submit(submit), []
        while not scoring.done():
            waits.append(seconds(partial(client.get, "health")))
        return {
            "A cached line replayed (ms)": 1000
            * seconds(partial(client.get, "speech", params={"text": _LINE}), 20),
            "Share that the server adds to scoring": sum(b for _, b in pairs)
            / sum(a for a, _ in pairs)
            - 1,
            "Health answers during one scoring": len(waits),
            "The slowest of them (ms)": 1000 * max(waits),
        }


def _memory(settings: Settings, data: Path) -> Figures:
    coach, rows = (
        App(**dict(settings.model_copy(update={"tutor_model": "none"}))),
        read_rows(data / "learners/dev.jsonl"),
    )
    said = "Last year I work in a small shop, and I helped many customer with their problems."
    with _served(coach) as client:
        for mode in ("lesson", "talk", "interview", "rehearse", "placement"):
            session = coach.engine.open(coach.engine.request({"mode": mode}))
            for _ in range(24 if mode == "lesson" else 4):
                if isinstance(step := session.step(), End):
                    break
                client.get(f"sessions/{session.id}")
                spoken = step.text if isinstance(step, Repeat) else said
                sound = client.get("speech", params={"text": spoken, "model": True}).content
                if isinstance(step, Repeat | Deliver):
                    client.post(f"sessions/{session.id}/steps/{step.key}/recording", content=sound)
                elif isinstance(step, Respond):
                    heard = session.transcriber(step.key)(Audio.from_wav(sound).resampled())
                    session.settled(
                        session.answer(step.key, said, heard.delivery if heard else None)
                    )
                else:
                    session.act(step.key, step.actions[0])
        figures = {"Peak memory after every mode (GB)": peak_memory()}
        for row in rows[:200]:
            client.post(
                "score", params={"text": row["text"]}, content=Path(row["audio"]).read_bytes()
            )
    return figures | {"After 200 more takes (GB)": peak_memory()}


def memory(coach: App, data: Path) -> Figures:
    return in_a_fresh_process(_memory, coach.settings, data)


def _with_history(home: Path, years: int, reply: Reply) -> App:
    """Each day a lesson of 14 readings, and a review."""
    coach = App(home=home, tutor_model="none")
    who, idioms = coach.people.learner().id, coach.library.idioms()
    with coach.database.write() as db:
        for number in range(365 * years):
            now = coach.clock() - timedelta(365 * years - 1 - number)
            day, idiom = now.date(), idioms[number % len(idioms)].idiom
            for mode in ("review", "lesson"):
                record = sessions.add(db, who, mode, idiom, "{}", now, day)
            said = [turns.add(db, record.id, str(n), 1, reply, now, day) for n in range(14)]
            card = Card(kind="idiom", key=idiom, prompt=_LINE, answer=idiom)
            summary = Summary(headline="", score=80, earns_day=True, teaches=card)
            sessions.finish(db, record.id, summary, said)
    return coach


def history(coach: App, data: Path) -> Figures:
    heard = coach.listener.score(
        coach.narrator.line(_LINE.replace("cake", "lake")).resampled(), _LINE
    )
    reply = Reply(kind="reading", text=_LINE, score=heard[0] if heard else None)
    homes = [_with_history(coach.settings.home / f"{n}-years", n, reply) for n in (1, 10)]
    figures = {}
    with _served(homes[0]) as young, _served(homes[1]) as old:
        for screen in ("home", "progress"):
            one, ten = (seconds(partial(client.get, screen), 25) for client in (young, old))
            figures[f"{screen.capitalize()}: ten years against one"] = ten / one
    return figures
