"""A dictionary pronunciation split into syllables."""

from itertools import pairwise

from scoring.phonetics.lexicon import VOWELS, Phones

_CLUSTERS = frozenset(
    tuple(cluster.split("."))
    for cluster in (
        "P.R P.L P.Y B.R B.L B.Y T.R T.W D.R K.R K.L K.W K.Y G.R G.L G.W F.R F.L F.Y V.Y M.Y H.Y "
        "TH.R SH.R S.P S.T S.K S.M S.N S.L S.W S.P.R S.P.L S.T.R S.K.R S.K.W"
    ).split()
)


def syllables(phones: Phones) -> list[Phones]:
    """Each vowel takes as many of the consonants before it as could begin a word."""
    vowels = [index for index, phone in enumerate(phones) if phone[:2] in VOWELS]
    starts = [0]
    for previous, vowel in pairwise(vowels):
        starts.append(
            next(start for start in range(previous + 1, vowel + 1) if _onset(phones[start:vowel]))
        )
    return [phones[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _onset(consonants: Phones) -> bool:
    return consonants in _CLUSTERS or (len(consonants) < 2 and consonants != ("NG",))
