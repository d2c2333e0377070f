"""How words are pronounced, and which words sound alike."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from scoring.text.forms import parts_of_speech
from scoring.text.normalize import american_spelling

Phones = tuple[str, ...]

VOWELS = frozenset("AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split())
PHONES = (*sorted(VOWELS), *"B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split())

HISSING = {"S", "Z", "SH", "ZH", "CH", "JH"}
_VOICELESS = {"P", "T", "K", "F", "TH", "S", "SH", "CH"}
_LETTER_SOUNDS = dict(
    pair.split("=")
    for pair in (
        "tion=SH.AH.N ch=CH sh=SH th=TH ph=F ng=NG ck=K qu=K.W ee=IY ea=IY oo=UW ou=AW ow=OW "
        "ai=EY ay=EY oi=OY oy=OY er=ER ir=ER ur=ER a=AA b=B c=K d=D e=EH f=F g=G h=HH i=IH j=JH "
        "k=K l=L m=M n=N o=OW p=P q=K r=R s=S t=T u=AH v=V w=W x=K.S y=IY z=Z"
    ).split()
)
_LETTER_GROUP = re.compile("|".join(_LETTER_SOUNDS))
_NO_STRESS = str.maketrans("", "", "012")
# Other words' later variants are mostly weak forms, which would make "we're" equal "were".
_HETERONYMS = frozenset(
    "read lead wind tear bow close live sow row use bass dove route wound".split()
)


def unstressed(phones: Phones) -> Phones:
    return tuple(phone.rstrip("012") for phone in phones)


class Lexicon:
    def __init__(self, entries: Mapping[str, str]) -> None:
        self._entries = entries

    def __contains__(self, word: str) -> bool:
        return word in self._entries

    def stressed(self, word: str) -> list[Phones]:
        """With stress digits, from the dictionary or from a stem in it; none for any other word."""
        word = word if word in self else american_spelling(word)
        ways = [tuple(way.split()) for way in self._entries.get(word, "").split("|") if way]
        if word.endswith("ing"):  # "goin'" is in the dictionary too, and must never be taught
            ways = [way for way in ways if way[-1] == "NG"] or ways
        return list(map(_one_main_stress, ways)) or self._derived(word)

    def pronunciations(self, word: str) -> list[Phones]:
        """Without stress. An unknown word gets a guess from its letters."""
        return list(dict.fromkeys(map(unstressed, self.stressed(word)))) or [_guess(word)]

    def sound_alike(self, one: str, other: str) -> bool:
        return one == other or not self.main_sounds(one).isdisjoint(self.main_sounds(other))

    def starting(self, letter: str) -> list[str]:
        return self._by_letter.get(letter, [])

    @cached_property
    def _by_letter(self) -> dict[str, list[str]]:
        return {
            letter: list(words) for letter, words in groupby(sorted(self._entries), itemgetter(0))
        }

    def words_sounding(self, phones: Phones) -> list[str]:
        return self._by_sound.get(" ".join(phones), "").split()

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        index: dict[str, str] = defaultdict(str)
        for word, ways in self._entries.items():
            if word.isalpha():
                index[ways.partition("|")[0].translate(_NO_STRESS)] += f" {word}"
        return index

    def main_sounds(self, word: str) -> set[Phones]:
        ways = self.stressed(word)
        return set(map(unstressed, ways if word in _HETERONYMS else ways[:1]))

    @staticmethod
    def with_ending(phones: Phones, ending: str) -> Phones:
        return phones + _ending(ending, phones[-1])

    def _derived(self, word: str) -> list[Phones]:
        for ending in ("'s", "s", "ed", "ing", "ly", "'"):
            if word.endswith(ending) and (stem := word.removesuffix(ending)) in self:
                return [self.with_ending(self.stressed(stem)[0], ending)]
        for cut in range(len(word) - 4, 3, -1):
            if all(part in self and parts_of_speech(part) for part in (word[:cut], word[cut:])):
                tail = (phone.replace("1", "2") for phone in self.stressed(word[cut:])[0])
                return [(*self.stressed(word[:cut])[0], *tail)]
        return []


def _one_main_stress(phones: Phones) -> Phones:
    """Of two, as in "thirteen", the last is the one that is heard when the word stands alone."""
    last = max((at for at, phone in enumerate(phones) if phone.endswith("1")), default=0)
    return tuple(phone.replace("1", "2") if at < last else phone for at, phone in enumerate(phones))


def _guess(word: str) -> Phones:
    letters = re.sub(r"([^aeo])\1", r"\1", re.sub(r"(?<=..[^aeiou])e$", "", word))
    sounds = ".".join(_LETTER_SOUNDS[group] for group in _LETTER_GROUP.findall(letters))
    return tuple((sounds or "AH").split("."))


def _ending(ending: str, after: str) -> Phones:
    if ending in ("'s", "s"):
        return ("IH0", "Z") if after in HISSING else ("S",) if after in _VOICELESS else ("Z",)
    if ending == "ed":
        return ("IH0", "D") if after in ("T", "D") else ("T",) if after in _VOICELESS else ("D",)
    return {"ing": ("IH0", "NG"), "ly": ("L", "IY0")}.get(ending, ())
