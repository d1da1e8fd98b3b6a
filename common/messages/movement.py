"""What the server says of how objects move. Commands and stances here are the low 16 bits of the full value.

These arrive by the thousand, so they are read by hand with few calls, not field by field.
"""

import struct
from typing import ClassVar, Final, Self

from common.binary import Malformed, Reader, Writer
from common.geometry import Vec3
from common.messages.layout import U16, U32, Record, ServerMessage, Vec
from common.position import Position

STICKY: Final = 0x1
STANDING_LONG_JUMP: Final = 0x2

_MOVEMENT_HEAD: Final = struct.Struct("<BBH")
_ACTION: Final = struct.Struct("<HHf")
_MOVE_TO: Final = struct.Struct("<I3fI7f")
_TURN_TO: Final = struct.Struct("<I2f")
_MOTION_HEAD: Final = struct.Struct("<I3H?x")


class MotionAction(Record, frozen=True, gc=False):
    """A motion that plays once, such as an emote or an attack."""

    command: int
    sequence: int = 0  # 15 bits
    autonomous: bool = False
    speed: float = 1.0

    @classmethod
    def read(cls, reader: Reader) -> Self:
        command, stamp, speed = reader.unpack(_ACTION)
        return cls(command, stamp & 0x7FFF, stamp >= 0x8000, speed)

    def write(self, writer: Writer) -> None:
        writer.pack(
            _ACTION, self.command & 0xFFFF, self.sequence & 0x7FFF | self.autonomous << 15, self.speed
        )


# A state's optional fields in wire order, which is not the order of their bits.
_STATE_FIELDS: Final = (
    (0x01, "H"),
    (0x02, "H"),
    (0x08, "H"),
    (0x20, "H"),
    (0x04, "f"),
    (0x10, "f"),
    (0x40, "f"),
)


def _state_layout(bits: int) -> tuple[struct.Struct, tuple[int, ...]]:
    """The layout of the fields that are present, and for each field its index there, or -1."""
    present = [field for field in _STATE_FIELDS if field[0] & bits]
    indices = tuple(present.index(field) if field in present else -1 for field in _STATE_FIELDS)
    return struct.Struct("<" + "".join(code for _, code in present)), indices


_STATE_LAYOUTS: Final = tuple(_state_layout(bits) for bits in range(0x80))


class MotionState(Record, frozen=True, gc=False):
    """None is a field left off the wire: a missing command has stopped, and a missing speed is 1."""

    style: int | None = None
    forward: int | None = None
    sidestep: int | None = None
    turn: int | None = None
    forward_speed: float | None = None
    sidestep_speed: float | None = None
    turn_speed: float | None = None
    actions: tuple[MotionAction, ...] = ()

    @classmethod
    def read(cls, reader: Reader) -> Self:
        bits = reader.u32()
        layout, (a, b, c, d, e, f, g) = _STATE_LAYOUTS[bits & 0x7F]
        found = (*reader.unpack(layout), None)
        actions = read_actions(reader, bits >> 7) if bits >> 7 else ()
        if reader.at & 3:
            reader.align()
        return cls(found[a], found[b], found[c], found[d], found[e], found[f], found[g], actions)

    def write(self, writer: Writer) -> None:
        commands = (self.style, self.forward, self.sidestep, self.turn)
        values = (*commands, self.forward_speed, self.sidestep_speed, self.turn_speed)
        bits = sum(bit for (bit, _), value in zip(_STATE_FIELDS, values, strict=True) if value is not None)
        writer.u32(bits | len(self.actions) << 7)
        writer.pack(_STATE_LAYOUTS[bits][0], *[value for value in values if value is not None])
        for action in self.actions:
            action.write(writer)
        writer.align()


def read_actions(reader: Reader, count: int) -> tuple[MotionAction, ...]:
    return tuple([MotionAction.read(reader) for _ in range(reader.bounded(count, _ACTION.size))])


class StateMovement(Record, frozen=True, gc=False, tag_field="type", tag=0):
    """Play this state until told otherwise."""

    stance: int = 0
    state: MotionState = MotionState()
    flags: int = 0  # STICKY, STANDING_LONG_JUMP
    sticky_to: int = 0  # a guid, on the wire only with STICKY


class MoveTo(Record, frozen=True, gc=False, tag_field="type"):
    stance: int
    destination: Position  # without a rotation
    options: int  # the movement parameters' flags
    distance: float
    min_distance: float
    fail_distance: float
    speed: float
    walk_run_threshold: float
    heading: float
    run_rate: float
    flags: int = 0


class MoveToObject(MoveTo, frozen=True, kw_only=True, tag=6):
    """`destination` is where the target stood."""

    target: int


class MoveToPosition(MoveTo, frozen=True, tag=7):
    pass


class TurnTo(Record, frozen=True, gc=False, tag_field="type"):
    stance: int
    options: int
    speed: float
    heading: float
    flags: int = 0


class TurnToObject(TurnTo, frozen=True, kw_only=True, tag=8):
    target: int
    target_heading: float = 0.0  # the way to face if the target is not known


class TurnToHeading(TurnTo, frozen=True, tag=9):
    pass


Movement = StateMovement | MoveToObject | MoveToPosition | TurnToObject | TurnToHeading


def read_movement(reader: Reader) -> Movement:
    kind, flags, stance = reader.unpack(_MOVEMENT_HEAD)
    if kind == 0:
        return StateMovement(stance, MotionState.read(reader), flags, reader.u32() if flags & STICKY else 0)
    if kind == 6:
        target = reader.u32()
        values = reader.unpack(_MOVE_TO)
        return MoveToObject(stance, Position(*values[:4]), *values[4:], flags=flags, target=target)  # type: ignore[misc]
    if kind == 7:
        values = reader.unpack(_MOVE_TO)
        return MoveToPosition(stance, Position(*values[:4]), *(*values[4:], flags))
    if kind == 8:
        target, target_heading = reader.u32(), reader.f32()
        options, speed, heading = reader.unpack(_TURN_TO)
        return TurnToObject(
            stance, options, speed, heading, flags, target=target, target_heading=target_heading
        )
    if kind == 9:
        options, speed, heading = reader.unpack(_TURN_TO)
        return TurnToHeading(stance, options, speed, heading, flags)
    raise Malformed(f"movement type {kind} is unknown")


def write_movement(writer: Writer, movement: Movement) -> None:
    writer.pack(_MOVEMENT_HEAD, movement.__struct_config__.tag, movement.flags, movement.stance)
    if isinstance(movement, MoveToObject | TurnToObject):
        writer.u32(movement.target)
    if isinstance(movement, TurnToObject):
        writer.f32(movement.target_heading)
    match movement:
        case StateMovement():
            movement.state.write(writer)
            if movement.flags & STICKY:
                writer.u32(movement.sticky_to)
        case MoveTo(_, destination, options, distance, least, most, speed, threshold, heading, run_rate):
            numbers = (distance, least, most, speed, threshold, heading, run_rate)
            writer.pack(_MOVE_TO, destination.cell, *destination.origin, options, *numbers)
        case TurnTo():
            writer.pack(_TURN_TO, movement.options, movement.speed, movement.heading)


class UpdateMotion(ServerMessage, frozen=True, gc=False):
    opcode: ClassVar[int] = 0xF74C
    guid: int
    instance_sequence: int
    movement_sequence: int
    server_control_sequence: int
    autonomous: bool
    movement: Movement

    @classmethod
    def read(cls, reader: Reader) -> Self:
        guid, instance, sequence, server_control, autonomous = reader.unpack(_MOTION_HEAD)
        return cls(guid, instance, sequence, server_control, autonomous, read_movement(reader))

    def write(self, writer: Writer) -> None:
        sequences = (self.instance_sequence, self.movement_sequence, self.server_control_sequence)
        writer.pack(_MOTION_HEAD, self.guid, *sequences, self.autonomous)
        write_movement(writer, self.movement)


_HAS_VELOCITY: Final = 0x01
_HAS_PLACEMENT: Final = 0x02
_GROUNDED: Final = 0x04
_ZERO_PARTS: Final = (0x08, 0x10, 0x20, 0x40)  # w, x, y or z of the rotation is 0 and left out
_GUID_AND_FLAGS: Final = struct.Struct("<II")


def _position_layout(flags: int) -> tuple[struct.Struct, tuple[int, ...], int]:
    """The layout after the flags; the index there of each part of the rotation, or -1; the next index."""
    present = [bit for bit in _ZERO_PARTS if not flags & bit]
    indices = tuple(4 + present.index(bit) if bit in present else -1 for bit in _ZERO_PARTS)
    optional = "3f" * bool(flags & _HAS_VELOCITY) + "I" * bool(flags & _HAS_PLACEMENT)
    return struct.Struct(f"<I{3 + len(present)}f{optional}4H"), indices, 4 + len(present)


_POSITION_LAYOUTS: Final = tuple(_position_layout(flags) for flags in range(0x80))


class UpdatePosition(ServerMessage, frozen=True, gc=False):
    opcode: ClassVar[int] = 0xF748
    guid: int
    position: Position
    instance_sequence: int
    position_sequence: int
    teleport_sequence: int
    force_position_sequence: int
    grounded: bool = True
    velocity: Vec3 | None = None
    placement: int | None = None

    @classmethod
    def read(cls, reader: Reader) -> Self:
        guid, flags = reader.unpack(_GUID_AND_FLAGS)
        layout, (w, x, y, z), rest = _POSITION_LAYOUTS[flags & 0x7F]
        found = reader.unpack(layout) + (0.0,)  # noqa: RUF005 (adding tuples is quicker)
        return cls(
            guid,
            Position(found[0], found[1], found[2], found[3], (found[w], found[x], found[y], found[z])),
            found[-5],
            found[-4],
            found[-3],
            found[-2],
            flags & _GROUNDED != 0,
            found[rest : rest + 3] if flags & _HAS_VELOCITY else None,
            found[-6] if flags & _HAS_PLACEMENT else None,
        )

    def write(self, writer: Writer) -> None:
        position = self.position
        flags = _GROUNDED * self.grounded
        values = [position.cell, position.x, position.y, position.z]
        for bit, part in zip(_ZERO_PARTS, position.rotation, strict=True):
            if part:
                values.append(part)
            else:
                flags |= bit
        if self.velocity is not None:
            flags |= _HAS_VELOCITY
            values += self.velocity
        if self.placement is not None:
            flags |= _HAS_PLACEMENT
            values.append(self.placement)
        values += (self.instance_sequence, self.position_sequence)
        values += (self.teleport_sequence, self.force_position_sequence)
        writer.pack(_GUID_AND_FLAGS, self.guid, flags)
        writer.pack(_POSITION_LAYOUTS[flags][0], *values)


class VectorUpdate(ServerMessage, frozen=True, gc=False):
    opcode: ClassVar[int] = 0xF74E
    guid: U32
    velocity: Vec  # in world axes
    omega: Vec
    instance_sequence: U16
    vector_sequence: U16
