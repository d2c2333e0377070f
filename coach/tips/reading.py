"""A reading's tips and praise, written by code for an A2 reader."""

from collections.abc import Mapping

from coach.core.feedback import Comparison
from coach.tips.words import word_tip
from content.sounds import load_unfit_words
from scoring.delivery.fluency import Timed, overlong_pauses, rush_cost
from scoring.grammar.diff import WORD, content_words
from scoring.marking.priorities import (
    FREEZE_SECONDS,
    MOST_TIPS,
    STRONG,
    came_right,
    has_a_lesson,
    shown_change,
    tip_limit,
    weakest_word,
    words_to_work_on,
)
from scoring.marking.score import EXCELLENT
from scoring.result import Score, Tip
from scoring.text.normalize import bare

_SLOW_WORDS_A_MINUTE = 75


def with_tips(
    score: Score, habits: Mapping[str, float] | None = None, is_free: bool = False
) -> Score:
    """A weak reading always gets something to try. Praise is for one with nothing to fix."""
    score = _without_unfit_words(score)
    if score.other_text:
        hint = "Listen again, and read the words that you see. This try does not count."
        tip = Tip(kind="other_text", word="", lead="That was a different sentence.", hint=hint)
        return score.model_copy(update={"tips": [tip]})
    by_word: dict[str, Tip] = {}
    wanted = words_to_work_on(score, habits or {})
    for index in [at for at in wanted if has_a_lesson(score.words[at])] or wanted[:1]:
        if len(by_word) < MOST_TIPS:
            by_word.setdefault(score.words[index].word.lower(), word_tip(score.words[index], index))
    tips = [*by_word.values(), *_about_added_words(score)]
    said = [
        Timed(one.text, one.start, one.end, len(one.sounds))
        for one in score.words
        if one.start is not None and one.end
    ]
    # In free speech a pause is for thinking.
    if score.pronunciation is not None and not (is_free or score.other_voices):
        tips[1:1] = _about_a_freeze(said) or _about_rushing(said)
        if not tips and score.headline < STRONG:
            tips = (
                _about_stopping(score, said)
                or _about_rhythm(score)
                or _about_the_weakest_word(score)
            )
    tips = tips[: tip_limit(score)]
    remarks = {
        "praise": None if tips or is_free or score.other_voices else _praise(score),
        "went_well": _went_well(score, tips),
        "remark": _about_a_british_form(score),
    }
    return score.model_copy(update={"tips": tips, **remarks})


def _without_unfit_words(score: Score) -> Score:
    unfit = load_unfit_words() - {word.word.lower() for word in score.words}

    def hidden(text: str) -> str:
        return WORD.sub(lambda found: "…" if found[0].lower() in unfit else found[0], text)

    words = [
        word.model_copy(update={"heard": hidden(word.heard), "heard_is_sure": False})
        if word.heard and hidden(word.heard) != word.heard
        else word
        for word in score.words
    ]
    changes = {
        "heard": hidden(score.heard),
        "added": list(map(hidden, score.added)),
        "words": words,
    }
    return score.model_copy(update=changes)


def _about_added_words(score: Score) -> list[Tip]:
    if score.added:
        extra = score.added[0]
        lead = f"I heard an extra word: “{extra}”." if extra.isalpha() else "I heard an extra word."
        return [
            Tip(
                kind="extra",
                word=extra,
                lead=lead,
                hint="Read only the words that you see, and take your time.",
            )
        ]
    if score.repeated and score.headline < STRONG:
        again = score.repeated[0]
        hint = "That is OK. Read the line in your head first, and then say it slowly."
        return [
            Tip(kind="repeat", word=again, lead=f"You started “{again}” more than once.", hint=hint)
        ]
    return []


def _about_a_freeze(said: list[Timed]) -> list[Tip]:
    pauses = overlong_pauses(said)
    if max(pauses, default=0) < FREEZE_SECONDS:
        return []
    before, after = (bare(one.piece) for one in said[pauses.index(max(pauses)) :][:2])
    hint = f"Say “{before} {after}” together, and then say the line again."
    return [
        Tip(
            kind="pause",
            word=before,
            lead=f"You stopped for a long time after “{before}”.",
            hint=hint,
        )
    ]


def _about_rushing(said: list[Timed]) -> list[Tip]:
    hint = "Speak a little more slowly, so that people can follow you."
    return (
        [Tip(kind="pace", word="", lead="That was very fast.", hint=hint)]
        if rush_cost(said) > 10
        else []
    )


def _about_stopping(score: Score, said: list[Timed]) -> list[Tip]:
    if sum(pause > 0.15 for pause in overlong_pauses(said)) >= max(2, len(said) / 4):
        hint = "Listen again. Then join the words, and say them all together."
        return [Tip(kind="pause", word="", lead="You stopped between many words.", hint=hint)]
    if len(said) > 3 and (score.words_per_minute or 0) < _SLOW_WORDS_A_MINUTE:
        hint = "Listen again, and try to speak a little faster."
        return [Tip(kind="pace", word="", lead="That was a little slow.", hint=hint)]
    return []


def _about_rhythm(score: Score) -> list[Tip]:
    """Where no word is at fault, a guess at one sound is wrong nine times in ten."""
    strong = [one.word for one in score.words if one.sounds and content_words(one.text)]
    if not strong or len(score.words) < 3:
        return []
    word = max(strong, key=len)
    hint = f"Make big words like “{word}” long and strong. Say the small words quickly."
    return [Tip(kind="pace", word="", lead="Now try to copy the music of the line.", hint=hint)]


def _about_the_weakest_word(score: Score) -> list[Tip]:
    index = weakest_word(score)
    return [] if index is None else [word_tip(score.words[index], index)]


def _about_a_british_form(score: Score) -> str | None:
    word = next((one.word for one in score.words if one.is_british), None)
    return (
        word
        and f"You said “{word}” the British way. That is right too. My voice says it the American way."
    )


def _praise(score: Score) -> str:
    if score.pronunciation is None:
        return "Good! I heard every word."
    if unchecked := [
        word.word for word in score.words if word.start is not None and word.score is None
    ]:
        return f"Good! I don't know how to say “{unchecked[0]}”, but the other words were clear."
    if len(score.words) == 1:
        return "Yes! That was clear."
    if score.headline < EXCELLENT:
        return "Good! I could understand every word."
    flowed = (score.fluency or 0) >= EXCELLENT
    if flowed:
        return "Excellent! Every word was clear, and you spoke without stopping."
    return "Excellent! Every word was clear."


def _went_well(score: Score, tips: list[Tip]) -> str | None:
    faulted = {word.word.lower() for word in score.words if word.problem or word.fault}
    faulted |= {one.lower() for tip in tips for one in WORD.findall(tip.lead)}
    clear = [
        word.word
        for word in score.words
        if (word.score or 0) >= EXCELLENT
        and word.word.lower() not in faulted
        and content_words(word.text)
    ]
    if not (tips and clear) or score.accuracy < 50:
        return None
    best = sorted(dict.fromkeys(clear), key=len, reverse=True)[:2]
    return (
        f"You said “{best[0]}” and “{best[1]}” well." if best[1:] else f"You said “{best[0]}” well."
    )


def compare(before: Score, after: Score) -> Comparison:
    """A second try at the same text, against the first."""
    tip = next((one for one in before.tips if one.index is not None), None)
    if not tip or tip.index is None or len(before.words) != len(after.words):
        return Comparison(points=shown_change(before, after))
    letters = (
        before.words[tip.index].text[slice(*tip.letters)].lower()
        if tip.letters and tip.sound
        else ""
    )
    subject = f"The “{letters}” in “{tip.word}”" if letters else f"“{tip.word}”"
    result = came_right(before, after, tip.index)
    verdict = {
        "right": f"{subject} is right now!",
        "better": f"{subject} is better. Keep going!",
        "same": f"{subject} is not better yet.",
    }[result]
    return Comparison(
        points=shown_change(before, after),
        message=verdict,
        improved=result != "same",
    )
