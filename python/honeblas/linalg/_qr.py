"""Householder QR, and least squares."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from pyopencl.array import Array

from .. import _core
from .._dtypes import DType, real_type
from .._errors import bad_choice, refusal
from .._jobs import AnyArray, Job
from .._marks import triangular
from .._memory import view_of
from .._parameters import Queue, WaitList
from .._routines import GELSY, GEQRF, HAD, NRM2, PAD, UNGQR
from . import _checks, _matrices
from ._matrices import INT32, Input, as_matrices, block, numpy_type, transposed, working_copy

_MODES = ("reduced", "complete", "r", "raw")

# NumPy solves single precision in double. Its factor of max(m, n), taken to single precision, would
# cut the rank of 200000 rows at a condition number of 42.
_MOST_SINGLE_EPSILONS = 128


class QRResult(NamedTuple):
    Q: Any
    R: Any


class LstsqResult(NamedTuple):
    solution: Any
    residuals: Any
    rank: Any
    singular_values: None


def _factorise(job: Job, a: Array, tau_is_result: bool = False) -> Array:
    *batch, rows, cols = a.shape
    tau = job.empty((*batch, min(rows, cols)), a.dtype, tau_is_result)
    job.run(GEQRF, a, tau)
    return tau


def _padded(job: Job, a: Any, shape: tuple[int, ...], model: Array) -> Array:
    """A new result that starts with `a`, in the type and the order of the model."""
    result = job.empty(shape, model.dtype, True, _matrices.is_by_columns(model))
    job.run(PAD, a, result)
    return result


def _copy_of_r(job: Job, factors: Array, rows: int) -> Array:
    """For factors that are not wide."""
    *batch, _, cols = factors.shape
    top = triangular(block(factors, cols, cols), "upper")
    return _padded(job, top, (*batch, rows, cols), factors)


def _raw(job: Job, a: AnyArray, dtype: DType) -> tuple[Any, Any]:
    """NumPy's `h` is the transpose of LAPACK's array."""
    flipped = transposed(a) if isinstance(a, Array) else a.swapaxes(-1, -2)
    h = working_copy(job, flipped, dtype, is_result=True)
    tau = _factorise(job, transposed(h), tau_is_result=True)
    return job.result(h), job.result(tau)


def qr(
    a: Input,
    mode: Literal["reduced", "complete", "r", "raw"] = "reduced",
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Factorises an m x n `a` as `q @ r`, with orthonormal columns in `q` and an upper `r`.

    With k = min(m, n), the modes are NumPy's. "reduced" returns `(Q, R)` of m x k and k x n, and
    "complete" of m x m and m x n. "r" returns R alone, and forms no Q. "raw" returns `(h, tau)`:
    the transpose of LAPACK's array, and the factors of its reflectors.
    """
    if mode not in _MODES:
        raise bad_choice("mode", mode, *_MODES)
    a = as_matrices("a", a)
    dtype = numpy_type(a=a)
    *batch, rows, cols = a.shape
    inner = rows if mode == "complete" else min(rows, cols)
    with Job((a,), queue, wait_for) as job:
        if mode == "raw":
            return _raw(job, a, dtype)
        # The factors become Q or R, if one of those has their shape.
        becomes_q = mode != "r" and inner == cols
        becomes_r = not becomes_q and rows <= cols
        factors = working_copy(job, a, dtype, is_result=becomes_q or becomes_r)
        tau = _factorise(job, factors)
        q = factors
        if mode != "r" and not becomes_q:
            q = _padded(job, block(factors, rows, min(rows, cols)), (*batch, rows, inner), factors)
        if becomes_r:
            _matrices.keep_triangle(job, factors, "upper")
        r = factors if becomes_r else _copy_of_r(job, factors, inner)
        if mode == "r":
            return job.result(r)
        job.run(UNGQR, q, tau)
        return QRResult(job.result(q), job.result(r))


def _as_rcond(rcond: float | None, dtype: DType, size: int) -> float:
    epsilon = float(np.finfo(dtype).eps)
    if rcond is None:
        is_single = real_type(dtype) == np.float32
        return epsilon * (min(size, _MOST_SINGLE_EPSILONS) if is_single else size)
    value = _core.as_scalar(rcond, "rcond")
    if value.imag or math.isnan(value.real):
        raise refusal("rcond", f"is {rcond}, and must be a real number or None")
    return value.real if 0 < value.real < 1 else epsilon  # as in LAPACK's GELSD


def _residuals(job: Job, sides: Array, rank: Array, rows: int, cols: int) -> Array:
    """The squared norms of the rows below the solution, where NumPy would give them."""
    *batch, _, count = sides.shape
    has_any = rows > cols and bool(np.all(job.to_host(rank) == cols))
    squares = job.empty((*batch, count if has_any else 0), real_type(sides.dtype), is_result=True)
    if squares.size:
        job.run(NRM2, transposed(block(sides, rows - cols, count, first_row=cols)), squares)
        job.run(HAD, squares, squares, squares)
    return squares


def lstsq(
    a: Input,
    b: Input,
    rcond: float | None = None,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> LstsqResult:
    """Finds the `x` that minimises the norm of `a @ x - b`, and of several the one of least norm.

    It uses QR with column pivoting. `b` is a vector if it has one axis.

    Args:
        rcond: The rank is the largest whose estimated condition number is 1 / rcond at most. By
            default it is the type's epsilon times max(m, n), or times 128 if that is less in single
            precision. A value that is not between 0 and 1 means the epsilon itself.

    Returns:
        `(solution, residuals, rank, None)`. The residuals are each column's sum of squares, and are
        empty unless m > n and every matrix has rank n. The None stands for NumPy's singular values.

    Raises:
        LinAlgError: The solution has an infinity or a NaN.
    """
    a = as_matrices("a", a)
    rows, cols = a.shape[-2:]
    b = _matrices.as_right_sides(b, rows)
    batch, dtype = _matrices.common_batch("a", a.shape[:-2], b), numpy_type(a=a, b=b)
    threshold = _as_rcond(rcond, dtype, max(rows, cols))
    count = 1 if b.ndim == 1 else b.shape[-1]
    with Job((a, b), queue, wait_for) as job:
        factors = working_copy(job, a, dtype, shape=(*batch, rows, cols))
        source = job.to_device(b, dtype)
        sides = job.empty((*batch, max(rows, cols), count), dtype, is_result=rows <= cols)
        job.run(PAD, _matrices.as_columns(source) if b.ndim == 1 else source, sides)
        rank = job.empty(batch, INT32, is_result=True)
        job.run(GELSY, factors, sides, rank, alpha=threshold)
        x = sides if rows <= cols else job.copy(block(sides, cols, count), dtype, is_result=True)
        _checks.check_solution(job, x)
        residuals = _residuals(job, sides, rank, rows, cols)
        if b.ndim == 1:
            x = view_of(x, x.shape[:-1], x.strides[:-1])
        return LstsqResult(job.result(x), job.result(residuals), job.result(rank), None)
