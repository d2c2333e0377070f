"""Why an edit was made, in words for an A2 reader. A reason claims only what the edit itself shows."""

from collections.abc import Callable, Sequence

from scoring.grammar.certain import A_OR_AN
from scoring.grammar.diff import Edit
from scoring.grammar.fixes import Kind, Reason, Sentence
from scoring.grammar.form_reasons import BE, DO, MODALS, form_reason, helper_of
from scoring.grammar.strangers import irregular_forms, is_a_word
from scoring.text.forms import (
    ARTICLES,
    AUXILIARIES,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    lemmas,
    parts_of_speech,
    tagged_forms,
)

IsAVerb = Callable[[Sentence, int], bool]

_QUESTION_WORDS = frozenset("what where when why who which how whose whether if".split())
_HOW_OFTEN = frozenset("always never usually often sometimes already also".split())
_SUBJECTS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_PARTS = {"VERB": "verb", "NOUN": "noun", "ADJ": "describing word"}
_SWAPS = {
    ("this", "these"): Reason("plural", "Use “these” for more than one: “these books”."),
    ("that", "those"): Reason("plural", "Use “those” for more than one: “those books”."),
    ("these", "this"): Reason("plural", "Use “this” with a word that is not plural: “this book”."),
    ("much", "many"): Reason(
        "word choice", "Use “many” for things that you can count: “many books”."
    ),
    ("many", "much"): Reason(
        "word choice", "Use “much” for things that you cannot count: “much time”."
    ),
    ("which", "who"): Reason("pronoun", "Use “who” for people: “the man who called”."),
    ("good", "well"): Reason(
        "word choice", "Use “well” to say how something goes: “She sings well.”"
    ),
    ("there", "their"): Reason("spelling", "“Their” means “of them”: “their house”."),
    ("their", "there"): Reason(
        "spelling", "“There” is for a place, and for “there is”: “There is a shop.”"
    ),
    ("then", "than"): Reason("spelling", "Use “than” to compare: “older than me”."),
    ("a", "an"): A_OR_AN,
    ("an", "a"): A_OR_AN,
}
_THE = "Use “the” when it is clear which one you mean, and in some phrases: “Close the door in the evening.”"


def _bag(words: Sequence[str]) -> list[str]:
    return sorted(tagged_forms(word, "VERB").get("VB", word) for word in words if word not in DO)


def is_a_reordering(old: Sequence[str], new: Sequence[str]) -> bool:
    """The same words in another order, perhaps with a question's "do"."""
    kept = [word for word in old if word not in DO], [word for word in new if word not in DO]
    is_in_order = all(lemmas(one) & lemmas(other) for one, other in zip(*kept, strict=False))
    has_moved_do = sorted(old) == sorted(new) and [*old] != [*new]
    is_the_same = _bag(old) == _bag(new)
    return has_moved_do or (is_the_same and len(kept[0]) > 1 and not is_in_order)


def _is_in_a_question(sentence: Sentence, at: int) -> bool:
    rest = sentence.text[sentence.spans[min(at, len(sentence.spans) - 1)][0] :]
    return next((mark for mark in rest if mark in ".!?"), "") == "?"


def _needs_do(helper: str) -> Reason:
    example = {"does": "Where does she work?", "did": "Where did you go?"}.get(
        helper, "Where do you live?"
    )
    return Reason(
        "verb form", f"This question needs “{helper}”, and then the simple verb: “{example}”"
    )


def _order(old: list[str], new: list[str], sentence: Sentence, at: int) -> Reason:
    helpers, is_a_question = AUXILIARIES | BE | DO | MODALS, _is_in_a_question(sentence, at)
    why = f"English puts these words in this order: “{' '.join(map(sentence.written, range(at, at + len(new))))}”."
    if new[0] in DO and new[0] not in old and is_a_question:
        why = _needs_do(new[0]).why
    elif new[0] in helpers and old[0] not in helpers | _HOW_OFTEN and is_a_question:
        why = "In a question, the helping verb comes before the subject: “Where are you going?”"
    elif old[0] in helpers and new[0] not in helpers and _QUESTION_WORDS & {*sentence.words[1:at]}:
        why = "In a question inside a sentence, the verb comes after its subject: “Do you know where the shop is?”"
    return Reason("word order", why)


def _added(word: str, sentence: Sentence, at: int, is_a_verb: IsAVerb) -> Reason:
    following = sentence.word(at + 1)
    if word in ("a", "an") and following not in ("lot", "few", "little", "bit"):
        example = "I have a dog." if word == "a" else "I ate an egg."
        return Reason("article", f"Put “{word}” before one thing that you can count: “{example}”")
    if word in ARTICLES and following == "little":  # "a little milk", or "a little brother"
        return Reason("article", f"English needs “{word}” here.")
    if word in ARTICLES:
        return Reason("article", _THE if word == "the" else f"Say “a {following}”, with “a”.")
    if (
        word == "to"
        and tagged_forms(following, "VERB").get("VB") == following
        and is_a_verb(sentence, at + 1)
    ):
        return Reason("missing word", "Put “to” before this verb: “I want to go.”")
    if word in ("do", "does", "did") and _is_in_a_question(sentence, at):
        return _needs_do(word)
    if word in BE:
        return Reason("missing word", f"The sentence needs the verb “{word}” here.")
    if word == "it" and following in BE:
        return Reason("missing word", "The verb needs a subject, so add “it”: “It is cold.”")
    return Reason(
        "preposition" if word in PREPOSITIONS else "missing word", f"English needs “{word}” here."
    )


def _removed(word: str, sentence: Sentence, at: int) -> Reason:
    if word == "the":
        return Reason(
            "article",
            "Use no “the” here. Things in general, and many names and phrases, go without it: “I like music.”",
        )
    if word in ARTICLES:
        return Reason(
            "article",
            f"Use no “{word}” here. It is only for one thing that you can count: “I need help and a pen.”",
        )
    if word == "to" and (helper := helper_of(sentence, at)) in MODALS:
        return Reason("verb form", f"After “{helper}”, the verb has no “to”: “I can go.”")
    return Reason(
        "preposition" if word in PREPOSITIONS else "extra word", f"You do not need “{word}” here."
    )


def _swapped(old: str, new: str, sentence: Sentence, at: int, is_a_verb: IsAVerb) -> Reason:
    if known := _SWAPS.get((old, new)):
        return known
    if (old, new) == ("lot", "lots"):
        return Reason("word choice", _fits(old, sentence, at))
    if {old, new} <= ARTICLES:
        return Reason(
            "article",
            _THE
            if new == "the"
            else f"Use “{new}” for one thing that is new to the listener: “I saw a dog.”",
        )
    if old in ("no", "not") and new in DO and new.endswith("n't"):
        who = "She" if new.startswith("does") else "I"
        return Reason("verb form", f"To say no with this verb, use “{new}”: “{who} {new} know.”")
    if _SUBJECTS.get(new) == old:
        return Reason(
            "pronoun",
            f"Use “{sentence.written(at)}” for the one who does something: “{new.title()} went home.”",
        )
    if _SUBJECTS.get(old) == new != "her":
        return Reason(
            "pronoun", f"Use “{new}” after a verb, or a word like “for”: “This is for {new}.”"
        )
    if {old, new} <= PRONOUNS | POSSESSIVES:
        why = (
            f"Use “{new}” to say whose it is: “{new} name”."
            if new in POSSESSIVES - {"her"}
            else _fits(old, sentence, at)
        )
        return Reason("pronoun", why)
    if {old, new} <= PREPOSITIONS:
        return Reason("preposition", f"English uses “{new}” here, not “{old}”.")
    if not is_a_word(old) and new in irregular_forms(old):
        forms = tagged_forms(new, "VERB")
        return Reason(
            "verb form",
            f"“{forms['VB'].title()}” does not take -ed. Its forms are {forms['VB']}, {forms['VBD']}, {forms['VBN']}.",
        )
    return form_reason(old, new, sentence, at, is_a_verb) or _other_word(
        old, new, sentence, at, is_a_verb
    )


def _fits(old: str, sentence: Sentence, at: int) -> str:
    return f"The word that fits here is “{sentence.written(at)}”, not “{old}”."


def spelling(right: str) -> Reason:
    return Reason("spelling", f"The spelling is “{right}”.")


def _other_word(old: str, new: str, sentence: Sentence, at: int, is_a_verb: IsAVerb) -> Reason:
    is_alike = old[:1] == new[:1] and abs(len(old) - len(new)) <= 3
    if is_alike and not is_a_word(old) and len(old) > 3 and old.isalpha() and is_a_word(new):
        return spelling(new)
    gained = parts_of_speech(new) - parts_of_speech(old)
    is_plain = len(parts_of_speech(new)) == 1 or (gained == {"VERB"} and is_a_verb(sentence, at))
    if old[:3] == new[:3] and is_plain and (part := _PARTS.get(min(gained, default=""))):
        return Reason(
            "word choice", f"Here you need the {part} “{new}”. “{old.title()}” is not a {part}."
        )
    return Reason("word choice", _fits(old, sentence, at))


def reason_for(edit: Edit, corrected: Sentence, is_a_verb: IsAVerb) -> Reason:
    """`is_a_verb` says so of a word in its place in the corrected text."""
    old, new = ([word.lower() for word in side] for side in (edit.old, edit.new))
    at, shown = edit.new_at, " ".join(edit.new)
    if old == new:
        why = "A capital letter is for the start of a sentence, a name, and the word “I”: “Today I saw Ana.”"
        return Reason("capital letters", why)
    if is_a_reordering(old, new):
        return _order(old, new, corrected, at)
    if len(old) == len(new) == 1:
        return _swapped(old[0], new[0], corrected, at, is_a_verb)
    if not old:
        parts = [_added(word, corrected, at + n, is_a_verb) for n, word in enumerate(new)]
        whole = Reason("missing word", f"English needs “{shown}” here.")
        return parts[0] if len(parts) == 1 else whole
    if not new:
        whole = Reason("extra word", f"You do not need “{' '.join(edit.old)}” here.")
        return _removed(old[0], corrected, at) if len(old) == 1 else whole
    kind: Kind = "verb form" if (AUXILIARIES | DO) & ({*old} ^ {*new}) else "word choice"
    return Reason(kind, f"Say “{shown}” here, not “{' '.join(edit.old)}”.")
