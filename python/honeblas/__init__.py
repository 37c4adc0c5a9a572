"""Hone, an auto-tuned BLAS for OpenCL devices, on PyOpenCL and NumPy arrays.

    c = honeblas.matmul(a, b)

All routines follow the same rules:

- A PyOpenCL array is used where it lies, with its strides, offset and events. Anything else is
  copied to the device, and back if it is written.
- Names have no letter for the precision: `gemm` is SGEMM, DGEMM and the rest, by its operands.
- Leading axes are a batch, and are broadcast.
- Without `out` the result is a new array: on the device if any operand is, and else NumPy's.
  `dtype` is its type.
- An output may share memory with any input. The result is as if the inputs had been read first.
- A routine computes in the widest type among its arrays and its result, and in float32 at least. No
  value passes through a narrower type, and one outside that type's range is refused.
- Structure and storage are marks on an operand: `gemv(symmetric(a, "lower"), x)` is SYMV.
- `queue` is by default that of the first operand that has one, or `default_queue()`. `wait_for`
  adds events to those of the operands.
- A failure raises `Error`.

`honeblas.linalg` solves systems, as `numpy.linalg` does.
"""

from typing import TYPE_CHECKING

from . import _core, _loader, linalg
from ._convolution import conv2d
from ._errors import ArgumentError, Error, OutOfMemoryError
from ._level1 import (
    asum,
    axpby,
    axpy,
    copy,
    div,
    div_no_nan,
    dot,
    had,
    iamax,
    iamin,
    nrm2,
    rot,
    rotg,
    rotm,
    rotmg,
    scal,
    swap,
)
from ._level2 import gemv, ger, syr, syr2, trmv, trsv
from ._level3 import gemm, grouped_matmul, matmul, syr2k, syrk, trmm, trsm
from ._marks import Marked, banded, conjugated, hermitian, packed, quantized, symmetric, triangular
from ._pointers import USM
from ._prepare import prepare
from ._queues import default_queue, release_memory
from ._reductions import argmax, mean
from ._reductions import sum as sum  # not in __all__, where it would hide the built-in
from ._timer import Timer

__all__ = [
    "USM",
    "ArgumentError",
    "Error",
    "Marked",
    "OutOfMemoryError",
    "Timer",
    "argmax",
    "asum",
    "axpby",
    "axpy",
    "banded",
    "conjugated",
    "conv2d",
    "copy",
    "default_queue",
    "div",
    "div_no_nan",
    "dot",
    "gemm",
    "gemv",
    "ger",
    "grouped_matmul",
    "had",
    "hermitian",
    "iamax",
    "iamin",
    "linalg",
    "matmul",
    "mean",
    "nrm2",
    "packed",
    "prepare",
    "quantized",
    "release_memory",
    "rot",
    "rotg",
    "rotm",
    "rotmg",
    "scal",
    "swap",
    "symmetric",
    "syr",
    "syr2",
    "syr2k",
    "syrk",
    "triangular",
    "trmm",
    "trmv",
    "trsm",
    "trsv",
]

__version__: str = _core.version()

_loader.bind_opencl()

if not TYPE_CHECKING:  # a type checker would take every name for valid
    from ._classic_names import explain_missing as __getattr__  # noqa: F401
