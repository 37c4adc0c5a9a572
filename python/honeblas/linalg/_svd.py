"""The singular value decomposition."""

from typing import Any, NamedTuple

from pyopencl.array import Array

from .. import _marks
from .._dtypes import real_type
from .._jobs import AnyArray, Job
from .._parameters import Queue, WaitList
from .._routines import COPY, GESVD, GESVD_VALUES
from . import _checks
from ._matrices import INT32, Input, as_input, as_matrices, as_squares, numpy_type


class SVDResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


class SVDExResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any
    info: Any


class SvdvalsExResult(NamedTuple):
    S: Any
    info: Any


def as_operand(a: Input, hermitian: bool) -> AnyArray:
    return as_squares("a", a) if hermitian else as_matrices("a", a)


def as_general(job: Job, a: AnyArray, hermitian: bool) -> Array:
    """`a` on the device, or the Hermitian matrices that its lower triangles stand for."""
    source = as_input(job, a, numpy_type(a=a))
    if not hermitian:
        return source
    whole = job.empty(a.shape, source.dtype)
    job.run(COPY, _marks.hermitian(source, "lower"), whole)
    return whole


def new_values(job: Job, a: Array, is_result: bool) -> Array:
    return job.empty((*a.shape[:-2], min(a.shape[-2:])), real_type(a.dtype), is_result)


def find_values(job: Job, a: Array, s: Array, info_is_result: bool = False) -> Array:
    """Fills `s`, and returns `info`."""
    info = job.empty(a.shape[:-2], INT32, info_is_result)
    job.run(GESVD_VALUES, a, s, info)
    return info


def decompose(
    job: Job, a: Array, full: bool, are_results: bool, info_is_result: bool
) -> tuple[Array, Array, Array, Array]:
    """Returns U, S, Vh and `info`."""
    *batch, rows, cols = a.shape
    s = new_values(job, a, are_results)
    u = job.empty((*batch, rows, rows if full else s.shape[-1]), a.dtype, are_results)
    vh = job.empty((*batch, cols if full else s.shape[-1], cols), a.dtype, are_results)
    info = job.empty(batch, INT32, info_is_result)
    job.run(GESVD, a, s, info, u, vh)
    return u, s, vh, info


def _svd(
    a: Input,
    full: bool,
    vectors: bool,
    hermitian: bool,
    queue: Queue,
    wait_for: WaitList,
    checks: bool,
) -> list[Any]:
    a = as_operand(a, hermitian)
    with Job((a,), queue, wait_for) as job:
        source = as_general(job, a, hermitian)
        if vectors:
            *arrays, info = decompose(job, source, full, True, not checks)
        else:
            arrays = [new_values(job, source, is_result=True)]
            info = find_values(job, source, arrays[0], not checks)
        return _checks.results(job, arrays, info, _checks.NO_SVD if checks else None)


def svd(
    a: Input,
    full_matrices: bool = True,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `(U, S, Vh)` of an m x n `a`, with k = min(m, n) descending singular values in `S`.

    Args:
        full_matrices: U is m x m and Vh is n x n. Otherwise they are m x k and k x n, and
            `(U * S[..., None, :]) @ Vh` is `a`.
        compute_uv: If it is false, the result is `S` alone.
        hermitian: `a` is Hermitian, and only its lower triangle is read.

    Raises:
        LinAlgError: `a` has an infinity or a NaN, or the iteration did not converge.
    """
    results = _svd(a, full_matrices, compute_uv, hermitian, queue, wait_for, checks=True)
    return SVDResult(*results) if compute_uv else results[0]


def svd_ex(
    a: Input,
    full_matrices: bool = True,
    *,
    hermitian: bool = False,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> SVDExResult:
    """Like `svd` with its vectors, with no check and no wait. `info` is that of `eigh_ex`."""
    return SVDExResult(*_svd(a, full_matrices, True, hermitian, queue, wait_for, checks=False))


def svdvals(a: Input, /, *, queue: Queue = None, wait_for: WaitList = None) -> Any:
    """Returns the singular values of `svd` alone, and raises as it does."""
    return _svd(a, False, False, False, queue, wait_for, checks=True)[0]


def svdvals_ex(a: Input, /, *, queue: Queue = None, wait_for: WaitList = None) -> SvdvalsExResult:
    """Like `svdvals`, with no check and no wait. `info` is that of `eigh_ex`."""
    return SvdvalsExResult(*_svd(a, False, False, False, queue, wait_for, checks=False))
