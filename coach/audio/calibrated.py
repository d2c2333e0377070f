"""Evidence by the default method, a stretch of speech at a time."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from coach.audio.hearing import Hearing, Stretch, encode_stretch, speech_in
from coach.core.dictionary import lexicon
from content.sounds import load_sounds
from scoring.acoustics import spelled_words
from scoring.asides import find_reading
from scoring.expected import Expected, expect
from scoring.faults import Confusions
from scoring.features import Evidence
from scoring.marks import Marked, Marker
from scoring.passage import combine, share_out
from scoring.result import CalibratedEvidence, ExtraWord, SoundMark, WordMark
from scoring.text.normalize import bare
from speech.activity import Part
from speech.audio import Audio

_UNREAD = WordMark(start=None, end=None, score=0, risk=1, absent=True)


@cache
def _confusions(first_language: str | None) -> Confusions:
    return {
        (sound.phone, confusion.said): 1.5 * (first_language in confusion.languages)
        for sound in load_sounds().values()
        for confusion in sound.confusions
    }


def _the_reading(
    hearing: Hearing, audio: Audio, parts: list[Part], target: str, expected: list[Expected]
) -> tuple[list[Stretch], bool]:
    """The stretches without any talk around them, and whether there was a false start."""
    stretches = hearing.stretches(parts, target)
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
    hearing: Hearing, audio: Audio, parts: list[Part], target: str, first_language: str | None
) -> CalibratedEvidence | None:
    pieces = target.split()
    expected = expect(pieces, lexicon())
    places = [at for at, one in enumerate(expected) if one.ways]
    stretches, restarted = _the_reading(
        hearing, audio, parts, target, [expected[at] for at in places]
    )
    if not stretches:
        return None
    is_lone_word = len(places) == 1 and len(expected[places[0]].ways[0].words) == 1
    marker = Marker(
        hearing.calibration,
        lexicon(),
        _confusions(first_language),
        hearing.whisper.is_common_word,
        is_lone_word,
    )
    shares = share_out([pieces[at] for at in places], [one.spelling for one in stretches])
    marks = [_unread(one) if one.ways else None for one in expected]
    added: list[ExtraWord] = []
    results: list[Marked] = []
    for stretch, share in zip(stretches, shares, strict=True):
        # A reader who stops early leaves the last stretch far more text than it can hold.
        mine = places[share.start : share.stop][: 20 + stretch.letters // 2]
        following = [*mine, places[share.stop] if share.stop < len(places) else len(pieces)]
        if mine:
            marked = _mark(
                hearing, marker, stretch, [pieces[at] for at in mine], [expected[at] for at in mine]
            )
            results.append(marked)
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
    return combine(pieces, marks, added, repeated, results, hearing.calibration.pause_costs)


def _unread(expected: Expected) -> WordMark:
    sounds = [SoundMark(phone=phone, score=0) for phone in expected.ways[0].phones]
    return _UNREAD.model_copy(update={"sounds": sounds})


def _mark(
    hearing: Hearing, marker: Marker, stretch: Stretch, pieces: list[str], expected: list[Expected]
) -> Marked:
    encoded, frames = encode_stretch(hearing.whisper, stretch.part.audio), stretch.frames
    evidence = Evidence(
        expected=expected,
        forced=hearing.whisper.force(encoded, pieces),
        encoder=np.resize(encoded.states, (len(frames.states), encoded.states.shape[1])),
        letters=frames.letters,
        states=frames.states,
        alphabet=hearing.acoustic.alphabet,
    )
    hear = partial(hearing.whisper.hear, encoded, stretch.letters)
    return marker.mark(pieces, evidence, hear, stretch.part.offset)
