"""Write wav2vec2-base as an int8 ONNX graph, straight from its safetensors, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

# Middle layers describe sounds; the last ones are already committed to a spelling.
KEPT_LAYERS = (3, 6, 9)
_CONTRIB = "com.microsoft"


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = {name.removeprefix("wav2vec2."): value for name, value in weights.items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def linear(self, source: str, name: str) -> str:
        weight, bias = self.layer(name)
        # Seven bits, because AVX2's 8-bit multiply saturates on the full range.
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / np.float32(63)
        quantised = np.rint(weight.T / scale).astype(np.int8)
        return self.add(
            "DynamicQuantizeMatMul", source, quantised, scale, "", bias, domain=_CONTRIB
        )

    def exact_linear(self, source: str, name: str) -> str:
        weight, bias = self.layer(name)
        return self.add("Add", self.add("MatMul", source, weight.T), bias)

    def norm(self, source: str, name: str) -> str:
        return self.add("LayerNormalization", source, *self.layer(name), epsilon=1e-5)

    def gelu(self, source: str) -> str:
        return self.add("Gelu", source, domain=_CONTRIB)

    def swap_axes(self, source: str) -> str:
        return self.add("Transpose", source, perm=[0, 2, 1])


def _features(graph: _Graph, config: dict[str, Any]) -> str:
    signal = "samples"
    for index, stride in enumerate(config["conv_stride"]):
        name = f"feature_extractor.conv_layers.{index}"
        signal = graph.add("Conv", signal, graph.weights[f"{name}.conv.weight"], strides=[stride])
        if index == 0:
            signal = graph.add("InstanceNormalization", signal, *graph.layer(f"{name}.layer_norm"))
        signal = graph.gelu(signal)
    signal = graph.norm(graph.swap_axes(signal), "feature_projection.layer_norm")
    return graph.exact_linear(signal, "feature_projection.projection")


def _with_positions(graph: _Graph, states: str, config: dict[str, Any]) -> str:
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


def _transformer_layer(graph: _Graph, states: str, name: str, heads: int) -> str:
    projections = [graph.linear(states, f"{name}.attention.{part}_proj") for part in "qkv"]
    attended = graph.add("MultiHeadAttention", *projections, num_heads=heads, domain=_CONTRIB)
    attended = graph.linear(attended, f"{name}.attention.out_proj")
    states = graph.norm(graph.add("Add", states, attended), f"{name}.layer_norm")
    inner = graph.gelu(graph.linear(states, f"{name}.feed_forward.intermediate_dense"))
    fed = graph.linear(inner, f"{name}.feed_forward.output_dense")
    return graph.norm(graph.add("Add", states, fed), f"{name}.final_layer_norm")


def convert_wav2vec2(source: Path, destination: Path) -> None:
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    graph = _Graph(load_file(source / "model.safetensors"))
    layers = [_with_positions(graph, _features(graph, config), config)]
    heads = config["num_attention_heads"]
    for index in range(config["num_hidden_layers"]):
        layers.append(_transformer_layer(graph, layers[-1], f"encoder.layers.{index}", heads))
    letters = graph.add("LogSoftmax", graph.exact_linear(layers[-1], "lm_head"), axis=-1)
    states = graph.add("Concat", *(layers[index] for index in KEPT_LAYERS), axis=-1)
    samples = helper.make_tensor_value_info("samples", TensorProto.FLOAT, [1, 1, "time"])
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (letters, states)
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "wav2vec2", [samples], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=8,
    )
    onnx.save(model, destination / "model.onnx")
    shutil.copy(source / "vocab.json", destination)
