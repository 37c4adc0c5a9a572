"""The table of routines: their operands, and how the axes of those relate."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple


class Slot(NamedTuple):
    """One parameter of a routine.

    `axes` has a letter for the rows and one for the columns, and 1 where there is no such axis.
    They are an array's last axes, and those before them are its batch.
    """

    name: str
    axes: str
    written: bool = False
    stretches: bool = False  # one element may stand for all, as NumPy broadcasts it

    @property
    def is_in_epilogue(self) -> bool:
        return self.name in EPILOGUE

    @property
    def is_scale(self) -> bool:
        return self.name in ("row_scale", "col_scale")

    @property
    def holds_counts(self) -> bool:
        return self.name in ("sizes", "indices")


class Window(NamedTuple):
    """How a convolution's filters move over its images. A pair is for the height and the width."""

    padding: tuple[int, int]
    stride: tuple[int, int]
    dilation: tuple[int, int]
    groups: int
    channels_last: bool


@dataclass(frozen=True, eq=False)
class Routine:
    """A slot named "out" may be left empty, and then gets a new array. "piv" holds pivots."""

    function: str  # in core/routines.c
    slots: tuple[Slot, ...]
    option: int = 0  # the function's one enum, such as a hone_activation
    optional_axes: str = ""  # those that an input may lack, and then the result lacks them too
    result: Literal["common", "sum", "real", "index"] = "common"  # the type of a new `out`
    may_be_out: tuple[str, ...] = ()  # the inputs that may be the very same array as `out`
    mixes_domains: bool = False  # takes real and complex operands side by side
    needs_mirror: bool = False  # the output must be symmetric or Hermitian
    needs_triangle: bool = False  # `a` must be triangular
    transposed: bool = False  # the function gets the transpose of every operand
    batch_axes: int = 1  # those that the function takes in one call
    decoded: tuple[str, ...] = ()  # the inputs that may be quantised or fp8, or int8 beside floats
    may_skip_rows: bool = False  # of `out`, which then keep their values
    window: Window | None = None  # that of a convolution, whose axes core/convolutions.c reads
    copies_first: bool = False  # the second operand is copied to `out`, where the function works
    has_one_type: bool = False  # the operands cannot be mixed
    scalars: tuple[str, str] = ("alpha", "beta")  # their names
    real_scalars: tuple[str, ...] = ()
    real_if_hermitian: tuple[str, ...] = ()  # other scalars would not leave the output Hermitian

    @cached_property
    def read(self) -> tuple[int, ...]:
        return tuple(i for i, slot in enumerate(self.slots) if not slot.written)

    @cached_property
    def written(self) -> tuple[int, ...]:
        return tuple(i for i, slot in enumerate(self.slots) if slot.written)

    @cached_property
    def last_written(self) -> int:
        return self.written[-1]


def _slots(signature: str) -> tuple[Slot, ...]:
    """Reads "a:mk b:kn *out:mn ~bias:mn": a star marks what is written, a tilde what stretches."""
    pairs = (word.split(":") for word in signature.split())
    return tuple(Slot(name.lstrip("*~"), axes, "*" in name, "~" in name) for name, axes in pairs)


AXPBY = Routine("axpby", _slots("x:n1 *y:n1"))
COPY = Routine(
    "copy",
    _slots("a:mn *out:mn"),
    optional_axes="mn",
    may_be_out=("a",),
    mixes_domains=True,
    batch_axes=2,
    decoded=("a",),
)
PAD = Routine("copy", _slots("a:mn *b:pq"), mixes_domains=True)
DOT = Routine("dot", _slots("x:n1 y:n1 *out:11"))
HAD = Routine("had", _slots("~x:n1 ~y:n1 *out:n1"), may_be_out=("x", "y"))
DIV = replace(HAD, function="div")
DIV_NO_NAN = replace(HAD, function="div_no_nan")
ROT = Routine("rot", _slots("*x:n1 *y:n1"), scalars=("c", "s"), real_scalars=("c",))
ROTG = Routine("rotg", _slots("*a:11 *b:11 *c:11 *s:11"), mixes_domains=True, batch_axes=0)
ROTM = Routine("rotm", _slots("*x:n1 *y:n1 param:p1"))
ROTMG = Routine(
    "rotmg", _slots("*d1:11 *d2:11 *x1:11 y1:11 *param:p1"), batch_axes=0, has_one_type=True
)
SCAL = Routine("scal", _slots("*x:n1"))
SWAP = Routine("swap", _slots("*x:n1 *y:n1"))

NRM2 = Routine("reduce", _slots("x:n1 *out:11"), option=1, result="real", mixes_domains=True)
ASUM = replace(NRM2, option=2)
IAMAX = replace(NRM2, option=4, result="index")
IAMIN = replace(IAMAX, option=5)
ARGMAX = replace(IAMAX, option=8)
SUM = Routine("reduce", NRM2.slots, option=3)

GEMV = Routine("gemv", _slots("a:mn x:n1 *out:m1"), batch_axes=2, decoded=("a", "x"))
GER = Routine("rank_1", _slots("x:m1 y:n1 *a:mn"))
SYR = Routine("syr", _slots("x:n1 *a:nn"), needs_mirror=True, real_if_hermitian=("alpha",))
SYR2 = Routine("rank_2", _slots("x:n1 y:n1 *a:nn"), needs_mirror=True)
TRMV = Routine(
    "trmm", _slots("a:nn x:n1 *out:n1"), may_be_out=("x",), needs_triangle=True, copies_first=True
)
TRSV = replace(TRMV, function="trsm")

SYRK = Routine("syrk", _slots("a:nk *c:nn"), needs_mirror=True, real_if_hermitian=("alpha", "beta"))
SYR2K = Routine(
    "rank_2k", _slots("a:nk b:nk *c:nn"), needs_mirror=True, real_if_hermitian=("beta",)
)

# By side.
_TRMM = replace(TRMV, may_be_out=("b",))
TRMM = {
    "left": replace(_TRMM, slots=_slots("a:mm b:mn *out:mn"), optional_axes="n"),
    "right": replace(_TRMM, slots=_slots("a:nn b:mn *out:mn"), optional_axes="m", transposed=True),
}
TRSM = {side: replace(routine, function="trsm") for side, routine in TRMM.items()}

GEMM = Routine(
    "gemm",
    _slots("a:mk b:kn *out:mn"),
    optional_axes="mn",
    result="sum",
    batch_axes=2,
    decoded=("a", "b"),
)
# The library's GEMV has no epilogue, and its GEMM of one column runs the same kernels.
FUSED_GEMV = replace(GEMV, function="gemm", slots=_slots("a:mk x:k1 *out:m1"))
CONVGEMM = Routine("convgemm", _slots("x:mk w:kn *out:mn"))
# By whether there are sizes, and indices.
GROUPED = {
    key: Routine(
        "grouped",
        _slots(f"x:mk weights:kn *out:mn {counts}"),
        result="sum",
        decoded=("x", "weights"),
        may_skip_rows=True,
    )
    for key, counts in {
        (True, False): "sizes:g1",
        (False, True): "indices:h1",
        (True, True): "sizes:g1 indices:h1",
    }.items()
}
# Any of these may follow the slots of those products.
EPILOGUE = {
    name: Slot(name, "mn", stretches=True)
    for name in ("bias", "addend", "gate", "row_scale", "col_scale")
}

POTRF = Routine("potrf", _slots("*a:nn *info:11"))
POTRS = Routine("potrs", _slots("c:nn *b:nk"))
GETRF = Routine("getrf", _slots("*a:mn *piv:k1 *info:11"))
GETRI = Routine("getri", _slots("*a:nn piv:n1 *info:11"))
# By SciPy's `trans`.
GETRS = {trans: Routine("getrs", _slots("lu:nn piv:n1 *b:nk"), 111 + trans) for trans in range(3)}
DET = Routine("det", _slots("a:nn piv:n1 *out:11"), option=1, mixes_domains=True)
SIGN = replace(DET, option=2)
LOG_ABS = replace(DET, option=3)
GEQRF = Routine("geqrf", _slots("*a:mn *tau:k1"))
UNGQR = Routine("ungqr", _slots("*a:mn tau:k1"))
UNMQR_ADJOINT = Routine("unmqr", _slots("a:mn tau:k1 *c:mp"), option=113)
GELSY = Routine("gelsy", _slots("*a:mn *b:pk *rank:11"), scalars=("rcond", "beta"))

HEEV_VALUES = Routine("heev", _slots("a:nn *w:n1 *info:11"), mixes_domains=True)
HEEV = replace(HEEV_VALUES, slots=HEEV_VALUES.slots + _slots("*v:nn"))
GESVD_VALUES = Routine("gesvd", _slots("a:mn *s:k1 *info:11"), mixes_domains=True)
GESVD = replace(GESVD_VALUES, slots=GESVD_VALUES.slots + _slots("*u:mp *vh:qn"))
