"""Which field of work a text is about: by the job that it names, its duties and its words."""

from __future__ import annotations

import math
import re
from collections import Counter
from functools import cache, lru_cache

from coach.language.built_in import Embed, Vectors
from content.fields import JobField, load_fields
from content.questions import load_questions
from scoring.grammar.diff import content_words
from scoring.text.forms import lemmas

NAMED = 0.25  # the weight of a job that the advert is plainly for
_NAMES_THE_JOB = re.compile(r"(?i)\b(as an?|hiring|for|seek(s|ing)|needs?|taking on)\b[^.]{0,30}$")
_WORDS_COUNT = 0.4
_IN_A_FIELD, _IN_DOUBT = 0.49, 0.1


@lru_cache(maxsize=32)
def vectors_of(embed: Embed, texts: tuple[str, ...]) -> Vectors:
    return embed(texts)


def title_in(text: str, heading: str, field: JobField) -> tuple[float, str]:
    """How surely the text is for one of the field's jobs. A mere mention is often of a colleague."""
    jobs = "|".join(map(re.escape, sorted(field.jobs, key=len, reverse=True)))

    def weight(found: re.Match[str]) -> float:
        start, end = found.span()
        is_named = (
            start < len(heading)
            or _NAMES_THE_JOB.search(text[max(0, start - 60) : start])
            or text[end : end + 10].lower().startswith((" wanted", " needed", " required"))
        )
        return (NAMED if is_named else 0.05) - start / 50_000 + len(found[1]) / 2000

    mentions = re.finditer(rf"\b({jobs})s?\b", text, re.IGNORECASE)
    return max(((weight(one), one[1].lower()) for one in mentions), default=(0, ""))


def _words(text: str) -> list[str]:
    return [min(sorted(lemmas(word)), key=len) for word in content_words(text)]


@cache
def _vocabularies() -> list[dict[str, float]]:
    """For each field, how much each word tells of it: most, if it is used there often and alone."""
    counts = []
    for field in load_fields():
        asked = [one for one in load_questions() if one.topic in field.topics]
        texts = [text for one in asked for text in (one.question, *one.terms)]
        counts.append(Counter(_words(" ".join([*field.jobs, *field.duties * 2, *texts]))))
    everywhere = sum(counts, Counter())
    return [
        {word: (count / (everywhere[word] + 1)) ** 2 for word, count in own.items()}
        for own in counts
    ]


def fields_of(embed: Embed, text: str, heading: str, parts: Vectors) -> list[JobField | None]:
    """`parts` say what the work is. Several fields if it is in doubt, and None for work that no bank is about."""
    words, scores = set(_words(text)), []
    for field, vocabulary in zip(load_fields(), _vocabularies(), strict=True):
        nearest = sorted((vectors_of(embed, field.duties) @ parts.T).max(axis=0))[-4:]
        shared = sum(vocabulary.get(word, 0) for word in words) / math.sqrt(len(words) + 1)
        title = title_in(text, heading, field)[0]
        scores.append(sum(nearest) / len(nearest) + title + _WORDS_COUNT * shared)
    *_, second, best = sorted(scores)
    ranked: list[tuple[float, JobField | None]] = [*zip(scores, load_fields(), strict=True)]
    ranked = sorted([*ranked, (_IN_A_FIELD - (best - second) / 2, None)], key=lambda one: -one[0])
    near = [field for score, field in ranked[:3] if score > ranked[0][0] - _IN_DOUBT]
    return (
        list({field and field.name: field for field in [*near, None]}.values())
        if len(near) > 1
        else near
    )
