"""Finds the principal components of handwritten digits by an SVD on the device, and draws them.

    pip install scikit-learn matplotlib
    python pca.py [pca.png]

The data is the test set of "Optical Recognition of Handwritten Digits", by E. Alpaydin and
C. Kaynak, from the UCI Machine Learning Repository. scikit-learn ships it.
"""

import argparse
import sys
from typing import Any

import honeblas
import numpy as np
from numpy.typing import NDArray
from pyopencl.array import to_device

try:
    from matplotlib.figure import Figure
    from sklearn.datasets import load_digits  # type: ignore[import-untyped]
except ImportError as error:
    sys.exit(f"{error}. This example needs: pip install scikit-learn matplotlib")

SHOWN = 6  # components
CREDIT = "Data: Optical Recognition of Handwritten Digits, E. Alpaydin and C. Kaynak, UCI"


def draw(
    scores: NDArray[Any], labels: NDArray[Any], components: NDArray[Any], shares: NDArray[Any]
) -> Figure:
    figure = Figure(figsize=(8, 8), layout="constrained")
    grid = figure.add_gridspec(2, SHOWN, height_ratios=(5, 1))
    plane = figure.add_subplot(grid[0, :], xlabel="component 1", ylabel="component 2")
    for digit in np.unique(labels):
        x, y = scores[labels == digit].T
        plane.scatter(x, y, s=30, marker=f"${digit}$", linewidths=0.3)
    for i, component in enumerate(components):
        image = figure.add_subplot(grid[1, i], title=f"{i + 1}: {shares[i]:.1%}")
        image.set(xticks=[], yticks=[])
        image.imshow(component.reshape(8, 8), cmap="RdBu_r", vmin=-0.4, vmax=0.4)
    figure.suptitle("The principal components of handwritten digits, and their shares of variance")
    figure.supxlabel(CREDIT, fontsize="small")
    return figure


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("picture", nargs="?", default="pca.png", help="the file to write")
picture = parser.parse_args().picture

pixels, labels = load_digits(return_X_y=True)
queue = honeblas.default_queue()
data = to_device(queue, pixels.astype(np.float32))

honeblas.axpy(honeblas.mean(data, axis=0), data, alpha=-1)  # from every row
_, values, components = honeblas.linalg.svd(data, full_matrices=False)
scores = honeblas.matmul(data, components[:2].T)

variances = values.get() ** 2
shares = variances / variances.sum()
print(f"{len(pixels)} images of 8 x 8 pixels, on {queue.device.name}")
print(f"Two components hold {shares[:2].sum():.1%} of the variance.")

try:
    draw(scores.get(), labels, components[:SHOWN].get(), shares).savefig(picture)
except (OSError, ValueError) as error:
    sys.exit(f"Cannot write {picture}: {error}")
print(f"Wrote {picture}.")
