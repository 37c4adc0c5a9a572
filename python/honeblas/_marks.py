"""Marks that tell a routine how to read an array. None of them touches its elements."""

import functools
import math
import operator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyopencl.array import Array

from ._errors import bad_choice, refusal
from ._formats import FORMATS

Triangle: TypeAlias = Literal["lower", "upper"]
Structure: TypeAlias = Literal["general", "symmetric", "hermitian", "triangular", "unit triangular"]


class Band(NamedTuple):
    """The sizes of a band matrix, before it is transposed."""

    below: int
    above: int
    rows: int | None  # if it is not square


class Form(NamedTuple):
    """All the marks on an array."""

    storage: Literal["dense", "band", "packed"] = "dense"
    transposed: bool = False
    conjugated: bool = False
    structure: Structure = "general"
    triangle: Triangle = "lower"  # after `transposed`
    format: str | None = None  # that of a quantised array's blocks
    band: Band | None = None  # last, since the others alone decide the kind of a call


UNMARKED = Form()

_BYTE = np.dtype(np.uint8)
# The gguf package spells the names in capitals.
_QUANTIZED = {
    spelling: (Form(format=name), block.size)
    for name, block in FORMATS.items()
    for spelling in (name, name.upper())
}


@functools.lru_cache(maxsize=256)
def _transposed(form: Form) -> Form:
    other: Triangle = "upper" if form.triangle == "lower" else "lower"
    return form._replace(transposed=not form.transposed, triangle=other)


@dataclass(eq=False, repr=False, slots=True)  # a frozen one takes three times as long to make
class Marked:
    """An array with marks, as `symmetric`, `quantized` and their like return it.

    Attributes:
        array: The array that holds the elements.
    """

    array: Array | ArrayLike
    _form: Form

    @property
    def T(self) -> "Marked":
        """The transpose of the matrix, or of each in a batch."""
        return Marked(self.array, _transposed(self._form))

    @property
    def H(self) -> "Marked":
        """The conjugate transpose."""
        return conjugated(self.T)

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the elements that the array stands for, however it stores them."""
        array, form = self.array, self._form
        shape = list(array.shape if isinstance(array, Array) else np.shape(array))
        if form.format is not None:
            block = FORMATS[form.format]
            shape[-1] = shape[-1] // block.size * block.length
        elif form.band is not None and len(shape) > 1:
            shape[-2] = shape[-1] if form.band.rows is None else form.band.rows
        elif form.storage == "packed" and shape:
            shape[-1:] = [math.isqrt(2 * shape[-1])] * 2
        if form.transposed:
            shape[-2:] = reversed(shape[-2:])
        return tuple(shape)

    def __repr__(self) -> str:
        form, shape = self._form, getattr(self.array, "shape", "?")
        return f"<honeblas.Marked: {form.structure}, {form.format or form.storage}, in {shape}>"


Operand: TypeAlias = Array | ArrayLike | Marked


def split(operand: Operand) -> tuple[Array | ArrayLike, Form]:
    return (operand.array, operand._form) if isinstance(operand, Marked) else (operand, UNMARKED)


def with_array(operand: Operand | None, array: Array) -> Array | Marked:
    """Another array under the operand's marks."""
    return Marked(array, operand._form) if isinstance(operand, Marked) else array


def _structured(a: Operand, structure: Structure, triangle: Triangle) -> Marked:
    if triangle not in ("lower", "upper"):
        raise bad_choice("triangle", triangle, "lower", "upper")
    array, form = split(a)
    if form.structure != "general":
        raise refusal("a", f"is already marked as {form.structure}")
    return Marked(array, form._replace(structure=structure, triangle=triangle))


def symmetric(a: Operand, triangle: Triangle) -> Marked:
    """Marks `a` as symmetric. Only its "lower" or "upper" triangle is read or written."""
    return _structured(a, "symmetric", triangle)


def hermitian(a: Operand, triangle: Triangle) -> Marked:
    """Marks `a` as Hermitian. Only its "lower" or "upper" triangle is read or written."""
    return _structured(a, "hermitian", triangle)


def triangular(a: Operand, triangle: Triangle, *, unit: bool = False) -> Marked:
    """Marks `a` as zero outside its "lower" or "upper" triangle.

    With `unit`, the diagonal is taken to be one, and is not read.
    """
    return _structured(a, "unit triangular" if unit else "triangular", triangle)


def conjugated(a: Operand) -> Marked:
    """Marks an input, a vector or a matrix, to be read conjugated."""
    array, form = split(a)
    return Marked(array, form._replace(conjugated=not form.conjugated))


def _stored(name: str, array: Array | ArrayLike, form: Form) -> Marked:
    if isinstance(array, Marked):
        raise refusal(name, "must be a plain array: mark its storage first, and then the rest")
    return Marked(array, form)


def _count(name: str, value: int) -> int:
    if not hasattr(value, "__index__") or not 0 <= operator.index(value) < 2**48:
        raise refusal(name, f"is {value!r}, and must be a whole number, 0 or more and under 2^48")
    return operator.index(value)


def banded(ab: Array | ArrayLike, below: int, above: int, *, rows: int | None = None) -> Marked:
    """The band matrix `a` for which `ab[above + i - j, j]` is `a[i, j]`, as in LAPACK and SciPy.

    Args:
        ab: An array of shape (..., below + above + 1, columns).
        below: The number of diagonals below the main one.
        above: The number above it.
        rows: The number of rows, if the matrix is not square.
    """
    bands = _count("below", below), _count("above", above)
    band = Band(*bands, None if rows is None else _count("rows", rows))
    return _stored("ab", ab, Form("band", band=band))


def packed(ap: Array | ArrayLike, *, order: Literal["F", "C"] = "F") -> Marked:
    """A triangle without gaps, to be marked further as symmetric, Hermitian or triangular.

    Args:
        ap: An array of shape (..., n (n + 1) / 2).
        order: "F" if it holds column after column, as in BLAS; "C" if row after row.
    """
    if order not in ("F", "C"):
        raise bad_choice("order", order, "F", "C")
    return _stored("ap", ap, Form("packed", transposed=order == "C"))


def quantized(blocks: Array | NDArray[np.uint8], format: str) -> Marked:
    """Marks bytes as rows of GGUF's blocks, for a product or `copy` to read where they lie.

    Args:
        blocks: A uint8 array of shape (..., rows, bytes), as the `gguf` package gives it.
        format: "q4_0", "q4_1", "q5_0", "q5_1", "q8_0", "q4_k", "q5_k", "q6_k" or "mxfp4".
    """
    try:
        form, size = _QUANTIZED[format]
    except (KeyError, TypeError):
        raise bad_choice("format", format, *FORMATS) from None
    if not isinstance(blocks, (Array, np.ndarray)):
        raise refusal("blocks", f"must be a NumPy or PyOpenCL array, not {type(blocks)}")
    if blocks.dtype != _BYTE or not blocks.shape:
        fault = (
            f"is {blocks.dtype} of shape {blocks.shape}, and must be uint8 with an axis of bytes"
        )
        raise refusal("blocks", fault)
    if blocks.shape[-1] % size:
        fault = (
            f"has rows of {blocks.shape[-1]} bytes, which is no whole number of {format}'s blocks"
        )
        raise refusal("blocks", f"{fault} of {size}", "HONE_INVALID_SIZE")
    return Marked(blocks, form)
