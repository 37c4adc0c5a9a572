#!/usr/bin/env python3
"""Print seeded random benchmark jobs, one a line: operation, type, m, n, k, batch.

Operations take turns, and so do GEMM's precisions. Sizes are log-uniform, and three in four are
odd, which leaves columns unaligned. A job that is too large is drawn again.
"""

import argparse
import itertools
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

GEMMS = ("gemm_nn", "gemm_tn", "gemm_nt", "gemm_tt")
LEVEL_3 = (*GEMMS, "batched", "syrk", "symm", "trmm", "trsm")
RECTANGLES = ("gemv_n", "gemv_t", "ger", "transpose")
SQUARES = ("symv", "trsv")
LEVEL_1 = ("axpy", "dot", "nrm2", "amax")
BYTES = {"S": 4, "D": 8, "C": 8, "Z": 16, "H": 2}

LARGEST_OPERAND = 1 << 30  # bytes
MOST_PRODUCTS = 1 << 37


class Job(NamedTuple):
    operation: str
    type: str
    m: int
    n: int = 1
    k: int = 1
    batch: int = 1

    def fits(self) -> bool:
        elements = max(self.m * self.n, self.m * self.k, self.k * self.n) * self.batch
        products = self.m * self.n * self.k * self.batch
        return elements * BYTES[self.type] <= LARGEST_OPERAND and products <= MOST_PRODUCTS


def draw(source: random.Random, operation: str, precision: str) -> Job:
    def size(low: int, high: int) -> int:
        value = round(math.exp(source.uniform(math.log(low), math.log(high))))
        return value | 1 if source.random() < 0.75 else value + value % 2

    if operation in LEVEL_1:
        return Job(operation, precision, size(1 << 12, 1 << 28))
    if operation in RECTANGLES:
        return Job(operation, precision, size(16, 1 << 20), size(16, 1 << 20))
    if operation in SQUARES:
        order = size(128, 16384)
        return Job(operation, precision, order, order)
    if operation == "batched":
        return Job(operation, precision, size(4, 256), size(4, 256), size(4, 256), size(16, 65000))
    m, n, k = size(16, 16384), size(16, 16384), size(16, 16384)
    if operation == "syrk":
        return Job(operation, precision, n, n, k)
    return Job(operation, precision, m, n, k if operation in GEMMS else m)


def jobs(seed: int) -> Iterator[Job]:
    source = random.Random(seed)
    precisions = itertools.cycle(BYTES)
    for operation in itertools.cycle(LEVEL_3 + RECTANGLES + SQUARES + LEVEL_1):
        precision = next(precisions) if operation in GEMMS else "S"
        while not (job := draw(source, operation, precision)).fits():
            pass
        yield job


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int, nargs="?", default=100, help="default: 100")
    arguments = parser.parse_args()
    # Jobs of one width stay together, so that a benchmark fills its operands once for each.
    chosen = itertools.islice(jobs(arguments.seed), max(arguments.count, 0))
    for job in sorted(chosen, key=lambda job: "SCDZH".index(job.type)):
        print(*job)


if __name__ == "__main__":
    main()
