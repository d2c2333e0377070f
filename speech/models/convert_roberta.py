"""Write RoBERTa as an int8 ONNX graph."""

import json
import shutil
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from speech.models.adapters import IN_ROBERTA
from speech.models.graph import CONTRIB, Graph

_SENSE_LAYER = 7  # where a word's sense shows best


def _embedded(graph: Graph) -> str:
    words, places, kinds = (
        graph.weights[f"embeddings.{name}_embeddings.weight"]
        for name in ("word", "position", "token_type")
    )
    looked_up = graph.add("Gather", words.astype(np.float16), "ids")
    summed = graph.add(
        "Add",
        graph.add("Cast", looked_up, to=TensorProto.FLOAT),
        graph.add("Gather", places[2:] + kinds[0], "positions"),  # the first two are for padding
    )
    return graph.norm(summed, "embeddings.LayerNorm")


def _layer(graph: Graph, states: str, name: str, heads: int) -> str:
    parts = [
        graph.linear(states, f"{name}.attention.self.{one}") for one in ("query", "key", "value")
    ]
    attended = graph.add("MultiHeadAttention", *parts, num_heads=heads, domain=CONTRIB)
    return graph.rest_of_bert_layer(states, attended, name)


def _head(graph: Graph, states: str) -> str:
    graph.weights["lm_head.weight"] = graph.weights["embeddings.word_embeddings.weight"]
    inner = graph.gelu(graph.exact_linear(states, "lm_head.dense"))
    return graph.linear(graph.norm(inner, "lm_head.layer_norm"), "lm_head")


def convert_roberta(source: Path, destination: Path) -> None:
    """The graph gives log-probabilities for the tokens at (row, place) in `asked`, and two layers' states.

    Its adapters are inputs, so one graph serves every job, and a refit needs no new download.
    """
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    graph = Graph(load_file(source / "model.safetensors"), "roberta")
    graph.adapted = IN_ROBERTA
    layers = [_embedded(graph)]
    for index in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{index}"
        layers.append(_layer(graph, layers[-1], name, config["num_attention_heads"]))
    asked = graph.add("GatherND", layers[-1], "asked")
    chances = graph.add("LogSoftmax", _head(graph, asked), axis=-1)
    shapes: dict[str, list[str | int]] = {
        "ids": ["rows", "tokens"],
        "positions": ["tokens"],
        "asked": ["rows", 2],
    }
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, shape)
        for name, shape in shapes.items()
    ]
    graph.save(inputs, [chances, layers[_SENSE_LAYER], layers[-1]], destination)
    for name in ("tokenizer.json", "config.json"):
        shutil.copy(source / name, destination)
