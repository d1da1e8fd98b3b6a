"""Appraising an object, and asking for a creature's health or an item's mana."""

from typing import Annotated, ClassVar, Final, Self

from msgspec import field

from common.binary import Reader, Writer
from common.messages.layout import (
    F32,
    F64,
    U16,
    U32,
    Action,
    Bool,
    Record,
    ServerEvent,
    bool32,
    counted,
    f64,
    fields_of,
    flags_of,
    i32,
    i64,
    nested,
    read_flagged,
    server_text,
    table,
    u32,
    write_flagged,
)

ENCHANTED_WITH: Final = 0x80000000  # marks a spell that is now on an item, and not one of its own


class Highlights(Record, frozen=True):
    """A bit for each figure of a profile."""

    enchanted: U16 = 0
    improved: U16 = 0


class ArmorProfile(Record, frozen=True):
    """The factor on the armour level against each type of damage."""

    slash: F32 = 1.0
    pierce: F32 = 1.0
    bludgeon: F32 = 1.0
    cold: F32 = 1.0
    fire: F32 = 1.0
    acid: F32 = 1.0
    nether: F32 = 1.0
    lightning: F32 = 1.0


class CreatureAttributes(Record, frozen=True):
    strength: U32
    endurance: U32
    quickness: U32
    coordination: U32
    focus: U32
    self: U32
    stamina: U32
    mana: U32
    max_stamina: U32
    max_mana: U32


class CreatureProfile(Record, frozen=True):
    """A creature that resists the appraisal shows only its health."""

    health: U32
    max_health: U32
    attributes: Annotated[CreatureAttributes | None, nested(CreatureAttributes), 0x8] = None
    highlights: Annotated[Highlights | None, nested(Highlights), 0x1] = None

    @classmethod
    def read(cls, reader: Reader) -> Self:
        flags = reader.u32()
        return cls(reader.u32(), reader.u32(), **read_flagged(reader, fields_of(cls), flags))

    def write(self, writer: Writer) -> None:
        writer.u32(flags_of(self), self.health, self.max_health)
        write_flagged(writer, fields_of(CreatureProfile), self, flags_of(self))


class WeaponProfile(Record, frozen=True):
    damage_type: U32 = 0
    speed: U32 = 0  # lower is faster
    skill: U32 = 0
    damage: U32 = 0  # the most that a blow does
    variance: F64 = 0.0  # the share of that by which a blow can fall short
    damage_factor: F64 = 1.0
    length: F64 = 1.0
    launch_speed: F64 = 1.0
    attack_factor: F64 = 1.0
    launch_speed_estimated: U32 = 0


class HookProfile(Record, frozen=True):
    """About the item that hangs on a house's hook."""

    flags: U32 = 0
    valid_locations: U32 = 0
    ammo_type: U32 = 0


class ArmorLevels(Record, frozen=True):
    """ACE adds 9,999 to the level of a part if nothing that covers it can be enchanted."""

    head: U32 = 0
    chest: U32 = 0
    abdomen: U32 = 0
    upper_arm: U32 = 0
    lower_arm: U32 = 0
    hand: U32 = 0
    upper_leg: U32 = 0
    lower_leg: U32 = 0
    foot: U32 = 0


class IdentifyObject(Action, frozen=True):
    """ACE answers at once and at any distance, for any guid but 0."""

    code: ClassVar[int] = 0x00C8
    guid: U32


class AppraisalInfo(ServerEvent, frozen=True, omit_defaults=True):
    """The figures include the enchantments of the moment. An unknown guid gets no parts and no success."""

    code: ClassVar[int] = 0x00C9
    guid: U32 = field(name="target")  # in `drudge decode`, an event's "guid" is the player's
    success: Bool
    ints: Annotated[dict[int, int], table(i32, 16), 0x1] = field(default_factory=dict)
    int64s: Annotated[dict[int, int], table(i64, 8), 0x2000] = field(default_factory=dict)
    bools: Annotated[dict[int, bool], table(bool32, 8), 0x2] = field(default_factory=dict)
    floats: Annotated[dict[int, float], table(f64, 8), 0x4] = field(default_factory=dict)
    strings: Annotated[dict[int, str], table(server_text, 8), 0x8] = field(default_factory=dict)
    data_ids: Annotated[dict[int, int], table(u32, 8), 0x1000] = field(default_factory=dict)
    spells: Annotated[tuple[int, ...], counted(u32), 0x10] = ()  # some marked ENCHANTED_WITH
    armor: Annotated[ArmorProfile | None, nested(ArmorProfile), 0x80] = None
    creature: Annotated[CreatureProfile | None, nested(CreatureProfile), 0x100] = None
    weapon: Annotated[WeaponProfile | None, nested(WeaponProfile), 0x20] = None
    hook: Annotated[HookProfile | None, nested(HookProfile), 0x40] = None
    armor_highlights: Annotated[Highlights | None, nested(Highlights), 0x200] = None
    weapon_highlights: Annotated[Highlights | None, nested(Highlights), 0x800] = None
    resistance_highlights: Annotated[Highlights | None, nested(Highlights), 0x400] = None
    armor_levels: Annotated[ArmorLevels | None, nested(ArmorLevels), 0x4000] = None

    @classmethod
    def read(cls, reader: Reader) -> Self:
        guid, flags, success = reader.u32(), reader.u32(), bool32.read(reader)
        return cls(guid, success, **read_flagged(reader, fields_of(cls), flags))

    def write(self, writer: Writer) -> None:
        flags = flags_of(self)
        writer.u32(self.guid, flags, self.success)
        write_flagged(writer, fields_of(AppraisalInfo), self, flags)


class QueryHealth(Action, frozen=True):
    """Subscribes to one creature's health, in place of the last. Guid 0 ends the subscription."""

    code: ClassVar[int] = 0x01BF
    guid: U32


class UpdateHealth(ServerEvent, frozen=True):
    """Comes at once, with each wound or healing, and every 5 s."""

    code: ClassVar[int] = 0x01C0
    guid: U32 = field(name="target")
    fraction: F32


class QueryItemMana(Action, frozen=True):
    code: ClassVar[int] = 0x0263
    item: U32


class ItemMana(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0264
    item: U32
    fraction: F32
    success: Bool = True
