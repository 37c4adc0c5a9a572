"""Quantised weights, against the gguf package's dequantiser; fp8 and int8, against NumPy."""

import json
import os
import re
import sys
from pathlib import Path

import gguf
import honeblas as hb
import numpy as np
import pytest
from ml_dtypes import bfloat16, float8_e4m3fn, float8_e5m2
from pyopencl.array import Array
from support import check, device, host, numbers, run_python

both_places = pytest.mark.parametrize("place", [device, np.copy], ids=["device", "host"])

# Where a block has its scales in half precision, which random bytes would make infinite or NaN.
HALVES = {
    "q4_0": np.s_[:2],
    "q4_1": np.s_[:4],
    "q5_0": np.s_[:2],
    "q5_1": np.s_[:4],
    "q8_0": np.s_[:2],
    "q4_k": np.s_[:4],
    "q5_k": np.s_[:4],
    "q6_k": np.s_[-2:],
    "mxfp4": None,
}

random = np.random.default_rng(2)


def weights(name, *shape):
    """Random blocks, of which a row has shape[-1], and their values."""
    code = gguf.GGMLQuantizationType[name.upper()]
    blocks = random.integers(0, 256, (*shape, gguf.GGML_QUANT_SIZES[code][1]), np.uint8)
    if name == "mxfp4":
        blocks[..., 0] = random.integers(120, 130, shape)
    else:
        halves = blocks[..., HALVES[name]].view(np.float16)
        halves[:] = random.uniform(-0.1, 0.1, halves.shape)
    blocks = blocks.reshape(*shape[:-1], -1)
    return blocks, gguf.dequantize(blocks, code)


def askew(blocks):
    """On the device, from an odd byte, with an odd stride, and with NaN's bytes in the gaps."""
    rows, length = blocks.shape
    whole = np.full((rows, (length + 5) | 1), 0xFF, np.uint8)
    whole[:, 3 : 3 + length] = blocks
    return device(whole)[:, 3 : 3 + length]


def check_product(result, a, b, dtype=np.float32):
    result, a, b = host(result), a.astype(float), b.astype(float)
    assert (result.shape, result.dtype) == ((a @ b).shape, dtype)
    bound = {4: 1e-5, 2: 1e-2}[result.itemsize] * (abs(a) @ abs(b))
    assert np.all(abs(result.astype(float) - a @ b) <= bound)


def check_tokens(w, values, tokens):
    x = random.standard_normal((tokens, values.shape[1]), np.float32)
    check_product(hb.matmul(device(x), w.T), x, values.T)


def test_codes_may_overflow_where_weights_do_not():
    values = np.full((5, 64), 1e-3, np.float32)
    blocks = gguf.quantize(values, gguf.GGMLQuantizationType.Q8_0)
    x = np.full((1, 64), 1e38, np.float32)
    product = hb.matmul(device(x), hb.quantized(device(blocks), "q8_0").T)
    np.testing.assert_allclose(host(product), np.full((1, 5), 64e35), rtol=1e-2)


@pytest.mark.parametrize("name", HALVES)
def test_every_format_agrees_with_gguf(name):
    blocks, values = weights(name, 37, 3)
    w = hb.quantized(askew(blocks), name)
    assert (w.shape, w.T.shape) == (values.shape, values.T.shape)
    np.testing.assert_allclose(host(hb.copy(w)), values, rtol=0, atol=2e-7 * abs(values).max())
    for tokens in 1, 5, 40:
        check_tokens(w, values, tokens)


def check_every_format(tokens):
    for name in HALVES:
        blocks, values = weights(name, 37, 3)
        check_tokens(hb.quantized(askew(blocks), name), values, tokens)


TUNING = """hone-tuning 1
vendor {vendor}
kind {kind}
architecture {architecture}
device {name}
"""
SECTION = """
[{family} {precision} {class}]
driver {driver}
problem {precision}{family} 37 5 96 tn
* 1.0 {solver}
"""


@pytest.fixture(scope="module")
def shown():
    return json.loads(run_python("-m", "honeblas", "db", "show", "--json").stdout)


@pytest.mark.parametrize(
    ("family", "solver", "tokens"),
    [
        ("gemm_few", "lanes@1", 1),
        ("gemm_few", "streams@1", 5),
        ("gemm", "tiled@1", 100),
        ("gemm", "direct@2", 100),
        ("gemm", "packed@2", 100),
    ],
)
def test_every_format_with_a_solver(shown, tmp_path, family, solver, tokens):
    """Python has no pins, so a tuning file makes the solver the winner of every class."""
    name = solver.split("@")[0]
    if (name in ("lanes", "tiled")) == (shown["identity"]["kind"] == "cpu"):
        pytest.skip("the solver is for another kind of device")
    sections = [
        SECTION.format(**case, driver=shown["device"]["driver"], solver=solver)
        for case in (choice["case"] for choice in shown["choices"])
        if case["family"] == family and case["precision"] in ("s", "q4_0xs") and not case["problem"]
    ]
    (tmp_path / "hone").mkdir()
    (tmp_path / "hone/a.tuning").write_text(TUNING.format(**shown["identity"]) + "".join(sections))
    result = run_python(
        "-Bc",
        f"import test_quantized; test_quantized.check_every_format({tokens})",
        cwd=Path(__file__).parent,
        env={**os.environ, "XDG_DATA_HOME": str(tmp_path), "HONE_LOG": "trace"},
    )
    assert result.returncode == 0, result.stderr
    assert re.findall(rf"{family} [^:]*: (\w+) ", result.stderr) == [name] * len(HALVES)


@both_places
def test_vectors_and_batches(place):
    blocks, values = weights("q8_0", 2, 7, 3)
    w, x = hb.quantized(place(blocks), "Q8_0"), numbers(96)
    assert isinstance(hb.matmul(w, x), Array if place is device else np.ndarray)
    check_product(hb.matmul(w, x), values, x)
    check_product(hb.matmul(x, w.T), x, values.swapaxes(1, 2))
    check_product(hb.gemv(w, x), values, x)
    row = hb.quantized(place(blocks)[1, 4], "q8_0")
    check(hb.copy(row), values[1, 4])
    check_product(hb.matmul(x, row), x, values[1, 4])


@both_places
def test_any_order_of_rows(place):
    blocks, values = weights("q8_0", 7, 3)
    check(hb.copy(hb.quantized(place(blocks)[::-2, 34:], "q8_0")), values[::-2, 32:])
    check(hb.copy(hb.quantized(place(blocks), "q8_0").T), values.T)
    check(hb.copy(hb.quantized(np.asfortranarray(blocks), "q8_0")), values)
    check(hb.copy(hb.quantized(place(blocks[:0]), "q8_0")), values[:0])


def test_blocks_across_the_sum():
    blocks, values = weights("q4_0", 7, 3)
    x = numbers((5, 7))
    check_product(hb.matmul(x, hb.quantized(device(blocks), "q4_0")), x, values)


@pytest.mark.parametrize("dtype", [np.float16, bfloat16])
def test_the_result_has_the_type_of_the_other_factor(dtype):
    blocks, values = weights("q4_0", 7, 3)
    x = numbers((1, 96), dtype)
    check_product(hb.matmul(x, hb.quantized(blocks, "q4_0").T), x, values.T, dtype)


def test_blocks_may_lie_under_the_output():
    blocks, values = weights("q8_0", 3, 3, 3, 2, 1)
    memory = device(np.concatenate([blocks.ravel(), np.zeros(4 * values.size, np.uint8)]))
    w = hb.quantized(memory[: blocks.size].reshape(blocks.shape)[::2, ::2, ::2], "q8_0")
    out = Array(memory.queue, w.shape, np.float32, data=memory.base_data, events=memory.events)
    check(hb.copy(w, out), values[::2, ::2, ::2])


@pytest.mark.parametrize("dtype", [float8_e4m3fn, float8_e5m2])
def test_copy_converts_fp8(dtype):
    every = np.arange(256, dtype=np.uint8).view(dtype)
    check(hb.copy(device(every), dtype=np.float32), every.astype(np.float32))
    floats = random.uniform(-400, 400, 300).astype(np.float32)
    check(hb.copy(floats, dtype=dtype), floats.astype(dtype))


@both_places
def test_fp8_is_a_factor(place):
    a, b = numbers((5, 7)), numbers((7, 3))
    left, right = place(a.astype(float8_e4m3fn)), place(b.astype(float8_e5m2))
    check(hb.matmul(left, right), a @ b)
    check(hb.matmul(left, place(b.astype(np.float16))), (a @ b).astype(np.float16))


@pytest.mark.parametrize("name", ["float8_e4m3fn", "float8_e5m2", "bfloat16"])
def test_narrow_tensors_of_pytorch(name, monkeypatch):
    torch = pytest.importorskip("torch")
    a, b = numbers((5, 7)), numbers((3, 7))
    tensor = torch.from_numpy(b).to(getattr(torch, name)).T
    check(hb.matmul(a, tensor), a @ b.T)
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    with pytest.raises(hb.ArgumentError, match=f"^b is torch.{name}, which needs: pip install"):
        hb.matmul(a, tensor)


@both_places
def test_int8_is_decoded_beside_floats(place):
    a, b, scale = numbers((5, 7)), numbers((7, 3)), numbers(3) / 4
    left, right = place(a.astype(np.int8)), place(b.astype(np.int8))
    check(hb.matmul(place(a), right), a @ b)
    check(hb.matmul(left, right, dtype=np.float32, bias=0.5), a @ b + np.float32(0.5))
    check(hb.matmul(left, right, col_scale=place(scale)), a @ b * scale)
    check(hb.matmul(left, right, col_scale=2), (2 * a @ b).astype(np.int32))


@both_places
def test_copy_converts_integers(place):
    for dtype in np.int8, np.int32:
        a = numbers(9, dtype)
        check(hb.copy(place(a), alpha=0.5, dtype=np.float32), a.astype(np.float32) / 2)
    check(hb.copy([1, 2**40], place(np.zeros(2, np.float32))), np.float32([1, 2**40]))


def test_other_marks_have_a_shape_too():
    assert hb.banded(np.zeros((2, 3, 5)), 1, 1, rows=4).T.shape == (2, 5, 4)
    assert hb.symmetric(hb.packed(np.zeros((2, 6))), "lower").shape == (2, 3, 3)


BYTES, X = np.zeros((4, 36), np.uint8), np.ones((4, 64), np.float32)


def q4(blocks=BYTES):
    return hb.quantized(blocks, "q4_0")


REFUSALS = {
    "blocks has rows of 35 bytes, which is no whole number of q4_0's blocks of 18": lambda: q4(
        BYTES[:, 1:]
    ),
    "blocks is float32 of shape (4, 64), and must be uint8": lambda: q4(X),
    "blocks must be a NumPy or PyOpenCL array": lambda: q4(bytes(18)),
    "format is 'q3_k', and must be 'q4_0'": lambda: hb.quantized(BYTES, "q3_k"),
    "a is quantised and has strides (36, 2)": lambda: hb.copy(q4(device(BYTES)[:, ::2])),
    "b is 64 x 4, and must be 32 x 4": lambda: hb.matmul(X[:, :32], q4().T),
    "out is q4_0, which only the factors": lambda: hb.copy(X, q4()),
    "x is q4_0, which only the factors": lambda: hb.nrm2(q4()),
    "bias is q4_0, which only the factors": lambda: hb.matmul(X[:, :4], X, bias=q4()),
    "b is uint8, and must be": lambda: hb.matmul(X[:, :4], device(BYTES)),
    "out is e4m3": lambda: hb.matmul(X, X.T, dtype=float8_e4m3fn),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message):
    with pytest.raises(hb.ArgumentError, match=re.escape(message)):
        REFUSALS[message]()
