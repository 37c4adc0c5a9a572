"""LU with partial pivoting, and the solves, inverses and determinants that come from it."""

from typing import Any, Literal, NamedTuple

import numpy as np
from pyopencl.array import Array

from .._dtypes import library_type, real_type
from .._errors import bad_choice, refusal
from .._jobs import AnyArray, Job, as_array
from .._parameters import Queue, WaitList
from .._routines import DET, GETRF, GETRI, GETRS, LOG_ABS, SIGN
from . import _checks, _matrices
from ._matrices import INT32, Input, as_pair, as_squares, numpy_type, scipy_type, working_copy


class SolveResult(NamedTuple):
    solution: Any
    info: Any


class InvResult(NamedTuple):
    inverse: Any
    info: Any


class LUResult(NamedTuple):
    lu: Any
    piv: Any
    info: Any


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def _factorise(
    job: Job, lu: Array, piv_is_result: bool = False, info_is_result: bool = False
) -> tuple[Array, Array]:
    """Returns the pivots and `info`."""
    *batch, rows, cols = lu.shape
    piv = job.empty((*batch, min(rows, cols)), INT32, piv_is_result)
    info = job.empty(batch, INT32, info_is_result)
    job.run(GETRF, lu, piv, info)
    return piv, info


def _solve(a: Input, b: Input, queue: Queue, wait_for: WaitList, checks: bool) -> Any:
    a = as_squares("a", a)
    b = _matrices.as_right_sides(b, a.shape[-1])
    batch, dtype = _matrices.common_batch("a", a.shape[:-2], b), numpy_type(a=a, b=b)
    with Job((a, b), queue, wait_for) as job:
        lu = working_copy(job, a, dtype)
        piv, info = _factorise(job, lu, info_is_result=not checks)
        x, columns = _matrices.start_solution(job, b, batch, dtype)
        job.run(GETRS[0], lu, piv, columns)
        if not checks:
            return SolveResult(job.result(x), job.result(info))
        _checks.check_info(job, info, _checks.SINGULAR)
        return job.result(x)


def solve(a: Input, b: Input, *, queue: Queue = None, wait_for: WaitList = None) -> Any:
    """Returns the `x` with `a @ x == b`, for a square `a`.

    `b` is a vector if it has one axis, and else a matrix or a batch of them.

    Raises:
        LinAlgError: A matrix is singular.
    """
    return _solve(a, b, queue, wait_for, checks=True)


def solve_ex(a: Input, b: Input, *, queue: Queue = None, wait_for: WaitList = None) -> SolveResult:
    """Like `solve`, with no check and no wait.

    `info` is 0 for each matrix of `a`, or the column of its first zero pivot, counted from 1. That
    matrix's solution is then not finite.
    """
    result: SolveResult = _solve(a, b, queue, wait_for, checks=False)
    return result


def _invert(job: Job, a: AnyArray, info_is_result: bool = False) -> tuple[Array, Array]:
    inverse = working_copy(job, a, numpy_type(a=a), is_result=True)
    piv, info = _factorise(job, inverse, info_is_result=info_is_result)
    job.run(GETRI, inverse, piv, info)
    return inverse, info


def inv(a: Input, *, queue: Queue = None, wait_for: WaitList = None) -> Any:
    """Returns the inverse of a square `a`.

    Raises:
        LinAlgError: A matrix is singular.
    """
    a = as_squares("a", a)
    with Job((a,), queue, wait_for) as job:
        inverse, info = _invert(job, a)
        _checks.check_info(job, info, _checks.SINGULAR)
        return job.result(inverse)


def inv_ex(a: Input, *, queue: Queue = None, wait_for: WaitList = None) -> InvResult:
    """Like `inv`, with no check and no wait. `info` is that of `solve_ex`."""
    a = as_squares("a", a)
    with Job((a,), queue, wait_for) as job:
        return InvResult(*map(job.result, _invert(job, a, info_is_result=True)))


def det(a: Input, *, queue: Queue = None, wait_for: WaitList = None) -> Any:
    """Returns the determinant of a square `a`. Its product neither overflows nor underflows early."""
    a = as_squares("a", a)
    with Job((a,), queue, wait_for) as job:
        lu = working_copy(job, a, numpy_type(a=a))
        piv, _ = _factorise(job, lu)
        determinant = job.empty(a.shape[:-2], lu.dtype, is_result=True)
        job.run(DET, lu, piv, determinant)
        return job.result(determinant)


def slogdet(a: Input, *, queue: Queue = None, wait_for: WaitList = None) -> SlogdetResult:
    """Returns the determinant's sign, and the natural logarithm of its magnitude.

    A singular matrix gives 0 and minus infinity.
    """
    a = as_squares("a", a)
    with Job((a,), queue, wait_for) as job:
        lu = working_copy(job, a, numpy_type(a=a))
        piv, _ = _factorise(job, lu)
        sign = job.empty(a.shape[:-2], lu.dtype, is_result=True)
        job.run(SIGN, lu, piv, sign)
        logarithm = job.empty(a.shape[:-2], real_type(lu.dtype), is_result=True)
        job.run(LOG_ABS, lu, piv, logarithm)
        return SlogdetResult(job.result(sign), job.result(logarithm))


def lu_factor(
    a: Input,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> tuple[Any, Any]:
    """Returns `(lu, piv)` for an `a` of any shape, as SciPy does.

    `lu` has U, and below it L without its unit diagonal. Row i was exchanged with row `piv[i]`,
    which is an int32 that counts from 0. A singular matrix gives a `LinAlgWarning`.

    Raises:
        ArgumentError: With `check_finite`, `a` has an infinity or a NaN.
    """
    a = _matrices.as_matrices("a", a)
    dtype = scipy_type(a=a)
    with Job((a,), queue, wait_for) as job:
        if check_finite:
            _checks.check_operand(job, "a", a)
        lu = working_copy(job, a, dtype, True, overwrite_a)
        piv, info = _factorise(job, lu, piv_is_result=True)
        _checks.warn_if_singular(job, info)
        return job.result(lu), job.result(piv)


def lu_factor_ex(
    a: Input, overwrite_a: bool = False, *, queue: Queue = None, wait_for: WaitList = None
) -> LUResult:
    """Like `lu_factor`, with no check and no wait. `info` is that of `solve_ex`."""
    a = _matrices.as_matrices("a", a)
    with Job((a,), queue, wait_for) as job:
        lu = working_copy(job, a, scipy_type(a=a), True, overwrite_a)
        piv, info = _factorise(job, lu, piv_is_result=True, info_is_result=True)
        return LUResult(job.result(lu), job.result(piv), job.result(info))


def _as_pivots(operand: Input, lu: AnyArray) -> AnyArray:
    piv, order = as_array("piv", operand), lu.shape[-1]
    if piv.shape != lu.shape[:-1]:
        raise _matrices.bad_shape("piv", piv, f"must have shape {lu.shape[:-1]}")
    if isinstance(piv, Array):
        library_type("piv", piv.dtype, "pivots")
    elif piv.size and (piv.dtype.kind not in "iu" or np.min(piv) < 0 or np.max(piv) >= order):
        raise refusal("piv", f"must hold whole numbers from 0 to {order - 1}")
    return piv


def lu_solve(
    lu_and_piv: tuple[Input, Input],
    b: Input,
    trans: Literal[0, 1, 2] = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the `x` with `a @ x == b`, from what `lu_factor` made of a square `a`.

    A `trans` of 1 solves with the transpose of `a`, and 2 with its conjugate transpose. Without
    `check_finite` it checks no values, and does not wait for the device.

    Raises:
        ArgumentError: `b` has an infinity or a NaN.
    """
    factors, pivots = as_pair("lu_and_piv", lu_and_piv)
    lu = as_squares("lu", factors)
    piv, b = _as_pivots(pivots, lu), _matrices.as_right_sides(b, lu.shape[-1])
    batch, dtype = _matrices.common_batch("lu", lu.shape[:-2], b), scipy_type(lu=lu, b=b)
    if trans not in list(GETRS):
        raise bad_choice("trans", trans, *GETRS)
    with Job((lu, piv, b), queue, wait_for) as job:
        if check_finite:
            _checks.check_operand(job, "b", b)
        x, columns = _matrices.start_solution(job, b, batch, dtype, overwrite_b)
        lu, piv = _matrices.as_input(job, lu, dtype), job.to_device(piv, INT32)
        job.run(GETRS[trans], lu, piv, columns)
        return job.result(x)
