import math
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest

from common import motion_commands
from common.dat import kinds
from common.dat.library import Dats
from common.dat.models import motion_key
from common.errors import DrudgeError
from common.geometry import add, dot, scale, subtract
from common.position import Position, blocks_around
from common.world.rays import cast
from common.world.static_world import StaticWorld
from common.world.terrain import Water
from drudge.dat_tools import examine
from practice_realm import island
from practice_realm.island import build, ensure_island, ids, layout
from practice_realm.island.characters.gestures import EMOTES, POSES
from practice_realm.island.ids import SetupId
from practice_realm.island.places.region import GroundType

PLACES = {name: value for name, value in vars(layout).items() if isinstance(value, Position)}
PLACES |= {f"home {k}": home for k, home in enumerate(layout.DRUDGE_HOMES + layout.FORAGER_HOMES)}


@pytest.fixture(scope="module")
def folder(island_dats):
    return island_dats


@pytest.fixture(scope="module")
def atlas(folder):
    return StaticWorld(Dats(folder))


def raised(place, height):
    return Position(place.cell, place.x, place.y, place.z + height)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_two_starts_at_once_make_the_same_world(folder, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(ensure_island, [tmp_path, tmp_path])
    assert first == second
    assert contents(first) == contents(folder)


def test_the_cache_is_used_until_it_is_damaged(folder, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(
        build, "write_island", lambda draft: calls.append(shutil.copytree(folder, draft, dirs_exist_ok=True))
    )
    cached = ensure_island(tmp_path)
    assert (ensure_island(tmp_path), len(calls)) == (cached, 1)
    (cached / "client_portal.dat").write_bytes(b"cut short")
    assert (contents(ensure_island(tmp_path)) == contents(folder), len(calls)) == (True, 2)
    cell = bytearray((cached / "client_cell_1.dat").read_bytes())
    cell[len(cell) // 2] ^= 1
    (cached / "client_cell_1.dat").write_bytes(cell)
    assert (contents(ensure_island(tmp_path)) == contents(folder), len(calls)) == (True, 3)


def test_an_island_cached_by_another_release_is_not_used(folder, tmp_path, monkeypatch):
    source = shutil.copytree(Path(island.__file__).parent, tmp_path / "source")
    monkeypatch.setattr(island, "__file__", str(source / "__init__.py"))
    monkeypatch.setattr(
        build, "write_island", lambda draft: shutil.copytree(folder, draft, dirs_exist_ok=True)
    )
    before = ensure_island(tmp_path)
    with (source / "places" / "climate.py").open("a") as file:
        file.write("CHANGED = True\n")
    assert ensure_island(tmp_path) != before


def test_the_ground_textures_repeat_every_few_metres(atlas):
    metres = {each.terrain_type: 24 / each.tiling for each in atlas.dats.region().terrain_textures}
    assert (metres[GroundType.GRASS], min(metres.values()), max(metres.values())) == (4.8, 4.8, 24)


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DrudgeError, match="Cannot write the practice world"):
        ensure_island(tmp_path / "file")


def test_every_record_reads_and_every_id_leads_somewhere(folder, caplog):
    assert examine(folder).failures == []
    dats = Dats(folder)
    for entry in dats.files["portal"].entries():
        if kinds.portal_kind(entry.id) is kinds.SETUP:
            for surface in {id for part in dats.setup(entry.id).parts for id in dats.gfx_obj(part).surfaces}:
                assert dats.surface(surface).colour or dats.best_texture(
                    dats.surface(surface).surface_texture
                )
    assert not caplog.records


def test_it_is_an_island_of_seven_by_seven(atlas):
    land = [id for id in blocks_around(layout.VILLAGE, 6) if atlas.terrain(id).water is not Water.ALL]
    for axis in ([id >> 8 for id in land], [id & 0xFF for id in land]):
        assert 7 <= max(axis) - min(axis) + 1 <= 9
    assert max(len(atlas.block(id).scenery) for id in blocks_around(layout.VILLAGE, 1)) > 150
    assert atlas.terrain(0xA8B4).water is Water.PART  # the pond


@pytest.mark.parametrize("name", PLACES)
def test_each_place_is_on_the_floor_of_its_cell_with_room_to_stand(atlas, name):
    place = PLACES[name]
    assert atlas.locate(place, lift=0.5).cell == place.cell
    assert cast(atlas, raised(place, 1.8), (0, 0, -3)).world[2] == pytest.approx(place.z, abs=0.006)
    for angle in range(8):
        assert not cast(atlas, raised(place, 0.6), (0.9 * math.cos(angle), 0.9 * math.sin(angle), 0))


def test_the_spawn_is_open_and_gentle(atlas):
    x, y, _ = layout.SPAWN.world
    for id in blocks_around(layout.VILLAGE, 1):
        block = atlas.block(id)
        for placed in block.buildings + block.statics + block.scenery:
            centre, radius = placed.bounds
            where = Position(id << 16 | 1, *centre).world
            assert not placed.shape.solid or math.dist(where[:2], (x, y)) - radius > 30, placed.frame
    heights = [atlas.height_at(x + dx, y + dy) for dx in range(-30, 31, 6) for dy in range(-30, 31, 6)]
    assert 0.2 < max(heights) - min(heights) < 4


@pytest.mark.parametrize("landblock", [layout.VILLAGE, layout.DUNGEON])
def test_portals_pair_up(atlas, landblock):
    cells = atlas.block(landblock).cells
    for cell in cells.values():
        for portal, way in zip(cell.record.portals, cell.openings, strict=True):
            points = [cell.frame.to_outer(point) for point in way.polygon.points]
            beyond = add(scale(add(points[0], points[2]), 0.5), scale(way.plane[:3], 0.1))
            holder = atlas.block(landblock).cell_holding(*beyond)
            assert (holder and holder.id) == way.to
            if way.to:
                assert holder.openings[portal.other_portal].to == cell.id
                assert way.to in cell.visible_cells


def test_the_dungeon_is_sealed_and_has_two_floors(atlas):
    dice = random.Random(3)
    for cell in atlas.block(layout.DUNGEON).cells.values():
        for _ in range(20):
            assert cast(atlas, Position(cell.id, *cell.bounds.centre), [dice.gauss(0, 500) for _ in range(3)])
    assert layout.DUNGEON_ARRIVAL.offset_to(layout.DUNGEON_LOWER_HALL) == (0, 0, -6)


def test_houses_keep_within_one_outdoor_cell(atlas):
    """ACE tests a building only from the outdoor cell of its origin."""
    for house in atlas.block(layout.VILLAGE).buildings:
        walls = house.shape.parts[0].mesh.physics_polygons.values()
        points = [house.frame.to_outer(point) for polygon in walls for point in polygon.points]
        assert len({(x // 24, y // 24) for x, y, _ in points}) == 1


def test_collision_trees_lead_to_every_polygon(atlas):
    block = atlas.block(layout.VILLAGE)
    solids = [part.mesh for placed in block.buildings + block.statics for part in placed.shape.parts]
    for solid in solids + [cell.structure for cell in block.cells.values()]:
        for key, polygon in solid.physics_polygons.items():
            near_a_corner = add(
                polygon.points[0], scale(subtract(polygon.points[2], polygon.points[0]), 0.02)
            )
            assert key in listed_near(solid.physics_bsp, near_a_corner)


def listed_near(node, point):
    if node.leaf:
        return set(node.polygons)
    height = dot(node.plane[:3], point) + node.plane[3]
    sides = [node.front] * (height > -0.01) + [node.back] * (height < 0.01)
    return {key for side in sides for key in listed_near(side, point)}


def cycle(atlas, table, motion):
    data = atlas.dats.motion_table(table).cycles[motion_key(motion_commands.NON_COMBAT, motion)]
    return atlas.dats.animation(data.segments[0].animation)


@pytest.mark.parametrize(
    ("table", "motion", "velocity"),
    [
        (ids.HUMAN_MOTIONS, motion_commands.WALK_FORWARD, (0, 3.12, 0)),
        (ids.HUMAN_MOTIONS, motion_commands.RUN_FORWARD, (0, 4, 0)),
        (ids.HUMAN_MOTIONS, motion_commands.SIDESTEP_RIGHT, (1.25, 0, 0)),
        (ids.DRUDGE_MOTIONS, motion_commands.WALK_FORWARD, (0, 2, 0)),
        (ids.DRUDGE_MOTIONS, motion_commands.RUN_FORWARD, (0, 4, 0)),
    ],
)
def test_gaits_have_their_speeds_and_a_planted_foot_stays_put(atlas, table, motion, velocity):
    animation = cycle(atlas, table, motion)
    assert all(scale(step.origin, 30) == pytest.approx(velocity) for step in animation.steps)
    ankles = [animation.pose(frame)[3].origin for frame in range(animation.frame_count)]
    slips = [math.hypot(*add(subtract(b, a), scale(velocity, 1 / 30))[:2]) for a, b in pairwise(ankles)]
    assert sum(slip < 0.01 for slip in slips) >= 0.15 * len(slips)


def test_the_human_has_its_measures_emotes_and_poses(atlas):
    human, table = atlas.dats.setup(SetupId.HUMAN), atlas.dats.motion_table(ids.HUMAN_MOTIONS)
    assert (human.height, human.radius, human.step_up) == pytest.approx((1.835, 0.679, 0.6))
    assert [sphere.centre[2] for sphere in human.spheres] == pytest.approx([0.475, 1.35])
    from_rest = table.links[motion_key(motion_commands.NON_COMBAT, motion_commands.READY)]
    for command in map(motion_commands.from_name, EMOTES | POSES):
        assert motion_commands.is_emote(command)
        assert command in from_rest


def test_the_skill_table_gives_run_and_jump(atlas):
    skills, attributes = atlas.dats.skill_table().skills, {1: 40, 3: 100, 4: 61}
    assert [skills[id].formula.apply(attributes) for id in (24, 22)] == [100, 51]
