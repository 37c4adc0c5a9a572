"""Works out a call from its operands' layouts. Plans are kept, so a repeated call is cheap."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._dtypes import DType, common_type, is_floating, library_type, real_type, working_type
from ._errors import ArgumentError, refusal
from ._marks import Form
from ._overlap import check_elements_apart
from ._routines import Routine, Slot
from ._views import Axis, Layout, View, dense_layout, is_matrix, make_view


@dataclass(frozen=True, slots=True)
class Plan:
    calls: "_core.Calls"
    new_out: Layout | None  # the array to make, if `out` was left empty
    new_bytes: int
    to_widen: tuple[int, ...]  # real inputs that must first become complex
    wider_out: DType | None  # the type to work in, if `out` would round what is copied into it
    call_count: int


class ScalarRule(NamedTuple):
    """What core/scalars.c asks of alpha or beta."""

    name: str
    type: int
    must_be_real: bool


def _absent_axes(routine: Routine, given: dict[Slot, Layout]) -> str:
    """The optional axes that the inputs lack, as a vector does in numpy.matmul."""
    absent = "1"
    for slot, layout in given.items():
        if not (slot.written or slot.stretches or is_matrix(layout.form)):
            optional = [axis for axis in reversed(slot.axes) if axis in routine.optional_axes]
            lacking = len(slot.axes.replace("1", "")) - len(layout.shape)
            absent += "".join(optional[: max(lacking, 0)])
    return absent


def _view(slot: Slot, layout: Layout, absent: str) -> View:
    has_rows, has_cols = (axis not in absent for axis in slot.axes)
    if slot.stretches:
        lacking = max(has_rows + has_cols - len(layout.shape), 0)
        layout = layout._replace(
            shape=(1,) * lacking + layout.shape, strides=(0,) * lacking + layout.strides
        )
    return make_view(slot.name, layout, has_rows, has_cols)


def _batch_shape(views: dict[Slot, View]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*(view.batch_shape for view in views.values()))
    except ValueError:
        shapes = ", ".join(f"{view.name} has {view.batch_shape}" for view in views.values())
        raise ArgumentError(
            f"the batches do not broadcast: {shapes}", "HONE_INVALID_SIZE"
        ) from None


def _is_stretched(slot: Slot, view: View) -> bool:
    return slot.stretches and view.rows.size == view.cols.size == 1


def _core_sizes(views: dict[Slot, View]) -> dict[str, int]:
    """The size of each axis, by the first operand that has it. The library checks the others."""
    sizes = {"1": 1}
    for slot, view in sorted(views.items(), key=lambda item: _is_stretched(*item)):
        sizes.setdefault(slot.axes[0], view.rows.size)
        sizes.setdefault(slot.axes[1], view.cols.size)
    return sizes


def _stretch(slot: Slot, view: View, sizes: dict[str, int]) -> View:
    """Repeats one element along the slot's last axis."""
    rows, cols = slot.axes[0], slot.axes[1]
    if cols == "1":
        return replace(view, rows=Axis(sizes[rows], 0))
    return replace(view, cols=Axis(sizes[cols], 0))


def _result_type(routine: Routine, given: dict[Slot, Layout]) -> DType:
    if routine.result == "index":
        return np.dtype(np.int64)
    common = common_type([layout.dtype for slot, layout in given.items() if slot.name != "bias"])
    if routine.result == "sum" and common == np.int8:
        return np.dtype(np.int32)
    return real_type(common) if routine.result == "real" else common


def _check_output(routine: Routine, view: View, batch: tuple[int, ...]) -> None:
    shape, _, _, form = view.layout
    if view.batch_shape != batch:
        fault = f"has shape {shape}, and must have a batch of shape {batch}"
        raise refusal(view.name, fault, "HONE_INVALID_SIZE")
    if batch:
        check_elements_apart(view.name, view.layout)
    if routine.needs_mirror and form.structure not in ("symmetric", "hermitian"):
        example = f'symmetric({view.name}, "lower")'
        raise refusal(view.name, f"must be marked as symmetric or Hermitian, as by {example}")


def _loops(batch: tuple[int, ...], views: Sequence[View]) -> list[tuple[int, list[int]]]:
    """The batch as the fewest nested loops, each a count and every view's stride, longest last."""
    if 0 in batch:
        return [(0, [0] * len(views))]
    loops: list[tuple[int, list[int]]] = []
    for place in range(-1, -len(batch) - 1, -1):
        if batch[place] == 1:
            continue
        axes = [view.batch[place] if -place <= len(view.batch) else Axis(1, 0) for view in views]
        strides = [axis.stride if axis.size > 1 else 0 for axis in axes]
        for i, (count, inner) in enumerate(loops):
            if strides == [count * stride for stride in inner]:
                loops[i] = count * batch[place], inner
                break
        else:
            loops.append((batch[place], strides))
    return sorted(loops)


def _scalar_rules(routine: Routine, views: list[View]) -> list[ScalarRule]:
    """The library itself checks the scalars of int32."""
    out = views[routine.last_written].layout
    dtypes = [view.layout.dtype for view in views]
    dtype = real_type(working_type(dtypes)) if is_floating(out.dtype) else out.dtype
    code = library_type("out", dtype, routine.result == "index")
    is_hermitian = out.form.structure == "hermitian"
    real = routine.real_scalars + (routine.real_if_hermitian if is_hermitian else ())
    return [ScalarRule(name, code, name in real) for name in routine.scalars]


def _calls(
    routine: Routine, views: list[View], types: list[int], batch: tuple[int, ...]
) -> tuple["_core.Calls", int]:
    """The longest loop becomes the library's batch, and the others so many calls."""
    loops = _loops(batch, views)
    count, strides = loops.pop() if loops and routine.batched else (1, [0] * len(views))
    if 0 in batch:
        count, loops = 0, []
    offsets = np.array([[view.offset for view in views]], np.int64)
    for steps, stride in loops:
        moves = np.outer(np.arange(steps, dtype=np.int64), stride)
        offsets = (moves[:, np.newaxis] + offsets).reshape(-1, len(views))

    descriptions = []
    for slot, view, code, stride_of_view in zip(routine.slots, views, types, strides, strict=True):
        shared = stride_of_view == 0 and not slot.written
        axis = Axis(1 if shared else count, stride_of_view)
        turned = view.transposed() if routine.transposed else view
        descriptions.append(turned.describe(slot.written, code, axis))
    rules = _scalar_rules(routine, views)
    calls = _core.create_plan(
        routine.function, routine.option, rules, descriptions, offsets.tobytes()
    )
    return calls, len(offsets)


def _to_widen(routine: Routine, views: list[View]) -> tuple[int, ...]:
    slots = zip(routine.slots, views, strict=True)
    if routine.mixes_domains or any(s.written and v.layout.dtype.kind != "c" for s, v in slots):
        return ()
    dtypes = (view.layout.dtype for view in views)
    return tuple(i for i, dtype in enumerate(dtypes) if is_floating(dtype) and dtype.kind != "c")


def _wider_out(routine: Routine, views: list[View]) -> DType | None:
    dtypes = [view.layout.dtype for view in views]
    if not routine.copies_first or not all(map(is_floating, dtypes)):
        return None
    _, source, out = dtypes
    working = working_type(dtypes)
    is_refused = working.kind == "c" and out.kind != "c"
    return None if is_refused or common_type([source, out]) == out else working


def _layouts(routine: Routine, fields: Sequence[Any]) -> dict[Slot, Layout]:
    layouts = {}
    for i, slot in enumerate(routine.slots):
        shape, strides, dtype, form = fields[4 * i : 4 * i + 4]
        if dtype is not None:
            sizes, steps = tuple(map(int, shape)), tuple(map(int, strides))
            layouts[slot] = Layout(sizes, steps, dtype, form or Form())
        elif slot.name != "out":
            raise refusal(slot.name, "must be an array, not None")
    return layouts


@functools.lru_cache(maxsize=512)
def make_plan(routine: Routine, dtype: DType | None, *fields: Any) -> Plan:
    """`fields` has each operand's shape, strides, type and form; all None for an empty `out`."""
    given = _layouts(routine, fields)
    holds_indices = routine.result == "index"
    types = {
        slot: library_type(slot.name, layout.dtype, holds_indices and slot.written)
        for slot, layout in given.items()
    }
    absent = _absent_axes(routine, given)
    views = {slot: _view(slot, layout, absent) for slot, layout in given.items()}
    batch, sizes = _batch_shape(views), _core_sizes(views)

    new_out = None
    for slot in routine.slots:
        if slot.name == "out":
            shape = batch + tuple(sizes[axis] for axis in slot.axes if axis not in absent)
            if slot not in given:
                dtype = _result_type(routine, given) if dtype is None else dtype
                types[slot] = library_type("dtype", dtype, holds_indices)
                new_out = dense_layout(shape, dtype)
                views[slot] = _view(slot, new_out, absent)
            _check_out(views[slot], [sizes[axis] for axis in slot.axes], shape, dtype)
        if _is_stretched(slot, views[slot]):
            views[slot] = _stretch(slot, views[slot], sizes)
        if slot.name in routine.may_be_out:  # where it is first copied to out, that would pad it
            _check_sizes(views[slot], *(sizes[axis] for axis in slot.axes))
        if slot.name == "bias":
            _check_bias(views[slot], sizes["m"], sizes["n"])
        if routine.needs_triangle and slot.name == "a":
            _check_triangle(views[slot])
        if slot.written:
            _check_output(routine, views[slot], batch)

    ordered = [views[slot] for slot in routine.slots]
    calls, count = _calls(routine, ordered, [types[slot] for slot in routine.slots], batch)
    new_bytes = math.prod(new_out.shape) * new_out.dtype.itemsize if new_out else 0
    return Plan(
        calls,
        new_out,
        new_bytes,
        _to_widen(routine, ordered),
        _wider_out(routine, ordered),
        count,
    )


def _check_sizes(view: View, rows: int, cols: int) -> None:
    if (view.rows.size, view.cols.size) != (rows, cols):
        fault = f"is {view.rows.size} x {view.cols.size}, and must be {rows} x {cols}"
        raise refusal(view.name, fault, "HONE_INVALID_SIZE")


def _check_bias(view: View, rows: int, cols: int) -> None:
    """An empty array has no buffer, which the library would take for no bias."""
    if rows and cols and 0 in (view.rows.size, view.cols.size):
        raise refusal("bias", f"is empty, and the result is {rows} x {cols}", "HONE_INVALID_SIZE")


def _check_triangle(view: View) -> None:
    if view.layout.form.structure not in ("triangular", "unit triangular"):
        example = f'triangular({view.name}, "lower")'
        raise refusal(view.name, f"must be marked as triangular, as by {example}")


def _check_out(view: View, sizes: list[int], shape: tuple[int, ...], dtype: DType | None) -> None:
    if [view.rows.size, view.cols.size] != sizes:
        fault = f"has shape {view.layout.shape}, and the result {shape}"
        raise refusal("out", fault, "HONE_INVALID_SIZE")
    if dtype is not None and dtype != view.layout.dtype:
        raise refusal("dtype", f"is {dtype}, and out is {view.layout.dtype}")
