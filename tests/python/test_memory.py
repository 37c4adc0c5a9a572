import gc
import time
import weakref

import honeblas as hb
import numpy as np
import pyopencl as cl
import pyopencl.tools
import pytest
from pyopencl.array import to_device
from support import check, device, numbers, open_gate


@pytest.fixture
def allocations(monkeypatch):
    sizes, allocate = [], hb._memory.allocate
    monkeypatch.setattr(hb._memory, "allocate", lambda c, n: sizes.append(n) or allocate(c, n))
    return sizes


def test_a_loop_stops_allocating(other_queue, allocations):
    a = numbers((5, 5))
    x = device(a, other_queue)
    for _ in range(20):
        result = hb.matmul(hb.matmul(x, x), x)
    assert len(allocations) == 3
    check(result, a @ a @ a)
    hb.release_memory(other_queue)
    check(hb.matmul(x, x), a @ a)
    assert len(allocations) == 4


def test_a_growing_result_seldom_allocates(other_queue, allocations):
    a, b = numbers((256, 4)), numbers((4, 4))
    x, w = device(a, other_queue), device(b, other_queue)
    for rows in range(129, 257):
        hb.matmul(x[:rows], w)
    assert len(allocations) == 8
    check(hb.matmul(x[:250], w), a[:250] @ b)


def test_the_pool_is_bounded(other_queue, allocations):
    x = device(numbers((5, 5)), other_queue)
    for _ in range(2):
        results = [hb.matmul(x, x) for _ in range(20)]
        del results
    assert len(allocations) == 20 + 4
    inputs = [device(numbers((64 << i // 4, 4 + i % 4)), other_queue) for i in range(17)]
    for x in inputs + inputs[::-1]:
        hb.copy(x)
    assert len(allocations) == 20 + 4 + 17 + 1, "only the stalest size must have gone"


def test_the_pool_is_bounded_in_bytes(other_queue, allocations, monkeypatch):
    share = other_queue.device.global_mem_size // 1000
    monkeypatch.setattr(hb._memory, "_SHARE_OF_DEVICE", share)
    x = device(numbers((10, 10)).astype(np.float32), other_queue)
    for _ in range(2):
        results = [hb.matmul(x, x) for _ in range(5)]
        del results
    assert len(allocations) == 5 + 3


def test_a_result_that_its_queue_holds_dies_with_it(queue):
    own = cl.CommandQueue(queue.context)
    own.result = hb.copy(device(numbers((5, 5)), own))
    own.finish()
    station = weakref.ref(own._honeblas)
    del own
    gc.collect()
    assert station() is None


def test_a_view_keeps_its_memory():
    a = numbers((5, 5))
    view = hb.matmul(device(a), a).T
    hb.matmul(device(0 * a), a).finish()
    check(view, (a @ a).T)


@pytest.mark.parametrize("reader", ["pyopencl", "honeblas"])
def test_a_buffer_that_another_queue_has_yet_to_read_is_not_reused(
    queue, other_queue, gate, reader
):
    a = numbers((5, 5))
    x, zero, kept = device(a), device(0 * a), device(0 * a, other_queue)
    result = hb.matmul(x, x)
    result.finish()
    if reader == "pyopencl":
        cl.enqueue_copy(other_queue, kept.data, result.data, wait_for=[gate])
    else:
        hb.copy(result, kept, queue=other_queue, wait_for=[gate])
    del result
    hb.matmul(zero, zero).finish()
    open_gate(gate)
    check(kept, a @ a)


def test_the_allocator_of_an_operand_is_used(queue):
    a, pool = numbers((5, 5)), cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    x = to_device(queue, a, allocator=pool)
    result = hb.matmul(x, x)
    assert (result.allocator, pool.active_blocks) == (pool, 2)
    check(result, a @ a)
    check(hb.matmul(x, x, out=x), a @ a)
    assert pool.held_blocks == 0, "the hidden copy must not come from the pool"


def test_nothing_outlives_its_queue(queue):
    context = cl.Context([queue.device])
    alone = context.reference_count
    gc.disable()
    try:
        x = device(numbers((5, 5)), cl.CommandQueue(context))
        hb.matmul(hb.matmul(x, x), np.eye(5, dtype=np.float32), math="tf32").finish()
        assert context.reference_count > alone
        del x
        deadline = time.monotonic() + 30  # a driver releases its commands on its own threads
        while context.reference_count > alone and time.monotonic() < deadline:
            time.sleep(0.01)
        assert context.reference_count == alone
    finally:
        gc.enable()


def test_a_size_beyond_64_bits_is_out_of_memory(queue):
    with pytest.raises(hb.OutOfMemoryError):
        hb._queues.station_of(queue).pool.take(1 << 70)
