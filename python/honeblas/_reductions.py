"""Sums, means and searches along any axes, as in NumPy."""

import math
import operator
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from pyopencl.array import Array

from . import _routines, _transfers
from ._dtypes import DType, as_dtype, is_floating, native_type, real_type, working_type
from ._errors import refusal
from ._jobs import AnyArray, Job, as_array
from ._memory import view_of
from ._parameters import Queue, WaitList

Axes: TypeAlias = int | tuple[int, ...] | None

_LONG_LINE = 4096  # elements side by side that keep a reduction's work-groups busy
_FEWEST_ROWS = 8  # that are worth a GEMV of their own


class _Axis(NamedTuple):
    """An axis of an operand and of its result. Strides are in bytes."""

    size: int
    stride: int
    result_stride: int = 0


def _merged(axes: Iterable[_Axis]) -> list[_Axis]:
    """As few axes as go through the same elements, from the finest in the operand on."""
    merged: list[_Axis] = []
    for axis in sorted((a for a in axes if a.size != 1), key=lambda a: abs(a.stride)):
        last = merged[-1] if merged else None
        if last and axis[1:] == (last.size * last.stride, last.size * last.result_stride):
            merged[-1] = last._replace(size=last.size * axis.size)
        else:
            merged.append(axis)
    return merged


def _split(a: Array, axes: Sequence[int]) -> tuple[list[_Axis], list[_Axis]]:
    """The axes that stay, and those that are reduced."""
    every = list(map(_Axis, a.shape, a.strides))
    return [axis for i, axis in enumerate(every) if i not in axes], [every[i] for i in axes]


def _paired(axes: Sequence[_Axis], result: Array) -> list[_Axis]:
    return [_Axis(axis.size, axis.stride, stride) for axis, stride in zip(axes, result.strides)]


def _operand_view(a: Array, axes: Sequence[_Axis], dtype: DType | None = None) -> Array:
    return view_of(a, tuple(x.size for x in axes), tuple(x.stride for x in axes), 0, dtype)


def _result_view(result: Array, axes: Sequence[_Axis], dtype: DType | None = None) -> Array:
    return _operand_view(result, [_Axis(x.size, x.result_stride) for x in axes], dtype)


def _longest_last(axes: Sequence[_Axis]) -> list[_Axis]:
    return sorted(axes, key=lambda axis: axis.size) or [_Axis(1, 0)]


def _add_along(
    job: Job, a: Array, kept: Sequence[_Axis], line: _Axis, result: Array, halvings: int
) -> None:
    """Sums one axis of `a` times 2 ** -halvings, into a result that has the kept axes."""
    axes = _paired(kept, result)
    others = _merged(axes)
    working = working_type([a.dtype, result.dtype])
    is_finest = not others or abs(line.stride) <= abs(others[0].stride)
    if not others or (is_finest and line.size >= _LONG_LINE):
        lines, sums = _operand_view(a, [*others, line]), _result_view(result, others)
        if halvings:
            job.run(_routines.DOT, lines, job.ones((line.size,), working, halvings), sums)
        else:
            job.run(_routines.SUM, lines, sums)
        return

    types = a.dtype, result.dtype
    if a.dtype.kind == "c":  # as pairs of reals, since infinity times 1 + 0j has a NaN
        types, working = (real_type(a.dtype), real_type(result.dtype)), real_type(working)
        others = _merged([*axes, _Axis(2, types[0].itemsize, types[1].itemsize)])
    # GEMV takes its rows from one axis, and reads best along them or along the sums.
    by_finest = not is_finest and others[0].size >= _FEWEST_ROWS
    others = others[::-1] if by_finest else _longest_last(others)
    matrices = _operand_view(a, [*others, line], types[0])
    weights = job.ones((line.size,), working, halvings)
    job.run(_routines.GEMV, matrices, weights, _result_view(result, others, types[1]))


def add_up(job: Job, a: Array, axes: Sequence[int], result: Array, halvings: int = 0) -> None:
    """Sums `a` times 2 ** -halvings over the axes, in one pass for each run of them."""
    kept, reduced = _split(a, axes)
    *later, line = _longest_last(_merged(reduced)) if a.size else [_Axis(0, 0)]
    if not later:
        _add_along(job, a, kept, line, result, halvings)
        return
    rest = kept + later
    partial = job.empty([axis.size for axis in rest], working_type([a.dtype, result.dtype]))
    _add_along(job, a, rest, line, partial, halvings)
    add_up(job, partial, range(len(kept), len(rest)), result)


def _average(job: Job, a: Array, axes: Sequence[int], result: Array) -> None:
    """The terms are scaled by a power of two, which is exact, so that no sum can overflow."""
    count = int(math.prod(a.shape[i] for i in axes))
    halvings = 0 if a.dtype == np.float16 else count.bit_length()
    working = working_type([a.dtype, result.dtype])
    sums, divisor = job.empty(result.shape, working), job.empty((), working)
    add_up(job, a, axes, sums, halvings)
    # A product with the reciprocal would not give 1 as the mean of 49 ones.
    job.run(_routines.COPY, job.ones((), working, halvings), divisor, alpha=count)
    each = _longest_last(_merged(map(_Axis, sums.shape, sums.strides, result.strides)))
    job.run(_routines.DIV, _operand_view(sums, each), divisor, _result_view(result, each))


def _search(job: Job, a: Array, axes: Sequence[int], result: Array) -> None:
    """Several axes count as one, in C's order."""
    kept, reduced = _split(a, axes)
    numbers = [int(math.prod(x.size for x in reduced[i + 1 :])) for i in range(len(reduced))]
    lines = _merged(_Axis(x.size, x.stride, number) for x, number in zip(reduced, numbers))
    others = _merged(_paired(kept, result))
    # A call takes one axis of each kind, and one copy costs less than a call for each slice.
    if len(lines) > 1 or len(_merged(kept)) > 1:
        dense = job.copy(_operand_view(a, kept + reduced), a.dtype)
        _search(job, dense, range(len(kept), a.ndim), result)
        return
    vectors = _operand_view(a, others + _longest_last(lines))
    job.run(_routines.ARGMAX, vectors, _result_view(result, others))


def _as_axes(axis: Any, ndim: int, may_be_tuple: bool = True) -> list[int]:
    if axis is None:
        return list(range(ndim))
    given = axis if may_be_tuple and isinstance(axis, tuple) else (axis,)
    if not all(hasattr(i, "__index__") and not isinstance(i, bool) for i in given):
        choices = "a whole number, a tuple of them," if may_be_tuple else "a whole number"
        raise refusal("axis", f"is {axis!r}, and must be {choices} or None")
    if not all(-ndim <= i < ndim for i in given):
        raise refusal("axis", f"is {axis}, which is out of bounds for an array of {ndim} axes")
    axes = sorted({operator.index(i) % ndim for i in given})
    if len(axes) < len(given):
        raise refusal("axis", f"is {axis}, which names an axis twice")
    return axes


def _check_floating(name: str, dtype: DType) -> None:
    if not is_floating(dtype):
        raise refusal(name, f"is {dtype}, and must have a floating-point type: see astype")


def _types_of_sum(
    a: AnyArray, dtype: DTypeLike | None, out: AnyArray | None, whole: DType | None = None
) -> tuple[DType, DType]:
    """The operand's type on the device, and the result's. That of whole numbers is `whole`."""
    wanted = None if dtype is None else as_dtype(dtype)
    if out is not None:
        if wanted is not None and wanted != out.dtype:
            raise refusal("dtype", f"is {wanted}, and out is {out.dtype}")
        wanted = native_type(out.dtype)
    if wanted is not None:
        _check_floating("dtype" if out is None else "out", wanted)
    source = native_type(a.dtype)
    if source.kind in "biu" and not isinstance(a, Array):
        source = (
            working_type([wanted]) if wanted is not None else source if whole is None else whole
        )
    _check_floating("a", source)
    wanted = source if wanted is None else wanted
    if source.kind == "c" and wanted.kind != "c":
        raise refusal("dtype" if out is None else "out", f"is {wanted}, and a is complex")
    return source, wanted


def _reduce(
    reduction: Callable[[Job, Array, Sequence[int], Array], None],
    a: AnyArray,
    axes: Sequence[int],
    types: tuple[DType, DType],
    out: AnyArray | None,
    keepdims: bool,
    queue: Queue,
    wait_for: WaitList,
) -> Any:
    shape = tuple(1 if i in axes else n for i, n in enumerate(a.shape) if keepdims or i not in axes)
    if out is not None and out.shape != shape:
        raise refusal("out", f"has shape {out.shape}, and the result {shape}", "HONE_INVALID_SIZE")
    with Job((a, out), queue, wait_for) as job:
        result = out if isinstance(out, Array) else job.empty(shape, types[1], out is None)
        if result.size:
            kept = _split(result, axes if keepdims else ())[0]
            reduction(job, job.to_device(a, types[0]), axes, _operand_view(result, kept))
        if isinstance(out, np.ndarray):
            return _transfers.download(job.queue, result, out)
        return job.result(result)


def _as_out(out: Any) -> AnyArray | None:
    return None if out is None else as_array("out", out, written=True)


def sum(
    a: Array | ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: AnyArray | None = None,
    keepdims: bool = False,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the sum over an axis, a tuple of them, or all, as `numpy.sum` does.

    It is taken in float32 at least, and rounded once to `dtype`, which is by default that of `a`.
    """
    a, out = as_array("a", a), _as_out(out)
    axes, types = _as_axes(axis, a.ndim), _types_of_sum(a, dtype, out)
    return _reduce(add_up, a, axes, types, out, keepdims, queue, wait_for)


def mean(
    a: Array | ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: AnyArray | None = None,
    keepdims: bool = False,
    *,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the mean, with the arguments of `sum`. It does not overflow where the sum would.

    The mean of no elements is NaN, with a RuntimeWarning.
    """
    a, out = as_array("a", a), _as_out(out)
    axes, types = _as_axes(axis, a.ndim), _types_of_sum(a, dtype, out, np.dtype(np.float64))
    if any(a.shape[i] == 0 for i in axes):
        warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=2)
    return _reduce(_average, a, axes, types, out, keepdims, queue, wait_for)


def argmax(
    a: Array | ArrayLike,
    axis: int | None = None,
    out: AnyArray | None = None,
    *,
    keepdims: bool = False,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns the int64 index of the first NaN, or else of the first of the largest values.

    As in `numpy.argmax`, it counts along an axis or through the flattened array, and complex values
    are ordered by their real parts first.
    """
    a, out = as_array("a", a), _as_out(out)
    axes, index = _as_axes(axis, a.ndim, may_be_tuple=False), np.dtype(np.int64)
    _check_floating("a", a.dtype)
    if out is not None and out.dtype != index:
        raise refusal("out", f"is {out.dtype}, and must be int64")
    if any(a.shape[i] == 0 for i in axes):
        fault = f"has shape {a.shape}, and an empty sequence has no argmax"
        raise refusal("a", fault, "HONE_INVALID_SIZE")
    return _reduce(_search, a, axes, (native_type(a.dtype), index), out, keepdims, queue, wait_for)
