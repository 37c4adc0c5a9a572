"""A neural-network layer in half precision: y = gelu(x w + b), with one rounding."""

import math
import sys

import honeblas
import numpy as np
from pyopencl.array import to_device

SAMPLES, INPUTS, OUTPUTS = 256, 768, 512

random = np.random.default_rng(0)
x = random.normal(size=(SAMPLES, INPUTS)).astype(np.float16)
w = random.normal(scale=INPUTS**-0.5, size=(INPUTS, OUTPUTS)).astype(np.float16)
b = random.normal(size=OUTPUTS).astype(np.float32)

# The parameters go to the device once. The samples can come straight from NumPy.
queue = honeblas.default_queue()
weights, bias = to_device(queue, w), to_device(queue, b)

y = honeblas.matmul(x, weights, bias=bias, activation="gelu")  # y stays on the device

linear = x.astype(np.float64) @ w.astype(np.float64) + b
expected = linear * (1 + np.vectorize(math.erf)(linear / math.sqrt(2))) / 2
error = np.max(np.abs(y.get() - expected) / np.maximum(np.abs(expected), 1))
print(f"{y.shape} {y.dtype} on {queue.device.name}: the largest error is {error:.1e}")
if not error <= np.finfo(np.float16).eps:
    sys.exit("That is more than rounding to half precision explains.")
