"""Shows the referee each movement report of a player, and tells it when the server moves that player."""

from typing import Final

from common.handlers import on
from common.messages.flags import PhysicsState
from common.position import Position
from practice_realm.server.referee.reports import PlayerFacts, Report, ReportChecker, WorldQueries
from practice_realm.server.referee.walls import ShutDoor
from practice_realm.server.rules.doors import DoorObject
from practice_realm.server.rules.melee import Pulled
from practice_realm.server.rules.movement import LeftPortalSpace, MovedByServer
from practice_realm.server.rules.rule import ActionReceived, Rule
from practice_realm.server.rules.use import WalkOrdered
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World
from services.sim.motion.formulas import jump_height

_DOOR_RANGE: Final = 60.0


class RefereeRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        queries = WorldQueries(world.static_world, self._shut_doors, self._object_underfoot)
        self._checker = ReportChecker(
            world.referee, player.name, queries, player.position, self.scheduler.now
        )

    @on(ActionReceived)
    def _judge(self, received: ActionReceived) -> None:
        if isinstance(received.action, Report):
            player = self.player
            highest = jump_height(player.jump_skill, 1.0, player.sheet.burden)
            facts = PlayerFacts(self.scheduler.now, received.prompt, player.stamps, player.run_rate, highest)
            self._checker.judge(received.action, facts)

    @on(MovedByServer)
    def _note_move(self, move: MovedByServer) -> None:
        self._checker.moved_by_server(move.position, self.scheduler.now)

    @on(WalkOrdered)
    def _note_walk(self, walk: WalkOrdered) -> None:
        self._checker.walk_ordered(walk.until)

    @on(Pulled)
    def _note_pull(self, pull: Pulled) -> None:
        self._checker.pulled(pull.metres, self.scheduler.now)

    @on(LeftPortalSpace)
    def _note_arrival(self, _: LeftPortalSpace) -> None:
        self._checker.left_portal_space(self.player.stamps)

    def _shut_doors(self, position: Position, since: float) -> list[ShutDoor]:
        return [
            ShutDoor(door.frame, door.radius, door.height)
            for door in self.world.objects_of(DoorObject)
            if door.solid_since <= since and door.position.distance_to(position) < _DOOR_RANGE
        ]

    def _object_underfoot(self, position: Position) -> bool:
        return any(
            each.position.distance_to(position) < each.height + each.radius + 1.0
            for guid, each in self.world.objects.items()
            if guid not in self.world.players and not each.state & PhysicsState.ETHEREAL.value
        )
