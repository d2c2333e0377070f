"""Progress in the terminal."""

from datetime import timedelta

from coach.core.translation import plural
from coach.progress import trends
from coach.progress.level import SpeakingLevel
from coach.progress.plan import LearningPlan
from coach.progress.report import Progress
from coach.terminal.screen import show

_BLOCKS = " ▁▂▃▄▅▆▇█"
_ROWS = 4


def lesson_chart(report: Progress) -> None:
    scores = {day.date: day.score for day in report.days}
    days = [report.today - timedelta(back) for back in reversed(range(trends.DAYS))]
    heights = [max(1, round(scores[day] / 100 * _ROWS * 8)) if day in scores else 0 for day in days]
    for row in reversed(range(_ROWS)):
        bars = "".join(_BLOCKS[max(0, min(8, height - 8 * row))] + " " for height in heights)
        show((f"{100 * (row + 1) // _ROWS:>3} │", "dim"), (bars, "green"))
    show((f"    └ {days[0]:%d %b} ".ljust(2 * trends.DAYS - 1, "─") + " today", "dim"))
    show((plural(report.streak, "Streak: {count} day", "Streak: {count} days"), "bold"))


def plan(found: LearningPlan) -> None:
    if not found.has_evidence:
        show("There is no plan yet. `sayso placement` makes one in about three minutes.")
    elif not found.targets:
        show("No sound goes wrong again and again, so your plan is empty.")
    for number, one in enumerate(found.targets, 1):
        show(
            (f"{number}. {one.label}", "bold"),
            f": {one.percent_right}% right. Next, {one.next_step}.",
        )
    if found.good:
        show(("Already good: ", "green"), ", ".join(found.good))
    for change in found.changes:
        show(change.in_words())


def level(found: SpeakingLevel) -> None:
    if found.level:
        show((f"Your speaking level: {found.low} to {found.high}, out of 9", "bold"))
    if found.rose_from:
        show((f"It has gone up from about {found.rose_from:.0f}.", "green"))
    for text in filter(None, (found.can, found.next_step, found.message)):
        show(text)


def progress(report: Progress) -> None:
    if not report.sessions:
        show("There is no practice yet. Start with `sayso today`.")
        return
    show((report.profile, "bold"))
    lesson_chart(report)
    facts = {
        "Phrases learned": str(len(report.idioms)),
        "Due for review": str(report.due),
        "Pronunciation": " → ".join(f"{point.value:.0f}" for point in report.pronunciation[-7:]),
        "Words a minute": " → ".join(f"{point.value:.0f}" for point in report.pace[-7:]),
        "Words to work on": ", ".join(word.name for word in report.words),
        "Sounds to work on": ", ".join(one.label for one in report.sounds[:4]),
        "Grammar to watch": ", ".join(f"{rule.name} ({rule.count})" for rule in report.rules),
    }
    for name, value in facts.items():
        if value:
            show((f"{name:<19}", "dim"), value)
    for pair in report.recordings:
        show(
            (f"{pair.first.headline:.0f} → {pair.latest.headline:.0f}".ljust(19), "green"),
            pair.text,
        )
    if report.recordings:
        show(
            (
                "`sayso progress --listen` plays your first and latest recording of these lines.",
                "dim",
            )
        )
