"""The operands of linalg: their shapes, their types, and the copies that the library works in."""

import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pyopencl.array import Array

from .. import _core
from .._dtypes import DType, common_type, is_floating, native_type
from .._errors import LinAlgError, refusal
from .._jobs import AnyArray, Job, as_array
from .._marks import Triangle, triangular
from .._memory import view_of
from .._routines import COPY

Input: TypeAlias = Array | ArrayLike

INT32 = np.dtype(np.int32)


def bad_shape(name: str, array: AnyArray, rule: str) -> LinAlgError:
    return LinAlgError(f"{name} has shape {array.shape}, and {rule}", "HONE_INVALID_SIZE", name)


def as_pair(name: str, pair: Any) -> tuple[Any, Any]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise refusal(name, "must be a pair, as the factorisation returns it")
    return pair[0], pair[1]


def as_matrices(name: str, operand: Input) -> AnyArray:
    array = as_array(name, operand)
    if array.ndim < 2:
        raise bad_shape(name, array, "needs at least 2 axes")
    return array


def as_squares(name: str, operand: Input) -> AnyArray:
    array = as_matrices(name, operand)
    if array.shape[-1] != array.shape[-2]:
        raise bad_shape(name, array, "must be square in its last 2 axes")
    return array


def as_right_sides(operand: Input, rows: int) -> AnyArray:
    """As in NumPy 2, `b` is a vector only if it has just one axis."""
    b = as_array("b", operand)
    if b.ndim == 0 or b.shape[max(b.ndim - 2, 0)] != rows:
        fault = f"b has shape {b.shape}, and must have shape ({rows},) or (..., {rows}, k)"
        raise LinAlgError(f"Incompatible dimensions: {fault}", "HONE_INVALID_SIZE", "b")
    return b


def common_batch(name: str, batch: tuple[int, ...], b: AnyArray) -> tuple[int, ...]:
    if b.ndim <= 2 or b.shape[:-2] == batch:
        return batch
    try:
        return np.broadcast_shapes(batch, b.shape[:-2])
    except ValueError:
        raise bad_shape("b", b, f"its batch does not broadcast with {name}'s, {batch}") from None


@functools.lru_cache(maxsize=64)
def _lapack_type(name: str, dtype: DType, on_device: bool, widens: bool) -> DType:
    if is_floating(dtype) and dtype.itemsize >= 4:
        return native_type(dtype)
    if widens and (is_floating(dtype) or (dtype.kind in "biu" and not on_device)):
        return common_type([np.dtype(np.float32), dtype])
    if dtype.kind in "biu" and not on_device:
        return np.dtype(np.float64)
    fault = f"is {dtype}, and must be float32, float64, complex64 or complex128: see astype"
    raise refusal(name, fault)


def _result_type(arrays: dict[str, AnyArray], widens: bool) -> DType:
    return common_type(
        [_lapack_type(name, x.dtype, isinstance(x, Array), widens) for name, x in arrays.items()]
    )


def numpy_type(**arrays: AnyArray) -> DType:
    """In numpy.linalg, whole numbers count as float64, and 16-bit types are refused."""
    return _result_type(arrays, widens=False)


def scipy_type(**arrays: AnyArray) -> DType:
    """In scipy.linalg, all that float32 holds exactly counts as that."""
    return _result_type(arrays, widens=True)


def is_by_columns(a: AnyArray) -> bool:
    """Whether a copy of `a` should be. PyOpenCL could not read a batch of such matrices back."""
    return a.ndim == 2 and min(a.shape) > 1 and abs(a.strides[0]) < abs(a.strides[1])


def working_copy(
    job: Job,
    a: AnyArray,
    dtype: DType,
    is_result: bool = False,
    overwrite: bool = False,
    shape: tuple[int, ...] | None = None,
) -> Array:
    """An array with the values of `a` that the library may overwrite: `a` itself, if it can be."""
    if (
        overwrite
        and isinstance(a, Array)
        and a.dtype == dtype
        and shape in (None, a.shape)
        and _core.is_nested("a", a.shape, a.strides, dtype.itemsize)
    ):
        return a
    return job.copy(a, dtype, is_result, is_by_columns(a) and shape in (None, a.shape), shape)


def as_input(job: Job, a: AnyArray, dtype: DType) -> Array:
    """An array with the values of `a` that the library only reads."""
    return working_copy(job, a, dtype) if not isinstance(a, Array) or a.dtype != dtype else a


def start_solution(
    job: Job, b: AnyArray, batch: tuple[int, ...], dtype: DType, overwrite: bool = False
) -> tuple[Array, Array]:
    """The array that holds `b` and will hold the solution, and a view of it as matrices."""
    x = working_copy(job, b, dtype, True, overwrite, batch + b.shape[-2:])
    return x, as_columns(x) if b.ndim == 1 else x


def as_columns(vectors: Array) -> Array:
    return view_of(vectors, (*vectors.shape, 1), (*vectors.strides, vectors.dtype.itemsize))


def as_rows(vectors: Array) -> Array:
    return transposed(as_columns(vectors))


def transposed(a: Array) -> Array:
    *batch, rows, cols = a.shape
    *batch_strides, row_stride, col_stride = a.strides
    return view_of(a, (*batch, cols, rows), (*batch_strides, col_stride, row_stride))


def block(a: Array, rows: int, cols: int, first_row: int = 0) -> Array:
    return view_of(a, (*a.shape[:-2], rows, cols), a.strides, first_row * a.strides[-2])


def keep_triangle(job: Job, a: Array, triangle: Triangle) -> None:
    """Zeroes the rest of matrices that have no more rows than columns, and are square if "lower"."""
    order = a.shape[-2] - 1
    if order > 0:
        upper = a if triangle == "upper" else transposed(a)
        rest = triangular(block(upper, order, order, first_row=1), "lower")
        job.run(COPY, rest, rest, alpha=0)
