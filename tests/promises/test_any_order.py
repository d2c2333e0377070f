"""Two people, several pages, repeats, restarts, deletes and restores, in any order."""

import copy
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import Phase, settings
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

from coach.store import days, facts, profiles, sessions, turns
from coach.web.site import create_site
from tests.fakes import SOUND, Clock, FakeApp
from tests.helpers import begin, play, signed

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
        self.clock.advance(seconds=method != "GET")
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
        self.site.state.sayso = self.app = app
        self.client = TestClient(self.site, base_url="http://127.0.0.1", headers=signed(app))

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

    @rule()
    def stay_up_until_just_before_four(self):
        self.clock.advance(days=1)
        self.clock.now = self.clock.now.replace(hour=3, minute=59, second=55)

    def readings(self, page):
        uid, view = self.pages[page]
        turns = self.send(uid, "GET", f"history/{view['id']}").json().get("turns", [])
        return uid, [turn for turn in turns if turn["score"]]

    @rule(page=PAGES, wrong=st.sampled_from([{"cake"}, set()]), is_other=st.booleans())
    def retry(self, page, wrong, is_other):
        uid, turns = self.readings(page)
        self.app.listener.wrong, self.app.listener.other_text = wrong, is_other
        for last in turns[-1:]:
            path = f"sessions/{last['session_id']}/steps/{last['step']}/recording"
            if turn := self.send(uid, "POST", path, content=SOUND.to_wav()).json().get("turn"):
                self.accepted[uid].add(turn["created_at"])
        self.app.listener.wrong, self.app.listener.other_text = {"cake"}, False

    @rule(page=PAGES, at=st.integers(0, 9))
    def dispute(self, page, at):
        uid, turns = self.readings(page)
        for turn in turns[at % (len(turns) or 1) :][:1]:
            marked = [n for n, word in enumerate(turn["score"]["words"]) if word["problem"]]
            self.send(uid, "POST", f"turns/{turn['id']}/dispute", json={"word": [*marked, 0][0]})

    @rule(page=PAGES, at=st.integers(0, 9))
    def delete_a_take(self, page, at):
        uid, turns = self.readings(page)
        for turn in turns[at % (len(turns) or 1) :][:1]:
            self.send(uid, "DELETE", f"turns/{turn['id']}")

    @precondition(lambda self: self.uids)
    @rule(name=NAMES, mode=st.sampled_from(["lesson", "read"]))
    def practise_on_another_computer_and_bring_it_back(self, name, mode):
        if name not in self.uids:
            return
        with tempfile.TemporaryDirectory() as folder:
            other, backup = FakeApp(self.clock, home=Path(folder, "home")), Path(folder, "b.zip")
            self.app.afresh(self.uids[name]).ownership.export("backup", backup, everyone=False)
            other.ownership.import_file(backup, backup.name)
            self.clock.advance(seconds=1)
            other.listener.wrong = {"think"}
            play(session := begin(other, mode, text="I think so."))
            other.ownership.export("backup", backup)
            assert self.client.post(
                "/api/import?name=b.zip", content=backup.read_bytes()
            ).is_success
            made = {one.model_dump(mode="json")["created_at"] for one in session.attempts()}
        self.accepted[self.uids[name]] |= made

    @invariant()
    def what_is_stored_is_what_the_turns_give(self):
        def derived(db):
            tables = {
                name: sorted(map(str, map(tuple, db.execute(f"SELECT * FROM {name}"))))
                for name in ("facts", "tallies", "answers")
            }
            cards = "SELECT profile_id, kind, key, prompt, due, met, met_day, muted FROM cards"
            days = "SELECT profile_id, day, score FROM days"
            return tables, *(set(map(tuple, db.execute(query))) for query in (cards, days))

        with self.app.database.write() as db:
            stored = derived(db)
            for table in ("facts", "tallies", "answers", "meetings", "cards", "days"):
                db.execute(f"DELETE FROM {table}")
            for person in profiles.every(db):
                facts.record(db, turns.of_profile(db, person.id))
                for record in sessions.recent(db, person.id, None, -1):
                    sessions.teach(db, record, turns.of_session(db, record.id))
                    if record.finished_day:
                        days.settle(db, person.id, record.finished_day, self.clock())
            assert derived(db) == stored
            db.rollback()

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
        answers = {"name": "b.zip", "same_person": list(names.values())}
        assert self.client.post("/api/import", params=answers, content=data).is_success
        self.uids = {
            one["name"]: one["uid"] for one in self.client.get("/api/profiles").json()["profiles"]
        }
        for uid, name in names.items():
            # Someone who was deleted comes back as themselves, or as the person of their name.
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
            assert (home["streak"], home["due"]) == (report["streak"], report["due"])
            assert home["score"] is None or today == [home["score"]]
            earned = {one["finished_day"] for one in past["sessions"] if one["earns_day"]}
            assert earned == {day["date"] for day in report["days"]}
            assert bool(today) == (report["today"] in earned) and (home["streak"] or not today)
            planned = self.send(uid, "GET", "plan").json()["sounds"]
            assert {*planned} <= {one["phone"] for one in report["sounds"]}
            page = self.send(uid, "GET", "export/report").text
            assert (
                f"report: {name}" in page
                and f"days: {home['streak']}. Idioms learned: {len(report['idioms'])}." in page
            )


@pytest.mark.slow
def test_no_work_is_lost_and_none_reaches_another_person():
    run_state_machine_as_test(
        Household,
        settings=settings(max_examples=12, stateful_step_count=22, phases=[Phase.generate]),
    )
