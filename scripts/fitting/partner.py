"""Fit what the partner understands.

samples/talks has lines of `step | message | kinds | moves`, and message_kinds.txt of
`question | message | kinds`. spoken_kinds.txt labels real learners' turns, by speaker and place.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from coach.language.built_in import Embed
from coach.language.fitted import Fitted
from coach.partner.script import KINDS, answers_to, open_moves
from coach.partner.understanding import Candidate, as_read, candidates, read
from content.scenarios import Move, Scenario, load_scenarios
from scoring.network import Array
from scripts.fitting.adapters import Deberta, batched
from scripts.fitting.deciding import STEPS, Arrays, fit_decider, is_kept_back, lowest_keeping
from scripts.measures import SAMPLES, Figures, read_rows
from speech.models.adapters import Layout, laid_out
from speech.models.language import Reader

_EPOCHS, _RATE, _BATCH_TOKENS = 3, 1e-3, 700
# The labelled lines are rich in near misses, so a real talk sees fewer wrong ticks than this allows.
_MOVES_RIGHT, _GOALS_RIGHT, _GOODBYES_RIGHT = 0.87, 0.89, 0.97


class Message(NamedTuple):
    asked: str
    text: str
    kinds: Sequence[str]  # none, if they are not known
    moves: Mapping[int, Move] = {}
    invited: Sequence[int] = ()
    made: Sequence[int] = ()


class _Example(NamedTuple):
    layout: Layout
    kinds: Sequence[str]
    made: list[float]


def _fields(file: Path, mark: str | None = "|") -> list[list[str]]:
    return [
        [one.strip() for one in line.split(mark)]
        for line in file.read_text(encoding="utf-8").splitlines()
        if line
    ]


def _at_step(
    scenario: Scenario,
    step: int | None,
    text: str,
    kinds: Sequence[str],
    made: Sequence[int],
    chance: random.Random,
) -> Message:
    script, asked = scenario.script, scenario.last_question
    if step is not None:
        lead = chance.choice(
            [
                "",
                "Okay. ",
                f"{script[step - 1].say} " if step and not script[step].interrupts else "",
            ]
        )
        asked = lead + chance.choice([script[step].ask, script[step].ask, script[step].simpler])
        asked = scenario.opening if step == 0 and chance.random() < 0.6 else asked
    return Message(asked, text, kinds, open_moves(script, step), answers_to(script, step), made)


def _labelled(data: Path, chance: random.Random) -> Iterator[Message]:
    for name, scenario in load_scenarios().items():
        places = {move.name: at for at, move in enumerate(scenario.script)}
        for step, text, kinds, moves in _fields(SAMPLES / "talks" / f"{name}.txt"):
            made = [places[one] for one in moves.split() if one != "-"]
            yield _at_step(scenario, places.get(step), text, kinds.split(), made, chance)
    for asked, text, kinds in _fields(SAMPLES / "message_kinds.txt"):
        yield Message(asked, text, kinds.split())
    turns = {
        str(row["speaker"]): row["turns"] for row in read_rows(data / "spoken/interviews.jsonl")
    }
    for speaker, place, *own in _fields(SAMPLES / "spoken_kinds.txt", None):
        before, turn = turns[speaker][int(place) - 1 : int(place) + 1]
        yield Message(before["text"], turn["text"], own)


def _from_the_scripts(chance: random.Random) -> Iterator[Message]:
    """Each move meets one of its own examples, which it then lacks."""
    for scenario in load_scenarios().values():
        script = scenario.script
        steps = [at for at, one in enumerate(script) if one.ask and not one.interrupts]
        for at, move in enumerate(script):
            own = next(
                (
                    step
                    for step, one in enumerate(script)
                    if one.ask and at in answers_to(script, step)
                ),
                None,
            )
            for text in chance.sample(move.heard, 2):
                step = chance.choice(steps) if own is None else own
                message = _at_step(scenario, step, text, (), [at], chance)
                lacking = move.model_copy(
                    update={"heard": tuple(one for one in move.heard if one != text)}
                )
                yield message._replace(moves={**message.moves, at: lacking})


def _varied(message: Message, chance: random.Random) -> Message:
    """As with a tutor, with a user's own script, and with a scenario that has only goals."""
    draw, moves = chance.random(), message.moves
    if draw < 0.08:
        moves = {at: one.model_copy(update={"means": ""}) for at, one in moves.items()}
    elif draw < 0.14:
        chosen = {at for at, one in moves.items() if one.goal is not None} | {*message.made}
        moves = {
            at: one.model_copy(update={"heard": (one.means,)})
            for at, one in moves.items()
            if at in chosen
        }
    return message._replace(moves=moves, invited=() if 0.08 <= draw < 0.2 else message.invited)


def _remembering(embed: Embed) -> Embed:
    one = cache(lambda text: embed([text])[0])
    return lambda texts: np.array([one(text) for text in texts])


def fit_reader(source: Path, checkpoint: Path, data: Path, embed: Embed) -> Arrays:
    tokenizer, chance = Tokenizer.from_file(str(source / "tokenizer.json")), random.Random(0)
    tokenizer.no_padding()
    embed = _remembering(embed)
    claims = [move.means for one in load_scenarios().values() for move in one.script]

    def example(message: Message) -> _Example:
        found = candidates(embed, message.moves, message.invited, message.text)
        made = [float(one.at in message.made) for one in found]
        found = found or [
            Candidate(0, one, []) for one in chance.sample(claims, chance.randint(1, 4))
        ]
        return _Example(
            laid_out(tokenizer, *as_read(message.asked, message.text, found)), message.kinds, made
        )

    batches = []
    for _ in range(_EPOCHS):
        messages = [one for one in _labelled(data, chance) if not is_kept_back(one.text)]
        examples = [
            example(_varied(one, chance)) for one in (*messages, *_from_the_scripts(chance))
        ]
        batches += batched(examples, lambda one: len(one.layout.ids), chance, _BATCH_TOKENS)
    model = Deberta(source, {"kinds": len(KINDS), "said": len(KINDS), "made": 1}, seed=0)
    model.parameters["kinds.bias"].data -= 2.5
    model.parameters["made.bias"].data -= 1.5

    def loss_of(batch: list[_Example]) -> Array:
        loss, binary = torch.zeros(()), functional.binary_cross_entropy_with_logits
        for states, (_, kinds, made) in zip(
            model.read([one.layout for one in batch]), batch, strict=True
        ):
            if kinds:
                logits = model.head("kinds", states[0]) + model.head("said", states[2])
                loss += binary(
                    logits, torch.tensor([float(one in kinds) for one in KINDS]), reduction="sum"
                )
            if made:
                loss += binary(
                    model.head("made", states[3:])[:, 0], torch.tensor(made), reduction="sum"
                )
        return loss / 20

    return model.train(batches, loss_of, _RATE, checkpoint)


def _best_balance(chances: Array, are_so: Array) -> tuple[float, float]:
    """The best F1 and its threshold, which is drawn towards the middle, as some kinds are rare."""
    scores = [
        2 * (are_so & (chances >= n)).sum() / (are_so.sum() + (chances >= n).sum()) for n in STEPS
    ]
    return max(scores), (STEPS[np.argmax(scores)] + 0.5) / 2


def fit_rest(reader: Reader, embed: Embed, arrays: Arrays, data: Path) -> tuple[Arrays, Figures]:
    chance, fitted, embed = random.Random(1), Fitted(reader, arrays), _remembering(embed)
    messages = [one for one in _labelled(data, chance) if is_kept_back(one.text)]
    messages += [_varied(one, chance) for one in messages if one.moves]
    kinds, witnesses, made, goals = [], [], [], []
    for one in messages:
        found = candidates(embed, one.moves, one.invited, one.text) or [
            Candidate(0, "Say hello.", [0])
        ]
        own, rows = read(fitted, one.asked, one.text, found)
        kinds.append(own)
        if one.moves:
            witnesses += rows
            made += [each.at in one.made for each in found]
            goals += [one.moves[each.at].goal is not None for each in found]
    arrays = arrays | fit_decider(witnesses, made)
    chances, are_made = Fitted(reader, arrays).decide(witnesses)[:, 1], np.array(made)
    least, figures = {"move": lowest_keeping(_MOVES_RIGHT, chances, are_made)}, {}
    least["goal"] = max(
        least["move"], lowest_keeping(_GOALS_RIGHT, chances[goals], are_made[goals])
    )
    for kind, column in zip(KINDS, np.transpose(kinds), strict=True):
        are_so = np.array([kind in one.kinds for one in messages])
        figures[f"F1: {kind}"], least[kind] = _best_balance(column, are_so)
        if kind == "goodbye":  # a wrong one cannot be taken back
            least[kind] = max(least[kind], lowest_keeping(_GOODBYES_RIGHT, column, are_so))
    total = sum(len(one.made) for one in messages)
    figures |= {f"Threshold: {name}": least[name] for name in ("move", "goal", "goodbye")} | {
        "Moves among the candidates": are_made.sum() / total,
        "Moves found": (are_made & (chances >= least["move"])).sum() / total,
        "Goals found, of the candidates": (chances[are_made & goals] >= least["goal"]).mean(),
    }
    return arrays | {f"least.{name}": np.array(one) for name, one in least.items()}, figures
