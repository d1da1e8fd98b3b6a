"""Pictures of what the retail DAT files have and the reference world lacks."""

import numpy as np
import pytest
from msgspec.structs import replace

from common.bus.topics import Appearance
from common.dat.cells import Static
from common.dat.meshes import Degrade, DegradeInfo
from common.dat.models import Cylinder
from common.geometry import Frame
from common.position import Position
from practice_realm.island.modelling.primitives import FaceMaterial, box
from tests.common.dat.making import reference
from tests.services.view.fake_sim import PLAYER, TOWN, town
from tests.services.view.render_harness import OTHER, RenderHarness, changed, changed_world, new_catalog

MARKER, MARKED_SPECK, PILLAR = 0x02003F00, 0x02003F01, 0x02003F02
UPPER_ROOM = 0x01D90102
FARTHEST = 3.4028234663852886e38


@pytest.mark.parametrize("tiling", [1, 2, 3])
def test_terrain_tiling_counts_repeats_across_a_cell(gpu, tmp_path, tiling):
    catalog, region, halves = new_catalog(), reference().region(), np.zeros((64, 64, 3))
    halves[:, :32, 0] = halves[:, 32:, 2] = 1.0
    image = catalog.image(halves, for_land=True)
    textures = tuple(each._replace(surface_texture=image, tiling=tiling) for each in region.terrain_textures)
    catalog.add(replace(region, terrain_textures=textures))
    harness = RenderHarness(gpu, changed_world(tmp_path, catalog))
    harness.fly_to(town(84, 20), height=20, pitch=1.5)
    picture = harness.render()
    east = np.arange(72.5, 96)
    red, _, blue = np.transpose([harness.pixel(picture, town(x, 20).world) for x in east])
    assert (red > blue).tolist() == (east * tiling / 24 % 1 < 0.5).tolist()


@pytest.fixture(scope="module")
def marked_harness(gpu, tmp_path_factory):
    """Markers, which are solid cubes of 2 m that are never drawn, stand in the town and in the dungeon."""
    catalog = new_catalog()
    cube = box((-1, -1, 0), (1, 1, 2), FaceMaterial(0xFF0000, luminosity=1.0))
    mesh = catalog.mesh(cube, solid=cube)
    levels = (Degrade(mesh, 1, 0.0, 0.0, 0.0), Degrade(0, 1, FARTHEST, FARTHEST, FARTHEST))
    info = catalog.add(DegradeInfo(catalog.new_id(0x11), levels))
    catalog.add(replace(catalog.records[mesh], degrade_info=info))
    catalog.setup([mesh], id=MARKER)
    speck = catalog.mesh(
        box((0, 0, 0), (0.001, 0.001, 0.001), FaceMaterial(0))
    )  # drawn, but too small to see
    catalog.setup([speck, mesh], id=MARKED_SPECK)
    hollow = catalog.add(replace(catalog.records[catalog.mesh(cube)], degrade_info=info))
    catalog.setup([hollow], id=PILLAR, cylinders=(Cylinder((0.0, 0.0, 0.0), 1.0, 2.0),))

    block, room = reference().landblock_info(TOWN), reference().env_cell(UPPER_ROOM)
    statics = [
        Static(model, Frame((x, 30.0, 94.0)))
        for model, x in ((MARKER, 80.0), (MARKED_SPECK, 84.0), (PILLAR, 88.0))
    ]
    statics.append(Static(MARKER, Frame((84.0, 40.0, 200.0))))
    building = block.buildings[0]._replace(model=mesh, frame=Frame((97.0, 49.0, 94.0)), portals=())
    return RenderHarness(
        gpu,
        changed_world(
            tmp_path_factory.mktemp("marked"),
            catalog,
            replace(block, statics=(*block.statics, *statics), buildings=(*block.buildings, building)),
            replace(
                room, flags=room.flags | 2, statics=(*room.statics, Static(MARKER, Frame((22.0, -41.0, 0.0))))
            ),
        ),
    )


@pytest.fixture
def marked(marked_harness):
    marked_harness.reset()
    return marked_harness


@pytest.mark.parametrize("at", [town(82, 25), Position(UPPER_ROOM, 20, -44, 0.005)], ids=["town", "dungeon"])
def test_placed_markers_and_their_shadows_do_not_show(marked, harness, at):
    for each in (marked, harness):
        each.sim.move(PLAYER, at)
    assert not changed(marked.render(), harness.render()).any()


def test_markers_from_the_server_neither_show_nor_can_be_clicked(marked):
    nothing = marked.close_up(hidden=True)
    assert not changed(marked.close_up(setup=MARKER), nothing).any()
    assert marked.viewer.scene.pick(0.5, 0.5).guid == 0

    bare = marked.close_up()
    marked.sim.put(2, town(84, 73), kind="item", setup=MARKER, parent=OTHER, parent_location=1)
    assert not changed(marked.close_up(), bare).any()
    headless = marked.close_up(appearance=Appearance(parts=((16, marked.dats.setup(MARKER).parts[0]),)))
    assert 0 < changed(headless, bare).sum() < 600


@pytest.mark.parametrize("x", [80, 84, 88], ids=["mesh", "part", "cylinder"])
def test_the_mouse_passes_through_a_solid_marker_and_the_camera_does_not(marked, x):
    marked.fly_to(town(x, 26), height=2.5, pitch=0.2)
    marked.sim.put(OTHER, town(x, 33))
    marked.render()

    def point(at):
        return marked.viewer.scene.pick(*marked.screen_place(at.world))

    assert point(town(x, 33, z=95.2)).guid == OTHER
    assert point(town(x + 0.7, 32)).place.distance_to(town(x + 0.7, 32)) < 0.01

    marked.reset()
    marked.camera.pitch = 0.05
    marked.sim.move(PLAYER, town(x, 33))
    marked.render()
    assert marked.camera.reach < 2


def test_an_invisible_ledge_with_no_floor_behind_it_can_be_clicked(marked):
    marked.fly_to(town(84, 30, z=202.0), height=0.1)
    marked.render()
    ledge = town(84, 40, z=202.0)
    assert marked.viewer.scene.pick(*marked.screen_place(ledge.world)).place.distance_to(ledge) < 0.1
