"""Where things are on the practice island.

The generator builds the land to fit these places, and the realm puts its objects on them.
"""

from typing import Final

from common.geometry import Frame, facing
from common.position import Position, block_corner

VILLAGE: Final = 0xA9B4  # the landblock in the middle of the island
DUNGEON: Final = 0x01D9
VILLAGE_LEVEL: Final = 94.0
SEA_LEVEL: Final = 72.0
FLOOR_RISE: Final = 0.1  # of a house's floor over the ground

_STANDING: Final = 0.005  # a body at rest is this far above the ground


def _outdoors(x: float, y: float, ground: float = VILLAGE_LEVEL, heading: float = 0.0) -> Position:
    """From the south-west corner of the village's landblock; x and y may lie beyond it."""
    west, south = block_corner(VILLAGE)
    return Position.outdoors(west + x, south + y, ground + _STANDING, facing(heading))


COTTAGE: Final = Frame((108.0, 59.0, VILLAGE_LEVEL), facing(60.0))  # its door is on its -y side


def _in_cottage(room: int, y: float, rise: float = _STANDING) -> Position:
    x, y, z = COTTAGE.to_outer((0.0, y, FLOOR_RISE + rise))
    return Position(VILLAGE << 16 | 0x100 + room, x, y, z, COTTAGE.rotation)


def _in_dungeon(room: int, x: float, y: float, floor: float, heading: float = 0.0) -> Position:
    return Position(DUNGEON << 16 | 0x100 + room, x, y, floor + _STANDING, facing(heading))


SPAWN: Final = Position(0xA9B40019, 84.0, 7.1, VILLAGE_LEVEL + _STANDING)  # nothing solid within 30 m
GREETER: Final = _outdoors(91.0, 39.0, heading=190.0)
LIFESTONE_SPOT: Final = _outdoors(105.0, 36.0)
GROCER: Final = _outdoors(80.2, 79.6, heading=150.0)  # beside the stall
WARDEN: Final = _outdoors(74.0, 58.5, heading=150.0)  # by the well
CHEST: Final = _outdoors(73.0, 76.5, heading=140.0)
LOST_PROPERTY: Final = _outdoors(79.0, 53.0)  # the middle of a row of things on the ground

COTTAGE_DOOR: Final = _in_cottage(0, -5.25, rise=0.0)
COTTAGE_FRONT_ROOM: Final = _in_cottage(1, -2.0)
COTTAGE_BACK_ROOM: Final = _in_cottage(3, 3.2)

LOOKOUT: Final = Frame((132.0, 84.0, VILLAGE_LEVEL), facing(90.0))  # its stairs are on its -y side
LOOKOUT_HEIGHT: Final = 3.0
LOOKOUT_TOP: Final = _outdoors(132.0, 84.0, VILLAGE_LEVEL + LOOKOUT_HEIGHT)

BROKEN_BRIDGE: Final = Frame((142.0, 48.0, VILLAGE_LEVEL))  # its far pier; its stairs are on its -y side
BRIDGE_HEIGHT: Final = 2.4
FAR_PIER: Final = _outdoors(142.0, 48.0, VILLAGE_LEVEL + BRIDGE_HEIGHT)  # only a jump reaches it

DUNGEON_PORTAL: Final = _outdoors(62.0, 36.0, heading=135.0)  # leads to DUNGEON_ARRIVAL
DUNGEON_ARRIVAL: Final = _in_dungeon(0, 20.0, -40.0, 0.0)
DUNGEON_LOWER_HALL: Final = _in_dungeon(8, 20.0, -40.0, -6.0, heading=90.0)  # right under the arrival
SURFACE_PORTAL: Final = _in_dungeon(0, 20.0, -44.0, 0.0)  # leads to SURFACE_ARRIVAL
SURFACE_ARRIVAL: Final = _outdoors(69.0, 29.0, heading=135.0)

DRUDGE_CAMP: Final = _outdoors(204.0, -36.0, 91.0)  # its fire; the ground is level for 12 m around
DRUDGE_HOMES: Final = (
    _outdoors(199.0, -33.0, 91.0, heading=120.0),
    _outdoors(209.0, -32.0, 91.0, heading=230.0),
    _outdoors(203.0, -42.0, 91.0, heading=10.0),
)
FORAGER_HOMES: Final = (  # in the meadow north of the camp
    _outdoors(216.0, 24.0, 95.5, heading=250.0),
    _outdoors(216.0, 12.0, 93.75, heading=300.0),
    _outdoors(228.0, 12.0, 94.0, heading=30.0),
    _outdoors(228.0, 24.0, 94.25, heading=140.0),
)
BULLY_HOME: Final = _outdoors(204.0, -84.0, 88.25, heading=15.0)  # south of the camp

POND_SHORE: Final = _outdoors(-12.0, 60.0, 89.0, heading=270.0)
HILLTOP: Final = _outdoors(156.0, 348.0, 120.0, heading=190.0)
BEACH: Final = _outdoors(84.0, -372.0, SEA_LEVEL + 1.0, heading=180.0)
