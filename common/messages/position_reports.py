"""What a client reports of its own movement. Commands in a RawState are full 32-bit values."""

import struct
from typing import Annotated, ClassVar, Final, Self

from common.binary import Reader, Writer
from common.geometry import Vec3
from common.messages.layout import (
    U16,
    Action,
    Place,
    Record,
    aligned,
    bool8,
    f32,
    fields_of,
    flags_of,
    place,
    read_flagged,
    u32,
    write_flagged,
)
from common.messages.movement import MotionAction, read_actions
from common.position import Position

HOLD_RUN: Final = 2


_STAMPS: Final = struct.Struct("<4H")  # in one call, since every report has them
_FIELD_BITS: Final = 11
_POSITION_AND_STAMPS_SIZE: Final = 40


class Stamps(Record, frozen=True, gc=False):
    """The newest sequence numbers that the server gave the player."""

    instance: U16 = 0
    server_control: U16 = 0
    teleport: U16 = 0
    force_position: U16 = 0

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(*reader.unpack(_STAMPS))

    def write(self, writer: Writer) -> None:
        writer.pack(_STAMPS, self.instance, self.server_control, self.teleport, self.force_position)


class RawState(Record, frozen=True, gc=False, omit_defaults=True):
    """The keys as the player holds them. The retail client leaves out (None) whatever has its default."""

    hold_key: Annotated[int | None, u32, 0x001] = None
    style: Annotated[int | None, u32, 0x002] = None
    forward: Annotated[int | None, u32, 0x004] = None
    forward_hold_key: Annotated[int | None, u32, 0x008] = None
    forward_speed: Annotated[float | None, f32, 0x010] = None
    sidestep: Annotated[int | None, u32, 0x020] = None
    sidestep_hold_key: Annotated[int | None, u32, 0x040] = None
    sidestep_speed: Annotated[float | None, f32, 0x080] = None
    turn: Annotated[int | None, u32, 0x100] = None
    turn_hold_key: Annotated[int | None, u32, 0x200] = None
    turn_speed: Annotated[float | None, f32, 0x400] = None
    actions: tuple[MotionAction, ...] = ()  # counted in the flags' upper bits

    @classmethod
    def read(cls, reader: Reader) -> Self:
        flags = reader.u32()
        fields = read_flagged(reader, fields_of(cls), flags)
        return cls(**fields, actions=read_actions(reader, flags >> _FIELD_BITS))

    def write(self, writer: Writer) -> None:
        flags = flags_of(self)
        writer.u32(flags | len(self.actions) << _FIELD_BITS)
        write_flagged(writer, fields_of(RawState), self, flags)
        for action in self.actions:
            action.write(writer)


class MoveToState(Action, frozen=True):
    code: ClassVar[int] = 0xF61C
    state: RawState
    position: Position
    stamps: Stamps
    contact: bool = True
    standing_long_jump: bool = False

    @classmethod
    def read(cls, reader: Reader) -> Self:
        state, position, stamps = RawState.read(reader), place.read(reader), Stamps.read(reader)
        flags = reader.u8()
        return cls(state, position, stamps, flags & 1 != 0, flags & 2 != 0)

    def write(self, writer: Writer) -> None:
        self.state.write(writer)
        place.write(writer, self.position)
        self.stamps.write(writer)
        writer.u8(self.contact | self.standing_long_jump << 1)
        writer.align()


class AutonomousPosition(Action, frozen=True):
    code: ClassVar[int] = 0xF753
    position: Place
    stamps: Stamps
    contact: Annotated[bool, aligned(bool8)] = True


class Jump(Action, frozen=True):
    code: ClassVar[int] = 0xF61B
    extent: float
    velocity: Vec3  # x right, y forward, z up
    position: Position | None  # the retail client sends one; ACE also takes 8 spare bytes at the end instead
    stamps: Stamps

    @classmethod
    def read(cls, reader: Reader) -> Self:
        extent, velocity = reader.f32(), reader.vec()
        if reader.left >= _POSITION_AND_STAMPS_SIZE:
            return cls(extent, velocity, place.read(reader), Stamps.read(reader))
        stamps = Stamps.read(reader)
        reader.take(8)
        return cls(extent, velocity, None, stamps)

    def write(self, writer: Writer) -> None:
        writer.f32(self.extent, *self.velocity)
        if self.position is not None:
            place.write(writer, self.position)
        self.stamps.write(writer)
        if self.position is None:
            writer.u32(0, 0)


class LoginComplete(Action, frozen=True):
    """Needed after entering the world and after every teleport."""

    code: ClassVar[int] = 0x00A1
