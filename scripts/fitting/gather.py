"""Which clips the fit learns from."""

import random
from pathlib import Path

from scoring.phonetics.lexicon import Lexicon
from scripts.fitting import cache, synthetic
from scripts.fitting.errors import with_a_rival
from scripts.measures import SAMPLES, Row, read_rows
from speech.models.download import install
from speech.models.shelf import Model

_LEARNER_RIVALS = 0.25  # the share of learners' readings that are also scored against a rival text
_LEARNERS_IN_ROOMS, _LONE_IN_ROOMS = 360, 150
_WITH_OTHER_VOICES = 0.35  # of the clips that are put in a room


def well_said(row: Row) -> list[int]:
    if "words" in row:
        return [at for at, word in enumerate(row["words"]) if word["accuracy"] == 10]
    return [at for at in range(len(row["text"].split())) if str(at) not in row.get("said", {})]


def _with_rival(row: Row, lexicon: Lexicon, chance: random.Random) -> Row:
    rival = with_a_rival(row["text"].split(), well_said(row), lexicon, chance)
    return row | {"rival": rival} if rival else row


def _in_rooms(rows: list[Row], talk: list[Row], pitch: float, chance: random.Random) -> list[Row]:
    found = []
    for row in rows:
        room: Row = {"seed": chance.getrandbits(32), "pitch": 1 + chance.uniform(-pitch, pitch)}
        other = chance.choice(talk)
        if chance.random() < _WITH_OTHER_VOICES and other["speaker"] != row["speaker"]:
            room["other_voices"] = other["audio"]
        found.append(row | {"room": room})
    return found


def real_rows(data: Path, lexicon: Lexicon) -> dict[str, list[Row]]:
    chance = random.Random(0)
    learners, lone, many, british = (
        read_rows(data / f"{name}.jsonl")
        for name in ("learners/train", "words/lone", "voices/many", "voices/british")
    )
    # She also reads the paragraph that is measured.
    measured = synthetic.runs(read_rows(data / "accents/paragraph.jsonl")[0]["text"])
    british = [row for row in british if measured.isdisjoint(synthetic.runs(row["text"]))]
    british = [row | {"accent": "England"} for row in british]
    voices = many + british[::2] + _in_rooms(many * 3 + british[1::2], many, 0.12, chance)
    learners += _in_rooms(chance.sample(learners, _LEARNERS_IN_ROOMS), many, 0.04, chance)
    lone += _in_rooms(chance.sample(lone, _LONE_IN_ROOMS), many, 0.1, chance)
    return {
        "voices": [_with_rival(row, lexicon, chance) for row in voices],
        "learners": [
            _with_rival(row, lexicon, chance) if chance.random() < _LEARNER_RIVALS else row
            for row in learners
        ],
        "lone": [_with_rival(row, lexicon, chance) for row in lone],
    }


def gather(data: Path, work: Path, shelf: Path, lexicon: Lexicon) -> list[Path]:
    for voice in synthetic.VOICES:
        install(Model("voice", voice, shelf), lambda *_: None)
    measured = (
        data / "slips.jsonl",
        data.parent / "cases/readings.jsonl",
        SAMPLES / "readings.jsonl",
        SAMPLES / "fresh_readings.jsonl",
    )
    planned = synthetic.plan(lexicon, [row["text"] for path in measured for row in read_rows(path)])
    chance = random.Random(0)
    planned = [row if " " in row["text"] else _with_rival(row, lexicon, chance) for row in planned]
    return [
        *(
            path
            for name, rows in real_rows(data, lexicon).items()
            for path in cache.fill(work / name, shelf, rows, cache.store_recording)
        ),
        *cache.fill(work / "synthetic", shelf, planned, synthetic.store_synthetic),
    ]
