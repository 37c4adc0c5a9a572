"""Continues a text greedily with distilgpt2, whose weights lie quantised on the device.

It needs: pip install gguf huggingface_hub safetensors 'tokenizers>=1'
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import honeblas
import numpy as np
import pyopencl as cl
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from pyopencl.array import Array, empty, empty_like, to_device
from pyopencl.tools import ImmediateAllocator, MemoryPool
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer

MODEL = "distilbert/distilgpt2"
FILES = ["config.json", "tokenizer.json", "model.safetensors"]
GROUP = 64  # the threads that share a row in decode.cl


class Decoder:
    """GPT-2 on the device, with a key-value cache for `length` tokens.

    All work goes to one in-order queue, so the example's own kernels need no events.
    """

    def __init__(
        self, config: dict[str, Any], tensors: dict[str, NDArray[Any]], format: str, length: int
    ) -> None:
        self.config, self.format = config, format
        self.queue = honeblas.default_queue()
        # Results come from their operands' allocator, so no step waits for new memory.
        self.pool = MemoryPool(ImmediateAllocator(self.queue))
        source = Path(__file__).with_suffix(".cl").read_text()
        program = cl.Program(self.queue.context, source).build(f"-DGROUP={GROUP}")
        self.layer_norm, self.softmax = program.layer_norm, program.softmax

        code = gguf.GGMLQuantizationType[format.upper()]
        self.tensors: dict[str, Array] = {}
        for full_name, tensor in tensors.items():
            name, tensor = full_name.removeprefix("transformer."), tensor.astype(np.float32)
            if tensor.ndim == 2 and name != "wpe.weight":
                # Blocks must run along the inputs, and GPT-2's layers are (inputs, outputs).
                tensor = gguf.quantize(tensor.T.copy() if name.startswith("h.") else tensor, code)
            if tensor.ndim <= 2:  # the rest are stored masks
                self.tensors[name] = to_device(self.queue, tensor, self.pool)

        self.heads, self.depth = config["n_head"], config["n_embd"] // config["n_head"]
        shape = config["n_layer"], 2, self.heads, length, self.depth
        self.cache = empty(self.queue, shape, np.float32)
        self.mask = to_device(self.queue, np.triu(np.full((length, length), -np.inf, "f"), 1))

    def weights(self, name: str) -> honeblas.Marked:
        return honeblas.quantized(self.tensors[f"{name}.weight"], self.format).T

    def linear(self, name: str, x: Array, **epilogue: Any) -> Any:
        return honeblas.matmul(x, self.weights(name), bias=self.tensors[f"{name}.bias"], **epilogue)

    def on_rows(self, kernel: cl.Kernel, x: Array, *arguments: Any) -> None:
        length = x.shape[-1]
        kernel(self.queue, (x.size // length * GROUP,), (GROUP,), np.int32(length), *arguments)

    def norm(self, name: str, x: Array) -> Array:
        y: Array = empty_like(x)
        epsilon = np.float32(self.config["layer_norm_epsilon"])
        weight, bias = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        self.on_rows(self.layer_norm, x, epsilon, weight.data, bias.data, x.data, y.data)
        return y

    def attend(self, layer: int, x: Array, start: int) -> Any:
        """Each product takes all heads at once, and reads the cache where it lies."""
        count, end = len(x), start + len(x)
        projected = self.linear(f"h.{layer}.attn.c_attn", x)
        parts = projected.reshape(count, 3, self.heads, self.depth).transpose((1, 2, 0, 3))
        honeblas.copy(parts[1:], self.cache[layer, :, :, start:end])
        keys, values = self.cache[layer, 0, :, :end], self.cache[layer, 1, :, :end]
        mask = self.mask[start:end, :end]
        scores = honeblas.gemm(
            parts[0], keys.transpose((0, 2, 1)), alpha=self.depth**-0.5, addend=mask
        )
        self.on_rows(self.softmax, scores, scores.data)
        y = empty_like(x)
        honeblas.matmul(scores, values, y.reshape(count, self.heads, -1).transpose((1, 0, 2)))
        return y

    def predict(self, tokens: list[int], start: int) -> int:
        """The likeliest token after these, which follow `start` tokens in the cache."""
        x = self.tensors["wpe.weight"][start : start + len(tokens)].copy()
        for i, token in enumerate(tokens):
            row = honeblas.quantized(self.tensors["wte.weight"][token], self.format)
            honeblas.axpy(honeblas.copy(row), x[i])
        for layer in range(self.config["n_layer"]):
            h = self.attend(layer, self.norm(f"h.{layer}.ln_1", x), start)
            x = self.linear(f"h.{layer}.attn.c_proj", h, addend=x)
            h = self.norm(f"h.{layer}.ln_2", x)
            h = self.linear(f"h.{layer}.mlp.c_fc", h, activation="gelu_tanh")
            x = self.linear(f"h.{layer}.mlp.c_proj", h, addend=x)
        logits = honeblas.matmul(self.norm("ln_f", x)[-1], self.weights("wte"))
        return int(honeblas.argmax(logits).get())

    def generate(self, prompt: list[int], count: int) -> Iterator[int]:
        tokens, start = prompt, 0
        for _ in range(count):
            token = self.predict(tokens, start)
            if token == self.config.get("eos_token_id"):
                return
            yield token
            tokens, start = [token], start + len(tokens)


def load(folder: Path | None) -> tuple[dict[str, Any], CompiledTokenizer, dict[str, NDArray[Any]]]:
    if folder is not None and not folder.is_dir():
        sys.exit(f"There is no folder {folder}.")
    try:
        source = folder or Path(snapshot_download(MODEL, allow_patterns=FILES))
        if missing := [name for name in FILES if not (source / name).is_file()]:
            sys.exit(f"{source} lacks {', '.join(missing)}.")
        config = json.loads((source / "config.json").read_text())
        if (config.get("model_type"), config.get("activation_function")) != ("gpt2", "gelu_new"):
            sys.exit(f"{source} holds another kind of model than GPT-2.")
        tokenizer = Tokenizer.from_file(str(source / "tokenizer.json")).compile()
        return config, tokenizer, load_file(source / "model.safetensors")
    except Exception as error:  # noqa: BLE001 (these libraries' errors have no other base in common)
        sys.exit(f"Cannot load {folder or MODEL}: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompt", help="the text to continue")
    parser.add_argument("--tokens", type=int, default=30, help="the most to add (default: 30)")
    parser.add_argument("--format", choices=["q8_0", "q4_0"], default="q8_0", help="of the weights")
    parser.add_argument("--folder", type=Path, help=f"a GPT-2 model, in place of the hub's {MODEL}")
    options = parser.parse_args()
    if options.tokens < 1:
        parser.error("--tokens must be 1 or more")

    config, tokenizer, tensors = load(options.folder)
    prompt = tokenizer.encode(options.prompt).ids
    if not prompt:
        sys.exit("The prompt is empty.")
    length, most = len(prompt) + options.tokens, config["n_positions"]
    if length > most:
        sys.exit(f"The context holds {most} tokens, not {len(prompt)} and {options.tokens} more.")
    decoder = Decoder(config, tensors, options.format, length)
    print(tokenizer.decode(prompt + list(decoder.generate(prompt, options.tokens))))


if __name__ == "__main__":
    try:
        main()
    except honeblas.Error as error:
        sys.exit(str(error))
