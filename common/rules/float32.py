"""ACE's arithmetic is in 32-bit floats. In Python's 64 some results would be rounded the other way."""

import math
import struct
from typing import Final

_F32: Final = struct.Struct("f")
_LARGEST: Final = float(1 << 31)  # ACE's results are 32-bit integers, so nothing real is cut off


def float32(value: float) -> float:
    rounded: float = _F32.unpack(_F32.pack(min(max(value, -_LARGEST), _LARGEST)))[0]
    return rounded


def round_half_up(value: float) -> int:
    return math.floor(float32(value) + 0.5)
