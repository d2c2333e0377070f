"""Tips from made-up evidence. test_teaching.py has the same through the real models."""

import csv
import re

import pytest

from coach.core.dictionary import lexicon
from coach.core.feedback import Comparison
from coach.tips.reading import compare, with_tips
from content.sounds import load_sounds
from scoring.marking.score import score
from scoring.phonetics.expected import expect
from scoring.phonetics.lexicon import PHONES
from scoring.result import CalibratedEvidence, SoundMark, WordFault, WordMark
from scoring.text.forms import lemmas
from scoring.text.normalize import american_spelling, bare, readings
from tests.helpers import need_shared


def scored(text, pronunciation=70, pause=0, habits=None, repeated=(), **wrong):
    """`wrong` gives a word's fault as (kind, at, said), with any further fields of its mark."""
    marks, pieces = [], text.split()
    for at, (piece, one) in enumerate(zip(pieces, expect(pieces, lexicon()), strict=True)):
        sounds = [SoundMark(phone=phone, score=95) for phone in one.ways[0].phones]
        start = 0.4 * at + pause * (at > 1)
        fields = {"start": start, "end": start + 0.4, "score": 95, "risk": 0, "sounds": sounds}
        if given := wrong.get(bare(piece)):
            kind, place, said, *more = given
            fault = kind and WordFault(kind=kind, at=place, said=said, sureness=0.8)
            fields |= {"score": 30, "risk": 0.9, "fault": fault, **dict(*more)}
        marks.append(WordMark(**fields))
    evidence = CalibratedEvidence(
        marks=marks,
        added=[],
        repeated=repeated,
        pronunciation=pronunciation,
        fluency=80,
        words_per_minute=120,
    )
    return with_tips(score(text, evidence, lexicon()), habits)


def words_of_tip(tip):
    return " ".join([tip.lead, tip.sound.note if tip.sound else "", tip.hint])


KINDS = [
    ("I think so.", {"think": ("swapped", 0, "S")}, "Your “th” sounded like the “s” in", "th"),
    ("I like cake.", {"cake": ("dropped", 2, None)}, "I didn't hear the “k” at the end", "k"),
    ("I like cake.", {"cake": ("unclear", 1, None)}, "Check the “a”", "a"),
    ("She looked up.", {"looked": ("ending", 3, None)}, "“-ed” sounds like “t”", "ed"),
    ("We wanted it.", {"wanted": ("ending", 5, None)}, "“-ed” sounds like “id”", "ed"),
    ("He plays well.", {"plays": ("ending", 3, None)}, "“-s” sounds like “z”", "s"),
    ("Go to school.", {"school": ("added", 0, "EH")}, "extra sound before “school”", "s"),
    ("A big dog.", {"big": ("added", 3, "AH")}, "Stop on the “g”", "g"),
    ("She walked home.", {"walked": ("added", 3, "EH")}, "“-ed” sounds like “t”", "ed"),
    ("I live here.", {"live": ("reading", 1, "AY")}, "two ways to say “live”", "i"),
    ("A nice hotel.", {"hotel": ("stress", 1, None)}, "I heard “HO-tel”, but we say “ho-TEL”", "e"),
]


@pytest.mark.parametrize(("text", "wrong", "words", "letters"), KINDS)
def test_each_kind_of_error_has_its_own_words_and_letters(text, wrong, words, letters):
    result = scored(text, **wrong)
    [tip] = result.tips
    assert words in words_of_tip(tip) and not result.praise
    assert result.words[tip.index].text[slice(*tip.letters)] == letters


def test_a_slip_that_makes_a_swear_word_keeps_its_tip_and_loses_the_word():
    result = scored("One sheet, please.", sheet=("swapped", 1, "IH", {"rival": "shit"}))
    assert "shit" not in result.model_dump_json() and result.tips[0].sound.phone == "IY"


@pytest.mark.parametrize("guess", [{"rival": "19"}, {"rival": "later", "rival_is_sure": False}])
def test_a_guess_that_cannot_help_is_not_quoted(guess):
    [tip] = scored("I love nature.", nature=(None, 0, None, guess)).tips
    assert tip.lead == "“nature” sounded like a different word."


def test_a_weak_reading_gets_one_thing_to_try_and_a_strong_one_at_most_one():
    assert len(scored("We like the soup.", 60).tips) == 1 and scored("We like the soup.", 92).praise
    wrong = {"like": ("swapped", 0, "R"), "soup": ("swapped", 2, "F")}
    assert [len(scored("We like the soup.", level, **wrong).tips) for level in (60, 85)] == [2, 1]


def test_a_freeze_and_a_stammer_are_named_as_such():
    assert (
        scored("We like the soup.", 92, pause=4).tips[0].lead
        == "You stopped for a long time after “like”."
    )
    assert "more than once" in scored("We like the soup.", repeated=["the"]).tips[0].lead


def test_what_harms_understanding_comes_first_unless_another_sound_keeps_failing():
    wrong = {"think": ("swapped", 0, "F"), "right": ("swapped", 0, "L")}
    assert scored("I think it is right.", **wrong).tips[0].word == "right"
    assert scored("I think it is right.", habits={"TH": 0.7}, **wrong).tips[0].word == "think"


def test_a_second_try_says_how_the_sound_went_and_hides_noise():
    before = scored("I think so.", think=("swapped", 0, "S"))
    assert compare(before, scored("I think so.", 95)) == Comparison(
        points=25, message="The “th” in “think” is right now!", improved=True
    )
    again = compare(before, scored("I think so.", 73, think=("swapped", 0, "S")))
    assert again.points is None and "not better yet" in again.message


def test_tips_and_mouth_instructions_are_in_a2_words():
    with need_shared("word-levels.csv").open(encoding="utf-8-sig") as table:
        easy = {
            american_spelling(word)
            for row in csv.DictReader(table)
            for word in row["headword"].lower().split("/")
            if row["CEFR"] <= "A2"
        }
    results = [scored(text, **wrong) for text, wrong, *_ in KINDS] + [
        scored("We like the soup.", level, **more)
        for level in (60, 85, 95)
        for more in (
            {},
            {"pause": 4},
            {"repeated": ["the"]},
            {"soup": (None, 0, None, {"absent": True})},
        )
    ]
    texts = [words_of_tip(tip) for one in results for tip in one.tips] + [
        one.praise or one.went_well or "" for one in results
    ]
    texts += [sound.mouth for sound in load_sounds().values()]
    used = {
        word
        for text in texts
        for piece in re.sub("“.*?”", "", text).split()
        for word in readings(piece)[0]
    }
    assert not {word for word in used if lemmas(word).isdisjoint(easy | {"tongue", "lip", "tooth"})}


def test_every_sound_has_a_picture_of_its_own(coach, serve):
    client = serve(coach)
    assert len({client.get(f"/api/sounds/{phone}/mouth").text for phone in PHONES}) == len(PHONES)
    assert client.get("/api/sounds/QQ/mouth").status_code == 404


def test_a_tip_with_no_sure_fault_still_shows_a_sound():
    [tip] = scored("I love nature.", nature=(None, 0, None)).tips
    assert tip.sound and tip.sound.mouth


def test_a_word_is_never_both_praised_and_faulted():
    result = scored("Think hard, and think again.", think=("swapped", 0, "S"))
    assert result.tips[0].word == "think" and "hink" not in result.went_well
