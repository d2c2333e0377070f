"""Where the cells part in a list that has no header, as people type one or Quizlet exports one."""

import re
from collections import Counter

DELIMITERS = "\t;,|"
TYPED_APART = re.compile(r" [-–—=]+ | ?[–—=] ?|: ")
_ITEM_MARK = re.compile(
    r"^\s*(\d{1,3}[.)]\s*(?=\D)|\((\d{1,3}|[a-z])\)\s*|[a-z]\)\s+|[•·▪●◦‣\uf0b7]\s*|[-*–]\s+)"
)
_NUMBER_AND_DASH = re.compile(r"^\s*\d{1,3} ?[-–:] ")
# A comma or a semicolon with a space after it may well be part of the words.
_SURE_MARK = re.compile(rf'[\t|]|[;,](?! [^"])|{TYPED_APART.pattern}')


def without_item_mark(text: str) -> str:
    return _ITEM_MARK.sub("", text)


def unnumbered(text: str) -> str:
    """Without the numbers and bullets of its lines."""
    lines = [without_item_mark(line) for line in text.split("\n")]
    rests = [_NUMBER_AND_DASH.sub("", line) for line in lines]
    counted = [rest for line, rest in zip(lines, rests, strict=True) if rest != line]
    is_counted = 2 * len(counted) > sum(map(bool, lines)) and all(map(_SURE_MARK.search, counted))
    return "\n".join(rests if is_counted else lines)


def one_card_a_line(text: str) -> str:
    """Quizlet can part its cards by semicolons. Each then has the mark that parts its sides."""
    cards = re.split(r";(?! )", text.strip().removesuffix(";"))
    is_a_run = "\n" not in text.strip() or (
        text.rstrip().endswith(";") and ";\n" not in text.strip()
    )
    has_sides = any(all(mark in card for card in cards) for mark in ("\t", ",", " - "))
    if len(cards) > 1 and is_a_run and has_sides:
        return "\n".join(card.replace("\n", " ") for card in cards)
    return text


def delimiter_of(text: str) -> str:
    """What parts most lines first, parts them all."""
    firsts = (_SURE_MARK.search(line) or re.search("[;,]", line) for line in text.split("\n"))
    marks = Counter(found[0] for found in firsts if found)
    if 2 * text.count("\t") > marks.total():
        return "\t"
    typed = sum(count for mark, count in marks.items() if mark not in tuple(DELIMITERS))
    best = max(marks, key=marks.__getitem__, default="\t")
    return " - " if typed > marks[best] else best
