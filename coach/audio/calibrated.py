"""Evidence by the default method, a stretch of speech at a time."""

from functools import cache

from coach.audio.hearing import Hearing, Stretch
from coach.core.dictionary import lexicon
from content.sounds import load_sounds
from scoring.features import Evidence
from scoring.marks import Confusions, Marked, Marker
from scoring.passage import combine, share_out
from scoring.result import (
    CalibratedEvidence,
    ExtraWord,
    WordMark,
)
from scoring.text.normalize import as_written, bare

_BRIEF_SECONDS = 1.6
_LONE_WORD_WINDOW = 3.0  # seconds; Whisper falters in a shorter one
_UNREAD = WordMark(start=None, end=None, score=0, risk=1, absent=True)


@cache
def _confusions(first_language: str | None) -> Confusions:
    return {
        (sound.phone, confusion.said): 1.5 * (first_language in confusion.languages)
        for sound in load_sounds().values()
        for confusion in sound.confusions
    }


def calibrated_evidence(
    hearing: Hearing, stretches: list[Stretch], pieces: list[str], first_language: str | None
) -> CalibratedEvidence | None:
    if not stretches:
        return None
    marker = Marker(
        hearing.calibration, lexicon(), _confusions(first_language), hearing.whisper.is_common_word
    )
    places = [at for at, piece in enumerate(pieces) if as_written(piece)]
    shares = share_out([pieces[at] for at in places], [one.spelling for one in stretches])
    marks: list[WordMark | None] = [_UNREAD if as_written(piece) else None for piece in pieces]
    added: list[ExtraWord] = []
    results: list[Marked] = []
    for stretch, share in zip(stretches, shares, strict=True):
        # A reader who stops early leaves the last stretch far more text than it can hold.
        mine = places[share.start : share.stop][: 20 + stretch.letters // 2]
        following = [*mine, places[share.stop] if share.stop < len(places) else len(pieces)]
        if mine:
            results.append(marked := _mark(hearing, marker, stretch, [pieces[at] for at in mine]))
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
    return combine(marks, added, results)


def _mark(hearing: Hearing, marker: Marker, stretch: Stretch, pieces: list[str]) -> Marked:
    audio = stretch.part.audio
    encoded = hearing.whisper.encode(
        audio, _LONE_WORD_WINDOW if audio.seconds < _BRIEF_SECONDS else None
    )
    evidence = Evidence(
        spoken=[as_written(piece) for piece in pieces],
        forced=hearing.whisper.force(encoded, pieces),
        encoder=encoded.states,
        letters=stretch.frames.letters,
        states=stretch.frames.states,
        alphabet=hearing.acoustic.alphabet,
    )
    return marker.mark(
        pieces,
        evidence,
        lambda: hearing.whisper.hear(encoded, stretch.letters),
        stretch.part.offset,
    )
