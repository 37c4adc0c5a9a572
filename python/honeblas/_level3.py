"""Level 3: dense matrices. The axes before an array's last two are a batch."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, overload

from numpy.typing import DTypeLike
from pyopencl.array import Array

from . import _routines
from ._calls import call
from ._epilogues import Activation, fuse
from ._errors import bad_choice, refusal
from ._marks import Marked, Operand
from ._parameters import Output, Plain, Queue, WaitList
from ._queues import Math

Side: TypeAlias = Literal["left", "right"]


def _choose(routines: Mapping[Any, _routines.Routine], name: str, value: Any) -> _routines.Routine:
    try:
        return routines[value]
    except (KeyError, TypeError):
        raise bad_choice(name, value, *routines) from None


@overload
def matmul(
    a: Operand,
    b: Operand,
    out: Plain,
    *,
    bias: Operand | None = None,
    addend: Operand | None = None,
    gate: Operand | None = None,
    row_scale: Operand | None = None,
    col_scale: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Plain: ...
@overload
def matmul(
    a: Array,
    b: Operand,
    out: None = None,
    *,
    bias: Operand | None = None,
    addend: Operand | None = None,
    gate: Operand | None = None,
    row_scale: Operand | None = None,
    col_scale: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Array: ...
@overload
def matmul(
    a: Operand,
    b: Operand,
    out: Output | None = None,
    *,
    bias: Operand | None = None,
    addend: Operand | None = None,
    gate: Operand | None = None,
    row_scale: Operand | None = None,
    col_scale: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any: ...
def matmul(
    a: Operand,
    b: Operand,
    out: Output | None = None,
    *,
    bias: Operand | None = None,
    addend: Operand | None = None,
    gate: Operand | None = None,
    row_scale: Operand | None = None,
    col_scale: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `activation(a @ b + bias)`, by the rules of `numpy.matmul`.

    In full, `t = row_scale * col_scale * (a @ b) + bias + addend`, and the result is
    `activation(t)`, or with a gate `t * activation(gate)`. All of these need real operands.

    Sums are in float32 at least, and are rounded once to the result's type. If any operand is a
    PyOpenCL array, so is a new result, and the call does not wait for the device.

    Args:
        a: A matrix, a batch of them, or a vector. It may be `quantized` or fp8.
        b: Likewise. The two batches are broadcast.
        out: Where the result goes. It may have any strides, and may overlap an input.
        bias: Broadcast to the result: a scalar, one value a column, or with shape (m, 1) one a row.
        addend: Likewise, such as a mask or a residual. One of the two may be a whole matrix.
        gate: Broadcast to the result.
        row_scale: A factor for each row, of shape (m,) or (..., m, 1), or a scalar.
        col_scale: A factor for each column, of shape (n,) or (..., 1, n), or a scalar.
        activation: "relu", "gelu", "gelu_tanh" or "silu".
        dtype: The result's type. By default NumPy's for `a` and `b`, but the other's if one is
            quantised or fp8, and float32 if both are. Two of int8 give int32, or float32 with a
            floating-point scale.
        math: What the product may do: "default"; "tf32" or "split" for float32; "half" for
            float16; "narrow" for float32 beside a narrower type. Without it, HONE_MATH selects.
        queue: Where to run. By default the first operand's that has one, or `default_queue()`.
        wait_for: Events to wait for, beside the operands' own.

    Raises:
        ArgumentError: The operands do not fit together.
        Error: The device cannot do it, or the driver failed.
    """
    if bias is addend is gate is row_scale is col_scale is activation is None:  # the shortest way
        return call(_routines.GEMM, (a, b, out), queue, wait_for, 1, 0, dtype, math)
    operands = [a, b, out]
    routine = fuse(_routines.GEMM, operands, activation, bias, addend, gate, row_scale, col_scale)
    return call(routine, operands, queue, wait_for, 1, 0, dtype, math)


def gemm(
    a: Operand,
    b: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    bias: Operand | None = None,
    addend: Operand | None = None,
    gate: Operand | None = None,
    row_scale: Operand | None = None,
    col_scale: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `activation(alpha * a @ b + beta * out + bias)`; the rest is as in `matmul`.

    One of `a` and `b` may be `symmetric` or `hermitian` (SYMM, HEMM). Or else `out` may be, and then
    only its triangle is computed (GEMMT).
    """
    if bias is addend is gate is row_scale is col_scale is activation is None:
        return call(_routines.GEMM, (a, b, out), queue, wait_for, alpha, beta, dtype, math)
    operands = [a, b, out]
    routine = fuse(_routines.GEMM, operands, activation, bias, addend, gate, row_scale, col_scale)
    return call(routine, operands, queue, wait_for, alpha, beta, dtype, math)


def grouped_matmul(
    x: Operand,
    weights: Operand,
    out: Output | None = None,
    *,
    sizes: Operand | None = None,
    indices: Operand | None = None,
    bias: Operand | None = None,
    addend: Operand | None = None,
    gate: Operand | None = None,
    row_scale: Operand | None = None,
    col_scale: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Multiplies each group of neighbouring rows of `x` by one of the matrices in `weights`.

    Rows past the last group, and those whose index names no matrix, are zero in a new result, and
    keep their values in `out`.

    Args:
        x: A matrix of shape (m, k).
        weights: Shape (count, k, n). Quantised ones come as `quantized(blocks, format).T`.
        out: Where the result goes, of shape (m, n).
        sizes: The rows in each group, as int32 if on the device. Without it, each row is a group.
        indices: Each group's matrix, likewise. Without it, group g has `weights[g]`.

    The rest is as in `matmul`. An operand of the epilogue with three axes, such as a bias of shape
    (count, 1, n), has a part for each matrix.
    """
    if sizes is None and indices is None:
        raise refusal("sizes", "or indices must be given, to tell each row's matrix")
    operands = [x, weights, out, *(counts for counts in (sizes, indices) if counts is not None)]
    routine = _routines.GROUPED[sizes is not None, indices is not None]
    routine = fuse(routine, operands, activation, bias, addend, gate, row_scale, col_scale)
    return call(routine, operands, queue, wait_for, 1, 0, dtype, math)


def syrk(
    a: Operand,
    c: Marked,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Sets the triangle of a `symmetric` `c` to `alpha * a @ a.T + beta * c`; returns its array.

    For a `hermitian` `c` the transpose is conjugated (HERK), and the scalars must be real.
    """
    return call(_routines.SYRK, (a, c), queue, wait_for, alpha, beta, None, math)


def syr2k(
    a: Operand,
    b: Operand,
    c: Marked,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Like `syrk`, for the sum of `alpha * a @ b.T`, its transpose, and `beta * c`.

    For a `hermitian` `c` both transposes are conjugated (HER2K), and `beta` must be real.
    """
    return call(_routines.SYR2K, (a, b, c), queue, wait_for, alpha, beta, None, math)


def trmm(
    a: Marked,
    b: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    side: Side = "left",
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `alpha * a @ b`, or on the right `alpha * b @ a`, for a `triangular` `a`.

    `b` may be a vector. With `out=b` it is overwritten, as in BLAS.
    """
    routine = _choose(_routines.TRMM, "side", side)
    return call(routine, (a, b, out), queue, wait_for, alpha, 0, dtype, math)


def trsm(
    a: Marked,
    b: Operand,
    out: Output | None = None,
    *,
    alpha: complex = 1,
    side: Side = "left",
    dtype: DTypeLike | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the `x` with `a @ x == alpha * b`, or on the right with `x @ a == alpha * b`.

    The operands are those of `trmm`. A zero on the diagonal gives infinities or NaN, as a division
    by zero does.
    """
    routine = _choose(_routines.TRSM, "side", side)
    return call(routine, (a, b, out), queue, wait_for, alpha, 0, dtype)
