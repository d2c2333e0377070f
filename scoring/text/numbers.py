"""The ways in which a written number may be said, the most usual first."""

import re

from num2words import num2words

CURRENCIES = {"$": ("dollar", "cent"), "£": ("pound", "penny"), "€": ("euro", "cent")}
FRACTION = re.compile(r"1/[2-58]|2/[35]|3/[458]|[57]/8")
_MAX_DIGITS = 15
NUMBER = r"[$£€]?\d+(?:[,.:/]\d+)*(?:%|(?:st|nd|rd|th|'?s)\b)?"


def say_number(text: str) -> list[str]:
    """`text` matches NUMBER."""
    if text[0] in CURRENCIES:
        return _money(text[1:], *CURRENCIES[text[0]])
    if text.endswith("%"):
        return [
            f"{way} {sign}" for sign in ("percent", "per cent") for way in say_number(text[:-1])
        ]
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
    if match := re.fullmatch(rf"(\d{{1,{_MAX_DIGITS}}})(?:st|nd|rd|th)", text):
        return _with_and_without_and(_words(match[1], "ordinal"))
    if match := re.fullmatch(r"(\d+)'?s", text):
        return [re.sub("y$", "ie", way) + "s" for way in _whole(match[1])]
    if FRACTION.fullmatch(text):
        ways = say_fraction(int(text[0]), int(text[2]))
        return ways + [way.removeprefix("one ") for way in ways if way.startswith("one ")]
    if match := re.fullmatch(r"(\d\d?):(\d\d)", text):
        return _clock(match[1], match[2])
    if match := re.fullmatch(r"(\d+)\.(\d+)", text):
        ways = [f"{_whole(match[1])[0]} point {way}" for way in say_digits(match[2])]
        return ways + (_clock(match[1], match[2]) if len(match[2]) == 2 else [])
    if text.isdigit():
        return _whole(text)
    return [" ".join(_whole(part)[0] for part in re.findall(r"\d+", text))]


def _words(digits: str, kind: str = "cardinal") -> str:
    return re.sub(r"[-,\s]+", " ", num2words(int(digits), to=kind))


def _with_and_without_and(words: str) -> list[str]:
    return list(dict.fromkeys([words.replace(" and ", " "), words]))


def say_digits(digits: str) -> list[str]:
    spoken = " ".join(map(_words, digits))
    ways = [spoken, spoken.replace("zero", "oh")]
    ways += [re.sub(r"\b(\w+) \1\b", r"double \1", way) for way in ways[::-1]]
    return list(dict.fromkeys(ways))


def say_fraction(above: int, below: int) -> list[str]:
    name = {2: "half", 4: "quarter"}.get(below) or _words(str(below), "ordinal")
    if above > 1:
        return [f"{_words(str(above))} {name}s"]
    return [f"one {name}", f"{'an' if below == 8 else 'a'} {name}"]


def _whole(digits: str) -> list[str]:
    if len(digits) > _MAX_DIGITS or (digits[0] == "0" and len(digits) > 1):
        return say_digits(digits)
    ways = _with_and_without_and(_words(digits))
    if len(digits) > 2 and ways[0].startswith("one "):
        ways += [start + way.removeprefix("one ") for start in ("a ", "") for way in ways]
    if len(digits) in (3, 4) and not digits.endswith("000"):
        tail = "hundred" if digits.endswith("00") else _minutes(digits[-2:])
        is_year = 1100 <= int(digits) <= 1999 or 2010 <= int(digits) <= 2099
        ways.insert(0 if is_year else len(ways), f"{_words(digits[:-2])} {tail}")
    if 1 <= int(digits) <= 31:  # "May 2"
        ways.append(_words(digits, "ordinal"))
    return list(dict.fromkeys(ways + say_digits(digits)))


def _minutes(digits: str) -> str:
    return f"oh {_words(digits)}" if digits[0] == "0" else _words(digits)


def _clock(hour: str, minutes: str) -> list[str]:
    said = _whole(hour.lstrip("0") or "0")[0]
    return [f"{said} o'clock", said] if minutes == "00" else [f"{said} {_minutes(minutes)}"]


def _money(amount: str, unit: str, coin: str) -> list[str]:
    whole, _, cents = amount.partition(".")
    units = unit if whole == "1" else unit + "s"
    if cents and not re.fullmatch(r"\d\d", cents):
        return [f"{way} {unit}s" for way in say_number(amount)]
    sums = say_number(whole) + (["a"] if whole == "1" else [])
    if cents in ("", "00"):
        return [f"{way} {name}".strip() for name in (units, unit, "") for way in sums]
    coins = coin if cents == "01" else "pence" if coin == "penny" else coin + "s"
    small = _words(cents)
    if whole == "0":
        return [f"{small} {coins}"]
    tails = [f"{units} and {small} {coins}", f"{units} {small} {coins}", f"{units} {small}", small]
    return [f"{way} {tail}" for way in sums for tail in tails]
