import copy
import math

import honeblas
import numpy as np
import pyopencl as cl
import pytest
from ml_dtypes import bfloat16
from pyopencl.array import Array
from support import check, device, host, numbers, repeated

both_places = pytest.mark.parametrize("place", [device, np.copy], ids=["device", "host"])


@both_places
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((5, 7), (7, 3)),
        ((7,), (7, 3)),
        ((5, 7), (7,)),
        ((7,), (7,)),
        ((1, 1), (1, 1)),
        ((4, 5, 7), (4, 7, 3)),
        ((4, 5, 7), (7, 3)),
        ((7,), (4, 7, 3)),
        ((2, 4, 5, 7), (7,)),
        ((2, 1, 5, 7), (4, 7, 3)),
        ((2, 1, 3, 5, 7), (1, 4, 1, 7, 3)),
        ((0, 7), (7, 3)),
        ((5, 0), (0, 3)),
        ((0,), (0,)),
        ((0, 5, 7), (7, 3)),
        ((2, 0, 5, 7), (2, 1, 7, 3)),
        ((2, 5, 0), (3, 1, 0, 3)),
    ],
    ids=str,
)
def test_shapes(place, left, right):
    a, b = numbers(left), numbers(right)
    result = honeblas.matmul(place(a), place(b))
    assert isinstance(result, Array if place is device else type(a @ b))
    check(result, a @ b)


@both_places
@pytest.mark.parametrize(
    "cut",
    [
        lambda m: m[1:8, 2:9],
        lambda m: m.T[:7, :7],
        lambda m: m[::2, 1::2],
        lambda m: m[8:1:-1, 12:5:-1],
        lambda m: repeated(m, 3)[:, :7, :7],
    ],
    ids=["offset", "transposed", "steps", "backwards", "repeated"],
)
def test_strides(place, cut):
    a, b = numbers((14, 14)), numbers((14, 14))
    check(honeblas.matmul(cut(place(a)), cut(place(b))), cut(a) @ cut(b))


@both_places
@pytest.mark.parametrize(
    "where", [np.s_[1, :5, :3], np.s_[0, 9::-2, 1::3], np.s_[:, 1:6, 2:5]], ids=str
)
def test_out_changes_only_its_own_elements(place, where):
    a, b, whole = numbers((5, 7)), numbers((7, 3)), numbers((2, 10, 10))
    placed = place(whole)
    out = placed[where]
    assert honeblas.matmul(place(a), place(b), out=out) is out
    np.matmul(a, b, out=whole[where])
    check(placed, whole)


@both_places
def test_out_by_columns(place):
    a, b = numbers((5, 7)), numbers((7, 3))
    check(honeblas.matmul(a, b, out=place(numbers((3, 5))).T), a @ b)


@pytest.mark.parametrize(
    ("left", "right", "result"),
    [
        (np.float16, np.float16, np.float16),
        (bfloat16, bfloat16, bfloat16),
        (np.float64, np.float64, np.float64),
        (np.complex64, np.complex64, np.complex64),
        (np.int8, np.int8, np.int32),
        (np.float16, np.float32, np.float32),
        (bfloat16, np.float16, np.float32),
        (np.float64, np.complex64, np.complex128),
    ],
)
@both_places
def test_types(place, left, right, result):
    a, b = numbers((5, 7), left), numbers((7, 3), right)
    check(honeblas.matmul(place(a), place(b)), (a.astype(result) @ b.astype(result)).astype(result))


def test_half_precision_sums_in_single():
    ones = np.ones(4099, np.float16)
    check(honeblas.matmul(ones, ones, dtype=np.float32), np.float32(4099))


def test_int8_does_not_wrap():
    a = np.full((5, 7), -128, np.int8)
    check(honeblas.matmul(a, a.T), np.full((5, 5), 7 * 128 * 128, np.int32))


def test_host_operands_are_converted_as_numpy_does():
    a, b = numbers((5, 7)), numbers((7, 3))
    for odd in (b.astype(">f4"), b.astype(np.int16), b > 0, b.tolist()):
        check(honeblas.matmul(a, odd), a @ odd)


def test_mixed_places():
    a, b = numbers((5, 7)), numbers((7, 3))
    for result in honeblas.matmul(device(a), b), honeblas.matmul(a, device(b)):
        assert isinstance(result, Array)
        check(result, a @ b)
    check(honeblas.matmul(device(a), device(b), out=np.empty((5, 3), np.float32)), a @ b)
    check(honeblas.matmul(a, b, out=device(numbers((5, 3)))), a @ b)


def test_a_result_is_an_ordinary_array():
    a = numbers((5, 5))
    result = honeblas.matmul(device(a), device(a))
    assert type(result) is Array
    assert result.flags.c_contiguous
    assert isinstance(copy.copy(result).data, cl.Buffer)
    assert isinstance(result.data, cl.Buffer)
    assert repr(result).startswith("cl.Array(")
    check(honeblas.matmul(result.T, result.copy()), (a @ a).T @ (a @ a))


@pytest.mark.filterwarnings("error:Elements of")
@pytest.mark.parametrize("join", ["concatenate", "stack", "hstack"])
def test_a_result_joins_a_plain_array_without_a_warning(join):
    x = numbers(5)
    doubled, plain = honeblas.copy(device(x), alpha=2), device(x)
    check(getattr(cl.array, join)([doubled, plain]), getattr(np, join)([2 * x, x]))
    check(getattr(cl.array, join)([plain, honeblas.copy(plain)]), getattr(np, join)([x, x]))


def test_a_result_may_be_given_another_buffer():
    a = numbers((5, 5))
    result = honeblas.matmul(device(a), device(a))
    result.base_data = device(a).base_data
    check(honeblas.copy(result), a)


@both_places
@pytest.mark.parametrize("shape", [(3,), (5, 1), (1, 3), (), (4, 1, 3)], ids=str)
def test_bias_and_relu(place, shape):
    a, b, bias = numbers((4, 5, 7)), numbers((7, 3)), numbers(shape)
    result = honeblas.matmul(place(a), place(b), bias=place(bias), activation="relu")
    check(result, np.maximum(a @ b + bias, 0))


def test_bias_beside_a_vector():
    a, x, bias = numbers((5, 7)), numbers(7), numbers(5)
    check(honeblas.matmul(a, x, bias=bias), a @ x + bias)
    check(honeblas.matmul(x, a.T, bias=bias), a @ x + bias)


def test_a_host_bias_leaves_the_type_alone():
    a, b = numbers((5, 7)), numbers((7, 3))
    check(honeblas.matmul(a, b, bias=[1.0, 2.0, 3.0]), a @ b + np.float32([1, 2, 3]))
    whole = honeblas.matmul(a.astype(np.int8), b.astype(np.int8), bias=[1, 2, 3])
    check(whole, (a @ b + [1, 2, 3]).astype(np.int32))


def test_gelu():
    a, b = numbers((5, 7)) / 4, numbers((7, 3))
    expected = a @ b * (1 + np.vectorize(math.erf)(a @ b / math.sqrt(2))) / 2
    np.testing.assert_allclose(honeblas.matmul(a, b, activation="gelu"), expected, atol=1e-5)


def test_runs_of_32_terms_are_exact_in_the_half_mode():
    a, b = np.full((7, 200), 63, np.float16), np.ones((200, 5), np.float16)
    result = honeblas.matmul(a, b, dtype=np.float32, math="half")
    np.testing.assert_array_equal(result, np.full((7, 5), 63 * 200))


@pytest.mark.parametrize(
    ("mode", "bits"), [("default", 20), ("split", 19), ("tf32", 9), ("half", 20)]
)
def test_math_modes(mode, bits):
    a, b = np.random.default_rng(0).uniform(1, 2, (2, 7, 7)).astype(np.float32)
    result = host(honeblas.matmul(device(a), device(b), math=mode))
    np.testing.assert_allclose(result, a.astype(float) @ b, rtol=2.0**-bits)


def test_a_new_shape_is_no_new_kind_of_call():
    keys, query, bands = numbers((3, 9, 4)), numbers((3, 1, 4)), numbers((9, 9))
    k, q, ab = device(keys), device(query), device(bands)
    honeblas._kinds.kind_of.cache_clear()
    for n in range(2, 9):
        check(honeblas.matmul(q, k[:, :n].transpose((0, 2, 1))), query @ keys[:, :n].swapaxes(1, 2))
        honeblas.gemv(honeblas.banded(ab[:n], n - 1, 0, rows=n), ab[0])
    assert honeblas._kinds.kind_of.cache_info().misses == 2


def test_two_batch_axes_are_one_call(monkeypatch):
    counts, create_plan = [], honeblas._core.create_plan

    def counting(*arguments):
        plan = create_plan(*arguments)
        counts.append(plan[1])
        return plan

    monkeypatch.setattr(honeblas._core, "create_plan", counting)
    queries, cache, mask = numbers((2, 3, 4, 5, 7)), numbers((2, 3, 1, 9, 7)), numbers((5, 6))
    keys, on_host = device(cache)[:, :, :, :6].transpose((0, 1, 2, 4, 3)), cache[:, :, :, :6]
    scores = honeblas.matmul(device(queries), keys, addend=device(mask))
    check(scores, queries @ on_host.swapaxes(3, 4) + mask)
    check(honeblas.copy(device(queries)[:, :2, 0]), queries[:, :2, 0])
    assert counts == [1, 1]


def test_further_batch_axes_are_looped_over():
    a, b = numbers((3, 1, 2, 1, 5, 7)), numbers((2, 1, 4, 7, 3))
    check(honeblas.matmul(device(a), device(b)), a @ b)
