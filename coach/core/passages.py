"""A text as the lines in which it is read aloud."""

import textwrap

from coach.core.limits import DOCUMENT_CHARACTERS, checked_text, plain_text, require_english
from scoring.errors import SaysoError
from scoring.text.lines import unwrapped
from scoring.text.normalize import as_written
from scoring.text.sentences import split_sentences

_LINE_CHARACTERS = 220
PASSAGE_WORDS = 600  # five minutes at a learner's pace


def lines_to_read(text: str, whole: bool) -> list[str]:
    require_english(checked_text(text, DOCUMENT_CHARACTERS))
    paragraphs = list(map(plain_text, unwrapped(text)))
    require_english(flat := " ".join(paragraphs))
    if whole:
        if len(flat.split()) > PASSAGE_WORDS:
            raise SaysoError(
                f"A whole passage can have {PASSAGE_WORDS} words, and this has {len(flat.split())}. "
                "Shorten it, or practise it sentence by sentence."
            )
        return [flat]
    lines = [
        line
        for paragraph in paragraphs
        for one in split_sentences(paragraph)
        for line in textwrap.wrap(
            one, len(one) // (1 + len(one) // _LINE_CHARACTERS) + 20, break_on_hyphens=False
        )
    ]
    return [line for line in lines if any(map(as_written, line.split()))]
