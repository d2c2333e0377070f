"""Two people, several pages, repeats, restarts, deletes and restores, in any order."""

import copy
import tempfile
from collections import defaultdict

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from starlette.testclient import TestClient

from coach.web.site import create_site
from tests.fakes import SOUND, Clock, FakeApp

PAGES = st.integers(0, 3)
NAMES = st.sampled_from(["Ana", "Ben"])


class Household(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.clock = tempfile.TemporaryDirectory(), Clock()
        self.uids, self.pages, self.last = {}, {}, None
        self.accepted = defaultdict(set)  # by uid: when each of their turns was made
        self.backup = None
        self.restart()

    def teardown(self):
        self.folder.cleanup()

    def send(self, uid, method, path, params=(), **options):
        self.clock.advance(seconds=1)
        reply = self.client.request(
            method, f"/api/{path}", params={"person": uid, **dict(params)}, **options
        )
        assert reply.is_success or (
            reply.status_code in (404, 409, 422) and reply.json()["message"].endswith(".")
        )
        return reply

    @initialize()
    def move_in(self):
        for number, name in enumerate(["Ana", "Ben"] * 2):
            self.open_a_page(number, name, "lesson")

    @rule()
    def restart(self):
        app = FakeApp(self.clock, home=self.folder.name)
        app.listener.wrong = {"cake"}
        app.lookahead.begin = lambda *_: None  # it would load the voice
        self.site = getattr(self, "site", None) or create_site(app)
        self.site.state.sayso = app
        self.client = TestClient(self.site, base_url="http://127.0.0.1")

    @rule(page=PAGES, name=NAMES, mode=st.sampled_from(["lesson", "read"]))
    def open_a_page(self, page, name, mode):
        if name not in self.uids:
            self.uids[name] = self.client.post("/api/profiles", json={"name": name}).json()["uid"]
        wanted = {"mode": mode, "text": f"{name} likes cake."}
        self.pages[page] = (
            self.uids[name],
            self.send(self.uids[name], "POST", "sessions", json=wanted).json(),
        )

    @rule(page=PAGES, steps=st.sampled_from([1, 2, 16]))
    def practise(self, page, steps):
        uid, view = self.pages[page]
        for _ in range(steps):
            verb, options = {
                "repeat": ("recording", {"content": SOUND.to_wav()}),
                "respond": ("answer", {"json": {"text": "It is a piece of cake."}}),
            }.get(view["step"]["kind"], ("action", {"json": {"action": "seen"}}))
            path = f"sessions/{view['id']}/steps/{view['step']['key']}/{verb}"
            self.last = (uid, path, {**options, "headers": {"Idempotency-Key": str(self.clock())}})
            if turn := self.send(uid, "POST", path, **self.last[2]).json().get("turn"):
                self.accepted[uid].add(turn["created_at"])
                if verb == "answer":
                    self.send(uid, "POST", f"turns/{turn['id']}/feedback")
            if not (reply := self.send(uid, "GET", f"sessions/{view['id']}")).is_success:
                break
            self.pages[page] = (uid, view := reply.json())
            if view["step"]["kind"] == "summary":
                break

    @precondition(lambda self: self.last)
    @rule()
    def send_it_again(self):
        uid, path, options = self.last
        self.send(uid, "POST", path, **options)

    @rule(page=PAGES, other=PAGES)
    def follow_a_link_from_another_page(self, page, other):
        self.pages[page] = (self.pages[page][0], self.pages[other][1])

    @rule()
    def sleep(self):
        self.clock.advance(days=1)

    @rule(page=PAGES)
    def delete_a_session(self, page):
        uid, view = self.pages[page]
        turns = self.send(uid, "GET", f"history/{view['id']}").json().get("turns", [])
        if self.send(uid, "DELETE", f"sessions/{view['id']}").is_success:
            self.accepted[uid] -= {turn["created_at"] for turn in turns}

    @rule(page=PAGES)
    def delete_a_profile(self, page):
        uid = self.pages[page][0]
        if profile := self.send(uid, "GET", "home").json().get("profile"):
            self.send(uid, "DELETE", f"profiles/{profile['id']}")
            self.uids = {name: one for name, one in self.uids.items() if one != uid}
            self.accepted.pop(uid, None)

    @precondition(lambda self: self.uids)
    @rule()
    def back_up(self):
        names = {uid: name for name, uid in self.uids.items()}
        self.backup = (
            self.client.get("/api/export/backup").content,
            names,
            copy.deepcopy(self.accepted),
        )

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        data, names, accepted = self.backup
        assert self.client.post("/api/import?name=b.zip", content=data).is_success
        self.uids = {
            one["name"]: one["uid"] for one in self.client.get("/api/profiles").json()["profiles"]
        }
        for uid, name in names.items():
            # Someone who was deleted comes back as themselves, or into an empty profile of their name.
            self.accepted[uid if uid in self.uids.values() else self.uids[name]] |= accepted[uid]

    @invariant()
    def everyone_has_their_own_work_and_the_figures_agree(self):
        for name, uid in self.uids.items():
            home, report, past = (
                self.send(uid, "GET", path).json() for path in ("home", "progress", "history")
            )
            turns = [
                turn
                for one in past["sessions"]
                for turn in self.send(uid, "GET", f"history/{one['id']}").json()["turns"]
            ]
            assert {turn["created_at"] for turn in turns} == self.accepted[uid]
            today = [day["score"] for day in report["days"] if day["date"] == report["today"]]
            assert (home["streak"], home["due"], home["score"]) == (
                report["streak"],
                report["due"],
                *(today or [None]),
            )
            page = self.send(uid, "GET", "export/report").text
            assert (
                f"report: {name}" in page
                and f"days: {home['streak']}. Idioms learned: {len(report['idioms'])}." in page
            )


@pytest.mark.slow
def test_no_work_is_lost_and_none_reaches_another_person():
    run_state_machine_as_test(Household, settings=settings(max_examples=12, stateful_step_count=16))
