"""Times honeblas.matmul beside hone_gemm called from C, on the same queue and buffers.

It needs honeblas, a C compiler, and a libhone built from the same source:

    python benchmarks/python_overhead.py build/lib

With --new-shapes it needs only honeblas, and times calls whose shapes it has never seen.
"""

import argparse
import ctypes
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import honeblas
import numpy as np
import pyopencl as cl
from pyopencl.array import Array, empty_like, to_device, zeros

HONE_TYPES = {"float32": 2, "float16": 1}
SECONDS_A_SAMPLE = 0.02
SHAPES_A_SAMPLE = 32
HEADS, HEAD_SIZE, SHORTEST_CONTEXT = 12, 64, 64

Call = Callable[[], object]
Timer = Callable[[int, bool], float]  # the seconds for so many calls, with or without finishes


def load_c_side(library_folder: Path) -> ctypes.CDLL:
    source = Path(__file__).resolve().with_suffix(".c")
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "timer.so")
        compiler = shlex.split(os.environ.get("CC", "cc"))
        flags = ["-O2", "-shared", "-fPIC", f"-I{source.parent.parent / 'include'}"]
        links = [f"-L{library_folder}", f"-Wl,-rpath,{library_folder}", "-lhone", "-lOpenCL"]
        subprocess.run([*compiler, *flags, source, "-o", module, *links], check=True)
        c_side = ctypes.CDLL(str(module))
    c_side.time_gemm.restype = ctypes.c_double
    c_side.hone_error_message.restype = ctypes.c_char_p
    return c_side


def time_c(
    c_side: ctypes.CDLL,
    handle: ctypes.c_void_p,
    arrays: list[Array],
    with_event: bool,
    calls: int,
    finish_each: bool,
) -> float:
    addresses = (a.base_data.int_ptr for a in arrays if isinstance(a.base_data, cl.Buffer))
    buffers = (ctypes.c_void_p * 3)(*addresses)
    code, n = HONE_TYPES[arrays[0].dtype.name], len(arrays[0])
    seconds: float = c_side.time_gemm(handle, buffers, code, n, calls, finish_each, with_event)
    if seconds < 0:
        sys.exit(c_side.hone_error_message().decode())
    return seconds


def time_python(
    queue: cl.CommandQueue, a: Array, b: Array, out: Array | None, calls: int, finish_each: bool
) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        _result = honeblas.matmul(a, b, out=out)
        if finish_each:
            queue.finish()
    queue.finish()
    return time.perf_counter() - start


def medians(timers: list[Timer], finish_each: bool, rounds: int) -> list[float]:
    """Seconds a call. The timers take turns, so that a drifting clock rate touches all alike."""
    for timer in timers:
        timer(2, finish_each)
    calls = max(1, round(SECONDS_A_SAMPLE / timers[0](1, finish_each)))
    samples: list[list[float]] = [[] for _ in timers]
    for turn in range(rounds):
        for step in range(len(timers)):
            i = (turn + step) % len(timers)
            samples[i].append(timers[i](calls, finish_each) / calls)
    return [statistics.median(sample) for sample in samples]


def growing_calls(queue: cl.CommandQueue, longest: int) -> dict[str, Callable[[int], Call]]:
    """For each kind of call, what makes one for a context of n tokens, as a decoder would."""
    keys, query = (zeros(queue, (HEADS, n, HEAD_SIZE), np.float32) for n in (longest, 1))
    scores = zeros(queue, (HEADS, 1, longest), np.float32)
    x, y, w = (zeros(queue, (n, HEAD_SIZE), np.float32) for n in (longest, longest, HEAD_SIZE))
    u, v, bias = (zeros(queue, n, np.float32) for n in (longest, longest, HEAD_SIZE))
    triangle = honeblas.triangular(w, "lower", unit=True)
    return {
        "matmul": lambda n: partial(honeblas.matmul, x[:n], w),
        "matmul, out=": lambda n: partial(honeblas.matmul, x[:n], w.T, y[:n]),
        "gemm, bias and GELU": lambda n: partial(
            honeblas.gemm, x[:n], w, bias=bias, activation="gelu"
        ),
        "matmul, batch of keys": lambda n: partial(
            honeblas.matmul, query, keys[:, :n].transpose((0, 2, 1))
        ),
        "matmul, batch, out=": lambda n: partial(
            honeblas.matmul, scores[:, :, :n], keys[:, :n], query
        ),
        "gemv": lambda n: partial(honeblas.gemv, x[:n], bias),
        "trsm": lambda n: partial(honeblas.trsm, triangle, x[:n], side="right"),
        "axpy": lambda n: partial(honeblas.axpy, u[:n], v[:n]),
    }


def time_calls(queue: cl.CommandQueue, calls: list[Call]) -> float:
    """The host's seconds a call, without the wait for the device."""
    start = time.perf_counter()
    for call in calls:
        call()
    seconds = time.perf_counter() - start
    queue.finish()
    return seconds / len(calls)


def compare_shapes(queue: cl.CommandQueue, rounds: int) -> None:
    print(f"{queue.device.name}: the host's microseconds a call, in the fastest round")
    print(f"{'call':24}{'repeated':>10}{'new shape':>11}")
    longest = SHORTEST_CONTEXT + rounds * SHAPES_A_SAMPLE
    for name, make in growing_calls(queue, longest).items():
        repeated, new = [], []
        for first in range(SHORTEST_CONTEXT, longest, SHAPES_A_SAMPLE):
            calls = [make(first + i) for i in range(SHAPES_A_SAMPLE)]
            new.append(time_calls(queue, calls))
            repeated.append(time_calls(queue, calls[-1:] * SHAPES_A_SAMPLE))
        print(f"{name:24}{1e6 * min(repeated):10.1f}{1e6 * min(new):11.1f}", flush=True)


def compare_with_c(queue: cl.CommandQueue, options: argparse.Namespace) -> None:
    c_side, handle = load_c_side(options.library_folder.resolve()), ctypes.c_void_p()
    if c_side.hone_create(ctypes.c_void_p(queue.int_ptr), ctypes.byref(handle)):
        sys.exit(c_side.hone_error_message().decode())

    print(f"{queue.device.name}: microseconds a call, and the ratio to C")
    titles = "".join(f"{t:>18}" for t in ("C", "C with an event", "matmul, out=", "matmul"))
    print(f"{'type':8}{'n':>6}  {'finish':10}{titles}")
    random = np.random.default_rng(0)
    for n in options.sizes:
        for dtype in options.types:
            a, b = (to_device(queue, random.uniform(-1, 1, (n, n)).astype(dtype)) for _ in "ab")
            c = empty_like(a)
            timers: list[Timer] = [
                *(partial(time_c, c_side, handle, [a, b, c], event) for event in (False, True)),
                *(partial(time_python, queue, a, b, out) for out in (c, None)),
            ]
            timers[0](1, True)
            if not np.array_equal(c.get(), honeblas.matmul(a, b).get()):
                sys.exit(f"C and Python give different products in {dtype}")
            for finish, each in (("at the end", False), ("each call", True)):
                times = medians(timers, each, options.rounds)
                cells = "".join(f"{1e6 * t:12.1f} {t / times[0]:5.3f}" for t in times)
                print(f"{dtype:8}{n:6}  {finish:10}{cells}", flush=True)
    c_side.hone_destroy(handle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("library_folder", type=Path, nargs="?", help="the folder that holds libhone")
    what.add_argument("--new-shapes", action="store_true", help="time new and repeated shapes")
    parser.add_argument("--sizes", type=int, nargs="+", default=[4096], metavar="N")
    parser.add_argument("--types", nargs="+", default=list(HONE_TYPES), choices=HONE_TYPES)
    parser.add_argument("--rounds", type=int, default=24, help="samples of each timing")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if options.new_shapes:
        compare_shapes(honeblas.default_queue(), options.rounds)
    else:
        compare_with_c(honeblas.default_queue(), options)


if __name__ == "__main__":
    main()
