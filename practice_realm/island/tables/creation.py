"""The character-creation table. All the island's people look alike, so it offers one of each feature."""

from typing import Final

from common.dat.creation import (
    CREATION_TABLE_ID,
    CreationTable,
    Eyes,
    FacePart,
    HairStyle,
    Heritage,
    Sex,
    SkillCost,
    StartArea,
    Template,
)
from common.geometry import Frame
from common.messages.flags import SkillId
from common.messages.objects import Model
from practice_realm.island import ids, layout
from practice_realm.island.ids import SetupId

_ATTRIBUTE_CREDITS: Final = 330
_SKILL_CREDITS: Final = 52
_FACE: Final = SetupId.HUMAN.icon
_BASICS: Final = (SkillId.JUMP, SkillId.RUN, SkillId.MELEE_DEFENSE, SkillId.HEALING)
_BUFFING: Final = (SkillId.CREATURE_ENCHANTMENT, SkillId.ITEM_ENCHANTMENT, SkillId.LIFE_MAGIC)
_WEAPONS: Final = (SkillId.LIGHT_WEAPONS, SkillId.MISSILE_WEAPONS, SkillId.WAR_MAGIC)


def _template(
    name: str, shown: SetupId, attributes: tuple[int, ...], trained: tuple[int, ...], *specialized: int
) -> Template:
    """The attributes are strength, endurance, coordination, quickness, focus and self."""
    return Template._make((name, shown.icon, 0, *attributes, (*_BASICS, *_BUFFING, *trained), specialized))


_TEMPLATES: Final = (
    _template("Apprentice", SetupId.PACK, (60, 50, 60, 100, 30, 30), _WEAPONS),
    _template("Soldier", SetupId.SWORD, (90, 80, 70, 50, 20, 20), (SkillId.SHIELD,), SkillId.LIGHT_WEAPONS),
    _template("Archer", SetupId.BOW, (50, 60, 100, 70, 25, 25), (), SkillId.MISSILE_WEAPONS),
    _template("Mage", SetupId.WAND, (40, 60, 20, 40, 85, 85), (SkillId.MANA_CONVERSION,), SkillId.WAR_MAGIC),
)


def _sex(name: str) -> Sex:
    plain = Model()
    return Sex(
        name,
        scale=100,
        setup=SetupId.HUMAN,
        sound_table=0,
        icon=_FACE,
        base_palette=0,
        skin_palette_set=0,
        effect_table=0,
        motion_table=ids.HUMAN_MOTIONS,
        combat_table=ids.HUMAN_MANOEUVRES,
        model=plain,
        hair_colours=(),
        hair_styles=(HairStyle(_FACE, False, 0, plain),),
        eye_colours=(),
        eyes=(Eyes(_FACE, _FACE, plain, plain),),
        noses=(FacePart(_FACE, plain),),
        mouths=(FacePart(_FACE, plain),),
        headgear=(),
        shirts=(),
        trousers=(),
        footwear=(),
        clothing_colours=(),
    )


def _heritage(name: str, *cheaper: SkillCost) -> Heritage:
    head = (name, _FACE, SetupId.HUMAN, SetupId.LIFESTONE, _ATTRIBUTE_CREDITS, _SKILL_CREDITS)
    return Heritage(*head, (0,), (), cheaper, _TEMPLATES, {1: _sex("Male"), 2: _sex("Female")})


def creation_table() -> CreationTable:
    meadow = StartArea("Meadow", ((layout.SPAWN.cell, Frame(layout.SPAWN.origin, layout.SPAWN.rotation)),))
    heritages = {
        1: _heritage("Islander"),
        2: _heritage("Highlander", SkillCost(SkillId.SHIELD, 0, 4)),
        3: _heritage("Seafarer", SkillCost(SkillId.MISSILE_DEFENSE, 0, 4)),
    }
    return CreationTable(CREATION_TABLE_ID, (meadow,), heritages)
