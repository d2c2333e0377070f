"""Which line breaks in a text mean something: a poem's and a list's do, and wrapped prose's do not."""

import re

_LIST_MARK = re.compile(r"^(\d{1,3}[.)]|\(?[a-z]\)|[-*•–·▪●])(\s+|$)")
_STOP = re.compile(r"[.!?…:][\"”’)*_]*$")
_FULL, _NEARLY_FULL = 60, 45  # characters


def _runs_on(line: str, following: str, is_prose: bool) -> bool:
    if _LIST_MARK.match(following):
        return False
    if following[0].islower():
        return is_prose or len(line) >= _NEARLY_FULL
    return len(line) >= _FULL or bool(_STOP.search(line))  # its sentences are found later


def unwrapped(text: str) -> list[str]:
    """Paragraphs, lines of verse and items of lists, without their numbers or bullets."""
    found: list[list[str]] = []
    for paragraph in re.split(r"\n\s*\n", text.replace("\r", "")):
        lines = [" ".join(line.split()) for line in paragraph.split("\n") if line.strip()]
        for before, line in zip(["", *lines], lines, strict=False):
            if before and _runs_on(before, line, is_prose=bool(_STOP.search(lines[-1]))):
                found[-1].append(line)
            else:
                found.append([_LIST_MARK.sub("", line)])
    return list(filter(None, (" ".join(lines).strip() for lines in found)))
