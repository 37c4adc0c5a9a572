"""Convolution of images. The axes before an image's three are a batch."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from numpy.typing import DTypeLike

from . import _routines
from ._calls import call
from ._epilogues import Activation, fuse
from ._errors import ArgumentError, bad_choice, refusal
from ._marks import Operand
from ._parameters import Output, Queue, WaitList
from ._queues import Math

ImageLayout: TypeAlias = Literal["nchw", "nhwc"]
Pair: TypeAlias = int | Sequence[int]

_MOST = 2**28  # the library's limit


def _is_count(value: Any, least: int) -> bool:
    try:
        return least <= operator.index(value) <= _MOST
    except TypeError:
        return False


def _pair(name: str, value: Any, least: int) -> tuple[int, int]:
    pair = value if isinstance(value, (tuple, list)) else (value, value)
    if len(pair) != 2 or not all(_is_count(count, least) for count in pair):
        fault = f"is {value!r}, and must be a whole number from {least} to 2^28, or a pair of them"
        raise refusal(name, fault)
    return int(pair[0]), int(pair[1])


@functools.lru_cache(maxsize=256, typed=True)
def _routine(
    padding: Any, stride: Any, dilation: Any, groups: Any, layout: Any
) -> _routines.Routine:
    if layout not in ("nchw", "nhwc"):
        raise bad_choice("layout", layout, "nchw", "nhwc")
    if not _is_count(groups, 1):
        raise refusal("groups", f"is {groups!r}, and must be a whole number from 1 to 2^28")
    pairs = _pair("padding", padding, 0), _pair("stride", stride, 1), _pair("dilation", dilation, 1)
    return _for_window(_routines.Window(*pairs, int(groups), layout == "nhwc"))


@functools.lru_cache(maxsize=256)
def _for_window(window: _routines.Window) -> _routines.Routine:
    return replace(_routines.CONVGEMM, window=window)


def conv2d(
    x: Operand,
    w: Operand,
    out: Output | None = None,
    *,
    padding: Pair = 0,
    stride: Pair = 1,
    dilation: Pair = 1,
    groups: int = 1,
    layout: ImageLayout = "nchw",
    bias: Operand | None = None,
    addend: Operand | None = None,
    activation: Activation | None = None,
    dtype: DTypeLike | None = None,
    math: Math | None = None,
    queue: Queue = None,
    wait_for: WaitList = None,
) -> Any:
    """Returns `activation(x correlated with w + bias + addend)`, as PyTorch's `conv2d` has it.

    Args:
        x: Images of shape (..., channels, height, width); with "nhwc", the channels come last.
        w: Filters of shape (out, channels / groups, height, width); with "nhwc", likewise.
        out: Where the result goes, in the layout of `x`.
        padding: The zeros on each side of an image: one number, or a pair for height and width.
        stride: The step from one window to the next, likewise.
        dilation: The step from one of a filter's taps to the next, likewise.
        groups: The channels and the filters are cut into so many convolutions of their own.
        layout: "nchw" or "nhwc".
        bias: A value for each filter, or a scalar.
        addend: Broadcast to the result, such as a residual.

    The rest is as in `matmul`.
    """
    try:
        routine = _routine(padding, stride, dilation, groups, layout)
    except ArgumentError:
        raise
    except TypeError:  # a list is no key of a cache
        routine = _routine.__wrapped__(padding, stride, dilation, groups, layout)
    operands = [x, w, out]
    if not (bias is None and addend is None and activation is None):
        routine = fuse(routine, operands, activation, bias, addend)
    return call(routine, operands, queue, wait_for, 1, 0, dtype, math)
