"""`hone run` from the package, on the NumPy of this environment."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="hone run needs Linux")

SOLVE = """
import numpy as np
a = np.random.default_rng(0).random((40, 40)) + 40 * np.eye(40)
assert np.allclose(a @ np.linalg.solve(a, a[:, :5]), a[:, :5])
raise SystemExit(7)
"""


@pytest.mark.parametrize("setup", ["", "command._has_system_loader = lambda: False"])
def test_numpy_solves_on_the_device(setup):
    launcher = f"import sys, honeblas._command as command\n{setup}\nsys.exit(command.main())"
    result = subprocess.run(
        [sys.executable, "-c", launcher, "run", "--report", sys.executable, "-c", SOLVE],
        env={**os.environ, "HONE_OFFLOAD": "always"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 7, result.stderr
    assert ["dgesv", "1", "0"] in [line.split() for line in result.stderr.splitlines()]
