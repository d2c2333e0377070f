"""The built-in partner: a script that chooses its next line by what the learner said."""

import re
from collections.abc import Sequence
from functools import lru_cache

from coach.core.dictionary import is_english
from coach.core.notes import TalkProgress
from coach.language.built_in import Embed, Vectors
from content.scenarios import Move, Scenario
from scoring.text.sentences import split_sentences

# Least cosines: of any move, of one that the learner has as a goal, and of the one just asked for.
_ALIKE, _AIMED_AT, _EXPECTED = 0.5, 0.38, 0.22
_MEETS_A_GOAL = 0.4
_QUESTION = re.compile(
    r"\?|^(wh\w+|how|can|could|do|does|is|are|should|will|would)\b", re.IGNORECASE
)
_MOST_SENTENCES = 6
_THANKS = ("Thank you.", "I see.", "All right.")
_LAST_QUESTION = "Is there anything else, or shall we say goodbye?"


@lru_cache(maxsize=64)
def _examples(embed: Embed, heard: tuple[str, ...]) -> Vectors:
    return embed(heard)


def _awaited(script: Sequence[Move], done: Sequence[int]) -> int | None:
    return next((at for at, move in enumerate(script) if move.ask and at not in done), None)


def _move_of(
    embed: Embed, script: Sequence[Move], sentence: str, awaited: int | None
) -> int | None:
    [vector], asks = embed([sentence]), bool(_QUESTION.search(sentence))
    leads = [
        float((_examples(embed, move.heard) @ vector).max())
        - (_EXPECTED if at == awaited else _ALIKE if move.goal is None else _AIMED_AT)
        if any(bool(_QUESTION.search(one)) == asks for one in move.heard)
        else -1.0
        for at, move in enumerate(script)
    ]
    return leads.index(max(leads)) if max(leads, default=0) > 0 else None


def answer(
    embed: Embed, scenario: Scenario, before: TalkProgress, message: str, said_before: Sequence[str]
) -> tuple[list[str], TalkProgress]:
    """The reply's sentences. A scenario with no script gets its `prompts`, one after another."""
    script = scenario.script
    sentences = split_sentences(message)[:_MOST_SENTENCES] if is_english(message) else []
    awaited = _awaited(script, before.moves)
    found = (_move_of(embed, script, one, awaited) for one in sentences)
    made = list(dict.fromkeys(at for at in found if at is not None))
    goals = [script[at].goal for at in made]
    if not script and sentences and scenario.goals:
        near = (_examples(embed, scenario.goals) @ embed(sentences).T).max(axis=1)
        goals = [at for at, cosine in enumerate(near) if cosine >= _MEETS_A_GOAL]
    is_lost = not made and (awaited is not None or not sentences)
    # It asks again once, and then goes on: a script is the likelier one to be at fault.
    given_up = [awaited] if is_lost and before.was_lost and awaited is not None else []
    after = TalkProgress(
        moves=sorted({*before.moves, *made, *given_up}),
        goals=sorted({*before.goals, *(goal for goal in goals if goal is not None)}),
        was_lost=is_lost and not before.was_lost,
    )
    heard_so_far = " ".join(said_before)
    if (following := _awaited(script, after.moves)) is not None:
        question = script[following].ask
    elif after.was_lost:
        question = "Can you say it in another way?"
    else:
        question = (
            _LAST_QUESTION
            if script
            else next((one for one in scenario.prompts if one not in heard_so_far), _LAST_QUESTION)
        )
    # What the learner said last, such as a question, is what a reply has to take up.
    reaction = next(
        (script[at].say for at in made[::-1] if script[at].say not in heard_so_far), None
    )
    if is_lost:
        reaction = (
            "Sorry, I didn't understand that." if after.was_lost else "No problem. Let's go on."
        )
    return [*split_sentences(reaction or _THANKS[len(said_before) % len(_THANKS)]), question], after
