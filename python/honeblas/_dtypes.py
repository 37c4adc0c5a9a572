"""Element types, and the type of a result."""

import functools
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._errors import refusal

DType: TypeAlias = np.dtype[Any]
Contents: TypeAlias = Literal["elements", "indices", "pivots", "counts"]

# The values of hone_type. Going by names, bfloat16 and fp8 need no import of ml_dtypes.
_FLOATING = {
    "float16": 1,
    "float32": 2,
    "float64": 3,
    "complex64": 4,
    "complex128": 5,
    "bfloat16": 6,
}
_FP8 = {"float8_e4m3fn": 11, "float8_e5m2": 12}
_ELEMENTS = {**_FLOATING, **_FP8, "int8": 7, "int32": 8}
_INDICES = {"uint32": 9, "uint64": 10, "int64": 10}
_PIVOTS = {"int32": 9, "uint32": 9}  # as HONE_U32 they count from 0, like SciPy's
_KNOWN = {"elements": _ELEMENTS, "indices": _INDICES, "pivots": _PIVOTS, "counts": {"int32": 8}}


def library_type(name: str, dtype: DType, contents: Contents) -> int:
    """The hone_type of the operand `name`."""
    known = _KNOWN[contents]
    if dtype.name not in known:
        choices = ", ".join(_FLOATING if known is _ELEMENTS else known)
        note = " (matmul also takes int8, and gives int32)" if known is _ELEMENTS else ""
        if known is _ELEMENTS and dtype == np.uint8:
            note += ", or be marked by quantized"
        among = "one of " if len(known) > 1 else ""
        raise refusal(name, f"is {dtype}, and must be {among}{choices}{note}: see astype")
    if not dtype.isnative:
        raise refusal(name, f"is {dtype}, and must have this machine's byte order")
    return known[dtype.name]


@functools.lru_cache(maxsize=64)  # NumPy is slow to give a name
def is_floating(dtype: DType) -> bool:
    return dtype.name in _FLOATING


@functools.lru_cache(maxsize=64)
def is_fp8(dtype: DType) -> bool:
    return dtype.name in _FP8


def common_type(dtypes: Sequence[DType]) -> DType:
    """NumPy's promotion, in which bfloat16 or fp8 beside any other type counts as float32."""
    if dtypes[0].isnative and all(dtype == dtypes[0] for dtype in dtypes):
        return dtypes[0]
    return np.result_type(*(np.float32 if d.name == "bfloat16" or is_fp8(d) else d for d in dtypes))


def working_type(dtypes: Sequence[DType]) -> DType:
    """The floating-point type in which the library computes on operands of these types."""
    return _working_type(*dtypes)


@functools.lru_cache(maxsize=64)
def _working_type(*dtypes: DType) -> DType:
    return common_type([np.dtype(np.float32), *filter(is_floating, dtypes)])


def native_type(dtype: DType) -> DType:
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def as_dtype(dtype: DTypeLike) -> DType:
    try:
        return np.dtype(dtype)
    except TypeError:
        hint = ": import ml_dtypes first" if dtype == "bfloat16" else ""
        raise refusal("dtype", f"is {dtype!r}, which NumPy does not know{hint}") from None


def real_type(dtype: DType) -> DType:
    return np.finfo(dtype).dtype if dtype.kind == "c" else dtype


def complex_type(dtype: DType) -> DType:
    return common_type([dtype, np.dtype(np.complex64)])
