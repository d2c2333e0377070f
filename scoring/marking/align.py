"""Line up what was heard with the target, piece by piece, forgiving what only writing shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import jiwer
from rapidfuzz.distance import Levenshtein

from scoring.phonetics.lexicon import Lexicon
from scoring.text.normalize import Words, american_spelling, bare
from scoring.text.written import readings_of


@dataclass
class PieceMatch:
    """One whitespace-separated piece of the target. "It's" and "95" are two words each."""

    words: Words
    heard: list[int] = field(default_factory=list)  # the heard pieces that stand against it
    heard_words: list[str] = field(default_factory=list)
    replaced: int = 0
    missed: int = 0

    @property
    def errors(self) -> int:
        return self.replaced + self.missed

    @property
    def is_missing(self) -> bool:
        return 0 < len(self.words) == self.missed


@dataclass(frozen=True)
class AddedWord:
    word: str
    heard: int  # the heard piece that holds it
    before: int  # the target piece that follows it


@dataclass(frozen=True)
class Alignment:
    pieces: list[PieceMatch]
    added: list[AddedWord]

    def heard_for(self, index: int, heard: Sequence[str]) -> str:
        """As it was written; but of "$5" against "ten dollars", only "five" stands for "ten"."""
        piece = self.pieces[index]
        neighbours = self.pieces[max(0, index - 1) : index] + self.pieces[index + 1 : index + 2]
        if any(at in other.heard for other in neighbours for at in piece.heard):
            return " ".join("I" if word == "i" else word for word in piece.heard_words)
        return bare(" ".join(heard[at] for at in piece.heard))


def align(target: Sequence[str], heard: Sequence[str], lexicon: Lexicon) -> Alignment:
    wanted, said = readings_of(target), readings_of(heard)
    _offer_compounds(wanted, said)
    _offer_compounds(said, wanted)
    numbers = _number_by_sound(wanted + said, lexicon)
    target_words, heard_words = _closest_readings(wanted, said, numbers)
    pieces = [PieceMatch(words) for words in target_words]
    left = [(index, word) for index, words in enumerate(target_words) for word in words]
    right = [(index, word) for index, words in enumerate(heard_words) for word in words]
    if not left:
        return Alignment(pieces, [AddedWord(word, index, 0) for index, word in right])
    reference, hypothesis = (
        " ".join(str(numbers[word]) for _, word in side) for side in (left, right)
    )
    added = []
    for chunk in jiwer.process_words(reference, hypothesis).alignments[0]:
        hits = right[chunk.hyp_start_idx : chunk.hyp_end_idx]
        if chunk.type == "insert":
            before = (
                left[chunk.ref_start_idx][0] if chunk.ref_start_idx < len(left) else len(target)
            )
            added += [AddedWord(word, index, before) for index, word in hits]
        for step, (index, _) in enumerate(left[chunk.ref_start_idx : chunk.ref_end_idx]):
            piece = pieces[index]
            piece.missed += chunk.type == "delete"
            piece.replaced += chunk.type == "substitute"
            piece.heard_words += [word for _, word in hits[step : step + 1]]
            if hits and hits[step][0] not in piece.heard:
                piece.heard.append(hits[step][0])
    return Alignment(pieces, added)


def _offer_compounds(side: list[list[Words]], other: list[list[Words]]) -> None:
    """Let "icecream" also read as "ice cream", where the other side has it so."""
    words = [word for ways in other for word in ways[0]]
    pairs = {first + second: (first, second) for first, second in pairwise(words)}
    for ways in side:
        ways += [pairs[way[0]] for way in ways if len(way) == 1 and way[0] in pairs]


def _number_by_sound(pieces: list[list[Words]], lexicon: Lexicon) -> dict[str, int]:
    """One number for all the words that sound alike or differ only by British spelling."""
    numbers: dict[str, int] = {}
    owners: dict[object, int] = {}
    for word in dict.fromkeys(word for ways in pieces for way in ways for word in way):
        american = american_spelling(word)
        keys = [american, american.replace("'", "") if american not in lexicon else american]
        sounds = sorted(lexicon.main_sounds(american) or lexicon.main_sounds(word))
        numbers[word] = next(
            (owners[key] for key in [*keys, *sounds] if key in owners), len(numbers)
        )
        for key in [*keys, *sounds]:
            owners.setdefault(key, numbers[word])
    return numbers


def _closest_readings(
    wanted: list[list[Words]], said: list[list[Words]], numbers: dict[str, int]
) -> tuple[list[Words], list[Words]]:
    """Change one piece's reading at a time while that brings the two sides closer."""
    sides = (wanted, said)
    chosen = ([ways[0] for ways in wanted], [ways[0] for ways in said])

    def flat(side: int) -> list[int]:
        return [numbers[word] for words in chosen[side] for word in words]

    best = Levenshtein.distance(flat(0), flat(1))
    for side in (1, 0, 1):
        other = flat(1 - side)
        for index, ways in enumerate(sides[side]):
            for way in ways if best and len(ways) > 1 else ():
                kept, chosen[side][index] = chosen[side][index], way
                if (distance := Levenshtein.distance(flat(side), other)) < best:
                    best = distance
                else:
                    chosen[side][index] = kept
    return chosen
