"""What a job advert is for: its field, its duties and its hard words. Its text is only ever data."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from coach.core.dictionary import is_english, lexicon
from coach.core.errors import TextError
from coach.core.limits import ADVERT_CHARACTERS, plain_text, require_within
from coach.tutor.support import Embed, Vectors
from content.fields import JobField, load_fields
from scoring.text.diff import content_words
from scoring.text.forms import parts_of_speech
from scoring.text.lines import unwrapped
from scoring.text.sentences import split_sentences

_CUES = [
    re.compile(rf"\b({words})\b", re.IGNORECASE)
    for words in (
        r"hiring|vacanc\w+|recruiting|wanted|needed|required|(looking|searching) for|seek(s|ing)?"
        r"|we need|needs an?|join (us|our|the|a)",
        r"apply|application|cv|r[eé]sum[eé]|candidates?|applicants?|ask (inside|for the manager)",
        r"duties|responsibilities|responsible for|you will|you'll|the role|this role|position|the job|tasks",
        r"salary|pay|wages?|(per|an) (hour|annum)|hourly|bonus|pension|benefits|commission",
        r"(full|part).time|shifts?|permanent|temporary|weekends?|hours (a|per) week",
        r"experienced?|qualifications?|training|skills|requirements|must (have|be)|essential|licen[cs]e",
    )
]
_NO_DUTY = re.compile(
    r"[$£€@]|https?:|\d ?[ap]m\b|\b(hours?|apply|cv|salary|pay|pension|benefits?|holidays?|bonus"
    r"|we (are|offer|have)|we're|looking for|"
    r"experience|wanted|needed|hiring|join)\b",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?i)^.*?(\byou(?: will|'ll|’ll)(?: also)?(?: be)?|duties (?:include|are)|involves|responsible for|:)\s+"
)
_ANY_DUTY = (
    "Do the daily tasks, use the tools and keep the place safe and tidy.",
    "Help customers and look after people.",
    "Check, prepare, carry, cut, fix and report things.",
)
_MOST_LINES = 80
_IN_A_FIELD, _A_DUTY = 0.47, 0.33  # cosines


@dataclass(frozen=True)
class Advert:
    field: JobField | None  # None for work that no bank is about
    job: str
    duties: list[str]  # the likeliest first
    vector: Vectors
    hard_words: list[str]


@lru_cache(maxsize=32)
def _vectors(embed: Embed, texts: tuple[str, ...]) -> Vectors:
    return embed(texts)


def _title_in(text: str, field: JobField) -> tuple[float, str]:
    """The job that an advert names first is the one that it is for. Later ones are often colleagues."""
    jobs = "|".join(map(re.escape, sorted(field.jobs, key=len, reverse=True)))
    found = re.search(rf"\b({jobs})s?\b", text, re.IGNORECASE)
    if not found:
        return 0, ""
    return (0.25 if found.start() < 120 else 0.08) - found.start() / 50_000 + len(
        found[1]
    ) / 2000, found[1].lower()


def _begins_with_a_verb(text: str) -> bool:
    return "VERB" in parts_of_speech(text.partition(" ")[0].lower())


def _phrases(lines: Sequence[str]) -> list[str]:
    phrases = []
    for line in lines:
        line = _LEAD_IN.sub("", line).strip(" .!;")
        parts = re.split(r"[,;] (?:and )?", line)
        # "Cook rice, meat and fish" is one duty, and "cook the food, wash the pans" two.
        if len(line.split()) <= 16 and not all(
            _begins_with_a_verb(one) and " " in one for one in parts
        ):
            parts = [line]
        phrases += [
            one
            for one in parts
            if 2 + (len(parts) == 1) <= len(one.split()) <= 16 and not _NO_DUTY.search(one)
        ]
    return [one for one in dict.fromkeys(phrases) if _begins_with_a_verb(one) and "?" not in one]


def _hard_words(duties: Sequence[str]) -> list[str]:
    def beats(word: str) -> int:
        return sum(phone[-1].isdigit() for phone in lexicon().stressed(word)[0])

    words = dict.fromkeys(
        word
        for one in duties
        for word in content_words(one)
        if word.isalpha() and word in lexicon()
    )
    return sorted(
        (one for one in words if beats(one) > 2 or len(one) > 7), key=beats, reverse=True
    )[:6]


def read_advert(embed: Embed, text: str) -> Advert:
    require_within(text, ADVERT_CHARACTERS)
    if not (flat := plain_text(text)):
        raise TextError("The advert is empty. Paste its text, or give its file.")
    titles = [_title_in(flat, one) for one in load_fields()]
    cues = sum(bool(cue.search(flat)) for cue in _CUES) + (max(titles)[0] > 0.2)
    if not is_english(flat) or cues < 3 - (len(flat.split()) < 40 and max(titles)[0] > 0.2):
        raise TextError(
            "This does not look like a job advert in English. Give one that names the job and its duties."
        )
    lines = [
        plain_text(one)
        for line in text.split("\n")
        for part in unwrapped(line)
        for one in split_sentences(part)
    ]
    lines = list(filter(None, lines))[:_MOST_LINES]
    phrases = _phrases(lines)
    vectors = embed([lines[0], *phrases] if len(phrases) > 2 else [*lines, *phrases])
    fits = [(_vectors(embed, one.duties) @ vectors.T).max(axis=0) for one in load_fields()]
    scores = [
        sum(best := sorted(fit)[-4:]) / len(best) + title[0]
        for fit, title in zip(fits, titles, strict=True)
    ]
    at = scores.index(max(scores))
    field = load_fields()[at] if scores[at] > _IN_A_FIELD else None
    own = vectors[len(vectors) - len(phrases) :]
    # A line that is like no duty, such as an order to the reader of the advert, is never used.
    like = (_vectors(embed, field.duties if field else (*_ANY_DUTY, lines[0])) @ own.T).max(axis=0)
    duties = [phrases[n] for n in (-like).argsort() if like[n] > _A_DUTY - 0.1 * (not field)]
    return Advert(
        field, titles[at][1] if field else "", duties, vectors.mean(axis=0), _hard_words(duties)
    )
