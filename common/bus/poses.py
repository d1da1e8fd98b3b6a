"""How a snapshot packs its poses: one fixed-size record a body, in no order. A guid of 0 is an empty slot."""

import struct
from typing import Final

from msgspec import Struct

from common.position import Position

TICK_SECONDS: Final = 1 / 30

POSE: Final = struct.Struct("<II3f4fIff")
POSE_FIELDS: Final = [  # the same layout as a numpy dtype
    ("guid", "<u4"),
    ("cell", "<u4"),
    ("origin", "<f4", (3,)),
    ("rotation", "<f4", (4,)),
    ("animation", "<u4"),  # 0 if none plays
    ("frame", "<f4"),
    ("frame_rate", "<f4"),  # frames a second; negative in reverse
]


class Pose(Struct, frozen=True):
    position: Position
    animation: int
    frame: float
    frame_rate: float


class Poses:
    """Looks up single bodies in a snapshot without unpacking the rest."""

    def __init__(self, packed: bytes = b"") -> None:
        self._packed = packed
        self._slots: dict[int, int] | None = None

    def get(self, guid: int) -> Pose | None:
        if self._slots is None:
            guids = memoryview(self._packed).cast("I")[:: POSE.size // 4]
            self._slots = dict(zip(guids, range(len(guids)), strict=True))
        slot = self._slots.get(guid) if guid else None
        if slot is None:
            return None
        _, cell, x, y, z, qw, qx, qy, qz, animation, frame, rate = POSE.unpack_from(
            self._packed, slot * POSE.size
        )
        return Pose(Position(cell, x, y, z, (qw, qx, qy, qz)), animation, frame, rate)
