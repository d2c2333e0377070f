"""Measure the placement, the job interviews and the level."""

from statistics import fmean

from coach.app import App
from coach.core.dictionary import lexicon
from coach.core.errors import TextError
from coach.core.steps import Repeat
from coach.progress.level import level_of_text
from content.fields import load_fields
from scoring.phonetics.expected import expect
from scoring.progress.level import WINDOW
from scripts.evaluation.synthesised import VOICES, readers
from scripts.measures import SAMPLES, Figures, Row, chat_of, read_rows, shuffled
from speech.audio import Audio
from speech.models.download import install
from speech.models.shelf import Model
from speech.pronunciation import in_a_sentence, symbols
from speech.voice import Synthesizer

_LEVELLED, _MESSAGE = 30, 38  # texts; words
SWAPS = [
    {"TH": "S", "V": "B"},
    {"R": "L", "SH": "S"},
    {"IH": "IY", "Z": "S"},
    {"W": "V", "AE": "EH"},
    {"F": "P", "DH": "D"},
    {"P": "B", "CH": "SH"},
    # Those below shaped nothing.
    {"TH": "F", "L": "R"},
    {"TH": "T", "N": "L"},
    {"V": "F", "SH": "CH"},
    {"IY": "IH", "R": "L"},
    {"DH": "D", "Z": "S"},
    {"B": "P", "JH": "ZH"},
]


def swapping(voice: Synthesizer, text: str, swaps: dict[str, str]) -> Audio:
    pieces, spoken = text.split(), []
    for piece, one in zip(pieces, expect(pieces, lexicon()), strict=True):
        mark = piece[len(piece.rstrip(",.?!")) :]
        phones = in_a_sentence(one.ways[0], bool(mark), False)
        said = tuple(
            swaps.get(bare := phone.rstrip("012"), bare) + phone[len(bare) :] for phone in phones
        )
        spoken.append(symbols(said, voice.takes_british_symbols) + mark)
    return voice.speak_raw([f"[[. {' '.join(spoken)}]]"], 0.9).resampled()


def placed(app: App, voice: Synthesizer, swaps: dict[str, str]) -> list[str]:
    """The plan of a new person who always makes those swaps."""
    session = app.engine.open(app.engine.request({"mode": "placement"}))
    while isinstance(step := session.step(), Repeat):
        if not session.read_aloud(step.key, swapping(voice, step.text, swaps)):
            session.act(step.key, "skipped")
    return [one.name for one in app.reports.plan(session.profile).targets]


def placement(app: App) -> Figures:
    voices, found, blamed = [], [], 0
    for name in VOICES:
        install(model := Model("voice", name, app.settings.models), lambda *_: None)
        voices.append(Synthesizer(model.folder, app.settings.threads))
    for at, swaps in enumerate([*SWAPS, {}, {}]):
        plan = placed(app.afresh(profile=f"Reader {at}"), voices[at % len(voices)], swaps)
        print(swaps, plan, flush=True)
        found += [swaps.keys() <= {*plan[:3]}] * bool(swaps)
        blamed += len(plan) * (not swaps)
    return {
        f"Of {len(SWAPS)} readers: both swaps in the first three": sum(found),
        "Targets of two who swap none": blamed,
    }


def adverts(app: App) -> Figures:
    topics, right, refused = {one.name: one.topics for one in load_fields()}, [], []
    for row in read_rows(SAMPLES / "adverts.jsonl"):
        try:
            asked = app.engine.preview(
                app.engine.request({"mode": "interview", "job": row["text"]})
            )
        except TextError:
            asked = []
        if row["field"] is None:
            refused.append(not asked)
        elif row["field"] in topics:
            own = [
                one
                for one in asked
                if isinstance(one, dict)
                and (
                    one["topic"] in topics[row["field"]] or one["question"].startswith("The advert")
                )
            ]
            right.append(len(own) >= 4)
    return {
        "Adverts": len(right),
        "With four or more questions of that field or its duties": fmean(right),
        "Other texts refused": fmean(refused),
    }


def spoken_level(app: App, rows: list[Row]) -> Figures:
    """Each speaker's first chat turns as they were written down, and as Sayso hears a voice say them."""
    voices, shifts = list(readers(app.settings)), list[float]()
    for row in shuffled(rows):
        words = chat_of(row).split()[:WINDOW]
        if len(shifts) == _LEVELLED or not (written := level_of_text(" ".join(words)).level):
            continue
        messages = (" ".join(words[at : at + _MESSAGE]) for at in range(0, len(words), _MESSAGE))
        heard = map(app.listener.transcribe, map(voices[len(shifts) % len(voices)], messages))
        shifts.append(
            (level_of_text(" ".join(one.text for one in heard if one)).level or 0) - written
        )
    return {
        "Texts": len(shifts),
        "The level's shift when they are spoken": fmean(map(abs, shifts)),
        "The same, with its sign": fmean(shifts),
    }
