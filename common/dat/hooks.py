"""Animation hooks: the events, such as sounds and particles, that a frame triggers."""

import struct
from enum import IntEnum
from typing import Final, NamedTuple

from common.binary import Reader


class HookType(IntEnum):
    NOTHING = 0
    SOUND = 1
    SOUND_TABLE = 2
    ATTACK = 3
    ANIMATION_DONE = 4
    REPLACE_OBJECT = 5
    ETHEREAL = 6
    TRANSPARENT_PART = 7
    LUMINOUS = 8
    LUMINOUS_PART = 9
    DIFFUSE = 10
    DIFFUSE_PART = 11
    SCALE = 12
    CREATE_PARTICLE = 13
    DESTROY_PARTICLE = 14
    STOP_PARTICLE = 15
    NO_DRAW = 16
    DEFAULT_SCRIPT = 17
    DEFAULT_SCRIPT_PART = 18
    CALL_SCRIPT = 19
    TRANSPARENT = 20
    SOUND_TWEAKED = 21
    SET_OMEGA = 22
    TEXTURE_VELOCITY = 23
    TEXTURE_VELOCITY_PART = 24
    SET_LIGHT = 25
    CREATE_BLOCKING_PARTICLE = 26


_FADE: Final = struct.Struct("<3f")  # from, to, seconds
_PART_FADE: Final = struct.Struct("<I3f")
_PARTICLE: Final = struct.Struct("<II7fI")  # emitter info id, part, frame, emitter number
_WORD: Final = struct.Struct("<I")

# A hook does not state its length. Types that are not here, known or not, have no payload.
PAYLOADS: Final[dict[int, struct.Struct]] = {
    HookType.SOUND: _WORD,
    HookType.SOUND_TABLE: _WORD,
    HookType.ATTACK: struct.Struct("<I6f"),  # part, left x and y, right x and y, radius, height
    HookType.ETHEREAL: _WORD,
    HookType.TRANSPARENT_PART: _PART_FADE,
    HookType.LUMINOUS: _FADE,
    HookType.LUMINOUS_PART: _PART_FADE,
    HookType.DIFFUSE: _FADE,
    HookType.DIFFUSE_PART: _PART_FADE,
    HookType.SCALE: struct.Struct("<2f"),  # to, seconds
    HookType.CREATE_PARTICLE: _PARTICLE,
    HookType.DESTROY_PARTICLE: _WORD,
    HookType.STOP_PARTICLE: _WORD,
    HookType.NO_DRAW: _WORD,
    HookType.DEFAULT_SCRIPT_PART: _WORD,
    HookType.CALL_SCRIPT: struct.Struct("<If"),  # script id, pause
    HookType.TRANSPARENT: _FADE,
    HookType.SOUND_TWEAKED: struct.Struct("<I3f"),  # wave id, probability, priority, volume
    HookType.SET_OMEGA: struct.Struct("<3f"),
    HookType.TEXTURE_VELOCITY: struct.Struct("<2f"),
    HookType.TEXTURE_VELOCITY_PART: struct.Struct("<I2f"),
    HookType.SET_LIGHT: _WORD,
    HookType.CREATE_BLOCKING_PARTICLE: _PARTICLE,
}


class Hook(NamedTuple):
    type: int  # a HookType, if it is a known one
    direction: int  # 1 only when playing forward, -1 only backward, 0 both
    values: tuple[float, ...] = ()  # as in PAYLOADS; for REPLACE_OBJECT, the part and a GfxObj id


def read_hook(r: Reader) -> Hook:
    kind, direction = r.u32(), r.i32()
    values: tuple[float, ...] = ()
    if kind == HookType.REPLACE_OBJECT:
        part, number = r.u8(), r.u16()
        if number & 0x8000:
            number = (number & 0x3FFF) << 16 | r.u16()
        values = (part, 0x01000000 + number)
    elif kind in PAYLOADS:
        values = r.unpack(PAYLOADS[kind])
    r.align()
    return Hook(kind, direction, values)
