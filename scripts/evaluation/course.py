"""Measure the placement and the job interviews."""

from statistics import fmean

from coach.app import App
from coach.core.dictionary import lexicon
from coach.core.errors import TextError
from coach.core.steps import Repeat
from content.fields import load_fields
from scoring.phonetics.expected import expect
from scripts.evaluation.synthesised import VOICES
from scripts.measures import SAMPLES, Figures, read_rows
from speech.audio import Audio
from speech.models.download import install
from speech.models.shelf import Model
from speech.pronunciation import in_a_sentence, symbols
from speech.voice import Synthesizer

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
