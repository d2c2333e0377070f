"""Evidence by the default method, a stretch of speech at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from statistics import fmean

import numpy as np

from coach.audio.hearing import Hearing, Stretch, encode_stretch, speech_in
from coach.core.dictionary import lexicon
from content.sounds import load_sounds
from scoring.marking.acoustics import spelled_words
from scoring.marking.asides import find_reading
from scoring.marking.faults import Confusions
from scoring.marking.features import Evidence
from scoring.marking.marks import Marked, Marker
from scoring.marking.passage import combine, share_out
from scoring.phonetics.expected import Expected, expect
from scoring.result import CalibratedEvidence, ExtraWord, SoundMark, WordMark
from scoring.text.normalize import american_spelling, bare
from speech.audio import Audio

_MOSTLY_WRONG = 0.5  # a mean risk
_UNREAD = WordMark(start=None, end=None, score=0, risk=1, absent=True, is_unread=True)


@cache
def _confusions(first_language: str | None) -> Confusions:
    return {
        (sound.phone, confusion.said): 1.5 * (first_language in confusion.languages)
        for sound in load_sounds().values()
        for confusion in sound.confusions
    }


def _the_reading(
    hearing: Hearing, audio: Audio, stretches: list[Stretch], target: str, expected: list[Expected]
) -> tuple[list[Stretch], bool]:
    """The stretches without any talk around them, and whether there was a false start."""
    alphabet = hearing.acoustic.alphabet
    words = [
        word
        for one in stretches
        for word in spelled_words(one.frames.letters, alphabet, one.part.offset)
    ]
    if not (found := find_reading(words, expected)):
        return stretches, False
    start = max(0, found.start)
    inside = speech_in(audio.cut(start, min(found.end, audio.seconds)))
    moved = [replace(part, offset=part.offset + start) for part in inside]
    return hearing.stretches(moved, target) or stretches, found.restarted


def calibrated_evidence(
    hearing: Hearing, audio: Audio, heard: list[Stretch], target: str, first_language: str | None
) -> CalibratedEvidence | None:
    pieces = target.split()
    expected = expect(pieces, lexicon())
    places = [at for at, one in enumerate(expected) if one.ways]
    stretches, restarted = _the_reading(
        hearing, audio, heard, target, [expected[at] for at in places]
    )
    if not stretches:
        return None
    marker = marker_for(hearing, [expected[at] for at in places], first_language)
    shares = share_out([pieces[at] for at in places], [one.spelling for one in stretches])
    marks = [_unread(one) if one.ways else None for one in expected]
    added: list[ExtraWord] = []
    results: list[Marked] = []
    for stretch, share in zip(stretches, shares, strict=True):
        # A reader who stops early leaves the last stretch far more text than it can hold.
        mine = places[share.start : share.stop][: 20 + stretch.letters // 2]
        following = [*mine, places[share.stop] if share.stop < len(places) else len(pieces)]
        if mine:
            own = [pieces[at] for at in mine]
            evidence, hear = evidence_of(hearing, stretch, own, [expected[at] for at in mine])
            results.append(marked := marker.mark(own, evidence, hear, stretch.part.offset))
            for at, mark in zip(mine, marked.marks, strict=True):
                marks[at] = mark
            added += [
                ExtraWord(text=extra.text, before=following[extra.before]) for extra in marked.added
            ]
        else:
            added += [
                ExtraWord(text=bare(word), before=following[0])
                for word in hearing.hear(stretch).split()
            ]
    repeated = [bare(pieces[places[0]])] * restarted + [
        text for one in results for text in one.repeated
    ]
    whole = combine(pieces, marks, added, repeated, results, hearing.calibration.pause_costs)
    is_lost = len(places) > 2 and fmean(mark.risk for mark in marks if mark) > _MOSTLY_WRONG
    is_lost = is_lost and not any(one.agrees(target, 0.45) for one in stretches)
    if is_lost and not whole.other_text and all(map(hearing.is_another_language, stretches)):
        return whole.model_copy(update={"other_text": True})
    return whole


def _unread(expected: Expected) -> WordMark:
    sounds = [SoundMark(phone=phone, score=0) for phone in expected.ways[0].phones]
    return _UNREAD.model_copy(update={"sounds": sounds})


def marker_for(hearing: Hearing, words: list[Expected], first_language: str | None) -> Marker:
    is_lone_word = len(words) == 1 and len(words[0].ways[0].words) == 1
    is_common = hearing.whisper.is_common_word
    return Marker(
        hearing.calibration, lexicon(), _confusions(first_language), is_common, is_lone_word
    )


def _as_whisper_spells(piece: str) -> str:
    word = bare(piece)
    is_british = word.islower() and (american := american_spelling(word)) in lexicon()
    return piece.replace(word, american) if is_british else piece


def evidence_of(
    hearing: Hearing, stretch: Stretch, pieces: list[str], expected: list[Expected]
) -> tuple[Evidence, Callable[[], str]]:
    """With Whisper's free decoding of the stretch, to be run only if it is needed."""
    early, frames = stretch.encoding, stretch.frames
    encoded = early.result() if early else encode_stretch(hearing.whisper, stretch.part.audio)
    evidence = Evidence(
        expected=expected,
        forced=hearing.whisper.force(encoded, list(map(_as_whisper_spells, pieces))),
        encoder=np.resize(encoded.states, (len(frames.states), encoded.states.shape[1])),
        letters=frames.letters,
        states=frames.states,
        alphabet=hearing.acoustic.alphabet,
    )
    return evidence, partial(hearing.hear, stretch)
