"""Split text into sentences."""

import re

_END = re.compile(r"(?<=[.!?…])[\"”’)]*\s+(?=[\"“‘(]?[A-Za-z0-9])")
_SHORT_FORM = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|vs|e\.g|i\.e|[A-HJ-Z])\.$")
# Before a small letter, these end no sentence either: "at 5 p.m. today", "“Why?” she asked".
_RUNS_ON = re.compile(
    r"(?i)(\b(?:\w\.\w|etc|mrs?|ms|dr|prof|st|approx|inc|ltd|min|max)\.|\.\.|[…\"”’)])\s+$"
)


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for end in _END.finditer(text):
        is_small = text[end.end() : end.end() + 2].lstrip('"“‘(')[:1].islower()
        runs_on = is_small and _RUNS_ON.search(text[max(start, end.start() - 8) : end.end()])
        if not (runs_on or _SHORT_FORM.search(text[max(start, end.start() - 6) : end.start()])):
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    return [sentence for sentence in (*sentences, text[start:].strip()) if sentence]
