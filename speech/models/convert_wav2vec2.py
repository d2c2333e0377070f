"""Write wav2vec2-base as two int8 ONNX graphs, straight from its safetensors, without PyTorch.

The front is local in time, so it can be run a piece at a time. The rest sees the whole clip.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper
from safetensors.numpy import load_file

from speech.models.graph import CONTRIB, Graph

# Middle layers describe sounds; the last ones are already committed to a spelling.
KEPT_LAYERS = (3, 6, 9)


def _convolutions(graph: Graph, config: dict[str, Any]) -> str:
    """As matrix products, which onnxruntime does in int8 far faster than it convolves.

    One scale for a whole input would round the quiet sounds away.
    """
    signal = graph.gelu(graph.add("Gemm", "patches", "filters", "shifts"))
    for index in range(1, len(config["conv_stride"])):
        weight = graph.weights[f"feature_extractor.conv_layers.{index}.conv.weight"]
        width, stride = weight.shape[2], config["conv_stride"][index]
        taps = (
            graph.add(
                "Slice", signal, *np.array([[tap], [tap + 1 - width or 1 << 30], [0], [stride]])
            )
            for tap in range(width)
        )
        joined = graph.add("Concat", *taps, axis=1)
        flat = weight.swapaxes(1, 2).reshape(len(weight), -1)
        signal = graph.gelu(graph.product_in_blocks(joined, flat))
    signal = graph.norm(signal, "feature_projection.layer_norm")
    return graph.exact_linear(signal, "feature_projection.projection")


def _floats(name: str, *shape: int | str) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def _save_front(graph: Graph, config: dict[str, Any], destination: Path) -> None:
    """The first layer's filters are an input, as its normalisation scales them for each clip."""
    first = "feature_extractor.conv_layers.0"
    filters = graph.weights[f"{first}.conv.weight"][:, 0].T
    np.save(destination / "first.npy", np.vstack([filters, *graph.layer(f"{first}.layer_norm")]))
    inputs = [
        _floats("patches", "time", len(filters)),
        _floats("filters", *filters.shape),
        _floats("shifts", filters.shape[1]),
    ]
    graph.save(inputs, [_convolutions(graph, config)], destination, "front.onnx")


def _with_positions(graph: Graph, states: str, config: dict[str, Any]) -> str:
    gain, direction, bias = (
        graph.weights[f"encoder.pos_conv_embed.conv.{part}"]
        for part in ("weight_g", "weight_v", "bias")
    )
    kernel = gain * direction / np.sqrt(np.square(direction).sum(axis=(0, 1), keepdims=True))
    half = config["num_conv_pos_embeddings"] // 2
    groups = config["num_conv_pos_embedding_groups"]
    positions = graph.add(
        "Conv", graph.swap_axes(states), kernel, bias, group=groups, pads=[half, half - 1]
    )
    summed = graph.add("Add", states, graph.swap_axes(graph.gelu(positions)))
    return graph.norm(summed, "encoder.layer_norm")


def _transformer_layer(graph: Graph, states: str, name: str, heads: int) -> str:
    projections = [graph.linear(states, f"{name}.attention.{part}_proj") for part in "qkv"]
    attended = graph.add("MultiHeadAttention", *projections, num_heads=heads, domain=CONTRIB)
    attended = graph.linear(attended, f"{name}.attention.out_proj")
    states = graph.norm(graph.add("Add", states, attended), f"{name}.layer_norm")
    inner = graph.gelu(graph.linear(states, f"{name}.feed_forward.intermediate_dense"))
    fed = graph.linear(inner, f"{name}.feed_forward.output_dense")
    return graph.norm(graph.add("Add", states, fed), f"{name}.final_layer_norm")


def convert_wav2vec2(source: Path, destination: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    weights = load_file(source / "model.safetensors")
    _save_front(Graph(weights, "wav2vec2"), config, destination)
    graph = Graph(weights, "wav2vec2")
    layers = [_with_positions(graph, "features", config)]
    heads = config["num_attention_heads"]
    for index in range(config["num_hidden_layers"]):
        layers.append(_transformer_layer(graph, layers[-1], f"encoder.layers.{index}", heads))
    letters = graph.add("LogSoftmax", graph.exact_linear(layers[-1], "lm_head"), axis=-1)
    states = graph.add("Concat", *(layers[index] for index in KEPT_LAYERS), axis=-1)
    features = _floats("features", 1, "time", config["hidden_size"])
    graph.save([features], [letters, states], destination)
    shutil.copy(source / "vocab.json", destination)
