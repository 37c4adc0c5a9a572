"""sum, mean and argmax beside NumPy's."""

import honeblas as hb
import ml_dtypes
import numpy as np
import pytest
from pyopencl.array import Array
from support import check, device, host, numbers, open_gate, repeated

CUTS = {
    "whole": lambda a: a,
    "turned": lambda a: a.transpose((2, 0, 1)),
    "gaps": lambda a: a[::-1, 1:, ::2],
    "single": lambda a: a[:, 2:3],
}


def close(result, expected):
    result = host(result)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(result, expected, rtol=4 * np.finfo(expected.dtype).eps)


@pytest.mark.parametrize("place", [np.asarray, device])
@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
@pytest.mark.parametrize("axis", [None, 0, 1, -1, (0, 2), (-1, 1), (0, 1, 2), ()])
def test_axes(place, cut, axis):
    a = numbers((4, 5, 18))
    for keepdims in (False, True):
        x, options = cut(place(a)), {"axis": axis, "keepdims": keepdims}
        result, expected = hb.sum(x, **options), cut(a).sum(**options)
        assert type(result) is (Array if place is device else type(expected))
        check(result, expected)
        close(hb.mean(x, **options), cut(a).mean(**options))
        if not isinstance(axis, tuple):
            check(hb.argmax(x, **options), cut(a).argmax(**options))


@pytest.mark.parametrize("shape", [(3, 70_001), (70_001, 3), (600, 700)])
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_long_axes(shape, axis):
    a = numbers(shape)
    check(hb.sum(device(a), axis), a.sum(axis))
    close(hb.mean(device(a), axis), a.mean(axis))
    a = np.random.default_rng(0).integers(0, max(shape) // 4, shape).astype(np.float32)
    check(hb.argmax(device(a), axis), a.argmax(axis))
    a[shape[0] // 2 :: 7, shape[1] // 2 :: 5] = np.nan
    check(hb.argmax(device(a), axis), a.argmax(axis))


@pytest.mark.parametrize("axis", [None, 0, 1])
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_argmax_of_special_values(axis, dtype):
    a = numbers((7, 300), dtype)
    check(hb.argmax(a, axis), a.argmax(axis))
    a[0], a[1, 5], a[2, 0], a[3, 200], a[3, 100] = -np.inf, np.inf, np.nan, np.nan, np.inf
    a[:, 9] = -np.inf
    if a.dtype.kind == "c":
        a[1, 7] = complex(-5, np.nan)
    check(hb.argmax(a, axis), a.argmax(axis))


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_complex_sums(axis):
    a = numbers((9, 10), np.complex64)
    close(hb.mean(a, axis), a.mean(axis))
    a[2, 3] = np.inf
    check(hb.sum(a, axis), a.sum(axis))


@pytest.mark.parametrize("axis", [None, 0])
def test_half_precision_is_summed_in_single(axis):
    a = np.ones((5000, 3), np.float16)
    check(hb.sum(a, axis), a.sum(axis, np.float32).astype(np.float16))
    check(hb.mean(a * 60000, axis), np.full_like(a.max(axis), 60000))


@pytest.mark.parametrize("dtype", [np.float32, ml_dtypes.bfloat16])
def test_a_mean_does_not_overflow(dtype):
    check(hb.mean(np.full((49, 2), 2.0**127, dtype), 0), np.full(2, 2.0**127, dtype))


def test_types():
    check(hb.mean([1] * 49), np.float64(1))
    check(hb.sum([[1, 2]], dtype=np.float32), np.float32(3))
    check(hb.sum(np.float32([2**24, 1]), dtype=np.float64), np.float64(2**24 + 1))
    check(hb.sum(np.float32([[1, 2]] * 3), 0, np.complex64), np.complex64([3, 6]))
    check(hb.sum(np.array([1, 2], ">f4")), np.float32(3))
    check(hb.sum(repeated(device(np.float32([1, 2])), 5), 0), np.float32([5, 10]))
    check(hb.argmax(np.float32(3)), np.int64(0))


@pytest.mark.parametrize("place", [np.asarray, device])
def test_empty_axes(place):
    a = np.empty((3, 0, 2), np.float32)
    for axis in (None, 0, 1, (0, 1)):
        check(hb.sum(place(a), axis), a.sum(axis))
    check(hb.argmax(place(a), 0), a.argmax(0))
    with pytest.warns(RuntimeWarning, match="Mean of empty slice"):
        check(hb.mean(place(a), 1), np.full((3, 2), np.nan, np.float32))
    with pytest.raises(ValueError, match="empty sequence"):
        hb.argmax(place(a), 1)


@pytest.mark.parametrize("place", [np.asarray, device])
@pytest.mark.parametrize("name", ["sum", "mean", "argmax"])
def test_out(place, name):
    a = numbers((3, 4, 5))
    expected = getattr(a, name)(1, keepdims=True)
    out = place(np.zeros((5, 1, 6), expected.dtype))[:, :, ::2].T
    assert getattr(hb, name)(device(a), 1, out=out, keepdims=True) is out
    check(out, expected)


def test_out_may_overlap_the_operand():
    a = numbers((6, 6))
    x = device(a)
    check(hb.sum(x, 1, out=x[0]), a.sum(1))


def test_no_call_waits(gate):
    a = numbers((6, 7))
    x = device(a)
    results = [function(x, 0, wait_for=[gate]) for function in (hb.sum, hb.mean, hb.argmax)]
    assert all(result.events[-1].command_execution_status > 0 for result in results)
    open_gate(gate)
    check(results[0], a.sum(0))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a: hb.sum(a, 2), "axis is 2, which is out of bounds"),
        (lambda a: hb.mean(a, (1, -1)), "names an axis twice"),
        (lambda a: hb.sum(a, 1.0), "must be a whole number, a tuple"),
        (lambda a: hb.argmax(a, (0, 1)), "must be a whole number or None"),
        (lambda a: hb.sum(a, 0, out=np.ones(2)), r"out has shape \(2,\), and the result \(3,\)"),
        (lambda a: hb.argmax(a, 0, out=np.ones(3)), "must be int64"),
        (lambda a: hb.sum(a.astype(int)), "a is int64, and must have a floating-point type"),
        (lambda a: hb.sum(a * 1j, dtype=float), "dtype is float64, and a is complex"),
    ],
)
def test_refusals(function, message):
    with pytest.raises(hb.ArgumentError, match=message):
        function(np.ones((2, 3)))


def test_importing_all_leaves_pythons_sum():
    names = {}
    exec("from honeblas import *", names)  # noqa: S102
    assert "mean" in names
    assert "sum" not in names
