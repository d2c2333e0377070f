"""A talk's scorecard, and advice that rests on what was said in it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from coach.core.feedback import Check
from coach.core.notes import Correction, IdiomsUsed, Progressed
from coach.core.steps import Summary
from coach.core.turns import Turn
from coach.partner.script import awaited
from coach.practice.spoken import spoken_marks, words_to_practise
from content.scenarios import Scenario
from scoring.progress.totals import scorecard

_A_SHORT_ANSWER = 3  # words


def _grammar(checks: Sequence[Check]) -> Iterator[str]:
    """The commonest slip, from a correction that is sure."""
    sure = [one for one in checks if one.is_sure is not False]
    for rule, _ in Counter(rule for one in sure for rule in one.slips).most_common(1):
        check = next(one for one in sure if rule in one.slips)
        yield f"Practise this: {rule}. You said “{check.original}” Say “{check.corrected}”"


def _missed_goal(scenario: Scenario, met: Collection[int]) -> Iterator[str]:
    for at, goal in enumerate(scenario.goals):
        if at not in met:
            ways = [way for move in scenario.script if move.goal == at for way in move.suggest]
            yield f"Next time, try this goal: {goal}" + (
                f" You can say: “{ways[0]}”" if ways else ""
            )
            return


def _short_answer(scenario: Scenario, messages: Sequence[Turn]) -> Iterator[str]:
    """One that made a step's move, beside a fuller way to make it."""
    step = awaited(scenario.script, ())
    for turn in messages:
        if not (progress := turn.note(Progressed)):
            return
        ways = scenario.script[step].suggest if step is not None and step in progress.made else ()
        if ways and len(turn.text.split()) <= _A_SHORT_ANSWER < len(ways[0].split()):
            yield f"“{turn.text}” was short. Try a whole sentence, like “{ways[0]}”"
            return
        step = progress.awaited if progress.is_scripted else None


def _delivery(figures: Mapping[str, float], messages: Sequence[Turn]) -> Iterator[str]:
    spoken = [
        (turn.delivery.pauses + turn.delivery.fillers, turn.text)
        for turn in messages
        if turn.delivery
    ]
    if min(figures, key=figures.__getitem__) == "Fluency" and (worst := max(spoken))[0]:
        yield f"Practise this: say “{worst[1]}” in one go. Short sentences help."


def _left_out(checks: Sequence[Check], messages: int) -> Iterator[str]:
    if unchecked := messages - len(checks):
        yield f"There is no accuracy yet: {unchecked} of your {messages} messages could not be checked."
    elif unsure := sum(one.grammar == "unsure" for one in checks):
        yield (
            f"I was not sure about {unsure} of your {messages} messages. "
            "What I am not sure about is left out of Accuracy, and cannot raise your score."
        )


def summary(
    scenario: Scenario,
    messages: Sequence[Turn],
    met: Collection[int],
    words: Sequence[str],
    averages: Mapping[str, float],
) -> Summary:
    if not messages:
        return Summary(headline="The talk ended before you said anything.")
    messages = [
        one for one in messages if not ((check := one.note(Correction)) and check.is_refused)
    ]
    if not messages:
        return Summary(headline="I found no English to check in this talk, so it has no score.")
    checks = [one for turn in messages for one in turn.standing_checks if one.status == "graded"]
    counts = [(one.original, None if one.grammar == "unsure" else len(one.slips)) for one in checks]
    score, figures = scorecard(
        [turn.text for turn in messages],
        [turn.delivery for turn in messages if turn.delivery],
        counts if len(checks) == len(messages) else [],
        len({idiom for turn in messages for idiom in turn.note(IdiomsUsed) or []}),
        marks := spoken_marks(messages),
    )
    advice = [
        *_delivery(figures, messages),
        *_grammar(checks),
        *_short_answer(scenario, messages),
        *words_to_practise(marks),
        *_left_out(checks, len(messages)),
    ]
    if reached := sum(at < len(scenario.goals) for at in met):
        advice.append(f"You reached {reached} of your {len(scenario.goals)} goals.")
    if any(turn.note(Progressed) for turn in messages):
        advice += _missed_goal(scenario, met)
    if words:
        advice.append(f"New words, now in your review: {', '.join(words)}.")
    if averages:
        before = ", ".join(f"{name.lower()} {value:.0f}" for name, value in averages.items())
        advice.append(f"Your averages in earlier talks: {before}.")
    return Summary(headline="You finished the talk.", score=score, figures=figures, advice=advice)
