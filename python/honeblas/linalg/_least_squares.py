"""Least squares, by QR with column pivoting."""

import math
from typing import Any, NamedTuple

import numpy as np
from pyopencl.array import Array

from .._dtypes import DType, real_type
from .._jobs import AnyArray, Job
from .._memory import deferred, view_of
from .._parameters import Queue, WaitList
from .._routines import ASUM, GELSY, HAD, NRM2, PAD, UNMQR_ADJOINT
from . import _checks, _matrices, _qr, _svd
from ._matrices import INT32, Input, as_matrices, block, numpy_type, transposed, working_copy
from ._tolerances import as_rcond

_MOST_COPIED = 1 << 18  # elements of `a`; so small a copy costs less than the calls that avoid it


class LstsqResult(NamedTuple):
    solution: Any
    residuals: Any
    rank: Any
    singular_values: Any


class _System(NamedTuple):
    a: AnyArray
    b: Array  # as matrices
    batch: tuple[int, ...]
    dtype: DType
    rcond: float


class _Solved(NamedTuple):
    x: Array
    rank: Array
    sides: Array  # its rows below the solution have the residuals' norms
    kept: Array  # our own matrices with the singular values of `a`


def _start(job: Job, system: _System) -> tuple[Array, Array, Array]:
    """The arrays to work in: a copy of `a`, one of `b` with room for the solution, and the rank."""
    a, b, batch, dtype, _ = system
    rows, cols = a.shape[-2:]
    factors = working_copy(job, a, dtype, shape=(*batch, rows, cols))
    sides = job.empty((*batch, max(rows, cols), b.shape[-1]), dtype, is_result=rows <= cols)
    job.run(PAD, b, sides)
    return factors, sides, job.empty(batch, INT32, is_result=True)


def _solve_whole(job: Job, system: _System) -> _Solved:
    factors, sides, rank = _start(job, system)
    rows, cols = factors.shape[-2:]
    kept = working_copy(job, factors, system.dtype)
    job.run(GELSY, factors, sides, rank, alpha=system.rcond)
    x = sides
    if rows > cols:
        x = job.copy(block(sides, cols, sides.shape[-1]), system.dtype, is_result=True)
    _checks.check_solution(job, x)
    return _Solved(x, rank, sides, kept)


def _sizes(job: Job, *batches: Array) -> Array:
    """The sum of each matrix's magnitudes, for batches of one shape that have no gaps."""
    batch = batches[0].shape[:-2]
    sums = job.empty((len(batches), *batch), real_type(batches[0].dtype))
    for i, a in enumerate(batches):
        elements = view_of(a, (*batch, math.prod(a.shape[-2:])), (*a.strides[:-2], a.strides[-1]))
        job.run(ASUM, elements, view_of(sums, batch, sums.strides[1:], i * sums.strides[0]))
    return sums


def _solve_through_r(job: Job, system: _System) -> _Solved | None:
    """Takes GELSY's first step on a high matrix here, so as to keep the small R and no copy of `a`.

    The result is None near overflow or underflow, where GELSY would have scaled the system first.
    """
    factors, sides, rank = _start(job, system)
    cols = factors.shape[-1]
    job.run(UNMQR_ADJOINT, factors, _qr.factorise(job, factors), sides)
    r = _qr.copy_of_r(job, factors, cols)
    x = job.copy(block(sides, cols, sides.shape[-1]), system.dtype, is_result=True)
    sizes = _sizes(job, r, x)
    job.run(GELSY, working_copy(job, r, system.dtype), x, rank, alpha=system.rcond)
    limits = np.finfo(system.dtype)
    least, found = limits.tiny / limits.eps**2, job.to_host(sizes)
    if not np.all((least < found) & (found < 1 / least)):
        return None
    _checks.check_solution(job, x)
    return _Solved(x, rank, sides, r)


def _residuals(job: Job, sides: Array, rank: Array, rows: int, cols: int) -> Array:
    """The squared norms of the rows below the solution, where NumPy would give them."""
    *batch, _, count = sides.shape
    has_any = rows > cols and bool(np.all(job.to_host(rank) == cols))
    squares = job.empty((*batch, count if has_any else 0), real_type(sides.dtype), is_result=True)
    if squares.size:
        job.run(NRM2, transposed(block(sides, rows - cols, count, first_row=cols)), squares)
        job.run(HAD, squares, squares, squares)
    return squares


def _singular_values(job: Job, kept: Array) -> Any:
    """They can take longer than the solution, and most programs never look at them."""

    def compute(s: Array) -> None:
        with job:
            _checks.check_info(job, _svd.find_values(job, kept, s), _checks.NO_SVD)

    s = _svd.new_values(job, kept, is_result=True)
    if job.on_device:
        return deferred(s, compute)
    compute(s)
    return job.result(s)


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
            default it is the type's epsilon times max(m, n), or times 512 if that is less in single
            precision. A value that is not between 0 and 1 means the epsilon itself.

    Returns:
        `(solution, residuals, rank, singular_values)`. The residuals are each column's sum of
        squares, and are empty unless m > n and every matrix has rank n. On the device, the singular
        values are computed at their first use, which waits for them.

    Raises:
        LinAlgError: The solution has an infinity or a NaN.
    """
    a = as_matrices("a", a)
    rows, cols = a.shape[-2:]
    b = _matrices.as_right_sides(b, rows)
    batch, dtype = _matrices.common_batch("a", a.shape[:-2], b), numpy_type(a=a, b=b)
    threshold = as_rcond(rcond, dtype, max(rows, cols))
    with Job((a, b), queue, wait_for) as job:
        sides = job.to_device(b, dtype)
        sides = _matrices.as_columns(sides) if b.ndim == 1 else sides
        system = _System(a, sides, batch, dtype, threshold)
        keeps_r = rows > cols and a.size > _MOST_COPIED and b.size > 0
        solved = _solve_through_r(job, system) if keeps_r else None
        x, rank, sides, kept = solved or _solve_whole(job, system)
        residuals = _residuals(job, sides, rank, rows, cols)
        if b.ndim == 1:
            x = view_of(x, x.shape[:-1], x.strides[:-1])
        s = _singular_values(job, kept)
        return LstsqResult(job.result(x), job.result(residuals), job.result(rank), s)
