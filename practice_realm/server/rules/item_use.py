"""Using what is carried: food and potions, healing kits, keys and mana stones."""

from functools import partial
from typing import Final

from common import motion_commands
from common.handlers import on
from common.messages import stats
from common.messages import weenie_errors as errors
from common.messages.combat import PEACE_MODE
from common.messages.flags import PropertyBool, PropertyDataId, PropertyFloat, PropertyInt, SkillId, Training
from common.messages.use import UseDone, UseWithTarget
from common.messages.weenie_errors import WeenieError, WeenieErrorWithText
from common.motion_commands import NON_COMBAT, READY
from practice_realm.content.weenies import WeenieType
from practice_realm.server.items.item import Item
from practice_realm.server.rules.chests import open_lock
from practice_realm.server.rules.combat_formulas import chance_to_hit
from practice_realm.server.rules.experience import ExperienceRule
from practice_realm.server.rules.inventory import InventoryRule, ItemSound, uses_left
from practice_realm.server.rules.jumping import JumpRule
from practice_realm.server.rules.magic.item_spells import ItemSpellRule
from practice_realm.server.rules.mana_stones import use_mana_stone
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.use import CarriedItemUsed, UseRule
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.objects import ServerObject, pose
from practice_realm.server.world.player import Player

_EAT, _DRINK, _HEAL_SELF, _HEAL_OTHER = map(
    motion_commands.from_name, ("Eat", "Drink", "SkillHealSelf", "SkillHealOther")
)
_EXPERT_CHANCE: Final = 0.1
_POINTS_PER_STAMINA: Final = 5


class ItemUseRule(Rule):
    @on(CarriedItemUsed)
    def _use(self, used: CarriedItemUsed) -> None:
        player, item = self.player, used.item
        if player.possessions.is_on_offer(item):
            self._done(errors.ITEM_ON_OFFER)
            return
        if item.weenie_type is WeenieType.FOOD:
            if not (error := self._hindrance()):
                self.scheduler.run(self._eat(item))
                return
            player.send_event(WeenieError(error))
        elif item.weenie_type in (WeenieType.HEALER, WeenieType.KEY, WeenieType.LOCKPICK):
            player.inform(f"The {item.name} has to be used on something.")
        self.scheduler.next_tick(self._done)

    @on(UseWithTarget)
    def _use_on(self, action: UseWithTarget) -> None:
        player, use = self.player, self.player.rule(UseRule)
        use.stop_walking()
        tool = player.possessions.find(action.item)
        target = player.possessions.find(action.target) or use.nearby(action.target)
        if tool is None or target is None:
            self._done()
            return
        item_type = target.item_type if isinstance(target, Item) else target.weenie.item_type
        if any(player.possessions.is_on_offer(each) for each in (tool, target) if isinstance(each, Item)):
            self._done(errors.ITEM_ON_OFFER)
        elif not tool.ints.get(PropertyInt.TARGET_TYPE, 0) & item_type:
            player.notify(f"Cannot use the {tool.name} with the {target.name}")
            self._done()
        elif isinstance(target, Item) or target is player:
            self._apply(tool, target, True)
        elif player.busy:
            self._done(errors.TOO_BUSY)
        else:
            use.approach(target, partial(self._apply, tool, target))

    def _apply(self, tool: Item, target: ServerObject | Item, arrived: bool) -> None:
        if not (arrived and self._still_owns(tool)):
            self._done()
        elif tool.weenie_type is WeenieType.HEALER:
            self._start_healing(tool, target)
        elif tool.weenie_type in (WeenieType.KEY, WeenieType.LOCKPICK):
            open_lock(self.world, self.player, tool, target)
        elif tool.weenie_type is WeenieType.MANA_STONE:
            use_mana_stone(self.world, self.player, tool, target)
        else:
            self.player.inform(f"The {tool.name} cannot be used on the {target.name}.")
            self._done()

    def _eat(self, food: Item) -> Steps:
        """Outside peace the player lowers its guard for it, and then raises it again."""
        player, style = self.player, self.player.style
        sound = food.template.data_ids.get(PropertyDataId.USE_SOUND, ItemSound.EAT)
        motion = _EAT if sound == ItemSound.EAT else _DRINK
        seconds = partial(self.world.animation_seconds, player.model)
        player.busy = True
        if style != NON_COMBAT:
            player.broadcast_motion(pose(READY))
            yield seconds(NON_COMBAT, READY, style)
        player.broadcast_motion(pose(motion))
        yield seconds(motion)
        if player.dead or player.leaving:
            self._done()
            return
        if self._still_owns(food):
            self._digest(food, sound)
        else:
            player.notify(f"The {food.name} is gone.")
        player.broadcast_motion(pose(READY))
        yield seconds(READY, motion)
        if style != NON_COMBAT and not player.dead:
            player.broadcast_motion(pose(READY, player.stance))
            yield seconds(style)
        self._release()

    def _digest(self, food: Item, sound: int) -> None:
        player = self.player
        if (vital := _vital_of(food)) in stats.VITALS:
            boost = food.ints.get(PropertyInt.BOOST_VALUE, 0)
            points, verb = abs(player.change_vital(vital, boost)), "takes" if boost < 0 else "restores"
            player.inform(f"The {food.name} {verb} {points} points of your {_title(vital)}.")
        player.rule(ItemSpellRule).cast_from(food)
        player.play(sound)
        if self._still_owns(food) and not food.template.bools.get(PropertyBool.UNLIMITED_USE):
            player.rule(InventoryRule).consume(food)

    def _start_healing(self, kit: Item, patient: ServerObject | Item) -> None:
        player, vital = self.player, _vital_of(kit)
        if not player.sheet.is_trained(SkillId.HEALING):
            self._done(errors.HEALING_UNTRAINED)
        elif error := self._hindrance():
            self._done(error)
        elif not isinstance(patient, Player) or patient.in_portal_space:
            self._done(errors.CANNOT_HEAL_THAT)
        elif missing := patient.sheet.max_vital(vital) - patient.sheet.current(vital):
            self.scheduler.run(self._bandage(kit, patient, missing))
        else:
            if vital == stats.HEALTH:
                player.send_event(WeenieErrorWithText(errors.AT_FULL_HEALTH, patient.name))
            else:
                player.notify(f"{patient.name} is already at full {stats.VITAL_NAMES[vital]}!")
            self._done()

    def _bandage(self, kit: Item, patient: Player, missing: int) -> Steps:
        player = self.player
        motion = _HEAL_SELF if patient is player else _HEAL_OTHER
        player.busy = True
        player.broadcast_motion(pose(READY, player.stance, (player.action(motion),)))
        yield self.world.animation_seconds(player.model, motion, READY, player.style)
        if patient.vulnerable and player.vulnerable and self._still_owns(kit):
            self._heal(kit, patient, missing)
        if not player.dead:
            player.broadcast_motion(pose(READY, player.stance))
        self._release()

    def _heal(self, kit: Item, patient: Player, missing: int) -> None:
        """The more that is missing, the harder it is. A failure costs a use too."""
        player, inventory, sheet = self.player, self.player.rule(InventoryRule), self.player.sheet
        specialised = sheet.skills[SkillId.HEALING].training == Training.SPECIALISED
        skill = sheet.skill(SkillId.HEALING) + kit.ints.get(PropertyInt.BOOST_VALUE, 0)
        difficulty = round(2 * missing * (1.0 if player.mode == PEACE_MODE else 1.1))
        whom = "yourself" if patient is player else patient.name
        if self.world.rng.random() < chance_to_hit(skill * (1.5 if specialised else 1.1), difficulty):
            points, expert = self._roll_healing(kit, missing)
            player.change_vital(stats.STAMINA, -round(points / _POINTS_PER_STAMINA))
            patient.change_vital(_vital_of(kit), points)
            player.rule(ExperienceRule).practise(SkillId.HEALING, difficulty)
            gain = f"for {points} {_title(_vital_of(kit))} points."
            mine, theirs = f"You {'expertly ' * expert}heal {whom} {gain}", f"{player.name} heals you {gain}"
        else:
            mine, theirs = f"You fail to heal {whom}.", f"{player.name} fails to heal you."
        left = inventory.spend_use(kit)
        player.inform(f"{mine} Your {kit.name} {uses_left(left)}.")
        inventory.report_int(kit, PropertyInt.STRUCTURE, left)
        if patient is not player:
            patient.inform(theirs)
        if not left:
            inventory.consume(kit)

    def _roll_healing(self, kit: Item, missing: int) -> tuple[int, bool]:
        """The points, and whether they were doubled. The healer's stamina has to pay for them."""
        sheet, rng = self.player.sheet, self.world.rng
        power = sheet.skill(SkillId.HEALING) * kit.template.floats.get(PropertyFloat.HEALKIT_MOD, 1.0)
        expert = rng.random() < _EXPERT_CHANCE
        points = round(power * rng.uniform(0.2, 0.5) * (1 + expert))
        return min(points, missing, sheet.current(stats.STAMINA) * _POINTS_PER_STAMINA), expert

    def _hindrance(self) -> int:
        if self.player.busy or self.player.in_portal_space:
            return errors.TOO_BUSY
        return errors.IN_THE_AIR if self.player.rule(JumpRule).arc else 0

    def _still_owns(self, item: Item) -> bool:
        return self.player.possessions.find(item.guid) is item

    def _release(self) -> None:
        self.player.busy = self.player.dead  # dying keeps a player busy
        self._done()

    def _done(self, error: int = 0) -> None:
        self.player.send_event(UseDone(error))


def _vital_of(item: Item) -> int:
    """The property names the vital's current value."""
    return item.ints.get(PropertyInt.BOOSTER_ENUM, 0) - 1


def _title(vital: int) -> str:
    return stats.VITAL_NAMES[vital].title()
