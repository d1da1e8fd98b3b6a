"""Portals, which teleport a player who uses one or walks into one."""

import math
from typing import Final

from common.geometry import dot, length, scale, subtract
from common.handlers import on
from common.messages.flags import DescriptionFlag, ItemType, PhysicsState, PropertyInt
from common.messages.weenie_errors import WeenieError
from common.position import Position
from practice_realm.server.rules.movement import LeftPortalSpace, MovementRule, ReportAccepted
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.use import UsableObject, usable_weenie
from practice_realm.server.world.objects import ServerModel
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

PORTAL_COOLDOWN: Final = 3.5  # seconds from leaving one portal until another will work

_FLAGS: Final = DescriptionFlag.PORTAL | DescriptionFlag.ATTACKABLE | DescriptionFlag.STUCK
_STATE: Final = (
    PhysicsState.ETHEREAL | PhysicsState.REPORT_COLLISIONS | PhysicsState.GRAVITY | PhysicsState.LIGHTING_ON
)
_TELEPORTED, TELEPORTED_TOO_RECENTLY, _TOO_WEAK = 0x003C, 0x04A7, 0x04AB
_MARGIN: Final = 0.25  # how far beside a portal's rim a player's middle may pass and still be caught


class PortalObject(UsableObject):
    walked_into = True

    def __init__(
        self, world: World, name: str, model: ServerModel, position: Position, destination: Position
    ) -> None:
        super().__init__(
            world, usable_weenie(name, 900003, ItemType.PORTAL, _FLAGS, -0.1), model, position, _STATE
        )
        self.destination = destination
        self.refused_at: dict[int, float] = {}  # by player: when it was last told to wait

    def used_by(self, player: Player) -> None:
        player.rule(PortalRule).enter(self)

    def entered_between(self, start: Position, end: Position) -> bool:
        """Whether the straight line from one position to the next leads into it from outside."""
        step, towards = start.offset_to(end), start.offset_to(self.position)
        along = min(max(dot(towards, step) / (dot(step, step) or 1.0), 0.0), 1.0)
        return length(subtract(towards, scale(step, along))) < self.radius + _MARGIN <= length(towards)


class PortalRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self._left_portal_at = -math.inf  # infinity while a portal carries the player

    @property
    def rested(self) -> bool:
        """Whether the last portal was long enough ago for another."""
        return self.scheduler.now - self._left_portal_at >= PORTAL_COOLDOWN

    def enter(self, portal: PortalObject) -> None:
        player, now = self.player, self.scheduler.now
        if player.in_portal_space or self._left_portal_at == math.inf:
            return
        least_level = portal.template.ints.get(PropertyInt.MIN_LEVEL, 0) if portal.template else 0
        if self.rested and player.sheet.level < least_level:
            player.send_event(WeenieError(_TOO_WEAK))
        elif self.rested:
            player.character.last_portal = portal.destination
            self._left_portal_at = math.inf
            self.scheduler.next_tick(lambda: self._carry(portal.destination))
        elif now - portal.refused_at.get(player.guid, -math.inf) >= PORTAL_COOLDOWN:
            portal.refused_at[player.guid] = now
            player.send_event(WeenieError(TELEPORTED_TOO_RECENTLY))

    @on(ReportAccepted)
    def _enter_those_crossed(self, step: ReportAccepted) -> None:
        for portal in self.world.objects_of(PortalObject):
            if portal in self.player.known and portal.entered_between(step.came_from, self.player.position):
                self.enter(portal)

    @on(LeftPortalSpace)
    def _start_cooldown(self, _: LeftPortalSpace) -> None:
        self._left_portal_at = min(self._left_portal_at, self.scheduler.now)

    def _carry(self, destination: Position) -> None:
        self.player.rule(MovementRule).teleport(destination)
        self.player.send_event(WeenieError(_TELEPORTED))
