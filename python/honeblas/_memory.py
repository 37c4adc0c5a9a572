"""Memory for new arrays. Allocating is slow on GPUs, so the buffers of dead arrays are reused.

Reuse is safe only if all pending work on a buffer is on one in-order queue, ahead of the new work.
PyOpenCL records no reads, so nothing can be known of a buffer that other code has seen. A buffer
therefore returns to its pool only if honeblas alone has used it, and only on that pool's queue.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import pyopencl as cl
from pyopencl.array import Array

from . import _core
from ._dtypes import DType
from ._errors import Error, OutOfMemoryError

Layout: TypeAlias = tuple[tuple[int, ...], tuple[int, ...], int]  # shape, strides and bytes

_SHARE_OF_DEVICE = 16
_LEAST_CHECKED_BYTES = 1 << 30


def _check_size(context: cl.Context, size: int) -> None:
    """NVIDIA's driver hands out a buffer of any size, and fails only when it is used."""
    most = max(device.global_mem_size for device in context.devices)
    if size > most:
        message = f"cannot allocate {size} bytes on the device: it has {most} bytes of memory"
        raise OutOfMemoryError(
            message, "HONE_OUT_OF_MEMORY", "", cl.status_code.INVALID_BUFFER_SIZE
        )


def allocate(context: cl.Context, size: int, contents: Any = None) -> cl.Buffer:
    if size > _LEAST_CHECKED_BYTES:
        _check_size(context, size)
    flags = cl.mem_flags.READ_WRITE | (0 if contents is None else cl.mem_flags.COPY_HOST_PTR)
    try:
        return cl.Buffer(context, flags, size, contents)
    except cl.Error as error:
        message = f"cannot allocate {size} bytes on the device: {error}"
        if isinstance(error, cl.MemoryError) or error.code == cl.status_code.INVALID_BUFFER_SIZE:
            raise OutOfMemoryError(message, "HONE_OUT_OF_MEMORY", "", error.code) from None
        raise Error(message, "HONE_OPENCL_ERROR", "", error.code) from None


class Pool(_core.IdleBuffers):
    """Where the new arrays of one queue get their buffers."""

    def __init__(self, queue: cl.CommandQueue, in_order: bool) -> None:
        super().__init__(queue.device.global_mem_size // _SHARE_OF_DEVICE if in_order else 0)
        self.context = queue.context

    def allocate(self, size: int) -> cl.Buffer:
        return allocate(self.context, size)


class _LeasedBuffer:
    """Notices when other code asks for the `base_data` of a leased or `deferred` array.

    A subclass could do that too, but PyOpenCL warns when it joins arrays of two classes. Python
    comes here only for an array without that attribute, so other arrays stay as they are.
    """

    def __get__(self, array: Any, owner: type | None = None) -> Any:
        if array is None:
            return self
        if (fill := vars(array).get("_honeblas_fill")) is not None:
            buffer = vars(array).setdefault("base_data", fill())
            vars(array).pop("_honeblas_fill", None)
            return buffer
        lease = array._honeblas_lease
        lease.pool = None
        array.base_data = lease.buffer
        return lease.buffer


Array.base_data = _LeasedBuffer()  # type: ignore[assignment]


def buffer_of(array: Array, queue: cl.CommandQueue | None) -> Any:
    """The array's buffer, for work that honeblas enqueues on the queue."""
    lease = getattr(array, "_honeblas_lease", None)
    if lease is not None and lease.queue is queue and "base_data" not in array.__dict__:
        return lease.buffer
    return array.base_data


def wrap(
    queue: cl.CommandQueue, pool: Pool, layout: Layout, dtype: DType, buffer: Any, allocator: Any
) -> Array:
    """An array around a buffer from the allocator, or else from the pool."""
    shape, strides, size = layout
    # The fast constructor checks nothing; the usual one takes as long as several launches.
    array = Array(
        None,
        shape,
        dtype,
        allocator=allocator,
        data=buffer,
        strides=strides,
        _fast=True,
        _size=size // dtype.itemsize,
        _context=pool.context,
        _queue=queue,
    )
    if allocator is None and buffer is not None:
        array._honeblas_lease = _core.Lease(queue, pool, buffer)  # type: ignore[attr-defined]
        del array.base_data
    return array


@functools.lru_cache(maxsize=256)
def dense_layout(shape: tuple[int, ...], dtype: DType, by_columns: bool = False) -> Layout:
    """That of an array without gaps, in C's order or in Fortran's."""
    strides, stride = [0] * len(shape), dtype.itemsize
    for axis in range(len(shape))[:: 1 if by_columns else -1]:
        strides[axis] = stride
        stride *= max(shape[axis], 1)
    return shape, tuple(strides), int(math.prod(shape)) * dtype.itemsize


def view_of(
    array: Array,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    skipped_bytes: int = 0,
    dtype: DType | None = None,
) -> Array:
    """Another array on the same memory and events. Unlike PyOpenCL's views, it shares a lease."""
    lease = getattr(array, "_honeblas_lease", None)
    view = Array(
        None,
        shape,
        array.dtype if dtype is None else dtype,
        allocator=array.allocator,
        data=array.base_data if lease is None else lease.buffer,
        offset=array.offset + skipped_bytes,
        strides=strides,
        events=array.events,
        _fast=True,
        _size=math.prod(shape),
        _context=array.context,
        _queue=array.queue,
    )
    if lease is not None:
        view._honeblas_lease = lease  # type: ignore[attr-defined]
        del view.base_data
    return view


def deferred(array: Array, compute: Callable[[Array], None]) -> Array:
    """A stand-in for `array`. The first use of its memory has `compute` fill that.

    `compute` must wait for the device, since the user may have read the events already.
    """

    def fill() -> Any:
        compute(array)
        return array.base_data

    stand_in = view_of(array, array.shape, array.strides)
    for name in ("base_data", "_honeblas_lease"):
        vars(stand_in).pop(name, None)
    vars(stand_in)["_honeblas_fill"] = fill
    return stand_in


def is_dense(array: Array, by_columns: bool = False) -> bool:
    """It may miss an odd stride on an axis of one element, but is far quicker than `flags`."""
    return array.strides == dense_layout(array.shape, array.dtype, by_columns)[1]


def as_vector(compact: Array) -> Array:
    """The elements of an array without gaps, in the order of their addresses."""
    return view_of(compact, (compact.size,), (compact.dtype.itemsize,))
