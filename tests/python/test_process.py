import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import honeblas as hb
import pyopencl as cl
import pytest
from support import check, device, numbers, run_python

START = """
import honeblas, numpy, pyopencl.array
a = numpy.ones((5, 5), "f4")
"""


def test_threads_share_queues_and_operands(queue):
    a = numbers((5, 5))
    shared = device(a)

    def work(i):
        own = cl.CommandQueue(queue.context) if i % 2 else queue
        for scale in range(30):
            mode = ("default", "split")[i // 2 % 2]
            product = hb.gemm(shared, a, alpha=scale + i, queue=own, math=mode)
            check(hb.matmul(product, shared, queue=own), (scale + i) * a @ a @ a)
            check(hb.gemm(a, a, alpha=i), i * a @ a)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))


def test_the_gil_is_released():
    """With no forced switches, the other thread runs only if a call lets go of the GIL."""
    x, start, ran = device(numbers((5, 5))), threading.Lock(), []
    out = hb.matmul(x, x)
    start.acquire()
    other = threading.Thread(target=lambda: ran.append(start.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        start.release()
        for _ in range(20_000):
            if not ran:
                hb.matmul(x, x, out)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize("ending", ["", "del x, queue"], ids=["live queue", "dead queue"])
def test_exit_waits_for_pending_work(ending):
    program = f"""
import atexit, threading
atexit.register(lambda: print(event.command_execution_status))
{START}
queue = pyopencl.CommandQueue(honeblas.default_queue().context)
x, gate = pyopencl.array.to_device(queue, a), pyopencl.UserEvent(queue.context)
event = honeblas.matmul(x, x, wait_for=[gate]).events[-1]
timer = threading.Timer(0.3, gate.set_status, [0])
timer.daemon = True
timer.start()
{ending}
"""
    result = run_python("-c", program)
    assert (result.returncode, result.stdout) == (0, "0\n"), result.stderr


def test_exit_beside_busy_daemon_threads():
    program = f"""{START}
import threading
busy = threading.Barrier(4)
def work():
    honeblas.matmul(a, a)
    busy.wait()
    while True:
        honeblas.matmul(a, a)
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
busy.wait()
"""
    result = run_python("-c", program)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_is_refused_only_after_use():
    program = f"""{START}
import multiprocessing
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            print(pool.apply(honeblas.matmul, (a, a))[0, 0], flush=True)
        except honeblas.Error as error:
            print(error)
    honeblas.matmul(a, a)
"""
    result = run_python("-c", program)
    assert result.stdout.startswith("5.0\nOpenCL was in use before"), result.stderr
