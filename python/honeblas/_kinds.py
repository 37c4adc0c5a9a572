"""Works out all of a call that does not depend on sizes, once for each kind of call.

The rest is left to core/plans.c, so that a new shape costs no more than a repeated one.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._dtypes import (
    Contents,
    DType,
    common_type,
    is_floating,
    is_fp8,
    library_type,
    real_type,
    working_type,
)
from ._errors import refusal
from ._formats import FORMATS
from ._marks import Form
from ._routines import Routine, Slot

# The values of hone.h.
_STRUCTURES = {"general": 0, "symmetric": 1, "hermitian": 2, "triangular": 3, "unit triangular": 4}
_TRIANGLES = {"upper": 121, "lower": 122}
_STORAGES = {"dense": 0, "band": 1, "packed": 2}


@dataclass(frozen=True, slots=True)
class Kind:
    """What follows from a routine, and from its operands' types, marks and numbers of axes."""

    core: "_core.Kind"
    result_type: DType
    to_widen: tuple[int, ...]  # real inputs that must first become complex
    wider_out: DType | None  # the type to work in, if `out` would round what is copied into it
    batched_outputs: tuple[int, ...]  # the library may see only a part of these in each call


class ScalarRule(NamedTuple):
    """What core/scalars.c asks of alpha or beta."""

    name: str
    type: int
    must_be_real: bool


class SlotRule(NamedTuple):
    """How core/views.c reads an operand."""

    name: str
    axes: bytes
    has_axes: tuple[bool, bool]  # for its rows, and for its columns
    written: bool
    stretches: bool
    may_be_out: bool
    transposed: bool
    type: int
    structure: int
    triangle: int
    storage: int
    conjugated: bool


class _Operand(NamedTuple):
    ndim: int
    dtype: DType
    form: Form


def _given(routine: Routine, fields: Sequence[Any]) -> dict[Slot, _Operand]:
    given = {}
    for i, slot in enumerate(routine.slots):
        ndim, dtype, marks = fields[3 * i : 3 * i + 3]
        if dtype is not None:
            given[slot] = _Operand(ndim, dtype, Form(*marks or ()))
        elif slot.name != "out":
            raise refusal(slot.name, "must be an array, not None")
    return given


def _contents(routine: Routine, slot: Slot) -> Contents:
    if routine.result == "index" and slot.written:
        return "indices"
    if slot.holds_counts:
        return "counts"
    return "pivots" if slot.name == "piv" else "elements"


def _type_code(routine: Routine, slot: Slot, operand: _Operand) -> int:
    format = operand.form.format
    if format is None:
        return library_type(slot.name, operand.dtype, _contents(routine, slot))
    if slot.name not in routine.decoded:
        fault = "which only the factors of matmul, gemm, gemv and grouped_matmul may be"
        raise refusal(slot.name, f"is {format}, {fault}, and the input of copy")
    return FORMATS[format].code


def _is_matrix(form: Form) -> bool:
    """Whether the marks make sense on matrices only."""
    return form.storage != "dense" or form.structure != "general" or form.transposed


def _absent_axes(routine: Routine, given: dict[Slot, _Operand]) -> str:
    """The optional axes that the inputs lack, as a vector does in numpy.matmul."""
    absent = "1"
    if not any("n" in slot.axes for slot in routine.slots if not slot.is_in_epilogue):
        absent += "n"  # the epilogue of a vector
    for slot, operand in given.items():
        if not (slot.written or slot.stretches or _is_matrix(operand.form)):
            optional = [axis for axis in reversed(slot.axes) if axis in routine.optional_axes]
            lacking = len(slot.axes.replace("1", "")) - operand.ndim
            absent += "".join(optional[: max(lacking, 0)])
    return absent


def _result_type(routine: Routine, given: dict[Slot, _Operand]) -> DType:
    if routine.result == "index":
        return np.dtype(np.int64)
    inputs = [x for slot, x in given.items() if not (slot.is_in_epilogue or slot.holds_counts)]
    plain = [x.dtype for x in inputs if x.form.format is None]
    if len(inputs) > 1:  # a factor of fp8 has no say, but a copy of fp8 keeps its type
        plain = [dtype for dtype in plain if not is_fp8(dtype)]
    if len(plain) < len(inputs):
        return plain[0] if plain and is_floating(plain[0]) else np.dtype(np.float32)
    common = common_type(plain)
    if routine.result == "sum" and common == np.int8:
        scales = [x.dtype for slot, x in given.items() if slot.is_scale]
        return working_type(scales) if any(map(is_floating, scales)) else np.dtype(np.int32)
    return real_type(common) if routine.result == "real" else common


def _check_marks(routine: Routine, slot: Slot, form: Form, absent: str) -> None:
    name, structure = slot.name, form.structure
    if _is_matrix(form) and (routine.window or any(axis in absent for axis in slot.axes)):
        raise refusal(name, "is marked as a matrix, and must be none here")
    if routine.needs_triangle and name == "a" and "triangular" not in structure:
        raise refusal(name, f'must be marked as triangular, as by triangular({name}, "lower")')
    if routine.needs_mirror and slot.written and structure not in ("symmetric", "hermitian"):
        example = f'symmetric({name}, "lower")'
        raise refusal(name, f"must be marked as symmetric or Hermitian, as by {example}")


def _slot_rule(routine: Routine, slot: Slot, operand: _Operand, code: int, absent: str) -> SlotRule:
    form = operand.form
    if slot.name == "row_scale" and operand.ndim == 1 and "m" not in absent:
        absent += "n"  # a vector has a value for each row, since one for each column is no use here
    is_upper = (form.triangle == "upper") != routine.transposed
    return SlotRule(
        slot.name,
        slot.axes.encode(),
        (slot.axes[0] not in absent, slot.axes[1] not in absent),
        slot.written,
        slot.stretches,
        slot.name in routine.may_be_out,
        form.transposed,
        code,
        _STRUCTURES[form.structure],
        _TRIANGLES["upper" if is_upper else "lower"],
        _STORAGES[form.storage],
        form.conjugated,
    )


def _scalar_rules(routine: Routine, dtypes: list[DType], out: _Operand) -> list[ScalarRule]:
    """The library itself checks the scalars of int32."""
    dtype = (
        real_type(working_type(dtypes))
        if is_floating(out.dtype) or is_fp8(out.dtype)
        else out.dtype
    )
    code = library_type("out", dtype, _contents(routine, routine.slots[routine.last_written]))
    is_hermitian = out.form.structure == "hermitian"
    real = routine.real_scalars + (routine.real_if_hermitian if is_hermitian else ())
    return [ScalarRule(name, code, name in real) for name in routine.scalars]


def _to_widen(routine: Routine, dtypes: list[DType]) -> tuple[int, ...]:
    if routine.mixes_domains or any(dtypes[i].kind != "c" for i in routine.written):
        return ()
    return tuple(
        i
        for i, (slot, dtype) in enumerate(zip(routine.slots, dtypes, strict=True))
        if (is_floating(dtype) and dtype.kind != "c")
        or (slot.name in routine.decoded and (dtype == np.int8 or is_fp8(dtype)))
    )


def _wider_out(routine: Routine, dtypes: list[DType]) -> DType | None:
    if not routine.copies_first or not all(map(is_floating, dtypes)):
        return None
    _, source, out = dtypes
    working = working_type(dtypes)
    is_refused = working.kind == "c" and out.kind != "c"
    return None if is_refused or common_type([source, out]) == out else working


def _has_batch(slot: Slot, operand: _Operand, absent: str) -> bool:
    is_packed = operand.form.storage == "packed"
    return operand.ndim > (1 if is_packed else sum(axis not in absent for axis in slot.axes))


@functools.lru_cache(maxsize=512)
def kind_of(routine: Routine, dtype: DType | None, *fields: Any) -> Kind:
    """`fields` has each operand's number of axes, type and marks; all None for an empty `out`."""
    operands = _given(routine, fields)
    codes = {slot: _type_code(routine, slot, operand) for slot, operand in operands.items()}
    absent = _absent_axes(routine, operands)
    for slot, operand in operands.items():
        _check_marks(routine, slot, operand.form, absent)

    slots, out = routine.slots, routine.slots[routine.last_written]
    if out not in operands:
        dtype = _result_type(routine, operands) if dtype is None else dtype
        codes[out] = library_type("dtype", dtype, _contents(routine, out))
        operands[out] = _Operand(0, dtype, Form())
    elif dtype is not None and dtype != operands[out].dtype:
        raise refusal("dtype", f"is {dtype}, and out is {operands[out].dtype}")

    dtypes = [operands[slot].dtype for slot in slots]
    is_dense = all(operand.form.storage == "dense" for operand in operands.values())
    core = _core.create_kind(
        routine.function,
        routine.option,
        routine.batch_axes if is_dense else min(routine.batch_axes, 1),
        routine.transposed,
        routine.window,
        _scalar_rules(routine, dtypes, operands[out]),
        [_slot_rule(routine, slot, operands[slot], codes[slot], absent) for slot in slots],
    )
    batched = tuple(i for i in routine.written if _has_batch(slots[i], operands[slots[i]], absent))
    to_widen, wider_out = _to_widen(routine, dtypes), _wider_out(routine, dtypes)
    return Kind(core, operands[out].dtype, to_widen, wider_out, batched)
