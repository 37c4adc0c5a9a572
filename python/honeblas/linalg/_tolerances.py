"""The tolerances that decide which singular values count as zero."""

import math
from typing import Any, NamedTuple

import numpy as np
from pyopencl.array import Array

from .. import _core
from .._dtypes import DType, is_floating, real_type
from .._epilogues import fuse
from .._errors import refusal
from .._jobs import AnyArray, Job, as_array
from .._memory import view_of
from .._routines import GEMM
from ._matrices import Input, as_input, as_rows

# NumPy solves single precision in double. Its factor of max(m, n), taken to single precision, would
# cut the rank of 200000 rows at a condition number of 42. Long constant columns leave errors of
# up to 300 epsilons, so it can be no less.
_MOST_SINGLE_EPSILONS = 512


class Tolerance(NamedTuple):
    value: float | AnyArray  # an array broadcasts with the batch
    is_relative: bool = True  # to the largest singular value
    name: str = ""

    def batch_with(self, a: AnyArray) -> tuple[int, ...]:
        if isinstance(self.value, float):
            return a.shape[:-2]
        try:
            return np.broadcast_shapes(a.shape[:-2], self.value.shape)
        except ValueError:
            raise self.misfit(a) from None

    def misfit(self, a: AnyArray) -> Exception:
        shape = getattr(self.value, "shape", ())
        fault = f"has shape {shape}, which does not broadcast to the batch, {a.shape[:-2]}"
        return refusal(self.name, fault, "HONE_INVALID_SIZE")


def as_tolerance(name: str, given: Input, is_relative: bool = True) -> Tolerance:
    array = as_array(name, given)
    if isinstance(array, Array):
        if array.dtype.kind == "c" or not is_floating(array.dtype):
            raise refusal(name, f"is {array.dtype}, and must be real floating point: see astype")
        return Tolerance(array, is_relative, name)
    if array.dtype.kind == "c" or np.isnan(array).any():
        raise refusal(name, "must be real, and not NaN")
    return Tolerance(array if array.ndim else float(array), is_relative, name)


def epsilons(dtype: DType, count: float) -> float:
    return count * float(np.finfo(dtype).eps)


def is_single(dtype: DType) -> bool:
    return bool(real_type(dtype) == np.float32)


def rounding_level(dtype: DType, size: int) -> float:
    """The share of the largest singular value that may be rounding error alone."""
    return epsilons(dtype, min(size, _MOST_SINGLE_EPSILONS) if is_single(dtype) else size)


def as_rcond(rcond: float | None, dtype: DType, size: int) -> float:
    """That of `lstsq`."""
    if rcond is None:
        return rounding_level(dtype, size)
    value = _core.as_scalar(rcond, "rcond")
    if value.imag or math.isnan(value.real):
        raise refusal("rcond", f"is {rcond}, and must be a real number or None")
    return value.real if 0 < value.real < 1 else epsilons(dtype, 1)  # as in LAPACK's GELSD


def excess(job: Job, s: Array, tolerance: Tolerance, batch: tuple[int, ...]) -> Array:
    """By how much each singular value is above the cutoff, or 0 if it is not.

    The library compares nothing but in a product's ReLU, so the cutoff is a product of depth 1.
    """
    count, value = s.shape[-1], tolerance.value
    result = job.empty((*batch, count), s.dtype)
    if not result.size:
        return result
    with np.errstate(over="ignore", under="ignore"):
        if isinstance(value, float):
            alpha, factors = float(s.dtype.type(value)), job.ones((), s.dtype)
        else:
            alpha, factors = 1.0, as_input(job, value, s.dtype)
    largest = view_of(s, (*s.shape[:-1], 1, 1), (*s.strides, s.dtype.itemsize))
    operands: list[Any] = [
        largest if tolerance.is_relative else job.ones((1, 1), s.dtype),
        view_of(factors, (*factors.shape, 1, count), (*factors.strides, 0, 0)),
        as_rows(result),
    ]
    routine = fuse(GEMM, operands, "relu", bias=None, addend=as_rows(s))
    job.run(routine, *operands, alpha=-alpha, math="default")
    return result
