"""What ends up in the pixels, on the reference world, drawn by a real OpenGL under Xvfb."""

import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from common.bus import topics
from common.bus.node import Left
from common.dat import surfaces
from common.geometry import Frame, facing
from common.position import Position
from common.world.static_world import StaticWorld
from services.view.assets.texture_decoding import decode
from tests.reference import expected
from tests.services.view.fake_sim import (
    ACCOUNT,
    APPLE,
    DOOR,
    HUMAN,
    MONSTER,
    PLAYER,
    READY,
    SWING,
    WALK,
    WAVE,
    town,
)
from tests.services.view.render_harness import OTHER, SIZE, changed

ROOMY = (840, 420)  # in which the panes have their full size
HUT = Frame((108.0, 60.0, 94.0), facing(30))
WALL = Frame((26.0, 82.0, 94.0), facing(20))
SHIRT, SHIRT_IMAGE, BRICK_IMAGE, FUR = 0x08000114, 0x05000114, 0x0500010D, 0x0800011B
PALETTE, OTHER_PALETTE, CHEST, HEAD = 0x04000100, 0x04000101, 9, 16


def beside(frame, x, y, turn=0.0):
    east, north, _ = frame.to_outer((x, y, 0.0))
    return town(east, north, Position(0, 0, 0, 0, frame.rotation).heading + turn)


def blue(picture):
    """The shirt: bluer than the sky ever is."""
    red, green, blue = np.moveaxis(picture, -1, 0)
    return (blue > 70) & (blue > 2.2 * red) & (blue > 2 * green)


def magenta(picture):
    red, green, blue = np.moveaxis(picture, -1, 0)
    return (red > 100) & (blue > 100) & (green < 15)


def is_green(dats, surface_texture):
    red, green, *_ = decode(dats.best_texture(surface_texture)).mean(axis=(0, 1))
    return green > 1.25 * red


def hue(pixel):
    red, green, blue = pixel
    if min(red, green) > 1.8 * blue and 0.7 < red / green < 1.4:
        return "yellow"
    return ("red", "green", "blue")[pixel.argmax()] if pixel.max() > 1.4 * np.median(pixel) else "dull"


# The world


@pytest.mark.parametrize("panel", [0, 2, 4, 5, 9, 10], ids=["rgb", "565", "lscape", "jpeg", "index16", "p8"])
def test_the_gallerys_colour_cards_are_the_right_way_up(harness, panel):
    middle = 130 - 7.5 + 1.2 * panel
    harness.fly_to(town(middle, 82))
    picture = harness.render()
    corners = [town(middle + dx, 84, z=95.25 + dz).world for dz in (0.14, -0.14) for dx in (-0.3, 0.3)]
    assert [hue(harness.pixel(picture, corner)) for corner in corners] == ["red", "green", "blue", "yellow"]


@pytest.mark.parametrize("panel", [1, 3, 6, 7, 8], ids=["argb", "4444", "dxt1", "dxt3", "dxt5"])
def test_so_are_those_with_alpha_on_their_solid_side(harness, panel):
    left = 130 - 8 + 1.2 * panel
    harness.fly_to(town(left + 0.5, 82))
    picture = harness.render()
    corners = [town(left + 0.08, 84, z=95.25 + dz).world for dz in (0.14, -0.14)]
    assert [hue(harness.pixel(picture, corner)) for corner in corners] == ["red", "blue"]


def test_roads_are_drawn_where_the_game_says_they_are(harness):
    """ACE's rule for keeping scenery off roads knows nothing of masks, so it checks how they are turned."""
    world, cells = StaticWorld(harness.dats), {}
    for case in expected("terrain_blend")["cells"]:
        if all(
            is_green(harness.dats, id) for id in (case["base"], *(o["texture"] for o in case["overlays"]))
        ):
            cells[tuple((road["mask"], road["rotation"]) for road in case["roads"])] = case["cell"]
    assert {turns for roads in cells for _, turns in roads} == {0, 1, 2, 3}
    for cell in cells.values():
        terrain = world.terrain(cell >> 16)
        i, j = divmod((cell & 0xFFFF) - 1, 8)
        spots = [(24 * i + dx, 24 * j + dy) for dx, dy in ((12, 10), (1, 1), (1, 23), (23, 1), (23, 23))]
        middle, *corners = (Position(cell, x, y, terrain.height_at(x, y)) for x, y in spots)
        harness.fly_to(middle, height=50, pitch=1.5)
        picture = harness.render()
        for corner in corners:
            red, green, _ = harness.pixel(picture, corner.world)
            assert (red > 0.9 * green) == terrain.on_road(corner.x, corner.y), corner


def test_the_pond_is_blue_and_the_far_land_fades_into_the_sky(harness):
    harness.fly_to(town(-72, 10), height=12, pitch=0.2)
    picture = harness.render()
    assert hue(harness.pixel(picture, town(-72, 48, z=90).world) - 40) == "blue"
    harness.fly_to(town(84, 50), height=400)
    picture = harness.render()
    assert np.abs(picture[150:] - (0xC3, 0xD7, 0xF0)).max() <= 1


def test_the_fence_is_seen_through_and_from_both_sides(harness):
    for y, heading in ((82, 0), (90, 180)):
        harness.fly_to(town(104, y, heading), height=1.5, pitch=0.25)
        picture = harness.render()
        row = np.array(
            [harness.pixel(picture, town(104 + dx, 86, z=94.5).world) for dx in np.linspace(-2, 2, 60)]
        )
        assert 0.15 < (row[:, 0] > row[:, 1]).mean() < 0.85  # brown slats, green grass


def test_a_building_throws_a_shadow_away_from_the_sun(harness):
    harness.fly_to(town(98, 62), height=12, pitch=1.5)
    picture = harness.render()

    def grass(x):
        return np.mean([harness.pixel(picture, beside(HUT, x, y).world)[1] for y in np.linspace(-3, 3, 15)])

    assert grass(-5.1) < 0.8 * grass(-8.0)


def test_a_wall_hides_a_character_and_its_name(harness):
    harness.viewer.ui.panels_shown = True
    harness.fly_to(beside(WALL, 0, -6))
    middle = np.s_[60:, 150:330]
    empty = harness.render()[middle]
    harness.sim.put(OTHER, beside(WALL, 0, 2), name="Hider")
    assert not changed(harness.render()[middle], empty).any()
    harness.sim.move(OTHER, beside(WALL, 0, -2))
    assert blue(harness.render()).sum() > 100


def test_the_help_covers_the_names_and_the_chat_behind_it(harness):
    harness.viewer.ui.panels_shown = True
    harness.fly_to(town(84, 70))
    harness.sim.put(OTHER, town(84, 76), name="")
    with harness.toggled("f1"):
        bare = harness.render(size=ROOMY)
        harness.sim.put(OTHER, town(84, 76), name="W" * 20)
        covered = harness.render(topics.Heard(ACCOUNT, "speech", "W" * 40, "Bob"), size=ROOMY)
    harness.viewer.ui.chat.clear()
    difference = np.abs(covered - bare)[20:-20, 280:560]
    assert 0 < difference[:200].max() < 60  # the panel lets a fifth through
    assert 0 < difference[200:].max() < 60


def test_only_the_dungeon_cells_in_sight_are_drawn(harness):
    scene = harness.viewer.scene
    seen = {}
    for heading in (0, 180):
        at = Position(0x01D90102, 20, -44, 0.005, facing(heading))
        harness.sim.move(PLAYER, at)
        picture = harness.render()
        visible = scene.landblocks.cull(scene.view, at, scene.landblocks.cell_at(scene.view.eye, at))
        seen[heading] = {cell & 0xFFF for cell in visible.cells}
        assert (visible.sky, visible.outdoors) == (False, [])
        assert (picture.max(axis=2) < 12).mean() < 0.001  # no hole into the dark
        assert blue(picture).sum() > 100
    assert seen == {0: {0x102, 0x108, 0x105, 0x103}, 180: {0x102}}


def test_the_camera_stays_in_the_room_and_above_the_hill(harness):
    x, y, z = HUT.to_outer((0.0, 3.0, 0.1))
    at = Position(0xA9B40103, x, y, z, facing(120))
    harness.sim.move(PLAYER, at)
    assert blue(harness.render()).sum() > 100
    assert harness.viewer.scene.landblocks.cell_at(harness.camera.eye, at).id == 0xA9B40103

    harness.reset()
    harness.sim.move(PLAYER, town(167, 36, 270))  # with the steep slope behind
    assert blue(harness.render()).sum() > 100
    assert harness.camera.reach < 4


def test_the_stairs_to_a_cellar_are_not_covered_by_the_terrain(harness, monkeypatch):
    from services.view.scene.world_scene import WorldScene

    real = harness.dats.env_cell

    def sunk(id):
        cell = real(id)
        x, y, z = cell.frame.origin
        return replace(cell, frame=Frame((x, y, z - 1), cell.frame.rotation))

    monkeypatch.setattr(harness.dats, "env_cell", sunk)
    monkeypatch.setattr(
        harness.viewer, "scene", WorldScene(harness.gpu, harness.dats, draw_distance=1, time_of_day=0.5)
    )
    harness.fly_to(beside(HUT, 0, -4), pitch=1.0)
    red, green, _ = harness.pixel(harness.render(), beside(HUT, 0, -3).world)
    assert red > 1.2 * green  # planks, not grass


def test_land_is_dropped_behind(harness):
    harness.render()
    harness.fly_to(town(84, 50 + 192 * 4))
    harness.render()
    assert sorted(harness.viewer.scene.landblocks.loaded) == [
        x << 8 | y for x in (0xA8, 0xA9, 0xAA) for y in (0xB7, 0xB8, 0xB9)
    ]


# Characters and objects


def test_a_character_faces_its_heading(harness):
    """Its face is skin and the back of its head hair. In profile the face is on the side it walks toward."""
    head = town(84, 73, z=95.66).world

    def skin(picture, east):
        return harness.pixel(picture, np.add(head, (east, 0, 0)))[0]

    assert skin(harness.close_up(180), 0) > 1.5 * skin(harness.close_up(0), 0)
    for heading, east in ((135, 1), (225, -1)):
        picture = harness.close_up(heading + 180)
        assert skin(picture, -0.07 * east) > 1.3 * skin(picture, 0.07 * east)


def test_the_chase_camera_shows_the_back_of_a_moving_character(harness):
    harness.camera.distance = harness.camera.reach = 3.0
    for heading in (0, 100, 250):
        at = town(84, 50, heading)
        harness.sim.move(PLAYER, at, WALK, 3.0, 30.0)
        red, green, _ = harness.pixel(harness.render(), (*at.world[:2], 95.68))
        assert green < red < 125  # hair


def test_walking_differs_from_standing_and_frames_are_blended(harness):
    standing = harness.close_up(90, (READY,))
    before, between, after = (harness.close_up(90, (WALK, frame, 1e-6)) for frame in (2.0, 2.5, 3.0))
    assert changed(standing, after).sum() > 500
    whole = changed(before, after).sum()
    assert 0.2 * whole < changed(before, between).sum() < 0.8 * whole
    assert 0.2 * whole < changed(between, after).sum() < 0.8 * whole


def test_scale_hiding_and_translucency(harness):
    whole, small = harness.close_up(), harness.close_up(scale=0.5)
    assert blue(small).sum() == pytest.approx(blue(whole).sum() / 4, rel=0.2)
    nothing, ghost = harness.close_up(hidden=True), harness.close_up(translucency=0.5)
    assert not blue(nothing).any()
    chest = town(84, 73, z=95.2).world
    assert (harness.pixel(nothing, chest) - harness.pixel(ghost, chest))[1] > 10
    assert (harness.pixel(ghost, chest) - harness.pixel(whole, chest))[1] > 10


def test_the_servers_changes_of_palette_texture_and_part(harness):
    plain = harness.close_up()

    def difference(**changes):
        return changed(harness.close_up(appearance=topics.Appearance(**changes)), plain)

    dye = ((OTHER_PALETTE, 0, 0),)
    assert difference(base_palette=PALETTE, palettes=dye)[blue(plain)].mean() > 0.9
    assert not difference(base_palette=OTHER_PALETTE, palettes=dye).any()  # not the parts' own palette
    assert (
        0.4 < difference(textures=((CHEST, SHIRT_IMAGE, BRICK_IMAGE),))[blue(plain)].mean() < 0.9
    )  # not the sleeves
    assert not difference(textures=((HEAD, SHIRT_IMAGE, BRICK_IMAGE),)).any()
    rows = np.flatnonzero(difference(parts=((HEAD, 0x0100010F),)).any(axis=1))
    assert 0 < rows.min() < rows.max() < np.flatnonzero(blue(plain).any(axis=1)).min() + 8


def test_a_held_item_moves_with_the_hand(harness):
    heights = []
    for pose in ((READY,), (WAVE, 15.0)):
        harness.sim.objects.pop(2, None)
        bare = harness.close_up(pose=pose)
        harness.sim.put(2, town(84, 73), kind="item", setup=APPLE, parent=OTHER, parent_location=1)
        rows, _ = np.nonzero(changed(harness.close_up(pose=pose), bare))
        heights.append(rows.mean())
    assert heights[1] < heights[0] - 50


def test_a_door_swings_open_and_shows_the_room(harness):
    harness.fly_to(beside(HUT, 0, -9))
    doorless = harness.render()
    at = Position(0xA9B40100, 105.15, 55.064, 94.1, facing(30))
    harness.sim.put(OTHER, at, kind="door", setup=DOOR)
    covered = []
    for frame in (0.0, 8.0, 15.99):
        harness.sim.move(OTHER, at, SWING, frame)
        covered.append(changed(harness.render(), doorless).sum())
    assert covered[0] > 1.2 * covered[1] > 2 * covered[2] > 0


def test_a_portal_with_no_model_is_plain_to_see(harness):
    picture = harness.close_up(kind="portal", setup=0)
    assert ((picture[..., 2] > 180) & (picture[..., 0] > picture[..., 1] + 30)).mean() > 0.1


def test_a_missing_model_is_a_placeholder_with_one_warning(harness, caplog):
    with caplog.at_level(logging.WARNING):
        for name in ("first", "second"):
            assert magenta(harness.close_up(name=name, setup=0x02007777)).sum() > 300
    assert ["0x02007777" in record.message for record in caplog.records] == [True]


@pytest.mark.parametrize("fault", ["missing", "broken"])
def test_a_bad_texture_is_a_placeholder_with_one_warning(harness, caplog, monkeypatch, fault):
    real = harness.dats.best_texture
    broken = replace(real(SHIRT_IMAGE), id=0x06007777, data=b"short")
    bad = 0x05007777 if fault == "missing" else 0x05107777  # or the first one's placeholder may be used again
    if fault == "broken":
        monkeypatch.setattr(harness.dats, "best_texture", lambda id: broken if id == bad else real(id))
    changes = topics.Appearance(textures=((CHEST, SHIRT_IMAGE, bad),))
    for name in ("first", "second"):
        assert magenta(harness.close_up(name=name, appearance=changes)).sum() > 100
    assert ["007777" in record.message for record in caplog.records] == [True]


def test_an_additive_surface_only_brightens(harness, monkeypatch):
    real = harness.dats.surface
    monkeypatch.setattr(
        harness.dats, "surface", lambda id: replace(real(id), type=real(id).type | surfaces.ADDITIVE)
    )
    nothing = harness.close_up(hidden=True)
    glow = harness.close_up(kind="item", setup=MONSTER, name="wisp") - nothing
    assert glow.min() >= 0
    assert (glow.max(axis=2) > 30).sum() > 1000


NUMBERS = st.floats(width=32) | st.floats(-50, 200, width=32)
IDS = st.sampled_from([0, HUMAN, DOOR, WALK, SWING, SHIRT_IMAGE, PALETTE, 0x0100010F, 0xFFFFFFFF])
BYTES = st.integers(0, 255)
PLACES = st.builds(
    Position,
    st.sampled_from([0, 0xA9B40019, 0xA9B40101, 0xA9B4FFF0, 0x01D90102, 0xFFFFFFFF]),
    *[NUMBERS] * 3,
    st.tuples(*[NUMBERS] * 4),
)
THINGS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["player", "door", "portal"]),
        "setup": IDS,
        "scale": NUMBERS,
        "translucency": NUMBERS,
        "placement": BYTES,
        "parent": st.sampled_from([0, 0, PLAYER, OTHER]),
        "parent_location": st.integers(0, 3),
        "appearance": st.builds(
            topics.Appearance,
            IDS,
            st.tuples(st.tuples(IDS, BYTES, BYTES)),
            st.tuples(st.tuples(BYTES, IDS, IDS)),
            st.tuples(st.tuples(BYTES, IDS)),
        ),
    }
)


@pytest.mark.filterwarnings("error")
@given(
    st.sampled_from([PLAYER, OTHER]),
    THINGS,
    PLACES | st.just(town(84, 53)),
    st.tuples(IDS, NUMBERS, NUMBERS),
    PLACES,
)
def test_no_object_pose_or_path_from_a_server_stops_the_view(shared_harness, guid, info, at, playing, corner):
    shared_harness.reset()
    shared_harness.viewer.ui.panels_shown = True
    shared_harness.sim.put(guid, at, **info)
    shared_harness.sim.move(guid, at, *playing)
    assert shared_harness.render(topics.PathChanged(ACCOUNT, [corner]), size=(64, 36)).any()
    shared_harness.viewer.scene.pick(0.5, 0.6)


def test_a_crowd_is_drawn_in_a_few_calls(harness):
    harness.render()
    calls = harness.gpu.draw_calls
    harness.render()
    alone = harness.gpu.draw_calls - calls
    for guid in range(1, 51):
        harness.sim.put(guid, town(64 + 0.7 * guid, 68))
    calls = harness.gpu.draw_calls
    picture = harness.render()
    assert harness.gpu.draw_calls - calls <= alone + 2
    assert all(
        blue(harness.pixel(picture, town(64 + 0.7 * guid, 68, z=95.25).world)) for guid in range(1, 51)
    )


# The mouse and the panels


def test_pointing_finds_the_nearest_object_or_the_ground_and_not_through_walls(harness):
    harness.fly_to(beside(WALL, 0, -10), height=3, pitch=0.3)
    places = {1: beside(WALL, -2, -4), 2: beside(WALL, 2, 2)}
    for guid, at in places.items():
        harness.sim.put(guid, at)
    harness.render()

    def point(at, height):
        return harness.viewer.scene.pick(*harness.screen_place((*at.world[:2], 94 + height)))

    assert point(places[1], 1.2) == (1, None)
    assert point(places[2], 1.2) == (0, None)
    guid, place = point(beside(WALL, 2, -5), 0.0)
    assert (guid, place.cell) == (0, beside(WALL, 2, -5).cell)
    assert place.distance_to(beside(WALL, 2, -5)) < 0.01


def test_the_path_is_drawn_until_it_ends(harness):
    before = harness.render()
    with_path = harness.render(topics.PathChanged(ACCOUNT, [town(88, 54), town(88, 62)]))
    rows, columns = np.nonzero(changed(with_path, before))
    assert len(rows) > 50
    assert columns.min() > SIZE[0] / 2 - 10
    assert not changed(harness.render(topics.PathChanged(ACCOUNT, [])), before).any()


def test_the_radar_shows_a_monster_to_the_right_on_the_right(harness):
    harness.viewer.ui.panels_shown = True
    harness.sim.move(PLAYER, town(84, 50, 90))
    before = harness.render(size=ROOMY)
    harness.sim.put(OTHER, town(84, 50 - 37.5), kind="monster", setup=MONSTER)
    rows, columns = np.nonzero(changed(harness.render(size=ROOMY), before))
    assert (columns.mean(), rows.mean()) == pytest.approx((ROOMY[0] - 74 + 29, 74), abs=1.5)


def test_panes_grow_with_a_high_dpi_screen(harness):
    heights = []
    for unit in (1, 2):
        size = ROOMY[0] * unit, ROOMY[1] * unit
        before = harness.render(size=size, unit=unit)
        rows, _ = np.nonzero(changed(harness.render(Left(1), size=size, unit=unit), before))
        heights.append(np.ptp(rows))
    assert heights[1] == pytest.approx(2 * heights[0], abs=3)


def test_any_text_from_the_server_is_drawn_within_the_chat_pane(harness):
    harness.viewer.ui.panels_shown = True
    before = harness.render(size=ROOMY)
    text = "\0{0}%s<b>\u202e\ud800" + "".join(map(chr, range(0x20, 0x3000))) + "W" * 5000
    rows, columns = np.nonzero(
        changed(harness.render(topics.Heard(ACCOUNT, "speech", text, text), size=ROOMY), before)
    )
    harness.viewer.ui.chat.clear()
    assert rows.min() > 200
    assert 400 < columns.max() < 520


def test_what_the_server_hides_has_no_blip_no_name_and_takes_no_click(harness):
    harness.viewer.ui.panels_shown = True
    at, pictures = town(84, 54), {}
    for name, flags in {
        "plain": {},
        "off radar": {"on_radar": False},
        "hidden": {"ui_hidden": True, "on_radar": False},
    }.items():
        harness.sim.put(OTHER, at, **flags)
        pictures[name] = harness.render(size=ROOMY)
    assert harness.viewer.scene.pick(*harness.screen_place((*at.world[:2], 95.2))).guid == 0
    assert np.nonzero(changed(pictures["plain"], pictures["off radar"]))[1].min() > ROOMY[0] - 150
    assert np.nonzero(changed(pictures["off radar"], pictures["hidden"]))[1].mean() == pytest.approx(
        ROOMY[0] / 2, abs=10
    )


def test_a_line_that_wraps_does_not_start_again_at_the_margin(harness):
    harness.viewer.ui.panels_shown = True
    padded = topics.Heard(ACCOUNT, "speech", f'hi"{" " * 200}Greeter says, "W', "Mallory")
    bright = harness.render(padded, size=ROOMY).min(axis=2) > 200
    harness.viewer.ui.chat.clear()
    first, second = (
        np.nonzero(bright[ROOMY[1] - top : ROOMY[1] - top + 12, :200])[1].min() for top in (74, 56)
    )
    assert second > first + 8


def test_a_question_is_shown_in_gold_until_it_closes(harness):
    asked = topics.OpenQuestions(ACCOUNT, (topics.OpenQuestion(5, "Bob invites you.\n" * 200),))
    before, picture = harness.render(size=ROOMY), harness.render(asked, size=ROOMY)
    rows, columns = np.nonzero(changed(picture, before))
    assert rows.min() > 20
    assert rows.max() < ROOMY[1] - 60
    assert (columns.min() + columns.max()) / 2 == pytest.approx(ROOMY[0] / 2, abs=1)
    assert np.ptp(columns) <= 0.7 * ROOMY[0] + 14
    assert (np.abs(picture - (255, 217, 102)).max(axis=2) < 25).sum() > 500
    assert not changed(harness.render(asked, topics.OpenQuestions(ACCOUNT), size=ROOMY), before).any()


def test_a_click_on_the_help_does_not_walk_the_character_and_one_beside_it_does(harness):
    def walks(across):
        harness.render(size=(800, 420))
        harness.sent.clear()
        harness.viewer.controls.click(across, 0.8, 1.0)
        harness.viewer.controls.release(across, 0.8, 1.0)
        return [type(message) for message in harness.sent] == [topics.GoTo]

    with harness.toggled("f1"):
        assert (walks(0.6), walks(0.02)) == (False, True)
    assert walks(0.6)
