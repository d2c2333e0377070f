"""Split text into sentences."""

import re

_END = re.compile(r"(?<=[.!?…])[\"”’)]*\s+(?=[\"“‘(]?[A-Z0-9])")
_SHORT_FORM = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|vs|e\.g|i\.e|[A-HJ-Z])\.$")


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for end in _END.finditer(text):
        if not _SHORT_FORM.search(text[max(start, end.start() - 6) : end.start()]):
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    return [sentence for sentence in (*sentences, text[start:].strip()) if sentence]
