"""One self-contained HTML page for a teacher."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from coach.core.notes import PartnerReply
from coach.core.records import Profile
from coach.core.turns import Turn
from coach.progress import trends
from coach.progress.report import Progress, Reports
from coach.store import cards, sessions, turns
from coach.store.database import Database

_TALKS, _TALK_HEADER = 10, ("Learner", "Corrected", "Partner's reply")
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem; }}
table {{ border-collapse: collapse; width: 100%; }}
th, td {{ text-align: left; padding: .3rem .6rem; border-bottom: 1px solid #ddd; }}
rect {{ fill: #1f6f5c; }} svg {{ width: 100%; background: #f6f2ea; }}
</style><main><h1>{title}</h1>{body}</main></html>
"""


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line(row, "td") for row in rows)
    return f"<h2>{escape(title)}</h2><table>{line(header, 'th')}{body}</table>" if body else ""


def _exchanges(said: Iterable[Turn]) -> Iterator[tuple[str, str, str]]:
    for turn in (one for one in said if one.kind == "answer"):
        yield turn.text, _correction(turn), turn.note(PartnerReply) or ""


def _correction(turn: Turn) -> str:
    if not ((check := next(iter(turn.standing_checks), None)) and check.grammar):
        return "Not checked"
    if check.rules:
        return f"{check.corrected}{' (there may be more to fix)' * (check.is_sure is False)}"
    return "Not sure" if check.grammar == "unsure" else "No change"


def _chart(report: Progress) -> str:
    bars = "".join(
        f'<rect x="{(trends.DAYS - 1 - (report.today - day.date).days) * 20 + 2}" y="{100 - day.score}" '
        f'width="16" height="{day.score}"><title>{day.date}: {day.score:.0f}</title></rect>'
        for day in report.days
    )
    title = f"Daily scores, 0 to 100, over {trends.DAYS} days"
    return (
        f'<h2>{title}</h2><svg viewBox="0 0 600 100" role="img" aria-label="{title}">{bars}</svg>'
    )


def write_report(database: Database, reports: Reports, profile: Profile, out: Path) -> None:
    report = reports.progress(profile, trends.DAYS)
    with database.read() as db:
        corrections = cards.latest(db, profile.id, "sentence", 20)
        talks = [
            (one, turns.of_session(db, one.id))
            for one in sessions.recent(db, profile.id, "talk", _TALKS)
        ]
    pace = {point.date: point.value for point in report.pace}
    sections = [
        f"<p>On {report.today}. Streak, in days: {report.streak}. Idioms learned: {len(report.idioms)}. "
        "The marks are a computer's, not a teacher's.</p>",
        _chart(report),
        _table(
            "Pronunciation and pace",
            ("Date", "Pronunciation", "Words a minute"),
            ((one.date, one.value, pace.get(one.date, "")) for one in report.pronunciation),
        ),
        _table(
            "Sounds that need work",
            ("Sound", "As in", "Weak", "Said"),
            ((one.name, one.as_in, one.failures, one.tries) for one in report.sounds),
        ),
        _table(
            "Words that need work",
            ("Word", "Marked"),
            ((one.name, one.count) for one in report.words),
        ),
        _table(
            "Grammar that keeps coming up",
            ("Rule", "Times"),
            ((one.name, one.count) for one in report.rules),
        ),
        _table(
            "Recent corrections",
            ("Learner", "Corrected"),
            ((one.prompt, one.answer) for one in corrections),
        ),
        _table(
            "Recent sessions",
            ("Date", "Mode", "Title", "Score"),
            (
                (one.finished_day, one.mode, one.title, one.score)
                for one in report.sessions
                if one.score is not None
            ),
        ),
        *(
            _table(f"Talk on {one.day}: {one.title}", _TALK_HEADER, _exchanges(said))
            for one, said in talks
        ),
        _table("Idioms learned", ("Idiom",), ((idiom,) for idiom in report.idioms)),
    ]
    out.write_text(
        _PAGE.format(title=escape(f"Sayso report: {profile.name}"), body="".join(sections)),
        encoding="utf-8",
    )
