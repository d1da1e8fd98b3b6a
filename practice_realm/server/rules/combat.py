"""A player's combat mode, and the stance that goes with it and with what is wielded."""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from common.handlers import on
from common.messages.combat import MAGIC_MODE, MELEE_MODE, MISSILE_MODE, PEACE_MODE, ChangeCombatMode
from common.messages.flags import EquipLocation, PropertyInt
from common.messages.objects import ParentEvent, PickupEvent
from common.motion_commands import HAND_COMBAT, NON_COMBAT, READY, from_name
from practice_realm.content.weenies import WeenieType
from practice_realm.server.rules import weapons
from practice_realm.server.rules.inventory import ItemUnwielded, ItemWielded
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.swings import gesture, weapon_speed
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.objects import pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_MAGIC: Final = from_name("Magic")
_RELOAD: Final = from_name("Reload")
_IN_THE_RIGHT_HAND: Final = (1, 1)  # a holding point and a placement
_BETWEEN_CHANGES: Final = 0.05  # seconds


class ModeChanging:
    """The player has asked for a mode, which cancels an attack and fizzles a cast."""


class ModeChanged(NamedTuple):
    mode: int


class CombatRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.asked_mode = PEACE_MODE
        self._settled_at = 0.0  # when the last change that was asked for has been made

    def change_mode(self, mode: int, unarmed: bool = False, then: Callable[[], None] | None = None) -> None:
        """As when the client asks: it waits for the change before it, and the wrong weapon gives peace.

        `then` is called when the new stance has been taken.
        """
        self.asked_mode = mode
        self.scheduler.run(self._change(mode, unarmed, then))

    def set_mode(self, mode: int, unarmed: bool = False) -> float:
        """Changes the mode at once, and gives the seconds that the change of stance takes."""
        player, before, stance = self.player, self.player.style, self._stance_for(mode, unarmed)
        if mode != PEACE_MODE and (mode, stance) == (player.mode, before):
            return 0.0
        if player.mode == MISSILE_MODE:
            self.hide_ammunition()
        player.mode = mode
        if self._can_take(stance):
            player.motion = pose(READY, stance)
            player.broadcast_motion(player.motion)
        if mode != PEACE_MODE:
            player.dispatch(ModeChanged(mode))
        player.set_int(PropertyInt.COMBAT_MODE, mode)
        seconds = self.world.animation_seconds(
            player.model, NON_COMBAT, style=before
        )  # always by way of peace
        seconds += self.world.animation_seconds(player.model, stance)
        if mode == MISSILE_MODE and weapons.ammunition(player):
            self.scheduler.after(seconds, lambda: self.scheduler.run(self.reload()))
            seconds += sum(self._reload_seconds())
        return seconds

    def reload(self) -> Steps:
        """Takes the next arrow in hand."""
        player, (reaching, nocking) = self.player, self._reload_seconds()
        if player.mode != MISSILE_MODE or not player.vulnerable:
            return
        player.broadcast_motion(gesture(player.style, _RELOAD, self._reload_speed()))
        yield reaching
        if player.mode == MISSILE_MODE and player.vulnerable:
            player.broadcast_motion(gesture(player.style, READY))
            if arrows := player.wielded_at(EquipLocation.AMMUNITION):
                numbers = player.sequences.instance, arrows.next_position_sequence()
                player.broadcast(ParentEvent(player.guid, arrows.guid, *_IN_THE_RIGHT_HAND, *numbers))
        yield nocking

    def hide_ammunition(self) -> None:
        """ACE sends a PickupEvent for it, although it stays wielded."""
        if arrows := self.player.wielded_at(EquipLocation.AMMUNITION):
            self.player.broadcast(PickupEvent(arrows.guid, 0, arrows.next_position_sequence()))

    def run_out_of_ammunition(self) -> None:
        self.player.notify("You are out of ammunition!")
        self.set_mode(PEACE_MODE)

    @on(ChangeCombatMode)
    def _ask(self, action: ChangeCombatMode) -> None:
        if action.mode in (PEACE_MODE, MELEE_MODE, MISSILE_MODE, MAGIC_MODE):
            self.change_mode(action.mode)

    @on(ItemWielded)
    def _take_up(self, wielded: ItemWielded) -> None:
        if self.player.mode != PEACE_MODE and wielded.item.location & weapons.IN_THE_HANDS:
            self.change_mode(self._mode_of_weapon())

    @on(ItemUnwielded)
    def _put_down(self, unwielded: ItemUnwielded) -> None:
        player = self.player
        if player.mode == PEACE_MODE or player.dead:
            return
        if unwielded.location & weapons.IN_THE_HANDS:
            self.change_mode(MELEE_MODE)
        elif unwielded.location & EquipLocation.AMMUNITION and player.mode == MISSILE_MODE:
            self.change_mode(PEACE_MODE)

    def _change(self, mode: int, unarmed: bool, then: Callable[[], None] | None) -> Steps:
        player = self.player
        if (wait := self._settled_at + _BETWEEN_CHANGES - self.scheduler.now) > 0:
            yield wait
        if player.leaving:
            return
        player.dispatch(ModeChanging())
        if not (unarmed or self._suits(mode)):
            self.set_mode(PEACE_MODE)
            return
        seconds = self.set_mode(mode, unarmed)
        self._settled_at = self.scheduler.now + seconds
        yield seconds
        if mode == player.mode == MISSILE_MODE and not weapons.ammunition(player):
            self.run_out_of_ammunition()
        elif then:
            then()

    def _suits(self, mode: int) -> bool:
        """In a world that has no casters, magic needs none."""
        if mode in (PEACE_MODE, self._mode_of_weapon()):
            return True
        templates = self.world.content.weenies.values()
        return mode == MAGIC_MODE and all(each.weenie_type is not WeenieType.CASTER for each in templates)

    def _mode_of_weapon(self) -> int:
        if self.player.wielded_at(EquipLocation.CASTER):
            return MAGIC_MODE
        return MISSILE_MODE if self.player.wielded_at(EquipLocation.MISSILE_WEAPON) else MELEE_MODE

    def _stance_for(self, mode: int, unarmed: bool) -> int:
        if mode in (PEACE_MODE, MAGIC_MODE):
            return NON_COMBAT if mode == PEACE_MODE else _MAGIC
        armed = weapons.fighting_stance(self.player)
        return armed if self._can_take(armed) and not unarmed else HAND_COMBAT

    def _can_take(self, stance: int) -> bool:
        table = self.world.dats.motion_table(self.player.model.motion_table)
        return table is not None and stance in table.style_defaults

    def _reload_speed(self) -> float:
        weapon = weapons.missile_weapon(self.player)
        return weapon_speed(self.player, weapon) if weapon else 1.0

    def _reload_seconds(self) -> tuple[float, float]:
        """To reach for an arrow, and to come back from that."""
        seconds = partial(self.world.animation_seconds, self.player.model, style=self.player.style)
        return seconds(_RELOAD) / self._reload_speed(), seconds(READY, start=_RELOAD)
