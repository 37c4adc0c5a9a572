"""Linear systems, factorisations and least squares, under NumPy's and SciPy's names.

    x = honeblas.linalg.solve(a, b)

Operands, batches, `queue` and `wait_for` are as in the rest of honeblas. Inputs stay unchanged,
unless an `overwrite_` argument allows otherwise. A function that can fail for its values waits for
the device, and raises `LinAlgError`. Its `_ex` form does not wait, and returns each matrix's `info`.
"""

from .._errors import LinAlgError, LinAlgWarning
from ._cholesky import cho_factor, cho_solve, cholesky, cholesky_ex
from ._lu import det, inv, inv_ex, lu_factor, lu_factor_ex, lu_solve, slogdet, solve, solve_ex
from ._qr import lstsq, qr

__all__ = [
    "LinAlgError",
    "LinAlgWarning",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "cholesky_ex",
    "det",
    "inv",
    "inv_ex",
    "lstsq",
    "lu_factor",
    "lu_factor_ex",
    "lu_solve",
    "qr",
    "slogdet",
    "solve",
    "solve_ex",
]
