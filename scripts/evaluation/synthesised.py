"""The marks on known errors, in Piper voices that the fit never heard."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from coach.core.dictionary import lexicon
from coach.core.settings import Settings
from scoring.result import Score
from scoring.text.normalize import bare
from scripts.evaluation import Scorer, flag_rate
from scripts.measures import Figures, Row
from speech.audio import Audio
from speech.models.download import install
from speech.models.shelf import Model
from speech.voice import Synthesizer

VOICES = ("en_US-norman-medium", "en_US-bryce-medium")


def readers(settings: Settings) -> Iterator[Callable[[str], Audio]]:
    for name in VOICES:
        install(model := Model("voice", name, settings.models), lambda *_: None)
        yield partial(plainly, Synthesizer(model.folder, settings.threads))


def plainly(voice: Synthesizer, text: str) -> Audio:
    return voice.speak_raw([text], 1).resampled()


def is_right(row: Row, result: Score) -> bool:
    marked = [word.word for word in result.words if word.problem]
    return row["word"] in marked if row["word"] else not marked and result.accuracy == 100


def cases(score: Scorer, rows: list[Row], settings: Settings) -> Figures:
    by_kind = defaultdict(list)
    for say in readers(settings):
        for row in rows:
            by_kind[row["kind"]].append(is_right(row, score(say(row["spoken"]), row["text"])))
    everything = [right for results in by_kind.values() for right in results]
    return {"Cases right": fmean(everything)} | {
        f"Of those: {kind}": fmean(results) for kind, results in by_kind.items()
    }


def _changed_phone(target: str, spoken: str) -> str | None:
    wanted, said = (lexicon().pronunciations(bare(word).lower())[0] for word in (target, spoken))
    edits = [edit for edit in Levenshtein.editops(wanted, said) if edit.tag != "insert"]
    return wanted[edits[0].src_pos] if edits else None


def slips(score: Scorer, rows: list[Row], settings: Settings) -> Figures:
    caught, named, right = [], [], []
    for say in readers(settings):
        for row in rows:
            good, bad = (score(say(row[key]), row["text"]) for key in ("text", "spoken"))
            at = [bare(piece) for piece in row["text"].split()].index(row["word"])
            right.append(good)
            caught.append(bad.words[at].problem is not None)
            if slip := bad.words[at].slip:
                named.append(slip.phone == _changed_phone(row["word"], row["spoken"].split()[at]))
    return {
        "Slips caught": fmean(caught),
        "Words flagged in the right readings": flag_rate(right),
        "Caught slips with the right sound named": sum(named) / sum(caught),
        "Caught slips with a wrong sound named": named.count(False) / sum(caught),
    }
