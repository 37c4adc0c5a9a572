"""Householder QR."""

from typing import Any, Literal, NamedTuple

from pyopencl.array import Array

from .._dtypes import DType
from .._errors import bad_choice
from .._jobs import AnyArray, Job
from .._marks import triangular
from .._parameters import Queue, WaitList
from .._routines import GEQRF, PAD, UNGQR
from . import _matrices
from ._matrices import Input, as_matrices, block, numpy_type, transposed, working_copy

_MODES = ("reduced", "complete", "r", "raw")


class QRResult(NamedTuple):
    Q: Any
    R: Any


def factorise(job: Job, a: Array, tau_is_result: bool = False) -> Array:
    *batch, rows, cols = a.shape
    tau = job.empty((*batch, min(rows, cols)), a.dtype, tau_is_result)
    job.run(GEQRF, a, tau)
    return tau


def _padded(job: Job, a: Any, shape: tuple[int, ...], model: Array) -> Array:
    """A new result that starts with `a`, in the type and the order of the model."""
    result = job.empty(shape, model.dtype, True, _matrices.is_by_columns(model))
    job.run(PAD, a, result)
    return result


def copy_of_r(job: Job, factors: Array, rows: int) -> Array:
    """For factors that are not wide."""
    *batch, _, cols = factors.shape
    top = triangular(block(factors, cols, cols), "upper")
    return _padded(job, top, (*batch, rows, cols), factors)


def _raw(job: Job, a: AnyArray, dtype: DType) -> tuple[Any, Any]:
    """NumPy's `h` is the transpose of LAPACK's array."""
    flipped = transposed(a) if isinstance(a, Array) else a.swapaxes(-1, -2)
    h = working_copy(job, flipped, dtype, is_result=True)
    tau = factorise(job, transposed(h), tau_is_result=True)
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
        tau = factorise(job, factors)
        q = factors
        if mode != "r" and not becomes_q:
            q = _padded(job, block(factors, rows, min(rows, cols)), (*batch, rows, inner), factors)
        if becomes_r:
            _matrices.keep_triangle(job, factors, "upper")
        r = factors if becomes_r else copy_of_r(job, factors, inner)
        if mode == "r":
            return job.result(r)
        job.run(UNGQR, q, tau)
        return QRResult(job.result(q), job.result(r))
