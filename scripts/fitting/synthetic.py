"""Synthesised readings, most with a few made-up errors, and synthesised lone words.

Learners' recordings alone would teach the fit to forgive a fluent speaker's wrong word.
"""

import random
import re
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from content.idioms import load_idioms
from content.questions import load_questions
from scoring.grammar.diff import content_words
from scoring.marking.acoustics import FRAME_SECONDS, letter_chain
from scoring.marking.trellis import Trellis
from scoring.phonetics.expected import WEAK_WORDS, expect
from scoring.phonetics.lexicon import Lexicon, Phones
from scoring.text.normalize import as_written, bare
from scripts.fitting.cache import models, store
from scripts.fitting.errors import rivals, with_an_error
from scripts.measures import Row
from speech.audio import Audio
from speech.models.shelf import Model
from speech.pronunciation import in_a_sentence, symbols
from speech.voice import Synthesizer

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_US-kristin-medium")
_SENTENCES, _LONE_WORDS = 840, 150


def _runs(text: str) -> set[tuple[str, ...]]:
    words = [word for piece in text.split() for word in as_written(piece)]
    return set(zip(words, words[1:], words[2:], strict=False))


def _conditions(index: int, chance: random.Random) -> Row:
    return {
        "speaker": VOICES[index % len(VOICES)],
        "speed": chance.uniform(0.75, 1.15),
        "pitch": chance.uniform(0.88, 1.14),
        "noise_db": chance.choice([20, 30, 45, 90, 90]),
        "variation": chance.choice([0, 0.6]),
        "seed": index,
    }


def _sentence(text: str, lexicon: Lexicon, chance: random.Random) -> Row:
    """`said` has the phones of each changed word by its place: none for one that is left out."""
    pieces = text.split()
    expected = expect(pieces, lexicon)
    said: dict[str, Phones] = {}
    wanted, longer = chance.choice([0, 1, 1, 2, 2, 3]), [len(piece) ** 2 for piece in pieces]
    for at in chance.choices(range(len(pieces)), longer, k=30):
        ways = [way.phones for way in expected[at].ways]
        following = expected[at + 1].ways[0].phones if at + 1 < len(pieces) else ()
        is_open = (
            len(said) < wanted and len(ways[0]) > 1 and bare(pieces[at]).lower() not in WEAK_WORDS
        )
        if is_open and (phones := with_an_error(ways, following, chance)):
            said[str(at)] = phones
    if chance.random() < 0.12 and len(pieces) > 3:
        said[str(chance.randrange(len(pieces)))] = ()
    # Half of the right words are left to espeak, whose habits differ from the dictionary's.
    by_espeak, british = chance.random() < 0.5, chance.random() < 0.7
    spoken = []
    for at, (piece, one) in enumerate(zip(pieces, expected, strict=True)):
        mark = piece[len(piece.rstrip(",.?!")) :]
        if (phones := said.get(str(at))) is not None:
            spoken.append(f"[[ {symbols(phones, british)}{mark} ]]" if phones else mark)
        elif by_espeak and not one.misreadings:
            spoken.append(piece)
        else:
            spoken.append(
                f"[[ {symbols(in_a_sentence(one.ways[0], bool(mark), False), True)}{mark} ]]"
            )
    script = " ".join(spoken).replace(" ]] [[ ", " ")
    return {"text": text, "spoken": script, "said": {at: list(one) for at, one in said.items()}}


def plan(lexicon: Lexicon, held_out: list[str]) -> list[Row]:
    """No sentence shares three words in a row with a held-out one."""
    chance = random.Random(0)
    banned = {run for text in held_out for run in _runs(text)}
    texts = [text for one in load_idioms() for text in (*one.examples, one.meaning)]
    texts += [point for one in load_questions() for point in one.key_points] * 2
    texts = [
        text
        for text in chance.sample(texts, len(texts))
        if banned.isdisjoint(_runs(text))
        and len(text.split()) < 12
        and re.fullmatch(r"[A-Za-z', ]+[.?!]", text)
        and all(one.ways[0].phones and one.is_plain for one in expect(text.split(), lexicon))
    ]
    rows = [_sentence(text, lexicon, chance) for text in texts[:_SENTENCES]]
    words = sorted(
        {word for text in texts for word in content_words(text) if rivals(word, lexicon)}
    )
    for word in chance.sample(words, _LONE_WORDS):
        phonemes = symbols(lexicon.stressed(word)[0], True)
        rows.append({"text": word, "spoken": f"[[nˈaʊ sˈeɪ, {phonemes}.]]", "said": {}})
    return [row | _conditions(index, chance) for index, row in enumerate(rows)]


@cache
def _synthesizer(shelf: Path, voice: str) -> Synthesizer:
    onnxruntime.set_seed(0)
    return Synthesizer(Model("voice", voice, shelf).require(), threads=1)


def _last_word(shelf: Path, audio: Audio, word: str) -> Audio:
    acoustic = models(shelf)[1]
    spellings = [[letter_chain(one, acoustic.alphabet)] for one in ("now say", word)]
    rests = [acoustic.alphabet.index(rest) for rest in "_ "]
    carrier, last = Trellis(
        acoustic.frames(audio).letters, spellings, rests, 4, [99, 99]
    ).placements
    return audio.cut((0.4 * carrier.end + 0.6 * last.start) * FRAME_SECONDS, audio.seconds)


def store_synthetic(shelf: Path, row: Row, path: Path) -> None:
    voice = _synthesizer(shelf, row["speaker"])
    clip = voice.speak_raw([row["spoken"]], row["speed"], row["variation"])
    # Playing at another rate moves the formants, as a longer or shorter vocal tract would.
    audio = Audio(clip.samples, round(clip.rate * row["pitch"] / 50) * 50).resampled()
    if " " not in row["text"]:
        audio = _last_word(shelf, audio, row["text"])
    chance = np.random.default_rng(row["seed"])
    samples = np.pad(audio.samples, chance.integers(0, 2, 2) * 6000)
    noise = chance.normal(0, samples.std() * 10 ** (-row["noise_db"] / 20), len(samples))
    store(shelf, Audio((samples + noise).astype(np.float32)), row, path)
