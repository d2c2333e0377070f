"""The dictionary's pronunciations in a Piper voice's own symbols.

The voice says what the marker listens for, since both start from `scoring.phonetics.expected`. espeak-ng,
Piper's phonemiser, reads only the words that the dictionary lacks.
"""

import re
from collections.abc import Callable
from itertools import accumulate, pairwise

from scoring.phonetics.expected import LETTER_A, WEAK_WORDS, Way, expect
from scoring.phonetics.lexicon import VOWELS, Lexicon, Phones
from scoring.text.normalize import Words, bare

Phonemize = Callable[[str], str]

REVISION = 5  # raise it with any change here, so that cached clips are made again


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_AMERICAN = _table(
    "AA=ɑː AE=æ AH=ʌ AH0=ə AO=ɔː AW=aʊ AY=aɪ EH=ɛ ER=ɜː ER0=ɚ EY=eɪ IH=ɪ IY=iː IY0=i OW=oʊ OY=ɔɪ "
    "UH=ʊ UW=uː B=b CH=tʃ D=d DH=ð F=f G=ɡ HH=h JH=dʒ K=k L=l M=m N=n NG=ŋ P=p R=ɹ S=s SH=ʃ T=t "
    "TH=θ V=v W=w Y=j Z=z ZH=ʒ"
)
# Some American voices were trained on British symbols, and say an r wherever those hide one.
_BRITISH = _AMERICAN | _table("AA=ɒ AE=a AO=ɒ ER0=ə OW=əʊ")
_BRITISH_BEFORE_R = _table("AA=ɑː AO=ɔː EH=eə IH=iə IY=iə UH=ʊə")
_WEAK_FORMS = _table("a=AH0 an=AH0.N the=DH.AH0 to=T.AH0 and=AE0.N.D")


def symbols(phones: Phones, british: bool) -> str:
    written = []
    for at, phone in enumerate(phones):
        name, stress, following = phone.rstrip("012"), phone[-1], "".join(phones[at + 1 : at + 2])
        table = _BRITISH if british else _AMERICAN
        symbol = table.get(phone) or table[name]
        if british and (following == "R" or (name, following) == ("AO", "L")):
            symbol = _BRITISH_BEFORE_R.get(name, symbol)
        elif british and phone == "AH0" and at == 0:
            symbol = "ɐ"
        leads_to_a_vowel = following[:2] in VOWELS
        if name == "ER" and leads_to_a_vowel:
            symbol += "ɹ"
        if (
            british
            and name == "R"
            and at
            and not leads_to_a_vowel
            and phones[at - 1][:2] in _BRITISH_BEFORE_R
        ):
            symbol = ""
        written.append({"1": "ˈ", "2": "ˌ"}.get(stress, "") + symbol)
    return "".join(written)


def in_a_sentence(way: Way, is_last: bool, before_a_vowel: bool) -> Phones:
    word = " ".join(way.words)
    if (
        is_last
        or way.phones == LETTER_A
        or word not in WEAK_WORDS | {"i", "my", "she", "they", "their", "me", "if", "by"}
    ):
        return way.phones
    if word in _WEAK_FORMS and not (before_a_vowel and word in ("the", "to")):
        return tuple(_WEAK_FORMS[word].split("."))
    if word == "the":
        return ("DH", "IH0")
    return tuple(phone.rstrip("12") for phone in way.phones)


def _apart(phones: Phones, words: Words, lexicon: Lexicon) -> list[Phones]:
    """The voices blur the words of "all-nighter" or "911" where no space parts them."""
    starts = accumulate((len(lexicon.stressed(word)[0]) for word in words[:-1]), initial=0)
    return [phones[start:end] for start, end in pairwise([*starts, len(phones)])]


def _strong_form(way: Way, lexicon: Lexicon) -> Way:
    """A small word is said in full at the end of a sentence."""
    forms = (way.phones, *lexicon.stressed(way.words[0]))
    return Way(way.words, next((one for one in forms if "1" in "".join(one)), way.phones))


def sentence_phonemes(text: str, lexicon: Lexicon, phonemize: Phonemize, british: bool) -> str:
    """With a full stop on both sides: the voices slur a bare phrase, and swallow a first sound."""
    pieces = re.sub(r"\s*[—–](?!\d)\s*|\s+-+\s+", ", ", text).split()
    ways = [one.ways[0] if one.ways else None for one in expect(pieces, lexicon)]
    if ways and (last := ways[-1]) and last.words[0] in WEAK_WORDS and len(last.words) == 1:
        ways[-1] = _strong_form(last, lexicon)
    spoken: list[str] = []
    for piece, way, following in zip(pieces, ways, [*ways[1:], None], strict=True):
        pause = re.search(r"[,;:!?.](?=\W*$)", piece)
        # A stop inside a sentence belongs to a short form.
        mark = pause[0] if pause and (pause[0] != "." or following is None) else ""
        if way and way.phones:
            before_a_vowel = bool(following and "".join(following.phones[:1])[:2] in VOWELS)
            phones = in_a_sentence(way, bool(mark) or following is None, before_a_vowel)
            linked = british and before_a_vowel and not mark and phones[-1][:2] in ("R", "ER")
            written = " ".join(symbols(one, british) for one in _apart(phones, way.words, lexicon))
            spoken.append(written.removesuffix("ɹ" * linked) + "ɹ" * linked + mark)
        elif way:
            spoken.append(phonemize(bare(piece)).strip(".") + mark)
    return ". " + re.sub(r"(?<![.!?])[,;:]?$", ".", " ".join(spoken), count=1)
