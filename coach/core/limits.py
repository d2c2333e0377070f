"""What text Sayso takes, and how much at once. Each limit lies well above real use."""

import re

from coach.core.errors import TextError
from scoring.text.normalize import as_written

TARGET_CHARACTERS = 8_000  # five minutes of fast reading are about 5,500
ANSWER_CHARACTERS = 4_000
ADVERT_CHARACTERS = 20_000
DOCUMENT_CHARACTERS = 200_000
MARKUP_CHARACTERS = 1_000_000  # the same with its tags and times
IMPORT_BYTES = 10 * 2**20
UNPACKED_BYTES = 50 * 2**20  # of a workbook or a document
BACKUP_BYTES = 16 * 2**30  # unpacked: over twenty years of daily recordings
# Persian and Indian scripts spell with the two joiners. Anywhere else they only hide in a word.
_JOINER = re.compile(r"((?<=[\u0600-\u0dff])[\u200c\u200d](?=[\u0600-\u0dff]))")


def plain_text(text: str) -> str:
    """With single spaces, and without control or invisible characters."""
    parts = _JOINER.split(" ".join(text.split()))
    parts[::2] = ("".join(filter(str.isprintable, part)) for part in parts[::2])
    return "".join(parts).strip()


def require_within(text: str, limit: int) -> None:
    if len(text) > limit:
        raise TextError(f"The text is longer than {limit:,} characters. Split it into parts.")


def checked_text(text: str, limit: int) -> str:
    """The plain text, if it holds a word and is not too long."""
    require_within(text, limit)
    shown = plain_text(text)
    if not any(character.isalnum() for character in shown):
        raise TextError("The text has no words. Write at least one.")
    return shown


def require_english(text: str) -> None:
    if not any(map(as_written, text.split())):
        raise TextError("The text has no English words. Write at least one, in Latin letters.")
