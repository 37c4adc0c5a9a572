"""Element types, and the type of a result."""

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ._errors import refusal

DType: TypeAlias = np.dtype[Any]

# The values of hone_type. Going by names, bfloat16 needs no import of ml_dtypes.
_FLOATING = {
    "float16": 1,
    "float32": 2,
    "float64": 3,
    "complex64": 4,
    "complex128": 5,
    "bfloat16": 6,
}
_ELEMENTS = {**_FLOATING, "int8": 7, "int32": 8}
_INDICES = {"uint32": 9, "uint64": 10, "int64": 10}


def library_type(name: str, dtype: DType, holds_indices: bool) -> int:
    """The hone_type of the operand `name`."""
    known = _INDICES if holds_indices else _ELEMENTS
    if dtype.name not in known:
        choices = ", ".join(_INDICES if holds_indices else _FLOATING)
        note = "" if holds_indices else " (matmul also takes int8, and gives int32)"
        raise refusal(name, f"is {dtype}, and must be one of {choices}{note}: see astype")
    if not dtype.isnative:
        raise refusal(name, f"is {dtype}, and must have this machine's byte order")
    return known[dtype.name]


@functools.lru_cache(maxsize=64)  # NumPy is slow to give a name
def is_floating(dtype: DType) -> bool:
    return dtype.name in _FLOATING


def common_type(dtypes: Sequence[DType]) -> DType:
    """NumPy's promotion, in which bfloat16 beside any other type counts as float32."""
    if dtypes[0].isnative and all(dtype == dtypes[0] for dtype in dtypes):
        return dtypes[0]
    return np.result_type(*(np.float32 if d.name == "bfloat16" else d for d in dtypes))


def working_type(dtypes: Sequence[DType]) -> DType:
    """The floating-point type in which the library computes on operands of these types."""
    return common_type([np.dtype(np.float32), *filter(is_floating, dtypes)])


def real_type(dtype: DType) -> DType:
    return np.finfo(dtype).dtype if dtype.kind == "c" else dtype


def complex_type(dtype: DType) -> DType:
    return common_type([dtype, np.dtype(np.complex64)])
