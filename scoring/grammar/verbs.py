"""The other forms that a verb may have needed, going by the words before it."""

import re
from collections.abc import Iterator

from scoring.grammar.fixes import Kind, Sentence
from scoring.text.forms import PREPOSITIONS, PRONOUNS, tagged_forms

Option = tuple[str, Kind, str, float]  # the word, the kind, the reason, the margin

BE = frozenset(
    "am is are was were be been being isn't aren't wasn't weren't i'm we're they're you're".split()
)
_HAVE = frozenset("have has had haven't hasn't hadn't i've we've they've you've".split())
_DO = frozenset("do does did don't doesn't didn't".split())
_MODALS = frozenset(
    "can can't cannot could couldn't will won't would wouldn't should shouldn't must may might let's i'll".split()
)
_TAKES_ING = frozenset(
    "enjoy enjoys enjoyed finish finished avoid avoids mind keep keeps suggest suggested".split()
)
_BETWEEN = frozenset("not never always ever already just also really still often usually".split())
_PAST = re.compile(
    r"\b(yesterday|ago|(?<!the )last (night|week|weekend|month|year|summer|winter|time|\w+day)"
    r"|in (19\d\d|20[01]\d)|when \w+ (was|were))\b",
    re.IGNORECASE,
)
_AGREEMENT = {
    "am": "With “I”, use “am”: “I am ready.”",
    "is": "With he, she, it, or one person or thing, use “is”: “The shop is open.”",
    "are": "With you, we, they, or more than one, use “are”: “The shops are open.”",
    "was": "With I, he, she, it, or one person or thing, use “was”: “It was cold.”",
    "were": "With you, we, they, or more than one, use “were”: “We were late.”",
    "has": "With he, she, it, or one person or thing, use “has”: “She has a car.”",
    "have": "With I, you, we, they, or more than one, use “have”: “They have a car.”",
    "does": "With he, she, it, or one person or thing, use “does”: “Does he work here?”",
    "do": "With I, you, we, they, or more than one, use “do”: “Do they work here?”",
    "doesn't": "With he, she, it, or one person or thing, use “doesn't”: “He doesn't know.”",
    "don't": "With I, you, we, they, or more than one, use “don't”: “They don't know.”",
}
_FAMILIES = [
    one.split() for one in ("am is are", "was were", "has have", "do does", "don't doesn't")
]
_PAST_OF = {
    "am": "was",
    "is": "was",
    "are": "were",
    "don't": "didn't",
    "doesn't": "didn't",
    "can't": "couldn't",
    "can": "could",
}
_IN_THE_PAST = "This happened in the past, so use the past form: “Yesterday I worked.”"


def _helper(sentence: Sentence, at: int) -> str:
    """The word that decides this verb's form, looking past "not", "never" and a question's subject."""
    while sentence.word(at - 1) in _BETWEEN:
        at -= 1
    before, further = sentence.word(at - 1), sentence.word(at - 2)
    asks = before in PRONOUNS and further in _DO | _MODALS | _HAVE | BE and "?" in sentence.text
    return further if asks else before


def _after_a_helper(helper: str, word: str, forms: dict[str, str]) -> Iterator[Option]:
    if helper in _DO | _MODALS | {"to"}:
        example = (
            "I want to go" if helper == "to" else "She didn't go" if helper in _DO else "She can go"
        )
        yield (
            forms["VB"],
            "verb form",
            f"After “{helper}”, use the simple verb, with no ending: “{example}.”",
            2.5,
        )
    elif helper in _HAVE:
        yield (
            forms["VBN"],
            "verb form",
            f"After “{helper}”, use the third form of the verb: “I have seen it.”",
            0 if word == forms["VBD"] else 4,
        )
    elif helper in BE:
        yield (
            forms["VBG"],
            "verb form",
            f"For something that is going on, use -ing after “{helper}”: “I am working.”",
            5,
        )
        yield (
            forms["VBN"],
            "verb form",
            f"After “{helper}”, this needs the third form of the verb: “It is made here.”",
            5,
        )
    else:
        example = "I enjoy cooking" if helper in _TAKES_ING else "Thanks for coming"
        yield forms["VBG"], "verb form", f"After “{helper}”, a verb ends in -ing: “{example}.”", 5


def verb_options(sentence: Sentence, at: int) -> Iterator[Option]:
    word, helper = sentence.words[at], _helper(sentence, at)
    is_past = bool(_PAST.search(sentence.text))
    forms = tagged_forms(word, "VERB") if word not in BE | _MODALS else {}
    if forms and helper in BE | _HAVE | _DO | _MODALS | _TAKES_ING | PREPOSITIONS:
        yield from _after_a_helper(helper, word, forms)
        return
    if is_past and (
        past := _PAST_OF.get(word) or (word in (forms.get("VB"), forms.get("VBZ")) and forms["VBD"])
    ):
        # Where no verb is in the past yet, the others mislead the language model.
        has_a_past = any(
            one != forms.get("VB") and one in ("were", tagged_forms(one, "VERB").get("VBD"))
            for one in sentence.words
        )
        follows_a_subject = sentence.word(at - 1) in ("i", "we", "he", "she", "they")
        yield past, "tense", _IN_THE_PAST, -1.5 if follows_a_subject and not has_a_past else 3
    if family := next((one for one in _FAMILIES if word in one), None):
        if word != "were" or {"if", "wish"}.isdisjoint(sentence.words):
            yield from ((other, "agreement", _AGREEMENT[other], 3.5) for other in family)
    elif word == forms.get("VB") and word != forms["VBD"]:
        why = "With he, she, it, or one person or thing, the verb ends in -s: “She works here.”"
        yield forms["VBZ"], "agreement", why, 4
    elif word == forms.get("VBZ"):
        why = "With I, you, we, they, or more than one, the verb has no -s: “They work here.”"
        yield forms["VB"], "agreement", why, 4.5
