"""Downloads a Llama, SmolLM3 or Qwen2 model from Hugging Face and writes it as one GGUF file.

llama.cpp's own converter needs PyTorch and is not in conda-forge's package. This
one needs only NumPy, and knows only what scripts/dev-model serves.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - teaches NumPy the bfloat16 in which weights are published
import numpy as np
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from numpy.typing import NDArray
from safetensors import safe_open

Weights = NDArray[np.float32]
Quant = gguf.GGMLQuantizationType

ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3, "qwen2": gguf.MODEL_ARCH.QWEN2}
# llama.cpp has each tokenizer's splitting rules built in, under these names.
PRE_TOKENIZERS = {"SmolLM2-": "smollm", "SmolLM3-": "smaug-bpe", "Qwen2.5-": "qwen2"}


@dataclass(frozen=True)
class Config:
    """The part of config.json that shapes the network."""

    model_type: str
    hidden_size: int
    intermediate_size: int
    max_position_embeddings: int
    num_attention_heads: int
    num_hidden_layers: int
    num_key_value_heads: int
    rms_norm_eps: float
    rope_theta: float
    vocab_size: int

    @classmethod
    def read(cls, folder: Path) -> "Config":
        published = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        return cls(**{field.name: published[field.name] for field in fields(cls)})


def add_shape(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_theta)


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int, pre_tokenizer: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokens = [f"[PAD{index}]" for index in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def interleave_rotary_halves(weights: Weights, heads: int) -> Weights:
    """Transformers rotates the two halves of a Llama head; llama.cpp rotates adjacent rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def read_tensors(folder: Path, config: Config) -> Iterator[tuple[str, Weights]]:
    names = gguf.get_tensor_name_map(ARCHITECTURES[config.model_type], config.num_hidden_layers)
    rotated = {"attn_q": config.num_attention_heads, "attn_k": config.num_key_value_heads}
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, framework="np") as tensors:
            for key in tensors.keys():
                name = names.get_name(key, try_suffixes=(".weight", ".bias"))
                weights = tensors.get_tensor(key).astype(np.float32)
                if config.model_type != "qwen2" and (heads := rotated.get(name.split(".")[-2])):
                    weights = interleave_rotary_halves(weights, heads)
                yield name, weights


def storage_for(name: str, weights: Weights, wanted: Quant) -> Quant:
    if weights.ndim == 1:
        return Quant.F32
    # The layer that picks the next token suffers most from rounding.
    return Quant.Q8_0 if name in ("token_embd.weight", "output.weight") else wanted


def convert(folder: Path, output: Path, pre_tokenizer: str, wanted: Quant) -> None:
    config = Config.read(folder)
    unfinished = output.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, config.model_type)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{wanted.name}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_shape(writer, config)
    add_vocabulary(writer, folder, config.vocab_size, pre_tokenizer)
    for name, weights in read_tensors(folder, config):
        storage = storage_for(name, weights, wanted)
        writer.add_tensor(name, gguf.quantize(weights, storage), raw_dtype=storage)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a Hugging Face name, such as HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("output", type=Path)
    parser.add_argument("--quant", choices=["Q4_0", "Q8_0"], default="Q4_0")
    arguments = parser.parse_args()
    pre_tokenizer = next((name for family, name in PRE_TOKENIZERS.items() if family in arguments.model), None)
    if pre_tokenizer is None:
        sys.exit(f"{arguments.model} is no SmolLM2, SmolLM3 or Qwen2.5 model\nconvert it with llama.cpp's converter")
    try:
        folder = snapshot_download(arguments.model, allow_patterns=["config.json", "tokenizer*.json", "*.safetensors"])
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        sys.exit(f"cannot download {arguments.model}: {error}")
    convert(Path(folder), arguments.output, pre_tokenizer, Quant[arguments.quant])


if __name__ == "__main__":
    main()
