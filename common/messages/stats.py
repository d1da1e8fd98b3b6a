"""The player's attributes, skills, vitals and enchantments: first in whole, then change by change."""

import struct
from typing import Annotated, ClassVar, Final, Self

from msgspec import field

from common.binary import Malformed, Reader, Writer
from common.messages.layout import (
    F32,
    F64,
    I32,
    U8,
    U16,
    U32,
    Record,
    ServerEvent,
    ServerMessage,
    bool32,
    counted,
    f32,
    f64,
    fields_of,
    flags_of,
    i32,
    i64,
    nested,
    place,
    read_flagged,
    row,
    server_text,
    table,
    u16,
    u32,
    write_flagged,
)
from common.position import Position

STRENGTH, ENDURANCE, QUICKNESS, COORDINATION, FOCUS, SELF = ATTRIBUTES = (1, 2, 3, 4, 5, 6)
HEALTH, STAMINA, MANA = VITALS = (1, 3, 5)  # these name the maximum; one more names the current value
ATTRIBUTE_NAMES: Final = dict(
    zip(ATTRIBUTES, ("strength", "endurance", "quickness", "coordination", "focus", "self"), strict=True)
)
VITAL_NAMES: Final = dict(zip(VITALS, ("health", "stamina", "mana"), strict=True))


class Attribute(Record, frozen=True):
    ranks: U32 = 0
    start: U32 = 0
    experience: U32 = 0


class Vital(Record, frozen=True):
    ranks: U32 = 0
    start: U32 = 0
    experience: U32 = 0
    current: U32 = 0


class Skill(Record, frozen=True):
    ranks: U16 = 0
    version: U16 = 1
    training: U32 = 1  # 1 untrained, 2 trained, 3 specialised
    experience: U32 = 0
    initial: U32 = 0
    resistance: U32 = 0
    last_used: F64 = 0.0


class Enchantment(Record, frozen=True):
    spell: U16
    layer: U16 = 1
    category: U16 = 0
    has_set: U16 = 1
    power: U32 = 0
    start: F64 = 0.0  # seconds from now: 0 or negative
    duration: F64 = -1.0  # -1 for no end
    caster: U32 = 0
    degrade_modifier: F32 = 0.0
    degrade_limit: F32 = -666.0
    last_degraded: F64 = 0.0
    type: U32 = 0  # 0x1 attribute, 0x2 vital, 0x10 skill, 0x4000 multiplies, 0x8000 adds
    key: U32 = 0
    value: F32 = 0.0
    spell_set: U32 = 0


_ENCHANTMENTS: Final = counted(nested(Enchantment))


class Enchantments(Record, frozen=True):
    multiplicative: Annotated[tuple[Enchantment, ...], _ENCHANTMENTS, 0x1] = ()
    additive: Annotated[tuple[Enchantment, ...], _ENCHANTMENTS, 0x2] = ()
    cooldown: Annotated[tuple[Enchantment, ...], _ENCHANTMENTS, 0x8] = ()
    vitae: Annotated[Enchantment | None, nested(Enchantment), 0x4] = None

    @property
    def all(self) -> tuple[Enchantment, ...]:
        return (*self.multiplicative, *self.additive, *self.cooldown, *filter(None, [self.vitae]))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(**read_flagged(reader, fields_of(cls), reader.u32()))

    def write(self, writer: Writer) -> None:
        writer.u32(flags_of(self))
        write_flagged(writer, fields_of(Enchantments), self, flags_of(self))


class Properties(Record, frozen=True):
    weenie_type: U32 = 10
    ints: Annotated[dict[int, int], table(i32, 64), 0x01] = field(default_factory=dict)
    int64s: Annotated[dict[int, int], table(i64, 64), 0x80] = field(default_factory=dict)
    bools: Annotated[dict[int, bool], table(bool32, 32), 0x02] = field(default_factory=dict)
    floats: Annotated[dict[int, float], table(f64, 32), 0x04] = field(default_factory=dict)
    strings: Annotated[dict[int, str], table(server_text, 32), 0x10] = field(default_factory=dict)
    data_ids: Annotated[dict[int, int], table(u32, 32), 0x08] = field(default_factory=dict)
    guids: Annotated[dict[int, int], table(u32, 32), 0x40] = field(default_factory=dict)
    positions: Annotated[dict[int, Position], table(place, 16), 0x20] = field(default_factory=dict)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        flags = reader.u32()
        return cls(reader.u32(), **read_flagged(reader, fields_of(cls), flags))

    def write(self, writer: Writer) -> None:
        writer.u32(flags_of(self), self.weenie_type)
        write_flagged(writer, fields_of(Properties), self, flags_of(self))


_HAS_INTERFACE: Final = 0x200


class Options(Record, frozen=True):
    """The retail client's settings, which the server keeps for it."""

    first: U32 = 0
    shortcuts: Annotated[tuple[tuple[int, int, int], ...], counted(row(u32, u32, u32)), 0x1] = ()
    spell_bars: Annotated[tuple[tuple[int, ...], ...], row(*[counted(u32)] * 8), 0x400] = ((),) * 8
    desired_components: Annotated[dict[int, int], table(u32, 256), 0x8] = field(default_factory=dict)
    spellbook_filters: Annotated[int, u32, 0x20] = 0
    second: Annotated[int, u32, 0x40] = 0


_SKILLS: Final = table(nested(Skill), 32)
_SPELLS: Final = table(f32, 64)
_INVENTORY: Final = counted(row(u32, u32))
_EQUIPPED: Final = counted(row(u32, u32, u32))
_HAS_ATTRIBUTES_AND_SKILLS: Final = 0x3
_HAS_SPELLS: Final = 0x100
_HAS_ENCHANTMENTS: Final = 0x200
_EVERY_ATTRIBUTE: Final = 0x1FF


class PlayerDescription(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0013
    properties: Properties
    attributes: dict[int, Attribute]  # by STRENGTH and the rest
    vitals: dict[int, Vital]  # by HEALTH, STAMINA and MANA
    skills: dict[int, Skill]
    spells: dict[int, float] = field(default_factory=dict)
    enchantments: Enchantments = Enchantments()
    options: Options = Options()
    interface: bytes = b""  # the retail client's window layout, opaque to the server
    inventory: tuple[tuple[int, int], ...] = ()  # guid; ContainerKind
    equipped: tuple[tuple[int, int, int], ...] = ()  # guid; wielded location; priority

    @classmethod
    def read(cls, reader: Reader) -> Self:
        properties = Properties.read(reader)
        parts, _, _ = reader.u32(), reader.u32(), reader.u32()
        attributes = {key: Attribute.read(reader) for key in ATTRIBUTES}
        vitals = {key: Vital.read(reader) for key in VITALS}
        skills = _SKILLS.read(reader)
        spells = _SPELLS.read(reader) if parts & _HAS_SPELLS else {}
        enchantments = Enchantments.read(reader) if parts & _HAS_ENCHANTMENTS else Enchantments()
        flags = reader.u32()
        options = Options(reader.u32(), **read_flagged(reader, fields_of(Options), flags))
        interface = reader.take(_possessions_start(reader) - reader.at) if flags & _HAS_INTERFACE else b""
        possessions = _INVENTORY.read(reader), _EQUIPPED.read(reader)
        return cls(
            properties, attributes, vitals, skills, spells, enchantments, options, interface, *possessions
        )

    def write(self, writer: Writer) -> None:
        self.properties.write(writer)
        parts = _HAS_SPELLS * bool(self.spells) | _HAS_ENCHANTMENTS * bool(self.enchantments.all)
        writer.u32(_HAS_ATTRIBUTES_AND_SKILLS | parts, 1, _EVERY_ATTRIBUTE)
        for key in ATTRIBUTES:
            self.attributes[key].write(writer)
        for key in VITALS:
            self.vitals[key].write(writer)
        _SKILLS.write(writer, self.skills)
        if self.spells:
            _SPELLS.write(writer, self.spells)
        if self.enchantments.all:
            self.enchantments.write(writer)
        flags = flags_of(self.options) | _HAS_INTERFACE * bool(self.interface)
        writer.u32(flags, self.options.first)
        write_flagged(writer, fields_of(Options), self.options, flags)
        writer.put(self.interface)
        _INVENTORY.write(writer, self.inventory)
        _EQUIPPED.write(writer, self.equipped)


def _possessions_start(reader: Reader) -> int:
    """The interface blob has no length. It ends where two counted lists would exactly fill the message."""
    data = reader.data
    for start in range(reader.at, len(data) - 7):
        second = start + 4 + 8 * struct.unpack_from("<I", data, start)[0]
        if second + 4 <= len(data) and second + 4 + 12 * struct.unpack_from("<I", data, second)[0] == len(
            data
        ):
            return start
    raise Malformed("no list of possessions follows the interface settings")


class UpdateInt(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02CD
    sequence: U8
    key: U32
    value: I32


class UpdateSkill(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02DD
    sequence: U8
    key: U32
    skill: Skill


class UpdateAttribute(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02E3
    sequence: U8
    key: U32
    attribute: Attribute


class UpdateVital(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02E7
    sequence: U8
    key: U32  # HEALTH, STAMINA or MANA
    vital: Vital


class UpdateCurrentVital(ServerMessage, frozen=True):
    opcode: ClassVar[int] = 0x02E9
    sequence: U8
    key: U32  # one more than HEALTH, STAMINA or MANA
    current: U32


class AddEnchantment(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02C2
    enchantment: Enchantment


class AddEnchantments(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02C4
    enchantments: Annotated[tuple[Enchantment, ...], _ENCHANTMENTS]


class RemoveEnchantment(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02C3
    spell: U16
    layer: U16


class DispelEnchantment(RemoveEnchantment, frozen=True):
    code: ClassVar[int] = 0x02C7


class RemoveEnchantments(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x02C5
    spells: Annotated[tuple[tuple[int, int], ...], counted(row(u16, u16))]  # spell; layer


class DispelEnchantments(RemoveEnchantments, frozen=True):
    code: ClassVar[int] = 0x02C8


class PurgeEnchantments(ServerEvent, frozen=True):
    """At death. Vitae, cooldowns and the spells of worn items, which have no end, stay."""

    code: ClassVar[int] = 0x02C6


class PurgeBadEnchantments(ServerEvent, frozen=True):
    """At death, for a character that keeps its beneficial spells."""

    code: ClassVar[int] = 0x0312
