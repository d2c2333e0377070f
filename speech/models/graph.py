"""Build an int8 ONNX graph from a transformer's safetensors, without PyTorch."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

CONTRIB = "com.microsoft"
_BLOCK = 256


class Graph:
    def __init__(self, weights: dict[str, np.ndarray], name: str) -> None:
        self.weights = {key.removeprefix(f"{name}."): value for key, value in weights.items()}
        self._name = name
        self.adapted: Collection[str] = ()  # each takes two more inputs, NAME.down and NAME.up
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

    def product(self, source: str, weight: np.ndarray, *bias: np.ndarray) -> str:
        """In int8. `weight` has a row for each output."""
        # Seven bits, because AVX2's 8-bit multiply saturates on the full range.
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / np.float32(63)
        rounded = np.rint(weight.T / scale).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", source, rounded, scale, "", *bias, domain=CONTRIB)

    def product_in_blocks(self, source: str, weight: np.ndarray) -> str:
        """Slower, but each few inputs of each row get a scale of their own, and weights eight bits."""
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-8) / np.float32(127)
        rounded = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape = {"N": weight.shape[0], "K": weight.shape[1], "block_size": _BLOCK}
        return self.add(
            "MatMulNBits",
            source,
            rounded,
            scales,
            bits=8,
            accuracy_level=4,
            domain=CONTRIB,
            **shape,
        )

    def linear(self, source: str, name: str) -> str:
        return self._with_adapter(self.product(source, *self.layer(name)), source, name)

    def linear_with_outliers(self, source: str, name: str) -> str:
        """Each token gets a scale of its own, as one token's huge values would round the rest away."""
        peak = self.add("ReduceMax", self.add("Abs", source), axes=[-1])
        unbiased = self.product(self.add("Div", source, peak), self.layer(name)[0])
        result = self.add("Add", self.add("Mul", unbiased, peak), self.layer(name)[1])
        return self._with_adapter(result, source, name)

    def _with_adapter(self, result: str, source: str, name: str) -> str:
        if name not in self.adapted:
            return result
        narrow = self.add("MatMul", source, f"{name}.down")
        return self.add("Add", result, self.add("MatMul", narrow, f"{name}.up"))

    def exact_linear(self, source: str, name: str) -> str:
        weight, bias = self.layer(name)
        return self.add("Add", self.add("MatMul", source, weight.T), bias)

    def norm(self, source: str, name: str) -> str:
        return self.add("LayerNormalization", source, *self.layer(name), epsilon=1e-5)

    def gelu(self, source: str) -> str:
        return self.add("Gelu", source, domain=CONTRIB)

    def rest_of_bert_layer(self, states: str, attended: str, name: str) -> str:
        attended = self.linear(attended, f"{name}.attention.output.dense")
        states = self.norm(self.add("Add", states, attended), f"{name}.attention.output.LayerNorm")
        inner = self.gelu(self.linear(states, f"{name}.intermediate.dense"))
        fed = self.linear_with_outliers(inner, f"{name}.output.dense")
        return self.norm(self.add("Add", states, fed), f"{name}.output.LayerNorm")

    def swap_axes(self, source: str) -> str:
        return self.add("Transpose", source, perm=[0, 2, 1])

    def save(
        self,
        inputs: list[onnx.ValueInfoProto],
        outputs: list[str],
        destination: Path,
        file: str = "model.onnx",
    ) -> None:
        for name in self.adapted:
            height, width = self.layer(name)[0].shape
            inputs = [
                *inputs,
                helper.make_tensor_value_info(f"{name}.down", TensorProto.FLOAT, [width, "rank"]),
                helper.make_tensor_value_info(f"{name}.up", TensorProto.FLOAT, ["rank", height]),
            ]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        model = helper.make_model(
            helper.make_graph(self.nodes, self._name, inputs, results, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)],
            ir_version=8,
        )
        onnx.save(model, destination / file)
