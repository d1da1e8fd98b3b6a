"""A large dungeon as it loads, on a clock that every look at moves on by a millisecond."""

from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

from common.geometry import facing
from common.position import Position
from scripts.worlds import LABYRINTH, great_hall, labyrinth
from tests.services.view.stage import PLAYER, town
from tests.services.view.studio import SIZE, Studio, changed

SIDE = 45


@pytest.fixture(scope="module")
def dungeon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labyrinth")
    return folder, labyrinth(folder, SIDE)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    ticks = count()
    monkeypatch.setattr("services.view.viewer.time", SimpleNamespace(perf_counter=lambda: next(ticks) / 1000))


def arrive(studio, at):
    studio.stage.tick = 0
    studio.stage.move(PLAYER, at)
    studio.viewer.hear((message, 1 / 30) for message in studio.stage.introduction())


def frame(studio):
    """The next frame, with no wait for loading, and the banners on it."""
    from services.view.hud import panes

    with studio.gpu.offscreen(SIZE), patch.object(panes, "banner", wraps=panes.banner) as banner:
        studio.viewer.frame(1.0, SIZE, 1.0)
        return studio.gpu.read_pixels(SIZE).astype(int), [call.args[1] for call in banner.call_args_list]


def load_what_is_near(studio):
    studio.viewer.advance(1.0)
    while studio.viewer.scene.loading_nearby:
        studio.viewer.advance(1.0)


def test_the_nearest_rooms_show_long_before_the_rest_and_the_window_says_so_until_then(gpu, dungeon):
    folder, way = dungeon
    studio = Studio(gpu, folder)
    models = studio.viewer.scene._models
    arrive(studio, way[-1])  # the last cell in the file
    with patch.object(models, "cell", wraps=models.cell) as built:
        assert frame(studio)[1] == ["Loading…"]
        load_what_is_near(studio)
        early, banners = frame(studio)
        assert (banners, studio.viewer.ready) == ([], False)
        assert built.call_count < SIDE**2 / 5
        assert not changed(early, studio.shoot()).any()
        assert (built.call_count, studio.viewer.ready) == (SIDE**2, True)


def test_no_frame_builds_or_uploads_much_of_a_dungeon(gpu, dungeon, monkeypatch):
    from services.view.scene import rooms

    folder, way = dungeon
    studio = Studio(gpu, folder)
    monkeypatch.setattr(rooms, "SECTION_VERTICES", 2000)
    arrive(studio, way[0])
    with patch.object(rooms, "Batch", wraps=rooms.Batch) as batch:
        studio.viewer.advance(1.0)
        while studio.viewer.loading:
            before = batch.call_count
            studio.viewer.advance(1.0)
            assert batch.call_count - before <= 2
    sections = [call.args[1] for call in batch.call_args_list]
    assert sum(map(len, sections)) == SIDE**2
    assert max(sum(len(mesh.vertices) for mesh in each.values()) for each in sections) < 2500


def test_loading_follows_a_character_who_is_moved_across_the_dungeon(gpu, dungeon):
    folder, way = dungeon
    studio = Studio(gpu, folder)
    arrive(studio, way[0])
    load_what_is_near(studio)
    arrive(studio, way[-1])
    assert frame(studio)[1] == ["Loading…"]
    load_what_is_near(studio)
    assert studio.viewer.loading
    assert not changed(frame(studio)[0], studio.shoot()).any()


def test_walls_stop_the_camera_in_a_dungeon_too_large_for_the_atlas_to_keep(gpu, dungeon):
    folder, way = dungeon
    studio = Studio(gpu, folder)
    atlas = studio.viewer.scene._atlas
    atlas._blocks.capacity = SIDE**2
    arrive(studio, Position(way[0].cell, *way[0].origin, facing(90)))  # with the outer wall behind
    load_what_is_near(studio)
    atlas.block(LABYRINTH + 1)
    assert atlas.loaded(LABYRINTH) is None
    studio.camera.reach = studio.camera.distance
    studio.viewer.advance(1.0)
    assert studio.camera.reach < 5.5


def test_a_screenshot_waits_for_whatever_has_just_come(studio):
    from services.view.screenshot import photograph

    studio.shoot()
    for guid in range(1, 41):
        studio.stage.put(guid, town(64 + guid, 68))
    arrive(studio, town(84, 50))
    assert frame(studio)[1] == ["Loading…"]
    photograph(studio.gpu, studio.viewer, SIZE, 1.0)
    assert len(studio.viewer.scene.crowd.posed) == 41


def test_crossing_into_the_next_landblock_says_nothing(gpu):
    studio = Studio(gpu, draw_distance=2)
    studio.shoot()
    arrive(studio, town(84, -1))
    studio.viewer.advance(1.0)
    assert studio.viewer.loading
    while studio.viewer.loading:
        assert not studio.viewer.scene.loading_nearby
        studio.viewer.advance(1.0)


def test_in_a_great_hall_every_cell_short_of_the_dark_is_drawn_and_none_beyond(gpu, tmp_path):
    corner = great_hall(tmp_path, 20)[1]
    studio = Studio(gpu, tmp_path)
    studio.fly_to(at := Position(corner.cell, *corner.origin, facing(135)))
    studio.stage.move(PLAYER, at)
    studio.shoot()
    scene = studio.viewer.scene
    seen = scene.land.sight(scene.view, at, scene.land.cell_at(scene.view.eye, at)).cells
    cells = scene.land.plots[LABYRINTH].block.cells
    offsets = np.array([cell.bounds.centre for cell in cells.values()]) - at.origin
    ranges, ids = np.linalg.norm(offsets, axis=1), np.array(list(cells))
    assert set(ids[scene.view.sees(offsets, -1.0) & (ranges < 102)]) <= seen <= set(ids[ranges < 112])
