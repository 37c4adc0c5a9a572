"""Starts the `hone` program that lies inside the package."""

import ctypes
import hashlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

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


def _wheels_loader() -> Path:
    package = Path(pyopencl.__file__).parent
    found = [*package.glob(".libs/libOpenCL*"), *package.parent.glob("pyopencl.libs/libOpenCL*")]
    if not found:
        raise FileNotFoundError(f"{_LOADER} is missing: install ocl-icd-libopencl1 or ocl-icd")
    return found[0]


def _with_library_folder(folder: str) -> dict[str, str]:
    path = os.pathsep.join(filter(None, [folder, os.environ.get("LD_LIBRARY_PATH")]))
    return {**os.environ, "LD_LIBRARY_PATH": path}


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
    loader = _wheels_loader()
    with tempfile.TemporaryDirectory(prefix="honeblas-") as folder:
        Path(folder, _LOADER).symlink_to(loader)
        yield _with_library_folder(folder)


def _lasting_environment() -> dict[str, str] | None:
    """Variables like those, which stay good when this process is gone; or None if there are none.

    The loader's name is then a link in the user's cache.
    """
    if sys.platform != "linux" or _has_system_loader():
        return None
    with suppress(OSError, RuntimeError):
        loader = _wheels_loader()
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
        folder = cache / "hone" / f"loader-{hashlib.sha256(bytes(loader)).hexdigest()[:16]}"
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        with suppress(FileExistsError):
            (folder / _LOADER).symlink_to(loader)
        if folder.stat().st_uid == os.getuid() and (folder / _LOADER).samefile(loader):
            return _with_library_folder(str(folder))
    return None


def _become(command: list[str], variables: dict[str, str] | None) -> NoReturn:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and that is inherited
        signal.signal(number, signal.SIG_DFL)
    os.execve(command[0], command, variables or os.environ)


def main() -> int:
    command = [program(), *sys.argv[1:]]
    # The user's program must get its own signals and descriptors, with no process in between.
    if sys.argv[1:2] == ["run"] and (lasting := _lasting_environment()):
        _become(command, lasting)
    try:
        with environment() as variables:
            if sys.platform == "win32" or variables:
                return _run_as_child(command, variables)
    except FileNotFoundError as error:
        print(f"hone: {error}", file=sys.stderr)
        return _NO_DEVICE
    _become(command, None)
