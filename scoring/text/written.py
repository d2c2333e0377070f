"""Written forms whose reading depends on their neighbours: money, units, dates and initials."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from scoring.text.forms import DETERMINERS, PREPOSITIONS, parts_of_speech, tagged_forms
from scoring.text.normalize import Words, as_written, readings
from scoring.text.numbers import CURRENCIES, FRACTION, say_digits, say_fraction, say_number

_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_SHORT_MONTHS = {month[:3]: month for month in _MONTHS} | {"sept": "september"}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_UNITS = dict(
    pair.split("=")
    for pair in (
        "ft=foot mi=mile yd=yard m=meter km=kilometer cm=centimeter mm=millimeter kg=kilogram "
        "g=gram mg=milligram lb=pound lbs=pound oz=ounce l=liter ml=milliliter h=hour hr=hour "
        "hrs=hour min=minute mins=minute sec=second secs=second yr=year yrs=year kb=kilobyte "
        "mb=megabyte gb=gigabyte tb=terabyte tsp=teaspoon tbsp=tablespoon °=degree "
        "°c=degree_celsius °f=degree_fahrenheit mph=mile_per_hour km/h=kilometer_per_hour"
    ).split()
)
_COUNTED = frozenset("chapter part war book act volume phase level type stage page room".split())
_DIALLING = frozenset(
    "call calls called calling dial dialed dialled ring rang phone text extension ext pin code".split()
)
_ROMAN = re.compile(r"(?=[IVXLC])(C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_YEAR = re.compile(r"(19|20)\d\d")
_AMOUNT = r"\d+(?:,\d{3})*(?:\.\d+)?"


@dataclass(frozen=True)
class _Place:
    """A piece and its neighbours, without the punctuation around them."""

    before: str
    own: str
    after: str
    is_shouted: bool  # the whole text is in capitals, so they mean nothing
    is_listed: bool  # a comma or a stop parts it from a neighbour


def _money(place: _Place) -> list[str]:
    scales = {*_SCALES.values(), "trillion"}
    if re.fullmatch(rf"[$£€]{_AMOUNT}", place.own) and place.after.lower() in scales:
        return say_number(place.own[1:])
    if place.own.lower() in scales and re.fullmatch(rf"[$£€]{_AMOUNT}", place.before):
        unit = CURRENCIES[place.before[0]][0]
        return [f"{place.own.lower()} {name}" for name in (unit + "s", unit)]
    if match := re.fullmatch(rf"([$£€]?)({_AMOUNT})(k|m|bn?)", place.own.lower()):
        units = [CURRENCIES[match[1]][0] + end for end in ("s", "")] if match[1] else [""]
        scaled = (_SCALES[match[3]], match[3])
        return [f"{say_number(match[2])[0]} {scale} {unit}" for scale in scaled for unit in units]
    return []


def _unit_names(amount: str, unit: str) -> list[str]:
    one, *rest = _UNITS[unit].split("_")
    many = "feet" if one == "foot" else one + "s"
    names = [" ".join([name, *rest]) for name in ((one, many) if amount == "1" else (many, one))]
    return names + [name.replace(" per ", " an ") for name in names if " per " in name] + [many]


def _units(place: _Place) -> list[str]:
    own = place.own.lower()
    if re.search(r"\d$", place.before) and own.rstrip("²³") in _UNITS:
        power = {"²": "square ", "³": "cubic "}.get(own[-1], "")
        return [power + name for name in _unit_names(place.before, own.rstrip("²³"))]
    if (match := re.fullmatch(rf"(-?)({_AMOUNT})(\D+)", own)) and match[3] in _UNITS:
        number = "minus " * bool(match[1]) + say_number(match[2])[0]
        return [f"{number} {name}" for name in _unit_names(match[2], match[3])]
    return []


def _month(word: str) -> str | None:
    name = word.lower() if word.lower() in _MONTHS else _SHORT_MONTHS.get(word.lower())
    return name if word[:1].isupper() else None


def _dates(place: _Place) -> list[str]:
    if (month := _month(place.own)) and any(
        one[:1].isdigit() for one in (place.before, place.after)
    ):
        return [month]
    if day := re.fullmatch(r"([12]?\d|3[01])(st|nd|rd|th)?", place.own):
        nth = say_number(f"{day[1]}th")[0]
        if _month(place.before):
            return [nth, f"the {nth}"]
        return [f"the {nth} of", f"{nth} of", nth] if _month(place.after) else []
    if not (parts := re.fullmatch(r"(\d\d?|\d{4})([/.-])(\d\d?)\2(\d\d|\d{4})", place.own)):
        return []
    first, _, second, third = parts.groups()
    orders = (
        [(second, third, first)]
        if len(first) == 4
        else [(first, second, third), (second, first, third)]
    )
    return [
        form.format(
            month=_MONTHS[int(month) - 1],
            day=say_number(f"{int(day)}th")[0],
            year=say_number(year)[0],
        )
        for month, day, year in orders
        if 1 <= int(month) <= 12 and 1 <= int(day) <= 31
        for form in ("{month} {day} {year}", "the {day} of {month} {year}")
    ]


def _ranges(place: _Place) -> list[str]:
    side = r"([$£€]?(?:[1-9]\d{0,3}|0)(?:[.:]\d+)?%?)"
    match = re.fullmatch(rf"{side}[-–]{side}", place.own)
    if not match:
        return []
    is_round = match[1].endswith("0") and match[2].endswith("00")
    if (len(match[1]), len(match[2])) == (3, 4) and not is_round:  # that is a phone number
        return []
    return [f"{say_number(match[1])[0]} to {way}" for way in say_number(match[2])[:2]]


def _counts(word: str) -> bool:
    """Whether a number before it is an amount."""
    is_plural = word == tagged_forms(word, "NOUN").get("NNS") and word.endswith("s")
    return is_plural or word in ("of", "people") or word.partition("/")[0] in _UNITS


def _telephone(place: _Place) -> list[str]:
    """Its groups are said a digit at a time."""
    if not re.fullmatch("[0-9]{3,}", place.own) or _counts(place.after.lower()):
        return []
    is_a_group = not _YEAR.fullmatch(place.own) and any(
        re.fullmatch(r"\+?\d{3,}(-\d+)?|\+\d+", one) for one in (place.before, place.after)
    )
    is_dialled = place.before.lower() in _DIALLING or (is_a_group and not place.is_listed)
    is_long = len(place.own) > 6 and place.own[-3:] != "000"
    return say_digits(place.own) if is_dialled or is_long else []


def _mixed_fraction(place: _Place) -> list[str]:
    if not (re.fullmatch(r"\d{1,3}", place.before) and FRACTION.fullmatch(place.own)):
        return []
    return [f"and {say_fraction(int(place.own[0]), int(place.own[2]))[-1]}"]


def _roman_numerals(place: _Place) -> list[str]:
    is_counted = place.before.lower() in _COUNTED
    if not (_ROMAN.fullmatch(place.own) and (is_counted or place.before.istitle())):
        return []
    if place.own in ("I", "C", "L") and not (is_counted and place.before.istitle()):
        return []
    values = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in place.own]
    number = sum(-one if one < following else one for one, following in pairwise([*values, 0]))
    ways = [say_number(str(number))[0], f"the {say_number(f'{number}th')[0]}"]
    return ways if is_counted else ways[::-1]


def _initials(place: _Place) -> list[str]:
    if place.is_shouted or not (match := re.fullmatch(r"([A-Z]{2,5})('?s)?", place.own)):
        return []
    word, spelled = place.own.lower(), " ".join(match[1].lower()) + "'s" * bool(match[2])
    is_a_word = parts_of_speech(word) or word in DETERMINERS | PREPOSITIONS | {"not", "and", "ok"}
    is_sayable = len(match[1]) > 3 and re.search("[aeiou]", word[1:-1])
    return (
        [as_written(word)[0], spelled]
        if (is_a_word or is_sayable) and word not in ("us", "it", "am")
        else [spelled]
    )


def _titles(place: _Place) -> list[str]:
    names = {"st": ("saint", "street"), "dr": ("doctor", "drive")}.get(place.own.lower())
    if names:
        return list(names if place.after.istitle() else names[::-1])
    return ["number"] if place.own == "No" and place.after[:1].isdigit() else []


def _in_context(pieces: Sequence[str]) -> Iterator[list[Words]]:
    cores = ["", *(piece.strip("\"'“”‘’()[],.;:!?*_") for piece in pieces), ""]
    is_shouted = len(pieces) > 1 and "".join(pieces).isupper()
    rules = (
        _units,
        _money,
        _dates,
        _ranges,
        _telephone,
        _mixed_fraction,
        _roman_numerals,
        _titles,
        _initials,
    )
    for at, (before, own, after) in enumerate(zip(cores, cores[1:], cores[2:], strict=False)):
        parted = [pieces[at - 1]] * before[-1:].isdigit() + [pieces[at]] * after[:1].isdigit()
        place = _Place(before, own, after, is_shouted, any(one[-1] in ",.;" for one in parted))
        yield [tuple(way.split()) for rule in rules for way in rule(place)]


def readings_of(pieces: Sequence[str], contracted: bool = False) -> list[list[Words]]:
    """Each piece's readings, the usual one first. `contracted` keeps "it's" as that one."""
    return [
        list(dict.fromkeys([*special, *[as_written(piece)] * contracted, *readings(piece)]))
        for piece, special in zip(pieces, _in_context(pieces), strict=True)
    ]
