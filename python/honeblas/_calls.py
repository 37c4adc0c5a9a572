"""The way that every call takes: operands, plan, launch, events."""

import contextlib
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike
from pyopencl.array import Array

from . import _core, _transfers
from ._dtypes import DType, complex_type
from ._errors import refusal
from ._marks import Form, Marked, split, with_array
from ._memory import buffer_of, wrap
from ._overlap import coincide, host_arrays_overlap, overlap
from ._plans import make_plan
from ._process import enter, leave
from ._queues import Math, default_queue, station_of
from ._routines import COPY, Routine

_NOTHING = (None,) * 4


def call(
    routine: Routine,
    operands: Sequence[Any],
    queue: cl.CommandQueue | None,
    wait_for: Iterable[cl.Event] | None,
    alpha: complex = 1,
    beta: complex = 0,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
) -> Any:
    """Runs a routine on an operand for each of its slots, and returns the last array written."""
    awaited = [] if wait_for is None else _as_events(wait_for)
    wanted = None if dtype is None else _as_dtype(dtype)
    if type(beta) is not int:  # it is compared here, before the launch can check it
        beta = _core.as_scalar(beta, "beta")
    enter()
    try:
        return _run(routine, operands, queue, awaited, alpha, beta, wanted, math)
    finally:
        leave()


def _run(
    routine: Routine,
    operands: Sequence[Any],
    queue: cl.CommandQueue | None,
    awaited: list[cl.Event],
    alpha: complex,
    beta: complex,
    dtype: DType | None,
    math: Math | None,
    known_apart: bool = False,
) -> Any:
    # What comes before the launch delays the device, so it is kept short.
    arrays: list[Any] = []
    fields: list[Any] = [routine, dtype]
    places: list[Any] = []
    allocator = None
    for operand in operands:
        array, form = (operand.array, operand._form) if type(operand) is Marked else (operand, None)
        arrays.append(array)
        if array is None:
            fields += _NOTHING
            places += None, 0
            continue
        if not isinstance(array, Array):
            return _run_with_host(routine, operands, queue, awaited, alpha, beta, dtype, math)
        if queue is None:
            queue = array.queue
        if allocator is None:
            allocator = array.allocator
        fields += array.shape, array.strides, array.dtype, form
        places += array.base_data if type(array) is Array else buffer_of(array, queue), array.offset
        awaited += array.events

    plan = make_plan(*fields)
    station = station_of(queue)
    assert queue is not None
    if plan.to_widen:
        widened = _widened(operands, plan.to_widen, queue, awaited)
        return _run(routine, widened, queue, awaited, alpha, beta, dtype, math)
    if plan.new_out is not None:
        if beta:
            raise refusal("beta", "scales what out holds, so it must be 0 if there is no out")
        size = plan.new_bytes
        buffer = allocator(size) if size and allocator is not None else station.pool.take(size)
        places[2 * routine.last_written] = buffer
        known_apart = True

    handle, in_order = station.handle(math), station.in_order
    address = _core.launch(handle, in_order, plan.calls, places, alpha, beta, awaited, known_apart)
    if address is None:
        apart = _set_apart(routine, operands, queue, awaited)
        return _run(routine, apart, queue, awaited, alpha, beta, dtype, math, known_apart=True)

    event = cl.Event.from_int_ptr(address, False)
    if plan.new_out is not None:
        result = wrap(queue, station.pool, plan.new_out, size, buffer, allocator)
        arrays[routine.last_written] = result
    for slot, array in zip(routine.slots, arrays):
        # Later writes must follow this read too, and only an in-order queue of its own sees to that.
        if slot.written or not in_order or array.queue is not queue:
            _record(array.events, event, awaited)
    return arrays[routine.last_written]


def _as_events(wait_for: Iterable[cl.Event]) -> list[cl.Event]:
    events = list(wait_for) if isinstance(wait_for, Iterable) else None
    if events is None or not all(isinstance(event, cl.Event) for event in events):
        raise refusal("wait_for", "must be a list of PyOpenCL events")
    return events


def _as_dtype(dtype: DTypeLike) -> DType:
    try:
        return np.dtype(dtype)
    except TypeError:
        hint = ": import ml_dtypes first" if dtype == "bfloat16" else ""
        raise refusal("dtype", f"is {dtype!r}, which NumPy does not know{hint}") from None


def _record(events: list[cl.Event], event: cl.Event, awaited: list[cl.Event]) -> None:
    """Adds an event to an array's list, in place of those that it waited for.

    Array.add_event would keep the list short by blocking on old events.
    """
    if event not in events:
        events.append(event)
    for old in awaited:
        # The event of a transfer keeps host memory alive, and blocks if it is dropped too early.
        if old in events and (type(old) is cl.Event or old.command_execution_status <= 0):
            with contextlib.suppress(ValueError):  # another thread was first
                events.remove(old)


def _copy_of(operand: Any, dtype: DType, queue: cl.CommandQueue, awaited: list[cl.Event]) -> Any:
    """It dies with work pending, so it cannot come from an allocator that other queues use."""
    array = split(operand)[0]
    copy = _transfers.empty_like(queue, station_of(queue).pool, array, dtype)
    return with_array(operand, call(COPY, (array, copy), queue, awaited))


def _widened(
    operands: Sequence[Any], which: Sequence[int], queue: cl.CommandQueue, awaited: list[cl.Event]
) -> list[Any]:
    """The operands, with complex copies of some."""
    result = list(operands)
    for i in which:
        array: Any = split(operands[i])[0]
        result[i] = _copy_of(operands[i], complex_type(array.dtype), queue, awaited)
    return result


def _set_apart(
    routine: Routine, operands: Sequence[Any], queue: cl.CommandQueue, awaited: list[cl.Event]
) -> list[Any]:
    """The operands, with copies of the inputs that share memory with an output."""
    result = list(operands)
    present = [i for i, operand in enumerate(operands) if operand is not None]
    for i, j in itertools.permutations(present, 2):
        output, other = routine.slots[i], routine.slots[j]
        if not output.written:
            continue
        (first, first_form), (second, second_form) = split(result[i]), split(result[j])
        assert isinstance(first, Array) and isinstance(second, Array)
        pair = first, buffer_of(first, queue), second, buffer_of(second, queue)
        if other.name in routine.may_be_out and first_form == second_form and coincide(*pair):
            continue
        if overlap(*pair):
            if other.written:
                raise _overlapping_outputs(output.name, other.name)
            result[j] = _copy_of(result[j], second.dtype, queue, awaited)
    return result


def _overlapping_outputs(first: str, second: str) -> Exception:
    fault = f"and {second} are both outputs, and share memory"
    return refusal(first, fault, "HONE_OVERLAPPING_OUTPUT")


def _run_with_host(
    routine: Routine,
    operands: Sequence[Any],
    queue: cl.CommandQueue | None,
    awaited: list[cl.Event],
    alpha: complex,
    beta: complex,
    dtype: DType | None,
    math: Math | None,
) -> Any:
    """Runs the routine on device copies of the operands that are on the host."""
    slots = routine.slots
    arrays: dict[int, Any] = {i: split(x)[0] for i, x in enumerate(operands) if x is not None}
    on_device = [array for array in arrays.values() if isinstance(array, Array)]
    hosts = {
        i: _transfers.as_host_array(slots[i], array)
        for i, array in arrays.items()
        if not isinstance(array, Array)
    }
    outputs = [i for i in hosts if slots[i].written]
    for i, j in itertools.combinations(outputs, 2):
        if host_arrays_overlap(hosts[i], hosts[j]):
            raise _overlapping_outputs(slots[i].name, slots[j].name)
    if queue is None:
        queues = (array.queue for array in on_device if array.queue is not None)
        queue = next(queues, None) if on_device else default_queue()
    pool = station_of(queue).pool
    assert queue is not None

    weak = {i for i, array in arrays.items() if _transfers.is_weak(slots[i], array)}
    inputs = [i for i in arrays if i not in weak and slots[i].name != "out"]
    dtypes = [hosts.get(i, arrays[i]).dtype for i in inputs]
    staged = list(operands)
    for i, host in hosts.items():
        form, sent = (
            split(operands[i])[1],
            _transfers.device_type(slots[i], host, i in weak, dtypes),
        )
        if slots[i].name == "out" and not beta and form == Form():
            arrays[i] = _transfers.empty_like(queue, pool, host, sent)
        else:
            wait = bool(outputs) or not on_device
            arrays[i] = _transfers.upload(queue, pool, host, sent, form, wait)
        staged[i] = with_array(operands[i], arrays[i])

    result = _run(routine, staged, queue, awaited, alpha, beta, dtype, math)
    for i in outputs:
        _transfers.download(queue, arrays[i], hosts[i])
    if operands[routine.last_written] is not None:
        return split(operands[routine.last_written])[0]
    if on_device:
        return result
    host = _transfers.download(queue, result, None)
    return host if host.ndim else host[()]
