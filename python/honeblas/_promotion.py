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


class Promotion(NamedTuple):
    types: dict[int, DType]  # by the operand's place
    result: DType | None  # the `dtype` of the call


def _yields(slot: Slot, operand: Given) -> bool:
    """Whether an input takes the type of the computation, instead of having a say in it.

    NumPy makes float64 unasked, and one such bias would make the whole product double.
    """
    return operand.is_python_scalar or (slot.name == "bias" and operand.on_host)


@functools.lru_cache(maxsize=512)
def promote(routine: Routine, dtype: DType | None, *operands: Given | None) -> Promotion:
    slots = routine.slots
    given = {i: operand for i, operand in enumerate(operands) if operand is not None}
    types = {i: native_type(operand.dtype) for i, operand in given.items()}
    inputs = [i for i in given if slots[i].name not in ("out", "bias")]
    weak = [i for i in given if _yields(slots[i], given[i])]
    if not any(is_floating(types[i]) for i in inputs if i not in weak):
        weak = [i for i in weak if i not in inputs]
    strong = [types[i] for i in inputs if i not in weak]
    if not any(map(is_floating, strong)):
        whole = {i: np.dtype(np.int32) for i in weak if types[i].kind != "c" and np.int8 in strong}
        return Promotion(types | whole, dtype)

    common = common_type(strong)
    for i in inputs:
        if given[i].on_host and not (i in weak or slots[i].written or is_floating(types[i])):
            types[i] = common
    deciding = [types[i] for i in given if i not in weak]
    working = working_type(deciding if dtype is None else [*deciding, dtype])
    for i in weak:
        if slots[i].name == "bias":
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
    elif slot.name == "bias":  # what is only added may vanish, as it would in the sum
        infinite = np.isinf(result)
        lost = infinite > np.isinf(host) if np.count_nonzero(infinite) else False
    else:
        scalar, rounded = host.item(), result.item()
        lost = scalar != rounded and (rounded == 0 or cmath.isinf(rounded) > cmath.isinf(scalar))
    if lost is not False and np.count_nonzero(lost):
        raise refusal(slot.name, f"has the value {host[lost][0]!s}, which {dtype} cannot hold")
    return result
