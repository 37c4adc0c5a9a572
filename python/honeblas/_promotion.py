"""The types in which host operands travel. None is narrower than the computation's."""

import cmath
import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._dtypes import (
    DType,
    common_type,
    complex_type,
    is_floating,
    is_fp8,
    native_type,
    real_type,
    working_type,
)
from ._errors import refusal
from ._routines import Routine, Slot


class Given(NamedTuple):
    """What an operand's type depends on."""

    dtype: DType
    on_host: bool
    is_python_scalar: bool
    is_quantised: bool


class Promotion(NamedTuple):
    types: dict[int, DType]  # by the operand's place
    result: DType | None  # the `dtype` of the call


def _yields(slot: Slot, operand: Given) -> bool:
    """Whether an input takes the type of the computation, instead of having a say in it.

    NumPy makes float64 unasked, and one such bias would make the whole product double.
    """
    return operand.is_python_scalar or (slot.is_in_epilogue and operand.on_host)


def _makes_floats(routine: Routine, dtype: DType | None, given: dict[int, Given]) -> bool:
    """Whether the result or a scale has a routine read its integers as floating-point numbers."""
    result = given[routine.last_written].dtype if routine.last_written in given else dtype
    if result is None:
        return any(routine.slots[i].is_scale and is_floating(x.dtype) for i, x in given.items())
    return bool(routine.decoded) and (is_floating(result) or is_fp8(result))


@functools.lru_cache(maxsize=512)
def promote(routine: Routine, dtype: DType | None, *operands: Given | None) -> Promotion:
    given, fixed = {}, {}
    for i, (slot, operand) in enumerate(zip(routine.slots, operands, strict=True)):
        if operand is None:
            continue
        if operand.is_quantised or (slot.name in routine.decoded and is_fp8(operand.dtype)):
            fixed[i] = operand.dtype
            given[i] = operand._replace(dtype=np.dtype(np.float32))  # what it is decoded to
        elif slot.holds_counts:
            fixed[i] = np.dtype(np.int32)
        else:
            given[i] = operand
    types, result = _promote(routine, dtype, given)
    return Promotion(types | fixed, result)


def _promote(routine: Routine, dtype: DType | None, given: dict[int, Given]) -> Promotion:
    slots = routine.slots
    types = {i: native_type(operand.dtype) for i, operand in given.items()}
    inputs = [i for i in given if slots[i].name != "out" and not slots[i].is_in_epilogue]
    weak = [i for i in given if _yields(slots[i], given[i])]
    if not any(is_floating(types[i]) for i in inputs if i not in weak):
        weak = [i for i in weak if i not in inputs]
    strong = [types[i] for i in inputs if i not in weak]
    has_floats = any(map(is_floating, strong))
    if not has_floats and not _makes_floats(routine, dtype, given):
        whole = {i: np.dtype(np.int32) for i in weak if types[i].kind != "c" and np.int8 in strong}
        return Promotion(types | whole, dtype)

    asked = [] if dtype is None else [dtype]
    common = (
        common_type(strong)
        if has_floats
        else real_type(working_type([types[i] for i in given if i not in weak] + asked))
    )
    for i in inputs:
        is_read_as_it_is = is_floating(types[i]) or (types[i] == np.int8 and not has_floats)
        if given[i].on_host and not (i in weak or slots[i].written or is_read_as_it_is):
            types[i] = common
    working = working_type([types[i] for i in given if i not in weak] + asked)
    for i in weak:
        if slots[i].is_in_epilogue:
            types[i] = types[i] if types[i].kind == "c" else real_type(working)
        elif types[i].kind == "c":
            types[i], common = complex_type(working), complex_type(common)
        else:
            types[i] = common if routine.has_one_type else working
    has_scalar = any(i in inputs for i in weak)
    if has_scalar and dtype is None and routine.last_written not in given:
        dtype = common
    return Promotion(types, dtype)


def converted(slot: Slot, host: NDArray[Any], dtype: DType, order: Any) -> NDArray[Any]:
    """The values in another type. It may round them as the computation would, and no more."""
    if host.dtype == dtype or np.can_cast(host.dtype, dtype):
        return np.asarray(host, dtype, order)
    with np.errstate(all="ignore"):
        result = np.asarray(host, dtype, order)
    if dtype.kind == "i" or dtype.itemsize < 4:
        lost = (result != host) & ~np.isnan(result)
    elif host.dtype.kind in "iu":
        lost = False
    elif slot.is_scale:
        lost = (np.isinf(result) > np.isinf(host)) | ((result == 0) > (host == 0))
    elif slot.is_in_epilogue:  # what is only added may vanish, as it would in the sum
        infinite = np.isinf(result)
        lost = infinite > np.isinf(host) if np.count_nonzero(infinite) else False
    else:
        scalar, rounded = host.item(), result.item()
        lost = scalar != rounded and (rounded == 0 or cmath.isinf(rounded) > cmath.isinf(scalar))
    if lost is not False and np.count_nonzero(lost):
        raise refusal(slot.name, f"has the value {host[lost][0]!s}, which {dtype} cannot hold")
    return result
