"""Runs an unchanged pyclblast on Hone's libclblast.so.1, and compares with NumPy.

pip install pyclblast pyopencl pytest
LD_LIBRARY_PATH=build/lib/hone pytest tests/clblast/pyclblast_check.py
"""

from pathlib import Path

import numpy as np
import pyclblast
import pyopencl as cl
import pytest
from numpy.typing import NDArray
from pyopencl.array import Array, to_device

M, N, K = 19, 12, 33
TYPES = ["float16", "float32", "float64", "complex64", "complex128"]
every_type = pytest.mark.parametrize("dtype", TYPES)
RANDOM = np.random.default_rng(1)


@pytest.fixture(scope="module")
def queue() -> cl.CommandQueue:
    return cl.CommandQueue(cl.create_some_context(interactive=False))


def operand(queue: cl.CommandQueue, dtype: str, *shape: int) -> tuple[NDArray, Array]:
    """Small whole numbers, whose sums are exact in every type."""
    values = RANDOM.integers(-3, 4, shape)
    if dtype.startswith("complex"):
        values = values + 1j * RANDOM.integers(-3, 4, shape)
    return values, to_device(queue, values.astype(dtype))


def assert_holds(done: cl.Event, array: Array, expected: NDArray) -> None:
    done.wait()
    np.testing.assert_array_equal(array.get(), expected)


def test_the_library_is_hone() -> None:
    lines = Path("/proc/self/maps").read_text().splitlines()
    loaded = {Path(line.split()[-1]) for line in lines if "libclblast" in line}
    assert [path.parent.name for path in loaded] == ["hone"]


@every_type
def test_axpy(queue: cl.CommandQueue, dtype: str) -> None:
    (x, on_x), (y, on_y) = operand(queue, dtype, K), operand(queue, dtype, K)
    assert_holds(pyclblast.axpy(queue, K, on_x, on_y, alpha=2), on_y, 2 * x + y)


@every_type
def test_dot(queue: cl.CommandQueue, dtype: str) -> None:
    (x, on_x), (y, on_y) = operand(queue, dtype, K), operand(queue, dtype, K)
    _, result = operand(queue, dtype, 1, 1)
    dot = pyclblast.dotc if dtype.startswith("complex") else pyclblast.dot
    assert_holds(dot(queue, K, on_x, on_y, result), result, np.vdot(x, y))


def test_amax(queue: cl.CommandQueue) -> None:
    x, on_x = operand(queue, "float32", K)
    index = to_device(queue, np.zeros((1, 1), "uint32"))
    assert_holds(pyclblast.amax(queue, K, on_x, index), index, np.argmax(abs(x)))


@every_type
def test_gemv(queue: cl.CommandQueue, dtype: str) -> None:
    a, on_a = operand(queue, dtype, M, N)
    (x, on_x), (y, on_y) = operand(queue, dtype, N), operand(queue, dtype, M)
    done = pyclblast.gemv(queue, M, N, on_a, on_x, on_y, a_ld=N, alpha=2, beta=3)
    assert_holds(done, on_y, 2 * a @ x + 3 * y)


@every_type
def test_gemm(queue: cl.CommandQueue, dtype: str) -> None:
    (a, on_a), (b, on_b) = operand(queue, dtype, M, K), operand(queue, dtype, N, K)
    c, on_c = operand(queue, dtype, M, N)
    done = pyclblast.gemm(queue, M, N, K, on_a, on_b, on_c, K, K, N, alpha=2, beta=3, b_transp=True)
    assert_holds(done, on_c, 2 * a @ b.T + 3 * c)


def test_trsm(queue: cl.CommandQueue) -> None:
    (a, on_a), (x, _) = operand(queue, "float64", M, M), operand(queue, "float64", M, N)
    b = to_device(queue, (np.triu(a, 1) + np.eye(M)) @ x)
    assert_holds(pyclblast.trsm(queue, M, N, on_a, b, M, N, unit_diagonal=True), b, x)


def test_batches(queue: cl.CommandQueue) -> None:
    a, on_a = operand(queue, "float32", 2 * M, K)
    (b, on_b), (_, on_c) = (operand(queue, "float32", rows, N) for rows in (K, 2 * M))
    operands = (on_a, on_b, on_c)
    done = pyclblast.gemmStridedBatched(queue, M, N, K, 2, *operands, K, N, N, M * K, 0, M * N)
    assert_holds(done, on_c, a @ b)
    offsets = ([0, M * K], [0, 0], [0, M * N])
    done = pyclblast.gemmBatched(queue, M, N, K, *operands, [2, 2], [1, 1], K, N, N, *offsets)
    assert_holds(done, on_c, 3 * a @ b)


def test_an_override_changes_no_result(queue: cl.CommandQueue) -> None:
    pyclblast.override_parameters(queue.device, "Xdot", 32, {"WGS1": 3, "WGS2": 3})
    test_dot(queue, "float32")


def test_an_error_has_clblasts_name(queue: cl.CommandQueue) -> None:
    _, x = operand(queue, "float32", K)
    with pytest.raises(RuntimeError, match="CLBlastInsufficientMemoryX"):
        pyclblast.scal(queue, K + 1, x)
