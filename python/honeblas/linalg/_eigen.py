"""The eigenvalues and eigenvectors of Hermitian and real symmetric matrices."""

from typing import Any, Literal, NamedTuple, TypeAlias

from .._dtypes import real_type
from .._errors import bad_choice
from .._jobs import Job
from .._marks import Triangle, hermitian
from .._parameters import Queue, WaitList
from .._routines import HEEV, HEEV_VALUES
from . import _checks
from ._matrices import INT32, Input, as_input, as_squares, numpy_type

Uplo: TypeAlias = Literal["L", "U", "l", "u"]


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


class EighExResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any
    info: Any


class EigvalshExResult(NamedTuple):
    eigenvalues: Any
    info: Any


def _solve(
    a: Input, uplo: Uplo, queue: Queue, wait_for: WaitList, *, vectors: bool, checks: bool
) -> list[Any]:
    """The values, any vectors, and `info` unless it is checked."""
    if uplo not in ("L", "U", "l", "u"):
        raise bad_choice("UPLO", uplo, "L", "U")
    triangle: Triangle = "lower" if uplo in "Ll" else "upper"
    a = as_squares("a", a)
    dtype = numpy_type(a=a)
    with Job((a,), queue, wait_for) as job:
        marked = hermitian(as_input(job, a, dtype), triangle)
        w = job.empty(a.shape[:-1], real_type(dtype), is_result=True)
        v = [job.empty(a.shape, dtype, is_result=True)] if vectors else []
        info = job.empty(a.shape[:-2], INT32, is_result=not checks)
        job.run(HEEV if vectors else HEEV_VALUES, marked, w, info, *v)
        return _checks.results(job, [w, *v], info, _checks.NO_EIGENVALUES if checks else None)


def eigh(
    a: Input, UPLO: Uplo = "L", *, queue: Queue = None, wait_for: WaitList = None
) -> EighResult:
    """Returns the ascending eigenvalues of a Hermitian `a`, and its eigenvectors as columns.

    Only the lower triangle of `a` is read, or with "U" the upper one.

    Raises:
        LinAlgError: That triangle has an infinity or a NaN, or the iteration did not converge.
    """
    return EighResult(*_solve(a, UPLO, queue, wait_for, vectors=True, checks=True))


def eigh_ex(
    a: Input, UPLO: Uplo = "L", *, queue: Queue = None, wait_for: WaitList = None
) -> EighExResult:
    """Like `eigh`, with no check and no wait.

    `info` is 0 for each matrix, 1 if it has an infinity or a NaN, or 2 if the iteration did not
    converge. With 1 its values are NaN, and with 2 its results may be inaccurate.
    """
    return EighExResult(*_solve(a, UPLO, queue, wait_for, vectors=True, checks=False))


def eigvalsh(a: Input, UPLO: Uplo = "L", *, queue: Queue = None, wait_for: WaitList = None) -> Any:
    """Returns the eigenvalues of `eigh` alone, and raises as it does."""
    return _solve(a, UPLO, queue, wait_for, vectors=False, checks=True)[0]


def eigvalsh_ex(
    a: Input, UPLO: Uplo = "L", *, queue: Queue = None, wait_for: WaitList = None
) -> EigvalshExResult:
    """Like `eigvalsh`, with no check and no wait. `info` is that of `eigh_ex`."""
    return EigvalshExResult(*_solve(a, UPLO, queue, wait_for, vectors=False, checks=False))
