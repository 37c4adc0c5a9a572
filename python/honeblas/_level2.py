"""Level 2: matrices of any storage, and vectors. The axes before theirs are a batch."""

from typing import Any

from numpy.typing import DTypeLike

from . import _routines
from ._calls import call
from ._epilogues import Activation, fuse
from ._marks import Marked, Operand
from ._parameters import Output, Queue, WaitList


def gemv(
    a: Operand,
    x: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    bias: Operand | None = None,
    addend: Operand | None = None,
    gate: Operand | None = None,
    row_scale: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `alpha * a @ x + beta * out`.

    With marks on `a`, this is also SYMV, HEMV, GBMV, SBMV, HBMV, SPMV and HPMV. A general `a` may be
    `quantized`, fp8 or int8, as in `matmul`. A dense `a` may have that function's epilogue, whose
    arrays are then broadcast to the resulting vectors.
    """
    if bias is addend is gate is row_scale is activation is None:
        return call(_routines.GEMV, (a, x, out), queue, wait_for, alpha, beta, dtype)
    operands = [a, x, out]
    routine = fuse(_routines.FUSED_GEMV, operands, activation, bias, addend, gate, row_scale)
    return call(routine, operands, queue, wait_for, alpha, beta, dtype)


def trmv(
    a: Marked,
    x: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `alpha * a @ x` for a `triangular` `a`, dense, band or packed. `out` may be `x`."""
    return call(_routines.TRMV, (a, x, out), queue, wait_for, alpha, 0, dtype)


def trsv(
    a: Marked,
    x: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the `y` with `a @ y == alpha * x`, for the operands of `trmv`.

    A zero on the diagonal gives infinities or NaN, as a division by zero does.
    """
    return call(_routines.TRSV, (a, x, out), queue, wait_for, alpha, 0, dtype)


def ger(
    x: Operand,
    y: Operand,
    a: Output,
    *,
    alpha: complex = 1,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Adds `alpha * outer(x, y)` to `a`, and returns its array. For GERC, pass `conjugated(y)`."""
    return call(_routines.GER, (x, y, a), queue, wait_for, alpha)


def syr(
    x: Operand, a: Marked, *, alpha: complex = 1, queue: Queue = None, wait_for: WaitList = None
) -> Any:
    """Adds `alpha * outer(x, x)` to the triangle of a `symmetric` `a`, and returns its array.

    For a `hermitian` `a` the second `x` is conjugated (HER), and `alpha` must be real. `a` may be
    packed (SPR, HPR).
    """
    return call(_routines.SYR, (x, a), queue, wait_for, alpha)


def syr2(
    x: Operand,
    y: Operand,
    a: Marked,
    *,
    alpha: complex = 1,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Adds `alpha * outer(x, y)` and its transpose to a `symmetric` `a`, and returns its array.

    For a `hermitian` `a`, it adds `alpha * outer(x, conj(y))` and its conjugate transpose (HER2).
    `a` may be packed (SPR2, HPR2).
    """
    return call(_routines.SYR2, (x, y, a), queue, wait_for, alpha)
