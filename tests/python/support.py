"""Operands hold small whole numbers, so that every product is exact in every type."""

import subprocess
import sys

import honeblas
import numpy as np
import pyopencl as cl
from numpy.lib.stride_tricks import as_strided
from pyopencl.array import Array, to_device

_random = np.random.default_rng(1)


def numbers(shape, dtype=np.float32):
    values = _random.integers(-3, 4, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * _random.integers(-3, 4, shape)
    return np.asarray(values).astype(dtype)


def device(array, queue=None):
    return to_device(queue or honeblas.default_queue(), array)


def host(array):
    """The values of any array. Array.get refuses those with gaps."""
    if not isinstance(array, Array):
        return array
    if array.size == 0:
        return np.empty(array.shape, array.dtype)
    memory = np.empty(array.base_data.size, np.uint8)
    cl.enqueue_copy(array.queue, memory, array.base_data, wait_for=array.events)
    return np.ndarray(array.shape, array.dtype, memory, array.offset, array.strides)


def repeated(array, count):
    """A batch with a stride of zero."""
    shape, strides = (count, *array.shape), (0, *array.strides)
    if isinstance(array, Array):
        return Array(array.queue, shape, array.dtype, data=array.base_data, strides=strides)
    return as_strided(array, shape, strides)


def check(result, expected):
    result = host(result)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(result.astype(complex), expected.astype(complex))


def open_gate(gate):
    gate.set_status(cl.command_execution_status.COMPLETE)


def run_python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, check=False, **options
    )
