"""Which clips the fit learns from."""

import random
from pathlib import Path

from scoring.phonetics.expected import WEAK_WORDS
from scoring.phonetics.lexicon import Lexicon
from scripts.fitting import cache, synthetic
from scripts.fitting.errors import rivals
from scripts.measures import SAMPLES, Row, read_rows
from speech.models.download import install
from speech.models.shelf import Model

_LEARNER_RIVALS = 0.3  # the share of learners' readings that are also scored against a rival text


def with_rival(row: Row, lexicon: Lexicon, chance: random.Random) -> Row:
    """A second text with one well-said word changed: a real voice's error, of a known kind."""
    pieces = row["text"].split()
    sound = [
        at for at, word in enumerate(row.get("words", [{"accuracy": 10}])) if word["accuracy"] == 10
    ]
    options = [
        (at, rival)
        for at in sound
        if pieces[at] not in WEAK_WORDS or len(pieces) == 1
        for rival in rivals(pieces[at], lexicon) or rivals(pieces[at], lexicon, usual_only=False)
    ]
    if not options:
        return row
    at, pieces[at] = chance.choice(options)
    return {**row, "rival": " ".join(pieces)}


def gather(data: Path, work: Path, shelf: Path, lexicon: Lexicon) -> list[Path]:
    for voice in synthetic.VOICES:
        install(Model("voice", voice, shelf), lambda *_: None)
    measured = (
        data / "slips.jsonl",
        data.parent / "cases/readings.jsonl",
        SAMPLES / "readings.jsonl",
    )
    planned = synthetic.plan(lexicon, [row["text"] for path in measured for row in read_rows(path)])
    chance = random.Random(0)
    learners = [
        with_rival(row, lexicon, chance) if chance.random() < _LEARNER_RIVALS else row
        for row in read_rows(data / "learners/train.jsonl")
    ]
    lone = [with_rival(row, lexicon, chance) for row in read_rows(data / "words/lone.jsonl")]
    planned = [row if " " in row["text"] else with_rival(row, lexicon, chance) for row in planned]
    return [
        *cache.fill(work / "synthetic", shelf, planned, synthetic.store_synthetic),
        *cache.fill(work / "learners", shelf, learners, cache.store_recording),
        *cache.fill(work / "lone", shelf, lone, cache.store_recording),
    ]
