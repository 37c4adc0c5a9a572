"""Linear systems, least squares, eigenvalues and the SVD, under NumPy's and SciPy's names.

    x = honeblas.linalg.solve(a, b)

Operands, batches, `queue` and `wait_for` are as in the rest of honeblas. Inputs stay unchanged,
unless an `overwrite_` argument allows otherwise. A function that can fail for its values waits for
the device, and raises `LinAlgError`. Its `_ex` form does not wait, and returns each matrix's `info`.
"""

from .._errors import LinAlgError, LinAlgWarning
from ._cholesky import cho_factor, cho_solve, cholesky, cholesky_ex
from ._eigen import eigh, eigh_ex, eigvalsh, eigvalsh_ex
from ._least_squares import lstsq
from ._lu import det, inv, inv_ex, lu_factor, lu_factor_ex, lu_solve, slogdet, solve, solve_ex
from ._qr import qr
from ._rank import matrix_rank, matrix_rank_ex, pinv, pinv_ex
from ._svd import svd, svd_ex, svdvals, svdvals_ex

__all__ = [
    "LinAlgError",
    "LinAlgWarning",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "cholesky_ex",
    "det",
    "eigh",
    "eigh_ex",
    "eigvalsh",
    "eigvalsh_ex",
    "inv",
    "inv_ex",
    "lstsq",
    "lu_factor",
    "lu_factor_ex",
    "lu_solve",
    "matrix_rank",
    "matrix_rank_ex",
    "pinv",
    "pinv_ex",
    "qr",
    "slogdet",
    "solve",
    "solve_ex",
    "svd",
    "svd_ex",
    "svdvals",
    "svdvals_ex",
]
