"""Edits that need no language model: set errors, "a" or "an", capitals; and spellings to choose from."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel
from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.grammar.fixes import Kind, Proposal, Sentence
from scoring.phonetics.lexicon import VOWELS, Lexicon
from scoring.text.forms import parts_of_speech, tagged_forms
from scoring.text.normalize import american_spelling

_VERB_FORM = re.compile(r"\{(\w+)(?:~(\w+))?:(VB\w?|like)\}")


class SetError(BaseModel, frozen=True):
    """The group `wrong` of `pattern` becomes `right`.

    There, `\\g<name>` is a group, `{name:VBN}` a form of its verb, and `{turn~name:like}` is
    "turn" in the form that the group's verb has.
    """

    pattern: str
    right: str
    kind: Kind
    why: str
    example: tuple[str, str]  # a faulty sentence, and its correction


def _filled(error: SetError, found: re.Match[str]) -> str | None:
    def form(slot: re.Match[str]) -> str:
        verb, model, tag = slot.groups()
        if not model:
            return tagged_forms(found[verb].lower(), "VERB")[tag]
        said = found[model].lower()
        tag = next(name for name, one in tagged_forms(said, "VERB").items() if one == said)
        return tagged_forms(verb, "VERB")[tag]

    try:
        return found.expand(_VERB_FORM.sub(form, error.right))
    except (KeyError, StopIteration):  # the word is no verb, so this is another sentence pattern
        return None


def certain_fixes(
    sentence: Sentence, errors: Sequence[SetError], lexicon: Lexicon
) -> Iterator[Proposal]:
    for error in errors:
        for found in re.finditer(
            rf"\b{error.pattern}", sentence.text.replace("’", "'"), re.IGNORECASE
        ):
            if (right := _filled(error, found)) is not None and right != found["wrong"]:
                yield Proposal(*found.span("wrong"), right, error.kind, error.why)
    for at, word in enumerate(sentence.words):
        written, following = sentence.written(at), sentence.word(at + 1)
        starts_small = not at and written.islower() and sentence.text[-1] in ".!?"
        if starts_small or (written.split("'")[0] == "i" and "i.e" not in sentence.text):
            why = "Start a sentence with a capital letter, and always write “I”: “Today I work.”"
            yield Proposal(
                *sentence.spans[at], written[0].upper() + written[1:], "capital letters", why
            )
        if (
            word in ("a", "an")
            and following in lexicon
            and sentence.follows_a_space(at + 1)
            and not (sentence.is_name(at) or sentence.written(at + 1).isupper())
        ):
            fitting = {
                "an" if way[0] in VOWELS else "a" for way in lexicon.pronunciations(following)
            }
            if word not in fitting and following not in ("and", "or", "is", "in"):
                why = "Use “an” before a vowel sound, and “a” before other sounds: “an hour”, “a bus”."
                yield Proposal(*sentence.spans[at], fitting.pop(), "article", why)


def _regularised(word: str) -> Iterator[tuple[str, Kind, str]]:
    for stem in (word[:-1], word[:-2], word[:-3]):
        if (
            word.endswith("ed")
            and (forms := tagged_forms(stem, "VERB")).get("VB") == stem
            and not forms["VBD"].endswith("ed")
        ):
            why = f"“{stem.title()}” does not take -ed. Its forms are {stem}, {forms['VBD']}, {forms['VBN']}."
            yield from ((forms[tag], "verb form", why) for tag in ("VBD", "VBN"))


def respellings(sentence: Sentence, at: int, lexicon: Lexicon) -> list[Proposal]:
    """For a word that may be none."""
    word = sentence.words[at]
    if sentence.is_name(at) or not (word.isascii() and word.isalpha() and 2 < len(word) < 25):
        return []
    if parts_of_speech(word) or parts_of_speech(american_spelling(word)):
        return []
    if regular := list(_regularised(word)):
        return [Proposal(*sentence.spans[at], new, kind, why, -9) for new, kind, why in regular]
    near = process.extract(
        word,
        lexicon.starting(word[0]),
        scorer=OSA.distance,
        score_cutoff=1 + (len(word) > 5),
        limit=30,
    )
    # A first word may be a name, and the pronouncing dictionary holds rare words and names alike.
    doubt = 5 * sentence.written(at)[0].isupper() + 7 * (american_spelling(word) in lexicon)
    return [
        Proposal(
            *sentence.spans[at],
            one,
            "spelling",
            f"The spelling is “{one}”.",
            doubt + 5 * distance - 16,
        )
        for one, distance, _ in near
    ]
