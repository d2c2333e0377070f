"""Melody, fillers, scripts and needs, from numbers alone."""

import numpy as np
import pytest

from scoring.delivery.filler_words import spoken_fillers
from scoring.delivery.melody import compare_tunes, semitones
from scoring.delivery.rehearsal import left_out
from scoring.delivery.tunes import WordTune
from scoring.progress.needs import Tries, failed_sounds, is_a_need, need, real_change
from scoring.result import SoundResult, WordResult

WORDS = "The boy is at the station.".split()


def line(pitches, lengths=(0.1, 0.4, 0.1, 0.1, 0.1, 0.5), gap_after=None):
    tunes, start = [], 0
    for at, (text, (first, last), length) in enumerate(zip(WORDS, pitches, lengths, strict=True)):
        tunes.append(
            WordTune(
                text=text, pitch=list(np.linspace(first, last, 6)), start=start, end=start + length
            )
        )
        start += length + (at == gap_after)
    return tunes


LIVELY = [(0, 0), (4, 3), (0, 0), (-1, -1), (-1, -1), (3, -4)]


@pytest.mark.parametrize(
    ("own", "remark"),
    [
        (line(LIVELY), None),
        (line([(0, 0.5)] * 6), "flat"),
        (line([*LIVELY[:5], (-1, 5)]), "went up on “station”"),
        (line(LIVELY, gap_after=4), "between “the” and “station”"),
        (line(LIVELY, [0.3] * 6), "equally strong"),
    ],
)
def test_each_remark_needs_its_own_measure(own, remark):
    remarks = compare_tunes(own, line(LIVELY)).remarks
    assert len(remarks) == bool(remark) and all(remark in one for one in remarks)


def test_an_octave_jump_is_not_drawn():
    tones = semitones(np.array([200] * 20 + [100] * 6 + [210] * 20, np.float32))
    assert np.isnan(tones[20:26]).all() and np.isfinite(tones).sum() == 40


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It was, like, very big, you know.", ["like", "you know"]),
        ("I went, I went to the the shop.", ["a restart", "a restart"]),
        ("Do you know? I like, but it looks like very very hard work.", []),
    ],
)
def test_fillers_in_the_words(text, found):
    assert [name for _, name in spoken_fillers(text.split())] == found


def test_a_sentence_said_in_another_place_is_not_left_out():
    script = ["We sell 20 kinds of tea. Our shop is small. Please come and visit us soon."]
    assert left_out(script, "Please come and visit soon. We sell twenty kinds of tea.") == [
        "Our shop is small."
    ]


def test_a_need_takes_more_than_chance_and_a_language_only_tips_the_balance():
    assert [is_a_need(Tries(*one)) for one in ((8, 6), (8, 2), (60, 7), (2, 2))] == [
        True,
        False,
        False,
        False,
    ]
    assert need("V", Tries(8, 5), 0, True) > need("V", Tries(8, 5), 0, False)
    assert need("V", Tries(8, 4), 0, True) < need("W", Tries(8, 6), 0, False)


def test_a_change_is_real_only_beyond_chance():
    assert [real_change(Tries(10, 8), Tries(14, failed)) for failed in (1, 7, 14)] == [1, 0, 0]
    assert real_change(Tries(14, 0), Tries(14, 10)) == -1


def test_a_lean_counts_towards_a_habit_but_one_alone_is_none():
    def tries(leans):
        sounds = [
            SoundResult(phone="AE", score=95, leans_to="EH" if at < leans else None)
            for at in range(16)
        ]
        return Tries(len(sounds), len(failed_sounds(WordResult.model_construct(sounds=sounds))))

    assert is_a_need(tries(6)) and not is_a_need(tries(2))
