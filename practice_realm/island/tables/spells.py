"""The island's spells and components: what the DAT says of each, and what the realm makes it do.

Spells have retail's ids, categories and plain names, so that a bot written here runs on a real server.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from common.dat import spells
from common.dat.spells import (
    Component,
    ComponentKind,
    ComponentMap,
    ComponentTable,
    School,
    SpellDefinition,
    SpellFlag,
    SpellKind,
    SpellTable,
)
from common.messages import stats
from common.messages.flags import DamageType, EnchantmentType, ItemType
from common.motion_commands import STYLE, from_name
from practice_realm.content.spells import Bolt, Boost, Place, Recall, SpellEffect, StatChange, VitalTransfer
from practice_realm.island.ids import SetupId

VITAE: Final = 666
FLAME_BOLT_CLASS: Final = 900300

_FIRST_COMPONENT_CLASS: Final = 900200
_FIRST_ICON: Final = 0x06000080
_FIZZLE: Final = 81  # an effect
_BUFF_SECONDS: Final = (900.0, 1800.0)  # by level, as are the next two
_POWER: Final = (1, 10)
_NUMERALS: Final = ("I", "II")
_TO_ATTRIBUTE: Final = int(EnchantmentType.ATTRIBUTE | EnchantmentType.SINGLE_STAT | EnchantmentType.ADDITIVE)
_TO_ARMOR: Final = int(EnchantmentType.BODY_ARMOR | EnchantmentType.MULTIPLE_STAT | EnchantmentType.ADDITIVE)
_ON_SELF: Final = SpellFlag.BENEFICIAL | SpellFlag.SELF_TARGETED


class IslandComponent(NamedTuple):
    id: int  # in retail's range for its kind
    name: str
    kind: ComponentKind
    setup: SetupId
    word: str = ""
    gesture: int = STYLE  # the bare class bit means none

    @property
    def weenie_class(self) -> int:
        return _FIRST_COMPONENT_CLASS + self.id


_SCARABS: Final = (
    IslandComponent(1, "Lead Scarab", ComponentKind.SCARAB, SetupId.LEAD_SCARAB),
    IslandComponent(
        2, "Iron Scarab", ComponentKind.SCARAB, SetupId.IRON_SCARAB, "", from_name("MagicPowerUp01")
    ),
)
_SPOKEN: Final = (
    IslandComponent(7, "Sea Lavender", ComponentKind.HERB, SetupId.HERB, "Orrun"),
    IslandComponent(25, "Powdered Coral", ComponentKind.POWDER, SetupId.POWDER, "Tal"),
    IslandComponent(37, "Kelp Oil", ComponentKind.POTION, SetupId.OIL, "Vessa"),
)
_INWARD: Final = IslandComponent(
    49, "Willow Talisman", ComponentKind.TALISMAN, SetupId.WILLOW_TALISMAN, "", from_name("MagicSelfHeart")
)
_OUTWARD: Final = IslandComponent(
    50, "Rowan Talisman", ComponentKind.TALISMAN, SetupId.ROWAN_TALISMAN, "", from_name("MagicBlast")
)
COMPONENTS: Final = (*_SCARABS, *_SPOKEN, _INWARD, _OUTWARD)


class IslandSpell(NamedTuple):
    id: int
    name: str
    description: str
    school: School
    category: int
    flags: int
    level: int  # 0 for the first
    mana: int
    effect: SpellEffect
    emblem: str  # what its icon shows
    target_effect: int = 0
    seconds: float = 0.0


_KINDS: Final = {
    StatChange: SpellKind.ENCHANTMENT,
    Bolt: SpellKind.PROJECTILE,
    Boost: SpellKind.BOOST,
    VitalTransfer: SpellKind.TRANSFER,
    Recall: SpellKind.PORTAL_RECALL,
}
# The attribute, the category, the effect that is played, and the ids: Self I and II, then Other I and II.
_ATTRIBUTE_BUFFS: Final = {
    "Strength": (stats.STRENGTH, 1, 6, (2, 1328, 1, 1333)),
    "Endurance": (stats.ENDURANCE, 3, 10, (1349, 1350, 1355, 1356)),
    "Quickness": (stats.QUICKNESS, 5, 12, (1397, 1398, 1403, 1404)),
    "Coordination": (stats.COORDINATION, 7, 8, (1373, 1374, 1379, 1380)),
    "Focus": (stats.FOCUS, 9, 14, (1421, 1422, 1427, 1428)),
    "Willpower": (stats.SELF, 11, 16, (1445, 1446, 1451, 1452)),
}
_RECALLS: Final = {
    1635: ("Lifestone Recall", Place.LIFE_STONE),
    1636: ("Lifestone Sending", Place.LIFE_STONE),
    2645: ("Portal Recall", Place.LAST_PORTAL),
    48: ("Primary Portal Recall", Place.LAST_PORTAL),
    2647: ("Secondary Portal Recall", Place.LAST_PORTAL),
}


def _family(
    name: str,
    ids: tuple[int, ...],
    school: School,
    category: int,
    played: int,
    *levels: tuple[str, SpellEffect],
) -> Iterator[IslandSpell]:
    """Helpful spells. Each level has a description, with a gap for whose it is, and an effect."""
    for index, id in enumerate(ids):
        on_other, level = divmod(index, len(levels))
        about, effect = levels[level]
        title = f"{name} {'Other' if on_other else 'Self'} {_NUMERALS[level]}"
        about = about.format("the target's" if on_other else "your")
        flags = SpellFlag.BENEFICIAL if on_other else _ON_SELF
        seconds = _BUFF_SECONDS[level] if isinstance(effect, StatChange) else 0.0
        yield IslandSpell(
            id, title, about, school, category, flags, level, 2 + level, effect, name, played, seconds
        )


def _buffs() -> Iterator[IslandSpell]:
    for name, (attribute, category, played, ids) in _ATTRIBUTE_BUFFS.items():
        levels = [
            (f"Adds {k} to {{}} {name.lower()}.", StatChange(_TO_ATTRIBUTE, attribute, k)) for k in (10, 20)
        ]
        yield from _family(name, ids, School.CREATURE, category, played, *levels)
    levels = [(f"Adds {k} to {{}} armor.", StatChange(_TO_ARMOR, 0, k)) for k in (20, 40)]
    yield from _family("Armor", (24, 1308, 23, 1313), School.LIFE, 115, 55, *levels)


def _restoratives() -> Iterator[IslandSpell]:
    for name, word, vital, category, played, ids in (
        ("Heal", "health", stats.HEALTH, 79, 31, (6, 1157, 5, 1162)),
        ("Revitalize", "stamina", stats.STAMINA, 81, 35, (1177, 1178, 1183, 1184)),
    ):
        boosts = [(f"Restores {k} to {k + 8} of {{}} {word}.", Boost(vital, k, 8)) for k in (10, 18)]
        yield from _family(name, ids, School.LIFE, category, played, *boosts)
    transfers = [
        (
            f"Turns half of {{}} stamina into mana, less {loss:.0%}.",
            VitalTransfer(stats.STAMINA, stats.MANA, 0.5, loss),
        )
        for loss in (0.25, 0.1)
    ]
    yield from _family("Stamina to Mana", (1676, 1677), School.LIFE, 89, 76, *transfers)


def _hostile() -> Iterator[IslandSpell]:
    for level, (bolt, weakness) in enumerate(((27, 3), (81, 1339))):
        cast = (SpellFlag.RESISTABLE, level, 3 + level)
        least, points = 12 + 10 * level, 10 + 10 * level
        name, about = (
            f"Flame Bolt {_NUMERALS[level]}",
            f"Throws fire that does {least} to {least + 6} damage.",
        )
        fire = Bolt(DamageType.FIRE, least, 6, FLAME_BOLT_CLASS)
        yield IslandSpell(bolt, name, about, School.WAR, 121, *cast, fire, "Flame")
        name, about = f"Weakness Other {_NUMERALS[level]}", f"Takes {points} from the target's strength."
        sapping = StatChange(_TO_ATTRIBUTE, stats.STRENGTH, -points)
        yield IslandSpell(weakness, name, about, School.CREATURE, 2, *cast, sapping, "Weakness", 7, 60.0)


def _recalls() -> Iterator[IslandSpell]:
    for id, (name, place) in _RECALLS.items():
        where = (
            "the life stone that you last used" if place is Place.LIFE_STONE else "where your last portal led"
        )
        emblem = "Lifestone" if place is Place.LIFE_STONE else "Portal"
        yield IslandSpell(
            id, name, f"Takes you to {where}.", School.ITEM, 201, _ON_SELF, 0, 0, Recall(place), emblem
        )


def _vitae() -> IslandSpell:
    type = EnchantmentType.VITAE | EnchantmentType.MULTIPLE_STAT | EnchantmentType.MULTIPLICATIVE
    effect = StatChange(int(type | EnchantmentType.VITAL | EnchantmentType.SKILL), 0, 1.0)
    about = "Dying has weakened you. Earn experience to recover."
    return IslandSpell(VITAE, "Vitae", about, School.CREATURE, 204, 0, 0, 0, effect, "Vitae", seconds=-1.0)


SPELLS: Final = (*_buffs(), *_restoratives(), *_hostile(), *_recalls(), _vitae())


def icon_of(spell: IslandSpell) -> int:
    return _FIRST_ICON + SPELLS.index(spell)


def _definition(spell: IslandSpell) -> SpellDefinition:
    talisman = _INWARD if spell.flags & SpellFlag.SELF_TARGETED else _OUTWARD
    key = spells.formula_key(spell.name, spell.description)
    return SpellDefinition(
        spell.name,
        spell.description,
        spell.school,
        icon_of(spell),
        spell.category,
        spell.flags,
        spell.mana,
        base_range=30.0,
        range_per_skill=0.25,
        power=_POWER[spell.level],
        economy=1.0,
        formula_version=1,
        burn_rate=0.5,
        kind=_KINDS[type(spell.effect)],
        id=spell.id,
        duration=spell.seconds,
        scrambled_formula=tuple(
            each.id + key & 0xFFFFFFFF for each in (_SCARABS[spell.level], *_SPOKEN, talisman)
        ),
        target_effect=spell.target_effect,
        fizzle_effect=_FIZZLE,
        sort_order=SPELLS.index(spell),
        target_types=ItemType.CREATURE,
    )


def spell_tables() -> tuple[SpellTable, ComponentTable, ComponentMap]:
    components = {
        each.id: Component(
            each.name, each.kind - 1, each.setup.icon, each.kind, each.gesture, 0.5, each.word, 0.5
        )
        for each in COMPONENTS
    }
    return (
        SpellTable(spells.SPELL_TABLE_ID, {spell.id: _definition(spell) for spell in SPELLS}, {}),
        ComponentTable(spells.COMPONENT_TABLE_ID, components),
        ComponentMap(
            spells.COMPONENT_MAP_ID,
            {each.id: each.weenie_class for each in COMPONENTS},
            {each.id: each.name.replace(" ", "") for each in COMPONENTS},
        ),
    )
