"""Signs, telephone numbers and addresses, in the words that people say for them."""

import re
import unicodedata
from collections.abc import Callable

from scoring.text.numbers import say_digits, say_fraction

_EDGES = "\"'“”‘’[],.;:!?*_<>"
_TELEPHONE = re.compile(
    r"\+?(\d{1,3}[-.])?(\(\d{3,5}\)-?|\d{3}[-.])\d{3}[-.]\d{4}|\d{3}-\d{4}|0\d+(-\d+)+|\(\d{3}\)"
)
_ENDINGS = "com|org|net|edu|gov|info|io|co|uk|pdf|docx?|xlsx?|pptx?|txt|csv|jpe?g|png|mp[34]|zip|html?|py|js"
_ADDRESS = re.compile(
    rf"[\w.+-]+@[\w-]+(\.[\w-]+)+|(https?://|www\.)\S+|[\w-]+(\.[\w-]+)*\.({_ENDINGS})(/\S*)?"
)
_LONGEST_ADDRESS = 80
_IN_AN_ADDRESS = {".": "dot", "/": "slash", "@": "at", "-": "dash", "_": "underscore", ":": "colon"}
_SPELLED = re.compile(r"[^aeiouy\d]+|uk|io|[ie]u|us|ac|au")
_RAISED = "[⁰¹²³⁴-⁹]"
_SIGNS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"^([(“\"]?)[-−–](?=[$£€]?\.?\d)", r"\1minus "),
        (r"(?<=[$£€])\.(?=\d)", "0."),
        (r"(?<![\w.])\.(\d+)", lambda found: f"point {' '.join(found[1])}"),
        (r"#(?=\d)", "number "),
        (r"[~≈](?=[$£€]?\d)", "about "),
        (r"^<(?=[$£€]?\d)", "less than "),
        (r"^>(?=[$£€]?\d)", "more than "),
        (r"(?<=\d)x(?=\d)", " by "),
        ("×", " times "),
        ("÷", " divided by "),
        ("±", " plus or minus "),
        ("−", " minus "),
        (rf"(?<=\d)({_RAISED}{{2,}}|[⁰⁴-⁹])", r" to the power of \1"),
        (rf"(?:(?<=\d)|(?<=\b\w))²(?!{_RAISED})", " squared "),
        (rf"(?:(?<=\d)|(?<=\b\w))³(?!{_RAISED})", " cubed "),
    )
]


def _fraction(match: re.Match[str]) -> str:
    said = say_fraction(*map(int, unicodedata.normalize("NFKD", match[2]).split("\u2044")))
    return f"{match[1]} and {said[-1]} " if match[1] else f" {said[0]} "


def with_signs_said(piece: str) -> str:
    for pattern, words in _SIGNS:
        piece = pattern.sub(words, piece)
    return re.sub(r"(\d?)([¼-¾⅐-⅞])", _fraction, piece)


def _address_part(part: str) -> str:
    if part.isdigit():
        return say_digits(part)[0]
    return " ".join(part) if _SPELLED.fullmatch(part) and part.isalpha() else part


def said_whole(piece: str) -> list[str]:
    """The ways to say a telephone number or an address, and none for anything else. Lower case."""
    core = piece.strip(_EDGES)
    if len(core) > _LONGEST_ADDRESS:
        return []
    if _TELEPHONE.fullmatch(core):
        return ["plus " * core.startswith("+") + way for way in say_digits(re.sub(r"\D", "", core))]
    if not _ADDRESS.fullmatch(core := core.strip("()")):
        return []
    ways = []
    for address in dict.fromkeys([re.sub("^https?://|/$", "", core), core]):
        parts = re.findall(r"[a-z]+|\d+|[./@_:-]", address)
        ways.append(" ".join(_IN_AN_ADDRESS.get(part) or _address_part(part) for part in parts))
    return list(dict.fromkeys([*ways, ways[0].replace(" dash ", " hyphen ")]))
