"""Compiling a workload's kernels ahead."""

import os
import subprocess
import sys
from collections.abc import Iterable

import pyopencl as cl

from . import _command, _core
from ._errors import refusal
from ._process import enter, leave
from ._queues import default_queue, station_of


def _as_text(problems: Iterable[str]) -> bytes:
    lines = list(problems) if isinstance(problems, Iterable) else [problems]
    for line in lines:
        if not isinstance(line, str) or "\0" in line:
            raise refusal("workload", f"must be a path or a list of problems, and has {line!r}")
    return "\n".join(line.removesuffix("\n") for line in lines).encode(errors="replace")


def _fill_cache(device: cl.Device, path: str, text: bytes) -> None:
    """Runs `hone prepare`, since some drivers compile only one kernel at a time in a process.

    It only saves time, so what goes wrong is left for the library to meet and to report.
    """
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    command = [_command.program(), "prepare", f"--device={device.name.strip()}", "-w", path]
    try:
        with _command.environment() as environment:
            subprocess.run(
                command,
                input=text,
                stdout=subprocess.DEVNULL,
                stderr=None if on_terminal else subprocess.DEVNULL,
                env=environment,
                check=False,
            )
    except OSError:
        return


def prepare(
    workload: str | os.PathLike[str] | Iterable[str], *, queue: cl.CommandQueue | None = None
) -> None:
    """Compiles the kernels of a workload's problems ahead, on all cores, and keeps them on disk.

    Those calls then compile nothing, in this process or a later one. A terminal shows a progress
    bar meanwhile.

    Args:
        workload: The path of a file that HONE_RECORD wrote, or a list of problems, such as
            `["sgemm 768 1..512+1 768 beta=1"]`.
        queue: The queue that the calls will use. By default it is `default_queue()`.
    """
    if isinstance(workload, str | os.PathLike):
        path, text = os.path.abspath(workload), b""
    else:
        path, text = None, _as_text(workload)
    enter()
    try:
        queue = default_queue() if queue is None else queue
        handle = station_of(queue).handle(None)
        if path is None:
            _fill_cache(queue.device, "-", text)
            _core.prepare(handle, text)
        else:
            if os.path.isfile(path):
                _fill_cache(queue.device, path, text)
            _core.prepare_file(handle, os.fsencode(path))
    finally:
        leave()
