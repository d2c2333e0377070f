"""What a job advert is for: its field, its duties and its hard words. Its text is only ever data."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from coach.adverts.fields import NAMED, fields_of, title_in, vectors_of
from coach.core.dictionary import is_english, lexicon
from coach.core.errors import TextError
from coach.core.limits import ADVERT_CHARACTERS, plain_text, require_within
from coach.language.built_in import Embed, Vectors
from content.fields import JobField, load_fields
from scoring.grammar.diff import content_words
from scoring.text.forms import ARTICLES, parts_of_speech, tagged_forms
from scoring.text.lines import unwrapped
from scoring.text.sentences import split_sentences

_CUES = [
    re.compile(rf"\b({words})\b", re.IGNORECASE)
    for words in (
        r"hiring|vacanc\w+|recruiting|wanted|needed|required|(looking|searching) for|seek(s|ing)?"
        r"|we need|needs|join (us|our|the|a)",
        r"apply|application|cv|r[eé]sum[eé]|candidates?|applicants?|(ask|enquire) (inside|within|for|at)"
        r"|interviews?|right to work",
        r"duties|responsibilities|responsible for|you will|you['’]ll|(the|this) (role|work|job)|position|tasks",
        r"salary|pay|paid|wages?|per (hour|annum)|hourly|bonus|pension|benefits|commission|overtime"
        r"|(?<=[$£€])[\d,.]+k?( an? |/)(hour|hr|day|week|year)",
        r"(full|part).time|shifts?|permanent|temp(orary)?|weekends?|remote|hours (a|per) week|\d+ hours",
        r"experienced?|qualifi\w+|training|skills?|requirements|must (have|be|hold)|essential|licen[cs]e"
        r"|you (need|should|bring)|about you|years (of|in)",
    )
]
_NO_DUTY = re.compile(
    r"[$£€@]|https?:|\d ?[ap]m\b|\b(hours?|apply|cv|salary|pay|pension|benefits?|holidays?|bonus"
    r"|we (are|offer|have)|we're|looking for|"
    r"experience|wanted|needed|hiring|join|our|should|must)\b|^(be|have|hold|need|send|enquire|come)\b",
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
_NO_ADVERT = (
    "This does not look like a job advert in English. Give one that names the job and its duties."
)
_MOST_LINES = 80
_A_DUTY = 0.33  # a cosine


@dataclass(frozen=True)
class Advert:
    fields: list[JobField | None]  # several if it is in doubt; None for work that no bank is about
    job: str
    duties: list[str]  # the likeliest first
    vector: Vectors
    hard_words: list[str]


@cache
def _work_verbs() -> frozenset[str]:
    return frozenset(duty.split()[0].strip(",") for one in load_fields() for duty in one.duties)


def _begins_with_a_verb(text: str) -> bool:
    """Almost any noun can be a verb too, as in "Team transport", so it needs a further sign."""
    word, following, *_ = [*text.lower().replace(",", " ").split(), "", ""]
    forms = tagged_forms(word, "VERB")
    if word == forms.get("VBG"):
        return True
    is_plain = word == forms.get("VB") or (text[:1].isupper() and word == forms.get("VBZ"))
    has_an_object = following in ARTICLES | {"and", "up", "out", "off"} or following.endswith("s")
    return is_plain and (
        has_an_object or forms["VB"] in _work_verbs() or {*parts_of_speech(word)} == {"VERB"}
    )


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
    heading = plain_text(text.strip().partition("\n")[0])
    heading *= len(heading.split()) <= 12
    titles = {one.name: title_in(flat, heading, one) for one in load_fields()}
    cues = [bool(cue.search(flat)) for cue in _CUES] + [max(titles.values())[0] > 0.8 * NAMED]
    if not (is_english(flat) and sum(cues) > 1 and any([*cues[:4], cues[-1]])):
        raise TextError(_NO_ADVERT)
    lines = [
        plain_text(one)
        for line in text.split("\n")
        for part in unwrapped(line)
        for one in split_sentences(part)
    ]
    lines = list(filter(None, lines))[:_MOST_LINES]
    phrases = _phrases(
        [one for one in lines if one != heading and not one.isupper() and one[-1] != ":"]
    )
    # Talk of the firm misleads, as a bakery's driver is no baker. So it counts only where little else is said.
    told = [one for one in lines if _LEAD_IN.match(one)]
    bits = [bit for one in told or lines for bit in _LEAD_IN.sub("", one).split(", ") if " " in bit]
    vectors = embed([*([lines[0]] if len(phrases) > 2 else [*(told or lines), *bits]), *phrases])
    field, *_ = fields = fields_of(embed, flat, heading, vectors)
    own = vectors[len(vectors) - len(phrases) :]
    # A line that is like no duty, such as an order to the reader of the advert, is never used.
    like = (vectors_of(embed, field.duties if field else (*_ANY_DUTY, lines[0])) @ own.T).max(
        axis=0
    )
    duties = [phrases[n] for n in (-like).argsort() if like[n] > _A_DUTY - 0.1 * (not field)]
    if not (field or (duties and sum(cues) > 2)):
        raise TextError(_NO_ADVERT)
    return Advert(
        fields,
        titles[field.name][1] if field else "",
        duties,
        vectors.mean(axis=0),
        _hard_words(duties),
    )
