"""The extension that holds the library. Its source is in python/core."""

from collections.abc import Callable
from typing import NewType, TypeAlias

import pyopencl as cl

from ._kinds import ScalarRule, SlotRule
from ._memory import Layout
from ._routines import Window

Handle = NewType("Handle", object)
Kind = NewType("Kind", object)
Plan = NewType("Plan", object)
Misfit: TypeAlias = tuple[int, tuple[int, ...], tuple[int, ...]]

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
