import pytest

from coach.core.errors import TextError
from coach.homework.roster import candidates, read_students

CLASS = read_students(
    "Maria Garcia\nMaria Souza\nJosé de la Cruz\nLi Wei\n王芳\nMay Chen\nأحمد علي\nAna\nOmar Ali\nAli Khan\nTom B\nMark Jones\nराम कुमार"
)


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("maria garcia.m4a", ["Maria Garcia"]),
        ("MariaSouza_hw2.mp3", ["Maria Souza"]),
        ("mariasouza.mp3", ["Maria Souza"]),
        ("Maria G.m4a", ["Maria Garcia"]),
        ("Maria.m4a", ["Maria Garcia", "Maria Souza"]),
        ("Souza/Maria.m4a", ["Maria Souza"]),
        ("JOSE\u0301 (2).ogg", ["José de la Cruz"]),
        ("Audio de Ana.ogg", ["Ana"]),
        ("Ana's recording.m4a", ["Ana"]),
        ("WhatsApp Chat with Wei Li.zip/PTT-20270301-WA0003.opus", ["Li Wei"]),
        ("Ana's class.zip/PTT-20270301-WA0003.opus", []),
        ("王芳的作业.amr", ["王芳"]),
        ("أحمد.m4a", ["أحمد علي"]),
        ("Recording 3 May 2027.m4a", []),
        ("May Chen.m4a", ["May Chen"]),
        ("WhatsApp Audio 2027-03-01 at 10.15.22.opus", []),
        ("Ali.m4a", ["Omar Ali", "Ali Khan"]),
        ("Omar Ali.m4a", ["Omar Ali"]),
        ("Ana and Omar.m4a", ["Ana", "Omar Ali"]),
        ("Banana.m4a", []),
        ("Omar Ali/Santa Cruz Road 3.m4a", ["Omar Ali"]),
        ("Omar Ali/May 5, 10.15 AM.m4a", ["Omar Ali"]),
        ("Ana/Omar.m4a", ["Ana", "Omar Ali"]),
        ("Omar Haddad.m4a", ["Omar Ali", ""]),
        ("Voice 003 Omar.m4a", ["Omar Ali"]),
        ("Unit 3B.m4a", []),
        ("to mark/PTT-20270301-WA0001.opus", []),
        ("रिकॉर्डिंग.m4a", []),
        ("राम.m4a", ["राम कुमार"]),
    ],
)
def test_a_file_is_placed_by_its_name_and_never_guessed(path, names):
    assert candidates(path, CLASS) == names


def test_a_list_as_teachers_type_it():
    students = read_students(
        "Name, Language\r\n1. Ana Silva, Portuguese\r\n\r\n- Lopez, Maria\r\nLi\tmandarin\r\n",
        "arabic",
    )
    assert [(one.name, one.language) for one in students] == [
        ("Ana Silva", "portuguese"),
        ("Lopez, Maria", "arabic"),
        ("Li", "mandarin"),
    ]


@pytest.mark.parametrize(("text", "cause"), [("Ana\nana", "Two students"), ("\n", "1 to 500")])
def test_a_list_that_cannot_be_used_says_why(text, cause):
    with pytest.raises(TextError, match=cause):
        read_students(text)
