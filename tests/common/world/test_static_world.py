import math

import pytest
from msgspec.structs import replace

from common.dat.cells import Landblock, LandblockInfo, Static
from common.dat.region import REGION_ID, Scene, SceneGroup
from common.geometry import Frame, dot
from common.position import Position
from common.world.static_world import StaticWorld
from common.world.terrain import Terrain
from tests.common.dat.making import copied, make_dats, reference

TOWN, FOREST, DUNGEON = 0xA9B4, 0xA9B5, 0x01D9
WALL, DUNGEON_SHAPES = 0x01000116, 0x0D000101


@pytest.fixture(scope="module")
def static_world():
    return StaticWorld(reference())


def plain(id, words=(4,) * 81):
    return Landblock(id << 16 | 0xFFFF, False, tuple(words), bytes([10] * 81))


def test_a_town_and_a_dungeon(static_world):
    town, dungeon = static_world.block(TOWN), static_world.block(DUNGEON)
    assert (len(town.buildings), len(town.statics), len(town.cells), town.dungeon) == (1, 12, 4, False)
    assert (len(dungeon.cells), dungeon.dungeon, dungeon.scenery) == (9, True, [])
    assert town.buildings[0].cell == 0xA9B40023
    assert static_world.visible_cells(0xA9B40100) == set(town.cells)


def test_what_models_collide_as(static_world):
    shapes = [
        static_world.shape(static_world.dats.setup(id)) for id in (WALL, 0x02000040, 0x02000042, 0x0100011D)
    ]
    counts = [(len(shape.parts), len(shape.cylinders), len(shape.spheres)) for shape in shapes]
    assert counts == [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)]  # wall, tree, rock, fence


def test_openings_face_away_from_their_cell(static_world):
    for cell in (*static_world.block(TOWN).cells.values(), *static_world.block(DUNGEON).cells.values()):
        assert len(cell.openings) == len(cell.record.portals) > 0
        assert all(dot(way.plane[:3], cell.bounds.centre) + way.plane[3] < 0 for way in cell.openings)


def test_loading_goes_a_piece_at_a_time():
    static_world, sizes = StaticWorld(reference()), [0]
    for block in static_world.load(FOREST):
        sizes.append(len(block.scenery) + len(block.cells) + len(block.buildings) + len(block.statics))
        assert sizes[-1] - sizes[-2] <= 1
    assert sizes[-1] > 80
    assert static_world.loaded(FOREST) is block


def test_a_half_loaded_block_is_not_handed_out():
    static_world = StaticWorld(reference())
    next(static_world.load(FOREST))
    assert static_world.loaded(FOREST) is None


def test_old_blocks_are_dropped():
    static_world = StaticWorld(reference(), cached_things=500)
    for landblock in range(0xA9B0, 0xA9B8):
        static_world.block(landblock)
    assert static_world.loaded(0xA9B0) is None
    assert static_world.loaded(0xA9B7)


@pytest.mark.parametrize(
    ("claimed", "cell"),
    [
        (Position(0xA9B40001, 108, 60, 95), 0xA9B40101),
        (Position(0xA9B40101, 84, 7, 95), 0xA9B40019),
        (Position(0xA9B40001, -1, 193, 95), 0xA8B50039),
        (Position(0x01D90102, 18, -43.5, -5), 0x01D90107),
        (Position(0x01D90102, 500, 500, 500), 0x01D90102),
    ],
)
def test_locate(static_world, claimed, cell):
    found = static_world.locate(claimed)
    assert (found.cell, found.world) == (cell, claimed.world)


@pytest.mark.parametrize("x", [-1.0, 10.0, 1e30, math.inf, math.nan])
def test_no_height_off_the_land(static_world, x):
    assert static_world.height_at(x, 10.0) is None


@pytest.mark.parametrize(
    ("corners", "on", "off"),
    [
        ([0], (2, 2), (3, 3)),
        ([10], (22, 22), (21, 21)),
        ([0, 9], (12, 4), (12, 6)),
        ([0, 10], (12, 16), (12, 18)),
        ([9, 1], (4, 22), (4, 4)),
        ([0, 9, 10], (20, 12), (12, 12)),
        ([0, 9, 10, 1], (12, 12), (36, 36)),
    ],
)
def test_roads(corners, on, off):
    terrain = Terrain(0x0101, plain(0x0101, [int(k in corners) for k in range(81)]), range(256))
    assert (terrain.on_road(*on), terrain.on_road(*off)) == (True, False)


def test_a_block_without_info_is_plain_terrain(tmp_path, caplog):
    region = replace(reference().region(), scene_groups=())
    block = StaticWorld(make_dats(tmp_path, {REGION_ID: region}, {0x0101FFFF: plain(0x0101)})).block(0x0101)
    assert (block.terrain.height_at(5, 5), block.statics, block.cells) == (20, [], {})
    assert not caplog.records


def test_missing_and_absurd_contents_are_skipped(tmp_path, caplog):
    good = reference().env_cell(0x01D90108)
    statics = (Static(0x02000099, Frame()), Static(WALL, Frame((math.nan, 0, 0))), Static(WALL, Frame()))
    cells = {
        0x0101FFFE: LandblockInfo(0x0101FFFE, 4, statics),
        0x01010100: replace(good, structure=99),
        0x01010101: replace(good, environment=0x0D000999),
        0x01010103: good,
        0x0202FFFE: LandblockInfo(0x0202FFFE, 4_000_000_000),
    }
    static_world = StaticWorld(make_dats(tmp_path, copied(WALL, DUNGEON_SHAPES), cells))
    block = static_world.block(0x0101)
    assert (len(block.statics), list(block.cells), static_world.block(0x0202).cells) == (1, [0x01010103], {})
    assert len(caplog.messages) == 5


def test_retail_scenery_numbers_and_a_bare_mesh(tmp_path):
    """Number 0 has a scene, number 1 has the group 0xFFFFFFFF, and number 2 is beyond the list."""
    region = reference().region()
    wall = reference().scene(0x12000100).objects[0]._replace(model=WALL, frequency=1.0)
    types = (region.terrain_types[0]._replace(scene_groups=(0, 0xFFFFFFFF)),)
    region = replace(region, terrain_types=types, scene_groups=(SceneGroup(0xFFFFFFFF, (0x12000001,)),))
    portal = {REGION_ID: region, 0x12000001: Scene(0x12000001, (wall,))} | copied(WALL)
    cells = {k << 16 | 0xFFFF: plain(k, [k << 11] * 81) for k in range(3)}
    static_world = StaticWorld(make_dats(tmp_path, portal, cells))
    assert [bool(static_world.block(k).scenery) for k in range(3)] == [True, False, False]
    assert all(
        8 < value < 184 for placed in static_world.block(0).scenery for value in placed.frame.origin[:2]
    )
