"""How each piece of a text should sound. The marker listens for this, and the voice says it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product

from scoring.phonetics.accents import (
    british_form,
    in_england,
    is_worth_a_remark,
    run_together,
    weakened,
    with_weak_vowels,
)
from scoring.phonetics.lexicon import VOWELS, Lexicon, Phones, unstressed
from scoring.text.forms import AUXILIARIES, parts_of_speech
from scoring.text.heteronyms import choose_reading
from scoring.text.normalize import Words, american_spelling, bare, plain_letters
from scoring.text.written import readings_of

_MOST_WAYS = 32
WEAK_WORDS = frozenset(
    "a an the to of and or for in on at as is are was were be been am has have had do does did it "
    "its he her his him we you your our them that than but can will would from with".split()
)
# What is left of a word that leans on the one before it, as "is" does in "it's".
_LEANING = {
    "is": ("'s", "Z", "S"),
    "has": ("'s", "Z", "S"),
    "are": ("'re", "ER0"),
    "am": ("'m", "M"),
    "have": ("'ve", "V"),
    "will": ("'ll", "L"),
    "would": ("'d", "D"),
}
_HOSTS = frozenset("i you he she it we they that there what who".split())
_DROPPABLE = {("S", "T"), ("F", "T"), ("N", "D")}
LETTER_A = ("EY1",)
_LETTERED = frozenset("vitamin hepatitis appendix".split())
_AFTER_A_LETTER = frozenset("is was and or to stands".split())
_BEFORE_NOT = {"do": "D OW1", "will": "W OW1"}


@dataclass(frozen=True)
class Way:
    words: Words
    phones: Phones  # with stress digits; none where a word is unknown
    is_british: bool = False  # and far enough from the American form for a learner to wonder
    is_run_together: bool = False  # with its neighbour, so that neither sounds as it is spelled


@dataclass(frozen=True)
class Expected:
    ways: tuple[Way, ...]  # the usual one first; none for punctuation
    misreadings: tuple[Phones, ...] = ()  # a heteronym's, where the sentence rules them out
    is_plain: bool = True  # one ordinary word, so that Whisper would write it as it stands
    is_name: bool = False


def _ways(words: Words, lexicon: Lexicon) -> list[Way]:
    is_spelled = len(words) > 1 and all(len(word.removesuffix("'s")) == 1 for word in words)
    parts = [[LETTER_A] if is_spelled and word == "a" else lexicon.stressed(word) for word in words]
    return [Way(words, sum(way, ())) for way in islice(product(*parts), 6)] or [Way(words, ())]


def _contracted(before: str, word: str, after: str) -> list[Way]:
    if before in _HOSTS and word in _LEANING:
        spelling, *sounds = _LEANING[word]
        return [Way((spelling,), (sound,)) for sound in sounds]
    if word == "not" and before in AUXILIARIES - {"am"}:
        return [Way(("n't",), phones) for phones in (("N", "T"), ("AH0", "N", "T"))]
    if after == "not" and word in _BEFORE_NOT:
        return [Way((word,), tuple(_BEFORE_NOT[word].split()))]
    return []


def _elided(way: Way, after: str, lexicon: Lexicon) -> list[Way]:
    """Natives drop the "t" of "next day". An -ed is grammar, and has to be said."""
    following = lexicon.pronunciations(after.partition(" ")[0])[0][0] if after else "HH"
    is_hemmed_in = way.phones[-2:] in _DROPPABLE and following not in VOWELS | {"HH"}
    return [Way(way.words, way.phones[:-1])] * (is_hemmed_in and not way.words[-1].endswith("ed"))


def _in_other_accents(ways: Sequence[Way], lexicon: Lexicon) -> list[Way]:
    words = ways[0].words
    word = american_spelling(words[0])
    found = [Way(way.words, in_england(word, way.phones)) for way in ways[:2] if way.phones]
    found += [Way(way.words, with_weak_vowels(way.phones)) for way in ways[:2] if way.phones]
    if len(words) == 1 and (british := british_form(word, lexicon)):
        is_known = any(unstressed(way.phones) == unstressed(british) for way in ways)
        remark = is_worth_a_remark(word) and not is_known
        found += [
            Way(words, one, remark)
            for one in (british, in_england("", british), with_weak_vowels(british))
        ]
    return found


def _is_the_letter(text: Sequence[str], at: int, before: str, after: str) -> bool:
    """Of an "a". An article has a word to lead to, and no capital inside a sentence."""
    piece, is_in_a_title = text[at], "".join(text[at + 1 : at + 2]).istitle()
    leads_nowhere = bool(before) and piece[-1] in ".,;:!?)" and not piece.endswith("..")
    is_capital = (
        bool(before)
        and piece[0] == "A"
        and not is_in_a_title
        and any(one.islower() and len(one) > 3 for one in text[:60])
    )
    return leads_nowhere or is_capital or before in _LETTERED or after in _AFTER_A_LETTER


def _clauses(pieces: Sequence[str]) -> Iterator[range]:
    ends = [at + 1 for at, piece in enumerate(pieces) if re.search(r"[.!?;:]\W*$", piece)]
    return (range(*edges) for edges in pairwise([0, *ends, len(pieces)]))


def expect(pieces: Sequence[str], lexicon: Lexicon) -> list[Expected]:
    forms, found = readings_of(pieces, contracted=True), []
    for clause in _clauses(pieces):
        sentence = [" ".join(forms[at][0]) for at in clause]
        around = ["", *sentence, ""]
        for place, at in enumerate(clause):
            usual, *others = forms[at]
            if not usual:
                found.append(Expected(()))
                continue
            if usual == ("a",) and _is_the_letter(pieces, at, around[place], around[place + 2]):
                found.append(Expected((Way(usual, LETTER_A),)))
                continue
            ways, wrong = _ways(usual, lexicon), list[Phones]()
            if len(usual) == 1 and ways[0].phones:
                right, wrong = choose_reading(sentence, place, [way.phones for way in ways])
                ways = [Way(usual, phones) for phones in right]
            # Another reading has to be known, or any sound would pass as it.
            known = [_ways(words, lexicon) for words in others]
            ways += [way for n in (0, 1) for one in known for way in one[n : n + 1] if way.phones]
            ways = ways[:_MOST_WAYS] + _contracted(*around[place : place + 3])
            ways += [] if wrong else _elided(ways[0], around[place + 2], lexicon)
            ways += _in_other_accents(ways, lexicon)
            casual = run_together(*around[place : place + 3])
            ways += [Way(usual, one, is_run_together=True) for one in casual]
            ways += [Way(usual, one) for one in weakened(*around[place : place + 2])]
            ways = [way for way in dict.fromkeys(ways) if way.phones not in wrong]
            is_plain = usual == (plain_letters(bare(pieces[at])),)
            is_name = place > 0 and pieces[at].istitle() and not parts_of_speech(usual[0])
            found.append(Expected(tuple(ways), tuple(wrong), is_plain, is_name and is_plain))
    return found
