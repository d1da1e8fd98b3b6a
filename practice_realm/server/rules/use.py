"""Use: ACE tells the player to walk or turn, and watches its reports until it is in reach."""

from typing import Final

from common.messages.movement import Movement, MoveToObject, MoveToPosition
from common.messages.use import UseDone
from common.motion_commands import NON_COMBAT
from common.position import Position, blocks_apart
from practice_realm.server.rules.portals import PortalObject, turn_to
from practice_realm.server.world.objects import ServerObject, command_index
from practice_realm.server.world.player import Player
from services.sim.motion.parameters import CAN_CHARGE, DEFAULT_FLAGS, FAR

TOO_BUSY: Final = 0x001D
PATIENCE: Final = 15.0

_CHECK_PERIOD: Final = 0.1
_RUN_FROM: Final = 7.5  # metres
_WALK_RUN_THRESHOLD: Final = 15.0
_RUNNING_TURN: Final = 1.5


def use(player: Player, guid: int) -> None:
    """Every way of ending gets a UseDone without an error: success, cancelling, time-out, no such thing."""
    player.errand = None
    thing = player.world.objects.get(guid)
    if thing is None or not _nearby(player, thing):
        player.send_event(UseDone())
    elif player.recalling:
        player.send_event(UseDone(TOO_BUSY))
    elif player.gap_to(thing) <= thing.use_radius:
        player.broadcast_motion(turn_to(player, thing))
        seconds = player.world.seconds_to_face(player, thing) / _RUNNING_TURN
        player.world.scheduler.after(seconds, lambda: _finish(player, thing))  # nothing cancels a turn
    else:
        player.broadcast_motion(_walk(player, thing))
        _await_arrival(player, thing)


def _walk(player: Player, thing: ServerObject) -> Movement:
    stance = player.motion.stance if player.motion else command_index(NON_COMBAT)
    place = Position(thing.position.cell, *thing.position.origin)
    usual = (0.0, FAR, 1.0, _WALK_RUN_THRESHOLD, 0.0)
    if isinstance(thing, PortalObject):
        return MoveToPosition(stance, place, DEFAULT_FLAGS, 0.0, *usual, 0.0)
    far = player.position.distance_to(place) >= _RUN_FROM
    flags, run_rate = (DEFAULT_FLAGS | CAN_CHARGE, player.run_rate) if far else (DEFAULT_FLAGS, 0.0)
    return MoveToObject(stance, place, flags, thing.use_radius, *usual, run_rate, target=thing.guid)


def _await_arrival(player: Player, thing: ServerObject) -> None:
    scheduler = player.world.scheduler
    errand = player.errand = object()
    limit = scheduler.now + PATIENCE
    player.watch.led(limit)

    def check() -> None:
        if player.errand is not errand or scheduler.now >= limit or not _nearby(player, thing):
            _finish(player, None)
        elif player.gap_to(thing) <= thing.use_radius:
            _finish(player, thing)
        else:
            scheduler.after(_CHECK_PERIOD, check)

    scheduler.after(_CHECK_PERIOD, check)


def _finish(player: Player, thing: ServerObject | None) -> None:
    player.world.scheduler.next_tick(lambda: player.send_event(UseDone()))
    if thing and _nearby(player, thing):
        thing.used_by(player)


def _nearby(player: Player, thing: ServerObject) -> bool:
    near = blocks_apart(player.position.landblock, thing.position.landblock) <= 1
    return near and thing.present and not player.leaving
