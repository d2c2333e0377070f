"""Stand-ins, for faults and for speed."""

import json
import threading
import time
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zoneinfo import ZoneInfo

import numpy as np

from coach.app import App, local_now
from coach.audio.listener import score_evidence
from coach.core.dictionary import lexicon
from coach.core.feedback import Heard
from coach.language.built_in import BuiltIn
from coach.language.embeddings import Embeddings
from scoring.phonetics.expected import expect
from scoring.result import (
    SCORER_VERSION,
    CalibratedEvidence,
    Provenance,
    SoundMark,
    WordFault,
    WordMark,
)
from scoring.text.normalize import bare
from speech.audio import Audio
from speech.models.shelf import Model

SOUND = Audio(np.full(1600, 0.1, np.float32))
SILENCE = Audio(np.zeros(1600, np.float32))


class Clock:
    def __init__(self, start="2027-03-01T09:00", zone="America/New_York"):
        self.now = datetime.fromisoformat(start).replace(tzinfo=ZoneInfo(zone))

    def __call__(self):
        return datetime.fromisoformat(self.now.isoformat())  # a fixed offset, as the real one has

    def advance(self, **span):
        self.now += timedelta(**span)


class FakeListener:
    """Hears every word right, but for those in `wrong`. The scoring after that is real.

    Those in `nearly` begin with a sound that is nearer to "s", and that experts would pass.
    """

    def __init__(self):
        self.wrong, self.nearly, self.other_text, self.other_voices = set(), set(), False, False

    def warm(self):
        pass

    notice, lanes, is_installed = None, 1, False

    def phone_chances(self, audio):
        return np.zeros((round(audio.seconds * 50), 40), np.float32)

    def hear_a_line(self, audio, will_be_scored):
        return None

    def time_words(self, audio, text):
        return [(at, at + 1) for at in range(len(text.split()))]

    def _mark(self, at, piece, phones):
        """A wrong word has an "s" for its first sound."""
        sounds = [SoundMark(phone=phone, score=99) for phone in phones]
        if bare(piece).lower() in self.nearly:
            sounds[0] = SoundMark(phone=phones[0], score=80, nearer_to=["S"])
        if bare(piece).lower() not in self.wrong:
            return WordMark(start=at, end=at + 1, score=99, risk=0, sounds=sounds)
        sounds[0] = SoundMark(phone=phones[0], score=10, said="S")
        fault = WordFault(kind="swapped", at=0, said="S", sureness=0.9)
        return WordMark(
            start=at, end=at + 1, score=20, risk=0.9, rival="sink", fault=fault, sounds=sounds
        )

    def score(
        self, audio, target, classic=False, strictness="normal", first_language=None, ready=None
    ):
        if not audio.samples.any():
            return None
        pieces = target.split()
        marks = [
            self._mark(at, piece, one.ways[0].phones) if one.ways else None
            for at, (piece, one) in enumerate(zip(pieces, expect(pieces, lexicon()), strict=True))
        ]
        pronunciation = 60 if any(mark and mark.risk for mark in marks) else 100
        evidence = CalibratedEvidence(
            marks=marks,
            added=[],
            pronunciation=pronunciation,
            fluency=85,
            words_per_minute=110,
            other_text=self.other_text,
            other_voices=self.other_voices,
        )
        provenance = Provenance(
            evidence=evidence,
            strictness=strictness,
            first_language=None,
            scorer_version=SCORER_VERSION,
            models="fake",
        )
        return Heard(score_evidence(target, provenance), provenance)


class FakeApp(App):
    listener = None  # a plain attribute, in place of the property

    built_in = None

    def __init__(self, clock=local_now, listener=None, built_in=None, **flags):
        """Unless it is given the real one, its built-in coach has not been downloaded yet."""
        super().__init__(clock, **flags)
        self.listener = listener or FakeListener()
        absent = Model("grammar", "absent", self.settings.home)
        self.built_in = built_in or BuiltIn(
            absent, absent, Embeddings(absent, 1, "built-in", self.tutor), 1
        )


def _usual_reply(fields, data):
    if "hint" in fields:
        return {"hint": f"For {data['word']}: {data['advice']}"}
    if "corrected" in fields:
        fixed = data["text"].replace("she go ", "she goes ").replace("She go ", "She goes ")
        return {"corrected": fixed, "why": "Use 'goes' after 'she'."}
    replies = {
        "examples": lambda: {
            "examples": [f"{who} think it is {data['idiom']}." for who in ("We", "They", "You")]
        },
        "use": lambda: {"plain": "It was easy.", "use": "figurative"},
        "reworded": lambda: {"reworded": f"Well, {data['text']}"},
        "reply": lambda: {"reply": f"That sounds nice. What about {len(data)} things?"},
        "words": lambda: {"match": "partly", "words": data["answer"][:20]},
        "match": lambda: {
            "match": "yes" if data["key_point"].lower() in data["answer"].lower() else "no"
        },
        "question": lambda: {"question": f"Tell me: {data['question']}"},
    }
    return next(make() for field, make in replies.items() if field in fields)


class FakeOllama(ThreadingHTTPServer):
    """Speaks Ollama's protocol on loopback. `queue` holds replies or faults to give first."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.models, self.version = [{"model": "fake:latest"}], "0.24.0"
        self.queue, self.requests, self.fault, self.delay = [], [], None, 0
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *_):
        pass  # a client that hangs up is part of the tests


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, status, *lines):
        self.send_response(status)
        self.end_headers()
        for line in lines:
            time.sleep(self.server.delay * (self.path == "/api/chat"))
            self.wfile.write(json.dumps(line).encode() + b"\n")

    def do_GET(self):
        self._send(200, {"models": self.server.models, "version": self.server.version})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/embed":
            return self._send(200, {"embeddings": [[len(text), 50] for text in request["input"]]})
        if self.path == "/api/pull" and self.server.fault:
            return self._send(200, {"status": "pulling manifest"}, {"error": self.server.fault})
        if self.path == "/api/pull":
            self._send(200, {"status": "pulling", "completed": 5, "total": 10})
            time.sleep(self.server.delay)
            for line in ({"completed": 1, "total": 2}, {"status": "success"}):
                self.wfile.write(json.dumps(line).encode() + b"\n")
            return self.server.models.append({"model": request["model"]})
        if request["options"]["num_predict"] == 1:  # a warm-up
            return self._send(
                200,
                {
                    "message": {"role": "assistant", "content": "{"},
                    "done": True,
                    "done_reason": "length",
                },
            )
        self.server.requests.append(request)
        reply = self.server.queue.pop(0) if self.server.queue else self.server.fault
        if reply in ("refuses", "lacks the model"):
            return self._send(500 if reply == "refuses" else 404, {"error": reply})
        if reply in ("stalls", "hangs"):
            return time.sleep(3 if reply == "stalls" else 300)
        ends = [
            one["content"].split("\n")[-1] for one in request["messages"] if one["role"] == "user"
        ]
        data = next((json.loads(one) for one in ends if one.startswith("{")), request["messages"])
        text = json.dumps(
            reply
            if isinstance(reply, dict)
            else _usual_reply(request["format"]["properties"], data)
        )
        text = {"prose": "Sure! Here is my answer.", "cut": text[:8], "length": text[:8]}.get(
            str(reply), text
        )
        parts = [
            {"message": {"role": "assistant", "content": text[at : at + 6]}}
            for at in range(0, len(text), 6)
        ]
        end = {
            "message": {"role": "assistant"},
            "done": True,
            "done_reason": "length" if reply == "length" else "stop",
        }
        return self._send(200, *parts, *([] if reply == "cut" else [end]))
