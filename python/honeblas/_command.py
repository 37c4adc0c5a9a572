"""Starts the `hone` program that lies inside the package."""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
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


def _run_as_child(command: list[str], environment: dict[str, str] | None = None) -> int:
    with subprocess.Popen(command, env=environment) as child:
        # The program takes two signals in quick succession, one from the terminal, for one.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, lambda received, _: child.send_signal(received))
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def _run_on_loader_of_pyopencl(command: list[str]) -> int:
    """Lends the program the loader in PyOpenCL's wheel, under the name that it asks for."""
    package = Path(pyopencl.__file__).parent
    found = [*package.glob(".libs/libOpenCL*"), *package.parent.glob("pyopencl.libs/libOpenCL*")]
    if not found:
        print(f"hone: {_LOADER} is missing: install ocl-icd-libopencl1 or ocl-icd", file=sys.stderr)
        return _NO_DEVICE
    with tempfile.TemporaryDirectory(prefix="honeblas-") as folder:
        Path(folder, _LOADER).symlink_to(found[0])
        path = os.pathsep.join(filter(None, [folder, os.environ.get("LD_LIBRARY_PATH")]))
        return _run_as_child(command, {**os.environ, "LD_LIBRARY_PATH": path})


def main() -> int:
    name = "hone.exe" if sys.platform == "win32" else "hone"
    command = [str(Path(_core.__file__).with_name("bin") / name), *sys.argv[1:]]
    if sys.platform == "win32":
        return _run_as_child(command)
    if sys.platform == "linux" and not _has_system_loader():
        return _run_on_loader_of_pyopencl(command)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and that is inherited
        signal.signal(number, signal.SIG_DFL)
    os.execv(command[0], command)
