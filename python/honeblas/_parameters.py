"""The types of the parameters that all routines share."""

from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar

import pyopencl as cl
from numpy.typing import NDArray
from pyopencl.array import Array

from ._marks import Marked

Output: TypeAlias = Array | NDArray[Any] | Marked
Plain = TypeVar("Plain", bound=Array | NDArray[Any])
Queue: TypeAlias = cl.CommandQueue | None
WaitList: TypeAlias = Iterable[cl.Event] | None
