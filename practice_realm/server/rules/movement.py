"""What ACE does with the positions that a player reports, and how it moves a player by force.

ACE believes nearly any position, and says nothing when it does not. Judging them is the referee's job.
"""

import logging
import math
from typing import Final, NamedTuple

from msgspec.structs import replace

from common.handlers import on
from common.messages.flags import DescriptionFlag
from common.messages.movement import UpdatePosition
from common.messages.objects import PlayerTeleport
from common.messages.position_reports import AutonomousPosition, LoginComplete, MoveToState
from common.position import Position, blocks_apart
from common.text import printable
from practice_realm.server.rules.jumping import JumpRule
from practice_realm.server.rules.keys import KeysRule
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.player import IN_PORTAL_SPACE, IN_THE_WORLD, Player
from practice_realm.server.world.standing_places import STANDING
from practice_realm.server.world.world import World

log = logging.getLogger(__name__)

_LONGEST_STEP: Final = 50.0  # over two landblock edges
_HIGHEST_JUMP: Final = 10.0
_SKILL_TO_FLY: Final = 1000
_FURTHEST: Final = 1e6  # a position with a larger number in it is nonsense, and is ignored


class ReportAccepted(NamedTuple):
    """The player has moved to a position that it reported."""

    came_from: Position


class MovedByServer(NamedTuple):
    """The server is teleporting the player, or putting it back."""

    position: Position


class LeftPortalSpace:
    """The client has finished a login or a teleport."""


class _Reporting(dict["MovementRule", None]):
    """The players who have reported a position since the last tick, in that order."""

    def __init__(self, world: World) -> None:
        super().__init__()


def apply_reports(world: World) -> None:
    """Called once a tick: the newest position that each player reported becomes its own."""
    reporting = world.shared(_Reporting)
    for rule in reporting:
        if rule.player.present:
            rule.apply_report()
    reporting.clear()


class MovementRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self._reported: Position | None = None  # and not yet applied
        self._report_goes_to_all = True
        self._grounded = True
        self._last_ground: Position | None = None
        self._moved_at = self.scheduler.now
        self._broadcast_at = -math.inf

    def apply_report(self) -> None:
        player, position, self._reported = self.player, self._reported, None
        if position is None or player.in_portal_space or player.leaving:
            return
        rested, self._moved_at = self.scheduler.now - self._moved_at, self.scheduler.now
        killer = player.weenie.description_flags & DescriptionFlag.PLAYER_KILLER
        if killer and rested > 2.0 and not player.rule(KeysRule).any_held:
            return  # ACE simulates a player killer, and takes so long a step for a fault
        if refusal := self._refusal(position):
            log.warning("%s: a position was refused: %s", printable(player.name), refusal)
        elif self._last_ground and self._jumps_too_high(position, self._last_ground):
            log.warning("%s was too high above the ground, and is put back", printable(player.name))
            player.rule(JumpRule).schedule_landing(position)
            self.force_position(self._last_ground)
        else:
            came_from = player.position
            self.world.move(player, position)
            self._pass_on_position()
            player.rule(JumpRule).schedule_landing(position)
            player.dispatch(ReportAccepted(came_from))

    def teleport(self, destination: Position) -> None:
        player = self.player
        if player.leaving:
            return
        player.teleported_at = self._moved_at = self.scheduler.now
        player.rule(JumpRule).arc = None
        self._reported, self._grounded = None, True
        destination = replace(destination, z=destination.z + STANDING)
        player.dispatch(MovedByServer(destination))
        player.connection.send(PlayerTeleport(player.next_sequence("teleport")))
        origin, player.position = player.position, destination
        self._broadcast_position()  # to those who knew the player where it was
        player.position = origin
        if not player.in_portal_space:
            player.broadcast_state(IN_PORTAL_SPACE)
        self.world.move(player, destination)
        self._pass_on_position()

    def force_position(self, position: Position) -> None:
        """Moves the player without taking it through portal space."""
        self.player.next_sequence("force_position")
        self._reported = None
        self.player.dispatch(MovedByServer(position))
        self.world.move(self.player, position)
        self._broadcast_position()

    @on(AutonomousPosition, MoveToState)
    def _note_report(self, report: AutonomousPosition | MoveToState) -> None:
        position, periodic = report.position, isinstance(report, AutonomousPosition)
        if not (position.finite and math.hypot(*position.origin) < _FURTHEST):
            return
        if periodic and report.contact:
            self._last_ground = position
        if not self.player.in_portal_space:
            self._reported, self._grounded, self._report_goes_to_all = position, report.contact, periodic
            self.world.shared(_Reporting)[self] = None

    @on(LoginComplete)
    def _leave_portal_space(self, _: LoginComplete) -> None:
        if self.player.in_portal_space:
            self.player.dispatch(LeftPortalSpace())
        self.player.broadcast_state(IN_THE_WORLD)

    def _refusal(self, position: Position) -> str | None:
        last = self.player.position
        apart = blocks_apart(last.landblock, position.landblock)
        if apart and last.indoors and position.indoors:
            return "it leads from indoors to the indoors of another landblock"
        if apart > 1 and last.distance_to(position) > _LONGEST_STEP:
            return f"it is {last.distance_to(position):.0f} m from the last"
        if position.indoors and position.cell != last.cell and not self.world.dats.env_cell(position.cell):
            return f"there is no cell 0x{position.cell:08X}"
        return None

    def _jumps_too_high(self, position: Position, ground: Position) -> bool:
        arc = self.player.rule(JumpRule).arc
        return (
            arc is not None
            and self.scheduler.now - arc.start > 1.0
            and position.z - ground.z > _HIGHEST_JUMP
            and position.landblock == self.player.position.landblock
            and blocks_apart(position.landblock, ground.landblock) <= 1
            and self.player.jump_skill < _SKILL_TO_FLY
        )

    def _pass_on_position(self) -> None:
        """The position in a MoveToState goes to others only if none has for a second."""
        if self._report_goes_to_all or self.scheduler.now - self._broadcast_at >= 1.0:
            self._broadcast_position()
        else:
            self.player.connection.send(self._position_update())

    def _broadcast_position(self) -> None:
        self._broadcast_at = self.scheduler.now
        self.player.broadcast(self._position_update())

    def _position_update(self) -> UpdatePosition:
        return self.player.position_update(self._grounded, self.player.rule(JumpRule).velocity)
