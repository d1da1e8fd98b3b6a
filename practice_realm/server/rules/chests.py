"""Chests, which refill and lock themselves again, and the keys and lockpicks that open them."""

import math
from typing import Final

from msgspec.structs import replace

from common.messages import weenie_errors as errors
from common.messages.containers import ContainerClosed
from common.messages.flags import (
    DescriptionFlag,
    PropertyBool,
    PropertyFloat,
    PropertyInt,
    PropertyString,
    SkillId,
)
from common.messages.properties import PublicUpdateBool
from common.messages.use import UseDone
from common.motion_commands import OFF, ON
from common.position import Position
from practice_realm.content.weenies import WeenieType
from practice_realm.server.items.item import Item
from practice_realm.server.rules.combat_formulas import chance_to_hit
from practice_realm.server.rules.ground import GroundContainer
from practice_realm.server.rules.inventory import InventoryRule, ItemSound, uses_left
from practice_realm.server.world.objects import ServerObject, pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_RESETS_AFTER: Final = 120.0  # seconds from its opening, unless its template says otherwise
_KEPT_FOR_UNLOCKER: Final = 10.0
_UNPICKABLE: Final = 9999


class Chest(GroundContainer):
    def __init__(self, world: World, item: Item, position: Position) -> None:
        super().__init__(world, item, position)
        self.motion = pose(OFF) if self.model.motion_table else None
        self.locked = item.template.bools.get(PropertyBool.LOCKED, False)
        self._unlocker, self._unlocked_at = 0, -math.inf
        self._reset_due = False
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        if self.locked:
            flags = self.weenie.description_flags & ~DescriptionFlag.OPENABLE.value
            self.weenie = replace(self.weenie, description_flags=flags)

    def used_by(self, player: Player) -> None:
        """Unlike a corpse, a chest does not close the container that was opened before it."""
        just_unlocked = self.world.scheduler.now < self._unlocked_at + _KEPT_FOR_UNLOCKER
        if self.locked:
            self.play(ItemSound.LOCKED)
        elif just_unlocked and player.guid != self._unlocker:
            self.say_in_use(player)
        else:
            self.open_or_close(player)

    def open(self, player: Player) -> None:
        super().open(player)
        self._unlocked_at = -math.inf
        if not self._reset_due:
            self._reset_due = True
            seconds = self.item.template.floats.get(PropertyFloat.RESET_INTERVAL, _RESETS_AFTER)
            self.world.scheduler.after(seconds, self._reset)

    def left_by(self, player: Player) -> None:
        """ACE closes it twice over: once at once, and once when the lid has moved."""
        self.swing(open=False)
        self.shut()
        self.world.scheduler.after(
            self.swing(open=False), lambda: player.send_event(ContainerClosed(self.guid))
        )

    def swing(self, open: bool) -> float:
        if not self.motion:
            return 0.0
        self.motion = pose(ON if open else OFF)
        self.broadcast_motion(self.motion)
        return self.world.animation_seconds(self.model, OFF, ON) / 2

    def unlock(self, player: Player) -> None:
        self._unlocker, self._unlocked_at = player.guid, self.world.scheduler.now
        self._set_locked(False)

    def _set_locked(self, locked: bool) -> None:
        self.locked = locked
        self.refresh()
        number = self.item.next_update(PublicUpdateBool.opcode, PropertyBool.LOCKED)
        self.broadcast(PublicUpdateBool(number, self.guid, PropertyBool.LOCKED, locked))

    def _reset(self) -> None:
        """Whatever players have left in it is lost."""
        self._reset_due = False
        self.close()
        if self.item.template.bools.get(PropertyBool.LOCKED):
            self._set_locked(True)
        for item in list(self.pack.items):
            self.pack.remove(item)
        self.world.stock(self.item)
        self.refresh()


def open_lock(world: World, player: Player, tool: Item, target: ServerObject | Item) -> None:
    """Uses a key or a lockpick."""
    picking = tool.weenie_type is WeenieType.LOCKPICK
    if picking and not player.sheet.is_trained(SkillId.LOCKPICK):
        error = errors.LOCKPICK_UNTRAINED
    elif not isinstance(target, Chest):
        error = errors.NO_SUCH_LOCK
    else:
        error = (_pick if picking else _turn_key)(world, player, tool, target)
    player.send_event(UseDone(error))


def _turn_key(world: World, player: Player, key: Item, chest: Chest) -> int:
    code = chest.item.strings.get(PropertyString.LOCK_CODE)
    if code and chest.viewer:
        return errors.LOCK_IS_OPEN
    if not code or key.strings.get(PropertyString.KEY_CODE, "").lower() != code.lower():
        return errors.WRONG_KEY
    if not chest.locked:
        return errors.ALREADY_UNLOCKED
    chest.unlock(player)
    chest.play(ItemSound.UNLOCK)
    _wear_out(player, key, f"The {chest.name} has been unlocked.")
    return 0


def _pick(world: World, player: Player, lockpick: Item, chest: Chest) -> int:
    difficulty = chest.item.ints.get(PropertyInt.RESIST_LOCKPICK, _UNPICKABLE)
    if difficulty >= _UNPICKABLE:
        return errors.NO_SUCH_LOCK
    if chest.viewer:
        return errors.LOCK_IS_OPEN
    if not chest.locked:
        return errors.ALREADY_UNLOCKED
    if world.rng.random() < chance_to_hit(player.sheet.skill(SkillId.LOCKPICK), difficulty):
        chest.unlock(player)
        player.play(ItemSound.PICK_LOCK)
        _wear_out(player, lockpick, "You have successfully picked the lock!")
    else:
        chest.play(ItemSound.PICK_FAILED)
        _wear_out(player, lockpick, "You have failed to pick the lock.")
    return 0


def _wear_out(player: Player, tool: Item, outcome: str) -> None:
    inventory = player.rule(InventoryRule)
    if PropertyInt.STRUCTURE not in tool.ints:
        player.inform(outcome)
        return
    left = inventory.spend_use(tool)
    noun = "key" if tool.weenie_type is WeenieType.KEY else "lockpick"
    player.inform(f"{outcome}\nYour {noun} {uses_left(left)}.")
    if left:
        inventory.report_int(tool, PropertyInt.STRUCTURE, left)
    else:
        inventory.consume(tool)
