"""Write wav2vec2-base as an int8 ONNX graph, straight from its safetensors, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from speech.models.graph import CONTRIB, Graph

# Middle layers describe sounds; the last ones are already committed to a spelling.
KEPT_LAYERS = (3, 6, 9)


def _features(graph: Graph, config: dict[str, Any]) -> str:
    signal = "samples"
    for index, stride in enumerate(config["conv_stride"]):
        name = f"feature_extractor.conv_layers.{index}"
        signal = graph.add("Conv", signal, graph.weights[f"{name}.conv.weight"], strides=[stride])
        if index == 0:
            signal = graph.add("InstanceNormalization", signal, *graph.layer(f"{name}.layer_norm"))
        signal = graph.gelu(signal)
    signal = graph.norm(graph.swap_axes(signal), "feature_projection.layer_norm")
    return graph.exact_linear(signal, "feature_projection.projection")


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
    graph = Graph(load_file(source / "model.safetensors"), "wav2vec2")
    layers = [_with_positions(graph, _features(graph, config), config)]
    heads = config["num_attention_heads"]
    for index in range(config["num_hidden_layers"]):
        layers.append(_transformer_layer(graph, layers[-1], f"encoder.layers.{index}", heads))
    letters = graph.add("LogSoftmax", graph.exact_linear(layers[-1], "lm_head"), axis=-1)
    states = graph.add("Concat", *(layers[index] for index in KEPT_LAYERS), axis=-1)
    samples = helper.make_tensor_value_info("samples", TensorProto.FLOAT, [1, 1, "time"])
    graph.save([samples], [letters, states], destination)
    shutil.copy(source / "vocab.json", destination)
