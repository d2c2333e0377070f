"""Sentences with their corrections, shared out between the tagger and the models that follow it."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal, TypeVar

from content.idioms import load_idioms
from content.set_errors import load_set_errors
from scoring.grammar.diff import words_of
from scoring.text.forms import tagged_forms
from scripts.measures import SAMPLES, read_rows, shuffled

T = TypeVar("T")
Source = Literal["spoken", "written", "sound", "native", "rule", "misspelt"]
Part = Literal["tagger", "deciders", "report"]

_GROUP = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")
_SHARES = 5


def _joined(pieces: Iterable[str]) -> str:
    return re.sub(r" (?=[,.?!])", "", " ".join("".join(pieces).split()))


@dataclass(frozen=True)
class Pair:
    pieces: tuple[tuple[str, str], ...]  # as it was said, and as it should be
    source: Source
    asked: str = ""

    @classmethod
    def of(cls, wrong: str, right: str, source: Source, asked: str = "") -> "Pair":
        old, new = wrong.split(), right.split()
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        pieces = ((" ".join(old[a:b]) + " ", " ".join(new[c:d]) + " ") for _, a, b, c, d in steps)
        return cls(tuple(pieces), source, asked)

    @classmethod
    def marked(cls, line: str) -> "Pair":
        """From a line such as "She {go|goes} home."."""
        parts = _GROUP.split(line)
        pieces = [(parts[0], parts[0])]
        for wrong, right, same in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            pieces += [(wrong, right), (same, same)]
        return cls(tuple(pieces), "written" if len(parts) > 1 else "sound")

    @property
    def wrong(self) -> str:
        return _joined(one for one, _ in self.pieces)

    @property
    def right(self) -> str:
        return _joined(one for _, one in self.pieces)

    def half_mended(self, chance: random.Random) -> str:
        return _joined(chance.choice(piece) for piece in self.pieces)


def _share(items: list[T], part: Part, has_report: bool = False) -> list[T]:
    parts: list[Part] = ["deciders", "report" if has_report else "tagger"]
    parts += ["tagger"] * (_SHARES - len(parts))
    return [one for at, one in enumerate(shuffled(items)) if parts[at % _SHARES] == part]


def natives(data: Path, part: Part) -> list[Pair]:
    texts = sorted({row["text"] for row in read_rows(data / "spoken/natives.jsonl")})
    return [Pair.of(one, one, "native") for one in _share(texts, part, has_report=True)]


def _measured(data: Path) -> set[tuple[str, ...]]:
    files = [SAMPLES / "sentences.jsonl", *(data.parent / "cases").glob("*.jsonl")]
    rows = (row for path in files for row in read_rows(path))
    return {tuple(words_of(row["text"].lower())) for row in rows if "corrected" in row}


def _misspelt(pair: Pair, chance: random.Random) -> Pair:
    """With a letter lost, doubled or swapped, or another vowel. Speech has no such errors."""
    kept = [word for word in re.findall(r"\b[a-z]{5,}\b", pair.wrong) if word in pair.right]
    word = chance.choice(kept or ["because"])
    at = chance.randrange(1, len(word) - 1)
    this, following = word[at], word[at + 1]
    slips = [following, this * 2 + following, following + this]
    slips += [vowel + following for vowel in "aeio" if this in "aeiou"][:2]
    wrong = word[:at] + chance.choice(slips) + word[at + 2 :]
    return Pair.of(pair.wrong.replace(word, wrong, 1), pair.right, "misspelt")


def load_pairs(data: Path, part: Part) -> list[Pair]:
    rows = read_rows(data / "spoken/errors-train.jsonl")
    speakers = _share(sorted({row["speaker"] for row in rows}), part)
    spoken = [
        Pair.of(row["text"], row["corrected"], "spoken", row["asked"] or "")
        for row in rows
        if row["speaker"] in speakers
    ]
    lines = [
        line
        for path in (SAMPLES / "learner_english").glob("*.txt")
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    lines += [example for idiom in load_idioms() for example in idiom.examples]
    lines += [row["figurative"][0] for row in read_rows(SAMPLES / "idiom_senses.jsonl")]
    measured = _measured(data)
    own = {
        pair.right: pair  # one pair for each correction, so that no part holds another's
        for pair in map(Pair.marked, sorted(lines))
        if tuple(words_of(pair.wrong.lower())) not in measured
    }
    # The ranker has to meet every rule, to learn how far rules can be trusted.
    ruled = [
        Pair.of(*one.example, "rule")
        for one in load_set_errors() * (part == "deciders")
        if tuple(words_of(one.example[0].lower())) not in measured
    ]
    written, chance = _share(list(own.values()), part), random.Random(0)
    misspelt = [_misspelt(one, chance) for one in written[::4] * (part == "deciders")]
    return [*spoken, *written, *natives(data, part), *ruled, *misspelt]


class Spoiler:
    """Puts errors into right sentences, of the kinds and at the rates that the pairs show."""

    _BOOST = 1.5
    _ENDINGS = (("VERB", "VBZ", "VB", 0.1), ("NOUN", "NNS", "NN", 0.06), ("VERB", "VBG", "VB", 0.1))

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._seen = Counter(word for pair in pairs for word in pair.right.split())
        self._said: defaultdict[str, list[str]] = defaultdict(list)
        for pair in pairs:
            old, new = pair.wrong.split(), pair.right.split()
            for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
                if kind == "delete" and b - a == 1 and c:
                    self._said[new[c - 1]].append(f"{new[c - 1]} {old[a]}")
                elif kind != "equal" and d - c == 1 and b - a <= 1:
                    wrong = "".join(old[a:b])
                    # The present in place of the past mostly makes another right sentence.
                    if not _is_past(new[c]) or _is_past(wrong) or not wrong:
                        self._said[new[c]].append(wrong)
        for said in self._said.values():  # what was seen once may be no error elsewhere
            counts = Counter(said)
            said[:] = [one for one in said if counts[one] > 1]

    def _word(self, word: str, chance: random.Random) -> str:
        said = self._said.get(word, ())
        if chance.random() < self._BOOST * len(said) / (self._seen[word] + 8):
            return chance.choice(said)
        for part, tag, plain, rate in self._ENDINGS:
            if (forms := tagged_forms(word, part)).get(tag) == word and chance.random() < rate:
                return forms.get(plain, word)
        return word

    def spoil(self, text: str, chance: random.Random) -> str:
        spoilt = _joined(self._word(word, chance) + " " for word in text.split())
        return spoilt[:1].upper() + spoilt[1:] or text


def _is_past(word: str) -> bool:
    return word in ("were", "didn't", "could", tagged_forms(word, "VERB").get("VBD"))
