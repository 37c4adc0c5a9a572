"""No value passes through a type narrower than the computation's, and none wraps."""

import re
from decimal import Decimal
from fractions import Fraction

import honeblas as hb
import numpy as np
import pytest
from ml_dtypes import bfloat16
from support import check, device, host

both_places = pytest.mark.parametrize("place", [device, np.copy], ids=["device", "host"])

ODD = 2**24 + 1  # the first whole number that float32 lacks
ZERO, ONE, BYTE = np.zeros((1, 1), np.float32), np.ones((1, 1), np.float32), np.int8([[1]])


@both_places
def test_a_python_scalar_is_as_wide_as_the_computation(place):
    x = place(np.float16([1000]))
    check(hb.had(x, 1e-8, dtype=np.float32), 1000 * np.float32([1e-8]))
    check(hb.had(x, 1e-8), np.float16([1e-5]))
    check(hb.div(x, 10**6), np.float16([1e-3]))
    check(hb.had(x, 0.1, place(np.zeros(1))), np.float64([100]))
    check(hb.had(place(np.ones(1, bfloat16)), 257, dtype=np.float32), np.float32([257]))
    check(hb.had(ODD, place(ONE[0]), dtype=np.float64), np.float64([ODD]))
    check(hb.had(place(ONE[0]), ODD, dtype=np.complex128), np.complex128([ODD]))


def test_python_scalars_give_the_types_that_numpy_does():
    check(hb.had(ONE[0], 2j), np.complex64([2j]))
    check(hb.had(ONE[0], 2**70), np.float32([2**70]))
    check(hb.had([ODD], 1.0), np.float64([ODD]))
    check(hb.had(ONE[0], np.float64(ODD)), np.float64([ODD]))
    check(hb.had(ONE[0], [ODD]), np.float64([ODD]))


@both_places
@pytest.mark.parametrize(
    "bias", [float(ODD), ODD, [ODD], np.float64([ODD]), np.int32(ODD)], ids=repr
)
def test_a_host_bias_is_as_wide_as_the_computation(place, bias):
    wanted = np.float64([[ODD]])
    check(hb.matmul(place(ZERO), ZERO, bias=bias, dtype=np.float64), wanted)
    check(hb.matmul(place(ZERO), ZERO, place(np.zeros((1, 1))), bias=bias), wanted)


def test_the_extremes_of_a_bias_pass():
    for bias in -(2**31), 2**31 - 1:
        check(hb.matmul(0 * BYTE, BYTE, bias=np.int64([bias])), np.int32([[bias]]))
    for bias in -np.inf, np.nan, 1e-300:
        check(hb.matmul(ZERO, ZERO, bias=bias), np.float64([[bias]]).astype(np.float32))


def test_the_extremes_of_a_factor_pass():
    for alpha in np.inf, Decimal("inf"), np.nan, Decimal(0), 1e-45, 3.4e38, Fraction(1, 3):
        check(hb.scal(ONE[0].copy(), alpha=alpha), np.float32([float(alpha)]))
    check(hb.copy(ONE[0], alpha=1e300, dtype=np.float64), np.float64([1e300]))
    check(hb.scal(np.complex64([1]), alpha=1 + 1e-60j), np.complex64([1]))


@both_places
@pytest.mark.parametrize("function", [hb.trmm, hb.trsm, hb.trmv, hb.trsv])
def test_a_narrow_result_is_rounded_last(place, function):
    sign = 1 if function in (hb.trmm, hb.trmv) else -1
    a = hb.triangular(place(np.float32([[1, 0], [-sign, 1]])), "lower")
    b, wanted = place(np.float32([2049, 2051])), np.float16([2049, 2])
    check(function(a, b, dtype=np.float16), wanted)
    out = place(np.zeros(4, np.float16))[::2]
    assert function(a, b, out) is out
    check(out, wanted)


def test_a_right_hand_side_may_exceed_the_range_of_the_solution():
    a = hb.triangular(np.float32([[2**100]]), "lower")
    check(hb.trsm(a, [[2.0**200]], dtype=np.float32), np.float32([[2**100]]))


def halves(*sizes):
    return [np.ones(size, np.float16) for size in sizes]


def hermitian():
    return hb.hermitian(np.ones((1, 1), np.complex64), "lower")


# Each call gets an output of float32.
REFUSALS = {
    "bias has the value 4294967301, which int32": lambda _: hb.matmul(BYTE, BYTE, bias=2**32 + 5),
    "bias has the value -2147483649": lambda _: hb.matmul(BYTE, BYTE, bias=[-(2**31) - 1]),
    "bias has the value 2147483648": lambda _: hb.matmul(BYTE, BYTE, bias=np.uint32([2**31])),
    "bias has the value 1e+30": lambda _: hb.matmul(BYTE, BYTE, bias=10**30),
    "bias has the value 0.5": lambda _: hb.matmul(BYTE, BYTE, bias=0.5),
    "bias has the value nan": lambda _: hb.matmul(BYTE, BYTE, bias=np.nan),
    "bias has the value 1e+300, which float32": lambda c: hb.matmul(ONE, ONE, c, bias=[1e300]),
    "row_scale has the value 1e-50": lambda c: hb.matmul(ONE, ONE, c, row_scale=[1e-50]),
    "col_scale has the value 0.5": lambda _: hb.matmul(BYTE, BYTE, col_scale=0.5, dtype="i4"),
    "sizes has the value 0.5": lambda c: hb.grouped_matmul(ONE, ONE[None], c, sizes=[0.5]),
    "y has the value 1e+39, which float32": lambda c: hb.had(ONE, 1e39, c),
    "y has the value 1e-50, which float32": lambda c: hb.div(ONE, 1e-50, c),
    "x is outside the range of float64": lambda c: hb.had(10**400, ONE, c),
    "y1 has the value 0.1, which float16": lambda _: hb.rotmg(*halves((), (), ()), 0.1, *halves(5)),
    "alpha is outside the range of float32": lambda c: hb.scal(c, alpha=1e39),
    "beta is outside the range of float32": lambda c: hb.gemm(ONE, ONE, c, beta=-1e-50),
    "c is outside the range of float32": lambda c: hb.rot(c, ONE.copy(), c=1e39, s=0),
    "s is outside the range of float32": lambda c: hb.rot(c, ONE.copy(), c=0, s=np.float64(1e39)),
    "alpha is outside the range of float64": lambda c: hb.scal(c, alpha=10**400),
    "beta is outside the range of float64": lambda c: hb.gemm(ONE, ONE, c, beta=Decimal("1e400")),
    "s is outside the range of float64": lambda c: hb.rot(c, c, c=1, s=Fraction(1, 10**400)),
    "alpha is outside the range of int8": lambda _: hb.copy(BYTE, alpha=1000),
    "alpha must be a real number": lambda _: hb.syr(ONE[0], hermitian(), alpha=1j),
    "beta must be a real number": lambda _: hb.syrk(ONE, hermitian(), beta=1j),
    "rows is 18446744073709551617": lambda _: hb.banded(ONE, 0, 0, rows=2**64 + 1),
}


@both_places
@pytest.mark.parametrize("message", REFUSALS)
def test_what_cannot_be_represented_is_refused_by_name(place, message):
    out = place(7 * ONE)
    with pytest.raises(hb.ArgumentError, match=re.escape(message)) as caught:
        REFUSALS[message](out)
    assert caught.value.argument == message.split()[0]
    assert host(out) == 7
