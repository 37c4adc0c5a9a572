"""Tells exactly whether arrays share memory, where the library cannot see it.

That is on the host, and where a routine takes several of the library's calls.
"""

import itertools
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray
from pyopencl.array import Array

from . import _core
from ._dtypes import DType
from ._errors import ArgumentError, refusal
from ._marks import split
from ._memory import buffer_of
from ._pointers import POINTERS, address_of
from ._routines import Routine

_MOST_WORK: Any = 10_000  # steps of NumPy's search, which is exponential at worst
_NOT_NULL = 4096


class Footprint(NamedTuple):
    """The memory that an array takes. `pattern` has its addresses, and must never be read."""

    buffer: int  # the whole buffer, or 0 for a pointer or the host's memory
    address: int
    pattern: NDArray[Any]
    dtype: DType

    def overlaps(self, other: "Footprint") -> bool:
        """True also where that is too hard to rule out."""
        return self.buffer == other.buffer and _share(self.pattern, other.pattern)

    def coincides(self, other: "Footprint") -> bool:
        """Whether they are the very same elements, in the same order."""
        if (self.buffer, self.address, self.dtype) != (other.buffer, other.address, other.dtype):
            return False
        first, second = self.pattern, other.pattern
        return (first.shape, first.strides) == (second.shape, second.strides)


def _share(first: NDArray[Any], second: NDArray[Any]) -> bool:
    return np.may_share_memory(first, second, _MOST_WORK)


def _pattern(array: Any, address: int) -> NDArray[Any]:
    interface = {
        "version": 3,
        "data": (address, True),
        "shape": array.shape,
        "strides": array.strides,
        "typestr": f"|V{array.dtype.itemsize}",
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def _footprint(array: Array | NDArray[Any], queue: cl.CommandQueue) -> Footprint:
    if not isinstance(array, Array):
        return Footprint(0, array.ctypes.data, array, array.dtype)
    buffer = buffer_of(array, queue)
    if isinstance(buffer, POINTERS):
        whole, start = 0, address_of(buffer)
    elif hasattr(buffer, "int_ptr"):
        whole, start = _core.locate(buffer.int_ptr)
    else:
        whole, start = id(array), 0
    address = start + int(array.offset) + (_NOT_NULL if whole else 0)
    return Footprint(whole, address, _pattern(array, address), array.dtype)


def check_elements_apart(name: str, array: Any) -> None:
    """Refuses an output with two elements at one address. `array` is NumPy's or PyOpenCL's."""
    if _core.is_nested(name, array.shape, array.strides, array.dtype.itemsize):
        return
    rest = _pattern(array, _NOT_NULL)
    # Two such elements differ first along some axis, and can be moved until one is at its start.
    while rest.ndim and rest.size:
        if _share(rest[:1], rest[1:]):
            strides = tuple(map(int, array.strides))
            fault = f"is an output, and its elements overlap: its strides are {strides}"
            raise refusal(name, fault, "HONE_OVERLAPPING_OUTPUT")
        rest = rest[0, ...]


def _overlapping_outputs(first: str, second: str) -> ArgumentError:
    fault = f"overlaps {first}, and both are outputs"
    return refusal(second, fault, "HONE_OVERLAPPING_OUTPUT")


def inputs_to_copy(routine: Routine, operands: Sequence[Any], queue: cl.CommandQueue) -> set[int]:
    """The inputs that one of the routine's calls may overwrite before another reads them."""
    pairs: list[Any] = [split(operand) for operand in operands]
    footprints = [_footprint(array, queue) for array, _ in pairs]
    endangered = set()
    for i, j in itertools.product(routine.written, range(len(operands))):
        output, other = routine.slots[i], routine.slots[j]
        # Each call then has the same elements twice, which the library sees.
        may_coincide = (other.written or other.name in routine.may_be_out) and pairs[i][1] == pairs[
            j
        ][1]
        if i == j or (may_coincide and footprints[i].coincides(footprints[j])):
            continue
        if footprints[i].overlaps(footprints[j]):
            if other.written:
                raise _overlapping_outputs(output.name, other.name)
            endangered.add(j)
    return endangered


def twin_outputs(
    routine: Routine, arrays: dict[int, Any], queue: cl.CommandQueue
) -> dict[int, int]:
    """The host outputs that are the very same as an earlier one. Other overlap is refused."""
    twins = {}
    written = [i for i in arrays if routine.slots[i].written]
    for i, j in itertools.combinations(written, 2):
        on_host = [not isinstance(arrays[k], Array) for k in (i, j)]
        here, there = _footprint(arrays[i], queue), _footprint(arrays[j], queue)
        if all(on_host) and here.coincides(there):
            twins[j] = i
        elif any(on_host) and here.overlaps(there):
            raise _overlapping_outputs(routine.slots[i].name, routine.slots[j].name)
    return twins
