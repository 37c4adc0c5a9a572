"""What a product does to its sums before it stores them."""

import functools
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from ._errors import bad_choice
from ._routines import EPILOGUE, Routine

Activation: TypeAlias = Literal["relu", "gelu", "silu", "gelu_tanh"]

_ACTIVATIONS = (None, "relu", "gelu", "silu", "gelu_tanh")  # in the order of hone_activation


@functools.lru_cache(maxsize=512)
def _with_epilogue(routine: Routine, option: int, present: int) -> Routine:
    slots = tuple(slot for i, slot in enumerate(EPILOGUE) if present >> i & 1)
    return replace(routine, option=option, slots=routine.slots + slots)


def fuse(
    routine: Routine, operands: list[Any], activation: Activation | None, *extras: Any
) -> Routine:
    """Appends the extras that are not None to the operands, and returns the routine for them all.

    The extras come in the order of EPILOGUE.
    """
    if activation not in _ACTIVATIONS:
        raise bad_choice("activation", activation, *_ACTIVATIONS)
    present, bit = 0, 1
    for extra in extras:
        if extra is not None:
            operands.append(extra)
            present |= bit
        bit += bit
    return _with_epilogue(routine, _ACTIVATIONS.index(activation), present)
