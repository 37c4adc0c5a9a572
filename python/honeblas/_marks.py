"""Marks that tell a routine how to read an array. None of them touches its elements."""

import operator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from numpy.typing import ArrayLike
from pyopencl.array import Array

from ._errors import bad_choice, refusal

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
    band: Band | None = None  # last, since the others alone decide the kind of a call


UNMARKED = Form()


@dataclass(frozen=True, eq=False, repr=False)
class Marked:
    """An array with marks, as `symmetric`, `banded` and their like return it.

    Attributes:
        array: The array that holds the elements.
    """

    array: Array | ArrayLike
    _form: Form

    @property
    def T(self) -> "Marked":
        """The transpose of the matrix, or of each in a batch."""
        form = self._form
        other: Triangle = "upper" if form.triangle == "lower" else "lower"
        return Marked(self.array, form._replace(transposed=not form.transposed, triangle=other))

    @property
    def H(self) -> "Marked":
        """The conjugate transpose."""
        return conjugated(self.T)

    def __repr__(self) -> str:
        shape = getattr(self.array, "shape", "?")
        return f"<honeblas.Marked: {self._form.structure}, {self._form.storage}, in {shape}>"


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
