import os
import pickle
import re

import honeblas as hb
import numpy as np
import pyopencl as cl
import pytest
from pyopencl.array import Array
from support import check, device, numbers, repeated, run_python


def odd(a, **fields):
    return Array(a.queue, **{"shape": a.shape, "dtype": a.dtype, "data": a.base_data, **fields})


def foreign(a):
    return device(a.get(), cl.CommandQueue(cl.Context([a.queue.device])))


ONES = np.ones((4, 4), np.float32)

# Each call gets a 4 x 4 input and an output, on the device.
REFUSALS = {
    "b is 3 x 4, and must be 4 x 4": lambda a, c: hb.matmul(a, a[:3], c),
    "a has shape (), and needs at least 1 axis": lambda a, c: hb.matmul(2.0, a, c),
    "a has (2,), b has (3,)": lambda a, c: hb.matmul(repeated(a, 2), repeated(a, 3)),
    "out has shape (3, 4), and the result (4, 4)": lambda a, c: hb.matmul(a, a, c[:3]),
    "out has shape (4, 4), and the result (3, 4)": lambda a, c: hb.copy(a[:3], c),
    "must have a batch of shape (2,)": lambda a, c: hb.matmul(repeated(a, 2), a, c),
    "its elements overlap": lambda a, c: hb.matmul(a, a, repeated(c, 2)),
    "elements of out overlap": lambda a, c: hb.matmul(a, a, odd(c, strides=(4, 4))),
    "y overlaps x, and both are outputs": lambda a, c: hb.swap(c[0], c[:, 1]),
    "overlaps x, and both": lambda a, c: hb.swap(ONES[0], ONES[:, 0]),
    "a needs 17 elements, its buffer holds 16": lambda a, c: hb.matmul(odd(a, offset=4), a, c),
    "a whole number of elements into": lambda a, c: hb.matmul(odd(a, offset=2), a, c),
    "whole elements of 4 bytes": lambda a, c: hb.matmul(odd(a, strides=(6, 4)), a, c),
    "a has a size or a stride of 4611686018427387904": lambda a, c: hb.matmul(
        odd(a, strides=(1 << 62, 4)), a, c
    ),
    "x has 65 axes, and may have 64": lambda a, c: hb.nrm2(odd(a, shape=(1,) * 65)),
    "b belongs to another context": lambda a, c: hb.matmul(a, foreign(a), c),
    "a is int64, and must be one of float16": lambda a, c: hb.matmul([[1]], [[2]]),
    "bfloat16 (matmul also takes int8, and gives int32)": lambda a, c: hb.dot([1], [2]),
    "must have this machine's byte order": lambda a, c: hb.matmul(odd(a, dtype=">f4"), a, c),
    "both must be real, or complex": lambda a, c: hb.matmul(a, ONES.astype(np.complex64), c),
    "b must be an array, not None": lambda a, c: hb.matmul(a, None, c),
    "b must be an array of numbers, not <class 'str'>": lambda a, c: hb.matmul(a, "b", c),
    "b cannot become an array": lambda a, c: hb.matmul(a, [[1.0], [1.0, 2.0]], c),
    "must be a NumPy or PyOpenCL array": lambda a, c: hb.matmul(a, a, ONES.tolist()),
    "out is an output, and is read-only": lambda a, c: hb.matmul(
        a, a, np.broadcast_to(ONES, (4, 4))
    ),
    "dtype is float16, and out is float32": lambda a, c: hb.matmul(a, a, c, dtype="f2"),
    "dtype is 'fp16', which NumPy does not know": lambda a, c: hb.matmul(a, a, dtype="fp16"),
    "bias is 3 x 4, and must be 4 x 4": lambda a, c: hb.matmul(a, a, c, bias=a[:3]),
    "bias is 1 x 3, and must be 4 x 1 or 1 x 4": lambda a, c: hb.matmul(a, a, c, bias=a[0, :3]),
    "bias and addend both vary": lambda a, c: hb.matmul(a, a, c, bias=a, addend=a),
    "gate is 3 x 4, and must be 4 x 4": lambda a, c: hb.matmul(a, a, c, gate=a[:3]),
    "row_scale is 4 x 4, and must be 4 x 1": lambda a, c: hb.matmul(a, a, c, row_scale=a),
    "col_scale is 4 x 1, and must be 1 x 1": lambda a, c: hb.matmul(a, a, c, col_scale=a[:, :1]),
    "addend is empty": lambda a, c: hb.matmul(a, a, c, bias=a, addend=[]),
    "bias is empty, and the result is 4 x 4": lambda a, c: hb.matmul(a, a, c, bias=[]),
    "None, 'relu', 'gelu', 'silu' or 'gelu_tanh'": lambda a, c: hb.matmul(
        a, a, c, activation="tanh"
    ),
    "math is 'fast', and must be": lambda a, c: hb.matmul(a, a, c, math="fast"),
    "alpha is complex, and the operands are real": lambda a, c: hb.gemm(a, a, c, alpha=1j),
    "alpha must be a number, not <class 'str'>": lambda a, c: hb.gemm(a, a, c, alpha="2"),
    "beta must be a number": lambda a, c: hb.gemm(ONES, ONES, ONES.copy(), beta=a),
    "must be 0 if there is no out": lambda a, c: hb.gemm(a, a, beta=1),
    "c must be a real number": lambda a, c: hb.rot(c[0], c[1], c=1j, s=0),
    "queue must be given": lambda a, c: hb.nrm2(a.with_queue(None)),
    "queue must be a pyopencl.CommandQueue": lambda a, c: hb.matmul(a, a, c, queue=a.context),
    "wait_for must be a list of PyOpenCL events": lambda a, c: hb.matmul(a, a, c, wait_for=[a]),
    'as by triangular(a, "lower")': lambda a, c: hb.trsm(a, a, c),
    "a must be marked as triangular": lambda a, c: hb.trmv(hb.symmetric(a, "lower"), a[0], c[0]),
    "b is 3 x 2, and must be 4 x 2": lambda a, c: hb.trsm(hb.triangular(a, "lower"), a[:3, :2]),
    "side is 'L'": lambda a, c: hb.trsm(hb.triangular(a, "lower"), a, c, side="L"),
    "c must be marked as symmetric or Hermitian": lambda a, c: hb.syrk(a, c),
    "triangle is True": lambda a, c: hb.symmetric(a, True),
    "already marked as symmetric": lambda a, c: hb.hermitian(hb.symmetric(a, "lower"), "lower"),
    "x is marked as a matrix": lambda a, c: hb.gemv(a, hb.symmetric(a, "lower")),
    "its bands need 3 rows": lambda a, c: hb.gemv(hb.banded(a, 1, 1), a[0]),
    "below is -1": lambda a, c: hb.banded(a, -1, 1),
    "a must have dense storage here": lambda a, c: hb.matmul(hb.banded(a, 1, 2), a, c),
    "4 elements make no triangle": lambda a, c: hb.copy(hb.symmetric(hb.packed(a), "lower")),
    "a is packed, so it must be structured": lambda a, c: hb.copy(hb.packed(a[0, :3])),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause_and_touches_nothing(message):
    before = numbers((4, 4))
    out = device(before)
    with pytest.raises(hb.ArgumentError, match=re.escape(message)):
        REFUSALS[message](device(ONES), out)
    check(out, before)


def test_an_error_keeps_its_details_between_processes():
    with pytest.raises(ValueError, match="must be 4 x 4") as caught:
        hb.matmul(ONES, ONES[:3])
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, hb.Error)
    assert (error.status, error.argument, error.opencl_code) == ("HONE_INVALID_SIZE", "b", 0)


def test_an_array_over_anything_else_is_refused(queue):
    with pytest.raises(hb.ArgumentError, match="x must lie in an OpenCL buffer, in SVM or in USM"):
        hb.nrm2(Array(queue, 4, np.float32, data=bytearray(16)))


def test_a_result_that_is_too_large():
    column = odd(device(ONES), shape=(1 << 22, 1), strides=(0, 0))
    with pytest.raises(MemoryError, match=r"cannot allocate \d+ bytes .* it has \d+") as caught:
        hb.matmul(column, column.T)
    assert isinstance(caught.value, hb.OutOfMemoryError)


def test_a_missing_classic_name_gets_a_hint():
    with pytest.raises(AttributeError, match=re.escape("write gemv(symmetric(a")):
        _ = hb.symv
    with pytest.raises(AttributeError, match="write gemm, for arrays of any type"):
        _ = hb.sgemm
    for classic, name in {"isamax": "iamax", "dznrm2": "nrm2", "csscal": "scal"}.items():
        with pytest.raises(AttributeError, match=f"write {name}, for arrays of any type"):
            getattr(hb, classic)


@pytest.mark.parametrize("variable", ["HONE_DEVICE", "HONE_MATH"])
def test_a_bad_variable_is_named(variable):
    program = "import honeblas; honeblas.matmul([1.0], [2.0])"
    result = run_python("-c", program, env={**os.environ, variable: "nonesuch"})
    assert result.returncode == 1
    assert re.search(r"\nhoneblas\.\w*Error: .*nonesuch", result.stderr)
