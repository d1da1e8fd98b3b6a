"""Using an object: ACE tells the player to walk or turn to it, and waits until the player is in reach."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import ClassVar, Final, NamedTuple

from msgspec.structs import replace

from common.handlers import on
from common.messages.combat import MAGIC_MODE
from common.messages.flags import RadarBehavior, Usable
from common.messages.movement import Movement, MoveToObject, MoveToPosition, TurnToObject
from common.messages.objects import Weenie
from common.messages.position_reports import MoveToState
from common.messages.use import Use, UseDone
from common.messages.weenie_errors import TOO_BUSY
from common.position import Position, blocks_apart
from practice_realm.server.items.item import Item
from practice_realm.server.rules.jumping import Jumped
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.objects import ServerModel, ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World
from services.sim.motion.parameters import CAN_CHARGE, DEFAULT_FLAGS, FAR

WALK_TIMEOUT: Final = 15.0

_CHECK_PERIOD: Final = 0.1
_RUN_FROM: Final = 7.5  # metres
_WALK_RUN_THRESHOLD: Final = 15.0
_RUNNING_TURN: Final = 1.5
_CASTERS_COME_CLOSER: Final = 0.2  # metres


class UsableObject(ServerObject, ABC):
    """An object that does something when a player uses it."""

    walked_into: ClassVar[bool] = False  # the player is sent to its middle, and not just into reach

    def __init__(
        self, world: World, weenie: Weenie, model: ServerModel, position: Position, state: int, guid: int = 0
    ) -> None:
        super().__init__(world.dats, guid or world.new_guid(), weenie, model, position, state)
        self.world = world

    @abstractmethod
    def used_by(self, player: Player) -> None: ...

    def use_seconds(self, player: Player) -> float:
        """How long after the use the UseDone comes."""
        return 0.0

    def item_shown(self, guid: int) -> Item | None:
        """One of the items that it shows to a player who has opened it."""
        return None


class CarriedItemUsed(NamedTuple):
    """The rule that handles this sends the UseDone."""

    item: Item


class WalkOrdered(NamedTuple):
    """The server has told the player to walk to an object."""

    until: float  # when it will stop waiting


class UseRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self.opened: UsableObject | None = None  # the container or the shop that it opened last
        self._walk: WalkOrdered | None = None  # the one under way

    def nearby(self, guid: int) -> ServerObject | None:
        """The object with this guid, if it is in the player's landblock or one beside it."""
        target = self.world.objects.get(guid)
        return target if target and self._within_range(target) else None

    def forget_opened(self, closed: UsableObject) -> None:
        if self.opened is closed:
            self.opened = None

    def approach(
        self,
        target: ServerObject,
        then: Callable[[bool], None],
        turn: bool = True,
        reach: float | None = None,
    ) -> None:
        """Has the player walk into reach, and then calls `then` with whether it got there.

        A player who is already in reach turns to the target instead, if `turn` is set.
        """
        player, reach = self.player, target.use_radius if reach is None else reach
        if player.mode == MAGIC_MODE:
            reach = max(reach - _CASTERS_COME_CLOSER, min(reach, 0.0))
        self.stop_walking()
        if player.gap_to(target) > reach:
            player.broadcast_motion(self._move_to(target, reach))
            self._await_arrival(target, reach, then)
        elif turn:
            player.broadcast_motion(turn_to(player, target))
            seconds = self.world.seconds_to_face(player, target) / _RUNNING_TURN
            self.scheduler.after(seconds, partial(self._turned, target, then))  # nothing cancels a turn
        else:
            then(True)

    def stop_walking(self) -> None:
        self._walk = None

    @on(Use)
    def _use(self, action: Use) -> None:
        """Success, cancelling, a time-out and a missing object all end in a UseDone without an error."""
        self.stop_walking()
        player, target = self.player, self.nearby(action.guid)
        if item := player.possessions.find(action.guid):
            player.dispatch(CarriedItemUsed(item))
        elif target is None:
            player.send_event(UseDone())
        elif self.opened and self.opened.guid == target.guid:
            self._finish(target, True)
        elif player.busy:
            player.send_event(UseDone(TOO_BUSY))
        else:
            self.approach(target, partial(self._finish, target))

    @on(MoveToState, Jumped)
    def _cancel_walk(self, _: MoveToState | Jumped) -> None:
        self.stop_walking()

    def _move_to(self, target: ServerObject, reach: float) -> Movement:
        player = self.player
        place = Position(target.position.cell, *target.position.origin)
        usual = (0.0, FAR, 1.0, _WALK_RUN_THRESHOLD, 0.0)
        if isinstance(target, UsableObject) and target.walked_into:
            return MoveToPosition(player.stance, place, DEFAULT_FLAGS, 0.0, *usual, 0.0)
        far = player.position.distance_to(place) >= _RUN_FROM
        flags, run_rate = (DEFAULT_FLAGS | CAN_CHARGE, player.run_rate) if far else (DEFAULT_FLAGS, 0.0)
        return MoveToObject(player.stance, place, flags, reach, *usual, run_rate, target=target.guid)

    def _turned(self, target: ServerObject, then: Callable[[bool], None]) -> None:
        self.player.turn_towards(target)
        then(self._within_range(target))

    def _await_arrival(self, target: ServerObject, reach: float, then: Callable[[bool], None]) -> None:
        walk = self._walk = WalkOrdered(self.scheduler.now + WALK_TIMEOUT)
        self.player.dispatch(walk)

        def check() -> None:
            if self._walk is not walk or self.scheduler.now >= walk.until or not self._within_range(target):
                then(False)
            elif self.player.gap_to(target) <= reach:
                then(True)
            else:
                self.scheduler.after(_CHECK_PERIOD, check)

        self.scheduler.after(_CHECK_PERIOD, check)

    def _finish(self, target: ServerObject, arrived: bool) -> None:
        used = target if arrived and isinstance(target, UsableObject) else None
        done = partial(self.player.send_event, UseDone())
        if used and (seconds := used.use_seconds(self.player)):
            self.scheduler.after(seconds, done)
        else:
            self.scheduler.next_tick(done)
        if used:
            used.used_by(self.player)

    def _within_range(self, target: ServerObject) -> bool:
        near = blocks_apart(self.player.position.landblock, target.position.landblock) <= 1
        return near and target.present and not self.player.leaving


def usable_weenie(name: str, weenie_class: int, item_type: int, flags: int, use_radius: float) -> Weenie:
    """The description of something that stands in the world, shows on the radar and can be used."""
    weenie = Weenie(name, weenie_class, item_type=item_type, description_flags=flags)
    return replace(
        weenie, usable=Usable.REMOTE, use_radius=use_radius, radar_behavior=RadarBehavior.SHOW_ALWAYS
    )


def turn_to(turner: ServerObject, target: ServerObject) -> TurnToObject:
    return TurnToObject(turner.stance, DEFAULT_FLAGS, 1.0, 0.0, target=target.guid)
