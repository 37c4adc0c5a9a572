#!/usr/bin/env python3
"""Prints a workload of seeded random problems from all of BLAS, for "hone bench".

    benchmarks/random_jobs.py 7 260 | hone bench --workload -

Every flag is drawn, with beta 0 or 1, and at times gaps between columns and increments of 2. Sizes
are log-uniform, and half of them are multiples of 8. A problem that does not suit the device is
given other sizes. ROTG and ROTMG are left out, since they have no size.
"""

import argparse
import math
import random
import re
from collections.abc import Iterator
from typing import NamedTuple

Range = tuple[int, int]


class Routine(NamedTuple):
    name: str
    precisions: str
    sizes: dict[str, Range]
    operands: str  # each by its sizes: "mk" is a matrix, "n" a vector, and x the order on its side
    flags: str = ""  # side, uplo, transposition, diagonal
    has_beta: bool = False
    weight: int = 1


class Device(NamedTuple):
    operand_bytes: int  # of the largest
    products: Range  # the multiplications of level 3: enough to outlast a launch


DEVICES = {
    "gpu": Device(256 << 20, (20_000_000, 150_000_000_000)),
    "cpu": Device(64 << 20, (20_000_000, 2_000_000_000)),
}
BYTES = {"h": 2, "s": 4, "d": 8, "c": 8, "z": 16}
ALL, REAL, COMPLEX = "sdcz", "sd", "cz"

SIDE, ORDER, LONG, BAND = (32, 8192), (1000, 16384), (100_000, 100_000_000), (1, 200)
MNK, MN, NK = (dict.fromkeys(letters, SIDE) for letters in ("mnk", "mn", "nk"))
RECTANGLE, SQUARE, VECTOR = {"m": ORDER, "n": ORDER}, {"n": ORDER}, {"n": LONG}
BANDED = {"n": (10_000, 1_000_000), "k": BAND}
SOLVED_BAND = {"n": (1000, 30_000), "k": BAND}  # its steps cannot run side by side

LEVEL_3 = [
    Routine("gemm", ALL, MNK, "mk kn mn", "tt", True, 12),
    Routine("symm", ALL, MN, "xx mn", "su", True, 4),
    Routine("hemm", COMPLEX, MN, "xx mn", "su", True, 4),
    Routine("syrk", ALL, NK, "nk nn", "ut", True, 4),
    Routine("herk", COMPLEX, NK, "nk nn", "ut", True, 4),
    Routine("syr2k", ALL, NK, "nk nn", "ut", True, 4),
    Routine("her2k", COMPLEX, NK, "nk nn", "ut", True, 4),
    Routine("trmm", ALL, MN, "xx mn", "sutd", weight=4),
    Routine("trsm", ALL, MN, "xx mn", "sutd", weight=8),
]
ROUTINES = [
    *LEVEL_3,
    Routine("gemv", ALL, RECTANGLE, "mn m n", "t", True, 6),
    Routine("gbmv", ALL, {"m": BANDED["n"], **BANDED, "u": BAND}, "kn un m n", "t", True),
    Routine("symv", REAL, SQUARE, "nn n", "u", True),
    Routine("hemv", COMPLEX, SQUARE, "nn n", "u", True),
    Routine("sbmv", REAL, BANDED, "kn n", "u", True),
    Routine("hbmv", COMPLEX, BANDED, "kn n", "u", True),
    Routine("spmv", REAL, SQUARE, "nn n", "u", True),
    Routine("hpmv", COMPLEX, SQUARE, "nn n", "u", True),
    *(Routine(name, ALL, SQUARE, "nn n", "utd") for name in ("trmv", "tpmv", "trsv", "tpsv")),
    Routine("tbmv", ALL, BANDED, "kn n", "utd"),
    Routine("tbsv", ALL, SOLVED_BAND, "kn n", "utd"),
    Routine("ger", REAL, RECTANGLE, "mn m n"),
    *(Routine(name, COMPLEX, RECTANGLE, "mn m n") for name in ("geru", "gerc")),
    *(Routine(name, REAL, SQUARE, "nn n", "u") for name in ("syr", "spr", "syr2", "spr2")),
    *(Routine(name, COMPLEX, SQUARE, "nn n", "u") for name in ("her", "hpr", "her2", "hpr2")),
    *(Routine(name, ALL, VECTOR, "n") for name in ("axpy", "scal", "copy", "swap", "rot")),
    *(Routine(name, ALL, VECTOR, "n") for name in ("nrm2", "asum", "iamax")),
    *(Routine(name, REAL, VECTOR, "n") for name in ("dot", "rotm")),
    *(Routine(name, COMPLEX, VECTOR, "n") for name in ("dotu", "dotc")),
]
HALF_GEMM = LEVEL_3[0]._replace(precisions="h", weight=4)  # no host BLAS has it


def draw_size(source: random.Random, bounds: Range) -> int:
    size = round(math.exp(source.uniform(*map(math.log, bounds))))
    return size if source.random() < 0.5 else max(size - size % 8, 8)


def draw_flags(source: random.Random, routine: Routine, precision: str) -> str:
    transpositions = "ntc" if precision in COMPLEX else "nt"
    if routine.name.endswith("k"):  # an update takes only the one that keeps its structure
        transpositions = "nc" if routine.name.startswith("h") else "nt"
    letters = {"s": "lr", "u": "lu", "t": transpositions, "d": "nnu"}
    return "".join(source.choice(letters[kind]) for kind in routine.flags)


def draw_sizes(
    source: random.Random, routine: Routine, flags: str, device: Device, room: int
) -> list[int]:
    """`room` is the most elements that an operand may have."""
    while True:
        sizes = {letter: draw_size(source, bounds) for letter, bounds in routine.sizes.items()}
        if routine.name == "gbmv":  # or most of its rows would be empty
            sizes["m"] = sizes["n"]
        of = {**sizes, "x": sizes.get("n" if flags.startswith("r") else "m", 1)}
        operands = routine.operands.split()
        largest = max(math.prod(of[letter] for letter in operand) for operand in operands)
        least, most = device.products
        products = of.get("m", of["n"]) * of["n"] * of.get("k", of["x"])
        if largest <= room and (routine.sizes["n"] != SIDE or least <= products <= most):
            return list(sizes.values())


def draw(source: random.Random, routine: Routine, device: Device) -> str:
    precision = source.choice(routine.precisions)
    flags = draw_flags(source, routine, precision)
    ranks = {len(operand) for operand in routine.operands.split()}
    is_packed = routine.name[1] == "p"
    inc = source.choice((1, 1, 1, 2)) if 1 in ranks else 1
    gap = source.choice((0, 0, 0, 1, 8)) if 2 in ranks and not is_packed else 0
    beta = source.choice((0, 1)) if routine.has_beta else 0
    room = device.operand_bytes // BYTES[precision] // (1 if 2 in ranks else inc)
    words = [re.sub("^(i?)", rf"\g<1>{precision}", routine.name)]  # "isamax"
    words += map(str, draw_sizes(source, routine, flags, device, room))
    words += [flags] if flags else []
    words += [f"beta={beta}"] if beta else []
    words += [f"inc={inc}"] if inc > 1 else []
    words += [f"gap={gap}"] if gap else []
    words += ["incb=1"] if inc > 1 and routine.name == "rotm" else []  # its parameters have none
    return " ".join(words)


def jobs(seed: int, count: int, kind: str) -> Iterator[str]:
    source = random.Random(seed)
    routines = [*ROUTINES, HALF_GEMM] if kind == "gpu" else ROUTINES
    for routine in source.choices(routines, [r.weight for r in routines], k=count):
        yield draw(source, routine, DEVICES[kind])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int, nargs="?", default=100, help="default: 100")
    parser.add_argument("--device", choices=DEVICES, default="gpu", help="whose sizes to draw")
    arguments = parser.parse_args()
    if arguments.count < 1:
        parser.error("the count must be 1 or more")
    for job in jobs(arguments.seed, arguments.count, arguments.device):
        print(job)


if __name__ == "__main__":
    main()
