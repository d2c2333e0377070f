"""From a written piece of text to the words that it may stand for when said."""

import re
import unicodedata
from itertools import islice, product

from scoring.text.numbers import NUMBER, say_number
from scoring.text.signs import said_whole, with_signs_said

Words = tuple[str, ...]

_MAX_READINGS = 24
# Another script has no English sounds to listen for, so it is passed over as punctuation is.
_LATIN = r"[a-zà-öø-ɏ]"
_ATOM = re.compile(rf"{NUMBER}|(?:[a-z]\.)+[a-z](?![a-z])|{_LATIN}+(?:'{_LATIN}+)*|[&%+@=]")
_SHORT_FORMS = {
    "dr": ["doctor", "drive"],
    "mr": ["mister"],
    "mrs": ["missus"],
    "prof": ["professor"],
    "st": ["street", "saint"],
    "ave": ["avenue"],
    "mt": ["mount"],
    "jr": ["junior"],
    "ok": ["okay"],
    "etc": ["et cetera", "etcetera"],
    "vs": ["versus"],
    "eg": ["for example", "e g"],
    "km": ["kilometers", "kilometer"],
    "cm": ["centimeters", "centimeter"],
    "kg": ["kilograms", "kilogram", "kilos"],
    "alright": ["all right"],
    "gonna": ["going to"],
    "wanna": ["want to"],
    "gotta": ["got to"],
    "til": ["till"],
    "ms": ["miz", "miss"],
    "approx": ["approximately"],
    "dept": ["department"],
    "apt": ["apt", "apartment"],
    "rd": ["road"],
    "blvd": ["boulevard"],
    "sr": ["senior"],
    "ie": ["that is", "i e"],
    "&": ["and"],
    "%": ["percent"],
    "+": ["plus"],
    "@": ["at"],
    "=": ["equals"],
}
_IRREGULAR = {
    "can't": ["can not"],
    "cannot": ["can not"],
    "won't": ["will not"],
    "shan't": ["shall not"],
    "let's": ["let us"],
    "ain't": [],
}
_CLITICS = {
    "n't": ["not"],
    "'re": ["are"],
    "'ve": ["have"],
    "'ll": ["will"],
    "'m": ["am"],
    "'d": ["would", "had"],
    "'s": ["is", "has"],
}
# After any other word, 's is first of all a possessive.
_SUBJECTS = frozenset("it he she that there here what who where when why how".split())
_BRITISH_WORDS = dict(
    pair.split("=")
    for pair in (
        "mum=mom mums=moms maths=math programme=program programmes=programs aeroplane=airplane "
        "aluminium=aluminum jewellery=jewelry pyjamas=pajamas practise=practice cosy=cozy "
        "practised=practiced practising=practicing practises=practices learnt=learned "
        "spelt=spelled spilt=spilled burnt=burned dreamt=dreamed smelt=smelled spoilt=spoiled "
        "moustache=mustache sceptical=skeptical mould=mold plough=plow storey=story tyre=tire "
        "tyres=tires kerb=curb cheque=check cheques=checks yoghurt=yogurt ageing=aging "
        "enrol=enroll fulfil=fulfill skilful=skillful manoeuvre=maneuver draught=draft"
    ).split()
)
_BRITISH_RULES = [
    (re.compile(pattern), american)
    for pattern, american in (
        (r"(?<=\w\w)(?<!dev)(?<!det)(?<!cont)([blmnvdri])our", r"\1or"),
        (
            r"(?<=\w\w[gclmnrt])(?<!pr)(?<!prom)(?<!exerc)(?<!advert)(?<!expert)(?<!prec)(?<!conc)(?<!treat)(?<!surm)([iy])s(e|ed|es|ing|ations?)$",
            r"\1z\2",
        ),
        (r"(cent|met|lit|theat|fib|calib)re(s?)$", r"\1er\2"),
        (r"^(travel|cancel|label|model|fuel|level|signal|marvel|counsel|dial)l", r"\1"),
        (r"^(defen|offen|licen)ce", r"\1se"),
        (r"(catal|dial|anal)ogue", r"\1og"),
    )
]


def american_spelling(word: str) -> str:
    if word in _BRITISH_WORDS:
        return _BRITISH_WORDS[word]
    for pattern, american in _BRITISH_RULES:
        word = pattern.sub(american, word)
    return word


def plain_letters(text: str) -> str:
    """Lower case, with straight apostrophes and no accents."""
    text = re.sub("[’‘ʼ`´]", "'", text)
    parts = unicodedata.normalize("NFKD", text).casefold()
    return "".join(part for part in parts if not unicodedata.combining(part))


def bare(piece: str) -> str:
    """A piece as it is shown in a tip: without the punctuation around it."""
    return re.sub(r"^[^\w$£€]+|[^\w%]+$", "", piece) or piece


def _atoms(piece: str) -> list[str]:
    return _ATOM.findall(
        piece.lower()
        if piece.isalpha() and piece.isascii()
        else plain_letters(with_signs_said(piece))
    )


def readings(piece: str) -> list[Words]:
    """Each way to read a whitespace-free piece, the usual one first. Punctuation reads as ()."""
    if whole := said_whole(plain_letters(piece)):
        return [tuple(way.split()) for way in whole]
    choices = [_atom_readings(atom) for atom in _atoms(piece)]
    ways = (tuple(" ".join(way).split()) for way in islice(product(*choices), _MAX_READINGS))
    return list(dict.fromkeys(ways))


def as_written(piece: str) -> Words:
    """The usual reading, with contractions left contracted."""
    if whole := said_whole(plain_letters(piece)):
        return tuple(whole[0].split())
    ways = (atom if _uncontracted(atom) else _atom_readings(atom)[0] for atom in _atoms(piece))
    return tuple(" ".join(ways).split())


def is_contraction(piece: str) -> bool:
    return bool(_uncontracted(plain_letters(bare(piece))))


def _atom_readings(atom: str) -> list[str]:
    if re.fullmatch(NUMBER, atom):
        return say_number(atom)
    letters = atom.replace(".", "")
    if letters in _SHORT_FORMS:
        return [*_SHORT_FORMS[letters], letters]
    if letters != atom:
        return [" ".join(letters), letters]
    if long_forms := _uncontracted(atom):
        possessive = atom.endswith("'s") and atom[:-2] not in _SUBJECTS and atom not in _IRREGULAR
        return [atom, *long_forms] if possessive else [*long_forms, atom]
    return [atom]


def _uncontracted(word: str) -> list[str]:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    for clitic, meanings in _CLITICS.items():
        if word.endswith(clitic) and (stem := word.removesuffix(clitic)):
            return [f"{stem} {meaning}" for meaning in meanings]
    return []
