"""Turns an array's shape, strides and marks into one of the library's views."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from ._dtypes import DType
from ._errors import refusal
from ._marks import Form

# The values of hone.h.
_STRUCTURES = {"general": 0, "symmetric": 1, "hermitian": 2, "triangular": 3, "unit triangular": 4}
_TRIANGLES = {"upper": 121, "lower": 122}
_STORAGES = {"dense": 0, "band": 1, "packed": 2}


class Layout(NamedTuple):
    """All of an operand but where it lies. Strides are in bytes."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: DType
    form: Form

    def span(self) -> tuple[int, int]:
        """The bytes that hold the array, counted from its first element."""
        if 0 in self.shape:
            return 0, 0
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        begin = sum(min(reach, 0) for reach in reaches)
        return begin, sum(max(reach, 0) for reach in reaches) + self.dtype.itemsize


def dense_layout(shape: tuple[int, ...], dtype: DType) -> Layout:
    """That of a new array, in C's order."""
    sizes = [max(n, 1) for n in shape]
    strides = tuple(math.prod(sizes[i + 1 :]) * dtype.itemsize for i in range(len(shape)))
    return Layout(shape, strides, dtype, Form())


class Axis(NamedTuple):
    size: int
    stride: int  # in elements


class Description(NamedTuple):
    """A view as core/plans.c reads it."""

    name: str
    written: bool
    span: tuple[int, int]
    type: int
    structure: int
    triangle: int
    storage: int
    conjugated: bool
    sizes: tuple[int, int, int]  # batch, rows, columns
    strides: tuple[int, int, int]
    bands: tuple[int, int]


@dataclass(frozen=True)
class View:
    """A hone_view whose batch has any number of axes."""

    name: str
    layout: Layout
    batch: tuple[Axis, ...]
    rows: Axis
    cols: Axis
    upper: bool
    bands: tuple[int, int] = (0, 0)
    offset: int = 0

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return tuple(axis.size for axis in self.batch)

    def transposed(self) -> "View":
        below, above = self.bands
        return replace(
            self, rows=self.cols, cols=self.rows, upper=not self.upper, bands=(above, below)
        )

    def describe(self, written: bool, library_type: int, batch: Axis) -> Description:
        form = self.layout.form
        return Description(
            self.name,
            written,
            self.layout.span(),
            library_type,
            _STRUCTURES[form.structure],
            _TRIANGLES["upper" if self.upper else "lower"],
            _STORAGES[form.storage],
            form.conjugated,
            (batch.size, self.rows.size, self.cols.size),
            (batch.stride, self.rows.stride, self.cols.stride),
            self.bands,
        )


def _axes(name: str, layout: Layout, needed: int) -> list[Axis]:
    shape, strides, dtype, _ = layout
    if len(shape) < needed:
        fault = f"has shape {shape}, and needs at least {needed} {'axes' if needed > 1 else 'axis'}"
        raise refusal(name, fault, "HONE_INVALID_SIZE")
    if any(n > 1 and stride % dtype.itemsize for n, stride in zip(shape, strides, strict=True)):
        fault = f"has strides {strides}, which must be whole elements of {dtype.itemsize} bytes"
        raise refusal(name, fault, "HONE_INVALID_STRIDE")
    return [Axis(n, stride // dtype.itemsize) for n, stride in zip(shape, strides, strict=True)]


def _dense(name: str, layout: Layout, has_rows: bool, has_cols: bool) -> View:
    axes = _axes(name, layout, has_rows + has_cols)
    cols = axes.pop() if has_cols else Axis(1, 0)
    rows = axes.pop() if has_rows else Axis(1, 0)
    # A stride that is never taken may be anything, so it gets the value that kernels like best.
    if rows.size == 1:
        rows = Axis(1, cols.size * abs(cols.stride) if cols.size > 1 else 1)
    if cols.size == 1:
        cols = Axis(1, rows.size * abs(rows.stride))
    return View(name, layout, tuple(axes), rows, cols, upper=False)


def _band(name: str, layout: Layout) -> View:
    *batch, diagonals, cols = _axes(name, layout, 2)
    below, above = bands = layout.form.bands
    if diagonals.size != below + above + 1:
        fault = f"has shape {layout.shape}, and its bands need {below + above + 1} rows"
        raise refusal(name, fault, "HONE_INVALID_SIZE")
    rows = Axis(cols.size if layout.form.rows is None else layout.form.rows, diagonals.stride)
    skewed = Axis(cols.size, cols.stride - diagonals.stride)
    return View(name, layout, tuple(batch), rows, skewed, False, bands, above * diagonals.stride)


def _packed(name: str, layout: Layout) -> View:
    *batch, elements = _axes(name, layout, 1)
    n = math.isqrt(2 * elements.size)
    if n * (n + 1) != 2 * elements.size:
        fault = f"is packed, and {elements.size} elements make no triangle"
        raise refusal(name, fault, "HONE_INVALID_SIZE")
    if n > 1 and elements.stride != 1:
        raise refusal(name, "is packed, so it must have no gaps", "HONE_INVALID_STRIDE")
    return View(name, layout, tuple(batch), Axis(n, 1), Axis(n, 0), upper=False)


def is_matrix(form: Form) -> bool:
    """Whether the marks make sense on matrices only."""
    return form.storage != "dense" or form.structure != "general" or form.transposed


def make_view(name: str, layout: Layout, has_rows: bool, has_cols: bool) -> View:
    """The view of an operand that has an axis for its rows, for its columns, both or neither."""
    form = layout.form
    if is_matrix(form) and not (has_rows and has_cols):
        raise refusal(name, "is marked as a matrix, and must be none here")
    if form.storage == "dense":
        view = _dense(name, layout, has_rows, has_cols)
    else:
        view = _band(name, layout) if form.storage == "band" else _packed(name, layout)
    return replace(view.transposed() if form.transposed else view, upper=form.triangle == "upper")
