"""Places in the reference world, and larger worlds made from its parts, for tests and benchmarks."""

import random
import shutil
from itertools import accumulate, product
from pathlib import Path

from msgspec.structs import replace

from common.dat.cells import CellPortal, EnvCell, Landblock, LandblockInfo, Static
from common.dat.library import Dats
from common.dat.meshes import Environment
from common.dat.tables import ITERATION_ID, Iteration
from common.geometry import Frame, facing
from common.position import BLOCK_SIZE, FIRST_INDOOR_CELL, Position, block_corner
from practice_realm.island.dat_writer.container import write_dat
from practice_realm.island.dat_writer.records import encode
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.primitives import FaceMaterial
from practice_realm.island.places.rooms import Room, RoomMaterials, make_cells
from services.sim.physics.body import Body
from services.sim.physics.space import Space

REFERENCE = Path(__file__).resolve().parents[1] / "tests" / "data" / "world"
HUMAN = 0x02000001
DOOR = 0x02000020
TREE = 0x02000040
TOWN = 0xA9B4
FOREST = 0xA9B5
DUNGEON = 0x01D9
LABYRINTH = 0x0202
PLAIN = RoomMaterials(FaceMaterial(0x808080), FaceMaterial(0x808080), FaceMaterial(0x808080))

_PITCH = 14.0  # metres from one room of the catacombs to the next
_LOOPS = 0.1  # the share of their walls that have a passage which the maze does not need
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))  # south, east, north, west


def town(x: float, y: float, z: float = 94.005, heading: float = 0.0) -> Position:
    """From the corner of the reference town's landblock, which x and y may lie beyond."""
    west, south = block_corner(TOWN)
    return Position.outdoors(west + x, south + y, z, facing(heading))


TOWN_SPAWN = town(84.0, 7.1)
HUT = Frame((108.0, 60.0, 94.1), facing(30.0))
HUT_DOOR = Position(0xA9B40100, 105.15, 55.064, 94.1, facing(30.0))
HUT_BACK_ROOM = Position(0xA9B40103, *HUT.to_outer((2.0, 4.0, 0.005)))
UPPER_ROOM = Position(0x01D90102, 20.0, -44.0, 0.005)
LOWER_ROOM = Position(0x01D90107, 17.0, -43.5, -5.995)


def standing(space: Space, position: Position, setup: int = HUMAN, scale: float = 1.0) -> Body:
    body = Body(space.static_world.dats.setup(setup), scale)
    space.place(body, position)
    space.settle(body)
    return body


def write_world(
    folder: Path, cell_records: list[Landblock | LandblockInfo | EnvCell], more: AssetCatalog | None = None
) -> None:
    """The reference portal file, with the catalog's records in a file beside it, and these cells alone."""
    shutil.copyfile(REFERENCE / "client_portal.dat", folder / "client_portal.dat")
    iteration = (ITERATION_ID, encode(Iteration(1, ((1, 1),))))
    write_dat(folder, "cell", [iteration, *((record.id, encode(record)) for record in cell_records)])
    if more:
        write_dat(folder, "highres", [iteration, *((id, encode(each)) for id, each in more.records.items())])


def woodland(folder: Path, length: int) -> list[Position]:
    """A strip of that many landblocks of level forest, and the two ends of a run along it."""
    dats = Dats(REFERENCE)
    forest = dats.landblock(FOREST)
    dats.close()
    assert forest
    level = replace(forest, has_info=False, heights=bytes([10] * 81))
    write_world(
        folder,
        [replace(level, id=x << 24 | y << 16 | 0xFFFF) for x in (9, 10, 11) for y in range(length + 2)],
    )
    return [Position.outdoors(10.5 * BLOCK_SIZE, y * BLOCK_SIZE, 20.005) for y in (1.5, length + 0.5)]


def write_rooms(folder: Path, rooms: list[Room], frame: Frame | None = None) -> None:
    catalog = _catalog()
    cells = make_cells(
        catalog, rooms, LABYRINTH << 16 | FIRST_INDOOR_CELL, frame or Frame(), front_door=False
    )
    _write_dungeon(folder, cells, catalog)


def labyrinth(folder: Path, side: int = 32) -> list[Position]:
    """A maze of side × side cells of 10 m, each with a tree to stand in for furniture.

    Gives the middles of the cells on the way from one corner to the opposite one.
    """
    came_from, ways = _maze(side)
    _write_grid(folder, side, ways)
    way = [(side - 1, side - 1)]
    while way[-1] != (0, 0):
        way.append(came_from[way[-1]])
    return [_middle(side, i, j) for i, j in reversed(way)]


def great_hall(folder: Path, side: int = 32) -> list[Position]:
    """As `labyrinth`, but with no walls between the cells, so that all are in sight at once.

    Gives the middles of the cells on the diagonal.
    """
    ways = {
        (i, j): [s for s, (di, dj) in enumerate(_SIDES) if 0 <= i + di < side and 0 <= j - dj < side]
        for i, j in product(range(side), repeat=2)
    }
    _write_grid(folder, side, ways, doorway=10.0)
    return [_middle(side, k, k) for k in range(side)]


def catacombs(folder: Path, seed: int = 1, side: int = 31) -> list[Position]:
    """About 2 × side² cells: furnished rooms of all sizes, joined by passages and ramps of all widths.

    It is a maze with some loops. Gives the middles of the rooms.
    """
    chance, ways = random.Random(seed), _maze(side, seed)[1]
    floors = list(accumulate(chance.choice((-2.0, 0.0, 0.0, 2.0)) for _ in range(side)))
    rooms: dict[tuple[int, int], Room] = {}
    for i, j in product(range(side), repeat=2):
        x, y = _PITCH * i, -_PITCH * j
        west, south, east, north = (chance.randrange(12, 21) / 4 for _ in range(4))
        corner = (x + chance.choice((-1.8, 1.8)), y + chance.choice((-1.8, 1.8)), floors[j])
        furniture = (Static(TREE, Frame(corner)),) * chance.randrange(2)
        rooms[i, j] = Room(x - west, y - south, x + east, y + north, floors[j], 5.0, PLAIN, furniture)
    passages = []
    for (i, j), room in rooms.items():
        for way, other in ((0, rooms.get((i, j + 1))), (1, rooms.get((i + 1, j)))):
            if other and (way in ways[i, j] or chance.random() < _LOOPS):
                half, aside = chance.choice((0.75, 1.0, 1.5, 2.0)), chance.randrange(-4, 5) / 4
                x, y, climb = _PITCH * i + aside, -_PITCH * j + aside, room.floor - other.floor
                passages.append(
                    Room(room.east, y - half, other.west, y + half, room.floor, 3.0, PLAIN)
                    if way
                    else Room(x - half, other.north, x + half, room.south, other.floor, 3.0, PLAIN, (), climb)
                )
    catalog, first = _catalog(), LABYRINTH << 16 | FIRST_INDOOR_CELL
    cells = make_cells(catalog, [*rooms.values(), *passages], first, Frame(), front_door=False)
    # Each cell gets an Environment of its own, since one for them all would not fit in the cache of records.
    whole = catalog.records.pop(cells[0].environment)
    assert isinstance(whole, Environment)
    own = [catalog.add(Environment(catalog.new_id(0x0D), {0: each})) for each in whole.structures.values()]
    cells = [replace(cell, environment=id, structure=0) for cell, id in zip(cells, own, strict=True)]
    _write_dungeon(folder, cells, catalog)
    return [Position(first + i * side + j, _PITCH * i, -_PITCH * j, floors[j] + 0.005) for i, j in rooms]


def _middle(side: int, i: int, j: int) -> Position:
    return Position(LABYRINTH << 16 | FIRST_INDOOR_CELL + i * side + j, 10.0 * i, -10.0 * j, 0.005)


def _write_grid(
    folder: Path, side: int, ways: dict[tuple[int, int], list[int]], doorway: float = 3.0
) -> None:
    """`ways` gives the open sides of each cell."""
    catalog, first = _catalog(), LABYRINTH << 16 | FIRST_INDOOR_CELL
    kinds = {
        tuple(sides): _crossing(catalog, sides, doorway)
        for sides in {tuple(sorted(each)) for each in ways.values()}
    }
    cells = []
    for (i, j), sides in sorted(ways.items()):
        kind, frame = kinds[tuple(sorted(sides))], Frame((10.0 * i, -10.0 * j, 0.0))
        numbers = [
            FIRST_INDOOR_CELL + (i + di) * side + j - dj for di, dj in (_SIDES[s] for s in sorted(sides))
        ]
        portals = [
            CellPortal(each.flags, each.polygon, to, 0)
            for each, to in zip(kind.portals, numbers, strict=True)
        ]
        furniture = Static(TREE, frame.holding(Frame((3.0, 3.0, 0.0))))
        cells.append(
            replace(
                kind,
                id=first + i * side + j,
                flags=2,
                frame=frame,
                portals=tuple(portals),
                visible_cells=tuple(numbers),
                statics=(furniture,),
            )
        )
    _write_dungeon(folder, cells, catalog)


def _catalog() -> AssetCatalog:
    catalog = AssetCatalog()
    for _ in range(2):  # the reference world has taken the first two Environment ids
        catalog.new_id(0x0D)
    return catalog


def _maze(
    side: int, seed: int = 7
) -> tuple[dict[tuple[int, int], tuple[int, int]], dict[tuple[int, int], list[int]]]:
    chance, trail = random.Random(seed), [(0, 0)]
    came_from: dict[tuple[int, int], tuple[int, int]] = {}
    ways: dict[tuple[int, int], list[int]] = {(0, 0): []}
    while trail:
        i, j = here = trail[-1]
        onward = [(s, (i + di, j - dj)) for s, (di, dj) in enumerate(_SIDES)]
        onward = [(s, to) for s, to in onward if to not in ways and 0 <= min(to) <= max(to) < side]
        if onward:
            s, to = chance.choice(onward)
            ways[here].append(s)
            ways[to], came_from[to] = [s ^ 2], here
            trail.append(to)
        else:
            trail.pop()
    return came_from, ways


def _crossing(catalog: AssetCatalog, sides: tuple[int, ...], doorway: float) -> EnvCell:
    """A square room with a doorway of that width in each of those sides."""
    half = doorway / 2
    stubs = ((-half, -6, half, -5), (5, -half, 6, half), (-half, 5, half, 6), (-6, -half, -5, half))
    rooms = [
        Room(-5, -5, 5, 5, 0, 5, PLAIN),
        *(Room(w, s, e, n, 0, 3, PLAIN) for w, s, e, n in (stubs[k] for k in sides)),
    ]
    return make_cells(catalog, rooms, FIRST_INDOOR_CELL, Frame(), front_door=False)[0]


def _write_dungeon(folder: Path, cells: list[EnvCell], catalog: AssetCatalog) -> None:
    placeholder = Landblock(LABYRINTH << 16 | 0xFFFF, True, (0,) * 81, bytes(81))
    write_world(folder, [placeholder, LandblockInfo(LABYRINTH << 16 | 0xFFFE, len(cells)), *cells], catalog)
