"""GGUF's quantised formats."""

from typing import NamedTuple


class Format(NamedTuple):
    code: int  # its hone_type
    length: int  # the elements in a block
    size: int  # the bytes in a block


FORMATS = {
    "q4_0": Format(13, 32, 18),
    "q4_1": Format(14, 32, 20),
    "q5_0": Format(15, 32, 22),
    "q5_1": Format(16, 32, 24),
    "q8_0": Format(17, 32, 34),
    "q4_k": Format(18, 256, 144),
    "q5_k": Format(19, 256, 176),
    "q6_k": Format(20, 256, 210),
    "mxfp4": Format(21, 32, 17),
}
