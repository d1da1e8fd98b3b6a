"""The drudges, the people, and what each of them carries, wants or sells."""

from typing import Final

from msgspec.structs import replace

from common.messages import stats
from common.messages.flags import (
    DamageType,
    ItemType,
    PhysicsState,
    PropertyBool,
    PropertyDataId,
    PropertyFloat,
    PropertyInt,
    RadarBehavior,
    SkillId,
    Training,
    Usable,
)
from practice_realm.content.weenies import (
    HUMAN_CLASS,
    AwardExperience,
    BodyPart,
    GiveReward,
    InnateSkill,
    Reactions,
    SendTell,
    Supply,
    WeenieTemplate,
    WeenieType,
)
from practice_realm.island import ids
from practice_realm.island.ids import SetupId
from practice_realm.server.contents import gear, goods
from practice_realm.server.contents.templates import having, some, weenie

_ON_SIGHT, _WHEN_STRUCK = 0, 64  # when a creature attacks
_DRUDGE_KIND, _HUMAN_KIND = 3, 31
_YELLOW: Final = 8  # a radar colour
_SOLID: Final = PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS
_TOWNSPERSON_STATE: Final = (
    _SOLID
    | PhysicsState.IGNORE_COLLISIONS
    | PhysicsState.REPORT_COLLISIONS_AS_ENVIRONMENT
    | PhysicsState.EDGE_SLIDE
)
_PART_HEIGHTS: Final = (
    1,
    1,
    2,
    1,
    2,
    2,
    3,
    3,
    3,
)  # head, chest, abdomen, arm, forearm, hand, thigh, shin, foot


def _creature(
    plain: WeenieTemplate, level: int, attributes: tuple[int, ...], damage: int, armor: int = 0
) -> WeenieTemplate:
    """The attributes are strength, endurance, quickness, coordination, focus and self."""
    ints: dict[PropertyInt, int] = {
        PropertyInt.PHYSICS_STATE: _SOLID,
        PropertyInt.ITEM_TYPE: ItemType.CREATURE,
        PropertyInt.SHOWABLE_ON_RADAR: RadarBehavior.SHOW_ALWAYS,
        PropertyInt.LEVEL: level,
    }
    return replace(
        having(plain, ints),
        bools={PropertyBool.STUCK: True, PropertyBool.ATTACKABLE: True},
        attributes=dict(zip(stats.ATTRIBUTES, attributes, strict=True)),
        body_parts={
            part: BodyPart(DamageType.BLUDGEON, damage, 0.6, armor, height)
            for part, height in enumerate(_PART_HEIGHTS)
        },
    )


def _drudge(
    body: WeenieTemplate, health: int, experience: int, tolerance: int, *loot: Supply
) -> WeenieTemplate:
    level = body.ints[PropertyInt.LEVEL]
    skills = {SkillId.LIGHT_WEAPONS: 8 * level, SkillId.UNARMED_COMBAT: 8 * level, SkillId.RUN: 40}
    drudge = having(
        body,
        {
            PropertyInt.CREATURE_TYPE: _DRUDGE_KIND,
            PropertyInt.CONTAINERS_CAPACITY: 0,
            PropertyInt.XP_OVERRIDE: experience,
            PropertyInt.TOLERANCE: tolerance,
        },
        {
            PropertyFloat.VISUAL_AWARENESS_RANGE: 18.0,
            PropertyFloat.POWERUP_TIME: 2.0,
            PropertyFloat.HEALTH_RATE: 0.5,
        },
        data_ids={
            PropertyDataId.MOTION_TABLE: ids.DRUDGE_MOTIONS,
            PropertyDataId.COMBAT_TABLE: ids.DRUDGE_MANOEUVRES,
        },
    )
    return replace(
        drudge,
        vitals={stats.HEALTH: health - body.attributes[stats.ENDURANCE] // 2, stats.STAMINA: 200},
        skills={id: InnateSkill(Training.TRAINED, initial) for id, initial in skills.items()},
        contents=loot,
    )


def _person(weenie_class: int, name: str, weenie_type: WeenieType, setup: SetupId) -> WeenieTemplate:
    return having(
        _creature(weenie(weenie_class, name, weenie_type, setup), 1, (50,) * 6, damage=2),
        {PropertyInt.CREATURE_TYPE: _HUMAN_KIND},
        data_ids={
            PropertyDataId.MOTION_TABLE: ids.HUMAN_MOTIONS,
            PropertyDataId.COMBAT_TABLE: ids.HUMAN_MANOEUVRES,
        },
    )


def _townsperson(person: WeenieTemplate, reactions: Reactions) -> WeenieTemplate:
    ints: dict[PropertyInt, int] = {
        PropertyInt.PHYSICS_STATE: _TOWNSPERSON_STATE,
        PropertyInt.ITEM_USEABLE: Usable.REMOTE,
        PropertyInt.RADAR_BLIP_COLOR: _YELLOW,
        PropertyInt.LEVEL: 10,
    }
    bools: dict[int, bool] = {
        PropertyBool.STUCK: True,
        PropertyBool.ATTACKABLE: False,
        PropertyBool.ALLOW_GIVE: True,
        PropertyBool.DEAL_MAGICAL_ITEMS: person.weenie_type is WeenieType.VENDOR,
    }
    return replace(having(person, ints, {PropertyFloat.USE_RADIUS: 3.0}), bools=bools, reactions=reactions)


HUMAN: Final = having(
    _person(HUMAN_CLASS, "Human", WeenieType.CREATURE, SetupId.HUMAN),
    {PropertyInt.ITEMS_CAPACITY: 102, PropertyInt.CONTAINERS_CAPACITY: 7},
    {PropertyFloat.HEALTH_RATE: 1.0, PropertyFloat.STAMINA_RATE: 4.0, PropertyFloat.MANA_RATE: 2.0},
)

FORAGER: Final = having(
    _drudge(
        _creature(
            weenie(900100, "Drudge Forager", WeenieType.CREATURE, SetupId.DRUDGE_FORAGER),
            1,
            (20, 20, 20, 20, 5, 5),
            2,
        ),
        16,
        60,
        _WHEN_STRUCK,
        some(goods.PYREAL, 8),
        some(goods.APPLE, 2, 0.5),
        some(goods.BREAD, 1, 0.15),
        some(goods.CHARM, 1, 0.25),
        some(goods.JADE, 1, 0.15),
        some(gear.DAGGER, 1, 0.08),
        *(some(component, 3, 0.05) for component in goods.COMPONENTS),
    ),
    floats={PropertyFloat.DEFAULT_SCALE: 0.9},
)
DRUDGE: Final = _drudge(
    _creature(weenie(900002, "Drudge", WeenieType.CREATURE, SetupId.DRUDGE), 3, (40, 30, 30, 30, 10, 10), 3),
    24,
    150,
    _ON_SIGHT,
    some(goods.PYREAL, 17),
    some(goods.CHARM, 1, 0.4),
    some(gear.ARROW, 12, 0.25),
    some(goods.CHEESE, 1, 0.2),
    some(goods.HEALTH_POTION, 1, 0.1),
    some(goods.MANA_POTION, 1, 0.1),
    some(goods.JADE, 1, 0.2),
    some(goods.GARNET, 1, 0.1),
    some(goods.GOBLET, 1, 0.08),
    some(gear.DAGGER, 1, 0.12),
    some(gear.GAUNTLETS, 1, 0.08),
    some(gear.LEGGINGS, 1, 0.05),
    some(gear.JERKIN, 1, 0.05),
    some(gear.AXE, 1, 0.04),
    some(gear.RING, 1, 0.04),
    some(goods.KEY, 1, 0.03),
    some(goods.SAPPHIRE, 1, 0.01),
)
BULLY: Final = replace(
    having(
        _drudge(
            _creature(
                weenie(900101, "Drudge Bully", WeenieType.CREATURE, SetupId.DRUDGE_BULLY),
                8,
                (90, 60, 50, 60, 30, 30),
                6,
                15,
            ),
            80,
            900,
            _ON_SIGHT,
            some(goods.PYREAL, 120),
            some(gear.CLUB),
            some(goods.GARNET, 1, 0.5),
            some(goods.SAPPHIRE, 1, 0.15),
            some(goods.FINE_HEALING_KIT, 1, 0.2),
            some(gear.HELM, 1, 0.25),
            some(gear.BREASTPLATE, 1, 0.1),
            some(gear.BROADSWORD, 1, 0.1),
            some(gear.LONGBOW, 1, 0.1),
            some(gear.AMULET, 1, 0.08),
        ),
        floats={PropertyFloat.DEFAULT_SCALE: 1.3, PropertyFloat.VISUAL_AWARENESS_RANGE: 12.0},
    ),
    wielded=(some(gear.CLUB),),
)

WARDEN: Final = _townsperson(
    _person(900110, "Warden", WeenieType.CREATURE, SetupId.WARDEN),
    Reactions(
        used=(
            SendTell("I have dropped my Bronze Token, just south of this well. Give it to me for a reward."),
        ),
        given={
            goods.TOKEN.weenie_class: (
                SendTell("My token! Take this ring with my thanks. Wear it, and you will be the stronger."),
                GiveReward(gear.RING_OF_STRENGTH.weenie_class),
                AwardExperience(500),
            )
        },
    ),
)

_WARES: Final = (
    *goods.PROVISIONS,
    gear.ARROW,
    *goods.COMPONENTS,
    *(gear.SWORD, gear.BOW, gear.WAND),  # for whoever has lost or sold one
    *(gear.AXE, gear.LONGBOW, gear.SHIELD, gear.JERKIN, gear.LEGGINGS, gear.HELM),
    goods.PACK,
    goods.UST,
)
_NOT_BOUGHT: Final = ItemType.MONEY | ItemType.CREATURE
GROCER: Final = replace(
    having(
        _townsperson(
            _person(900111, "Grocer", WeenieType.VENDOR, SetupId.GROCER),
            Reactions(
                shop_opened=(SendTell("Kits, food, arrows and components! And I buy what drudges drop."),)
            ),
        ),
        {
            PropertyInt.MERCHANDISE_ITEM_TYPES: 0x7FFFFFFF & ~_NOT_BOUGHT.value,
            PropertyInt.MERCHANDISE_MIN_VALUE: 0,
            PropertyInt.MERCHANDISE_MAX_VALUE: 100_000,
        },
        {PropertyFloat.BUY_PRICE: 0.75, PropertyFloat.SELL_PRICE: 1.25},
    ),
    wares=tuple(ware.weenie_class for ware in _WARES),
)

CREATURES: Final = (HUMAN, FORAGER, DRUDGE, BULLY, WARDEN, GROCER)
