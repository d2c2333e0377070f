"""When a card that has been reviewed comes back."""

from datetime import UTC, datetime, timedelta

import fsrs

from coach.core.records import Card
from coach.core.turns import Turn
from coach.store import cards
from coach.store.connection import Connection
from scoring.progress.ratings import Rating


def review(db: Connection, turn: Turn, card: Card, rating: Rating) -> None:
    # Practice is daily, so there are no learning steps of minutes; and no fuzz, so it repeats.
    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    # Noon of the local date: fsrs counts whole 24-hour spans, and practice drifts by hours.
    noon = datetime(turn.day.year, turn.day.month, turn.day.day, 12, tzinfo=UTC)
    saved = cards.state(db, turn.profile_id, card)
    before = fsrs.Card.from_json(saved) if saved else fsrs.Card(card_id=0, due=noon)
    after, _ = scheduler.review_card(
        before, fsrs.Rating[rating], max(noon, before.last_review or noon)
    )
    wait = 1 if rating == "Again" else max(1, (after.due - noon).days)
    cards.reschedule(db, turn, card, after.to_json(), turn.day + timedelta(wait))
