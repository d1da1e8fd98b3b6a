"""MovementParameters: the options of a move-to, and the choice of motion that follows from them."""

from typing import Final

from msgspec import Struct

from common.geometry import EPSILON
from common.motion_commands import RUN_FORWARD, WALK_BACKWARDS, WALK_FORWARD

# The flags that a move-to heeds. The server sets others too, which are carried along.
CAN_WALK: Final = 0x1
CAN_RUN: Final = 0x2
CAN_CHARGE: Final = 0x10  # run however near the target is
USE_FINAL_HEADING: Final = 0x40
STICKY: Final = 0x80  # stick to the target on arrival
MOVE_AWAY: Final = 0x100
MOVE_TOWARDS: Final = 0x200
USE_SPHERES: Final = 0x400  # measure between cylinders, not centres
STOP_COMPLETELY: Final = 0x10000  # a turn stops the body first
DEFAULT_FLAGS: Final = 0x1EE0F

FAR: Final = 3.4028235e38  # the greatest 32-bit float


class MovementParameters(Struct, frozen=True, gc=False):
    """The defaults are the retail client's; ACE's differ."""

    flags: int = DEFAULT_FLAGS
    distance_to_object: float = 0.6
    min_distance: float = 0.0
    fail_distance: float = FAR
    speed: float = 1.0
    walk_run_threshold: float = 15.0
    desired_heading: float = 0.0
    run: bool | None = None  # for the turns before the first step; None leaves it to the mover's run key


def choose_command(parameters: MovementParameters, distance: float) -> tuple[int, bool]:
    """The motion to make at this distance, 0 for none, and whether it leads away from the target."""
    away, towards = parameters.flags & MOVE_AWAY, parameters.flags & MOVE_TOWARDS
    if away and not towards:
        return (WALK_FORWARD, True) if distance < parameters.min_distance else (0, False)
    if distance > parameters.distance_to_object:
        return WALK_FORWARD, False
    if away and distance < parameters.min_distance + EPSILON:
        return WALK_BACKWARDS, True
    return 0, False


def should_run(parameters: MovementParameters, distance: float) -> bool:
    if parameters.flags & CAN_CHARGE:
        return True
    if not parameters.flags & CAN_RUN:
        return False
    far = distance - parameters.distance_to_object > parameters.walk_run_threshold
    return far or not parameters.flags & CAN_WALK


def heading_offset(command: int, moving_away: bool) -> float:
    """How far from the bearing of its target a mover should face."""
    if command in (WALK_FORWARD, RUN_FORWARD):
        return 180.0 if moving_away else 0.0
    if command == WALK_BACKWARDS:
        return 0.0 if moving_away else 180.0
    return 0.0
