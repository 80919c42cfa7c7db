"""From a model's published weights to one quantised GGUF file, with numpy alone."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quantisation
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from bot.model.embedded.runtime import Progress, Unavailable
from bot.model.embedded.weights import Report, cores
from store.engine.tables import Json

# For each architecture, llama.cpp's name for the way in which its tokenizer splits text.
SPLITTING_RULES = {"smollm3": "smaug-bpe", "granite": "refact", "llama": "smollm"}
ROWS_AT_ONCE = 256  # Few enough to stay in the processor's cache.
_STORED_AS = {"BF16": np.uint16, "F16": np.float16, "F32": np.float32}


def to_gguf(folder: Path, out: Path, report: Report) -> None:
    try:
        _write(folder, out, report)
    except (FileNotFoundError, KeyError, ValueError) as error:
        out.unlink(missing_ok=True)
        raise Unavailable(
            f"The model in {folder} is incomplete or damaged ({type(error).__name__}: {error})."
            " It needs config.json, tokenizer.json and its safetensors: fetch them again."
        ) from None


def _write(folder: Path, out: Path, report: Report) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] not in SPLITTING_RULES or config.get("rope_scaling"):
        raise Unavailable(
            "Only SmolLM2, SmolLM3 and Granite 3 can be converted:"
            " for another model, set SIMSAR_EMBEDDED_MODEL to a GGUF file."
        )
    tensors = {
        name: tensor
        for file in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(file).tensors.items()
    }
    if "model.norm.weight" not in tensors:
        raise KeyError("model.norm.weight")
    writer = gguf.GGUFWriter(out, config["model_type"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
    gguf_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in tensors.items():
        kind = _quantisation(name, tensor)
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
        gguf_name = gguf_names.get_name(name, (".weight", ".bias"))
        if not gguf_name:
            raise KeyError(name)
        writer.add_tensor_info(gguf_name, shape, np.dtype(np.uint8), int(np.prod(shape)), kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    with ThreadPoolExecutor(cores()) as pool:
        for done, (name, tensor) in enumerate(tensors.items(), 1):
            writer.write_tensor_data(_converted(name, tensor, config, pool.map))
            report(Progress("Converting", done, len(tensors)))
    writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    if config["model_type"] == "granite":
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    texts = [f"[PAD{number}]" for number in range(config["vocab_size"])]
    kinds = [gguf.TokenType.UNUSED] * len(texts)
    for text, number in tokenizer["model"]["vocab"].items():
        texts[number], kinds[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        texts[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(SPLITTING_RULES[config["model_type"]])
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges(
        [each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]]
    )
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _quantisation(name: str, tensor: LocalTensor) -> Quantisation:
    if len(tensor.shape) == 1:
        return Quantisation.F32
    return Quantisation.Q8_0 if "embed_tokens" in name else Quantisation.Q4_0


def _converted(name: str, tensor: LocalTensor, config: Json, in_parallel: Callable[..., Any]) -> NDArray[Any]:
    stored: NDArray[Any] = tensor.mmap_bytes().view(_STORED_AS[tensor.dtype]).reshape(tensor.shape)
    if "q_proj" in name:
        stored = _interleaved(stored, config["num_attention_heads"])
    elif "k_proj" in name:
        stored = _interleaved(stored, config["num_key_value_heads"])
    quantise = partial(_quantised, _quantisation(name, tensor))
    if stored.ndim == 1:
        return quantise(stored)
    pieces = (stored[start : start + ROWS_AT_ONCE] for start in range(0, len(stored), ROWS_AT_ONCE))
    return np.concatenate(list(in_parallel(quantise, pieces)))


def _interleaved(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """Hugging Face keeps the two halves of each head's rotary pairs apart, and llama.cpp side by side."""
    halves = rows.reshape(heads, 2, len(rows) // heads // 2, -1)
    return halves.swapaxes(1, 2).reshape(rows.shape)


def _quantised(kind: Quantisation, stored: NDArray[Any]) -> NDArray[Any]:
    if stored.dtype == np.uint16:  # A bfloat16 is the upper half of a float32.
        stored = (stored.astype(np.uint32) << 16).view(np.float32)
    return gguf.quants.quantize(np.asarray(stored, np.float32), kind)
