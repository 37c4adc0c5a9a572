"""examples/decode.py on a small random model, against NumPy on the dequantised weights."""

import json
import runpy
import sys
from pathlib import Path

import gguf
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers

EXAMPLE = str(Path(__file__).parents[2] / "examples/decode.py")
WORDS, WIDTH, LAYERS, CONTEXT = 101, 96, 2, 24


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    random, folder = np.random.default_rng(3), tmp_path_factory.mktemp("model")
    layers = {"ln_f": (WIDTH,)}
    for i in range(LAYERS):
        layers |= {
            f"h.{i}.ln_1": (WIDTH,),
            f"h.{i}.ln_2": (WIDTH,),
            f"h.{i}.attn.c_attn": (WIDTH, 3 * WIDTH),
            f"h.{i}.attn.c_proj": (WIDTH, WIDTH),
            f"h.{i}.mlp.c_fc": (WIDTH, 4 * WIDTH),
            f"h.{i}.mlp.c_proj": (4 * WIDTH, WIDTH),
        }
    tensors = {
        "wte.weight": random.normal(size=(WORDS, WIDTH)),
        "wpe.weight": random.normal(size=(CONTEXT, WIDTH)),
    }
    for name, shape in layers.items():
        tensors[f"{name}.weight"] = random.normal(0, 1 if len(shape) == 1 else 0.2, shape)
        tensors[f"{name}.bias"] = random.normal(0, 0.2, shape[-1])
    named = {f"transformer.{name}": np.float32(tensor) for name, tensor in tensors.items()}
    save_file(named, folder / "model.safetensors")

    config = {
        "model_type": "gpt2",
        "activation_function": "gelu_new",
        "layer_norm_epsilon": 1e-5,
        "n_embd": WIDTH,
        "n_head": 3,
        "n_layer": LAYERS,
        "n_positions": CONTEXT,
    }
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel({str(i): i for i in range(WORDS)}, unk_token="0"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def decode_with_numpy(folder, format, prompt, count):
    """In double precision and with no cache. Returns the prompt's tokens and the new ones."""
    config = json.loads((folder / "config.json").read_text())
    code, tensors = gguf.GGMLQuantizationType[format.upper()], {}
    for name, tensor in load_file(folder / "model.safetensors").items():
        if name.endswith("wte.weight"):
            tensor = gguf.dequantize(gguf.quantize(tensor, code), code)
        elif ".c_" in name and tensor.ndim == 2:
            tensor = gguf.dequantize(gguf.quantize(tensor.T.copy(), code), code).T
        tensors[name.removeprefix("transformer.")] = tensor.astype(float)

    def linear(name, x):
        return x @ tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    def norm(name, x):
        deviation = np.sqrt(x.var(-1, keepdims=True) + config["layer_norm_epsilon"])
        x = (x - x.mean(-1, keepdims=True)) / deviation
        return x * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    tokens = list(prompt)
    for n in range(len(prompt), len(prompt) + count):
        x = tensors["wte.weight"][tokens] + tensors["wpe.weight"][:n]
        for layer in (f"h.{i}" for i in range(config["n_layer"])):
            parts = linear(f"{layer}.attn.c_attn", norm(f"{layer}.ln_1", x))
            q, k, v = parts.reshape(n, 3, config["n_head"], -1).transpose(1, 2, 0, 3)
            scores = np.where(np.tri(n), q @ k.swapaxes(1, 2) / np.sqrt(q.shape[-1]), -np.inf)
            odds = np.exp(scores - scores.max(-1, keepdims=True))
            heads = odds / odds.sum(-1, keepdims=True) @ v
            x = x + linear(f"{layer}.attn.c_proj", np.hstack(heads))
            h = linear(f"{layer}.mlp.c_fc", norm(f"{layer}.ln_2", x))
            h = h * (1 + np.tanh(np.sqrt(2 / np.pi) * (h + 0.044715 * h**3))) / 2
            x = x + linear(f"{layer}.mlp.c_proj", h)
        tokens.append(int(np.argmax(tensors["wte.weight"] @ norm("ln_f", x[-1]))))
    return tokens


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [EXAMPLE, *map(str, arguments)])
        runpy.run_path(EXAMPLE, run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("format", ["q8_0", "q4_0"])
def test_the_tokens_are_numpys(run, folder, format):
    text = run("5 17 100 3 42", "--folder", folder, "--format", format, "--tokens", CONTEXT - 5)
    expected = decode_with_numpy(folder, format, [5, 17, 100, 3, 42], CONTEXT - 5)
    assert len(set(expected[5:])) > 8, "a model that repeats itself would hide faults"
    assert list(map(int, text.split())) == expected


def test_bad_input_is_named(run, folder, tmp_path):
    with pytest.raises(SystemExit, match="There is no folder .*nonesuch"):
        run("1", "--folder", tmp_path / "nonesuch")
    with pytest.raises(SystemExit, match="The prompt is empty"):
        run("", "--folder", folder)
    with pytest.raises(SystemExit, match="The context holds 24 tokens, not 2 and 23 more"):
        run("1 2", "--folder", folder, "--tokens", 23)
    for name in "config.json", "tokenizer.json":
        (tmp_path / name).write_bytes((folder / name).read_bytes())
    with pytest.raises(SystemExit, match="lacks model.safetensors"):
        run("1", "--folder", tmp_path)
    (tmp_path / "model.safetensors").write_text("damaged")
    with pytest.raises(SystemExit, match="Cannot load"):
        run("1", "--folder", tmp_path)
