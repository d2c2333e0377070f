"""What text Sayso takes, and how much at once. Each limit lies well above real use."""

from coach.core.errors import TextError
from scoring.text.normalize import as_written

TARGET_CHARACTERS = 8_000  # five minutes of fast reading are about 5,500
ANSWER_CHARACTERS = 4_000
DOCUMENT_CHARACTERS = 200_000
IMPORT_BYTES = 10 * 2**20


def plain_text(text: str) -> str:
    """With single spaces, and without control or invisible characters."""
    return "".join(filter(str.isprintable, " ".join(text.split()))).strip()


def checked_text(text: str, limit: int) -> str:
    """The plain text, if it holds a word and is not too long."""
    if len(text) > limit:
        raise TextError(f"The text is longer than {limit:,} characters. Split it into parts.")
    shown = plain_text(text)
    if not any(character.isalnum() for character in shown):
        raise TextError("The text has no words. Write at least one.")
    return shown


def require_english(text: str) -> None:
    if not any(map(as_written, text.split())):
        raise TextError("The text has no English words. Write at least one, in Latin letters.")
