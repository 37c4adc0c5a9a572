"""Level 1: vectors. An array's last axis is the vector, and those before it are a batch."""

from typing import Any

from numpy.typing import DTypeLike

from . import _routines
from ._calls import call
from ._marks import Operand
from ._parameters import Output, Plain, Queue, WaitList


def axpy(
    x: Operand, y: Plain, *, alpha: complex = 1, queue: Queue = None, wait_for: WaitList = None
) -> Plain:
    """Adds `alpha * x` to `y`, and returns `y`."""
    call(_routines.AXPBY, (x, y), queue, wait_for, alpha, 1)
    return y


def axpby(
    x: Operand,
    y: Plain,
    *,
    alpha: complex = 1,
    beta: complex,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Plain:
    """Sets `y` to `alpha * x + beta * y`, and returns it."""
    call(_routines.AXPBY, (x, y), queue, wait_for, alpha, beta)
    return y


def scal(x: Plain, *, alpha: complex, queue: Queue = None, wait_for: WaitList = None) -> Plain:
    """Multiplies `x` by `alpha` in place, and returns it."""
    call(_routines.SCAL, (x,), queue, wait_for, alpha)
    return x


def copy(
    a: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `alpha * a`, for a vector or a matrix.

    It also changes the type, the layout and the storage: a marked `a` is written out in full, and a
    marked `out` gets only its stored part. Quantised values become float32, unless `dtype` or `out`
    names another type. Integers may become floating-point numbers. If they keep their type, their
    products with `alpha` wrap as NumPy's do.
    """
    return call(_routines.COPY, (a, out), queue, wait_for, alpha, 0, dtype)


def swap(x: Output, y: Output, *, queue: Queue = None, wait_for: WaitList = None) -> None:
    """Exchanges the elements of `x` and `y`."""
    call(_routines.SWAP, (x, y), queue, wait_for)


def had(
    x: Operand,
    y: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `alpha * x * y + beta * out`, element by element.

    `x` or `y` may be a scalar, such as the result of `dot` on the device.
    """
    return call(_routines.HAD, (x, y, out), queue, wait_for, alpha, beta, dtype)


def div(
    x: Operand,
    y: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `alpha * x / y + beta * out`, with the operands of `had`. 0 / 0 is NaN."""
    return call(_routines.DIV, (x, y, out), queue, wait_for, alpha, beta, dtype)


def div_no_nan(
    x: Operand,
    y: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Like `div`, but `x / y` counts as 0 wherever `y` is 0.

    An iteration that has converged exactly then stays where it is.
    """
    return call(_routines.DIV_NO_NAN, (x, y, out), queue, wait_for, alpha, beta, dtype)


def dot(
    x: Operand,
    y: Operand,
    out: Output | None = None,
    *,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the sum of `x * y`. For DOTC, pass `conjugated(x)`; for DSDOT, a float64 `dtype`."""
    return call(_routines.DOT, (x, y, out), queue, wait_for, 1, 0, dtype)


def nrm2(
    x: Operand,
    out: Output | None = None,
    *,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the Euclidean norm of `x`, with no overflow or underflow on the way."""
    return call(_routines.NRM2, (x, out), queue, wait_for, 1, 0, dtype)


def asum(
    x: Operand,
    out: Output | None = None,
    *,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the sum of `abs(x.real) + abs(x.imag)`."""
    return call(_routines.ASUM, (x, out), queue, wait_for, 1, 0, dtype)


def iamax(
    x: Operand, out: Output | None = None, *, queue: Queue = None, wait_for: WaitList = None
) -> Any:
    """Returns the first index, from 0, of the largest `abs(x.real) + abs(x.imag)`."""
    return call(_routines.IAMAX, (x, out), queue, wait_for)


def iamin(
    x: Operand, out: Output | None = None, *, queue: Queue = None, wait_for: WaitList = None
) -> Any:
    """Returns the first index, from 0, of the smallest `abs(x.real) + abs(x.imag)`."""
    return call(_routines.IAMIN, (x, out), queue, wait_for)


def rot(
    x: Output, y: Output, *, c: float, s: complex, queue: Queue = None, wait_for: WaitList = None
) -> None:
    """Sets `x` and `y` to `c * x + s * y` and `c * y - conj(s) * x`."""
    call(_routines.ROT, (x, y), queue, wait_for, c, s)


def rotg(
    a: Output, b: Output, c: Output, s: Output, *, queue: Queue = None, wait_for: WaitList = None
) -> None:
    """Writes the rotation that zeroes `b` to `c` and `s`, and changes `a` and `b` as BLAS does.

    Each element of the four arrays is one scalar. `c` has the real type of the others.
    """
    call(_routines.ROTG, (a, b, c, s), queue, wait_for)


def rotm(
    x: Output, y: Output, param: Operand, *, queue: Queue = None, wait_for: WaitList = None
) -> None:
    """Applies the modified rotation in the five elements of `param` to real `x` and `y`."""
    call(_routines.ROTM, (x, y, param), queue, wait_for)


def rotmg(
    d1: Output,
    d2: Output,
    x1: Output,
    y1: Operand,
    param: Output,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> None:
    """Writes a modified rotation to `param`, and changes `d1`, `d2` and `x1` as BLAS does.

    Each element of the first four arrays is one scalar, and has five elements of `param`.
    """
    call(_routines.ROTMG, (d1, d2, x1, y1, param), queue, wait_for)
