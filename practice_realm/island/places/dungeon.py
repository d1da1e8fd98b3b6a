"""The dungeon: a hall, a guard room and a long ramp down to a second hall right under the first."""

from typing import Final

from common.dat.cells import EnvCell, Landblock, LandblockInfo, Static
from common.geometry import Frame
from common.position import FIRST_INDOOR_CELL
from practice_realm.island.layout import DUNGEON
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.primitives import at
from practice_realm.island.places.materials import CRYPT_FLOOR, CRYPT_STEPS, CRYPT_WALL
from practice_realm.island.places.props import Props
from practice_realm.island.places.rooms import Room, RoomMaterials, make_cells

_STONE: Final = RoomMaterials(CRYPT_FLOOR, CRYPT_WALL, CRYPT_FLOOR)
_STEPS: Final = RoomMaterials(CRYPT_STEPS, CRYPT_WALL, CRYPT_FLOOR)
_LOWER: Final = -6.0


def make_dungeon(catalog: AssetCatalog, props: Props) -> list[Landblock | LandblockInfo | EnvCell]:
    first = DUNGEON << 16 | FIRST_INDOOR_CELL
    cells = make_cells(catalog, _rooms(props), first, Frame(), front_door=False)
    placeholder = Landblock(DUNGEON << 16 | 0xFFFF, True, (0,) * 81, bytes(81))
    return [placeholder, LandblockInfo(DUNGEON << 16 | 0xFFFE, len(cells)), *cells]


def _rooms(props: Props) -> list[Room]:
    """The rooms in the order in which one walks through them. `layout` relies on that order."""

    def torch(x: float, y: float, floor: float, heading: float) -> Static:
        return Static(props.torch, at(x, y, floor + 2.3, heading))

    def hall(floor: float) -> tuple[Static, ...]:
        pillars = [Static(props.pillar, at(x, y, floor)) for x in (16.5, 23.5) for y in (-43.5, -36.5)]
        torches = [torch(14, -40, floor, 90), torch(17.2, -34, floor, 180), torch(22.8, -34, floor, 180)]
        return (*pillars, *torches, torch(20, -46, floor, 0))

    guards = (
        Static(props.table, at(16.4, -19.0)),
        Static(props.barrel, at(15.7, -15.8)),
        Static(props.barrel, at(16.7, -15.6)),
        Static(props.crate, at(24.1, -24.1, heading=12)),
        Static(props.rug, at(20.0, -20.0)),
        torch(20, -15, 0, 180),
    )
    hoard = (Static(props.crate, at(15.0, -41.5, _LOWER, 20)), Static(props.barrel, at(14.8, -38.6, _LOWER)))
    return [
        Room(14, -46, 26, -34, 0, 5, _STONE, hall(0)),
        Room(18.25, -34, 21.75, -25, 0, 3.5, _STONE, (torch(18.25, -29.5, 0, 90),)),
        Room(15, -25, 25, -15, 0, 4.5, _STONE, guards),
        Room(25, -21.75, 37, -18.25, 0, 3.5, _STONE, (torch(31, -18.25, 0, 180),)),
        Room(37, -23, 43, -17, 0, 4.5, _STONE, (torch(43, -20, 0, 270),)),
        Room(38.25, -37, 41.75, -23, _LOWER, 3.5, _STEPS, (torch(41.75, -30, -3, 270),), climb=-_LOWER),
        Room(37, -43, 43, -37, _LOWER, 4.5, _STONE, (torch(40, -43, _LOWER, 0),)),
        Room(26, -41.75, 37, -38.25, _LOWER, 3.5, _STONE, (torch(31.5, -38.25, _LOWER, 180),)),
        Room(14, -46, 26, -34, _LOWER, 5, _STONE, hall(_LOWER) + hoard),
    ]
