"""The island's content, cut down for worlds that lack its models and its spells."""

from typing import Final

from msgspec.structs import replace

from common.geometry import facing
from common.messages.flags import PropertyDataId, PropertyFloat, PropertyString
from common.messages.stats import QUICKNESS
from common.position import Position
from practice_realm.content.catalog import Content, KitItem, PlacedObject, by_class
from practice_realm.content.weenies import BodyPart, WeenieTemplate
from practice_realm.island import ids
from practice_realm.island.ids import SetupId
from practice_realm.server.contents import creatures, fixtures, gear, goods
from practice_realm.server.contents.island import DRUDGE_RESPAWN, ISLAND_CONTENT, village
from practice_realm.server.contents.templates import having

_APPLE, _BEAST = 0x02000030, 0x02000010  # the test world's only item, and its only monster
_FOR_MAGIC: Final = {each.weenie_class for each in (gear.WAND, fixtures.FLAME_BOLT, *goods.COMPONENTS)}
_KIT: Final = (  # as the characters had with which ACE's answers were recorded
    *(KitItem(garment.weenie_class, 1, True) for garment in (gear.SHIRT, gear.TROUSERS, gear.SHOES)),
    KitItem(gear.SWORD.weenie_class),
    KitItem(goods.BAG_OF_STONES.weenie_class),
)
_PRACTICE_BEAST: Final = replace(  # as quick and as feeble as the one that was recorded on ACE
    having(
        creatures.DRUDGE,
        floats={PropertyFloat.POWERUP_TIME: 1.0},
        strings={PropertyString.NAME: "Practice Beast"},
    ),
    attributes={**creatures.DRUDGE.attributes, QUICKNESS: 60},
    skills={},
    body_parts={0: BodyPart(damage=2, variance=0.75)},
)


def _redrawn(template: WeenieTemplate, item: int, monster: int) -> WeenieTemplate:
    """The template without magic and, unless it is a person, with one of these setups. 0 is none."""
    motions = template.data_ids.get(PropertyDataId.MOTION_TABLE, 0)
    setup, motions = {
        ids.HUMAN_MOTIONS: (SetupId.HUMAN.value, motions),
        ids.DRUDGE_MOTIONS: (monster, motions),
        ids.CHEST_MOTIONS: (item, ids.DOOR_MOTIONS),
    }.get(motions, (item, 0))
    model: dict[int, int] = {PropertyDataId.SETUP: setup, PropertyDataId.MOTION_TABLE: motions}
    return replace(
        template,
        data_ids={key: id for key, id in model.items() if setup and id},
        spell_book={},
        contents=tuple(supply for supply in template.contents if supply.weenie_class not in _FOR_MAGIC),
        wares=tuple(ware for ware in template.wares if ware not in _FOR_MAGIC),
    )


def _content(item: int, monster: int, *placed: PlacedObject) -> Content:
    templates = ISLAND_CONTENT.weenies | by_class([_PRACTICE_BEAST])
    return Content(
        {id: _redrawn(template, item, monster) for id, template in templates.items() if id not in _FOR_MAGIC},
        starting_kit=_KIT,
        placed=placed,
    )


BARE_CONTENT: Final = _content(0, 0)
TEST_WORLD_CONTENT: Final = _content(
    _APPLE,
    _BEAST,
    PlacedObject(creatures.DRUDGE.weenie_class, Position(0xAAB30014, 58.0, 86.0, 0.0), DRUDGE_RESPAWN),
    PlacedObject(creatures.DRUDGE.weenie_class, Position(0xAAB30014, 66.0, 78.0, 0.0), DRUDGE_RESPAWN),
    *village(
        Position(0xA9B40015, 56.0, 112.0, 94.005, facing(160.0)),
        Position(0xA9B40015, 52.0, 108.0, 94.005, facing(140.0)),
        Position(0xA9B40015, 60.0, 114.0, 94.005, facing(180.0)),
        Position(0xA9B40015, 55.0, 104.0, 94.005),
    ),
)
