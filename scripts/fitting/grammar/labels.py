"""The tags that turn a sentence into its correction."""

from rapidfuzz.distance import OSA, Prefix

from scoring.grammar.tags import DELETE, KEEP, LEFT, RELATIVE, RIGHT, TOKEN, forms_of
from scoring.text.forms import AUXILIARIES, lemmas

Step = tuple[int, str, str]  # the place among the old tokens, the old token, the new token

_FARTHEST_MOVE = 7


def _tokens(text: str) -> list[str]:
    return TOKEN.findall(text.lower().replace("’", "'"))


def _are_kin(old: str, new: str) -> bool:
    is_near = Prefix.similarity(old, new) >= 4 or OSA.distance(old, new) <= len(old) // 3
    return len(old) > 2 and (is_near or not lemmas(old).isdisjoint(lemmas(new)))


def _cost(old: str, new: str) -> float:
    if old == new:
        return 0
    if old[0].isalnum() != new[0].isalnum():
        return 3
    return 1 if _are_kin(old, new) or {old, new} <= AUXILIARIES else 1.9


def _steps(old: list[str], new: list[str]) -> list[Step]:
    """The cheapest changes, but for those of punctuation."""
    table: list[list[tuple[float, tuple[Step, ...]]]] = []
    for a in range(len(old) + 1):
        table.append([])
        for b in range(len(new) + 1):
            ways = [] if a or b else [(0.0, table[0], 0, (0, "", ""))]
            if a and b:
                step = (a - 1, old[a - 1], new[b - 1])
                ways.append((_cost(*step[1:]), table[a - 1], b - 1, step))
            if a:
                ways.append((1, table[a - 1], b, (a - 1, old[a - 1], "")))
            if b:
                ways.append((1, table[a], b - 1, (a, "", new[b - 1])))
            paths = (
                (row[at][0] + cost, (*row[at][1], step)) if row else (cost, ())
                for cost, row, at, step in ways
            )
            table[a].append(min(paths, key=lambda path: path[0]))
    return [(at, a, b) for at, a, b in table[-1][-1][1] if a != b and (a + b)[0].isalnum()]


def _change(old: str, new: str) -> str:
    if not new:
        return DELETE
    if old not in AUXILIARIES or old in ("have", "has", "do", "does"):
        for tag, form in forms_of(old).items():
            if form == new:
                return tag
    return RELATIVE if len(new) > 3 and new not in AUXILIARIES and _are_kin(old, new) else f"={new}"


def labels(wrong: str, right: str) -> tuple[list[str], list[str]]:
    """For each token and for the end: its own change, and what is to be put before it."""
    old = _tokens(wrong)
    own, before = [KEEP] * (len(old) + 1), [KEEP] * (len(old) + 1)
    steps = _steps(old, _tokens(right)) if wrong != right else []
    for one in range(len(steps)):
        for other, (place, replaced, new) in enumerate(steps):
            at, word, becomes = steps[one]
            is_lost = word and not (becomes and _are_kin(word, becomes))
            is_found = new and other != one and not (replaced and _are_kin(replaced, new))
            is_near = abs(place - at) <= _FARTHEST_MOVE
            if is_lost and is_found and is_near and lemmas(word) & lemmas(new):
                own[at] = RIGHT if place > at else LEFT
                steps[one], steps[other] = (at, "", becomes), (place, replaced, "")
    for at, word, new in steps:
        if word:
            own[at] = _change(word, new)
        elif new:
            before[at] = f"={new}" if before[at] == KEEP else f"{before[at]} {new}"
    return own, before
