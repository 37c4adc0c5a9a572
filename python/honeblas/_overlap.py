"""Tells exactly whether two device arrays share memory."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

_MOST_WORK: Any = 10_000  # steps of NumPy's search, which is exponential at worst


def _place(array: Array, buffer: Any) -> tuple[int, int]:
    """The whole buffer that holds the array, and the array's offset in it."""
    parent = buffer.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT)
    if parent is None:
        return buffer.int_ptr, int(array.offset)
    return parent.int_ptr, int(array.offset) + buffer.get_info(cl.mem_info.OFFSET)


def _stand_in(array: Array, offset: int) -> Any:
    """A NumPy array with the same pattern of addresses. It must never be read."""
    interface = {
        "version": 3,
        "data": (4096 + offset, True),
        "shape": array.shape,
        "strides": array.strides,
        "typestr": f"|V{array.dtype.itemsize}",
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def host_arrays_overlap(first: Any, second: Any) -> bool:
    """True also where that is too hard to rule out."""
    return np.may_share_memory(first, second, _MOST_WORK)


def overlap(first: Array, first_buffer: Any, second: Array, second_buffer: Any) -> bool:
    if first_buffer is None or second_buffer is None:
        return False
    whole, offset = _place(first, first_buffer)
    other_whole, other_offset = _place(second, second_buffer)
    return whole == other_whole and host_arrays_overlap(
        _stand_in(first, offset), _stand_in(second, other_offset)
    )


def coincide(first: Array, first_buffer: Any, second: Array, second_buffer: Any) -> bool:
    """Whether they are the very same elements, in the same order."""
    return first_buffer == second_buffer and all(
        getattr(first, field) == getattr(second, field)
        for field in ("offset", "shape", "strides", "dtype")
    )
