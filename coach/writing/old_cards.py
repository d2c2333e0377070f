"""Check again the cards that were made before corrections had a judge."""

from datetime import date

from coach.core.records import Profile
from coach.store import cards
from coach.store.database import Database
from coach.writing.checker import Checker


def check_again(database: Database, checker: Checker, profile: Profile, due_by: date) -> None:
    """A card stays if the same correction is made today, and is sure."""
    with database.read() as db:
        waiting = cards.unchecked(db, profile.id, due_by)
    for card in waiting if waiting and checker.built_in.corrector else []:
        again = checker.quick_check(card.prompt)
        is_sure = again and again.edits and again.corrected == card.answer and again.is_sure
        with database.write() as db:
            cards.set_checked(db, profile.id, card, bool(is_sure))
