import os
import subprocess
import sys

import honeblas
import pytest

CALLS = """
import honeblas, numpy as np
x = np.ones(1000, np.float32)
assert honeblas.dot(x, x) == 1000
"""


def run_python(code, cache, **variables):
    """Returns what Hone logs. PoCL's own cache stays shared, so that compiling again is quick."""
    shared = os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))
    environment = {"POCL_CACHE_DIR": f"{shared}/pocl/kcache", **os.environ, **variables}
    environment |= {"XDG_CACHE_HOME": str(cache), "HONE_LOG": "info"}
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
    ).stderr


def test_a_prepared_program_compiles_nothing(tmp_path):
    record = tmp_path / "calls.txt"
    assert "compiled" in run_python(CALLS, tmp_path / "first", HONE_RECORD=str(record))
    log = run_python(f"import honeblas; honeblas.prepare({str(record)!r})", tmp_path / "second")
    assert "loaded" in log
    assert "compiled" not in log, "the command's workers compile"
    assert "compiled" not in run_python(CALLS, tmp_path / "second")


@pytest.mark.parametrize(
    ("workload", "words"),
    [
        (["sdot 1000\n", "sgemm 8 8"], "workload:2: the problem is incomplete"),
        (["i8gemv 8 8"], "workload:1: A is int8"),
        ([], "lists no problem"),
        ([7], "must be a path or a list of problems"),
        (None, "must be a path or a list of problems"),
        ("absent.txt", "cannot read .*absent.txt"),
    ],
)
def test_a_fault_is_named(workload, words):
    with pytest.raises(honeblas.Error, match=words):
        honeblas.prepare(workload)
