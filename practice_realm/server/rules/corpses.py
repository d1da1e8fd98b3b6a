"""Corpses: what is on them, who may open them, and when they rot."""

from typing import Final

from msgspec.structs import replace

from common.coordinates import map_text
from common.messages import effects
from common.messages.flags import PropertyInt, PropertyPosition, PropertyString
from common.messages.properties import UpdatePositionProperty
from common.motion_commands import DEAD
from practice_realm.content.weenies import COIN_CLASS, CORPSE_CLASS, WeenieTemplate
from practice_realm.server.items.description import counted_name
from practice_realm.server.items.item import Item
from practice_realm.server.rules.ground import ROTS_AFTER, GroundContainer, on_the_ground
from practice_realm.server.rules.inventory import InventoryRule
from practice_realm.server.rules.kill_credit import shares_in_kill
from practice_realm.server.world.combatant import Combatant
from practice_realm.server.world.objects import pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_ROTS_EMPTIED_AFTER: Final = 17.0  # seconds; ACE takes from 15 to 20
_ROTS_BARE_AFTER: Final = 22.5  # a creature's that never had anything on it; ACE takes from 20 to 25
_OPEN_TO_ALL_AFTER: Final = ROTS_AFTER - 180.0
_PLAYERS_LAST: Final = 3600.0  # at least
_FADES_FOR: Final = 1.0
_FADE_EFFECT: Final = 0x59
_KEEPS_COINS_TO, _KEEPS_ITEMS_TO, _KEEPS_WIELDED_TO = 5, 10, 34  # levels
_MOST_ITEMS_LOST: Final = 14


class Corpse(GroundContainer):
    takes_items = False

    def __init__(self, world: World, victim: Combatant, killer: Combatant | None, loot: list[Item]) -> None:
        item = world.new_item(CORPSE_CLASS)
        item.name = f"Corpse of {victim.name}"
        cause = killer.name if killer and killer is not victim else "misadventure"
        item.strings = {**item.strings, PropertyString.LONG_DESC: f"Killed by {cause}."}
        super().__init__(world, item, victim.position, victim.model)
        for each in loot:
            self.pack.add(each)
        self.refresh()
        self.motion = pose(DEAD)
        self._victim, self._killer = victim.guid, killer.guid if killer else 0
        self._of_a_player = isinstance(victim, Player)
        self._made_at = world.scheduler.now
        self._looted = self._fading = False
        if self._of_a_player:
            lasts = max(_PLAYERS_LAST, ROTS_AFTER * victim.sheet.level) if loot else _ROTS_EMPTIED_AFTER
        else:
            lasts = ROTS_AFTER if loot else _ROTS_BARE_AFTER
        world.scheduler.after(lasts, self.rot)

    def refresh(self) -> None:
        super().refresh()
        self.weenie = replace(self.weenie, value=None)

    def refusal(self, player: Player) -> str | None:
        abandoned = not self._of_a_player and self.world.scheduler.now - self._made_at > _OPEN_TO_ALL_AFTER
        if self._looted or abandoned or player.guid == self._victim or shares_in_kill(player, self._killer):
            return None
        return f"You do not yet have the right to loot the {self.name}."

    def closed(self) -> None:
        self._looted = True

    def emptied(self) -> None:
        self.world.scheduler.after(_ROTS_EMPTIED_AFTER, self.rot)

    def rot(self) -> None:
        """What is left on a player's corpse falls to the ground."""
        if self.viewer:
            super().rot()
        elif self.present and not self._fading:
            self._fading = True
            for item in list(self.pack.items) if self._of_a_player else ():
                self.pack.remove(item)
                self.world.spawn(on_the_ground(self.world, item, self.position)).rot_later()
            self.broadcast(effects.Effect(self.guid, _FADE_EFFECT))
            self.world.scheduler.after(_FADES_FOR, self._vanish)

    def _vanish(self) -> None:
        if self.present:
            self.close()
            self.world.remove(self)


def leave_creature_corpse(
    world: World, creature: Combatant, template: WeenieTemplate, killer: Combatant | None
) -> None:
    world.add(Corpse(world, creature, killer, world.draw(template.contents)))


def leave_player_corpse(world: World, player: Player, killer: Combatant | None) -> None:
    """Half of the coins are destroyed, and the most valuable items go to the corpse."""
    inventory, level = player.rule(InventoryRule), player.sheet.level
    coins = player.possessions.coins // 2 if level > _KEEPS_COINS_TO else 0
    if coins:
        inventory.consume_class(COIN_CLASS, coins)
    dropped = [inventory.lose_on_death(item, 1) for item in _most_valuable(player, items_lost(world, level))]
    losses = [counted_name(world.new_item(COIN_CLASS, coins))] * bool(coins) + [item.name for item in dropped]
    if losses:
        player.inform(f"You've lost your {', your '.join(losses)}!")
    if coordinates := None if player.position.indoors else map_text(player.position):
        player.sheet.last_outside_death = player.position
        player.send_update(UpdatePositionProperty, PropertyPosition.LAST_OUTSIDE_DEATH, player.position)
        if losses:
            player.inform(f"Your corpse is located at ({coordinates}).")
    if not losses:
        player.inform("You have retained all your items. You do not need to recover your corpse!")
    world.add(Corpse(world, player, killer, dropped))


def items_lost(world: World, level: int) -> int:
    if level <= 20:
        return world.rng.randint(0, 1) if level > _KEEPS_ITEMS_TO else 0
    return min(level // 20 + world.rng.randint(0, 2), _MOST_ITEMS_LOST)


def _most_valuable(player: Player, count: int) -> list[Item]:
    """A stack counts as one of its items, and all but the best of each type at half their value."""
    at_risk = [
        item
        for item in player.possessions.all()
        if not (item.weenie_class == COIN_CLASS or item.contents or item.ints.get(PropertyInt.BONDED))
        if not item.location or player.sheet.level > _KEEPS_WIELDED_TO
    ]
    at_risk.sort(key=lambda item: item.value / item.count)
    best = {item.item_type: item for item in at_risk}
    at_risk.sort(key=lambda item: -item.value / item.count / (1 if best[item.item_type] is item else 2))
    return at_risk[:count]
