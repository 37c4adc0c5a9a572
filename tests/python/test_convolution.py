import re

import honeblas as hb
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from support import check, device, numbers

both_places = pytest.mark.parametrize("place", [device, np.copy], ids=["device", "host"])
both_layouts = pytest.mark.parametrize("layout", ["nchw", "nhwc"])

X, W = numbers((2, 4, 7, 6)), numbers((10, 4, 3, 2))


def correlate(x, w, padding=0, stride=1, dilation=1, groups=1):
    """In NCHW."""
    padding, stride, dilation = (np.broadcast_to(v, 2) for v in (padding, stride, dilation))
    x = np.pad(x, [(0, 0)] * (x.ndim - 2) + [(p, p) for p in padding])
    windows = sliding_window_view(x, tuple(dilation * np.subtract(w.shape[2:], 1) + 1), (-2, -1))
    windows = windows[..., :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    pairs = zip(np.split(windows, groups, -5), np.split(w, groups), strict=True)
    return np.concatenate([np.einsum("...cyxij,ocij->...oyx", *pair) for pair in pairs], -3)


def laid_out(array, layout):
    return np.ascontiguousarray(np.moveaxis(array, -3, -1)) if layout == "nhwc" else array


@both_layouts
@pytest.mark.parametrize(
    ("x", "w", "options"),
    [
        ((2, 4, 7, 6), (10, 4, 3, 2), {}),
        ((2, 4, 7, 6), (10, 4, 3, 2), {"padding": (2, 1), "stride": [1, 2], "dilation": (2, 3)}),
        ((2, 4, 7, 6), (10, 2, 3, 3), {"padding": 1, "stride": 2, "groups": 2}),
        ((2, 4, 7, 6), (4, 1, 3, 3), {"padding": 1, "groups": 4}),
        ((4, 3, 2), (10, 4, 3, 2), {}),
        ((2, 3, 1, 7, 6), (1, 1, 1, 1), {}),
        ((0, 4, 7, 6), (10, 4, 3, 2), {}),
    ],
    ids=["plain", "pairs", "groups", "depthwise", "one pixel", "one channel", "empty"],
)
def test_windows(layout, x, w, options):
    x, w = numbers(x), numbers(w)
    result = hb.conv2d(device(laid_out(x, layout)), laid_out(w, layout), layout=layout, **options)
    check(result, laid_out(correlate(x, w, **options), layout))


@both_layouts
@pytest.mark.parametrize("shape", [(2, 10, 5, 5), (10, 1, 1), (1, 5, 1)], ids=str)
def test_the_epilogue(layout, shape):
    bias, addend = numbers(10), numbers(shape)
    x, w, placed = (laid_out(array, layout) for array in (X, W, addend))
    result = hb.conv2d(x, w, layout=layout, bias=bias, addend=placed, activation="relu")
    check(result, laid_out(np.maximum(correlate(X, W) + bias[:, None, None] + addend, 0), layout))


@both_places
def test_any_strides(place):
    x, w = place(laid_out(X, "nhwc")).transpose((0, 3, 1, 2)), place(W)[::-1, :, 1:]
    whole = numbers((2, 10, 8, 8))
    placed = place(whole)
    out = placed[:, :, 1:7, 2:7]
    assert hb.conv2d(x, w, out) is out
    whole[:, :, 1:7, 2:7] = correlate(X, W[::-1, :, 1:])
    check(placed, whole)


def test_the_output_may_be_the_image_and_the_residual():
    w, x = numbers((4, 4, 3, 3)), device(X)
    check(hb.conv2d(x, w, x, padding=1, addend=x), correlate(X, w, padding=1) + X)


def test_types():
    x, w = X.astype(np.float16), W.astype(np.float16)
    check(hb.conv2d(x, w), correlate(X, W).astype(np.float16))
    check(hb.conv2d(x, w, dtype=np.float32), correlate(X, W))


REFUSALS = {
    "x has shape (7, 6), and needs at least 3 axes": {"x": X[0, 0]},
    "w has shape (4, 3, 2), and needs 4 axes": {"w": W[0]},
    "w has shape (10, 3, 3, 2), and must be (out, 4, height, width)": {"w": W[:, :3]},
    "must be (out, height, width, 6)": {"layout": "nhwc"},
    "groups is 3, and must divide the 4 channels": {"groups": 3},
    "groups is 4, and must divide the 10 filters": {"groups": 4, "w": W[:, :1]},
    "groups is 0, and must be a whole number from 1": {"groups": 0},
    "w spans 11 x 6 pixels, and the padded image has only 9 x 8": {"dilation": 5, "padding": 1},
    "padding is 'same', and must be a whole number": {"padding": "same"},
    "padding is [1, -1]": {"padding": [1, -1]},
    "stride is (1, 1, 1)": {"stride": (1, 1, 1)},
    "dilation is 1.5": {"dilation": 1.5},
    "layout is 'chwn', and must be 'nchw' or 'nhwc'": {"layout": "chwn"},
    "bias has shape (5,), which is no value for each channel": {"bias": numbers(5)},
    "addend has shape (4, 5), and cannot be broadcast": {"addend": numbers((4, 5))},
    "out has shape (10, 5, 5), and the result (2, 10, 5, 5)": {"out": numbers((10, 5, 5))},
    "w is marked as a matrix": {"w": hb.symmetric(W, "lower")},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message):
    with pytest.raises(hb.ArgumentError, match=re.escape(message)):
        hb.conv2d(**{"x": X, "w": W, **REFUSALS[message]})
