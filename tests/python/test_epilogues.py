"""What a product does to its sums, and grouped products."""

import re

import gguf
import honeblas as hb
import numpy as np
import pytest
from support import check, device, host, numbers

both_places = pytest.mark.parametrize("place", [device, np.copy], ids=["device", "host"])

A, B = numbers((4, 5, 7)), numbers((7, 3))


def silu(x):
    return x / (1 + np.exp(-x))


def gelu_tanh(x):
    return x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))) / 2


@pytest.mark.parametrize("activation", [silu, gelu_tanh])
def test_an_activation_goes_to_the_gate_if_there_is_one(activation):
    a, gate, name = A / 4, numbers((4, 5, 3)), activation.__name__
    np.testing.assert_allclose(hb.matmul(a, B, activation=name), activation(a @ B), atol=1e-5)
    gated = hb.matmul(a, B, gate=gate, activation=name)
    np.testing.assert_allclose(gated, a @ B * activation(gate), atol=1e-5)


@both_places
@pytest.mark.parametrize(
    "shapes",
    [
        [(3,), (4, 5, 3), (5, 3), (4, 5, 1), (3,)],
        [(5, 3), (5, 1), (), (), (4, 1, 3)],
        [(4, 5, 3), (), (2, 1, 1, 3), (5, 1), (1, 1)],
    ],
    ids=str,
)
def test_all_are_broadcast(place, shapes):
    bias, addend, gate, rows, cols = values = [numbers(shape) for shape in shapes]
    names = "bias", "addend", "gate", "row_scale", "col_scale"
    result = hb.matmul(place(A), B, **dict(zip(names, map(place, values), strict=True)))
    check(result, (A @ B * rows * cols + bias + addend) * gate)


def test_a_vector_scales_the_rows():
    scale = numbers(5)
    check(hb.matmul(A, B, row_scale=scale), A @ B * scale[:, None])
    check(hb.matmul(A, B[:, 0], row_scale=scale), A @ B[:, 0] * scale)


@both_places
def test_gemv_has_the_epilogue(place):
    x, bias, addend, gate, scale = map(numbers, [(4, 7), 5, (4, 5), (4, 5), (4, 5)])
    products = np.einsum("bij,bj->bi", A, x)
    result = hb.gemv(place(A), x, bias=place(bias), addend=addend, gate=gate, row_scale=scale)
    check(result, (products * scale + bias + addend) * gate)
    check(hb.gemv(place(A[0]), x[0], bias=1, activation="relu"), np.maximum(products[0] + 1, 0))
    with pytest.raises(hb.ArgumentError, match="gate is 7 x 1, and must be 5 x 1"):
        hb.gemv(place(A), x, gate=x)


def test_a_residual_may_be_the_output():
    residual = numbers((4, 5, 3))
    out = device(residual)
    check(hb.gemm(A, B, out, alpha=2, beta=1, addend=out), 2 * A @ B + 2 * residual)


def test_a_host_mask_leaves_the_type_alone():
    mask = np.triu(np.full((5, 3), -np.inf), 1)
    check(hb.matmul(A, B, addend=mask), (A @ B + mask).astype(np.float32))


def test_the_narrow_mode_is_exact_for_what_half_holds():
    check(hb.matmul(A, B.astype(np.float16), math="narrow"), A @ B)


X, EXPERTS = numbers((9, 32)), numbers((3, 32, 5))


def by_rows(choices, experts=EXPERTS):
    """Zero where the choice is -1."""
    rows = [x @ experts[e] * (e >= 0) for x, e in zip(X, choices, strict=True)]
    return np.float32(rows)


@pytest.mark.parametrize("place", [lambda x: device(np.int32(x)), list], ids=["device", "host"])
@pytest.mark.parametrize(
    ("groups", "choices"),
    [
        ({"sizes": [4, 0, 5]}, [0, 0, 0, 0, 2, 2, 2, 2, 2]),
        ({"indices": [2, 0, 1, 1, -1, 2, 3, 0, 1]}, [2, 0, 1, 1, -1, 2, -1, 0, 1]),
        ({"sizes": [2, 5], "indices": [2, 1]}, [2, 2, 1, 1, 1, 1, 1, -1, -1]),
    ],
    ids=["sizes", "indices", "both"],
)
def test_groups(place, groups, choices):
    groups = {name: place(values) for name, values in groups.items()}
    hb.copy(device(np.ones((9, 5), np.float32)))  # leaves ones in the buffer that is taken next
    check(hb.grouped_matmul(device(X), EXPERTS, **groups), by_rows(choices))
    out = np.full((9, 5), 7, np.float32)
    assert hb.grouped_matmul(X, EXPERTS, out, **groups) is out
    check(out, by_rows(choices) + np.float32(7) * np.less(choices, 0)[:, None])


def test_quantised_experts_with_their_own_bias():
    code = gguf.GGMLQuantizationType.Q8_0
    blocks = gguf.quantize(numbers((3, 5, 32)), code)
    bias, scale, choices = numbers((3, 1, 5)), numbers((9, 1)), np.repeat(range(3), [2, 3, 4])
    experts = hb.quantized(device(blocks), "q8_0").T
    result = hb.grouped_matmul(X, experts, sizes=[2, 3, 4], bias=bias, row_scale=scale)
    products = by_rows(choices, gguf.dequantize(blocks, code).swapaxes(1, 2))
    np.testing.assert_allclose(host(result), products * scale + bias[choices, 0], atol=1e-4)


REFUSALS = {
    "sizes or indices must be given": {},
    "there are 2 sizes, and 3 matrices": {"sizes": [4, 5]},
    "there are 9 rows, and 2 indices": {"indices": [0, 1]},
    "sizes has shape (1, 3), and must be one vector": {"sizes": [[3, 3, 3]]},
    "x has shape (1, 9, 32), and must be one matrix": {"x": X[None], "sizes": [3, 3, 3]},
    "weights has shape (32, 5), and must be a batch": {"weights": EXPERTS[0], "sizes": [9]},
    "or one for each matrix of the weights": {"bias": numbers((2, 1, 5)), "sizes": [3, 3, 3]},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message):
    with pytest.raises(hb.ArgumentError, match=re.escape(message)):
        hb.grouped_matmul(**{"x": X, "weights": EXPERTS, **REFUSALS[message]})


def test_sizes_on_the_device_are_int32():
    with pytest.raises(hb.ArgumentError, match="sizes is int64, and must be int32"):
        hb.grouped_matmul(X, EXPERTS, sizes=device(np.int64([3, 3, 3])))
