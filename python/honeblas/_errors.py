"""The exceptions."""

import numpy as np


class Error(Exception):
    """A call failed.

    Attributes:
        status: The name of the library's status, such as "HONE_INVALID_SIZE".
        argument: The argument at fault, such as "b", or "".
        opencl_code: OpenCL's code if the driver reported the failure, or 0.
    """

    def __init__(
        self,
        message: str,
        status: str = "HONE_INVALID_ARGUMENT",
        argument: str = "",
        opencl_code: int = 0,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.argument = argument
        self.opencl_code = opencl_code


class ArgumentError(Error, ValueError, TypeError):
    """An argument was refused, and no output was touched."""


class OutOfMemoryError(Error, MemoryError):
    """The device or the host has no room."""


class LinAlgError(Error, np.linalg.LinAlgError):
    """A matrix is singular, is not positive definite or has the wrong shape, or a solution is not
    finite. It is also a `numpy.linalg.LinAlgError`.
    """


class LinAlgWarning(RuntimeWarning):
    """`lu_factor` met a singular matrix. Filters for SciPy's warning of this name catch it too."""


for _type in (Error, ArgumentError, OutOfMemoryError):
    _type.__module__ = "honeblas"
LinAlgError.__module__ = LinAlgWarning.__module__ = "honeblas.linalg"

_TYPES: dict[str, type[Error]] = {
    "HONE_INVALID_ARGUMENT": ArgumentError,
    "HONE_INVALID_SIZE": ArgumentError,
    "HONE_INVALID_STRIDE": ArgumentError,
    "HONE_INVALID_BUFFER": ArgumentError,
    "HONE_BUFFER_TOO_SMALL": ArgumentError,
    "HONE_OVERLAPPING_OUTPUT": ArgumentError,
    "HONE_OUT_OF_MEMORY": OutOfMemoryError,
}


def from_status(status: str, message: str, argument: str, opencl_code: int) -> Error:
    """The exception for a failure of the library."""
    if status == "HONE_NO_DEVICE":
        message += " (`hone devices` tells more)"
    return _TYPES.get(status, Error)(message, status, argument, opencl_code)


def refusal(argument: str, fault: str, status: str = "HONE_INVALID_ARGUMENT") -> ArgumentError:
    """The exception whose message is the argument's name and then its fault."""
    return ArgumentError(f"{argument} {fault}", status, argument)


def bad_choice(argument: str, value: object, *choices: object) -> ArgumentError:
    """The exception for a value that is none of the choices."""
    *most, last = map(repr, choices)
    return refusal(argument, f"is {value!r}, and must be {', '.join(most)} or {last}")
