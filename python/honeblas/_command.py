"""Starts the `hone` program that lies inside the package."""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyopencl

from . import _core

_LOADER = "libOpenCL.so.1"
_NO_DEVICE = 3  # the program's own exit code for that


def _has_system_loader() -> bool:
    try:
        ctypes.CDLL(_LOADER)
    except OSError:
        return False
    return True


def _run_as_child(command: list[str], variables: dict[str, str] | None) -> int:
    with subprocess.Popen(command, env=variables) as child:
        # The program takes two signals in quick succession, one from the terminal, for one.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, lambda received, _: child.send_signal(received))
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def program() -> str:
    name = "hone.exe" if sys.platform == "win32" else "hone"
    return str(Path(_core.__file__).with_name("bin") / name)


@contextmanager
def environment() -> Iterator[dict[str, str] | None]:
    """The program's variables, or None if this process's serve.

    Where the system has no loader, they lend it the one in PyOpenCL's wheel, under the name that it
    asks for. FileNotFoundError if there is none at all.
    """
    if sys.platform != "linux" or _has_system_loader():
        yield None
        return
    package = Path(pyopencl.__file__).parent
    found = [*package.glob(".libs/libOpenCL*"), *package.parent.glob("pyopencl.libs/libOpenCL*")]
    if not found:
        raise FileNotFoundError(f"{_LOADER} is missing: install ocl-icd-libopencl1 or ocl-icd")
    with tempfile.TemporaryDirectory(prefix="honeblas-") as folder:
        Path(folder, _LOADER).symlink_to(found[0])
        path = os.pathsep.join(filter(None, [folder, os.environ.get("LD_LIBRARY_PATH")]))
        yield {**os.environ, "LD_LIBRARY_PATH": path}


def main() -> int:
    command = [program(), *sys.argv[1:]]
    try:
        with environment() as variables:
            if sys.platform == "win32" or variables:
                return _run_as_child(command, variables)
    except FileNotFoundError as error:
        print(f"hone: {error}", file=sys.stderr)
        return _NO_DEVICE
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and that is inherited
        signal.signal(number, signal.SIG_DFL)
    os.execv(command[0], command)
