"""The built-in partner's next line, from what was understood. It is pure."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple, get_args

from coach.core.notes import TalkProgress
from coach.core.steps import Help
from content.scenarios import Move, Scenario
from scoring.text.sentences import split_sentences

Kind = Literal[
    "repeat", "simpler", "meaning", "suggestion", "answer", "no", "question", "request", "correction",
    "good", "bad", "complaint", "thanks", "sorry", "greeting", "wait", "goodbye", "other",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)
_HELPS: tuple[Help, ...] = get_args(Help)

_SORRY_TO_HEAR = "Oh, I'm sorry to hear that."
_DOES_NOT_KNOW = (
    "I'm sorry, I'm not sure about that.",
    "That's a good question, but I don't know.",
)
# Where the script has no line. Each fits whatever was said of its kind, and the first that applies is used.
_REACTIONS: dict[Kind, tuple[str, ...]] = {
    "correction": ("Oh, I'm sorry, my mistake.", "Sorry about that. Thank you for telling me."),
    "complaint": ("I'm very sorry about that.", "I understand, and I'm sorry."),
    "bad": (_SORRY_TO_HEAR, "That sounds hard. I'm sorry."),
    "good": ("That's nice to hear!", "Oh, that's great!"),
    "wait": ("Of course. Take your time.",),
    "no": ("All right.", "Okay, I understand."),
    "answer": ("Okay.", "All right.", "Okay, thank you."),
    "request": ("I understand, but I'm not sure that I can help with that.",),
    "sorry": ("That's all right.", "No problem."),
    "thanks": ("You're welcome.",),
    "greeting": ("Hello!",),
    "other": ("Okay.", "All right."),
}
_CHEER = re.compile(r"(?i)\b(glad|happy|good to hear|great|nice|wonderful|good choice)\b")
_MOST_REACTIONS, _MOST_DETOURS = 2, 2


class Understood(NamedTuple):
    kinds: Sequence[Kind] = ()  # the likeliest first, as are the moves
    moves: Sequence[int] = ()
    sure: Sequence[int] = ()  # those of them that may tick a goal, and get a line that assumes them
    is_english: bool = True

    @property
    def help(self) -> Help | None:
        return next((one for kind in self.kinds for one in _HELPS if one == kind), None)


def with_one_complication(scenario: Scenario, run: int) -> Scenario:
    """Each run of a scenario has the next one."""
    others = [move for move in scenario.script if move.interrupts]
    if others:
        others.pop(run % len(others))
    names = {move.name for move in others} - {""}
    script = (move for move in scenario.script if move not in others and move.settles not in names)
    return scenario.model_copy(update={"script": tuple(script)})


def in_easier_words(scenario: Scenario) -> Scenario:
    script = (
        move.model_copy(update={"ask": move.simpler})
        if move.simpler and not move.interrupts
        else move
        for move in scenario.script
    )
    role = f"{scenario.role} The learner is a beginner, so use only short sentences and the easiest words."
    return scenario.model_copy(update={"script": tuple(script), "role": role[:1500]})


def moves_of(scenario: Scenario) -> Sequence[Move]:
    """With no script, each goal is a move that has no line."""
    goals = enumerate(scenario.goals)
    return scenario.script or [
        Move(means=one[:500], heard=(one,), say="", goal=at) for at, one in goals
    ]


def awaited(script: Sequence[Move], done: Collection[int]) -> int | None:
    """A complication that has come up, or else the first step that is still open."""
    names = {script[at].name for at in done if at < len(script)}
    waiting = [at for at, move in enumerate(script) if move.ask and at not in done]
    urgent = [at for at in waiting if script[at].interrupts and script[at].interrupts in names]
    return next(iter(urgent or [at for at in waiting if not script[at].interrupts]), None)


def answers_to(script: Sequence[Move], step: int | None) -> list[int]:
    if step is None:
        return []
    return [
        at
        for at, one in enumerate(script)
        if at == step or (one.settles and one.settles == script[step].name)
    ]


def open_moves(script: Sequence[Move], step: int | None) -> dict[int, Move]:
    """All but the answers to a complication that is not being asked about."""
    hidden = {
        answer
        for at, one in enumerate(script)
        if one.interrupts and at != step
        for answer in answers_to(script, at)
    }
    return {at: move for at, move in enumerate(script) if at not in hidden}


def _answers_a_question(move: Move) -> bool:
    return move.means.startswith("Ask") or any("?" in one for one in move.heard)


def _fresh(lines: Sequence[str], said_before: Sequence[str]) -> str:
    return min(lines, key=lambda line: sum(line in one for one in said_before))


def _reactions(
    made: Sequence[Move], lines: list[str], heard: Understood, said_before: Sequence[str]
) -> list[str]:
    if not heard.is_english:
        return ["Sorry, I didn't understand that."]
    kinds, answered = set(heard.kinds), [one for one in made if one.say]
    # Where the question is all that was said, whatever line fits the message answers it.
    is_unanswered = "question" in kinds and not any(
        _answers_a_question(one) or not (one.ask or one.settles or "answer" in kinds)
        for one in answered
    )
    if kinds & {"bad", "complaint"}:
        lines = [one for one in lines if not _CHEER.search(one)]
        answered = [one for one in answered if not _CHEER.search(one.say)]
    if not answered:
        kinds -= {"request", "other", "thanks", "sorry", "wait"} if is_unanswered or made else set()
        kinds -= {"answer"} if is_unanswered else set()
        found = next(
            (kind for kind in _REACTIONS if kind in kinds), None if is_unanswered else "other"
        )
        lines = [_fresh(_REACTIONS[found], said_before)] if found else []
    elif "bad" in kinds and "sorry" not in " ".join(lines).lower():
        lines = [_SORRY_TO_HEAR, *lines]
    return lines + [_fresh(_DOES_NOT_KNOW, said_before)] * is_unanswered


def _progress(
    script: Sequence[Move], before: TalkProgress, heard: Understood, made: Sequence[int]
) -> TalkProgress:
    step, done = awaited(script, before.moves), {*before.moves, *made}
    passed = {
        at for at, one in enumerate(script) if one.ask and {*answers_to(script, at)} & {*made}
    }
    # It asks again twice at most: the script is the likelier one to be at fault.
    detours = before.detours + (not made and "wait" not in heard.kinds)
    is_answered = "answer" in heard.kinds and not any(script[at].ask for at in made)
    if step is not None and (is_answered or detours > _MOST_DETOURS):
        passed.add(step)
    names = {script[at].name for at in passed - done} - {""}
    done |= passed | {at for at, one in enumerate(script) if one.interrupts in names}
    goals = {script[at].goal for at in heard.sure} | {*before.goals}
    return TalkProgress(
        moves=sorted(done),
        made=list(made),
        goals=sorted(goal for goal in goals if goal is not None),
        awaited=(following := awaited(script, done)),
        detours=detours * (following == step),
    )


def _chosen(script: Sequence[Move], moves: Sequence[int]) -> list[int]:
    """Of several answers to one question, only the likeliest."""
    likeliest = {script[at].settles or script[at].name or at: at for at in reversed(moves)}
    return [at for at in moves if at in likeliest.values()]


def answer(
    scenario: Scenario,
    before: TalkProgress,
    heard: Understood,
    said_before: Sequence[str],
    is_last: bool,
) -> tuple[list[str], TalkProgress]:
    """The reply's sentences. A scenario with no script gets its `prompts`, one after another."""
    script, last_line = moves_of(scenario), "".join(said_before[-1:])
    invited = answers_to(script, awaited(script, before.moves))
    # A likely move is enough to pass over a step, but not one that the learner needs for a goal.
    likely = [
        at
        for at in heard.moves
        if at in (*heard.sure, *invited) or script[at].goal is None or not script[at].ask
    ]
    made = _chosen(script, likely)
    after = _progress(
        script, before, heard._replace(sure=[at for at in heard.sure if at in made]), made
    )
    step = None if after.awaited is None else script[after.awaited]
    wants_no_more = {*heard.kinds} - {"answer"} in ({"no"}, {"thanks"}, {"no", "thanks"})
    is_leaving = "goodbye" in heard.kinds or (
        wants_no_more and last_line.endswith(scenario.last_question)
    )
    is_over = is_last or is_leaving
    is_asking = "question" in heard.kinds
    known = [
        at for at in made if at in heard.sure or (is_asking and _answers_a_question(script[at]))
    ]
    spoken = [script[at] for at in sorted(known[:_MOST_REACTIONS])]
    # A complication takes the place of the lines that would have let things go on.
    is_cut = step and step.interrupts and not is_over and step.ask not in " ".join(said_before)
    lines = [
        one.say
        for one in spoken
        if (is_asking and _answers_a_question(one))
        or not (is_cut or any(one.say in line for line in said_before))
    ]
    if is_leaving:
        lines = [one.say for one in spoken if is_asking and _answers_a_question(one)]
    else:
        told = [one for one in spoken if is_cut or one.say in lines]
        lines = _reactions(told, lines, heard, said_before)
    if is_over:
        ending = scenario.farewell
    elif step:
        is_again = after.awaited == awaited(script, before.moves)
        ending = step.simpler if is_again and step.simpler else step.ask
        lines = [one for one in lines if one != _SORRY_TO_HEAR or "sorry" not in ending.lower()]
    else:
        prompts = () if scenario.script else scenario.prompts
        ending = next(
            (one for one in prompts if one not in " ".join(said_before)), scenario.last_question
        )
    sentences = [one for line in (*lines, ending) for one in split_sentences(line)]
    return list(dict.fromkeys(sentences)), after.model_copy(
        update={"is_over": is_over, "is_leaving": is_leaving}
    )
