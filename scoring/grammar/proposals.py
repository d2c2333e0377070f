"""Edits that a sentence may need. A language model then says which of them it does."""

from collections.abc import Iterator

from scoring.grammar.fixes import Proposal, Sentence
from scoring.grammar.verbs import BE, Option, verb_options
from scoring.text.forms import ARTICLES, DETERMINERS, PRONOUNS, parts_of_speech, tagged_forms

_PREPOSITIONS = "in on at to for of with from by about since than".split()
_PERSONS = [
    one.split()
    for one in ("I me my", "he him his", "she her", "we us our", "they them their", "you your")
]
_MORE_THAN_ONE = frozenset(
    "two three four five six seven eight nine ten twenty many several few these those both".split()
)
_JUST_ONE = frozenset("a an one every each another this".split())
_HOW_OFTEN = frozenset("always never usually often sometimes already also".split())
_SWAPS: dict[str, Option] = {
    "this": ("these", "plural", "Use “these” for more than one: “these books”.", 5),
    "these": ("this", "plural", "Use “this” for one thing: “this book”.", 5),
    "much": ("many", "word choice", "Use “many” for things that you can count: “many books”.", 4),
    "many": ("much", "word choice", "Use “much” for things that you cannot count: “much time”.", 4),
    "which": ("who", "pronoun", "Use “who” for people: “the man who called”.", 4.5),
    "who": ("which", "pronoun", "Use “which” for things: “the book which I read”.", 6),
    "good": ("well", "word choice", "Use “well” to say how you do something: “She sings well.”", 5),
    "there": ("their", "spelling", "“Their” means “of them”: “their house”.", 7),
    "their": (
        "there",
        "spelling",
        "“There” is for a place, and for “there is”: “There is a shop.”",
        7,
    ),
    "then": ("than", "spelling", "Use “than” to compare: “older than me”.", 6),
    "some": ("any", "word choice", "After “not”, use “any”: “I don't have any money.”", 6.5),
}
_MISSING: dict[str, Option] = {
    "a": ("a", "article", "Put “a” before one thing that you can count: “I have a dog.”", 4),
    "an": (
        "an",
        "article",
        "Put “an” before one thing that starts with a vowel sound: “an egg”.",
        4,
    ),
    "the": (
        "the",
        "article",
        "Put “the” when it is clear which one you mean: “Close the door.”",
        5.5,
    ),
    "it": ("it", "missing word", "English needs “it” here: “It is cold. I like it.”", 7),
    **{
        verb: (verb, "missing word", f"The sentence needs the verb “{verb}”: “{example}.”", 6)
        for verb, example in (
            ("am", "I am tired"),
            ("is", "She is happy"),
            ("are", "They are working"),
        )
    },
    **{
        word: (word, "preposition", f"English needs “{word}” here, as in “{example}”.", 7.5)
        for word, example in (
            ("to", "go to work"),
            ("for", "wait for me"),
            ("at", "look at it"),
            ("of", "a cup of tea"),
            ("in", "live in a city"),
            ("on", "on Monday"),
            ("with", "agree with you"),
        )
    },
}
_TO_BEFORE_A_VERB: Option = ("to", "missing word", "Put “to” before this verb: “I want to go.”", 5)


def _noun_options(sentence: Sentence, at: int) -> Iterator[Option]:
    word, forms = sentence.words[at], tagged_forms(sentence.words[at], "NOUN")
    before = set(sentence.words[max(0, at - 2) : at])
    counted = not before.isdisjoint(_MORE_THAN_ONE) or any(
        one.isdigit() and one != "1" for one in before
    )
    if word == forms.get("NN") and "NNS" in forms:
        why = "For more than one, use the plural: “two apples”."
        if counted:
            yield forms["NNS"], "plural", why, 2.5
        elif before.isdisjoint(_JUST_ONE):
            yield (
                forms["NNS"],
                "plural",
                "Here you mean more than one, so use the plural: “I like dogs.”",
                5.5,
            )
    elif word == forms.get("NNS") and (one := before & _JUST_ONE):
        yield (
            forms["NN"],
            "plural",
            f"After “{min(one)}”, the noun is not plural: “every day”, “a book”.",
            4.5,
        )


def _options(sentence: Sentence, at: int) -> Iterator[Option]:
    word = sentence.words[at]
    if word in _SWAPS:
        yield _SWAPS[word]
    if word in _PREPOSITIONS:
        for other in _PREPOSITIONS:
            phrase = " ".join(filter(None, (sentence.word(at - 1), other, sentence.word(at + 1))))
            yield (
                other,
                "preposition",
                f"These words go with “{other}”. Learn them together: “{phrase}”.",
                5.5,
            )
    elif person := next((one for one in _PERSONS if word in map(str.lower, one)), None):
        subject, other, owner = person[0], person[-2 if len(person) > 2 else -1], person[-1]
        yield (
            subject,
            "pronoun",
            f"Use “{subject}” for the one who does something: “{subject.title()} went home.”",
            6,
        )
        if subject != "you":
            yield (
                other,
                "pronoun",
                f"Use “{other}” after a verb, or a word like “for”: “Call {other}.”",
                6,
            )
        if owner != other or subject == "you":
            yield owner, "pronoun", f"Use “{owner}” to say whose it is: “{owner} book”.", 7
    elif word not in DETERMINERS | PRONOUNS:
        if sentence.word(at - 1) not in ARTICLES:
            yield from verb_options(sentence, at)
        yield from _noun_options(sentence, at)
        adverb = f"{word[:-1]}ily" if word.endswith("y") else f"{word}ly"
        if (
            "ADJ" in parts_of_speech(word)
            and "ADV" in parts_of_speech(adverb)
            and word not in ("hard", "late", "near")
        ):
            yield (
                adverb,
                "word endings",
                "To say how you do something, add -ly: “Speak slowly.”",
                5.5,
            )


def replacements(sentence: Sentence, at: int) -> list[Proposal]:
    if sentence.is_name(at):
        return []
    return [
        Proposal(*sentence.spans[at], new, kind, why, margin)
        for new, kind, why, margin in _options(sentence, at)
        if new.lower() != sentence.words[at]
    ]


def insertions(sentence: Sentence, at: int) -> list[Proposal]:
    """Before the word at `at`."""
    word, place = sentence.words[at], sentence.spans[at][0]
    if not at:
        return (
            [Proposal(place, place, *_MISSING["it"])]
            if word in ("is", "was") and "?" not in sentence.text
            else []
        )
    if not sentence.follows_a_space(at) or sentence.word(at - 1) in ARTICLES | {
        "my",
        "your",
        "very",
        "our",
        "many",
    }:
        return []
    if word in BE | {"and", "but", "because", "of", "late", "early", "here", "there"} or (
        sentence.is_name(at) and sentence.is_name(at - 1)
    ):
        return []
    is_a_verb = tagged_forms(word, "VERB").get("VB") == word and sentence.word(at - 1) not in (
        "go",
        "goes",
        "went",
        "going",
        "come",
        "came",
    )
    options = _MISSING | ({"to": _TO_BEFORE_A_VERB} if is_a_verb else {})
    return [Proposal(place, place, *option) for option in options.values()]


def removal(sentence: Sentence, at: int) -> Proposal | None:
    word, following = sentence.words[at], sentence.word(at + 1)
    if not following or not sentence.follows_a_space(at + 1) or sentence.is_name(at):
        return None
    if word in ARTICLES:
        why = (
            f"Use no “{word}” before “{following}” here. Some words go without it: “I like music.”"
        )
        return Proposal(*sentence.spans[at], "", "article", why, 3)
    if at and word in {*_PREPOSITIONS, *BE, "it", "he", "she", "they", "more"}:
        why = f"You do not need “{word}” here. Just say “{sentence.written(at - 1)} {sentence.written(at + 1)}”."
        return Proposal(*sentence.spans[at], "", "extra word", why, 4)
    return None


def reordering(sentence: Sentence, at: int) -> Proposal | None:
    """Of this word and the one before it."""
    if (
        not sentence.follows_a_space(at)
        or at < 2
        or sentence.is_name(at)
        or sentence.is_name(at - 1)
    ):
        return None
    first, second = sentence.words[at - 1 : at + 1]
    if second in _HOW_OFTEN and "VERB" in parts_of_speech(first) and first not in BE:
        why = f"Put “{second}” before the main verb: “I always walk.”"
    elif first in _HOW_OFTEN and second in BE:
        why = f"Put “{first}” after “{second}”: “She is always late.”"
    elif (
        "NOUN" in parts_of_speech(first)
        and "ADJ" in parts_of_speech(second)
        and sentence.word(at - 2) in DETERMINERS
    ):
        why = "Put the describing word before the noun: “a red car”."
    else:
        return None
    return Proposal(
        sentence.spans[at - 1][0], sentence.spans[at][1], f"{second} {first}", "word order", why, 7
    )
