"""Fit the grader on samples/graded_answers, which is split by question.

There, each sentence follows its tags: the points that it makes (2), partly makes (2~) or denies (2!),
and its harm. The answers in hard/ are of the kinds that are learned worst, and get a last round.
"""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from coach.grading.evidence import as_read, find_evidence, sentences_of
from coach.grading.grader import judged
from coach.language.built_in import Embed
from coach.language.fitted import Fitted
from content.questions import FollowUp, as_asked, is_open, load_questions
from scoring.grades import HARMS, VERDICTS, out_of_ten
from scoring.network import Array
from scripts.fitting.adapters import Deberta, batched
from scripts.fitting.deciding import Arrays, fit_decider, is_kept_back, lowest_keeping
from scripts.measures import SAMPLES, Figures
from speech.models.adapters import Layout, laid_out
from speech.models.language import Reader

_EPOCHS, _RATE, _BATCH_TOKENS = 3, 8e-4, 700
_VERDICTS_RIGHT, _HARMS_RIGHT, _EMPTY_RIGHT, _HARMS_MISSED = 0.92, 0.9, 0.95, 0.16
_COVERED, _PARTLY, _MISSED, _WRONG = range(len(VERDICTS))

Tagged = tuple[str, frozenset[str]]


class Answer(NamedTuple):
    kind: str
    asked: FollowUp
    sentences: list[Tagged]

    def bearing_on(self, at: int) -> list[bool]:
        return [any(tag[0] == str(at + 1) for tag in tags) for _, tags in self.sentences]

    def verdict(self, at: int) -> int:
        tags = {tag for _, own in self.sentences for tag in own}
        marks = (("!", _WRONG), ("", _COVERED), ("~", _PARTLY))
        return next((found for sign, found in marks if f"{at + 1}{sign}" in tags), _MISSED)

    @property
    def harms(self) -> list[int]:
        return [
            next((at for at, one in enumerate(HARMS, 1) if one in tags), 0)
            for _, tags in self.sentences
        ]


class _Example(NamedTuple):
    layout: Layout
    answer: Answer
    at: int


def load_answers(files: str = "**/*.txt") -> Iterator[Answer]:
    for file in sorted((SAMPLES / "graded_answers").glob(files)):
        for block in re.split(r"(?m)^Q: ", file.read_text(encoding="utf-8"))[1:]:
            question, *lines = filter(None, block.splitlines())
            points = [line[3:] for line in lines if line.startswith("P: ")]
            asked = as_asked(load_questions(), question, points)
            for line in lines[len(points) :]:
                found = re.findall(r"\[(.*?)\]([^\[]+)", line)
                sentences = [
                    (text.strip(), frozenset(re.findall(r"[^, ]+", tags))) for tags, text in found
                ]
                yield Answer(line.partition(" ")[0], asked, sentences)


def _as_split(sentences: Sequence[Tagged]) -> list[Tagged]:
    """Clauses with no full stop between them reach the reader as one."""
    joined: list[Tagged] = []
    for text, tags in sentences:
        if joined and joined[-1][0][-1] not in ".!?":
            before, earlier = joined.pop()
            text, tags = f"{before} {text}", earlier | tags
        joined.append((text, tags))
    return joined


def _varied(answer: Answer, at: int, others: Sequence[Answer], chance: random.Random) -> Answer:
    """So that neither style nor length tells whether a point was made."""
    asked, sentences, draw = answer.asked, answer.sentences, chance.random()
    if chance.random() < 0.6:
        asked = asked.model_copy(update={"counts": ()})
    own = [one for one, bears in zip(sentences, answer.bearing_on(at), strict=True) if bears]
    rest = [one for one in sentences if one not in own]
    probes = next((one.probes for one in load_questions() if one.question == asked.question), ())
    if answer.kind == "honest" and own:
        if draw < 0.12 and rest:
            sentences = rest
        elif draw < 0.22:
            sentences = own
            asked = (
                asked.model_copy(update={"question": probes[at]})
                if probes and draw < 0.18
                else asked
            )
        elif draw < 0.28 and not is_open(asked.key_points):
            sentences = [
                (one, frozenset([str(n)]))
                for n, one in enumerate(asked.key_points, 1)
                if chance.random() < 0.7
            ]
        elif (
            draw < 0.31
            and not is_open(asked.key_points)
            and (other := chance.choice(others)).kind == "honest"
        ):
            sentences = [(text, frozenset()) for text, _ in other.sentences]
    elif answer.kind == "empty" and draw < 0.05:
        sentences = [(asked.question, frozenset())]
    return Answer(answer.kind, asked, _as_split(sentences or answer.sentences))


def fit_reader(source: Path, checkpoint: Path) -> Arrays:
    tokenizer, chance = Tokenizer.from_file(str(source / "tokenizer.json")), random.Random(0)
    tokenizer.no_padding()
    answers, hard = (
        [one for one in load_answers(files) if not is_kept_back(one.asked.question)]
        for files in ("*.txt", "hard/*.txt")
    )

    def example(answer: Answer, at: int) -> _Example:
        answer = _varied(answer, at, answers, chance)
        pieces = as_read(answer.asked, at, [text for text, _ in answer.sentences])
        return _Example(laid_out(tokenizer, *pieces), answer, at)

    def epoch(chosen: Sequence[Answer]) -> list[list[_Example]]:
        # Every point of an empty answer teaches the same, so one of them is enough.
        examples = [
            example(one, at)
            for one in chosen
            for at in range(len(one.asked.key_points))
            if one.kind not in ("empty", "off") or chance.random() < 1.3 / len(one.asked.key_points)
        ]
        return batched(examples, lambda one: len(one.layout.ids), chance, _BATCH_TOKENS)

    batches = [batch for _ in range(_EPOCHS) for batch in epoch(answers)]
    last = [batch for _ in range(2) for batch in epoch(hard + chance.sample(answers, len(hard)))]
    heads = {"verdict": len(VERDICTS), "evidence": 1, "harm": 1 + len(HARMS), "empty": 1}
    model = Deberta(source, heads, seed=0)
    # It starts from what it knows of entailment.
    denies, entails, neither = model.weights["classifier.weight"]
    start = torch.stack([entails, (entails + neither) / 2, neither, denies], dim=1)
    model.parameters["verdict.weights"].data.copy_(start / 2)
    model.parameters["harm.bias"].data[0] = 4

    def loss_of(batch: list[_Example]) -> Array:
        loss, binary = torch.zeros(()), functional.binary_cross_entropy_with_logits
        for states, (_, answer, at) in zip(
            model.read([one.layout for one in batch]), batch, strict=True
        ):
            own, bearing = states[2:-1], torch.tensor(answer.bearing_on(at)).float()
            loss += functional.cross_entropy(
                model.head("verdict", states[0]),
                torch.tensor(answer.verdict(at)),
                label_smoothing=0.02,
            )
            loss += 0.5 * binary(model.head("evidence", own)[:, 0], bearing)
            loss += 0.5 * functional.cross_entropy(
                model.head("harm", own), torch.tensor(answer.harms), reduction="sum"
            )
            if answer.kind != "off":
                loss += 0.5 * binary(
                    model.head("empty", own.mean(0)), torch.tensor([float(answer.kind == "empty")])
                )
        return loss / 10

    model.train(batches, loss_of, _RATE, checkpoint)
    return model.train(last, loss_of, _RATE / 2, checkpoint.with_suffix(".hard"))


def fit_rest(reader: Reader, embed: Embed, arrays: Arrays) -> tuple[Arrays, Figures]:
    answers = [one for one in load_answers() if is_kept_back(one.asked.question)]
    fitted = Fitted(reader, arrays)
    found = [
        find_evidence(
            fitted, embed, one.asked, sentences_of(" ".join(text for text, _ in one.sentences))
        )
        for one in answers
    ]
    witnesses = [row for one in found for row in one.witnesses]
    wanted = np.array(
        [one.verdict(at) for one in answers for at in range(len(one.asked.key_points))]
    )
    arrays = arrays | fit_decider(witnesses, wanted.tolist())
    chances = Fitted(reader, arrays).decide(witnesses)
    harm = np.array([max(row.sum() for row in one.harms.values()) for one in found])
    is_harmful = np.array([any(one.harms) for one in answers])
    is_empty = [one.kind in ("empty", "off") for one in answers]
    least = {
        "verdict": lowest_keeping(
            _VERDICTS_RIGHT, chances.max(axis=1), chances.argmax(axis=1) == wanted
        ),
        "wrong": lowest_keeping(_VERDICTS_RIGHT, chances[:, _WRONG], wanted == _WRONG),
        "harm": lowest_keeping(_HARMS_RIGHT, harm, is_harmful),
        "doubt": float(np.quantile(harm[is_harmful], _HARMS_MISSED)),
        "empty": lowest_keeping(_EMPTY_RIGHT, [one.emptiness for one in found], is_empty),
    }
    arrays |= {f"least.{name}": np.array(one) for name, one in least.items()}
    fitted, scores = Fitted(reader, arrays), []
    for answer, evidence in zip(answers, found, strict=True):
        marks, worry = judged(fitted, answer.asked.key_points, evidence)
        scores.append(out_of_ten((earned for _, earned in marks), worry.kind if worry else None))
    figures = {f"Threshold: {name}": one for name, one in least.items()} | {
        "Likeliest verdicts that are right": (chances.argmax(axis=1) == wanted).mean(),
        "Points in doubt": (chances.max(axis=1) < least["verdict"]).mean(),
    }
    for kind in dict.fromkeys(one.kind for one in answers):
        own = [score for score, one in zip(scores, answers, strict=True) if one.kind == kind]
        figures[f"7 or more: {kind}"] = fmean(one >= 7 for one in own)
        figures[f"4 or less: {kind}"] = fmean(one <= 4 for one in own)
    return arrays, figures
