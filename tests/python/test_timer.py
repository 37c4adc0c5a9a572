import honeblas as hb
import numpy as np
import pyopencl as cl
import pytest
from support import device, numbers


@pytest.fixture
def profiled(queue):
    return cl.CommandQueue(queue.context, properties=cl.command_queue_properties.PROFILING_ENABLE)


def seconds_of(event):
    return 1e-9 * (event.profile.end - event.profile.start)


def test_the_timer_covers_every_kernel_of_a_call(profiled):
    a = hb.triangular(device(np.eye(6, dtype=np.float32), profiled), "lower")
    b = device(numbers((6, 6)), profiled)
    hb.trsm(a, b)
    before = cl.enqueue_marker(profiled)
    with hb.Timer(profiled) as timer:
        last = hb.trsm(a, b).events[-1]
    assert seconds_of(last) < timer.seconds <= 1e-9 * (last.profile.end - before.profile.start)


def test_the_timer_adds_up_calls_in_any_mode(profiled):
    a = device(numbers((5, 5)), profiled)
    with hb.Timer(profiled) as timer:
        events = [hb.matmul(a, a, math=mode).events[-1] for mode in (None, "tf32")]
        hb.release_memory(profiled)
        events += hb.matmul(a, a).events
    assert timer.seconds == pytest.approx(sum(map(seconds_of, events)))
    with timer:
        pass
    assert timer.seconds == 0


def test_what_the_timer_refuses(queue, profiled):
    with pytest.raises(hb.ArgumentError, match="queue must be made with PROFILING_ENABLE"):
        hb.Timer(queue)
    with hb.Timer(profiled), pytest.raises(hb.ArgumentError, match="queue is already being timed"):
        hb.Timer(profiled).__enter__()
