import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.phonetics.accents import in_england
from scoring.phonetics.expected import expect
from scoring.phonetics.lexicon import PHONES
from scoring.text.normalize import american_spelling, as_written, bare, plain_letters
from scoring.text.sentences import split_sentences
from scoring.text.spelling import letter_spans, with_stress


@pytest.mark.parametrize(
    ("text", "word", "phones"),
    [
        ("I live near the station.", "live", "L IH1 V"),
        ("We saw a live show.", "live", "L AY1 V"),
        ("The wind is cold.", "wind", "W IH1 N D"),
        ("Please wind the clock.", "wind", "W AY1 N D"),
        ("Yesterday I read it.", "read", "R EH1 D"),
        ("You have to read it.", "read", "R IY1 D"),
        ("Have you read it?", "read", "R EH1 D"),
        ("Wait a minute.", "minute", "M IH1 N AH0 T"),
        ("Use it now.", "Use", "Y UW1 Z"),
        ("There's no use crying.", "use", "Y UW1 S"),
        ("She broke the record.", "record", "R EH1 K ER0 D"),
    ],
)
def test_the_sentence_chooses_a_heteronyms_reading(lexicon, text, word, phones):
    pieces = text.split()
    chosen = expect(pieces, lexicon)[[bare(piece) for piece in pieces].index(word)]
    usual = tuple(phones.split())
    assert {way.phones for way in chosen.ways} == {usual, in_england(word, usual)}
    assert chosen.ways[0].phones == usual and chosen.misreadings


def test_where_the_sentence_leaves_it_open_both_readings_pass(lexicon):
    chosen = expect("They read books.".split(), lexicon)[1]
    assert (len(chosen.ways), chosen.misreadings) == (2, ())


def test_a_casual_variant_is_never_expected(lexicon):
    assert lexicon.pronunciations("going") == [("G", "OW", "IH", "NG")]


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("person", "PER-son"),
        ("thirteen", "thir-TEEN"),
        ("thirty", "THIR-ty"),
        ("computer", "com-PU-ter"),
        ("happy", "HAP-py"),
        ("cake", None),
    ],
)
def test_stress_is_shown_in_the_words_own_letters(lexicon, word, shown):
    assert with_stress(word, lexicon.stressed(word)[0]) == shown


@pytest.mark.parametrize(
    ("word", "letters"),
    [
        ("Think", "Th i n k"),
        ("walked", "w al k ed"),
        ("six", "s i x x"),
        ("knight", "kn igh t"),
        ("café", "c a f é"),
    ],
)
def test_each_sound_has_its_letters(lexicon, word, letters):
    spans = letter_spans(word, lexicon.stressed(plain_letters(word))[0])
    assert [word[start:end] for start, end in spans] == letters.split()


@given(st.text(min_size=1, max_size=12), st.lists(st.sampled_from(PHONES), min_size=1, max_size=8))
def test_any_word_has_letters_for_any_sounds(word, phones):
    assert all(0 <= start < end <= len(word) for start, end in letter_spans(word, tuple(phones)))


@given(st.lists(st.text("IVX$M°c5/-.May ", max_size=10).map(str.strip).filter(bool), max_size=5))
def test_any_text_has_one_expectation_a_piece(lexicon, pieces):
    pieces = " ".join(pieces).split()
    assert all(
        one.ways or not as_written(piece)
        for piece, one in zip(pieces, expect(pieces, lexicon), strict=True)
    )


@pytest.mark.parametrize(
    ("british", "american"),
    [
        ("practise", "practice"),
        ("neighbour's", "neighbor's"),
        ("advertise", "advertise"),
        ("mum", "mom"),
    ],
)
def test_british_spellings(british, american):
    assert american_spelling(british) == american


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("i went home. it was late. why?", 3),
        ("We met at 5 p.m. today, i.e. late.", 1),
        ("“Why?” she asked.", 1),
    ],
)
def test_sentences_in_small_letters_are_split(text, count):
    assert len(split_sentences(text)) == count
