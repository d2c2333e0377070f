"""The steps of a migration that SQL cannot take. They run after its files, in the same transaction."""

from coach.store import cards, facts, profiles, sessions, turns
from coach.store.connection import Connection

_FIRST_WITH_FACTS = 5


def _keep_schedules(db: Connection, profile_id: int) -> None:
    """Each card stays as it is, and only later practice moves it."""
    latest = max((turn.moment for turn in turns.of_profile(db, profile_id)), default="")
    db.execute(
        """UPDATE cards SET scheduled = due, scheduled_at = :latest, inherited = max(met, kind <> 'idiom'),
           muted_at = CASE WHEN muted THEN :latest END WHERE profile_id = :who""",
        {"latest": latest, "who": profile_id},
    )


def finish(db: Connection, old_version: int) -> None:
    if old_version >= _FIRST_WITH_FACTS:
        return
    db.execute("DELETE FROM tallies")
    for person in profiles.every(db):
        _keep_schedules(db, person.id)
        before = db.execute("SELECT * FROM cards WHERE profile_id = ?", (person.id,)).fetchall()
        facts.record(db, turns.of_profile(db, person.id))
        for record in sessions.recent(db, person.id, None, -1):
            if record.teaches:
                sessions.teach(db, record, turns.of_session(db, record.id))
        for row in before:
            card = (person.id, row["kind"], row["key"])
            [met] = db.execute(f"SELECT count(*) FROM meetings WHERE {cards.ONE}", card).fetchone()
            unexplained = max(0, row["inherited"] - met) if row["kind"] == "idiom" else not met
            db.execute(f"UPDATE cards SET inherited = ? WHERE {cards.ONE}", (unexplained, *card))
            cards.settle(db, *card)
