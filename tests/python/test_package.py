"""What the wheel installs."""

import importlib.metadata
import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import honeblas
import pytest
from support import run_python

PACKAGE = Path(honeblas.__file__).parent
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux's loader")


def hone(*arguments):
    command = [Path(sysconfig.get_path("scripts"), "hone"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


def test_there_is_one_version():
    assert importlib.metadata.version("honeblas") == honeblas.__version__
    assert honeblas.__version__ in hone("--version").stdout
    assert honeblas.__version__ in run_python("-m", "honeblas", "--version").stdout


def test_it_is_marked_as_typed():
    assert (PACKAGE / "py.typed").exists()
    assert (PACKAGE / "_core.pyi").exists()


def test_the_command_starts_its_workers():
    result = hone("check", "--json", "saxpy")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)


def test_the_command_passes_on_its_exit_code():
    assert hone("nonesuch").returncode == 2


@on_linux
def test_the_command_can_use_the_loader_of_pyopencl(queue):
    program = """
import sys, honeblas._command as command
command._has_system_loader = lambda: False
sys.exit(command.main())
"""
    result = run_python("-c", program, "devices", env={**os.environ, "LD_DEBUG": "libs"})
    assert queue.device.name in result.stdout
    assert "calling init: " + os.environ.get("TMPDIR", "/tmp") + "/honeblas-" in result.stderr


@on_linux
def test_no_library_of_the_system_is_needed_but_libc():
    def needs(path):
        text = subprocess.check_output(["readelf", "--dynamic", path], text=True)
        names = {line.split("[")[1].split(".")[0] for line in text.splitlines() if "NEEDED" in line}
        return {n for n in names if not n.startswith("ld-")} - {
            "libc",
            "libm",
            "libdl",
            "libpthread",
        }

    assert needs(honeblas._core.__file__) == set(), "is a function missing from core/opencl.c?"
    assert needs(PACKAGE / "bin/hone") == {"libOpenCL"}
