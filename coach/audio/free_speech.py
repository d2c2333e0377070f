"""Speech with no text: its words, its fillers, and marks for the words that were surely heard."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from coach.audio.calibrated import evidence_of, marker_for
from coach.audio.hearing import Hearing, Stretch
from coach.core.dictionary import lexicon
from coach.core.errors import NotEnglishError
from scoring.delivery.filled_pauses import filled_pauses
from scoring.delivery.pace import count_fillers, without_fillers
from scoring.marking.acoustics import align_phones, spelled_words
from scoring.marking.marks import Marked
from scoring.marking.passage import combine, share_out
from scoring.phonetics.expected import expect
from scoring.result import CalibratedEvidence, WordMark
from scoring.text.endings import with_heard_endings
from scoring.text.normalize import bare
from speech.pitch import track_pitch

# Whisper writes in the style of the text before, so this makes it keep slips and fillers.
LEARNER_STYLE = (
    "Umm, he have, like, two brother. "
    "Uh, last week I, I go to there and, you know, she don't likes it."
)
_SURELY_HEARD = math.log(0.5)


@dataclass(frozen=True)
class Written:
    """One stretch's words."""

    text: str  # with its "um"s
    filled: list[float]  # when each of those was said, in seconds
    is_foreign: bool

    @classmethod
    def of(cls, hearing: Hearing, stretch: Stretch, context: str) -> "Written":
        text = with_heard_endings(hearing.hear(stretch, context), stretch.spelling)
        words = spelled_words(stretch.frames.letters, hearing.acoustic.alphabet)
        expected = expect(without_fillers(text).split(), lexicon())
        ways = [[way.phones for way in one.ways] for one in expected if one.ways]
        placed = align_phones(hearing.chances(stretch.frames), ways).placements
        times = filled_pauses(words, placed, track_pitch(stretch.part.audio).hertz)
        times += [stretch.part.audio.seconds / 2] * (count_fillers(text) - len(times))
        is_foreign = not stretch.agrees(text, 0.6) and hearing.is_another_language(stretch)
        return cls(text, [stretch.part.offset + time for time in times], is_foreign)


@dataclass(frozen=True)
class MarkedStretch:
    pieces: list[str]
    marks: list[WordMark | None]
    unsure: list[bool]  # the recogniser may have misheard it
    misheard: list[bool]  # and the sound model did not hear it either
    result: Marked


def english(written: Sequence[Written]) -> list[Written]:
    """A few words in another language are passed over. More than that is refused."""
    own = [one for one in written if not one.is_foreign]
    if 2 * len(own) < len(written):
        raise NotEnglishError("That did not sound like English to me. Please say it in English.")
    return own


def mark_stretch(
    hearing: Hearing,
    stretch: Stretch,
    pieces: list[str],
    typed: Collection[int],
    language: str | None,
) -> MarkedStretch | None:
    """`typed` are the pieces that the learner put in themselves, or has in a script, and so surely meant."""
    expected = expect(pieces, lexicon())
    if not (places := [at for at, one in enumerate(expected) if one.ways]):
        return None
    own, ways = [pieces[at] for at in places], [expected[at] for at in places]
    evidence, hear = evidence_of(hearing, stretch, own, ways)
    result = marker_for(hearing, ways, language).mark(
        own, evidence, hear if typed else lambda: " ".join(own), stretch.part.offset
    )
    marks: list[WordMark | None] = [None] * len(pieces)
    unsure = [False] * len(pieces)
    for at, mark, chances in zip(places, result.marks, evidence.forced, strict=True):
        marks[at] = None if mark.is_unread else mark
        unsure[at] = mark.absent or (at not in typed and min(chances, default=0) < _SURELY_HEARD)
    # Words that were chosen to fit the sounds flatter them. The other two judges are not fooled so.
    blind, meant = (
        (result.pronunciation + result.fluency + result.impression) / 3,
        len(typed) / len(pieces),
    )
    overall = meant * result.pronunciation + (1 - meant) * blind
    spelled = stretch.spelling.split()
    misheard = [
        doubt and at not in typed and bare(pieces[at]).lower() not in spelled
        for at, doubt in enumerate(unsure)
    ]
    return MarkedStretch(
        pieces, marks, unsure, misheard, replace(result, other_text=False, pronunciation=overall)
    )


def mark_fixed_text(
    hearing: Hearing, stretches: Sequence[Stretch], text: str, heard: str, language: str | None
) -> list[MarkedStretch]:
    """None of it, if the text is no longer mostly what was said."""
    pieces = text.split()
    before, after = (
        [bare(one).lower() for one in side.split()] for side in (without_fillers(heard), text)
    )
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    if matcher.ratio() < 0.5 or not stretches:
        return []
    kept = {block.b + n for block in matcher.get_matching_blocks() for n in range(block.size)}
    shares = share_out(pieces, [one.spelling for one in stretches])
    marked = (
        mark_stretch(
            hearing,
            stretch,
            pieces[share.start : share.stop][: 20 + stretch.letters // 2],
            {at - share.start for at in share if at not in kept},
            language,
        )
        for stretch, share in zip(stretches, shares, strict=True)
    )
    return list(filter(None, marked))


def _unchecked(mark: WordMark, is_misheard: bool) -> WordMark:
    return WordMark(start=mark.start, end=mark.end, score=None, risk=0, may_be_misheard=is_misheard)


def joined(hearing: Hearing, marked: Sequence[MarkedStretch]) -> tuple[str, CalibratedEvidence]:
    """A doubtful word still weighs on the whole, as it was not clear, but it is never blamed."""
    pieces = [piece for one in marked for piece in one.pieces]
    marks = [mark for one in marked for mark in one.marks]
    results = [one.result for one in marked]
    evidence = combine(pieces, marks, [], [], results, hearing.calibration.pause_costs)
    unsure = (pair for one in marked for pair in zip(one.unsure, one.misheard, strict=True))
    shown = [
        _unchecked(mark, is_misheard) if mark and doubt else mark
        for mark, (doubt, is_misheard) in zip(marks, unsure, strict=True)
    ]
    return " ".join(pieces), evidence.model_copy(update={"marks": shown})
