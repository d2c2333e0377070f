import pytest
from hypothesis import given
from hypothesis import strategies as st

from coach.tips.reading import with_tips
from scoring.marking.align import align
from scoring.marking.score import score
from scoring.result import ClassicEvidence, HeardWord
from scoring.text.normalize import as_written, readings

WORDS = st.lists(
    st.sampled_from("a cat it's $5 two too 7:30 well-known — the Dr. colour".split()), max_size=12
)


def scored(lexicon, target, heard, unsure=()):
    words = [
        HeardWord(text=text, start=at, end=at + 1, confidence=0.4 if text in unsure else 0.9)
        for at, text in enumerate(heard.split())
    ]
    return with_tips(score(target, ClassicEvidence(words=words), lexicon))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hello, WORLD!", "hello world"),
        ("It’s John's book", "it is john's book"),
        ("She's gone and I'd left", "She has gone and I had left"),
        ("I can't, I won't", "I cannot I will not"),
        ("a well-known e-mail", "a well known email"),
        ("ice cream every day", "icecream everyday"),
        ("95 people", "ninety-five people"),
        ("at 7:30 a.m.", "at seven thirty AM"),
        ("at 7:30", "at 7.30"),
        ("at 8:00", "at eight o'clock"),
        ("$5 or $1.50", "five dollars or one dollar and fifty cents"),
        ("the 2nd of 30%", "the second of thirty percent"),
        ("in 1995 and 2005", "in nineteen ninety five and two thousand and five"),
        ("the 1980s", "the nineteen eighties"),
        ("3.5 of 1,200", "three point five of one thousand two hundred"),
        ("100 and 0351", "a hundred and zero three five one"),
        ("Dr. Lee is OK", "doctor Lee is okay"),
        (
            "my favourite neighbour travelled to the centre",
            "my favorite neighbor traveled to the center",
        ),
        ("I realise mum's right", "I realize mum's right"),
        ("their two weeks by the sea", "they're too weeks buy the see"),
        ("a café", "a cafe"),
        ("$2 million and $3M", "two million dollars and three million dollars"),
        ("6 ft, 20kg and 30°C", "six feet, twenty kilograms and thirty degrees celsius"),
        ("Henry VIII in World War II", "Henry the eighth in World War two"),
        (
            "on 5 May or 12/25/2024",
            "on the fifth of May or December twenty fifth twenty twenty four",
        ),
        ("5-10 people on Jan. 3", "five to ten people on January third"),
    ],
)
def test_what_only_writing_shows_is_no_error(lexicon, one, other):
    assert scored(lexicon, one, other).accuracy == 100
    assert scored(lexicon, other, one).accuracy == 100


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("we're", "were"),
        ("3.5", "35"),
        ("15", "fifty"),
        ("filled", "filed"),
        ("can", "can't"),
        ("tour", "tore"),
        ("advice", "advise"),
    ],
)
def test_other_words_are_errors(lexicon, one, other):
    assert scored(lexicon, one, other).accuracy < 100


def test_the_formulas_and_the_lead(lexicon):
    result = scored(lexicon, "It's a piece of cake.", "It's a piece of cape.")
    assert (result.accuracy, result.clarity, result.combined) == (83.3, 90.0, 85.3)
    assert [word.problem for word in result.words] == [None] * 4 + ["substituted"]
    assert [tip.lead for tip in result.tips] == ["I heard “cape” for “cake”."]


def test_a_lead_quotes_only_the_part_that_differs(lexicon):
    assert scored(lexicon, "ten dollars", "$5").tips[0].lead == "I heard “five” for “ten”."


def test_missed_words_come_before_unclear_ones(lexicon):
    result = scored(lexicon, "Break the — ice now", "Break ice now", unsure=["Break"])
    assert [tip.lead for tip in result.tips] == [
        "I didn't hear “the”.",
        "“Break” was not very clear.",
    ]
    assert result.words[2].problem is None


def test_accuracy_is_floored_and_tips_are_capped(lexicon):
    result = scored(lexicon, "one two three four", "red green blue pink black white gray brown")
    assert (result.accuracy, len(result.tips)) == (0, 3)


def test_a_clean_reading_gets_praise_and_no_tip(lexicon):
    result = scored(lexicon, "Call it a day", "call it a day")
    assert result.praise and not result.tips


def test_a_tip_shows_syllables_and_stress(lexicon):
    [tip] = scored(lexicon, "computer", "commuter").tips
    assert (tip.syllables, tip.stress) == (["kəm", "pju", "tɚ"], 1)


@given(
    st.text(max_size=30)
    | st.from_regex(r"[$£]?\d{1,30}([.,:/]\d{1,3}){0,2}(%|th|s)?", fullmatch=True)
)
def test_any_piece_has_readings_of_plain_words(piece):
    ways = readings(piece)
    assert ways and all(word and " " not in word for way in ways for word in way)
    assert bool(as_written(piece)) == bool(ways[0])


@given(WORDS, WORDS)
def test_alignment_accounts_for_every_piece(lexicon, target, heard):
    alignment = align(target, heard, lexicon)
    placed = {at for piece in alignment.pieces for at in piece.heard} | {
        extra.heard for extra in alignment.added
    }
    assert len(alignment.pieces) == len(target)
    assert placed == {at for at, piece in enumerate(heard) if piece != "—"}


@given(st.lists(st.text(min_size=1, max_size=8), max_size=8))
def test_any_text_matches_itself(lexicon, pieces):
    alignment = align(pieces, pieces, lexicon)
    assert not alignment.added and not any(piece.errors for piece in alignment.pieces)
