"""An output may share memory with any input, and two results for one place are refused."""

import honeblas as hb
import numpy as np
import pyopencl as cl
import pytest
from numpy.lib.stride_tricks import as_strided
from pyopencl.array import Array
from support import check, device, numbers

both_places = pytest.mark.parametrize("place", [device, np.copy], ids=["device", "host"])


def over_host_memory(array):
    queue = hb.default_queue()
    buffer = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=array)
    return Array(queue, array.shape, array.dtype, data=buffer)


def twice(how, values):
    """Two arrays over the same memory."""
    if how == "host":
        return (values.copy(),) * 2
    if how == "host pointer":
        memory = values.copy()
        return over_host_memory(memory), over_host_memory(memory)
    whole = device(values)
    if how == "buffer":
        return whole, whole
    part = whole.base_data.get_sub_region(0, whole.nbytes)
    return whole, Array(whole.queue, whole.shape, whole.dtype, data=part)


every_alias = pytest.mark.parametrize("how", ["host", "buffer", "sub-buffer", "host pointer"])


@every_alias
def test_a_product_may_replace_its_factors(how):
    a = numbers((2, 40, 40))
    source, out = twice(how, a)
    check(hb.matmul(source, source, out, bias=source[0, 0]), a @ a + a[0, 0])


@every_alias
def test_a_vector_may_be_shifted(how):
    x = numbers(4000)
    source, out = twice(how, x)
    check(hb.axpy(source[:-1], out[1:]), x[1:] + x[:-1])


@every_alias
def test_a_batch_of_several_calls_reads_all_its_inputs_first(how):
    x = numbers((3, 4, 9))
    source, out = twice(how, x)
    check(hb.axpy(source[::-1, :3], out[:, :3]), (x + x[::-1])[:, :3])


@every_alias
def test_a_solve_may_overwrite_its_triangle(how):
    a, b = np.tril(numbers((6, 6)), -1) + np.eye(6, dtype=np.float32), numbers((6, 6))
    source, out = twice(how, a)
    check(hb.trsm(hb.triangular(source, "lower"), device(a @ b), out), b)
    source, out = twice(how, a)
    check(hb.trmm(hb.triangular(source, "lower"), out, out), a @ a)


def test_out_may_overlap_through_part_of_a_buffer(queue):
    a = numbers((96, 64))
    whole = device(a)
    part = whole.base_data.get_sub_region(32 * 64 * 4, 64 * 64 * 4)
    out = Array(queue, (64, 64), np.float32, data=part)
    check(hb.matmul(whole[:64], whole[:64], out=out), a[:64] @ a[:64])


def test_blocks_of_one_array_are_not_copied(monkeypatch):
    a = numbers((14, 14))
    whole = device(a)
    monkeypatch.setattr(hb._memory.Pool, "take", None)
    hb.matmul(whole[:7, :7], whole[7:, :7], out=whole[:7, 7:])
    hb.trmm(hb.triangular(whole[:7, :7], "lower"), whole[7:, :7], out=whole[:7, 7:])
    a[:7, 7:] = np.tril(a[:7, :7]) @ a[7:, :7]
    check(whole, a)


@every_alias
def test_an_array_may_be_swapped_with_itself(how):
    x = numbers((3, 4, 9))
    first, second = twice(how, x)
    hb.swap(first[0, 0], second[0, 0])
    hb.swap(first[:, :3], second[:, :3])
    check(first, x)


@every_alias
@pytest.mark.parametrize("batch", [np.s_[0, 0], np.s_[:, :3]], ids=["one call", "several"])
def test_two_outputs_that_overlap_are_refused(how, batch):
    x = numbers((3, 4, 9))
    first, second = (array[batch] for array in twice(how, x))
    with pytest.raises(hb.ArgumentError) as shifted:
        hb.swap(first[..., 1:], second[..., :-1])
    with pytest.raises(hb.ArgumentError) as same:
        hb.rot(first, second, c=2, s=3)
    assert shifted.value.status == same.value.status == "HONE_OVERLAPPING_OUTPUT"
    check(first, x[batch])


def test_outputs_on_the_host_and_the_device_may_not_overlap():
    x = numbers(9)
    with pytest.raises(hb.ArgumentError, match="y overlaps x"):
        hb.swap(x[1:], over_host_memory(x)[:-1])


@both_places
@pytest.mark.parametrize(
    ("shape", "strides"), [((9,), (0,)), ((2, 9), (4, 4)), ((2, 3, 9), (72, 36, 4))], ids=str
)
def test_an_output_whose_own_elements_overlap_is_refused(place, shape, strides):
    memory = place(numbers(99))
    if isinstance(memory, Array):
        out = Array(memory.queue, shape, np.float32, data=memory.data, strides=strides)
    else:
        out = as_strided(memory, shape, strides)
    with pytest.raises(hb.ArgumentError, match="overlap"):
        hb.scal(out, alpha=2)


def test_an_output_whose_rows_interleave_is_taken():
    memory = np.ones(8, np.float32)
    hb.scal(as_strided(memory, (2, 3), (12, 8)), alpha=2)
    check(memory, np.float32([2, 1, 2, 2, 2, 2, 1, 2]))
