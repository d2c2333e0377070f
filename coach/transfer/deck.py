"""The learner's cards as an Anki deck, with the model voice."""

import hashlib
import html
import json
import sqlite3
import time
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import get_args

import genanki

from coach.audio.narrator import Narrator
from coach.core.records import CardKind, Profile
from coach.store import cards
from coach.store.database import Database
from scoring.errors import SaysoError

# Fixed, so that importing a later export updates the notes instead of doubling them.
_MODEL_ID, _DECK_ID = 1_735_120_001, 1_735_120_002
_TASKS = {
    "idiom": "Which words fit?",
    "word": "Say it aloud.",
    "sentence": "Say it correctly.",
    "meaning": "Which word means this?",
    "point": "Which point did you miss?",
}
_MODEL = genanki.Model(
    _MODEL_ID,
    "Sayso",
    fields=[{"name": name} for name in ("Prompt", "Answer", "Task", "Audio")],
    templates=[
        {
            "name": "Recall",
            "qfmt": "<small>{{Task}}</small><p>{{Prompt}}</p>",
            "afmt": '{{FrontSide}}<hr id="answer"><p><b>{{Answer}}</b></p>{{Audio}}',
        }
    ],
    css=".card { font: 22px sans-serif; text-align: center; }",
)


def _as_text(text: str) -> str:
    """Anki reads fields as HTML, and square brackets as sound and LaTeX tags."""
    return html.escape(text).replace("[", "&#91;")


def write_deck(database: Database, narrator: Narrator, profile: Profile, out: Path) -> None:
    with database.read() as db:
        wanted = [
            card for kind in get_args(CardKind) for card in cards.latest(db, profile.id, kind)
        ]
    if not wanted:
        raise SaysoError("There are no cards yet. Finish a lesson first.")
    deck, clips = genanki.Deck(_DECK_ID, "Sayso", _as_text(f"The cards of {profile.name}")), {}
    for card in reversed(wanted):
        wav = narrator.line(card.prompt if card.kind == "word" else card.answer).to_wav()
        clips[clip := f"sayso-{hashlib.sha256(wav).hexdigest()[:16]}.wav"] = wav
        fields = [
            _as_text(card.prompt),
            _as_text(card.answer),
            _TASKS[card.kind],
            f"[sound:{clip}]",
        ]
        deck.add_note(
            genanki.Note(
                _MODEL, fields, guid=genanki.guid_for(card.kind, card.key), tags=[card.kind]
            )
        )
    # genanki's own writer would leave the learner's sentences in the temporary folder.
    with closing(sqlite3.connect(":memory:")) as collection, zipfile.ZipFile(out, "w") as archive:
        now = time.time()
        genanki.Package(deck).write_to_db(collection.cursor(), now, count(int(now * 1000)))
        collection.commit()
        archive.writestr("collection.anki2", collection.serialize())
        archive.writestr("media", json.dumps(dict(enumerate(clips))))
        for number, wav in enumerate(clips.values()):
            archive.writestr(str(number), wav)
