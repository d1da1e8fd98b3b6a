"""Life stones, and the commands that recall a player to one or to the marketplace without a spell."""

from functools import partial
from typing import Final

from common.handlers import on
from common.messages import magic
from common.messages.chat import SystemChat
from common.messages.combat import PEACE_MODE
from common.messages.flags import (
    ChatType,
    DescriptionFlag,
    ItemType,
    PhysicsState,
    PropertyInt,
    PropertyString,
)
from common.messages.stats import MANA, STAMINA
from common.messages.weenie_errors import MOVED_TOO_FAR, NO_ALLEGIANCE, NO_HOUSE, TOO_BUSY, WeenieError
from common.motion_commands import NON_COMBAT, READY, from_name
from common.position import Position
from practice_realm.server.rules.chat import ChatRule
from practice_realm.server.rules.combat import CombatRule
from practice_realm.server.rules.death import DeathRule
from practice_realm.server.rules.movement import MovementRule
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.swings import gesture
from practice_realm.server.rules.use import UsableObject, usable_weenie
from practice_realm.server.scheduler import Steps
from practice_realm.server.world.objects import ServerModel, pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_FLAGS: Final = DescriptionFlag.LIFE_STONE | DescriptionFlag.ATTACKABLE | DescriptionFlag.STUCK
_STATE: Final = PhysicsState.IGNORE_COLLISIONS | PhysicsState.GRAVITY
_ATTUNED: Final = "This is now the place that you recall to."
_ATTUNING_SOUND: Final = 0x51
_SANCTUARY, _TO_LIFESTONE, _TO_MARKETPLACE = map(
    from_name, ("Sanctuary", "LifestoneRecall", "MarketplaceRecall")
)
_AFTER_USE_DONE: Final = 0.03  # seconds
_MARKETPLACE_TAKES: Final = 14.0
_MAX_DRIFT: Final = 8.0  # metres that a player may move during a recall


class Lifestone(UsableObject):
    def __init__(self, world: World, model: ServerModel, position: Position) -> None:
        weenie = usable_weenie("Life Stone", 900004, ItemType.LIFE_STONE, _FLAGS, 4.0)
        super().__init__(world, weenie, model, position, _STATE)

    def used_by(self, player: Player) -> None:
        self.world.scheduler.run(self._attune(player))

    def use_seconds(self, player: Player) -> float:
        seconds = partial(self.world.animation_seconds, player.model)
        return seconds(NON_COMBAT, style=player.style) + seconds(_SANCTUARY)

    def _attune(self, player: Player) -> Steps:
        if player.mode != PEACE_MODE:
            yield player.rule(CombatRule).set_mode(PEACE_MODE)
        player.play(_ATTUNING_SOUND)
        player.broadcast_motion(gesture(NON_COMBAT, _SANCTUARY))
        yield self.world.animation_seconds(player.model, _SANCTUARY) + _AFTER_USE_DONE
        if player.gap_to(self) > self.use_radius:
            player.send_event(WeenieError(MOVED_TOO_FAR))
            return
        player.character.lifestone = player.position
        texts = self.template.strings if self.template else {}
        player.inform(texts.get(PropertyString.USE_MESSAGE, _ATTUNED), ChatType.MAGIC)
        player.set_vital(STAMINA, round(player.sheet.current(STAMINA) / 2))


class RecallCommandRule(Rule):
    @on(magic.RecallToLifestone)
    def _to_lifestone(self, _: magic.RecallToLifestone) -> None:
        player = self.player
        if self._is_free():
            player.set_vital(MANA, player.sheet.current(MANA) // 2)
            seconds = self.world.animation_seconds(player.model, _TO_LIFESTONE)
            self.scheduler.run(self._recall("lifestone", player.character.lifestone, _TO_LIFESTONE, seconds))

    @on(magic.RecallToMarketplace)
    def _to_marketplace(self, _: magic.RecallToMarketplace) -> None:
        """The realm's marketplace is the place where new characters start."""
        if self._is_free():
            spawn = self.world.spawn_plan.spawn
            self.scheduler.run(self._recall("marketplace", spawn, _TO_MARKETPLACE, _MARKETPLACE_TAKES))

    @on(magic.RecallToHouse)
    def _to_house(self, _: magic.RecallToHouse) -> None:
        if self._is_free():
            self.player.send_event(WeenieError(NO_HOUSE))

    @on(magic.RecallToMansion, magic.RecallToAllegianceTown)
    def _to_allegiance(self, _: magic.RecallToMansion | magic.RecallToAllegianceTown) -> None:
        if self._is_free():
            self.player.send_event(WeenieError(NO_ALLEGIANCE))

    def _is_free(self) -> bool:
        """A player who is not is told so."""
        busy = self.player.busy or self.player.rule(DeathRule).suicidal
        if busy:
            self.player.send_event(WeenieError(TOO_BUSY))
        return not busy

    def _recall(self, place: str, destination: Position, motion: int, seconds: float) -> Steps:
        player, start, deaths = self.player, self.player.position, self.player.sheet.deaths
        if player.mode != PEACE_MODE:
            player.rule(CombatRule).set_mode(PEACE_MODE)
            player.set_int(PropertyInt.COMBAT_MODE, PEACE_MODE)  # ACE says it a second time
        news = SystemChat(f"{player.name} is recalling to the {place}.", ChatType.RECALL)
        player.rule(ChatRule).say_nearby(news)
        player.broadcast_motion(pose(READY, actions=(player.action(motion),)))
        player.busy = True
        yield seconds
        if player.sheet.deaths != deaths:
            return
        player.busy = False
        if start.distance_to(player.position) <= _MAX_DRIFT:
            player.rule(MovementRule).teleport(destination)
        else:
            player.send_event(WeenieError(MOVED_TOO_FAR))
