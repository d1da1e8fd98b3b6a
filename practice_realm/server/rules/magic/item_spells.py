"""The spells of items: those of worn things, which last while their mana does, and those of gems."""

from functools import partial
from typing import Final

from common.handlers import on
from common.messages import stats
from common.messages import weenie_errors as errors
from common.messages.effects import Sound
from common.messages.flags import (
    EnchantmentType,
    PropertyBool,
    PropertyDataId,
    PropertyFloat,
    PropertyInt,
    SkillId,
)
from common.rules.enchantments import FIRST_COOLDOWN
from practice_realm.content.weenies import WeenieType
from practice_realm.server.items.item import Item
from practice_realm.server.rules.inventory import InventoryRule, ItemUnwielding, ItemWielded
from practice_realm.server.rules.jumping import JumpRule
from practice_realm.server.rules.magic import enchantments
from practice_realm.server.rules.magic.effects import Release
from practice_realm.server.rules.magic.spells import find_spell
from practice_realm.server.rules.magic.targets import Target, tell
from practice_realm.server.rules.rule import EnteringWorld, Rule
from practice_realm.server.rules.use import CarriedItemUsed
from practice_realm.server.rules.vitals import Heartbeat
from practice_realm.server.world.combatant import HEARTBEAT
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_LOW_MANA: Final = 120.0  # seconds' worth
_SPELLS_LINGER: Final = 2.0  # seconds after the mana has gone
_DEPLETED_SOUND: Final = 0x97


class ItemSpellRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self._owed: dict[Item, float] = {}  # by worn item whose spells are active: a fraction of a point
        self._warned: set[Item] = set()

    @on(CarriedItemUsed)
    def _use_gem(self, used: CarriedItemUsed) -> None:
        """The cooldown starts even if the player is too busy. ItemUseRule sends the UseDone."""
        player, gem = self.player, used.item
        if gem.weenie_type is not WeenieType.GEM:
            return
        if player.busy or player.in_portal_space or player.dead:
            player.send_event(errors.WeenieError(errors.TOO_BUSY))
            self._start_cooldown(gem)
        elif self._may_activate(gem):
            self._start_cooldown(gem)
            if player.rule(JumpRule).arc:
                player.send_event(errors.WeenieError(errors.IN_THE_AIR))
                return
            self.cast_from(gem)
            if not gem.template.bools.get(PropertyBool.UNLIMITED_USE):
                player.rule(InventoryRule).consume(gem)

    def _may_activate(self, item: Item) -> bool:
        """Whether the player has the skill for an item's magic, and no cooldown. If not, it is told why."""
        sheet = self.player.sheet
        if sheet.skill(SkillId.ARCANE_LORE) < item.ints.get(PropertyInt.ITEM_DIFFICULTY, 0):
            self.player.send_event(errors.WeenieErrorWithText(errors.ITEM_NEEDS_SKILL, "Arcane Lore"))
            return False
        if (id := item.ints.get(PropertyInt.SHARED_COOLDOWN)) and sheet.enchantments.cooldown(id):
            self.player.notify("You have used this item too recently")
            return False
        return True

    def _start_cooldown(self, item: Item) -> None:
        if id := item.ints.get(PropertyInt.SHARED_COOLDOWN):
            cooldown = stats.Enchantment(
                FIRST_COOLDOWN + id,
                category=FIRST_COOLDOWN,
                duration=item.template.floats.get(PropertyFloat.COOLDOWN_DURATION, 0.0),
                caster=item.guid,
                type=EnchantmentType.COOLDOWN,
            )
            enchantments.place(self.world, Target(self.player), cooldown)

    def cast_from(self, item: Item) -> None:
        """The spell of a gem or a potion, if it has one, on the player who uses it."""
        if spell := find_spell(self.world, item.template.data_ids.get(PropertyDataId.SPELL, 0)):
            Release(self.world, spell, self.player, item).reach_gear(Target(self.player))

    @on(ItemWielded)
    def _activate(self, event: ItemWielded) -> None:
        item = event.item
        mana = item.ints.get(PropertyInt.ITEM_CUR_MANA, 0)
        if mana <= 0 or not self._may_activate(item):
            return
        item.set_int(PropertyInt.ITEM_CUR_MANA, mana - 1)
        if mana == 1:
            return
        self._owed[item] = 0.0
        for id in item.template.spell_book:
            if spell := find_spell(self.world, id):
                on_itself = spell.for_items and not spell.is_aura
                target = Target(self.player, item if on_itself else None)
                Release(self.world, spell, self.player, item).take_effect(target)

    @on(ItemUnwielding)
    def _deactivate(self, event: ItemUnwielding) -> None:
        self._owed.pop(event.item, None)
        self._warned.discard(event.item)
        for target, entry in self._given_by(event.item):
            enchantments.remove(self.world, target, entry)
            if target.item is None:
                self.player.send_event(stats.DispelEnchantment(entry.spell, entry.layer))

    @on(EnteringWorld)
    def _resume(self, _: EnteringWorld) -> None:
        for item in self.player.wielded:
            if self._given_by(item):
                self._owed[item] = 0.0

    @on(Heartbeat)
    def _drain(self, _: Heartbeat) -> None:
        for item, owed in list(self._owed.items()):
            rate = -item.template.floats.get(PropertyFloat.MANA_RATE, 0.0)
            points, self._owed[item] = divmod(owed + rate * HEARTBEAT, 1.0)
            if points < 1:
                continue
            left = max(item.ints[PropertyInt.ITEM_CUR_MANA] - int(points), 0)
            item.set_int(PropertyInt.ITEM_CUR_MANA, left)
            if not left:
                del self._owed[item]
                tell(self.player, f"Your {item.name} is out of Mana.")
                self.player.connection.send(Sound(self.player.guid, _DEPLETED_SOUND))
                self.scheduler.after(_SPELLS_LINGER, partial(self._fade, item))
            elif left > rate * _LOW_MANA:
                self._warned.discard(item)
            elif item not in self._warned:
                self._warned.add(item)
                tell(self.player, f"Your {item.name} is low on Mana.")

    def _fade(self, item: Item) -> None:
        for target, entry in self._given_by(item):
            enchantments.expire(self.world, target, entry)

    def _given_by(self, item: Item) -> list[tuple[Target, stats.Enchantment]]:
        if not item.template.spell_book:
            return []
        targets = Target(self.player), Target(self.player, item)
        entries = ((target, entry) for target in targets for entry in target.enchantments or ())
        return [
            (target, entry) for target, entry in entries if entry.caster == item.guid and entry.duration < 0
        ]
