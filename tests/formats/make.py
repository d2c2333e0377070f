"""Write the fixture for the current database format: python -m tests.formats.make"""

import sqlite3
import tempfile
from pathlib import Path

from coach.store.database import MIGRATIONS
from tests.fakes import Clock, FakeApp, FakeOllama
from tests.helpers import begin, play

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        clock = Clock("2027-02-28T09:00")
        coach = FakeApp(clock, home=home, tutor_model="fake", ollama_host=FakeOllama().host)
        coach.listener.wrong = {"cake"}
        play(begin(coach), answer=lambda step: "She go for a piece of cake.")
        play(begin(coach, "talk", length=2), answer=lambda step: "She go home.")
        play(begin(coach, "interview", length=2), answer=lambda step: step.question.key_points[0])
        clock.advance(days=1)
        play(begin(coach, "review"), answer=lambda step: step.cards[0].answer)
        play(begin(coach, "read", text="I like cake. It is sweet."), until="line-2")
        db = sqlite3.connect(coach.database.path)
        pragmas = [
            f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        out = Path(__file__).with_name(f"{len(MIGRATIONS)}.sql")
        out.write_text("\n".join([*pragmas, *db.iterdump(), ""]))
        out.with_suffix(".json").write_text(
            coach.reports.progress(coach.people.learner()).model_dump_json(indent=1) + "\n"
        )
