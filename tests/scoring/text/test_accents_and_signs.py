import pytest

from scoring.marking.following import as_scripted
from scoring.phonetics.expected import expect
from scoring.phonetics.lexicon import unstressed
from scoring.text.normalize import bare
from scripts.measures import read_rows
from tests.helpers import CASES


def expected(lexicon, text, word):
    pieces = text.split()
    return expect(pieces, lexicon)[[bare(piece) for piece in pieces].index(word)]


def said(lexicon, text):
    return " ".join(" ".join(one.ways[0].words) for one in expect(text.split(), lexicon))


@pytest.mark.parametrize(
    ("text", "word", "phones", "is_remarked"),
    [
        ("Check the schedule.", "schedule", "SH EH D Y UW L", True),
        ("It was scheduled.", "scheduled", "SH EH D Y UW L D", True),
        ("We need privacy.", "privacy", "P R IH V AH S IY", True),
        ("My car is old.", "car", "K AA", False),
        ("Ask the teacher.", "teacher", "T IY CH AH", False),
        ("Ask the teacher.", "Ask", "AA S K", False),
        ("It is new.", "new", "N Y UW", False),
        ("I am going to eat.", "going", "G AH N", False),
        ("I am going to eat.", "to", "AH", False),
        ("Let me see.", "Let", "L EH", False),
    ],
)
def test_a_standard_accent_or_a_reduction_is_one_of_the_ways(
    lexicon, text, word, phones, is_remarked
):
    ways = expected(lexicon, text, word).ways
    way = next(one for one in ways if unstressed(one.phones) == tuple(phones.split()))
    assert way.is_british == is_remarked and not ways[0].is_british


@pytest.mark.parametrize(
    ("text", "word", "phones"),
    [
        ("It is very red.", "very", "V EH IY"),
        ("A bad hat.", "bad", "B AA D"),
        ("I am going home.", "going", "G AH N"),
    ],
)
def test_no_accent_excuses_an_error(lexicon, text, word, phones):
    ways = expected(lexicon, text, word).ways
    assert tuple(phones.split()) not in [unstressed(way.phones) for way in ways]


@pytest.mark.parametrize(
    ("text", "words"),
    [(row["text"], row["says"]) for row in read_rows(CASES / "voice.jsonl") if "whole" in row]
    + [
        ("Add 2 1/2 cups.", "two and a half cups"),
        ("It is 3 × 4.", "three times four"),
        ("Open notes.pdf now.", "notes dot p d f"),
        ("We sold 911 cars.", "nine hundred eleven cars"),
        ("Call 911 now.", "nine one one now"),
        ("She called 200 of them.", "two hundred of"),
        ("In 2019 500 people came.", "nineteen five hundred people"),
        ("In 2020 3/4 of them left.", "twenty three quarters"),
        ("It costs 500-1000 dollars.", "five hundred to one thousand"),
        ("Add .25 kg.", "point two five kilograms"),
        ("It is $.50 each.", "fifty cents"),
        ("It is 50 m² in all.", "fifty square meters"),
        ("It is 2¹⁰ 1024.", "two to the power of ten"),
        ("Read pages 5-7.", "five to seven"),
    ],
)
def test_signs_and_numbers_are_said_as_people_say_them(lexicon, text, words):
    assert words in said(lexicon, text)


@pytest.mark.parametrize(
    ("text", "is_a_letter"),
    [
        ("Vitamin A is good.", True),
        ("The answer is A.", True),
        ("A dog is here.", False),
        ('She said, "A friend called."', False),
        ("Welcome to A New World of music.", False),
    ],
)
def test_the_letter_a_is_not_the_article(lexicon, text, is_a_letter):
    assert ([way.phones for way in expected(lexicon, text, "A").ways] == [("EY1",)]) == is_a_letter


@pytest.mark.parametrize(
    ("heard", "meant", "own"),
    [
        ("I sink we need a baked change.", "I think we need a big change.", ""),
        ("I think we need a small change.", "I think we need a small change.", "small"),
        ("Bad morning. I think we need a", "Bad morning. I think we need a", "Bad"),
        ("Let me tell you a story.", "Let me tell you a story.", "Let me tell you a story."),
    ],
)
def test_a_speaker_is_held_to_the_script_only_where_they_follow_it(lexicon, heard, meant, own):
    script = "Good morning. I think we need a big change. Thank you."
    pieces, scripted = as_scripted(heard.split(), script.split(), lexicon)
    assert pieces == meant.split()
    assert [one for at, one in enumerate(pieces) if at not in scripted] == own.split()
