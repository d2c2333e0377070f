"""Edits that rules propose: set errors, "a" or "an", and capitals."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from scoring.grammar.fixes import Kind, Proposal, Reason, Sentence
from scoring.phonetics.lexicon import VOWELS, Lexicon
from scoring.text.forms import tagged_forms

A_OR_AN = Reason(
    "article", "Use “an” before a vowel sound, and “a” before other sounds: “an hour”, “a bus”."
)
_FORM = re.compile(r"\{(\w+)(?:~(\w+))?:(VB\w?|JJR|like)\}")


class SetError(BaseModel, frozen=True):
    """The group `wrong` of `pattern` becomes `right`.

    There, `\\g<name>` is a group, `{name:VBN}` or `{name:JJR}` a form of its word, and `{turn~name:like}` is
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
            return tagged_forms(found[verb].lower(), "ADJ" if tag == "JJR" else "VERB")[tag]
        said = found[model].lower()
        tag = next(name for name, one in tagged_forms(said, "VERB").items() if one == said)
        return tagged_forms(verb, "VERB")[tag]

    try:
        return found.expand(_FORM.sub(form, error.right))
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
                yield Proposal(*found.span("wrong"), right, Reason(error.kind, error.why))
    for at, word in enumerate(sentence.words):
        written, following = sentence.written(at), sentence.word(at + 1)
        starts_small = not at and written.islower() and sentence.text[-1] in ".!?"
        if starts_small or (written.split("'")[0] == "i" and "i.e" not in sentence.text):
            why = "Start a sentence with a capital letter, and always write “I”: “Today I work.”"
            yield Proposal(
                *sentence.spans[at],
                written[0].upper() + written[1:],
                Reason("capital letters", why),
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
                yield Proposal(*sentence.spans[at], fitting.pop(), A_OR_AN)
