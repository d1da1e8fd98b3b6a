"""The world database that ACE ran on when gameplay was recorded, as the realm's content."""

import functools

from msgspec.structs import replace

from common.messages import stats
from common.messages.flags import (
    DamageType,
    PropertyBool,
    PropertyDataId,
    PropertyFloat,
    PropertyInt,
    PropertyString,
    SkillId,
    Training,
)
from common.position import Position
from practice_realm.content import spells
from practice_realm.content.catalog import Content, KitItem, PlacedObject, by_class
from practice_realm.content.spells import Place
from practice_realm.content.weenies import (
    AskYesOrNo,
    AwardExperience,
    BodyPart,
    GiveReward,
    InnateSkill,
    Reactions,
    SendTell,
    Supply,
    TeleportTarget,
    WeenieTemplate,
    WeenieType,
)
from tests import gameplay

CLOTHES = (6601, 6602, 6603)  # in which ACE dresses a new character
BODY_PARTS = ("Head", "Chest", "Abdomen", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
TABLES = {
    "ints": ("Int", PropertyInt),
    "floats": ("Float", PropertyFloat),
    "bools": ("Bool", PropertyBool),
    "strings": ("String", PropertyString),
    "data_ids": ("DID", PropertyDataId),
}
OUR_NAMES = {"EncumbranceVal": "BURDEN"}
VITALS = {"MaxHealth": stats.HEALTH, "MaxStamina": stats.STAMINA, "MaxMana": stats.MANA}
BOOSTED = {DamageType.HEALTH: stats.HEALTH, DamageType.STAMINA: stats.STAMINA, DamageType.MANA: stats.MANA}
PORTAL_SPELLS = {  # ACE goes by their ids, and not by what its database says of them
    47: spells.Tie(Place.FIRST_TIED_PORTAL),
    48: spells.Recall(Place.FIRST_TIED_PORTAL),
    1635: spells.Recall(Place.TIED_LIFE_STONE),
    2644: spells.Tie(Place.TIED_LIFE_STONE),
    2645: spells.Recall(Place.LAST_PORTAL),
}
TELL, AWARD, GIVE, ASK, TELEPORT = 10, 2, 3, 75, 99  # types of emote


def recorded_content(extra_weenies=()):
    """`extra_weenies` are in the form of content.json's, and are added to those."""
    content = _recorded_content()
    return replace(content, weenies=content.weenies | by_class(map(_template, extra_weenies)))


@functools.cache
def _recorded_content():
    database = gameplay.content()
    return Content(
        by_class(map(_template, database["weenies"])),
        {spell["Id"]: _effect(spell) for spell in database["spells"]},
        starting_kit=tuple(KitItem(weenie_class, wielded=True) for weenie_class in CLOTHES),
        placed=tuple(map(_placed, database["instances"])),
        free_recalls=False,
    )


def _folded(name):
    return name.replace("_", "").lower()


@functools.cache
def _member(enum, name):
    """The member with this name of ACE's."""
    return {_folded(member.name): member for member in enum}[_folded(OUR_NAMES.get(name, name))]


def _template(weenie):
    def table(name):
        return weenie.get(f"Properties{name}", {}).items()

    def supplies(destination):
        return tuple(
            Supply(entry["WeenieClassId"], entry["StackSize"], entry.get("Shade") or 1.0)
            for entry in weenie.get("PropertiesCreateList", ())
            if entry["DestinationType"].startswith(destination)
        )

    attributes = {name: id for id, name in stats.ATTRIBUTE_NAMES.items()}
    destination = dict(table("Position")).get("Destination")
    return WeenieTemplate(
        weenie["WeenieClassId"],
        weenie["ClassName"],
        _member(WeenieType, weenie["WeenieType"]),
        **{
            ours: {_member(keys, name).value: value for name, value in table(theirs)}
            for ours, (theirs, keys) in TABLES.items()
        },
        destination=destination
        and Position(destination["ObjCellId"], *(destination[f"Position{axis}"] for axis in "XYZ")),
        spell_book={int(spell): chance for spell, chance in table("SpellBook")},
        attributes={attributes[name.lower()]: each["InitLevel"] for name, each in table("Attribute")},
        vitals={VITALS[name]: each["InitLevel"] for name, each in table("Attribute2nd")},
        skills={
            _member(SkillId, name): InnateSkill(_member(Training, each["SAC"]), each["InitLevel"])
            for name, each in table("Skill")
        },
        body_parts={
            BODY_PARTS.index(name): BodyPart(
                _member(DamageType, part["DType"]), part["DVal"], part["DVar"], part["BaseArmor"], part["BH"]
            )
            for name, part in table("BodyPart")
        },
        contents=supplies("Contain"),
        wielded=supplies("Wield"),
        wares=tuple(ware.weenie_class for ware in supplies("Shop")),
        reactions=_reactions(weenie.get("PropertiesEmote", ())),
    )


def _reactions(emotes):
    def reaction(**wanted):
        emote = next((each for each in emotes if wanted.items() <= each.items()), None)
        return tuple(map(step, emote["PropertiesEmoteAction"])) if emote else ()

    def step(action):
        if action["Type"] == TELL:
            return SendTell(action["Message"])
        if action["Type"] == AWARD:
            return AwardExperience(action["Amount64"])
        if action["Type"] == GIVE:
            return GiveReward(action["WeenieClassId"], action["StackSize"])
        if action["Type"] == TELEPORT:
            return TeleportTarget(Position(action["ObjCellId"], *(action[f"Origin{axis}"] for axis in "XYZ")))
        assert action["Type"] == ASK
        answers = (
            reaction(Category=each, Quest=action["Message"]) for each in ("TestSuccess", "TestFailure")
        )
        return AskYesOrNo(action["TestString"], *answers)

    def for_items(category):
        classes = [each["WeenieClassId"] for each in emotes if each["Category"] == category]
        return {each: reaction(Category=category, WeenieClassId=each) for each in classes}

    shop = (reaction(VendorType=moment) for moment in ("Open", "Close", "Buy", "Sell"))
    return Reactions(reaction(Category="Use"), for_items("Give"), for_items("Refuse"), *shop)


def _effect(spell):
    def fields(names):
        return [spell[name] for name in names.split()]

    if "StatModType" in spell:
        return spells.StatChange(*fields("StatModType StatModKey StatModVal"))
    if "Boost" in spell:
        return spells.Boost(BOOSTED[spell["DamageType"]], *fields("Boost BoostVariance"))
    if "EType" in spell:
        return spells.Bolt(*fields("EType BaseIntensity Variance Wcid NumProjectiles"))
    if "Source" in spell:
        vitals = (current - 1 for current in fields("Source Destination"))
        return spells.VitalTransfer(*vitals, *fields("Proportion LossPercent TransferCap TransferBitfield"))
    if "DispelSchool" in spell:
        return spells.Dispel(*fields("MinPower MaxPower DispelSchool Align Number"))
    if "Link" in spell:
        return spells.SummonPortal(
            Place.FIRST_TIED_PORTAL if spell["Link"] <= 1 else Place.SECOND_TIED_PORTAL
        )
    return PORTAL_SPELLS[spell["Id"]]


def _placed(instance):
    origin = (instance[f"Origin{axis}"] for axis in "XYZ")
    rotation = (instance["AnglesW"], 0.0, 0.0, instance["AnglesZ"])
    return PlacedObject(instance["WeenieClassId"], Position(instance["ObjCellId"], *origin, rotation))
