"""What ACE does with a player's reports of its own movement, and how it moves one by force.

It believes nearly anything, and says nothing when it does not. Judging is the referee's job.
"""

import logging
import math
from typing import Final

from msgspec.structs import replace

from common.geometry import ZERO, Vec3, normalized, rotate
from common.messages import effects, stats
from common.messages.movement import MotionState, StateMovement, VectorUpdate
from common.messages.objects import PlayerTeleport
from common.messages.position_reports import AutonomousPosition, Jump, MoveToState
from common.motion_commands import NON_COMBAT
from common.position import Position, blocks_apart
from common.text import printable
from common.world.rays import cast
from practice_realm.server.rules.key_relay import gestures, relayed
from practice_realm.server.world.objects import command_index
from practice_realm.server.world.player import (
    COMBAT,
    IN_PORTAL_SPACE,
    IN_THE_WORLD,
    PLAYER_KILLER,
    Flight,
    Player,
)
from services.sim.motion.formulas import jump_stamina_cost

log = logging.getLogger(__name__)

STANDING: Final = 0.005  # a body at rest is this far above the ground

_GRAVITY: Final = 9.8
_LONGEST_STEP: Final = 50.0  # over two landblock edges
_HIGHEST_FLIGHT: Final = 10.0
_SKILL_TO_FLY: Final = 1000
_SAFE_LANDING: Final = 15.75  # metres a second
_ONE_STEP_MORE: Final = _GRAVITY / 30  # ACE takes the speed at the end of the step that lands
_DAMAGE_PER_SPEED: Final = 7.76
_SEVERITIES: Final = ((0.5, "massive"), (0.25, "crushing"), (0.1, "heavy"), (0.0, "minor"))
_WOUND_SOUND: Final = 0x0E
_FURTHEST: Final = 1e6  # a larger number in a report is nonsense, and not worked with


def take_keys(player: Player, report: MoveToState) -> None:
    player.errand = None
    player.keys = report
    _note_position(player, report.position, report.contact, goes_to_all=False)
    asked, now = gestures(report), player.world.scheduler.now
    if asked and asked[0] == player.gesture[0] and now < player.gesture[1]:
        asked = []  # it is still playing
    elif asked:
        player.gesture = asked[0], now + player.world.animation_seconds(player.model, asked[0])
    player.relayed_keys = movement = relayed(report, player.run_rate)
    stance = movement.stance or (player.motion.stance if player.motion else command_index(NON_COMBAT))
    player.motion = StateMovement(stance, replace(movement.state, style=stance))
    if asked:
        actions = tuple(player.action(command, autonomous=True) for command in asked)
        movement = relayed(report, player.run_rate, actions)
    player.broadcast_motion(movement, autonomous=True)


def take_position(player: Player, report: AutonomousPosition) -> None:
    if report.contact and _sane(report.position):
        player.last_ground = report.position
    _note_position(player, report.position, report.contact, goes_to_all=True)


def take_jump(player: Player, jump: Jump) -> None:
    if not (math.hypot(*jump.velocity) < _FURTHEST and math.isfinite(jump.extent)):
        return
    player.errand = None
    velocity = rotate(normalized(player.position.rotation), jump.velocity)
    player.flight = Flight(player.world.scheduler.now, velocity)
    cost = jump_stamina_cost(min(max(jump.extent, 0.0), 1.0), player.sheet.burden)
    player.change_vital(stats.STAMINA, -cost)
    player.broadcast_motion(StateMovement(0, MotionState()), autonomous=True)
    numbers = player.sequences.instance, player.next_sequence("vector")
    player.broadcast(VectorUpdate(player.guid, velocity, ZERO, *numbers))
    _expect_landing(player)


def take_up_report(player: Player) -> None:
    """Once a tick, the newest position that was reported becomes the player's."""
    position, player.reported = player.reported, None
    if position is None or player.in_portal_space or player.leaving:
        return
    now = player.world.scheduler.now
    rested, player.moved_at = now - player.moved_at, now
    if player.weenie.description_flags & PLAYER_KILLER and rested > 2.0 and not _holds_keys(player):
        return  # ACE simulates a killer, and takes so long a step for a fault
    if refusal := _refusal(player, position):
        log.warning("%s: a position was refused: %s", printable(player.name), refusal)
    elif player.last_ground and _flies_too_high(player, position, player.last_ground):
        log.warning("%s was too high above the ground, and is put back", printable(player.name))
        _expect_landing(player, position)
        force_position(player, player.last_ground)
    else:
        before = player.position
        player.world.move(player, position)
        _pass_on_position(player)
        _expect_landing(player)
        for portal in player.world.portals:
            portal.passed_by(player, before)


def teleport(player: Player, destination: Position) -> None:
    if player.leaving:
        return
    player.teleported_at = player.moved_at = player.world.scheduler.now
    player.flight, player.reported, player.grounded = None, None, True
    destination = replace(destination, z=destination.z + STANDING)
    player.watch.placed(destination, player.teleported_at)
    player.connection.send(PlayerTeleport(player.next_sequence("teleport")))
    origin, player.position = player.position, destination
    _broadcast_position(player)  # to those who knew the player where it was
    player.position = origin
    if not player.in_portal_space:
        player.broadcast_state(IN_PORTAL_SPACE)
    player.world.move(player, destination)
    _pass_on_position(player)


def leave_portal_space(player: Player) -> None:
    if player.in_portal_space:
        player.watch.arrived(player.stamps)
        player.left_portal_at = min(player.left_portal_at, player.world.scheduler.now)
    player.broadcast_state(IN_THE_WORLD)


def force_position(player: Player, position: Position) -> None:
    player.next_sequence("force_position")
    player.reported = None
    player.watch.placed(position, player.world.scheduler.now)
    player.world.move(player, position)
    _broadcast_position(player)


def _sane(position: Position) -> bool:
    return position.finite and math.hypot(*position.origin) < _FURTHEST


def _holds_keys(player: Player) -> bool:
    return player.relayed_keys is not None and player.relayed_keys.state != MotionState()


def _note_position(player: Player, position: Position, contact: bool, goes_to_all: bool) -> None:
    if not player.in_portal_space and _sane(position):
        player.reported, player.grounded, player.report_goes_to_all = position, contact, goes_to_all


def _refusal(player: Player, position: Position) -> str | None:
    last = player.position
    apart = blocks_apart(last.landblock, position.landblock)
    if apart and last.indoors and position.indoors:
        return "it leads from indoors to the indoors of another landblock"
    if apart > 1 and last.distance_to(position) > _LONGEST_STEP:
        return f"it is {last.distance_to(position):.0f} m from the last"
    if position.indoors and position.cell != last.cell and not player.world.dats.env_cell(position.cell):
        return f"there is no cell 0x{position.cell:08X}"
    return None


def _flies_too_high(player: Player, position: Position, ground: Position) -> bool:
    return (
        player.flight is not None
        and player.world.scheduler.now - player.flight.start > 1.0
        and position.z - ground.z > _HIGHEST_FLIGHT
        and position.landblock == player.position.landblock
        and blocks_apart(position.landblock, ground.landblock) <= 1
        and player.jump_skill < _SKILL_TO_FLY
    )


def _velocity(player: Player) -> Vec3 | None:
    if player.flight is None:
        return None
    start, (east, north, up) = player.flight
    return east, north, up - _GRAVITY * (player.world.scheduler.now - start)


def _expect_landing(player: Player, position: Position | None = None) -> None:
    """Work out anew when ACE's copy of a jumper comes down, from where it was last said to be."""
    if player.flight is None or (velocity := _velocity(player)) is None:
        return
    position, reach = position or player.position, 500.0
    floor = cast(player.world.static_world, replace(position, z=position.z + 0.5), (0.0, 0.0, -reach))
    height = max(position.z - floor.world[2], 0.0) if floor else 0.0
    impact = math.sqrt(velocity[2] ** 2 + 2.0 * _GRAVITY * height)
    flight = player.flight = Flight(*player.flight)  # a new one, which voids the landing expected so far

    def land() -> None:
        if player.flight is flight and player.present:
            player.flight = None
            _hurt_by_fall(player, round((impact + _ONE_STEP_MORE - _SAFE_LANDING) * _DAMAGE_PER_SPEED))

    player.world.scheduler.after((velocity[2] + impact) / _GRAVITY, land)


def _hurt_by_fall(player: Player, damage: int) -> None:
    if damage > 0:
        share = damage / player.sheet.maximum(stats.HEALTH)
        severity = next(word for least, word in _SEVERITIES if share > least)
        player.change_vital(stats.HEALTH, -damage)
        player.inform(f"You suffer {damage:,} points of {severity} impact damage.", COMBAT)
        player.broadcast(effects.Sound(player.guid, _WOUND_SOUND))


def _pass_on_position(player: Player) -> None:
    """The position in a MoveToState goes to others only if none has for a second."""
    if player.report_goes_to_all or player.world.scheduler.now - player.position_sent_at >= 1.0:
        _broadcast_position(player)
    else:
        player.connection.send(player.position_update(player.grounded, _velocity(player)))


def _broadcast_position(player: Player) -> None:
    player.position_sent_at = player.world.scheduler.now
    player.broadcast(player.position_update(player.grounded, _velocity(player)))
