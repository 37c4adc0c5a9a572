"""The way that every call takes: operands, kind, plan, launch, events."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import DTypeLike
from pyopencl.array import Array

from . import _core, _transfers
from ._dtypes import DType, as_dtype, complex_type
from ._errors import Error, refusal
from ._events import record, start_reads
from ._kinds import Kind, kind_of
from ._marks import UNMARKED, Marked, split, with_array
from ._memory import Layout, buffer_of, dense_layout, view_of, wrap
from ._overlap import check_elements_apart, inputs_to_copy, twin_outputs
from ._pointers import POINTERS, adopt, hold, hold_after_failure
from ._process import enter, leave
from ._promotion import Given, promote
from ._queues import Math, Station, default_queue, station_of
from ._routines import COPY, Routine

_NO_POINTERS = frozenset((cl.Buffer, int, type(None)))  # the usual types among a call's places

_core.bind_arrays(Array, Marked, buffer_of)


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
    awaited = [] if wait_for is None else as_events(wait_for)
    wanted = None if dtype is None else as_dtype(dtype)
    if type(beta) is not int:  # it is compared here, before the launch can check it
        beta = _core.as_scalar(beta, routine.scalars[1])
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
    overlap_is_settled: bool = False,
) -> Any:
    # What comes before the launch delays the device, so it is kept short.
    found = _core.read_operands(routine, dtype, operands, queue, awaited)
    if found is None:
        return _run_with_host(routine, operands, queue, awaited, alpha, beta, dtype, math)
    arrays, fields, sizes, places, queue, allocator = found
    kind = kind_of(*fields)
    plan, call_count, new_out, misfits = _core.create_plan(kind.core, sizes)
    for i in kind.batched_outputs:
        check_elements_apart(routine.slots[i].name, arrays[i])
    station = station_of(queue)
    assert queue is not None
    if kind.to_widen:
        widened = _widened(operands, kind.to_widen, queue, awaited)
        return _run(routine, widened, queue, awaited, alpha, beta, dtype, math)
    if misfits:
        return _run_without_gaps(routine, operands, misfits, queue, awaited, dtype, math)
    if kind.wider_out is not None:
        return _run_in_wider_type(
            routine, operands, kind, new_out, queue, awaited, alpha, allocator, math
        )
    if new_out is None:
        # Within one call the library sees to overlap. A copy to `out` is a call of its own.
        if call_count == 1 and (not routine.copies_first or operands[1] is operands[2]):
            overlap_is_settled = True
        for i in routine.written:
            if reads := getattr(places[2 * i], "_honeblas_reads", None):
                awaited += reads.values()
    elif beta:
        raise refusal("beta", "scales what out holds, so it must be 0 if there is no out")
    else:
        buffer = new_memory(new_out, allocator, queue, station, awaited)
        places[2 * routine.last_written] = buffer
        overlap_is_settled = True

    handle, in_order = station.handle(math), station.in_order
    try:
        address = _core.launch(
            handle, in_order, plan, places, alpha, beta, awaited, overlap_is_settled
        )
    except Error:
        hold_after_failure(places, queue)
        raise
    if address is None:
        apart = _set_apart(routine, operands, queue, awaited)
        return _run(
            routine, apart, queue, awaited, alpha, beta, dtype, math, overlap_is_settled=True
        )

    event = cl.Event.from_int_ptr(address, False)
    if not _NO_POINTERS.issuperset(map(type, places)):
        hold(places, queue, event)
    for i in routine.read:
        if in_order and arrays[i].queue is queue:
            reads = getattr(places[2 * i], "_honeblas_reads", None)
            if reads and station.address in reads:
                reads[station.address] = event
                continue
            if start_reads(places[2 * i], station.address, event):
                continue
        record(arrays[i].events, event, awaited)
    if new_out is not None:
        result = wrap(queue, station.pool, new_out, kind.result_type, buffer, allocator)
        result.events.append(event)
        return result
    for i in routine.written:
        record(arrays[i].events, event, awaited)
    return arrays[routine.last_written]


def new_memory(
    layout: Layout,
    allocator: Any,
    queue: cl.CommandQueue,
    station: Station,
    awaited: list[cl.Event],
) -> Any:
    _, _, size = layout
    if not size or allocator is None:
        return station.pool.take(size)
    memory = allocator(size)
    if isinstance(memory, POINTERS):
        adopt(memory, queue, station.in_order, awaited)
    return memory


def as_events(wait_for: Iterable[cl.Event]) -> list[cl.Event]:
    events = list(wait_for) if isinstance(wait_for, Iterable) else None
    if events is None or not all(isinstance(event, cl.Event) for event in events):
        raise refusal("wait_for", "must be a list of PyOpenCL events")
    return events


def _copy_of(operand: Any, dtype: DType, queue: cl.CommandQueue, awaited: list[cl.Event]) -> Any:
    """It dies with work pending, so it cannot come from an allocator that other queues use."""
    array: Any = split(operand)[0]
    copy = _transfers.empty_like(queue, station_of(queue).pool, array, dtype)
    pair = [array, copy]
    if dtype == np.uint8:  # quantised blocks, which the library copies as int8
        pair = [view_of(x, x.shape, x.strides, dtype=np.dtype(np.int8)) for x in pair]
    call(COPY, pair, queue, awaited)
    return with_array(operand, copy)


def _widened(
    operands: Sequence[Any], which: Sequence[int], queue: cl.CommandQueue, awaited: list[cl.Event]
) -> list[Any]:
    """The operands, with complex copies of some."""
    result = list(operands)
    for i in which:
        array: Any = split(operands[i])[0]
        result[i] = _copy_of(operands[i], complex_type(array.dtype), queue, awaited)
    return result


def _run_in_wider_type(
    routine: Routine,
    operands: Sequence[Any],
    kind: Kind,
    new_out: Layout | None,
    queue: cl.CommandQueue,
    awaited: list[cl.Event],
    alpha: complex,
    allocator: Any,
    math: Math | None,
) -> Any:
    """Runs a routine that works in place on a wide array, which is then rounded into `out`."""
    *inputs, out = operands
    station = station_of(queue)
    pool = station.pool
    if new_out is not None:
        buffer = new_memory(new_out, allocator, queue, station, awaited)
        out = wrap(queue, pool, new_out, kind.result_type, buffer, allocator)
    array = split(out)[0]
    assert kind.wider_out is not None
    wide = _transfers.empty_like(queue, pool, array, kind.wider_out)
    _run(routine, (*inputs, with_array(out, wide)), queue, awaited, alpha, 0, None, math)
    return _run(COPY, (wide, array), queue, [], 1, 0, None, math)


def _run_without_gaps(
    routine: Routine,
    operands: Sequence[Any],
    misfits: "list[_core.Misfit]",
    queue: cl.CommandQueue,
    awaited: list[cl.Event],
    dtype: DType | None,
    math: Math | None,
) -> Any:
    """Runs a convolution on stand-ins for the arrays whose strides the library cannot take."""
    pool = station_of(queue).pool
    staged = list(operands)
    for i, shape, strides in misfits:
        array: Any = split(operands[i])[0]
        layout = dense_layout(shape, array.dtype)
        stand_in = wrap(queue, pool, layout, array.dtype, pool.take(layout[2]), None)
        if not routine.slots[i].written:
            call(COPY, (view_of(array, shape, strides), stand_in), queue, awaited)
        staged[i] = with_array(operands[i], stand_in)
    result = _run(routine, staged, queue, awaited, 1, 0, dtype, math)
    out = operands[routine.last_written]
    return result if staged[routine.last_written] is out else call(COPY, (result, out), queue, None)


def _set_apart(
    routine: Routine, operands: Sequence[Any], queue: cl.CommandQueue, awaited: list[cl.Event]
) -> list[Any]:
    """The operands, with copies of the inputs that share memory with an output."""
    result = list(operands)
    for i in inputs_to_copy(routine, operands, queue):
        array: Any = split(operands[i])[0]
        result[i] = _copy_of(operands[i], array.dtype, queue, awaited)
    return result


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
    if queue is None:
        queues = (array.queue for array in on_device if array.queue is not None)
        queue = next(queues, None) if on_device else default_queue()
    pool = station_of(queue).pool
    assert queue is not None
    twins = (
        twin_outputs(routine, arrays | hosts, queue) if outputs and len(routine.written) > 1 else {}
    )

    given = (
        Given(
            hosts.get(i, arrays[i]).dtype,
            i in hosts,
            type(arrays[i]) in (int, float, complex),
            split(operands[i])[1].format is not None,
        )
        if i in arrays
        else None
        for i in range(len(slots))
    )
    types, dtype = promote(routine, dtype, *given)
    staged = list(operands)
    for i, host in hosts.items():
        form = split(operands[i])[1]
        if i in twins:
            arrays[i] = arrays[twins[i]]
        elif slots[i].name == "out" and not (beta or routine.may_skip_rows) and form == UNMARKED:
            arrays[i] = _transfers.empty_like(queue, pool, host, types[i])
        else:
            compact = _transfers.compacted(slots[i], host, types[i], form)
            arrays[i] = _transfers.upload(queue, pool, compact, bool(outputs) or not on_device)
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
