"""Write OpenAI's Whisper safetensors in CTranslate2's format, without PyTorch.

The result is int8, as it is run: to quantise it at each start takes seconds, and thrice the memory.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

_Weights = dict[str, np.ndarray]


def _fill_linear(spec: Any, weights: _Weights, *names: str) -> None:
    """Several names are fused into one layer. Whisper's key projection has no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    no_bias = np.zeros(len(matrices[0]), np.float16)
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(spec: Any, weights: _Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _fill_attention(spec: Any, weights: _Weights, name: str, *fused: str) -> None:
    for linear, parts in zip(spec.linear, fused, strict=False):
        _fill_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))
    _fill_linear(spec.linear[-1], weights, f"{name}.out_proj")
    _fill_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _fill_stack(spec: Any, weights: _Weights, side: str) -> None:
    spec.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _fill_norm(spec.layer_norm, weights, f"{side}.layer_norm")
    for index, layer in enumerate(spec.layer):
        name = f"{side}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", "qkv")
        if side == "decoder":
            _fill_attention(layer.attention, weights, f"{name}.encoder_attn", "q", "kv")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")


def _vocabulary(tokenizer_file: Path, size: int) -> list[str]:
    numbers = Tokenizer.from_file(str(tokenizer_file)).get_vocab()
    tokens: list[str] = sorted(numbers, key=numbers.__getitem__)[:size]
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]


def convert_whisper(source: Path, destination: Path) -> None:
    config, generation = (
        json.loads((source / name).read_text(encoding="utf-8"))
        for name in ("config.json", "generation_config.json")
    )
    with safe_open(source / "model.safetensors", "numpy") as tensors:
        weights = {
            name.removeprefix("model."): tensors.get_tensor(name).astype(np.float16)
            for name in tensors.keys()  # noqa: SIM118 (not a dict)
        }
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _fill_linear(spec.encoder.conv1, weights, "encoder.conv1")
    _fill_linear(spec.encoder.conv2, weights, "encoder.conv2")
    _fill_stack(spec.encoder, weights, "encoder")
    _fill_stack(spec.decoder, weights, "decoder")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    for convolution in (spec.encoder.conv1, spec.encoder.conv2):
        del convolution.weight_scale  # so that it is not quantised; some back ends run it in floats
    spec.validate()
    spec.optimize(quantization="int8_float16")
    spec.save(str(destination))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copy(source / name, destination)
