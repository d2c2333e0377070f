"""How steps, scores and feedback look in the terminal."""

from collections.abc import Sequence

from coach.core.feedback import Check, Comparison, Grade
from coach.core.menus import Picker
from coach.core.steps import Present, Repeat, Respond, Step, Summary
from coach.terminal.screen import English, Piece, show, wording
from coach.tips.translated import own_sounds
from scoring.delivery.pace import Delivery
from scoring.delivery.tunes import Melody
from scoring.grammar.mark import GrammarMark
from scoring.progress.totals import known
from scoring.result import Score, Tip, WordResult

# A shape as well as a colour, for those who cannot tell the colours apart.
_WORDS = {
    None: ("{}", "green"),
    "unclear": ("~{}~", "bold yellow"),
    "substituted": ("*{}*", "bold red"),
    "missing": ("({})", "bold red"),
}
_MARKS = {"good": "green", "almost": "yellow", "not yet": "red", "unsure": "dim", None: "dim"}
_MARK_NAMES = {"unsure": "not sure", None: "not graded"}
_POINTS = {
    "covered": ("✓", "green"),
    "partly": ("~", "yellow"),
    "missed": ("·", "red"),
    "wrong": ("✗", "red"),
    "unsure": ("?", "dim"),
}


def heading(step: Step, stages: Sequence[str]) -> None:
    where = f"Step {step.stage + 1} of {len(stages)}" if stages else ""
    show()
    show(
        *((one, "bold cyan") for one in ("── ", where, ": " * bool(where), step.title, " ")),
        (step.position, "cyan"),
    )
    if step.instruction:
        show((step.instruction, "italic"))


def picker(offered: Picker) -> None:
    width = max((len(one.name) for one in offered.choices), default=0) + 2
    has_bars = any(one.level is not None for one in offered.choices)
    for one in offered.choices:
        bar = ("█" * round(10 * (one.level or 0))).ljust(10, "·") + "  "
        focus = "  (focus)" if one.focus else ""
        show(
            (one.name.ljust(width), "bold"), (bar * has_bars, "green"), one.detail, (focus, "cyan")
        )
    show((offered.intro, "bold"))


def lines(step: Present | Repeat | Respond) -> None:
    for number, line in enumerate(step.lines, 1):
        label = (
            f"{number} {line.label:<16}"
            if step.kind == "present"
            else f"{line.label}: " * bool(line.label)
        )
        show((label, "dim"), (English(line.text), "bold" if number == 1 else ""))
        if wording.is_own_first and (own := wording.own.wholly(line.text)):
            show(("  ", ""), (English(own), "dim"))


def _word(word: WordResult, span: tuple[int, int] | None) -> list[tuple[str, str]]:
    """The faulty letters stand in brackets."""
    shape, style = _WORDS[word.problem]
    opening, closing = shape.split("{}")
    if not span:
        return [(f"{opening}{word.text}{closing} ", style)]
    start, end = span
    return [
        (opening + word.text[:start], style),
        (f"[{word.text[start:end]}]", "bold reverse " + ("red" if word.problem else "yellow")),
        (f"{word.text[end:]}{closing} ", style),
    ]


def words(result: Score) -> None:
    spans = {tip.index: tip.letters for tip in result.tips}
    pieces = (piece for at, word in enumerate(result.words) for piece in _word(word, spans.get(at)))
    show(*((English(text), style) for text, style in pieces))


def melody(found: Melody) -> None:
    """Each word's pitch from low to high, and in capitals where it was stressed."""
    widths = [
        max(len(one.text), len(one.pitch), len(other.pitch)) + 1
        for one, other in zip(found.learner, found.model, strict=True)
    ]
    for name, tunes in (("You", found.learner), ("Sayso", found.model)):
        curves = [
            "".join(
                " " if point is None else "▁▂▃▄▅▆▇█"[min(7, max(0, round(3.5 + point / 1.5)))]
                for point in one.pitch
            )
            for one in tunes
        ]
        texts = [one.text.upper() if one.stressed else one.text.lower() for one in tunes]
        show((f"{name:<7}", "dim"), ("".join(map(str.ljust, curves, widths)), "cyan"))
        show(" " * 7, "".join(map(str.ljust, texts, widths)))
    for remark in found.remarks:
        show("• ", remark)


def score(result: Score, comparison: Comparison | None = None) -> None:
    if result.other_text:
        return  # its one tip says so, and no number would be true
    words(result)
    figures = {
        "accuracy": result.accuracy,
        "clarity": result.clarity,
        "combined": None if result.pronunciation is None else result.combined,
        "fluency": result.fluency,
        "words a minute": result.words_per_minute,
    }
    details = " · ".join(f"{wording(name)} {value:.0f}" for name, value in known(figures).items())
    gain: Piece = ""
    if comparison and (points := comparison.points):
        gain = (
            f" ({'−' if points < 0 else '+'}{abs(points):.0f})",
            "yellow" if points < 0 else "green",
        )
    show((f"Score {result.headline:.0f}", "bold"), gain, (f"   {details}", "dim"))
    for remark in filter(None, (result.notice, result.advice)):
        show((remark, "yellow"))
    if comparison and comparison.message:
        show((comparison.message, "green" if comparison.improved else "yellow"))
    if good := result.praise or result.went_well:
        show((good, "green"))
    if result.remark:
        show((result.remark, "dim"))


def tip(advice: Tip, with_ipa: bool = False) -> None:
    show("• ", (advice.lead, "bold"), f" {advice.sound.note}" if advice.sound else "")
    show(f"  {advice.hint}")
    for likeness in own_sounds(advice, wording.own):
        show(f"  {likeness}")
    extras = []
    if advice.sound and advice.source == "tutor":
        extras.append(advice.sound.mouth)
        extras += (
            [f"Listen to: {advice.sound.pair[0]} / {advice.sound.pair[1]}"]
            if advice.sound.pair
            else []
        )
    if advice.stressed and advice.stressed not in advice.lead + advice.hint:
        extras.append(advice.stressed)
    if with_ipa and advice.syllables:
        marked = ("ˈ" * (at == advice.stress) + part for at, part in enumerate(advice.syllables))
        extras.append(f"/{'.'.join(marked)}/")
    if extras:
        show((f"  {'  '.join(extras)}", "dim"))


def check(result: Check) -> None:
    marks: dict[str, GrammarMark | None] = (
        {"Use": result.idiom_use} if result.idiom_found is not None else {}
    )
    marks["Grammar"] = result.grammar
    if result.status == "graded" or result.is_refused:  # the words below say why one has no mark
        marks = {name: mark for name, mark in marks.items() if mark}
    show(
        *(
            piece
            for name, mark in marks.items()
            for piece in (f"{name}: ", (f"{_MARK_NAMES.get(mark, mark)}   ", _MARKS[mark]))
        )
    )
    shapes = {
        "same": ("{}", ""),
        "removed": ("[-{}-]", "red strike"),
        "added": ("[+{}+]", "bold green"),
    }
    if result.diff:
        show(
            *(
                (English(shapes[part.kind][0].format(part.text)), shapes[part.kind][1])
                for part in result.diff
            )
        )
    if result.diff and result.is_sure is not False:
        show("→ ", (English(result.corrected or ""), "bold"))
    for fix in result.edits:
        show(
            English(f"{fix.original or '+'} → {fix.corrected}"),
            "" if fix.corrected else "(nothing)",
            ": ",
            fix.why,
        )
    for remark in filter(
        None, (None if result.edits else result.why, result.caution, result.idiom_note)
    ):
        show(remark)


def delivery(heard: Delivery) -> None:
    show(
        (
            f"{heard.words_per_minute:.0f} words a minute · pauses {heard.pauses} · fillers {heard.fillers}",
            "dim",
        )
    )


def grade(result: Grade) -> None:
    show(
        (f"{result.score:g} out of 10", "bold"),
        " (estimate)" * (result.status == "estimated"),
        f"  {result.verdict}",
    )
    if result.worry:
        show((result.worry.why, "yellow"))
    show(("A strong answer makes these points:", "dim"))
    for point in result.points:
        sign, colour = _POINTS[point.verdict]
        show((f"{sign} {point.verdict:<8}", colour), point.point)
        if point.evidence:
            show((f"          You said: “{point.evidence}”", "dim"))
    if result.model_answer:
        show(("You could say: ", "dim"), English(result.model_answer))


def summary(result: Summary) -> None:
    show((result.headline, "bold green"))
    if result.score is not None:
        show(
            (
                f"Score: {round(result.score, 0 if result.out_of > 10 else 1):g} out of {result.out_of}",
                "bold",
            )
        )
    if result.figures:
        show(" · ".join(f"{wording(name)} {value:.0f}" for name, value in result.figures.items()))
    for line in result.advice:
        show(line)
