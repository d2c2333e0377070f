"""Synthesised readings, most with a few made-up errors, and synthesised lone words.

Learners' recordings alone would teach the fit to forgive a fluent speaker's wrong word.
"""

import random
import re
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import onnxruntime

from content.idioms import load_idioms
from content.questions import load_questions
from scoring.grammar.diff import content_words
from scoring.marking.acoustics import FRAME_SECONDS, letter_chain
from scoring.marking.trellis import Trellis
from scoring.phonetics.expected import WEAK_WORDS, expect
from scoring.phonetics.lexicon import Lexicon, Phones
from scoring.text.forms import parts_of_speech
from scoring.text.normalize import as_written, bare
from scripts.fitting.cache import models, store
from scripts.fitting.errors import rivals, with_an_error
from scripts.measures import SAMPLES, Row, read_rows
from speech.audio import Audio
from speech.models.shelf import Model
from speech.pronunciation import in_a_sentence, symbols
from speech.voice import Synthesizer

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_US-kristin-medium", "en_GB-cori-high")
_SENTENCES, _LONE_WORDS = 900, 180
_BRITISH_SHARE = 0.1  # that voice is slow
_RARE_WORD, _CLUSTER = 0.3, 0.14  # the shares of sentences in which one takes a word's place


def runs(text: str) -> set[tuple[str, ...]]:
    words = [word for piece in text.split() for word in as_written(piece)]
    return set(zip(words, words[1:], words[2:], strict=False))


def _conditions(index: int, chance: random.Random) -> Row:
    is_british = chance.random() < _BRITISH_SHARE
    room = {"room": {"seed": index, "pitch": chance.uniform(0.88, 1.14)}}
    return {
        "speaker": VOICES[3 if is_british else index % 3],
        "speed": chance.uniform(0.7, 1.15),
        "variation": chance.choice([0, 0.6]),
    } | (room if chance.random() < 0.65 else {})


def _is_a_cluster(phones: Phones) -> bool:
    return phones[0] == "S" and phones[1:2] in (("P",), ("T",), ("K",), ("M",), ("N",), ("L",))


def _with_one_of(words: list[str], text: str, chance: random.Random) -> str:
    """Whisper will not expect it there, although it is said rightly."""
    pieces = text.split()
    at = chance.choice([at for at, one in enumerate(pieces) if content_words(one)] or [0])
    pieces[at] = pieces[at].replace(bare(pieces[at]), chance.choice(words))
    return " ".join(pieces)


def _sentence(text: str, lexicon: Lexicon, chance: random.Random) -> Row:
    """`said` has the phones of each changed word by its place: none for one that is left out."""
    pieces = text.split()
    expected = expect(pieces, lexicon)
    said: dict[str, Phones] = {}
    for at, one in enumerate(expected):
        if one.misreadings and chance.random() < 0.55:
            said[str(at)] = one.misreadings[0]
        elif _is_a_cluster(one.ways[0].phones) and chance.random() < 0.45:
            said[str(at)] = (chance.choice(("EH0", "EH0", "IH0", "AH0")), *one.ways[0].phones)
    wanted, longer = chance.choice([0, 1, 1, 2, 2, 3]), [len(piece) for piece in pieces]
    for at in chance.choices(range(len(pieces)), longer, k=30):
        ways = [way.phones for way in expected[at].ways]
        following = expected[at + 1].ways[0].phones if at + 1 < len(pieces) else ()
        is_open = (
            len(said) < wanted and len(ways[0]) > 1 and bare(pieces[at]).lower() not in WEAK_WORDS
        )
        if is_open and (phones := with_an_error(ways, following, chance)):
            said.setdefault(str(at), phones)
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
    banned = {run for text in held_out for run in runs(text)}
    texts = [text for one in load_idioms() for text in (*one.examples, one.meaning)]
    texts += [point for one in load_questions() for point in one.key_points] * 2
    heteronyms = [row["text"] for row in read_rows(SAMPLES / "heteronyms.jsonl")]
    texts = [
        text
        for text in [*chance.sample(heteronyms, 90), *chance.sample(texts, len(texts))]
        if banned.isdisjoint(runs(text))
        and len(text.split()) < 12
        and re.fullmatch(r"[A-Za-z', ]+[.?!]", text)
        and all(one.ways[0].phones and one.is_plain for one in expect(text.split(), lexicon))
    ]
    known = [
        word
        for letter in ascii_lowercase
        for word in lexicon.starting(letter)
        if word.isalpha() and len(word) > 3 and parts_of_speech(word)
    ]
    rare = [word for word in known if len(word) > 6]
    clusters = [
        word for word in known if len(word) < 8 and _is_a_cluster(lexicon.stressed(word)[0])
    ]
    rows = []
    for text in texts[:_SENTENCES]:
        for others, share in ((rare, _RARE_WORD), (clusters, _CLUSTER)):
            is_changed = text not in heteronyms and chance.random() < share
            text = _with_one_of(others, text, chance) if is_changed else text
        rows.append(_sentence(text, lexicon, chance))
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
    audio = clip.resampled()
    if " " not in row["text"]:
        audio = _last_word(shelf, audio, row["text"])
    store(shelf, audio, row, path)
