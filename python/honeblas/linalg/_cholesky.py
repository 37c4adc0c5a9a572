"""Cholesky's factorisation, and its solve."""

from typing import Any, NamedTuple

from pyopencl.array import Array

from .._jobs import AnyArray, Job
from .._marks import Triangle, hermitian, triangular
from .._parameters import Queue, WaitList
from .._routines import COPY, POTRF, POTRS
from . import _checks, _matrices
from ._matrices import INT32, Input, as_pair, as_squares, numpy_type, scipy_type, working_copy


class CholeskyResult(NamedTuple):
    factor: Any
    info: Any


def _factorise(job: Job, a: Array, triangle: Triangle, info_is_result: bool = False) -> Array:
    info = job.empty(a.shape[:-2], INT32, info_is_result)
    job.run(POTRF, hermitian(a, triangle), info)
    return info


def _triangle_of(job: Job, a: AnyArray, triangle: Triangle) -> Array:
    """A new array with one triangle of `a`, and zeros in the other."""
    dtype = numpy_type(a=a)
    if isinstance(a, Array):
        copy = job.empty(a.shape, dtype, True, _matrices.is_by_columns(a))
        job.run(COPY, triangular(a, triangle), copy)
    else:
        copy = working_copy(job, a, dtype)
        _matrices.keep_triangle(job, copy, triangle)
    return copy


def cholesky(
    a: Input, /, *, upper: bool = False, queue: Queue = None, wait_for: WaitList = None
) -> Any:
    """Returns the lower triangular `l` with `l @ l.conj().T == a`, or with `upper` its adjoint.

    Only that triangle of `a` is read.

    Raises:
        LinAlgError: A matrix is not positive definite.
    """
    a = as_squares("a", a)
    triangle: Triangle = "upper" if upper else "lower"
    with Job((a,), queue, wait_for) as job:
        factor = _triangle_of(job, a, triangle)
        _checks.check_info(job, _factorise(job, factor, triangle), _checks.INDEFINITE)
        return job.result(factor)


def cholesky_ex(
    a: Input, /, *, upper: bool = False, queue: Queue = None, wait_for: WaitList = None
) -> CholeskyResult:
    """Like `cholesky`, with no check and no wait.

    `info` is 0 for each matrix, or the order of its first leading minor that is not positive. The
    factor is valid only before that column.
    """
    a = as_squares("a", a)
    triangle: Triangle = "upper" if upper else "lower"
    with Job((a,), queue, wait_for) as job:
        factor = _triangle_of(job, a, triangle)
        info = _factorise(job, factor, triangle, info_is_result=True)
        return CholeskyResult(job.result(factor), job.result(info))


def cho_factor(
    a: Input,
    lower: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> tuple[Any, bool]:
    """Returns `(c, lower)` for `cho_solve`, as SciPy does.

    The upper or `lower` triangle of `c` has the factor, and the other keeps the values of `a`.

    Raises:
        LinAlgError: A matrix is not positive definite.
        ArgumentError: With `check_finite`, `a` has an infinity or a NaN.
    """
    a = as_squares("a", a)
    dtype = scipy_type(a=a)
    with Job((a,), queue, wait_for) as job:
        if check_finite:
            _checks.check_operand(job, "a", a)
        c = working_copy(job, a, dtype, True, overwrite_a)
        info = _factorise(job, c, "lower" if lower else "upper")
        _checks.check_info(job, info, _checks.INDEFINITE)
        return job.result(c), lower


def cho_solve(
    c_and_lower: tuple[Input, bool],
    b: Input,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the `x` with `a @ x == b`, from what `cho_factor` made of `a`.

    Without `check_finite` it checks no values, and does not wait for the device.

    Raises:
        ArgumentError: `c` or `b` has an infinity or a NaN.
    """
    factor, lower = as_pair("c_and_lower", c_and_lower)
    c = as_squares("c", factor)
    b = _matrices.as_right_sides(b, c.shape[-1])
    batch, dtype = _matrices.common_batch("c", c.shape[:-2], b), scipy_type(c=c, b=b)
    with Job((c, b), queue, wait_for) as job:
        if check_finite:
            _checks.check_operand(job, "c", c)
            _checks.check_operand(job, "b", b)
        marked = hermitian(_matrices.as_input(job, c, dtype), "lower" if lower else "upper")
        x, columns = _matrices.start_solution(job, b, batch, dtype, overwrite_b)
        job.run(POTRS, marked, columns)
        return job.result(x)
