"""The tables of spells and of their components."""

import enum
import functools
import struct
from typing import Final, NamedTuple

from msgspec import Struct

from common.binary import Reader
from common.dat import fields

SPELL_TABLE_ID: Final = 0x0E00000E
COMPONENT_TABLE_ID: Final = 0x0E00000F
COMPONENT_MAP_ID: Final = 0x27000002

SWAP_NIBBLES: Final = bytes((byte << 4 | byte >> 4) & 0xFF for byte in range(256))  # how text is hidden
SPELL_HEAD: Final = struct.Struct("<5I2fIfIf2I")  # from `school` to `id`
SPELL_DURATION: Final = struct.Struct("<d2f")
SPELL_TAIL: Final = struct.Struct("<3Idf3I")  # from `caster_effect` to `mana_per_target`
FORMULA_SLOTS: Final = 8
_HIGHEST_COMPONENT: Final = 198


class School(enum.IntEnum):
    WAR = 1
    LIFE = 2
    ITEM = 3
    CREATURE = 4
    VOID = 5


class SpellFlag(enum.IntFlag):
    RESISTABLE = 0x1
    BENEFICIAL = 0x4
    SELF_TARGETED = 0x8
    NOT_INDOORS = 0x20
    NOT_OUTDOORS = 0x40
    FELLOWSHIP = 0x2000
    NO_WIND_UP = 0x4000


class SpellKind(enum.IntEnum):
    ENCHANTMENT = 1
    PROJECTILE = 2
    BOOST = 3  # heals or harms
    TRANSFER = 4
    PORTAL_TIE = 5
    PORTAL_RECALL = 6
    PORTAL_SUMMON = 7
    PORTAL_SENDING = 8
    DISPEL = 9
    LIFE_PROJECTILE = 10
    FELLOW_BOOST = 11
    FELLOW_ENCHANTMENT = 12
    FELLOW_PORTAL_SENDING = 13
    FELLOW_DISPEL = 14
    ENCHANTMENT_PROJECTILE = 15


class ComponentKind(enum.IntEnum):
    SCARAB = 1
    HERB = 2
    POWDER = 3
    POTION = 4
    TALISMAN = 5
    TAPER = 6


class SpellDefinition(NamedTuple):
    """What a spell costs and how it is cast. Only the server knows what it changes, and by how much."""

    name: str
    description: str
    school: int
    icon: int
    category: int  # of the enchantments in one category, only the most powerful counts
    flags: int
    mana: int
    base_range: float
    range_per_skill: float
    power: int  # also the difficulty
    economy: float
    formula_version: int
    burn_rate: float
    kind: int
    id: int
    duration: float = 0.0  # of an enchantment, or of a summoned portal
    degrade_modifier: float = 0.0
    degrade_limit: float = 0.0
    scrambled_formula: tuple[int, ...] = ()  # each component's id plus `formula_key`
    caster_effect: int = 0
    target_effect: int = 0
    fizzle_effect: int = 0
    recovery_interval: float = 0.0
    recovery_amount: float = 0.0
    sort_order: int = 0
    target_types: int = 0  # item types; 0 for a spell that takes no target
    mana_per_target: int = 0

    @property
    def formula(self) -> tuple[int, ...]:
        """The components' ids. Unscrambling is most of the work of reading a spell, so it waits until now."""
        key = formula_key(self.name, self.description)
        ids = [(slot - key) & 0xFFFFFFFF for slot in self.scrambled_formula]
        # A few retail spells were scrambled with another key, which has the same low byte.
        return tuple([id if id <= _HIGHEST_COMPONENT else id & 0xFF for id in ids])


class SpellTable(Struct, frozen=True, dict=True):
    id: int
    spells: dict[int, SpellDefinition]
    sets: dict[int, dict[int, tuple[int, ...]]]  # by equipment set and number of pieces, the spells given

    @functools.cached_property
    def set_spells(self) -> frozenset[int]:
        return frozenset(spell for tiers in self.sets.values() for tier in tiers.values() for spell in tier)


class Component(NamedTuple):
    name: str
    category: int
    icon: int
    kind: int
    gesture: int
    time: float
    word: str
    burn_factor: float


class ComponentTable(Struct, frozen=True, gc=False):
    id: int
    components: dict[int, Component]


class ComponentMap(Struct, frozen=True, gc=False):
    """Which item each component is."""

    id: int
    class_ids: dict[int, int]  # by component id
    names: dict[int, str]


def text_hash(text: str) -> int:
    value = 0
    for byte in memoryview(text.encode("cp1252", errors="replace")).cast("b"):
        value = (value << 4) + byte
        if top := value & 0xF0000000:
            value = (value ^ top >> 24) & 0x0FFFFFFF
    return value & 0xFFFFFFFF


def formula_key(name: str, description: str) -> int:
    return text_hash(name) % 0x12107680 + text_hash(description) % 0xBEADCF45


def read_spell_table(r: Reader) -> SpellTable:
    id, spells = r.u32(), fields.hash_table(r, _read_spell)
    return SpellTable(id, spells, fields.hash_table(r, lambda r: fields.hash_table(r, fields.u32_list)))


def read_component_table(r: Reader) -> ComponentTable:
    return ComponentTable(r.u32(), fields.hash_table(r, _read_component))


def read_component_map(r: Reader) -> ComponentMap:
    id = r.u32()
    # The second pair of maps is for the server's own use, and is empty.
    client, _server = ((fields.packed_table(r, Reader.u32), fields.packed_table(r, _name)) for _ in range(2))
    return ComponentMap(id, *client)


def _read_spell(r: Reader) -> SpellDefinition:
    head = (_hidden_text(r), _hidden_text(r), *r.unpack(SPELL_HEAD))
    kind = head[-2]
    if kind in (SpellKind.ENCHANTMENT, SpellKind.FELLOW_ENCHANTMENT):
        duration = r.unpack(SPELL_DURATION)
    else:
        duration = (r.f64() if kind == SpellKind.PORTAL_SUMMON else 0.0, 0.0, 0.0)
    formula = tuple(filter(None, fields.u32s(r, FORMULA_SLOTS)))
    return SpellDefinition._make((*head, *duration, formula, *r.unpack(SPELL_TAIL)))


def _read_component(r: Reader) -> Component:
    return Component._make((_hidden_text(r), *fields.u32s(r, 4), r.f32(), _hidden_text(r), r.f32()))


def _name(r: Reader) -> str:
    return r.take(r.u8()).decode("cp1252", errors="replace")


def _hidden_text(r: Reader) -> str:
    data = r.take(r.u16())
    r.align()
    return data.translate(SWAP_NIBBLES).decode("cp1252", errors="replace")
