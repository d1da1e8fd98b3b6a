"""Messages that create, change and remove objects."""

from functools import lru_cache
from typing import Annotated, ClassVar, Final, Self

from common.binary import Reader, Writer
from common.geometry import Vec3
from common.messages.layout import (
    U16,
    U32,
    Codec,
    Record,
    ServerEvent,
    ServerMessage,
    aligned,
    counted,
    f32,
    f64,
    fields_of,
    flags_of,
    nested,
    packed,
    place,
    read_flagged,
    row,
    server_text,
    table,
    u8,
    u16,
    u32,
    vec,
    write_flagged,
)
from common.messages.movement import Movement, read_movement, write_movement
from common.position import Position

_MODEL_MARK: Final = 0x11
_PALETTE: Final = packed(0x04000000)
_ICON: Final = packed(0x06000000)
_CLASS: Final = packed()
_MODEL_CHANGES: Final = (
    row(_PALETTE, u8, u8),
    row(u8, packed(0x05000000), packed(0x05000000)),
    row(u8, packed(0x01000000)),
)
_HAS_SECOND_FLAGS: Final = 0x04000000


class Model(Record, frozen=True):
    """Changes to an object's look, with whole DAT ids."""

    base_palette: int = 0
    palettes: tuple[tuple[int, int, int], ...] = ()  # palette; offset and length in units of 8 colours
    textures: tuple[tuple[int, int, int], ...] = ()  # part; old and new SurfaceTexture
    parts: tuple[tuple[int, int], ...] = ()  # part; GfxObj

    @classmethod
    def read(cls, reader: Reader) -> Self:
        _, *counts = reader.take(4)
        base_palette = _PALETTE.read(reader) if counts[0] else 0
        palettes, textures, parts = (
            tuple([change.read(reader) for _ in range(count)])
            for change, count in zip(_MODEL_CHANGES, counts, strict=True)
        )
        reader.align()
        return cls(base_palette, palettes, textures, parts)

    def write(self, writer: Writer) -> None:
        writer.u8(_MODEL_MARK, len(self.palettes), len(self.textures), len(self.parts))
        if self.palettes:
            _PALETTE.write(writer, self.base_palette)
        for change, values in zip(_MODEL_CHANGES, (self.palettes, self.textures, self.parts), strict=True):
            for value in values:
                change.write(writer, value)
        writer.align()


class Sequences(Record, frozen=True):
    position: U16 = 0
    movement: U16 = 0
    state: U16 = 0
    vector: U16 = 0
    teleport: U16 = 0
    server_control: U16 = 0
    force_position: U16 = 0
    visual: U16 = 0
    instance: U16 = 0


class Attachment(Record, frozen=True):
    """A parent or a child, and the holding point in the parent's Setup."""

    guid: U32
    location: U32


class CurrentMotion(Record, frozen=True):
    """What an object is doing as it comes into view."""

    movement: Movement | None = None
    autonomous: bool = False

    @classmethod
    def read(cls, reader: Reader) -> Self:
        data = reader.take(reader.u32())
        return cls(read_movement(Reader(data)), reader.u32() != 0) if data else cls()

    def write(self, writer: Writer) -> None:
        inner = Writer()
        if self.movement is not None:
            write_movement(inner, self.movement)
        writer.u32(len(inner.data))
        if inner.data:
            writer.put(bytes(inner))
            writer.u32(self.autonomous)


_SEQUENCES: Final = aligned(nested(Sequences))


class Physics(Record, frozen=True, omit_defaults=True):
    state: U32
    motion: Annotated[CurrentMotion | None, nested(CurrentMotion), 0x10000] = None
    placement: Annotated[int | None, u32, 0x20000] = None
    position: Annotated[Position | None, place, 0x8000] = None
    motion_table: Annotated[int | None, u32, 0x2] = None
    sound_table: Annotated[int | None, u32, 0x800] = None
    effect_table: Annotated[int | None, u32, 0x1000] = None
    setup: Annotated[int | None, u32, 0x1] = None
    parent: Annotated[Attachment | None, nested(Attachment), 0x20] = None
    children: Annotated[tuple[Attachment, ...], counted(nested(Attachment)), 0x40] = ()
    scale: Annotated[float | None, f32, 0x80] = None
    friction: Annotated[float | None, f32, 0x100] = None
    elasticity: Annotated[float | None, f32, 0x200] = None
    translucency: Annotated[float | None, f32, 0x40000] = None
    velocity: Annotated[Vec3 | None, vec, 0x4] = None
    acceleration: Annotated[Vec3 | None, vec, 0x8] = None
    omega: Annotated[Vec3 | None, vec, 0x10] = None
    default_script: Annotated[int | None, u32, 0x2000] = None
    default_script_intensity: Annotated[float | None, f32, 0x4000] = None
    sequences: Sequences = Sequences()

    @classmethod
    def read(cls, reader: Reader) -> Self:
        flags, state = reader.u32(), reader.u32()
        return cls(state, **read_flagged(reader, fields_of(cls), flags), sequences=_SEQUENCES.read(reader))

    def write(self, writer: Writer) -> None:
        flags = flags_of(self)
        writer.u32(flags, self.state)
        write_flagged(writer, fields_of(Physics), self, flags)
        _SEQUENCES.write(writer, self.sequences)


class HouseRestrictions(Record, frozen=True):
    version: U32
    open: U32
    monarch: U32
    guests: Annotated[dict[int, int], table(u32, 768, sorted_into=89)]


class Weenie(Record, frozen=True, omit_defaults=True):
    """What an object is in the game's terms. Flags above bit 31 here are those of the second flag word."""

    name: Annotated[str, server_text]
    weenie_class: Annotated[int, _CLASS] = 0
    icon: Annotated[int, _ICON] = 0x06000000
    item_type: U32 = 0
    description_flags: U32 = 0
    plural_name: Annotated[str | None, server_text, 0x1] = None
    items_capacity: Annotated[int | None, u8, 0x2] = None
    containers_capacity: Annotated[int | None, u8, 0x4] = None
    ammo_type: Annotated[int | None, u16, 0x100] = None
    value: Annotated[int | None, u32, 0x8] = None
    usable: Annotated[int | None, u32, 0x10] = None
    use_radius: Annotated[float | None, f32, 0x20] = None
    target_type: Annotated[int | None, u32, 0x80000] = None
    ui_effects: Annotated[int | None, u32, 0x80] = None
    combat_use: Annotated[int | None, u8, 0x200] = None
    structure: Annotated[int | None, u16, 0x400] = None
    max_structure: Annotated[int | None, u16, 0x800] = None
    stack_size: Annotated[int | None, u16, 0x1000] = None
    max_stack_size: Annotated[int | None, u16, 0x2000] = None
    container: Annotated[int | None, u32, 0x4000] = None
    wielder: Annotated[int | None, u32, 0x8000] = None
    valid_locations: Annotated[int | None, u32, 0x10000] = None
    wielded_location: Annotated[int | None, u32, 0x20000] = None
    priority: Annotated[int | None, u32, 0x40000] = None
    radar_color: Annotated[int | None, u8, 0x100000] = None
    radar_behavior: Annotated[int | None, u8, 0x800000] = None
    script: Annotated[int | None, u16, 0x8000000] = None
    workmanship: Annotated[float | None, f32, 0x1000000] = None
    burden: Annotated[int | None, u16, 0x200000] = None
    spell: Annotated[int | None, u16, 0x400000] = None
    house_owner: Annotated[int | None, u32, 0x2000000] = None
    house_restrictions: Annotated[HouseRestrictions | None, nested(HouseRestrictions), 0x4000000] = None
    hook_item_types: Annotated[int | None, u32, 0x20000000] = None
    monarch: Annotated[int | None, u32, 0x40] = None
    hook_type: Annotated[int | None, u16, 0x10000000] = None
    icon_overlay: Annotated[int | None, _ICON, 0x40000000] = None
    icon_underlay: Annotated[int | None, _ICON, 0x1 << 32] = None
    material_type: Annotated[int | None, u32, 0x80000000] = None
    cooldown: Annotated[int | None, u32, 0x2 << 32] = None
    cooldown_duration: Annotated[float | None, f64, 0x4 << 32] = None
    pet_owner: Annotated[int | None, u32, 0x8 << 32] = None

    @classmethod
    def read(cls, reader: Reader) -> Self:
        flags = reader.u32()
        name, weenie_class, icon, item_type, description_flags = _WEENIE_HEAD.read(reader)
        if description_flags & _HAS_SECOND_FLAGS:
            flags |= reader.u32() << 32
        optional = read_flagged(reader, fields_of(cls), flags)
        reader.align()
        return cls(name, weenie_class, icon, item_type, description_flags, **optional)

    def write(self, writer: Writer) -> None:
        flags = flags_of(self)
        description_flags = self.description_flags | (_HAS_SECOND_FLAGS if flags >> 32 else 0)
        writer.u32(flags & 0xFFFFFFFF)
        _WEENIE_HEAD.write(
            writer, (self.name, self.weenie_class, self.icon, self.item_type, description_flags)
        )
        if description_flags & _HAS_SECOND_FLAGS:
            writer.u32(flags >> 32)
        write_flagged(writer, fields_of(Weenie), self, flags)
        writer.align()


@lru_cache(maxsize=1024)
def weenie_from(data: bytes) -> Weenie:
    """The description that an ItemInfo or a WareInfo carries."""
    return Weenie.read(Reader(data))


_WEENIE_HEAD: Final[Codec] = aligned(row(server_text, _CLASS, _ICON, u32, u32))


class CreateObject(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF745
    guid: U32
    model: Model
    physics: Physics
    weenie: Weenie


class UpdateObject(CreateObject, frozen=True):
    opcode: ClassVar[int] = 0xF7DB


class PlayerCreate(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF746
    guid: U32


class ObjDescEvent(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF625
    guid: U32
    model: Model
    instance_sequence: U16
    visual_sequence: U16


class DeleteObject(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF747
    guid: U32
    instance_sequence: Annotated[int, aligned(u16)]


class SetState(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF74B
    guid: U32
    state: U32
    instance_sequence: U16
    state_sequence: U16


class PlayerTeleport(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF751
    teleport_sequence: Annotated[int, aligned(u16)]


class ParentEvent(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF749
    parent: U32
    child: U32
    location: U32
    placement: U32
    parent_instance_sequence: U16
    child_position_sequence: U16


class PickupEvent(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0xF74A
    guid: U32
    instance_sequence: U16
    position_sequence: U16


class PutInContainer(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0022
    item: U32
    container: U32
    slot: U32 = 0
    kind: U32 = 0  # ContainerKind


class InventoryRemoveObject(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x0024
    guid: U32
