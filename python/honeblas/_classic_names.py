"""Tells how to write the BLAS routines that have no function of their own."""

import sys
from typing import NoReturn

_CALLS = {
    "dotc": "dot(conjugated(x), y)",
    "dotu": "dot(x, y)",
    "gbmv": "gemv(banded(ab, below, above), x)",
    "gemmt": 'gemm(a, b, symmetric(c, "lower"))',
    "gerc": "ger(x, conjugated(y), a)",
    "geru": "ger(x, y, a)",
    "hbmv": 'gemv(hermitian(banded(ab, k, 0), "lower"), x)',
    "hemm": 'gemm(hermitian(a, "lower"), b)',
    "hemv": 'gemv(hermitian(a, "lower"), x)',
    "her": 'syr(x, hermitian(a, "lower"))',
    "her2": 'syr2(x, y, hermitian(a, "lower"))',
    "her2k": 'syr2k(a, b, hermitian(c, "lower"))',
    "herk": 'syrk(a, hermitian(c, "lower"))',
    "hpmv": 'gemv(hermitian(packed(ap), "lower"), x)',
    "hpr": 'syr(x, hermitian(packed(ap), "lower"))',
    "hpr2": 'syr2(x, y, hermitian(packed(ap), "lower"))',
    "sbmv": 'gemv(symmetric(banded(ab, k, 0), "lower"), x)',
    "spmv": 'gemv(symmetric(packed(ap), "lower"), x)',
    "spr": 'syr(x, symmetric(packed(ap), "lower"))',
    "spr2": 'syr2(x, y, symmetric(packed(ap), "lower"))',
    "symm": 'gemm(symmetric(a, "lower"), b)',
    "symv": 'gemv(symmetric(a, "lower"), x)',
    "tbmv": 'trmv(triangular(banded(ab, k, 0), "lower"), x)',
    "tbsv": 'trsv(triangular(banded(ab, k, 0), "lower"), x)',
    "tpmv": 'trmv(triangular(packed(ap), "lower"), x)',
    "tpsv": 'trsv(triangular(packed(ap), "lower"), x)',
}


# The routines whose classic names have more than a precision's letter in front.
_IRREGULAR = {
    **{f"i{letter}{end}": f"i{end}" for letter in "hsdcz" for end in ("amax", "amin")},
    **{start + end: end for start in ("sc", "dz") for end in ("nrm2", "asum")},
    **{start + end: end for start in ("cs", "zd") for end in ("scal", "rot")},
}


def explain_missing(name: str) -> NoReturn:
    """The package's __getattr__."""
    hint = f": write {_CALLS[name]}" if name in _CALLS else ""
    stem = _IRREGULAR.get(name, name[1:] if name[:1] in "hsdcz" else "")
    if stem in (*_CALLS, *sys.modules["honeblas"].__all__):
        hint = hint or f": write {_CALLS.get(stem, stem)}, for arrays of any type"
    raise AttributeError(f"module 'honeblas' has no attribute {name!r}{hint}")
