"""Things that stay where they are put, and react to being used: doors, portals, lifestones and townsfolk."""

import math
from collections import Counter
from typing import Final

from msgspec.structs import replace

from common.geometry import Frame, dot, facing, length, scale, subtract
from common.messages import stats
from common.messages.chat import Told
from common.messages.movement import TurnToObject
from common.messages.objects import Weenie
from common.messages.weenie_errors import WeenieError
from common.motion_commands import NON_COMBAT, OFF, ON
from common.position import Position
from practice_realm.server.rules.movement import teleport
from practice_realm.server.world.objects import (
    ON_RADAR,
    USABLE_FROM_AFAR,
    ObjectModel,
    ServerObject,
    command_index,
    pose,
    sword,
)
from practice_realm.server.world.player import MAGIC, Player
from practice_realm.server.world.world import World
from services.sim.motion.parameters import DEFAULT_FLAGS

DOOR_STAYS_OPEN: Final = 30.0
PORTAL_REST: Final = 3.5  # seconds from leaving one portal until another will work

_SHUT, _OPEN = 0x10018, 0x1001C  # physics states
_PORTAL_STATE: Final = 0xC0C
_FIXED_STATE: Final = 0x410
_TOWNSFOLK_STATE: Final = 0x600418
_TELEPORTED, _TELEPORTED_TOO_RECENTLY = 0x003C, 0x04A7
_SHOULDER: Final = 0.25  # how far beside a portal's rim a player's middle may pass and still be caught


def turn_to(thing: ServerObject, other: ServerObject) -> TurnToObject:
    stance = thing.motion.stance if thing.motion else command_index(NON_COMBAT)
    return TurnToObject(stance, DEFAULT_FLAGS, 1.0, 0.0, target=other.guid)


def _usable(name: str, weenie_class: int, item_type: int, flags: int, reach: float) -> Weenie:
    weenie = Weenie(name, weenie_class, item_type=item_type, description_flags=flags)
    return replace(weenie, usable=USABLE_FROM_AFAR, use_radius=reach, radar_behavior=ON_RADAR)


class DoorObject(ServerObject):
    def __init__(self, world: World, model: ObjectModel, position: Position) -> None:
        weenie = replace(_usable("Door", 900001, 0x80, 0x1014, 2.0), radar_behavior=None)
        super().__init__(world, weenie, model, position, _SHUT)
        self.motion = pose(OFF)
        self.solid_since = -math.inf  # infinity while it is not
        self._swings_until = -math.inf
        world.doors.append(self)

    @property
    def open(self) -> bool:
        return self.motion == pose(ON)

    def used_by(self, player: Player) -> None:
        if self.world.scheduler.now >= self._swings_until:
            self._swing()

    def _swing(self) -> None:
        start, end = (ON, OFF) if self.open else (OFF, ON)
        seconds = self.world.animation_seconds(self.model, end, start)
        self._swings_until = self.world.scheduler.now + seconds
        swing = self.motion = pose(end)
        self.broadcast_motion(swing)
        if end == ON:
            self.solid_since = math.inf
            self.broadcast_state(_OPEN)
            self.world.scheduler.after(
                DOOR_STAYS_OPEN, lambda: self._swing() if self.motion is swing else None
            )
        else:
            self.world.scheduler.after(seconds, lambda: self._latch(swing))

    def _latch(self, swing: object) -> None:
        """It turns solid only once nobody stands in it."""
        if self.motion is not swing:
            return
        if any(self._holds(player) for player in self.observers.values()):
            self.world.scheduler.after(1.0, lambda: self._latch(swing))
        else:
            self.solid_since = self.world.scheduler.now
            self.broadcast_state(_SHUT)

    def _holds(self, player: Player) -> bool:
        across, through, up = self.frame.to_inner(player.position.world)
        return abs(across) < self.radius and abs(through) < player.radius and abs(up) < self.height

    @property
    def frame(self) -> Frame:
        """In world coordinates. The leaf stands across its y axis."""
        return Frame(self.position.world, self.position.rotation)


class PortalObject(ServerObject):
    def __init__(
        self, world: World, name: str, model: ObjectModel, position: Position, destination: Position
    ) -> None:
        super().__init__(world, _usable(name, 900003, 0x10000, 0x40014, -0.1), model, position, _PORTAL_STATE)
        self.destination = destination
        self._refused_at: dict[int, float] = {}
        world.portals.append(self)

    def used_by(self, player: Player) -> None:
        now = self.world.scheduler.now
        if player.in_portal_space or player.left_portal_at == math.inf:
            return
        if now - player.left_portal_at >= PORTAL_REST:
            player.character.last_portal = self.destination
            player.left_portal_at = math.inf
            self.world.scheduler.next_tick(lambda: self._carry(player))
        elif now - self._refused_at.get(player.guid, -math.inf) >= PORTAL_REST:
            self._refused_at[player.guid] = now
            player.send_event(WeenieError(_TELEPORTED_TOO_RECENTLY))

    def _carry(self, player: Player) -> None:
        player.send_event(WeenieError(_TELEPORTED))
        teleport(player, self.destination)

    def passed_by(self, player: Player, start: Position) -> None:
        """Walking into a portal uses it. ACE looks along the straight line between two reports."""
        if self not in player.known:
            return
        step, towards = start.offset_to(player.position), start.offset_to(self.position)
        along = min(max(dot(towards, step) / (dot(step, step) or 1.0), 0.0), 1.0)
        reach = self.radius + _SHOULDER
        if length(subtract(towards, scale(step, along))) < reach <= length(towards):
            self.used_by(player)


class Lifestone(ServerObject):
    def __init__(self, world: World, model: ObjectModel, position: Position) -> None:
        weenie = _usable("Life Stone", 900004, 0x10000000, 0x4014, 4.0)
        super().__init__(world, weenie, model, position, _FIXED_STATE)

    def used_by(self, player: Player) -> None:
        player.character.lifestone = player.position
        player.inform("This is now the place that you recall to.", MAGIC)
        player.change_vital(stats.STAMINA, -(player.sheet.vitals[stats.STAMINA] // 2))


class Townsperson(ServerObject):
    """Turns to whoever uses it, and tells them the next of its lines."""

    def __init__(
        self,
        world: World,
        name: str,
        model: ObjectModel,
        position: Position,
        lines: tuple[str, ...],
        weapon: int = 0,
    ) -> None:
        weenie = replace(_usable(name, 900005, 0x10, 0x4, 3.0), radar_color=8)
        super().__init__(world, weenie, model, position, _TOWNSFOLK_STATE)
        self._lines = lines
        self._said: Counter[int] = Counter()  # to each player
        if weapon:
            self.hold(sword(world.new_guid(), weapon, self.guid))

    def used_by(self, player: Player) -> None:
        self.broadcast_motion(turn_to(self, player))
        self.world.scheduler.after(self.world.seconds_to_face(self, player), lambda: self._speak(player))

    def _speak(self, player: Player) -> None:
        self.position = replace(self.position, rotation=facing(self.position.bearing_to(player.position)))
        line = self._lines[self._said[player.guid] % len(self._lines)]
        self._said[player.guid] += 1
        player.send_event(Told(line, self.name, self.guid, player.guid))
