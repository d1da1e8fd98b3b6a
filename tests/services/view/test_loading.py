"""A large dungeon as it loads, on a clock that every look at moves on by a millisecond."""

from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

from common.geometry import facing
from common.position import Position
from scripts.worlds import LABYRINTH, great_hall, labyrinth
from tests.services.view.fake_sim import PLAYER, town
from tests.services.view.render_harness import SIZE, RenderHarness, changed

SIDE = 45


@pytest.fixture(scope="module")
def dungeon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labyrinth")
    return folder, labyrinth(folder, SIDE)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    ticks = count()
    monkeypatch.setattr("services.view.viewer.time", SimpleNamespace(perf_counter=lambda: next(ticks) / 1000))


def arrive(harness, at):
    harness.sim.tick = 0
    harness.sim.move(PLAYER, at)
    harness.viewer.receive((message, 1 / 30) for message in harness.sim.introduction())


def frame(harness):
    """The next frame, with no wait for loading, and the banners on it."""
    from services.view.ui import widgets

    with harness.gpu.offscreen(SIZE), patch.object(widgets, "banner", wraps=widgets.banner) as banner:
        harness.viewer.frame(1.0, SIZE, 1.0)
        texts = dict.fromkeys(call.args[1] for call in banner.call_args_list)  # ImGui may take several passes
        return harness.gpu.read_pixels(SIZE).astype(int), list(texts)


def load_what_is_near(harness):
    harness.viewer.advance(1.0)
    while harness.viewer.scene.loading_nearby:
        harness.viewer.advance(1.0)


def test_the_nearest_rooms_show_long_before_the_rest_and_the_window_says_so_until_then(gpu, dungeon):
    folder, way = dungeon
    harness = RenderHarness(gpu, folder)
    loader = harness.viewer.scene._loader
    arrive(harness, way[-1])  # the last cell in the file
    with patch.object(loader, "cell", wraps=loader.cell) as built:
        assert frame(harness)[1] == ["Loading…"]
        load_what_is_near(harness)
        early, banners = frame(harness)
        assert (banners, harness.viewer.ready) == ([], False)
        assert built.call_count < SIDE**2 / 5
        assert not changed(early, harness.render()).any()
        assert (built.call_count, harness.viewer.ready) == (SIDE**2, True)


def test_no_frame_builds_or_uploads_much_of_a_dungeon(gpu, dungeon, monkeypatch):
    from services.view.scene import interiors

    folder, way = dungeon
    harness = RenderHarness(gpu, folder)
    monkeypatch.setattr(interiors, "SECTION_VERTICES", 2000)
    arrive(harness, way[0])
    with patch.object(interiors, "Batch", wraps=interiors.Batch) as batch:
        harness.viewer.advance(1.0)
        while harness.viewer.loading:
            before = batch.call_count
            harness.viewer.advance(1.0)
            assert batch.call_count - before <= 2
    sections = [call.args[1] for call in batch.call_args_list]
    assert sum(map(len, sections)) == SIDE**2
    assert max(sum(len(mesh.vertices) for mesh in each.values()) for each in sections) < 2500


def test_loading_follows_a_character_who_is_moved_across_the_dungeon(gpu, dungeon):
    folder, way = dungeon
    harness = RenderHarness(gpu, folder)
    arrive(harness, way[0])
    load_what_is_near(harness)
    arrive(harness, way[-1])
    assert frame(harness)[1] == ["Loading…"]
    load_what_is_near(harness)
    assert harness.viewer.loading
    assert not changed(frame(harness)[0], harness.render()).any()


def test_walls_stop_the_camera_in_a_dungeon_too_large_for_the_static_world_to_keep(gpu, dungeon):
    folder, way = dungeon
    harness = RenderHarness(gpu, folder)
    world = harness.viewer.scene._world
    world._blocks.capacity = SIDE**2
    arrive(harness, Position(way[0].cell, *way[0].origin, facing(90)))  # with the outer wall behind
    load_what_is_near(harness)
    world.block(LABYRINTH + 1)
    assert world.loaded(LABYRINTH) is None
    harness.camera.reach = harness.camera.distance
    harness.viewer.advance(1.0)
    assert harness.camera.reach < 5.5


def test_a_screenshot_waits_for_whatever_has_just_come(harness):
    from services.view.screenshot import render_image

    harness.render()
    for guid in range(1, 41):
        harness.sim.put(guid, town(64 + guid, 68))
    arrive(harness, town(84, 50))
    assert frame(harness)[1] == ["Loading…"]
    render_image(harness.gpu, harness.viewer, SIZE, 1.0)
    assert len(harness.viewer.scene.dynamic_objects.posed) == 41


def test_crossing_into_the_next_landblock_says_nothing(gpu):
    harness = RenderHarness(gpu, draw_distance=2)
    harness.render()
    arrive(harness, town(84, -1))
    harness.viewer.advance(1.0)
    assert harness.viewer.loading
    while harness.viewer.loading:
        assert not harness.viewer.scene.loading_nearby
        harness.viewer.advance(1.0)


def test_in_a_great_hall_every_cell_short_of_the_dark_is_drawn_and_none_beyond(gpu, tmp_path):
    corner = great_hall(tmp_path, 20)[1]
    harness = RenderHarness(gpu, tmp_path)
    harness.fly_to(at := Position(corner.cell, *corner.origin, facing(135)))
    harness.sim.move(PLAYER, at)
    harness.render()
    scene = harness.viewer.scene
    seen = scene.landblocks.cull(scene.view, at, scene.landblocks.cell_at(scene.view.eye, at)).cells
    cells = scene.landblocks.loaded[LABYRINTH].block.cells
    offsets = np.array([cell.bounds.centre for cell in cells.values()]) - at.origin
    ranges, ids = np.linalg.norm(offsets, axis=1), np.array(list(cells))
    assert set(ids[scene.view.sees(offsets, -1.0) & (ranges < 102)]) <= seen <= set(ids[ranges < 112])


def test_an_object_that_is_announced_before_its_body_shows_as_soon_as_that_comes(gpu):
    """Bodies are drawn a moment late, and an arrow's whole flight is over in a few tenths of a second."""
    harness, arrow = RenderHarness(gpu), 0x80000001
    harness.sim.put(arrow, town(84, 53), kind="item")
    pose = harness.sim.poses.pop(arrow)
    harness.render()
    assert arrow not in harness.viewer.scene.dynamic_objects.models
    harness.sim.poses[arrow] = pose
    harness.viewer.receive([(harness.sim.snapshot(), 2 / 30)])
    harness.viewer.advance(1.1)
    assert arrow in harness.viewer.scene.dynamic_objects.models
