"""Why a word needs another of its own forms."""

from collections.abc import Callable

from scoring.grammar.fixes import Reason, Sentence
from scoring.grammar.tags import forms_of
from scoring.text.forms import PREPOSITIONS, PRONOUNS, lemmas, parts_of_speech, tagged_forms

BE = frozenset(
    "am is are was were be been being isn't aren't wasn't weren't i'm we're they're you're".split()
)
DO = frozenset("do does did don't doesn't didn't".split())
MODALS = frozenset(
    "can can't cannot could couldn't will won't would wouldn't should shouldn't must may might i'll".split()
)
HAVE = frozenset("have has had haven't hasn't hadn't i've we've they've you've".split())
LINKING = frozenset(
    "get gets got feel feels felt look looks looked seem seems seemed it's he's she's".split()
)
_TAKE_THE_SIMPLE_VERB = frozenset("let let's lets make makes made help helps helped".split())
_BETWEEN = frozenset(
    "not never always ever already just also really still often usually very so too quite".split()
)
_NEW_CLAUSE = frozenset("and but because so that if when where what who which why how".split())
_ONE, _MORE = "he, she, it, or one person or thing", "I, you, we, they, or more than one"
_AGREEMENT = {
    "am": "With “I”, use “am”: “I am ready.”",
    "is": f"With {_ONE}, use “is”: “The shop is open.”",
    "are": "With you, we, they, or more than one, use “are”: “The shops are open.”",
    "was": f"With I, {_ONE}, use “was”: “It was cold.”",
    "were": "With you, we, they, or more than one, use “were”: “We were late.”",
    "has": f"With {_ONE}, use “has”: “She has a car.”",
    "have": f"With {_MORE}, use “have”: “They have a car.”",
    "does": f"With {_ONE}, use “does”: “Does he work here?”",
    "do": f"With {_MORE}, use “do”: “Do they work here?”",
    "doesn't": f"With {_ONE}, use “doesn't”: “He doesn't know.”",
    "don't": f"With {_MORE}, use “don't”: “They don't know.”",
}
_FAMILIES = [
    {*one.split()} for one in ("am is are", "was were", "has have", "do does", "don't doesn't")
]
_PAST_OF = {
    **dict.fromkeys(("am", "is", "are"), ("was", "were")),
    **dict.fromkeys(("don't", "doesn't"), ("didn't",)),
    "can't": ("couldn't",),
    "can": ("could",),
}
_IN_THE_PAST = Reason(
    "tense", "This is about the past, so use the past form: “Yesterday I worked.”"
)


def helper_of(sentence: Sentence, at: int) -> str:
    """The word that decides a verb's form: the one before it, or a question's first verb."""
    while sentence.word(at - 1) in _BETWEEN:
        at -= 1
    if (before := sentence.word(at - 1)) in BE | DO | MODALS | HAVE | LINKING | PREPOSITIONS:
        return before
    for earlier in range(at - 2, max(-1, at - 6), -1):
        if sentence.word(earlier + 1) in _NEW_CLAUSE or not sentence.follows_a_space(earlier + 1):
            break
        is_inverted = "?" in sentence.text and sentence.word(earlier - 1) not in PRONOUNS
        word = sentence.word(earlier)
        if word in _TAKE_THE_SIMPLE_VERB or (is_inverted and word in BE | DO | MODALS | HAVE):
            return word
    return before


def _after_a_helper(helper: str, new: str) -> str | None:
    forms = tagged_forms(new, "VERB")
    if new == forms.get("VB") and helper in DO | MODALS | _TAKE_THE_SIMPLE_VERB | {"to"}:
        example = (
            "I want to go" if helper == "to" else "She didn't go" if helper in DO else "She can go"
        )
        example = "Let him go" if helper in _TAKE_THE_SIMPLE_VERB else example
        return f"After “{helper}”, use the simple verb here, with no ending: “{example}.”"
    if new in (forms.get("VBN"), "been") and helper in HAVE:
        return f"After “{helper}”, use the third form of the verb: “I have seen it.”"
    if new == forms.get("VBN") and helper in BE | LINKING:
        return "Use this form to say how someone feels, or what is done to something: “I am tired. It is made here.”"
    if new == forms.get("VBG") and helper in PREPOSITIONS - {"to"}:
        return f"After “{helper}”, a verb ends in -ing: “Thanks for coming.”"
    return None


def _verb(old: str, new: str, helper: str) -> Reason:
    forms, was = tagged_forms(new, "VERB"), tagged_forms(old, "VERB")
    is_present = old in (was.get("VB"), was.get("VBZ"))
    if why := _after_a_helper(helper, new):
        return Reason("verb form", why)
    if any({old, new} <= family for family in _FAMILIES):
        return Reason("agreement", _AGREEMENT[new])
    if new in _PAST_OF.get(old, ()) or (new == forms.get("VBD") != forms.get("VB") and is_present):
        return _IN_THE_PAST
    if new == forms.get("VBZ") and old == forms.get("VB"):
        return Reason("agreement", f"With {_ONE}, the verb ends in -s: “She works here.”")
    if new == forms.get("VB") and old == forms.get("VBZ"):
        return Reason("agreement", f"With {_MORE}, the verb has no -s: “They work here.”")
    if new == forms.get("VBG"):
        return Reason("verb form", f"This needs the -ing form “{new}”, not “{old}”.")
    return Reason("verb form", f"This needs the form “{new}”, not “{old}”.")


def form_reason(
    old: str, new: str, sentence: Sentence, at: int, is_a_verb: Callable[[Sentence, int], bool]
) -> Reason | None:
    """None if they are not forms of one word."""
    if new == f"{old}'s":
        return Reason("word endings", "Add 's to say whose it is: “my sister's car”.")
    if new == forms_of(old).get("adverb"):
        return Reason("word endings", "To say how something is done, add -ly: “Speak slowly.”")
    is_small = new in _PAST_OF.get(old, ()) or any({old, new} <= one for one in _FAMILIES)
    has_no_plural = old == f"{new}s" and not parts_of_speech(old) and "NOUN" in parts_of_speech(new)
    if not (is_small or has_no_plural) and lemmas(old).isdisjoint(lemmas(new)):
        return None
    nouns, adjectives = tagged_forms(new, "NOUN"), tagged_forms(new, "ADJ")
    can_be_a_verb = "VERB" in parts_of_speech(new) and "VERB" in parts_of_speech(old)
    is_a_number = {old, new} == {nouns.get("NN"), nouns.get("NNS")} or old == f"{new}s"
    if nouns and is_a_number and not is_small and not (can_be_a_verb and is_a_verb(sentence, at)):
        if new == nouns.get("NNS") != nouns.get("NN") and old == nouns.get("NN"):
            return Reason(
                "plural",
                "For more than one, or for things in general, use the plural: “two apples”, “I like dogs.”",
            )
        return Reason("plural", f"This word is not plural here, so say “{new}”.")
    if new in (adjectives.get("JJR"), adjectives.get("JJS")):
        return Reason(
            "word endings",
            f"To compare, use the form “{new}”: “She is taller than me. He is the tallest.”",
        )
    if is_small or can_be_a_verb:
        is_describing = sentence.word(at - 1) in ("a", "an", "the", "some", "very")
        if not is_describing or is_small or helper_of(sentence, at) in BE | LINKING:
            return _verb(old, new, helper_of(sentence, at))
    return Reason("word endings", f"This needs the form “{new}”, not “{old}”.")
