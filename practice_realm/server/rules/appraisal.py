"""Appraising objects, which ACE allows at any distance, and asking for an item's mana."""

import math
from typing import Final

from msgspec.structs import replace

from common.handlers import on
from common.messages import stats
from common.messages.appraisal import (
    AppraisalInfo,
    ArmorLevels,
    CreatureAttributes,
    CreatureProfile,
    IdentifyObject,
    ItemMana,
    QueryItemMana,
)
from common.messages.flags import ChatType, PropertyBool, PropertyInt, PropertyString, SkillId
from common.messages.options import CharacterOption
from practice_realm.content.weenies import WeenieType
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.items.appraisal import armor_level, highlights, item_appraisal, template_appraisal
from practice_realm.server.items.description import HANDS
from practice_realm.server.items.item import Item
from practice_realm.server.rules.chests import Chest
from practice_realm.server.rules.combat_formulas import chance_to_hit
from practice_realm.server.rules.ground import GroundItem
from practice_realm.server.rules.handling import HandlingRule
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.townsfolk import Townsperson
from practice_realm.server.rules.trade import TradeRule
from practice_realm.server.rules.use import UseRule
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_RETRY_AFTER: Final = 5.0  # seconds for which a failed appraisal fails again
_ALWAYS_RESISTS: Final = 999
# The bits of a garment's priority that cover each of the parts in ArmorLevels, under and over.
_COVERAGE: Final = (0x4000, 0x408, 0x810, 0x1020, 0x2040, 0x8000, 0x102, 0x204, 0x10000)


class AppraisalRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.last_appraised = 0  # the guid of the last success
        self._last_tried, self._tried_at = 0, -math.inf

    @on(IdentifyObject)
    def _appraise(self, action: IdentifyObject) -> None:
        if not action.guid:
            self.last_appraised = self._last_tried = 0
            return
        target = self._find(action.guid)
        if target is None:
            self.player.send_event(AppraisalInfo(action.guid, False))
            return
        success = self._succeeds(target)
        self.player.send_event(self._appraisal(target, success))
        if isinstance(target, Player) and not success:
            target.inform(f"{self.player.name} has failed to assess you.", ChatType.APPRAISAL)

    @on(QueryItemMana)
    def _report_mana(self, action: QueryItemMana) -> None:
        if item := self.player.possessions.find(action.item):
            mana, most = (
                item.ints.get(key, 0) for key in (PropertyInt.ITEM_CUR_MANA, PropertyInt.ITEM_MAX_MANA)
            )
            self.player.send_event(ItemMana(item.guid, mana / most if most else 0.0, bool(most)))

    def _find(self, guid: int) -> ServerObject | Item | None:
        if obj := self.player.rule(UseRule).nearby(guid):
            return obj
        if found := self.player.rule(HandlingRule).find(guid):
            return found.item
        if offered := self.player.rule(TradeRule).offered_by_partner(guid):
            return offered
        held = (item for other in self.player.known for item in other.wielded if item.location & HANDS)
        return next((item for item in held if item.guid == guid), None)

    def _succeeds(self, target: ServerObject | Item) -> bool:
        if target.guid == self._last_tried and (
            target.guid == self.last_appraised or self.scheduler.now < self._tried_at + _RETRY_AFTER
        ):
            return target.guid == self.last_appraised
        self._last_tried, self._tried_at = target.guid, self.scheduler.now
        if self.world.rng.random() >= self._chance(target):
            return False
        self.last_appraised = target.guid
        return True

    def _chance(self, target: ServerObject | Item) -> float:
        if (
            target.template
            and target.template.ints.get(PropertyInt.RESIST_ITEM_APPRAISAL, 0) >= _ALWAYS_RESISTS
        ):
            return 0.0
        if not isinstance(target, Combatant | Townsperson) or target is self.player:
            return 1.0
        person, deception = isinstance(target, Player), target.sheet.skill(SkillId.DECEPTION)
        if not deception or (person and not target.sheet.option(CharacterOption.DECEIVE)):
            return 1.0
        skill = SkillId.ASSESS_PERSON if person else SkillId.ASSESS_CREATURE
        return chance_to_hit(self.player.sheet.skill(skill), deception)

    def _appraisal(self, target: ServerObject | Item, success: bool) -> AppraisalInfo:
        if isinstance(target, Item):
            return item_appraisal(target, success)
        if isinstance(target, Chest):
            return self._with_lock(item_appraisal(target.item, success), target)
        if isinstance(target, GroundItem):
            return item_appraisal(target.item, success)
        template = target.template
        info = (
            template_appraisal(target.guid, template, success)
            if template
            else AppraisalInfo(target.guid, success)
        )
        if isinstance(target, Combatant | Townsperson):
            return _with_creature(info, target)
        if template and template.weenie_type is WeenieType.PORTAL:
            return replace(
                info, strings={PropertyString.APPRAISAL_PORTAL_DESTINATION: target.name, **info.strings}
            )
        return info

    def _with_lock(self, info: AppraisalInfo, chest: Chest) -> AppraisalInfo:
        ints = dict(info.ints)
        difficulty = ints.pop(PropertyInt.RESIST_LOCKPICK, None)
        if chest.locked and difficulty is not None:
            chance = chance_to_hit(self.player.sheet.skill(SkillId.LOCKPICK), difficulty)
            ints[PropertyInt.RESIST_LOCKPICK] = difficulty
            ints[PropertyInt.APPRAISAL_LOCKPICK_SUCCESS_PERCENT] = int(100 * chance)
        bools = {
            key: chest.locked if key == PropertyBool.LOCKED else value for key, value in info.bools.items()
        }
        return replace(info, ints=ints, bools=bools)


def _with_creature(info: AppraisalInfo, creature: Combatant | Townsperson) -> AppraisalInfo:
    sheet = creature.sheet
    ints = {key: value for key, value in info.ints.items() if key != PropertyInt.BURDEN}
    info = replace(
        info, ints={**ints, PropertyInt.LEVEL: sheet.level}, creature=_profile(sheet, info.success)
    )
    if not (info.success and isinstance(creature, Player | Townsperson)):
        return info
    worn = [(item.ints.get(PropertyInt.CLOTHING_PRIORITY, 0), armor_level(item)) for item in creature.wielded]
    levels = (max(sum(level for covers, level in worn if covers & part), 0) for part in _COVERAGE)
    return replace(info, armor_levels=ArmorLevels(*levels))


def _profile(sheet: CharacterSheet, success: bool) -> CreatureProfile:
    profile = CreatureProfile(sheet.current(stats.HEALTH), sheet.max_vital(stats.HEALTH))
    if not success:
        return profile
    others = (stats.STAMINA, stats.MANA)
    figures = (
        *map(sheet.attribute, stats.ATTRIBUTES),
        *map(sheet.current, others),
        *map(sheet.max_vital, others),
    )
    changes: list[float] = [sheet.attribute(id) - sheet.base_attribute(id) for id in stats.ATTRIBUTES]
    return replace(profile, attributes=CreatureAttributes(*figures), highlights=highlights(changes))
