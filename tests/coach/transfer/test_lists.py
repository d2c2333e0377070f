"""Lists as teachers save them."""

import io
import zipfile

import openpyxl
import pytest

from coach.core.library import Library
from coach.transfer.lists.importing import import_list
from coach.transfer.lists.own_lists import own_lists, remove_list
from content.idioms import load_idioms
from scoring.errors import SaysoError
from scripts.measures import read_rows
from tests.helpers import CASES, begin, play, sayso

CLEAN = 'idiom,meaning,example 1\nin the café,"Out, for now.",She is in the café.\nhit the hay,To go to bed.,\n'
LATE = [("run late", "To be later, sadly."), ("take turns", "To go one by one.")]


@pytest.fixture
def add(home):
    def run(data, name="list.csv", **options):
        return import_list(
            Library(home), data.encode() if isinstance(data, str) else data, name, **options
        )

    return run


def pairs(coach):
    return [(one.idiom, one.meaning) for one in coach.library.own_idioms()]


def points(coach):
    return [
        (one.topic, one.question, list(one.key_points)) for one in coach.library.own_questions()
    ]


@pytest.mark.parametrize(
    "case",
    [*read_rows(CASES / "lists.jsonl"), *read_rows(CASES / "saved-lists.jsonl")],
    ids=lambda case: case["file"],
)
def test_the_cases(coach, serve, case):
    path = CASES / case["file"]
    serve(coach).post(
        "/api/import", params={"name": path.name}, content=path.read_bytes()
    ).raise_for_status()
    taught = coach.library.idioms()[: len(case["idioms"])]
    if case["file"].endswith("commas-and-dashes.txt"):  # the case names its last two lines
        taught = coach.library.idioms()[2:4]
    assert [[one.idiom, one.meaning] for one in taught] == case["idioms"]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        "My list;;\n\nIDIOM ; Meaning;Examples\n;;\nin the café;Out, for now.;She is in the café.\n hit the hay ;To go to bed.\n",
        "Phrase\tDefinition\tExample\nin the café\tOut, for now.\tShe is in the café.\nhit the hay\tTo go to bed.\t",
        '{"items": [{"Idiom": "in the café", "meaning": "Out, for now.", "examples": ["She is in the café.\\u0000"]}, {"idiom": "hit the hay", "meaning": "To go to bed."}]}',
    ],
)
def test_any_saved_form_imports_the_same_and_only_once(add, data):
    assert add(data, "list.txt").message.startswith("Idioms: 2 added")
    assert add(CLEAN).message == "Idioms: 0 added, 0 updated, 2 already there."


@pytest.mark.parametrize(
    "text",
    [
        "run late - To be later, sadly.\ntake turns – To go one by one.",
        "1) run late - To be later, sadly.\n2)take turns - To go one by one.",
        "•\trun late = To be later, sadly.\n•\ttake turns = To go one by one.",
        "- run late - To be later, sadly.\n* take turns: To go one by one.",
        "1 - run late - To be later, sadly.\n2 - take turns - To go one by one.",
        "Idiom;Meaning\n1. run late;To be later, sadly.\n2. take turns;To go one by one.",
        "run late\tTo be later,\nsadly.;take turns\tTo go one by one.;",
        "Week 1\nrun late\tTo be later,\nsadly.\nWeek 2\ntake turns\tTo go one by one.",
        'Front,Back\nrun late[sound:a.mp3],"To be&nbsp;<i>later</i>, sadly."\ntake turns,To go one by one.',
        "I {{c1::run late::verb}}, so we go.\tTo be later, sadly.\nWe {{c1::take}} our {{c1::turns}}.\tTo go one by one.",
        "run late: To be later, sadly.\ntake turns: To go one by one.",
        "run late,To be later, sadly.\ntake turns,To go one by one.",
        '1,run late,"To be later, sadly."\n2,take turns,To go one by one.',
        "Ausdruck;Bedeutung\nrun late;To be later, sadly.\ntake turns;To go one by one.",
        '#separator:Semicolon\n#html:true\n#deck column:1\n#tags column:4\nMy deck;run late[sound:a.mp3];"To be <i>later</i>,&nbsp;sadly.";week one\nMy deck;take turns;To go one by one.;week one',
        "No.;Idiom;Meaning (English);Level;Discussion question\n;Week 1\n1;run late;To be later, sadly.;B2;Why?\nWeek 2;;\n2;take turns;To go one by one.;A2;When?",
        "Term\tSpanish\nrun late\tTo be later, sadly.\ntake turns\tTo go one by one.",
    ],
)
def test_lists_with_no_header_or_an_odd_one(coach, add, text):
    add(text, "pasted list")
    assert pairs(coach) == LATE


@pytest.mark.parametrize(
    ("encoding", "meanings"),
    [
        ("utf-8", ["To save £5.", "To spend €5."]),
        ("utf-8", ["دیر می\u200cرسم", "نوبتی انجام می\u200cدهیم"]),
        (
            "cp1250",
            ["spóźniać się, być później niż planowano", "robić coś na zmianę, wymieniać się"],
        ),
        ("cp1254", ["geç kalmak, planlanandan geç ulaşmak", "sırayla yapmak, değişerek çalışmak"]),
        ("cp1253", ["αργώ να φτάσω στην ώρα μου", "κάνω κάτι με τη σειρά"]),
        ("cp1251", ["опаздывать на встречу", "делать что-то по очереди"]),
        ("cp932", ["予定より遅れること", "交代で何かをすること"]),
    ],
)
def test_no_language_is_garbled(coach, add, encoding, meanings):
    add("idiom;meaning\nrun late;{}\ntake turns;{}\n".format(*meanings).encode(encoding))
    assert [meaning for _, meaning in pairs(coach)] == meanings


def test_questions_that_differ_stay_apart(coach, add):
    add((CASES / "files/languages.csv").read_bytes())
    add(
        "Category,Question,Answer,Level\nJS,What is ==?,Loose.,B2\n,What is ===?,Strict.,\nPHP,What is ==?,Looser.,A2"
    )
    assert [one[:2] for one in points(coach)] == [
        *(("My questions", f"What is {name}?") for name in ("C", "C++", "C#")),
        ("JS", "What is ==?"),
        ("JS", "What is ===?"),
        ("PHP", "What is ==?"),
    ]
    assert [one.difficulty for one in coach.library.questions()[-3:]] == ["hard", "easy", "easy"]


def test_rows_of_one_entry_are_joined(coach, add):
    account = add((CASES / "files/point-a-row.csv").read_bytes())
    assert points(coach)[0][2] == ["First in is first out.", "Items join at the back."]
    assert account.remarks()[-1] == "Row 3 (“What is a queue?”), merged: it is part of row 2."
    add(
        "Phrase,Meaning,Example sentence\nrun late,Be late.,I run late.\nrun late,Be late.,He ran late.\n,,We are running late."
    )
    assert len(coach.library.idioms()[0].examples) == 3


def test_every_row_and_column_is_accounted_for(coach, add):
    account = add(
        "Unit 3\nidiom,meaning,example,notes\nWeek 1\non ice,Waiting.,It is cold.,x\nzig zag,,,y\n"
    )
    assert account.message == "Idioms: 1 added, 0 updated, 0 already there, 3 left out."
    assert account.remarks()[1:] == [
        "The column “notes” was left out: a list of idioms has no use for it.",
        "Row 1 (“Unit 3”), left out: it is above the header.",
        "Row 3 (“Week 1”), left out: it is a heading.",
        "Row 4 (“on ice”), added: the example “It is cold.” does not hold it, and was left out.",
        "Row 5 (“zig zag”), left out: it has no meaning.",
    ]


def test_a_short_row_keeps_the_examples_and_a_corrected_one_its_place(coach, add):
    add("idiom,meaning\na piece of cake,Muy fácil.\nrun late,Be late.")
    account = add("idiom,meaning\na piece of cake,Facilísimo.", "other.csv")
    first, second = coach.library.idioms()[:2]
    assert (first.meaning, first.examples, second.idiom) == (
        "Facilísimo.",
        load_idioms()[0].examples,
        "run late",
    )
    assert account.rows[0].why == "the meaning was “Muy fácil.”"


def test_both_senses_are_taught_and_either_word_is_said_as_one(coach, add, clock):
    for name in ("two-senses.csv", "either-word.csv", "split-verb.csv"):
        add((CASES / "files" / name).read_bytes(), name)
    taught = []
    for _ in range(3):
        session = begin(coach)
        taught.append(session.step().lines[1].text)
        play(session)
        clock.advance(days=1)
    assert taught == ["To invent a story.", "To be friends again.", "To go to bed."]
    assert session.step_of("try1-1").text == "hit the hay"
    assert all(one.examples for one in coach.library.idioms()[2:4])


def test_the_columns_can_be_changed_and_a_preview_saves_nothing(coach, add):
    text = "to be late\trun late\ngo one by one\ttake turns"
    assert add(text, preview=True).rows[0].text == "to be late" and not pairs(coach)
    add(text, columns=["meaning", "idiom"])
    assert pairs(coach)[0] == ("run late", "to be late")


def test_lists_can_be_seen_and_removed_beside_a_hidden_file(coach, add, home):
    add(CLEAN, "Week 9.csv")
    add("run late\tBe late.", "a.txt")
    (home / "idioms/._a.json").write_bytes(b"\0\5\26\7Mac OS X")
    assert [(one.name, len(one.entries)) for one in own_lists(Library(home))] == [
        ("week-9", 2),
        ("a", 1),
    ]
    remove_list(Library(home), "week-9")
    assert "run late" in sayso("lists").stdout and pairs(coach) == [("run late", "Be late.")]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (CLEAN + "a,b,c,d\n", "a.csv", "row 4: there are more cells"),
        (CLEAN + 'x,"open\ny,z\n', "a.csv", "row 4: .*quotation"),
        ("1,2\n3,4\n", "a.csv", "no header row"),
        ("question,key points,difficulty\nWhy?,a|b,extreme\n", "a.csv", "row 2: difficulty"),
        ('[{"idiom": "x",}]', "a.txt", "line 1"),
        pytest.param(f'[{{"idiom": {"9" * 5000}}}]', "a.json", "Correct the JSON", id="digits"),
        ("zig along\nzag about\n", "a.txt", "Row 1 .*no meaning. Write one after it"),
        ("x", "a.ods", "cannot read a list from .ods"),
        ("x", "a.xlsx", "damaged"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_imported(coach, add, text, name, message):
    with pytest.raises(SaysoError, match=message):
        add(text, name)
    assert not pairs(coach)


def test_a_workbook_with_merged_topics_and_a_sheet_of_notes(coach, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read this first."])
    sheet = book.create_sheet("Bank")
    for row in (
        ["Topic", "Question", "Key point"],
        ["Care", "Why wash?", "Germs."],
        [None, "How long?", 20],
    ):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    assert "Sheet, left out" in sayso("import", tmp_path / "a.xlsx").stdout
    assert points(coach) == [("Care", "Why wash?", ["Germs."]), ("Care", "How long?", ["20"])]


def test_a_workbook_that_unpacks_too_far_is_refused(add):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(51 * 2**20))
    with pytest.raises(SaysoError, match="more than 50 MB"):
        add(packed.getvalue(), "a.xlsx")


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice-utf16.csv"])
def test_a_list_that_libreoffice_saved(add, coach, name):
    add((CASES / "files" / name).read_bytes(), name)
    assert pairs(coach) == [("hit the hay/sack", "iść spać, łóżko"), ("turn off", "выключить €5")]
    assert coach.library.own_idioms()[1].examples == ("Turn the light off.",)


@pytest.mark.parametrize(
    "text", ["meaning,example\nTo sleep,I hit the hay\n", "key points,topic\nIt is fast,Code\n"]
)
def test_a_header_without_a_needed_column_is_not_taken_for_an_idiom(add, text):
    with pytest.raises(SaysoError, match="header lacks a column"):
        add(text)


def test_a_list_with_no_meanings_takes_the_built_in_ones(coach, add):
    account = add("1. break the ice\n2. zig along\n3. call it a day", "pasted list")
    assert [one[0] for one in pairs(coach)] == ["break the ice", "call it a day"]
    assert "Row 2 (“zig along”), left out: it has no meaning" in account.remarks()[-1]


def test_a_question_about_html_keeps_its_tags(coach, add):
    add("question,key points\nWhat does </b> do?,It ends <b>.")
    assert points(coach)[0][1:] == ("What does </b> do?", ["It ends <b>."])


def test_each_sheet_stands_alone_and_a_hidden_one_is_named(coach):
    sayso("import", CASES / "files/two-sheets.xlsx")
    assert [topic for topic, *_ in points(coach)] == ["Kitchen", "My questions"]
    said = sayso("import", CASES / "files/hidden-sheet.xlsx").stdout
    assert "left out: it is hidden" in said and "1 left out" in said


@pytest.mark.parametrize(("name", "said"), [("a.xlsm", "2 added"), ("a.pptx", "from .pptx files")])
def test_an_office_file_is_not_taken_for_a_backup(coach, serve, name, said):
    data = (CASES / "files/libreoffice.xlsx").read_bytes()
    assert (
        said
        in serve(coach).post("/api/import", params={"name": name}, content=data).json()["message"]
    )


@pytest.mark.parametrize("name", ["libreoffice-changes.docx", "libreoffice-formats.xlsx"])
def test_a_list_as_libreoffice_shows_it(add, coach, name):
    add((CASES / "files" / name).read_bytes(), name)
    shown = [("half off", "50%"), ("Boxing Day", "26 December"), ("small change", "£4.50")]
    assert pairs(coach) == shown


def test_no_break_spaces_part_a_typed_line_as_others_do(coach, add):
    add("run late - To be later, sadly.\ntake\xa0turns\xa0-\u202fTo go one by one.\n", "a.txt")
    assert pairs(coach) == LATE


def test_a_header_that_lacks_a_column_is_no_entry_even_under_a_title(add):
    with pytest.raises(SaysoError, match="its header lacks a column"):
        add("Week 1,\nMeaning,Example sentence\nacostarse,I hit the hay.\napagar,Turn it off.\n")
