"""A gate holds work back, so that a missing dependency shows as a wrong result."""

import time

import honeblas as hb
import numpy as np
import pyopencl as cl
import pytest
from support import check, device, numbers, open_gate


@pytest.fixture(autouse=True)
def compiled():
    hb.matmul(numbers((2, 5, 5)), numbers((5, 5)))
    hb.matmul(numbers((5, 5)), numbers((5, 5)))


def let_early_work_run(*queues):
    for queue in queues:
        queue.flush()
    time.sleep(0.1)


def late(values, queue, gate):
    """An array that gets its values once the gate opens."""
    array, source = device(np.zeros_like(values), queue), device(values, queue)
    array.add_event(cl.enqueue_copy(queue, array.data, source.data, wait_for=[gate]))
    return array


@pytest.mark.parametrize("which", range(4), ids=["a", "b", "out", "bias"])
def test_the_events_of_every_operand_are_awaited(queue, other_queue, gate, which):
    a, b, c, bias = values = [*numbers((3, 5, 5)), numbers(5)]
    arrays = [late(v, other_queue, gate) if i == which else device(v) for i, v in enumerate(values)]
    hb.gemm(*arrays[:3], beta=1, bias=arrays[3], queue=queue)
    let_early_work_run(queue)
    open_gate(gate)
    check(arrays[2], a @ b + c + bias)


def test_wait_for_and_the_event_of_the_result(queue, other_queue, gate):
    a = numbers((5, 5))
    result = hb.matmul(device(a), a, wait_for=[gate] * 40)
    doubled = hb.gemm(result, np.eye(5, dtype=np.float32), alpha=2, queue=other_queue)
    let_early_work_run(queue, other_queue)
    assert result.events[-1].command_execution_status != cl.command_execution_status.COMPLETE
    open_gate(gate)
    assert doubled.queue is other_queue
    check(doubled, 2 * a @ a)


def test_a_write_follows_a_read_on_another_queue(queue, other_queue, gate):
    a = numbers((5, 5))
    x = device(a)
    result = hb.matmul(x, x, queue=other_queue, wait_for=[gate])
    hb.scal(x, alpha=0)
    let_early_work_run(queue)
    open_gate(gate)
    check(result, a @ a)


@pytest.mark.parametrize(
    "seen_as", [lambda x, _: x, lambda x, queue: x.T.with_queue(queue)], ids=["itself", "view"]
)
def test_a_write_on_another_queue_follows_a_read(other_queue, gate, seen_as):
    a = numbers((5, 5))
    x = device(a)
    hb.scal(seen_as(device(a), other_queue), alpha=0).finish()
    result = hb.matmul(x, x, wait_for=[gate])
    hb.scal(seen_as(x, other_queue), alpha=0, queue=other_queue)
    let_early_work_run(other_queue)
    open_gate(gate)
    check(result, a @ a)


def test_a_read_on_its_own_queue_holds_back_no_other_reader(gate):
    x = device(numbers((5, 5)))
    before = x.events.copy()
    hb.matmul(x, x, wait_for=[gate])
    assert x.events == before


def test_a_chain_on_an_out_of_order_queue(unordered_queue, gate):
    a, b = numbers((3, 1, 5, 5)), numbers((2, 5, 5))
    y, x = device(b, unordered_queue), late(a, unordered_queue, gate)
    square = hb.matmul(y, y)
    result = hb.matmul(hb.matmul(x, y), square)
    hb.scal(y, alpha=0)
    let_early_work_run(unordered_queue)
    open_gate(gate)
    check(result, a @ b @ b @ b)


def test_event_lists_stay_short_and_no_call_blocks(other_queue, gate):
    a = numbers((5, 5))
    x, total = device(a), device(np.zeros_like(a), other_queue)
    total.set(np.zeros_like(a), async_=True)
    for _ in range(50):
        hb.gemm(x, x, total, beta=1, queue=other_queue, wait_for=[gate])
    assert len(total.events) <= 2
    assert len(x.events) == 1
    open_gate(gate)
    check(total, 50 * a @ a)
