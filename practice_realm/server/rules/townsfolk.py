"""Townsfolk, who stand in one place and speak to whoever uses them."""

from collections import Counter
from typing import Final

from msgspec.structs import replace

from common.geometry import facing
from common.messages.chat import Told
from common.messages.flags import DescriptionFlag, ItemType, PhysicsState
from common.position import Position
from practice_realm.server.rules.equipment import sword
from practice_realm.server.rules.use import UsableObject, turn_to, usable_weenie
from practice_realm.server.world.objects import ServerModel
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

_STATE: Final = (
    PhysicsState.REPORT_COLLISIONS
    | PhysicsState.IGNORE_COLLISIONS
    | PhysicsState.GRAVITY
    | PhysicsState.REPORT_COLLISIONS_AS_ENVIRONMENT
    | PhysicsState.EDGE_SLIDE
)
_YELLOW: Final = 8  # a radar colour


class Townsperson(UsableObject):
    """Turns to whoever uses it, and tells them the next of its lines."""

    def __init__(
        self,
        world: World,
        name: str,
        model: ServerModel,
        position: Position,
        lines: tuple[str, ...],
        weapon: int = 0,
    ) -> None:
        weenie = usable_weenie(name, 900005, ItemType.CREATURE, DescriptionFlag.STUCK, 3.0)
        super().__init__(world, replace(weenie, radar_color=_YELLOW), model, position, _STATE)
        self._lines = lines
        self._said: Counter[int] = Counter()  # how many lines, to each player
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
