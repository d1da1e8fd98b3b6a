"""Places the village, the stone circle, the drudges' camp and the landmarks."""

import math
import random
from collections.abc import Iterator
from typing import Final

from common.dat.cells import Building, BuildingPortal, EnvCell, LandblockInfo, Static
from common.position import FIRST_INDOOR_CELL, Position
from practice_realm.island import layout
from practice_realm.island.modelling.asset_catalog import AssetCatalog
from practice_realm.island.modelling.primitives import at
from practice_realm.island.places import buildings
from practice_realm.island.places.buildings import House
from practice_realm.island.places.materials import OCHRE, RED_TILES, SLATE, THATCH, WHITEWASH
from practice_realm.island.places.plants import Plants
from practice_realm.island.places.props import Props
from practice_realm.island.places.rooms import PORTAL_FLAGS, make_cells
from practice_realm.island.places.terrain import IslandTerrain, island_xy

_LEVEL: Final = layout.VILLAGE_LEVEL
_HOUSES: Final = (  # the cottage comes first, because `layout` names its cells
    House(layout.COTTAGE, 4.1, 5.5, 3.7, WHITEWASH, THATCH, back_room=True),
    House(at(64.0, 58.0, _LEVEL, 310.0), 4.1, 5.0, 3.7, OCHRE, RED_TILES),
    House(at(63.0, 85.0, _LEVEL, 290.0), 4.4, 5.5, 5.8, WHITEWASH, SLATE, back_room=True),
    House(at(109.0, 85.0, _LEVEL, 75.0), 4.6, 6.0, 5.8, OCHRE, RED_TILES, back_room=True),
    House(at(82.0, 106.0, _LEVEL, 355.0), 5.2, 6.5, 6.0, WHITEWASH, RED_TILES, back_room=True),
)

_Spot = tuple[int, float, float, float]  # a model, where it stands, and its heading


def make_village(
    catalog: AssetCatalog, land: IslandTerrain, plants: Plants, props: Props
) -> list[LandblockInfo | EnvCell]:
    cells: list[EnvCell] = []
    houses = []
    for house in _HOUSES:
        first = layout.VILLAGE << 16 | FIRST_INDOOR_CELL + len(cells)
        made = make_cells(catalog, buildings.house_rooms(house, props), first, house.frame, front_door=True)
        door = BuildingPortal(PORTAL_FLAGS, first & 0xFFFF, 0, tuple(cell.id & 0xFFFF for cell in made))
        houses.append(Building(buildings.house_shell(catalog, house), house.frame, 1, (door,)))
        cells += made
    statics: dict[int, list[Static]] = {layout.VILLAGE: [Static(buildings.lookout(catalog), layout.LOOKOUT)]}
    for model, x, y, heading in (
        *_landmarks(catalog, props),
        *_green(plants, props),
        *_flowers(land, plants),
    ):
        terrain, x, y = land.ground(x, y)
        statics.setdefault(terrain.landblock, []).append(
            Static(model, at(x, y, terrain.height_at(x, y), heading))
        )
    statics[layout.VILLAGE].append(Static(buildings.broken_bridge(catalog), layout.BROKEN_BRIDGE))
    home = LandblockInfo(
        layout.VILLAGE << 16 | 0xFFFE, len(cells), tuple(statics.pop(layout.VILLAGE)), tuple(houses)
    )
    return [home, *cells, *(LandblockInfo(id << 16 | 0xFFFE, 0, tuple(own)) for id, own in statics.items())]


def _around(model: int, middle: Position, radius: float, *bearings: float) -> Iterator[_Spot]:
    x, y = island_xy(middle)
    for bearing in bearings:
        angle = math.radians(bearing)
        yield model, x + radius * math.sin(angle), y + radius * math.cos(angle), bearing + 180.0


def _landmarks(catalog: AssetCatalog, props: Props) -> Iterator[_Spot]:
    yield buildings.windmill(catalog), 68.0, 134.0, 345.0
    yield from _around(buildings.tower(catalog), layout.HILLTOP, 9.0, 20.0)
    yield from _around(props.menhir, layout.DUNGEON_PORTAL, 4.6, 65.0, 15.0, 315.0, 255.0, 205.0)
    yield from _around(props.campfire, layout.DRUDGE_CAMP, 0.0, 0.0)
    yield from _around(props.tent, layout.DRUDGE_CAMP, 10.0, 15.0, 105.0, 150.0)
    yield from _around(props.crate, layout.DRUDGE_CAMP, 10.5, 80.0)


def _green(plants: Plants, props: Props) -> Iterator[_Spot]:
    """What stands on the village green. The way north from the spawn is left clear as far as the inn."""
    yield from ((props.well, 77.0, 62.0, 20.0), (props.stall, 77.5, 82.0, 140.0))
    yield from (
        (props.barrel, 75.0, 80.5, 0.0),
        (props.barrel, 74.3, 81.3, 40.0),
        (props.crate, 80.2, 84.6, 25.0),
    )
    yield from ((props.barrel, 107.0, 52.0, 0.0), (props.crate, 65.0, 50.8, 40.0))
    for x, y, heading in ((100.0, 42.0, 270.0), (100.0, 67.0, 270.0), (92.0, 92.0, 90.0), (72.0, 68.0, 0.0)):
        yield props.lamp_post, x, y, heading
    for x in (68.0, 72.0, 76.0, 104.0, 108.0, 112.0, 116.0):
        yield props.fence, x, 45.0, 90.0
    trees = {
        plants.oak: ((47, 44), (123, 60), (47, 100), (108, 112), (132, 34), (42, 22)),
        plants.birch: ((118, 40), (121, 43), (55, 66), (56, 98), (122, 100), (140, 66)),
        plants.cherry: ((54, 53), (102, 77), (90, 118), (114, 28)),
        plants.pine: ((52, 112), (140, 110), (124, 124), (50, 124)),
        plants.bush: (
            (66, 45),
            (78.6, 45),
            (101.4, 46),
            (118.5, 46),
            (112, 52),
            (58, 52),
            (75, 98),
            (89, 99),
        ),
        plants.rock: ((55, 30), (120, 22), (56, 41)),
    }
    yield from ((model, x, y, 47.0 * x) for model, spots in trees.items() for x, y in spots)


def _flowers(land: IslandTerrain, plants: Plants) -> Iterator[_Spot]:
    """Patches of flowers, thickest in the meadow where everyone starts."""
    rng = random.Random(80)
    places = (layout.SPAWN, layout.DUNGEON_PORTAL, layout.LIFESTONE_SPOT)
    keep_clear = [(island_xy(place), 2.5) for place in places]
    keep_clear.append((island_xy(layout.LOST_PROPERTY), 4.0))
    keep_clear += [
        (house.frame.origin[:2], math.hypot(house.half_width, house.half_depth) + 1) for house in _HOUSES
    ]
    for number in range(130):
        model = (plants.grass, plants.daisies, plants.poppies, plants.daisies, plants.lupins)[number % 5]
        middle = rng.gauss(84.0, 16.0), rng.triangular(-12.0, 110.0, 12.0)
        for _ in range(3):
            x, y = rng.gauss(middle[0], 1.4), rng.gauss(middle[1], 1.4)
            terrain, *within = land.ground(x, y)
            if not terrain.on_road(*within) and all(
                math.dist((x, y), spot) > gap for spot, gap in keep_clear
            ):
                yield model, x, y, rng.uniform(0.0, 360.0)
