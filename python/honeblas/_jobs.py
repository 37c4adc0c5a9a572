"""A function that takes several calls, with arrays of its own between them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray
from pyopencl.array import Array

from . import _transfers
from ._calls import as_events, call, new_memory
from ._dtypes import DType
from ._memory import allocate, as_vector, dense_layout, is_dense, view_of, wrap
from ._parameters import Queue, WaitList
from ._process import enter, leave
from ._queues import Math, default_queue, station_of
from ._routines import COPY, Routine, Slot

AnyArray: TypeAlias = Array | NDArray[Any]

_POWERS = 64


def as_array(name: str, operand: Any, written: bool = False) -> AnyArray:
    if isinstance(operand, Array):
        return operand
    return _transfers.as_host_array(Slot(name, "", written), operand)


class Job:
    """The queue, the events and the kind of result that a function's operands call for.

    Its work goes in a `with` block.
    """

    def __init__(self, operands: Sequence[Any], queue: Queue, wait_for: WaitList) -> None:
        self._awaited = None if wait_for is None else as_events(wait_for)
        self.on_device = False
        self.allocator = None
        for operand in operands:
            if isinstance(operand, Array):
                self.on_device = True
                queue = operand.queue if queue is None else queue
                self.allocator = operand.allocator if self.allocator is None else self.allocator
        if queue is None and not self.on_device:
            queue = default_queue()
        self.station = station_of(queue)
        assert queue is not None
        self.queue = queue

    def __enter__(self) -> "Job":  # noqa: PYI034 (Self needs Python 3.11)
        enter()
        return self

    def __exit__(self, *exception: object) -> None:
        leave()

    def run(
        self, routine: Routine, *operands: Any, alpha: complex = 1, math: Math | None = None
    ) -> None:
        call(routine, operands, self.queue, self._awaited, alpha, 0, None, math)

    def ones(self, shape: tuple[int, ...], dtype: DType, halvings: int = 0) -> Array:
        """An input of 2 ** -halvings, which is one element of a table that the queue keeps."""
        tables = self.station.powers_of_half
        if (table := tables.get(dtype)) is None:
            powers = (0.5 ** np.arange(_POWERS)).astype(dtype)
            table = tables[dtype] = allocate(self.station.pool.context, powers.nbytes, powers)
        whole = Array(self.queue, _POWERS, dtype, data=table)
        return view_of(whole, shape, (0,) * len(shape), halvings * dtype.itemsize)

    def empty(
        self, shape: Sequence[int], dtype: DType, is_result: bool = False, by_columns: bool = False
    ) -> Array:
        """Only a result comes from the operands' allocator, since the rest die with work pending."""
        layout = dense_layout(tuple(shape), dtype, by_columns)
        allocator = self.allocator if is_result else None
        events: list[cl.Event] = []
        memory = new_memory(layout, allocator, self.queue, self.station, events)
        array = wrap(self.queue, self.station.pool, layout, dtype, memory, allocator)
        array.events.extend(events)
        return array

    def to_device(self, array: AnyArray, dtype: DType, by_columns: bool | None = None) -> Array:
        """A device array as it is, or a host array in that type, and by default in its own order."""
        if isinstance(array, Array):
            return array
        order: Any = "F" if (array.flags.fnc if by_columns is None else by_columns) else "C"
        compact = np.asarray(array, dtype, order)
        return _transfers.upload(self.queue, self.station.pool, compact, not self.on_device)

    def to_host(self, array: Array) -> NDArray[Any]:
        """Waits for an array without gaps."""
        return _transfers.download(self.queue, array, None)

    def copy(
        self,
        array: AnyArray,
        dtype: DType,
        is_result: bool = False,
        by_columns: bool = False,
        shape: tuple[int, ...] | None = None,
    ) -> Array:
        """A copy without gaps on the device, broadcast to a shape that adds to its batch."""
        shape = array.shape if shape is None else shape
        source = self.to_device(array, dtype, by_columns)
        if (
            source is not array
            and shape == array.shape
            and (not is_result or self.allocator is None)
        ):
            return source
        copy = self.empty(shape, dtype, is_result, by_columns)
        # One long vector is quicker to copy than a batch of small matrices.
        if source.shape == shape and is_dense(source, by_columns):
            self.run(COPY, as_vector(source), as_vector(copy))
        else:
            self.run(COPY, source, copy)
        return copy

    def result(self, array: Array) -> Any:
        """The array itself if an operand is on the device, and else NumPy's array or scalar."""
        if self.on_device:
            return array
        host = self.to_host(array)
        return host if host.ndim else host[()]
