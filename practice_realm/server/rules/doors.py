"""Doors, which open or shut when they are used, and shut by themselves after a while."""

import math
from typing import Final

from msgspec.structs import replace

from common.geometry import Frame
from common.messages.flags import DescriptionFlag, ItemType, PhysicsState
from common.messages.movement import Movement
from common.motion_commands import OFF, ON
from common.position import Position
from practice_realm.server.rules.use import UsableObject, usable_weenie
from practice_realm.server.world.objects import ServerModel, pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

DOOR_STAYS_OPEN: Final = 30.0

_FLAGS: Final = DescriptionFlag.DOOR | DescriptionFlag.ATTACKABLE | DescriptionFlag.STUCK
_SHUT: Final = PhysicsState.HAS_PHYSICS_BSP | PhysicsState.IGNORE_COLLISIONS | PhysicsState.REPORT_COLLISIONS
_OPEN: Final = _SHUT | PhysicsState.ETHEREAL


class DoorObject(UsableObject):
    def __init__(self, world: World, model: ServerModel, position: Position) -> None:
        weenie = replace(usable_weenie("Door", 900001, ItemType.MISC, _FLAGS, 2.0), radar_behavior=None)
        super().__init__(world, weenie, model, position, _SHUT)
        self.motion = pose(OFF)
        self.solid_since = -math.inf  # infinity while it is not solid
        self._swings_until = -math.inf

    @property
    def open(self) -> bool:
        return self.motion == pose(ON)

    @property
    def frame(self) -> Frame:
        """In world coordinates. The shut door stands across this frame's y axis."""
        return Frame(self.position.world, self.position.rotation)

    def used_by(self, player: Player) -> None:
        if self.world.scheduler.now >= self._swings_until:
            self._swing()

    def _swing(self) -> None:
        scheduler = self.world.scheduler
        start, end = (ON, OFF) if self.open else (OFF, ON)
        seconds = self.world.animation_seconds(self.model, end, start)
        self._swings_until = scheduler.now + seconds
        swing = self.motion = pose(end)
        self.broadcast_motion(swing)
        if end == ON:
            self.solid_since = math.inf
            self.broadcast_state(_OPEN)
            scheduler.after(DOOR_STAYS_OPEN, lambda: self._swing() if self.motion is swing else None)
        else:
            scheduler.after(seconds, lambda: self._turn_solid(swing))

    def _turn_solid(self, swing: Movement) -> None:
        """Waits until nobody stands in the doorway, and gives up if the door has swung again."""
        if self.motion is not swing:
            return
        if any(self._in_doorway(player) for player in self.world.observers_of(self)):
            self.world.scheduler.after(1.0, lambda: self._turn_solid(swing))
        else:
            self.solid_since = self.world.scheduler.now
            self.broadcast_state(_SHUT)

    def _in_doorway(self, player: Player) -> bool:
        across, through, up = self.frame.to_inner(player.position.world)
        return abs(across) < self.radius and abs(through) < player.radius and abs(up) < self.height
