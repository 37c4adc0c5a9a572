"""What a product does to its sums before it stores them."""

import functools
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from ._errors import bad_choice
from ._routines import EPILOGUE, Routine

Activation: TypeAlias = Literal["relu", "gelu", "silu", "gelu_tanh"]

_ACTIVATIONS = (None, "relu", "gelu", "silu", "gelu_tanh")  # in the order of hone_activation


@functools.lru_cache(maxsize=512)
def _with_epilogue(routine: Routine, activation: Activation | None, names: str) -> Routine:
    slots = tuple(EPILOGUE[name] for name in names.split())
    return replace(routine, option=_ACTIVATIONS.index(activation), slots=routine.slots + slots)


def fuse(
    routine: Routine,
    operands: list[Any],
    activation: Activation | None,
    bias: Any,
    addend: Any,
    gate: Any = None,
    row_scale: Any = None,
    col_scale: Any = None,
) -> Routine:
    """Appends those that are not None to the operands, and returns the routine for them all."""
    if activation not in _ACTIVATIONS:
        raise bad_choice("activation", activation, *_ACTIVATIONS)
    names = ""  # a loop here would add a twentieth to the time of a call
    if bias is not None:
        operands.append(bias)
        names += "bias "
    if addend is not None:
        operands.append(addend)
        names += "addend "
    if gate is not None:
        operands.append(gate)
        names += "gate "
    if row_scale is not None:
        operands.append(row_scale)
        names += "row_scale "
    if col_scale is not None:
        operands.append(col_scale)
        names += "col_scale "
    return _with_epilogue(routine, activation, names)
