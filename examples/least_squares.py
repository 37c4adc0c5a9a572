"""Fits a polynomial by least squares. QR keeps the digits that the normal equations lose."""

import sys

import honeblas
import numpy as np
from pyopencl.array import to_device

SAMPLES, DEGREE = 2000, 10

# The powers of t are nearly dependent: the condition number is 2e7, and the normal equations have
# its square.
t = np.linspace(0, 1, SAMPLES)
powers = np.vander(t, DEGREE + 1)
coefficients = np.random.default_rng(0).normal(size=DEGREE + 1)

queue = honeblas.default_queue()
a, b = to_device(queue, powers), to_device(queue, powers @ coefficients)

fit, _, rank, _ = honeblas.linalg.lstsq(a, b)
by_normal_equations = honeblas.linalg.solve(honeblas.matmul(a.T, a), honeblas.matmul(a.T, b))

error, normal_error = (np.max(np.abs(x.get() - coefficients)) for x in (fit, by_normal_equations))
print(f"{SAMPLES} samples, rank {rank.get()}, on {queue.device.name}")
print(f"The largest error is {error:.0e} by lstsq, and {normal_error:.0e} by the normal equations.")
if not error <= 10 * np.linalg.cond(powers) * np.finfo(np.float64).eps:
    sys.exit("That is more than the condition number explains.")
