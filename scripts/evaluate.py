"""Measure the marks against people's, beside --classic: python -m scripts.evaluate DATA_FOLDER"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from rapidfuzz.distance import Levenshtein
from rich.progress import track

from coach.app import App
from coach.audio.listener import Listener
from coach.core.dictionary import lexicon
from coach.core.settings import Settings, load_settings
from coach.terminal.screen import errors
from scoring.result import Score, WordResult
from scoring.text.idioms import contains_idiom
from scoring.text.normalize import bare
from scripts.fitting.synthetic import VOICES
from scripts.measures import Row, correlation, flag_figures, print_table, read_rows, shuffled
from speech.audio import Audio
from speech.decode import decode_file
from speech.download import install
from speech.models import Model
from speech.voice import Synthesizer

Scorer = Callable[[Audio, str], Score | None]


def score_with(listener: Listener, classic: bool, audio: Audio, text: str) -> Score | None:
    heard = listener.score(audio, text, classic)
    return heard[0] if heard else None


def _scored(score: Scorer, rows: list[Row], name: str) -> list[tuple[Row, Score]]:
    """A recording that wrongly gets "no speech" counts as 0, with every word missing."""
    pairs = []
    for row in track(rows, name, console=errors):
        words = [
            WordResult(text=piece, problem="missing", score=0) for piece in row["text"].split()
        ]
        nothing = Score(
            method="classic", heard="", accuracy=0, clarity=0, combined=0, fluency=0, words=words
        )
        pairs.append((row, score(decode_file(Path(row["audio"])), row["text"]) or nothing))
    return pairs


def _overall(score: Score) -> float:
    return score.combined if score.pronunciation is None else score.pronunciation


def _word_value(word: WordResult) -> float:
    if word.score is not None:
        return word.score
    return 0 if word.problem in ("missing", "substituted") else 100 * (word.confidence or 0)


def _flag_rate(scores: Iterable[Score]) -> float:
    return fmean(word.problem is not None for score in scores for word in score.words)


def learners(score: Scorer, rows: list[Row]) -> dict[str, float]:
    pairs = _scored(score, rows, "learners")
    totals = [row["total"] for row, _ in pairs]
    marks = [word["accuracy"] for row, _ in pairs for word in row["words"]]
    words = [word for _, result in pairs for word in result.words]
    figures = {
        "Learner recordings": len(pairs),
        "Sentence correlation": correlation([_overall(result) for _, result in pairs], totals),
        "Sentence correlation of combined": correlation(
            [result.combined for _, result in pairs], totals
        ),
        "Word correlation": correlation(list(map(_word_value, words)), marks),
        **flag_figures([word.problem is not None for word in words], marks),
    }
    if any(result.fluency for _, result in pairs):
        fluencies = [result.fluency or 0 for _, result in pairs]
        figures["Fluency correlation"] = correlation(
            fluencies, [row["fluency"] for row, _ in pairs]
        )
    return figures


def natives(score: Scorer, sentences: list[Row], paragraphs: list[Row]) -> dict[str, float]:
    read = _scored(score, paragraphs, "accents")
    native = [result for row, result in read if row["first_language"] == "english"]
    others = [result for row, result in read if row["first_language"] != "english"]
    return {
        "Native words flagged (natives)": _flag_rate(
            result for _, result in _scored(score, sentences, "natives")
        ),
        "Native words flagged (accents)": _flag_rate(native),
        "A native outscores another reader": fmean(
            _overall(a) > _overall(b) for a in native for b in others
        ),
    }


def _changed_phone(target: str, spoken: str) -> str | None:
    wanted, said = (lexicon().pronunciations(bare(word).lower())[0] for word in (target, spoken))
    edits = [edit for edit in Levenshtein.editops(wanted, said) if edit.tag != "insert"]
    return wanted[edits[0].src_pos] if edits else None


def slips(score: Scorer, rows: list[Row], settings: Settings, voices: int) -> dict[str, float]:
    caught, named, right = [], [], []
    for name in VOICES[:voices]:
        install(model := Model("voice", name, settings.models), lambda *_: None)
        voice = Synthesizer(model.folder, settings.threads)
        for row in track(rows, name, console=errors):
            good, bad = (
                score(voice.speak_unmended(row[key], 1).resampled(), row["text"])
                for key in ("text", "spoken")
            )
            assert good and bad
            at = [bare(piece) for piece in row["text"].split()].index(row["word"])
            right.append(good)
            caught.append(bad.words[at].problem is not None)
            if slip := bad.words[at].slip:
                named.append(slip.phone == _changed_phone(row["word"], row["spoken"].split()[at]))
    figures = {
        "Slips caught": fmean(caught),
        "Words flagged in the right readings": _flag_rate(right),
    }
    if named:
        figures["Caught slips with the right sound named"] = sum(named) / sum(caught)
        figures["Caught slips with a wrong sound named"] = (len(named) - sum(named)) / sum(caught)
    return figures


def idioms(rows: list[Row]) -> dict[str, float]:
    others = shuffled([row["idiom"] for row in rows])
    return {
        "Idioms found": fmean(contains_idiom(row["text"], row["idiom"]) for row in rows),
        "Idioms found when shuffled": fmean(
            map(contains_idiom, [row["text"] for row in rows], others)
        ),
    }


def measure(score: Scorer, data: Path, settings: Settings, share: float) -> dict[str, float]:
    def rows(name: str) -> list[Row]:
        every = read_rows(data / name)
        return shuffled(every)[: round(share * len(every))]

    noise = read_rows(data / "noise/clips.jsonl")
    return {
        **learners(score, rows("learners/dev.jsonl")),
        **natives(score, rows("natives/sentences.jsonl"), rows("accents/paragraph.jsonl")),
        **slips(
            score, read_rows(data / "slips.jsonl"), settings, max(1, round(share * len(VOICES)))
        ),
        "Noise clips scored": sum(
            score(decode_file(Path(row["audio"])), row["text"]) is not None for row in noise
        ),
    }


def main(
    data: Path,
    classic_share: Annotated[
        float,
        typer.Option(
            min=0.1, max=1, help="The slow classic method gets this seeded share of each set."
        ),
    ] = 1.0,
) -> None:
    settings = load_settings()
    listener = App(settings).listener
    columns = {
        "Default": measure(partial(score_with, listener, False), data, settings, 1),
        "Classic": measure(partial(score_with, listener, True), data, settings, classic_share),
    }
    print_table(columns)
    print_table({"Matcher": idioms(read_rows(data / "idioms/uses.jsonl"))})


if __name__ == "__main__":
    typer.run(main)
