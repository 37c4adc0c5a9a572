"""The extension that holds the library. Its source is in python/core."""

from collections.abc import Callable, Sequence
from typing import Any, NewType, TypeAlias

import pyopencl as cl
from pyopencl.array import Array

from ._dtypes import DType
from ._kinds import ScalarRule, SlotRule
from ._marks import Marked
from ._memory import Layout
from ._routines import Routine, Window

Handle = NewType("Handle", object)
Kind = NewType("Kind", object)
Plan = NewType("Plan", object)
Misfit: TypeAlias = tuple[int, tuple[int, ...], tuple[int, ...]]

class IdleBuffers:
    """At most 16 buffers, of so many bytes in all. The stalest go first."""

    def __init__(self, most_bytes: int, /) -> None: ...
    def take(self, size: int, /) -> cl.Buffer | None:
        """A buffer of at least that size, or None for 0. A subclass's `allocate` makes new ones."""

    def clear(self) -> None: ...

class Lease:
    """Gives a buffer back to its pool, unless that has become None, when it dies."""

    queue: cl.CommandQueue
    pool: IdleBuffers | None
    buffer: cl.Buffer

    def __init__(self, queue: cl.CommandQueue, pool: IdleBuffers, buffer: cl.Buffer, /) -> None: ...

def version() -> str:
    """The library's version."""

def bind_opencl(find: Callable[[str], int], /) -> None:
    """Takes the address of each OpenCL function from `find`. It must come before the rest."""

def find_device() -> int:
    """The address of the device that HONE_DEVICE selects."""

def create_handle(queue: int, math: int, /) -> Handle:
    """A handle on the queue at that address. With a mode of -1, HONE_MATH selects."""

def start_timer(handle: Handle, /) -> None:
    """Starts the handle's timer from zero."""

def stop_timer(handle: Handle, /) -> float:
    """Waits for the handle's calls since then, and returns their seconds on the device."""

def prepare(handle: Handle, workload: bytes, /) -> None:
    """Makes the kernels of a workload's text ready."""

def prepare_file(handle: Handle, path: bytes, /) -> None:
    """The same for the workload in a file."""

def count_busy_queues() -> int:
    """How many destroyed handles have work still pending."""

def abandon_handles() -> None:
    """From now on a handle that dies makes no OpenCL call."""

def bind_arrays(
    array: type[Array],
    marked: type[Marked],
    buffer_of: Callable[[Array, cl.CommandQueue | None], Any],
    /,
) -> None:
    """It must come before `read_operands`, which calls `buffer_of` for an array with a lease."""

def read_operands(
    routine: Routine,
    dtype: DType | None,
    operands: Sequence[Any],
    queue: cl.CommandQueue | None,
    awaited: list[cl.Event],
    /,
) -> tuple[list[Any], list[Any], list[object], list[Any], cl.CommandQueue | None, Any] | None:
    """Adds the operands' events to `awaited`, and returns None if one is not on the device.

    Otherwise it returns the arrays without their marks, the arguments of `kind_of`, the sizes for
    `create_plan`, the places for `launch`, and the first queue and allocator.
    """

def create_kind(
    function: str,
    option: int,
    batch_axes: int,
    transposed: bool,
    window: Window | None,
    scalars: list[ScalarRule],
    slots: list[SlotRule],
    /,
) -> Kind:
    """All of a call that does not depend on sizes."""

def create_plan(
    kind: Kind, sizes: list[object], /
) -> tuple[Plan, int, Layout | None, list[Misfit] | None]:
    """The library's calls for these sizes, their number, and the array to make for an empty `out`.

    `sizes` has each operand's shape, strides and band; all None for an empty `out`. The plan is
    void if there are misfits: operands that need a copy without gaps. Each comes as its place, and
    the shape and strides by which to copy it.
    """

def is_nested(
    name: str, shape: tuple[int, ...], strides: tuple[int, ...], itemsize: int, /
) -> bool:
    """Whether each axis steps over all the finer ones, as in any slice of an array without gaps."""

def as_scalar(value: object, name: str, /) -> complex:
    """Any kind of number on the host. The rest is refused by name."""

def locate(buffer: int, /) -> tuple[int, int]:
    """The whole buffer that holds this one, and its offset there; or 0, and a host's address."""

def launch(
    handle: Handle,
    in_order: bool,
    plan: Plan,
    places: list[object],
    alpha: complex,
    beta: complex,
    awaited: list[cl.Event],
    overlap_is_settled: bool,
    /,
) -> int | None:
    """Enqueues the calls, and returns the address of their event, which the caller then owns.

    `places` has a buffer or a pointer, and an offset in bytes, for each view. If an output may
    overlap another operand, and that is not yet settled, nothing is enqueued and the result is
    None.
    """
