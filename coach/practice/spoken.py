"""What a summary says of the pronunciation of spoken answers."""

from collections.abc import Iterable

from coach.core.notes import Pronounced
from coach.core.turns import Turn
from scoring.marking.score import worst_first
from scoring.result import Score


def spoken_marks(turns: Iterable[Turn]) -> list[Score]:
    return [marks for turn in turns if turn.note(Pronounced) and (marks := turn.spoken_marks)]


def words_to_practise(marks: Iterable[Score]) -> list[str]:
    """As a line of advice, or none."""
    words = dict.fromkeys(
        f"“{one.words[at].word.lower()}”" for one in marks for at in worst_first(one.words)
    )
    return [f"Words to say more clearly: {', '.join(list(words)[:8])}."] * bool(words)
