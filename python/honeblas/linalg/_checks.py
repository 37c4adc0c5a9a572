"""Looks for failures. The device sums large arrays first, so that a success reads a few bytes."""

import functools
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyopencl.array import Array

from .._dtypes import working_type
from .._errors import LinAlgError, LinAlgWarning, refusal
from .._jobs import AnyArray, Job
from .._memory import as_vector, is_dense, view_of
from .._reductions import add_up
from .._routines import ASUM, SUM

_MOST_READ = 4096  # elements of `info`; to read more takes longer than a launch

SINGULAR = "Singular matrix: {matrix} has a zero pivot in column {column}"
INDEFINITE = "Matrix is not positive definite: {matrix} has no positive pivot in column {column}"
_ZERO_PIVOT = "Diagonal number {number} is exactly zero. " + SINGULAR
# They start as NumPy's do.
NO_EIGENVALUES = "Eigenvalues did not converge: {matrix} {cause}"
NO_SVD = "SVD did not converge: {matrix} {cause}"
_CAUSES = {1: "has an infinity or a NaN", 2: "took too many iterations"}  # by hone_failure


def _digest_of_info(job: Job, info: Array) -> Array:
    """An array that is all zeros if `info` is."""
    if info.size <= _MOST_READ:
        return info
    # The library sums no integers. As halves their bits are numbers that no device flushes to zero.
    # The one exception, -0, would take an order of 32768, which no batch this long can have.
    halves = view_of(info, (2 * info.size,), (2,), 0, np.dtype(np.float16))
    total = job.empty((), np.dtype(np.float32))
    job.run(ASUM, halves, total)
    return total


def _sum_of(job: Job, array: Array) -> Array:
    total = job.empty((), working_type([array.dtype]))
    if is_dense(array):  # the usual case, by the shortest way
        job.run(SUM, as_vector(array), total)
    else:
        add_up(job, array, range(array.ndim), total)
    return total


def _not_finite(job: Job, array: Array) -> NDArray[Any] | None:
    """Where the array has an infinity or a NaN, if it has any. Its sum may have overflowed."""
    total = _sum_of(job, array)
    if np.isfinite(job.to_host(total)):
        return None
    places: NDArray[Any] = ~np.isfinite(job.to_host(job.copy(array, total.dtype)))
    return places if places.any() else None


def _first_member(name: str, failed: NDArray[Any]) -> tuple[str, tuple[int, ...], str]:
    """The name and the index of a batch's first member that failed, and a note on the others."""
    index = tuple(map(int, np.unravel_index(np.argmax(failed), failed.shape)))
    count = np.count_nonzero(failed)
    note = f" ({count} of the {failed.size} matrices fail)" if count > 1 else ""
    return f"{name}{list(index) or ''}", index, note


def _failure(job: Job, info: Array, form: str) -> str | None:
    if not job.to_host(_digest_of_info(job, info)).any():
        return None
    numbers = job.to_host(info)
    matrix, index, note = _first_member("a", numbers != 0)
    number = int(numbers[index])
    fields = {"number": number, "column": number - 1, "cause": _CAUSES.get(number)}
    return form.format(matrix=matrix, **fields) + note


def check_info(job: Job, info: Array, form: str) -> None:
    if message := _failure(job, info, form):
        raise LinAlgError(message, argument="a")


def results(job: Job, arrays: list[Array], info: Array, form: str | None) -> list[Any]:
    """The arrays as results, once `info` is checked. With no form for that, `info` follows them."""
    if form is None:
        return [*map(job.result, arrays), job.result(info)]
    check_info(job, info, form)
    return [*map(job.result, arrays)]


def check_solution(job: Job, x: Array) -> None:
    """Raises for a matrix of `x` that is not finite."""
    if (places := _not_finite(job, x)) is not None:
        result, _, note = _first_member("result", np.asarray(places.any((-2, -1))))
        causes = "an operand is not, or the solution overflows " + x.dtype.name
        raise LinAlgError(f"The {result} is not finite{note}: {causes}")


def check_operand(job: Job, name: str, array: AnyArray) -> None:
    """SciPy's `check_finite`."""
    if isinstance(array, Array):
        is_finite = _not_finite(job, array) is None
    else:
        is_finite = bool(np.isfinite(array).all())
    if not is_finite:
        raise refusal(name, "must not contain infs or NaNs")


@functools.cache
def _joined_with(scipys: type[Warning]) -> type[Warning]:
    return type("LinAlgWarning", (LinAlgWarning, scipys), {"__module__": "honeblas.linalg"})


def warn_if_singular(job: Job, info: Array) -> None:
    if message := _failure(job, info, _ZERO_PIVOT):
        # A program that names SciPy's warning has imported it.
        scipys = getattr(sys.modules.get("scipy.linalg"), "LinAlgWarning", None)
        warnings.warn(message, _joined_with(scipys) if scipys else LinAlgWarning, stacklevel=3)
