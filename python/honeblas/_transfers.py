"""Moves NumPy operands to the device, and results back."""

import importlib
import sys
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray
from pyopencl.array import Array

from . import _core
from ._dtypes import DType, is_floating, is_fp8
from ._errors import ArgumentError, refusal
from ._marks import Form
from ._memory import Pool, allocate, buffer_of, dense_layout, wrap
from ._overlap import check_elements_apart
from ._promotion import converted
from ._routines import Slot

_NARROW_IN_TORCH = ("torch.bfloat16", "torch.float8_e4m3fn", "torch.float8_e5m2")


def _from_torch(slot: Slot, tensor: Any) -> NDArray[Any]:
    """PyTorch gives NumPy no type that NumPy itself lacks, so the bits come as integers."""
    name = str(tensor.dtype).removeprefix("torch.")
    try:
        dtype = np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
    except ImportError:
        raise refusal(slot.name, f"is {tensor.dtype}, which needs: pip install ml_dtypes") from None
    whole = getattr(sys.modules["torch"], f"int{8 * dtype.itemsize}")
    values: NDArray[Any] = np.asarray(tensor.view(whole)).view(dtype)
    return values


def _as_numpy(slot: Slot, operand: Any) -> NDArray[Any]:
    try:
        return np.asarray(operand)
    except TypeError:
        if str(getattr(operand, "dtype", None)) not in _NARROW_IN_TORCH:
            raise
        return _from_torch(slot, operand)


def as_host_array(slot: Slot, operand: Any) -> NDArray[Any]:
    if slot.written and not isinstance(operand, np.ndarray):
        fault = f"is an output, so it must be a NumPy or PyOpenCL array, not {type(operand)}"
        raise refusal(slot.name, fault)
    if type(operand) is int and operand.bit_length() > 63:  # NumPy would make an object of it
        operand = _core.as_scalar(operand, slot.name).real
    try:
        array = _as_numpy(slot, operand)
    except ArgumentError:
        raise
    except (TypeError, ValueError, RuntimeError) as error:
        raise refusal(slot.name, f"cannot become an array: {error}") from error
    if slot.written and not array.flags.writeable:
        raise refusal(slot.name, "is an output, and is read-only", "HONE_INVALID_BUFFER")
    if slot.written and not array.flags.forc:
        check_elements_apart(slot.name, array)
    if array.dtype.kind not in "biufc" and not (is_floating(array.dtype) or is_fp8(array.dtype)):
        found = array.dtype if isinstance(operand, np.ndarray) else type(operand)
        raise refusal(slot.name, f"must be an array of numbers, not {found}")
    return array


def compacted(slot: Slot, host: NDArray[Any], dtype: DType, form: Form) -> NDArray[Any]:
    """The same values without gaps, in the order that needs no copy if there is one."""
    order = "F" if host.flags.fnc and form.storage != "packed" and not form.format else "C"
    return converted(slot, host, dtype, order)


def _bytes_of(compact: NDArray[Any]) -> NDArray[np.uint8]:
    return compact.ravel("K").view(np.uint8)


def upload(queue: cl.CommandQueue, pool: Pool, compact: NDArray[Any], wait: bool) -> Array:
    """A device array with the values that `compact` has now. With `wait`, it may block."""
    if compact.size and not wait:
        buffer: Any = allocate(pool.context, compact.nbytes, _bytes_of(compact))
    elif (buffer := pool.take(compact.nbytes)) is not None:
        cl.enqueue_copy(queue, buffer, _bytes_of(compact))
    layout = compact.shape, compact.strides, compact.nbytes
    return wrap(queue, pool, layout, compact.dtype, buffer, None)


def empty_like(queue: cl.CommandQueue, pool: Pool, model: Any, dtype: DType) -> Array:
    """An array without gaps, of the shape of a NumPy or PyOpenCL array, and in its order."""
    layout = dense_layout(model.shape, dtype, model.flags.f_contiguous)
    return wrap(queue, pool, layout, dtype, pool.take(layout[2]), None)


def download(queue: cl.CommandQueue, array: Array, host: NDArray[Any] | None) -> NDArray[Any]:
    """Waits for an array without gaps, and copies it to `host`, or to a new array."""
    fits = host is not None and (host.strides, host.dtype) == (array.strides, array.dtype)
    if fits and host is not None:
        compact = host
    else:
        compact = np.ndarray(array.shape, array.dtype, strides=array.strides)
    if array.size:
        cl.enqueue_copy(queue, _bytes_of(compact), buffer_of(array, queue), wait_for=array.events)
    if host is None:
        return compact
    if not fits:
        host[...] = compact
    return host
