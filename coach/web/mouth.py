"""A side view of the mouth, facing left, drawn as SVG from a sound's features."""

import math
from collections.abc import Sequence

import numpy as np

from content.mouths import MOUTHS, Mouth

Point = tuple[float, float]

_SKIN, _LINE, _TONGUE, _LIP, _AIR, _VOICE = (
    "#f0d9c4",
    "#7a5c48",
    "#e0706f",
    "#c9605f",
    "#1769aa",
    "#b06a00",
)
# The tip, blade, middle and back of the tongue where it meets the roof of the mouth.
_CONTACTS: dict[str, tuple[Point, Point, Point, Point]] = {
    "teeth": ((48, 119), (72, 117), (108, 118), (146, 126)),
    "ridge": ((73, 99), (88, 104), (114, 116), (148, 124)),
    "behind": ((80, 98), (95, 86), (118, 96), (150, 120)),
    "curled": ((92, 95), (102, 107), (124, 112), (154, 122)),
    "back": ((72, 128), (92, 112), (122, 90), (152, 86)),
}


def _curve(points: Sequence[Point]) -> str:
    """Through the points, by Catmull-Rom's rule. It goes on from the first."""
    padded = np.array([points[0], *points, points[-1]], float)
    parts = zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
    controls = ((b + (c - a) / 6, c - (d - b) / 6, c) for a, b, c, d in parts)
    return " ".join("C" + " ".join(f"{x:.0f},{y:.0f}" for x, y in three) for three in controls)


def _surface(mouth: Mouth, drop: float) -> list[Point]:
    """The top of the tongue, from its tip to its root."""
    root: list[Point] = [(160 + 14 * mouth.backness * (1 - mouth.height), 158), (160, 196)]
    if mouth.place in _CONTACTS:
        gap = 0 if mouth.touches or mouth.place in ("teeth", "curled") else 6
        return [(x, y + gap) for x, y in _CONTACTS[mouth.place]] + root
    peak = 100 + 48 * mouth.backness
    rest, top = 124 + 0.9 * drop, 132 - 40 * mouth.height
    hump = [
        (x, rest + (top - rest) * math.exp(-(((x - peak) / 36) ** 2))) for x in (92, 112, 132, 151)
    ]
    return [(70 + 10 * mouth.backness, 126 + drop), *hump, *root]


def _path(outline: str, fill: str = "none", stroke: str = _LINE, more: str = "") -> str:
    return f'<path d="{outline}" fill="{fill}" stroke="{stroke}" {more}/>'


def _tongue(mouth: Mouth, drop: float) -> str:
    surface = _surface(mouth, drop)
    (x, y), floor = surface[0], 152 + drop
    under: list[Point] = [(90, floor), (max(82, x + 4), (y + floor) / 2 + 3), (x - 2, y + 6)]
    return _path(
        f"M90,{floor:.0f} {_curve([*under, *surface])} L120,{floor + 22:.0f}Z", _TONGUE, "#9c3d3d"
    )


def _lips(mouth: Mouth, drop: float) -> str:
    x = {"round": 36, "spread": 49}.get(mouth.lips, 44)
    upper, lower = {
        "closed": ((x, 111), (x, 124)),
        "teeth": ((x, 102), (57, 123)),
        "round": ((x, 107 + 0.1 * drop), (x, 126 + 0.7 * drop)),
    }.get(mouth.lips, ((x, 103), (x + 1, 129 + drop)))
    length = 14 if mouth.lips == "round" else 10
    return "".join(
        f'<ellipse cx="{cx:.0f}" cy="{cy:.0f}" rx="{length}" ry="7" fill="{_LIP}" stroke="{_LINE}"/>'
        for cx, cy in (upper, lower)
    )


def _arrow(outline: str, dashes: str = "") -> str:
    return _path(
        outline,
        stroke=_AIR,
        more=f'stroke-width="2.5" stroke-dasharray="{dashes}" marker-end="url(#{_AIR[1:]})"',
    )


def _air(mouth: Mouth, drop: float) -> str:
    y = round(117 + drop / 2)
    if mouth.air == "nose":
        return _arrow("M182,130 C184,70 160,52 120,54 S60,62 40,84")
    if mouth.air == "bursts":
        return "".join(
            _path(f"M20,{y + slope} l-13,{slope}", stroke=_AIR, more='stroke-width="3"')
            for slope in (-8, 0, 8)
        )
    if mouth.air == "sides":
        return _arrow(f"M120,112 Q90,{y + 12} 14,{y}", "1 5")
    return _arrow(f"M28,{y} h-18", "3 4" if mouth.air == "hisses" else "")


def draw_mouth(mouth: Mouth) -> str:
    drop = 24 * mouth.jaw
    velum = (
        "C160,74 170,92 167,112 C160,100 156,88 146,84"
        if mouth.air == "nose"
        else "C165,68 180,74 191,84 C178,94 160,88 146,84"
    )
    jaw = (
        f"M46,{132 + drop:.0f} C52,{150 + drop:.0f} 38,{168 + drop:.0f} 58,{178 + drop:.0f} "
        f"C90,{186 + drop:.0f} 116,196 122,230 H164 V190 L84,{150 + drop:.0f} 68,{134 + drop:.0f}Z"
    )
    parts = [
        _path(
            "M62,0 C60,30 30,60 24,74 Q26,82 36,80 C50,50 90,40 130,42 C180,42 192,70 192,110 V230 H220 V0Z",
            _SKIN,
        ),
        _path(
            f"M46,100 V87 C70,68 110,66 144,70 {velum} C120,78 100,80 88,88 Q78,100 66,101Z", _SKIN
        ),
        _path(jaw, _SKIN),
        _tongue(mouth, drop),
        _path("M57,98 h10 l-2,19 h-6z", "#fff"),
        _path(f"M61,{(125 if mouth.place == 'teeth' else 119) + drop:.0f} h6 l4,17 h-10z", "#fff"),
        _lips(mouth, drop),
        _air(mouth, drop),
    ]
    if mouth.glides_to:
        surface = _surface(MOUTHS[mouth.glides_to], drop / 2)[:-2]
        parts.append(
            _path(
                f"M{surface[0][0]:.0f},{surface[0][1]:.0f} {_curve(surface)}",
                stroke="#9c3d3d",
                more='stroke-width="2" stroke-dasharray="4 4"',
            )
        )
    if mouth.voiced:
        parts.append(
            _path("M167,212 l4,-7 4,14 4,-14 4,14 4,-7", stroke=_VOICE, more='stroke-width="2.5"')
        )
    head = (
        f'<marker id="{_AIR[1:]}" viewBox="0 0 6 6" refX="3" refY="3" markerWidth="4" markerHeight="4" '
        f'orient="auto"><path d="M0,0 6,3 0,6z" fill="{_AIR}"/></marker>'
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 20 210 205" stroke-width="1.5" '
        'stroke-linejoin="round" stroke-linecap="round">'
        f'{head}<rect width="220" height="230" fill="#fffdf9"/>{"".join(parts)}</svg>'
    )
