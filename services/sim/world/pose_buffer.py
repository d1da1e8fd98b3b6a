"""The packed poses of all bodies, kept up to date in place so that those at rest cost nothing."""

from common.bus.poses import POSE
from common.position import BLOCK_SIZE
from services.sim.motion.actor import Actor

_EMPTY = bytes(POSE.size)
_PACK = POSE.pack_into


class PoseBuffer:
    def __init__(self) -> None:
        self._packed = bytearray()
        self._offsets: dict[int, int] = {}
        self._free: list[int] = []

    def __bytes__(self) -> bytes:
        return bytes(self._packed)

    def write(self, actor: Actor) -> None:
        """For an actor that has just been stepped. This runs for each of them on every tick."""
        body, sequence = actor.body, actor.sequence
        cell, clip, offset = body.cell, sequence.clip, self._offsets.get(actor.guid)
        w, x, y, z = body.rotation
        _PACK(
            self._packed,
            self._allot(actor.guid) if offset is None else offset,
            actor.guid,
            cell,
            body.x - (cell >> 24) * BLOCK_SIZE,
            body.y - (cell >> 16 & 0xFF) * BLOCK_SIZE,
            body.z,
            w,
            x,
            y,
            z,
            clip.animation if clip else 0,
            sequence.frame,
            sequence.rate,
        )

    def write_held(self, guid: int, holder: Actor) -> None:
        at = holder.position
        offset = self._offsets[guid] if guid in self._offsets else self._allot(guid)
        POSE.pack_into(self._packed, offset, guid, at.cell, *at.origin, *at.rotation, 0, 0.0, 0.0)

    def erase(self, guid: int) -> None:
        if (offset := self._offsets.pop(guid, None)) is not None:
            self._packed[offset : offset + POSE.size] = _EMPTY
            self._free.append(offset)

    def _allot(self, guid: int) -> int:
        if not self._free:
            self._free.append(len(self._packed))
            self._packed += _EMPTY
        self._offsets[guid] = self._free.pop()
        return self._offsets[guid]
