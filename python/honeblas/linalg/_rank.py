"""The rank and the pseudo-inverse, from the singular values above a cutoff."""

import enum
from typing import Any, NamedTuple

import numpy as np
from pyopencl.array import Array

from .._dtypes import DType
from .._errors import refusal
from .._jobs import Job, as_array
from .._marks import conjugated
from .._memory import as_vector, view_of
from .._parameters import Queue, WaitList
from .._routines import DIV_NO_NAN, GEMM, HAD, IAMIN, PAD
from . import _checks, _svd, _tolerances
from ._matrices import Input, as_columns, as_rows, numpy_type
from ._tolerances import Tolerance, as_tolerance, epsilons, excess

_NUMPYS_RCOND = 1e-15
_FEWEST_SINGLE_EPSILONS = 8


class _Unset(enum.Enum):
    """To NumPy's `pinv`, an `rtol` of None is not the same as none."""

    UNSET = enum.auto()


class PinvExResult(NamedTuple):
    inverse: Any
    info: Any


class MatrixRankExResult(NamedTuple):
    rank: Any
    info: Any


def _cutoff_of_pinv(
    rcond: Input | None, rtol: Input | _Unset | None, dtype: DType, size: int
) -> Tolerance:
    if rcond is not None:
        if rtol is not _Unset.UNSET:
            raise refusal("rtol", "and rcond cannot both be given")
        return as_tolerance("rcond", rcond)
    if rtol is None:
        return Tolerance(epsilons(dtype, size))
    if rtol is not _Unset.UNSET:
        return as_tolerance("rtol", rtol)
    if _tolerances.is_single(dtype):  # NumPy's value would invert our rounding errors
        return Tolerance(_tolerances.rounding_level(dtype, max(size, _FEWEST_SINGLE_EPSILONS)))
    return Tolerance(_NUMPYS_RCOND)


def _pinv(
    a: Input,
    rcond: Input | None,
    hermitian: bool,
    rtol: Input | _Unset | None,
    queue: Queue,
    wait_for: WaitList,
    checks: bool,
) -> list[Any]:
    a = _svd.as_operand(a, hermitian)
    batch, (rows, cols), dtype = a.shape[:-2], a.shape[-2:], numpy_type(a=a)
    cutoff = _cutoff_of_pinv(rcond, rtol, dtype, max(rows, cols))
    if cutoff.batch_with(a) != batch:
        raise cutoff.misfit(a)
    with Job((a, cutoff.value), queue, wait_for) as job:
        source = _svd.as_general(job, a, hermitian)
        u, s, vh, info = _svd.decompose(job, source, False, False, not checks)
        weights = excess(job, s, cutoff, batch)
        each = as_vector(weights)
        job.run(DIV_NO_NAN, each, each, each)  # 1 above the cutoff, and 0 elsewhere
        job.run(DIV_NO_NAN, each, as_vector(s), each)
        job.run(HAD, as_columns(weights), vh, vh)
        inverse = job.empty((*batch, cols, rows), dtype, is_result=True)
        job.run(GEMM, conjugated(vh).T, conjugated(u).T, inverse, math="default")
        return _checks.results(job, [inverse], info, _checks.NO_SVD if checks else None)


def pinv(
    a: Input,
    rcond: Input | None = None,
    hermitian: bool = False,
    *,
    rtol: Input | _Unset | None = _Unset.UNSET,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the Moore-Penrose pseudo-inverse of an m x n `a`, from its SVD.

    Args:
        rcond: Singular values up to this share of the largest count as zero. It is a number, or
            has one for each matrix. By default it is 1e-15, and in single precision the type's
            epsilon times max(m, n), with that factor kept between 8 and 512.
        hermitian: `a` is Hermitian, and only its lower triangle is read.
        rtol: Another name for `rcond`, but None means the type's epsilon times max(m, n).

    Raises:
        LinAlgError: `a` has an infinity or a NaN, or the iteration did not converge.
    """
    return _pinv(a, rcond, hermitian, rtol, queue, wait_for, checks=True)[0]


def pinv_ex(
    a: Input,
    rcond: Input | None = None,
    hermitian: bool = False,
    *,
    rtol: Input | _Unset | None = _Unset.UNSET,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> PinvExResult:
    """Like `pinv`, with no check and no wait. `info` is that of `eigh_ex`."""
    return PinvExResult(*_pinv(a, rcond, hermitian, rtol, queue, wait_for, checks=False))


def _count_leading(job: Job, values: Array) -> Array:
    """How many of each vector's values come before its first zero."""
    *batch, count = values.shape
    ended = job.empty((*batch, count + 1), values.dtype)
    job.run(PAD, as_columns(values), as_columns(ended))
    index = job.empty(batch, np.dtype(np.int64), is_result=True)
    job.run(IAMIN, ended, index)
    return index


def _matrix_rank(
    a: Input,
    tol: Input | None,
    hermitian: bool,
    rtol: Input | None,
    queue: Queue,
    wait_for: WaitList,
    checks: bool,
) -> list[Any]:
    if tol is not None and rtol is not None:
        raise refusal("rtol", "and tol cannot both be given")
    a = as_array("a", a)
    if a.ndim < 2:  # as in NumPy, only whether all are zero counts
        if isinstance(a, Array):
            a = as_rows(a if a.ndim else view_of(a, (1,), (a.dtype.itemsize,)))
        else:
            a = a.reshape(1, a.size)
        tol, hermitian, rtol = 0.0, False, None
    a = _svd.as_operand(a, hermitian)
    if tol is not None:
        cutoff = as_tolerance("tol", tol, is_relative=False)
    elif rtol is not None:
        cutoff = as_tolerance("rtol", rtol)
    else:
        cutoff = Tolerance(epsilons(numpy_type(a=a), max(a.shape[-2:])))
    batch = cutoff.batch_with(a)
    with Job((a, cutoff.value), queue, wait_for) as job:
        source = _svd.as_general(job, a, hermitian)
        s = _svd.new_values(job, source, is_result=False)
        info = _svd.find_values(job, source, s, not checks)
        rank = _count_leading(job, excess(job, s, cutoff, batch))
        return _checks.results(job, [rank], info, _checks.NO_SVD if checks else None)


def matrix_rank(
    A: Input,
    tol: Input | None = None,
    hermitian: bool = False,
    *,
    rtol: Input | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the number of singular values of an m x n `A` above a cutoff, as an int64.

    Args:
        tol: The cutoff. It is a number, or an array that broadcasts with the batch.
        hermitian: `A` is Hermitian, and only its lower triangle is read.
        rtol: The cutoff as a share of the largest singular value. Without either, it is the type's
            epsilon times max(m, n).

    Raises:
        LinAlgError: `A` has an infinity or a NaN, or the iteration did not converge.
    """
    return _matrix_rank(A, tol, hermitian, rtol, queue, wait_for, checks=True)[0]


def matrix_rank_ex(
    A: Input,
    tol: Input | None = None,
    hermitian: bool = False,
    *,
    rtol: Input | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> MatrixRankExResult:
    """Like `matrix_rank`, with no check and no wait. `info` is that of `eigh_ex`."""
    return MatrixRankExResult(*_matrix_rank(A, tol, hermitian, rtol, queue, wait_for, checks=False))
