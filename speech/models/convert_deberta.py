"""Write DeBERTa-v3 as an int8 ONNX graph, whose adapters are inputs."""

import json
import shutil
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from speech.models.adapters import IN_DEBERTA, SPAN
from speech.models.graph import CONTRIB, Graph


def _embedded(graph: Graph) -> str:
    """In eight bits, as the vocabulary is three quarters of the model."""
    words = graph.weights["embeddings.word_embeddings.weight"]
    scale = np.maximum(np.abs(words).max(axis=1, keepdims=True), 1e-8) / np.float32(127)
    rounded = graph.add("Gather", np.rint(words / scale).astype(np.int8), "ids")
    looked_up = graph.add(
        "Mul", graph.add("Cast", rounded, to=TensorProto.FLOAT), graph.add("Gather", scale, "ids")
    )
    return graph.norm(looked_up, "embeddings.LayerNorm")


def _distance_embeddings(graph: Graph) -> np.ndarray:
    table = graph.weights["encoder.rel_embeddings.weight"][SPAN : 3 * SPAN]
    gain, bias = graph.layer("encoder.LayerNorm")
    centred = table - table.mean(axis=1, keepdims=True)
    normed: np.ndarray = centred / np.sqrt(centred.var(axis=1, keepdims=True) + 1e-7) * gain + bias
    return normed


def _attention(graph: Graph, states: str, name: str, heads: int) -> str:
    query, key, value = (
        graph.linear(states, f"{name}.{one}_proj") for one in ("query", "key", "value")
    )
    distances = _distance_embeddings(graph)
    scale = (3 * distances.shape[1] / heads) ** -0.5

    def by_distance(content: str, projection: str, picks: str) -> str:
        weight, bias = graph.layer(f"{name}.{projection}_proj")
        table = (distances @ weight.T + bias).reshape(2 * SPAN, heads, -1).transpose(1, 2, 0)
        split = graph.add("Reshape", content, np.array([0, 0, heads, -1], np.int64))
        scores = graph.add(
            "MatMul", graph.add("Transpose", split, perm=[0, 2, 1, 3]), table * np.float32(scale)
        )
        return graph.add("GatherElements", scores, picks, axis=3)

    swapped = graph.add("Transpose", "distances", perm=[0, 1, 3, 2])
    bias = graph.add(
        "Add",
        by_distance(query, "key", "distances"),
        graph.add("Transpose", by_distance(key, "query", swapped), perm=[0, 1, 3, 2]),
    )
    inputs = (query, key, value, "", "", bias)
    return graph.add("MultiHeadAttention", *inputs, num_heads=heads, scale=scale, domain=CONTRIB)


def convert_deberta(source: Path, destination: Path) -> None:
    """The graph takes `distances` once for each head. It gives the pooled state, and each token's."""
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    graph = Graph(load_file(source / "model.safetensors"), "deberta")
    graph.adapted = IN_DEBERTA
    states, heads = _embedded(graph), config["num_attention_heads"]
    for name in (f"encoder.layer.{index}" for index in range(config["num_hidden_layers"])):
        attended = _attention(graph, states, f"{name}.attention.self", heads)
        states = graph.rest_of_bert_layer(states, attended, name)
    first = graph.add("Gather", states, np.array(0, np.int64), axis=1)
    pooled = graph.gelu(graph.exact_linear(first, "pooler.dense"))
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"]),
        helper.make_tensor_value_info(
            "distances", TensorProto.INT64, [1, heads, "tokens", "tokens"]
        ),
    ]
    graph.save(inputs, [pooled, states], destination)
    for name in ("tokenizer.json", "config.json"):
        shutil.copy(source / name, destination)
