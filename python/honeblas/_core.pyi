"""The extension that holds the library. Its source is in python/core."""

from collections.abc import Callable
from typing import NewType

import pyopencl as cl

from ._plans import ScalarRule
from ._views import Description

Handle = NewType("Handle", object)
Calls = NewType("Calls", object)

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

def create_plan(
    function: str,
    option: int,
    scalars: list[ScalarRule],
    views: list[Description],
    offsets: bytes,
    /,
) -> Calls:
    """Calls of one function. `offsets` has, for each call, an int64 for each view."""

def as_scalar(value: object, name: str, /) -> complex:
    """Any kind of number on the host. The rest is refused by name."""

def locate(buffer: int, /) -> tuple[int, int]:
    """The whole buffer that holds this one, and its offset there; or 0, and a host's address."""

def launch(
    handle: Handle,
    in_order: bool,
    calls: Calls,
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
