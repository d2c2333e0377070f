"""Documents and workbooks with every feature, in any mixture: no visible word is lost or added."""

import io
from datetime import date, time

import docx
import openpyxl
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from coach.transfer.documents import document_text
from coach.transfer.lists.sheets import document_sheets, workbook_sheets

SPACES = nsdecls("w") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
WORDS = st.from_regex("[a-z]{1,6}", fullmatch=True)


def run(word, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{word} </w:t></w:r>'


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def box(xml):
    inside = f"<w:txbxContent><w:p>{xml}</w:p></w:txbxContent>"
    return f"<w:r><mc:AlternateContent><mc:Choice>{inside}</mc:Choice><mc:Fallback>{inside}</mc:Fallback></mc:AlternateContent></w:r>"


def wrapped(tag, is_shown=True):
    opening, closing = (
        "".join(f"<{end}w:{one}>" for one in tag.split()[::step])
        for end, step in (("", 1), ("/", -1))
    )
    return lambda xml, words: (f"{opening}{xml}{closing}", words * is_shown)


WRAPPERS = [
    *map(
        wrapped,
        ("ins", "moveTo", "hyperlink", "smartTag", "fldSimple", "customXml", "sdt sdtContent"),
    ),
    *(wrapped(tag, False) for tag in ("del", "moveFrom")),
    lambda xml, words: (
        f"{mark('begin')}<w:r><w:instrText>IF</w:instrText></w:r>{run('code')}{mark('separate')}{xml}{mark('end')}",
        words,
    ),
    lambda xml, words: (box(xml), words),
]
STYLES = {
    "": True,
    "<w:vanish/>": False,
    '<w:vanish w:val="0"/>': True,
    '<w:rStyle w:val="Key"/>': False,
}
RUNS = st.recursive(
    st.builds(
        lambda word, style: (run(word, style), [word] * STYLES[style]),
        WORDS,
        st.sampled_from(list(STYLES)),
    ),
    lambda inner: st.builds(
        lambda parts, wrap: wrap(
            "".join(xml for xml, _ in parts), [word for _, words in parts for word in words]
        ),
        st.lists(inner, min_size=1, max_size=3),
        st.sampled_from(WRAPPERS),
    ),
    max_leaves=8,
)


def saved(document):
    document.save(out := io.BytesIO())
    return out.getvalue()


@settings(max_examples=60)
@given(st.lists(RUNS, min_size=1, max_size=3), RUNS)
def test_a_document(paragraphs, in_a_cell):
    document = docx.Document()
    document.styles.add_style("Key", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    cell = document.add_table(1, 1).cell(0, 0)
    for holder, (xml, _) in [(cell, in_a_cell), *((document, one) for one in paragraphs)]:
        holder.add_paragraph()._p.extend(parse_xml(f"<w:p {SPACES}>{xml}</w:p>"))
    every = [word for _, words in (in_a_cell, *paragraphs) for word in words]
    data = saved(document)
    assert sorted(document_text(data, "a.docx").split()) == sorted(every)
    [table] = document_sheets(data, "a.docx")
    assert sorted(" ".join(table.rows.get(1, [])).split()) == sorted(in_a_cell[1])


CELLS = st.one_of(
    WORDS.map(lambda word: (word, "General", word)),
    WORDS.map(lambda word: (f"{word}_x000D_\n{word}", "General", f"{word}\n{word}")),
    st.integers(0, 999).map(lambda n: (n / 100, "0%", f"{n}%")),
    st.integers(0, 99_999).map(lambda n: (n / 100, '"£"#,##0.00', f"£{n // 100}.{n % 100:02}")),
    st.dates(date(1950, 1, 1), date(2050, 1, 1)).map(
        lambda day: (day, "d mmmm", f"{day.day} {day:%B}")
    ),
    st.builds(time, st.integers(0, 23), st.integers(0, 59)).map(
        lambda at: (at, "hh:mm", f"{at:%H:%M}")
    ),
)
SHEETS = st.tuples(
    st.lists(st.tuples(CELLS, CELLS, st.booleans()), min_size=1, max_size=3),
    st.booleans(),
    st.booleans(),
)


@settings(max_examples=60)
@given(st.lists(SHEETS, min_size=1, max_size=3))
def test_a_workbook(sheets):
    book, visible = openpyxl.Workbook(), []
    for rows, is_hidden, hides_a_column in sheets:
        sheet = book.create_sheet()
        sheet.sheet_state = "hidden" if is_hidden else "visible"
        sheet.column_dimensions["B"].hidden = hides_a_column
        for number, (*cells, hides_the_row) in enumerate(rows, 1):
            sheet.row_dimensions[number].hidden = hides_the_row
            for column, (value, shape, _) in enumerate(cells, 1):
                sheet.cell(number, column, value).number_format = shape
            if not (is_hidden or hides_the_row):
                visible.append([shown for *_, shown in cells[: 2 - hides_a_column]])
    read = workbook_sheets(saved(book), "a.xlsx")
    assert [row for one in read if not one.is_hidden for row in one.rows.values()] == visible
