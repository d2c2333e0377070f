"""The pages that go to phones and to paper. Each is one file, with no script and no link."""

import csv
import io
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from coach.audio.listener import OTHER_VOICES
from coach.audio.narrator import Narrator
from coach.core.homework import Assignment
from coach.core.translation import Translator, translator
from coach.homework.results import Results, StudentResult
from coach.tips.translated import own_sounds
from coach.transfer.formats.page import SHEET_MARK
from coach.transfer.spreadsheet import inert
from content.catalogues import languages
from scoring.result import Tip, WordResult
from speech.audio import Audio

MARK = '<meta name="generator" content="Sayso homework">'
_PAGE = """<!doctype html><html lang="{code}" dir="{direction}"><meta charset="utf-8">{mark}{head}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; media-src data:">
<title>{title}</title><style>
body {{ font: 18px/1.5 system-ui, sans-serif; max-width: 46rem; margin: 1rem auto; padding: 0 1rem;
  color: #26302c; background: #fff; overflow-wrap: break-word; }}
h1 {{ font-size: 1.5rem; }} h2 {{ font-size: 1.15rem; margin-top: 1.6rem; }}
section {{ border-top: 1px solid #ddd; padding: .4rem 0; }} p {{ margin: .5rem 0; }}
.text {{ font: 1.25rem/1.7 Georgia, serif; }} .soft {{ color: #5b645f; font-size: .85rem; }}
figure {{ margin: .3rem 0; }} audio {{ display: block; width: 100%; }}
mark {{ background: #fdf0d2; color: inherit; text-decoration: underline wavy #835400; }}
mark.missing {{ background: none; text-decoration: none; outline: 2px dashed #ab3123; }}
.wide {{ overflow-x: auto; }} table {{ border-collapse: collapse; width: 100%; font-size: .9rem; }}
th, td {{ text-align: start; padding: .3rem .5rem; border-bottom: 1px solid #ddd; }}
</style><main><h1><bdi>{title}</bdi></h1>{body}</main></html>
"""
_HOW_TO_HAND_IN = (
    "Listen to each line, and say it until it is easy.",
    "Record yourself reading the whole text once, in a quiet place. Use a voice message or your phone's recorder.",
    "Send the recording to your teacher, with your full name. If you can, give the file your name.",
)
NO_EXAM = "These marks come from a computer. They help your teacher listen, and are no exam grade."
STATUSES = {
    "scored": "Handed in",
    "missing": "Not handed in",
    "unreadable": "The file cannot be read",
    "no_speech": "Nobody speaks in the recording",
    "other_text": "This is another text",
}
_COLUMNS = (
    "Student",
    "Status",
    "Late",
    "Score",
    "Words a minute",
    "Words right a minute",
    "Earlier scores",
)


def _page(title: str, body: Iterable[str], say: Translator, head: str = "") -> str:
    parts = {"title": escape(title), "body": "".join(body), "head": head, "mark": MARK}
    return _PAGE.format(code=say.code, direction=say.direction, **parts)


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name.split()[0]}>"


def _english(inner: str) -> str:
    return f'<p class="text" lang="en" dir="ltr">{inner}</p>'


def _player(label: str, audio: Audio) -> str:
    sound = b64encode(audio.to_mp3()).decode()
    caption = _tag('figcaption class="soft"', label)
    return f'<figure>{caption}<audio controls preload="none" src="data:audio/mpeg;base64,{sound}"></audio></figure>'


def _steps(say: Translator) -> str:
    steps = "".join(_tag("li", say(one)) for one in _HOW_TO_HAND_IN)
    heading = _tag("h2", say("How to hand in"))
    return f'<section lang="{say.code}" dir="{say.direction}">{heading}<ol>{steps}</ol></section>'


def sheet(assignment: Assignment, narrator: Narrator) -> tuple[str, Audio]:
    """With the model reading of all of it."""
    readings = [narrator.model.line(line, keep=False) for line in assignment.lines]
    english = translator(None)
    body = [_tag("p", f"Hand in by {assignment.due}.")] * bool(assignment.due)
    body += [
        _steps(english),
        _tag("h2", "The text"),
        *(_english(escape(line)) for line in assignment.lines),
    ]
    body.append(_tag("h2", "Listen"))
    for line, reading in zip(assignment.lines, readings, strict=True):
        slowly = narrator.line(line, slow=True, keep=False)
        body.append(
            f"<section>{_english(escape(line))}{_player('Normal', reading)}{_player('Slow', slowly)}</section>"
        )
    body += [_steps(translator(one)) for one in languages()]
    head = SHEET_MARK.format(escape("\n\n".join(assignment.lines)))
    return _page(assignment.name, body, english, head), Audio.joined(readings, 0.7)


def _marked(word: WordResult) -> str:
    return _tag(f'mark class="{word.problem}"', word.text) if word.problem else escape(word.text)


def _tip(tip: Tip, words: Sequence[WordResult], narrator: Narrator, say: Translator) -> str:
    said = [
        _tag("strong", say(tip.lead)),
        *(
            _tag("p", say(one))
            for one in (tip.sound and tip.sound.note, tip.hint, *own_sounds(tip, say))
            if one
        ),
    ]
    if tip.index is not None:
        around = " ".join(one.text for one in words[max(0, tip.index - 5) : tip.index + 6])
        said.append(_player(say(f"Listen to “{tip.word}”."), narrator.word(tip.word, around)))
    return f"<section>{''.join(said)}</section>"


def student_page(title: str, student: StudentResult, narrator: Narrator) -> str:
    """It is given one student's result, and so holds nothing of any other."""
    say, marks = translator(student.language), student.marks
    words, tips = (marks.words, marks.tips[:3]) if marks else ([], [])
    body = [
        _tag(
            "p",
            say(
                OTHER_VOICES
                if student.is_in_doubt
                else f"Your score: {student.score:.0f} out of 100."
            ),
        ),
        *[_tag("h2", say("From your teacher")), _tag('p dir="auto"', student.comment)]
        * bool(student.comment),
        _english(" ".join(map(_marked, words))),
        *[
            _tag(
                'p class="soft"',
                say("A wavy line: practise this word. A dashed box: I did not hear it."),
            )
        ]
        * any(one.problem for one in words),
        _tag("p", say((marks and (marks.praise or marks.went_well)) or "")),
        *[_tag("h2", say("What to practise"))] * bool(tips),
        *(_tip(tip, words, narrator, say) for tip in tips),
        _tag('p class="soft"', say(NO_EXAM)),
    ]
    return _page(f"{student.name}: {title}", body, say)


def _rows(results: Results) -> list[list[object]]:
    return [
        [
            one.name,
            "Other voices: please listen" if one.is_in_doubt else STATUSES[one.status],
            "Late" * one.is_late,
            *(
                "" if number is None else round(number)
                for number in (one.score, one.words_per_minute, one.right_per_minute)
            ),
            " → ".join(f"{week.score:.0f}" for week in one.weeks),
        ]
        for one in results.students
    ]


def class_csv(results: Results) -> bytes:
    writer = csv.writer(out := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow([*_COLUMNS, "Words to practise", "Comment"])
    for row, one in zip(_rows(results), results.students, strict=True):
        words = (
            dict.fromkeys(word.word for word in one.marks.words if word.problem)
            if one.marks
            else {}
        )
        writer.writerow(map(inert, [*row, " ".join(words), one.comment]))
    return out.getvalue().encode("utf-8-sig")


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    body = "".join(f"<tr>{''.join(_tag('td', str(cell)) for cell in row)}</tr>" for row in rows)
    head = "".join(_tag("th", one) for one in header)
    return (
        f'{_tag("h2", title)}<div class="wide" tabindex="0"><table><tr>{head}</tr>{body}</table></div>'
        * bool(body)
    )


def class_page(results: Results) -> str:
    scored = sum(one.status == "scored" for one in results.students)
    shaded = (
        _tag(
            f'span style="background: rgb(240 130 60 / {0.8 * one.students / max(1, scored):.2f})"',
            one.word,
        )
        + _tag('sup class="soft"', str(one.students)) * bool(one.students)
        for one in results.text
    )
    sounds = (
        (one.name, one.students, ", ".join(one.words), ", ".join(map(" / ".join, one.pairs)))
        for one in results.sounds
    )
    body = [
        _tag("p", f"{scored} of {len(results.students)} students have a score."),
        _table(
            "Files that need a name",
            ("File", "It may be from"),
            ((one.name, ", ".join(one.may_be)) for one in results.unplaced),
        ),
        _table("Students", _COLUMNS, _rows(results)),
        _tag("h2", "How many missed each word"),
        _english(" ".join(shaded)),
        _table("Sounds to teach next", ("Sound", "Students", "In", "Pairs"), sounds),
        _table(
            "Words to teach next",
            ("Word", "Students"),
            ((one.word, one.students) for one in results.words),
        ),
        _tag(
            'p class="soft"',
            "To play a word or change a mark, open this homework in Sayso. The marks are no exam grade.",
        ),
    ]
    return _page(f"{results.class_name}: {results.name}", body, translator(None))
