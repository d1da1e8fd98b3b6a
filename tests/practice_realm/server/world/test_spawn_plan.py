"""Each world is known by what is in it."""

import pytest
from msgspec.structs import replace

from common.dat.library import Dats
from common.dat.tables import ITERATION_ID
from common.errors import DrudgeError
from common.position import Position, blocks_around
from practice_realm.island import ensure_island, layout
from practice_realm.island.dat_writer.container import write_dat
from practice_realm.island.dat_writer.records import encode
from practice_realm.server.admin import AdminRealm
from practice_realm.server.contents import gear, goods
from tests.practice_realm.server.probe import Bench, reference_dats
from tests.reference import expected

TOWN = 0xA9B4

VILLAGE = {
    "Grocer",
    "Warden",
    "Chest",
    *(each.name for each in (goods.KEY, goods.TOKEN, goods.APPLE, gear.DAGGER, goods.JADE)),
}


def world_without(folder, unwanted):
    """The reference world, less some records and the sea."""
    for role in ("portal", "cell"):
        file = reference_dats().files[role]
        kept = [entry for entry in file.entries() if not unwanted(entry.id)]
        if role == "cell":
            kept = [entry for entry in kept if entry.id >> 24 in (0x01, 0xFF, *range(0xA6, 0xAD))]
        write_dat(folder, role, [(entry.id, file.contents(entry)) for entry in kept])
    return Dats(folder)


def names(realm):
    """Of everything but the village, which each of these worlds has whole."""
    found = {thing.name for thing in realm.world.objects.values()}
    assert found >= VILLAGE or not found
    return sorted(found - VILLAGE)


def test_the_reference_world_has_its_door_and_spawn_where_they_were_recorded():
    realm, world = AdminRealm(reference_dats()), expected("world")
    assert names(realm) == ["Door", "Dungeon Portal", "Greeter", "Practice Beast", "Surface Portal"]
    for position, name in [
        (realm.objects_named("Door")[0].position, "door"),
        (realm.spawn_plan.spawn, "spawn"),
    ]:
        found = [position.cell, *position.origin, position.heading]
        assert found == pytest.approx(list(world[name].values()), abs=1e-3, rel=0)


def test_the_island_is_populated_from_its_layout_and_nothing_in_it_is_missing(tmp_path, caplog):
    bench = Bench(Dats(ensure_island(tmp_path)))
    expected_names = [
        "Door",
        "Drudge",
        "Drudge Bully",
        "Drudge Forager",
        "Dungeon Portal",
        "Greeter",
        "Life Stone",
        "Surface Portal",
    ]
    assert names(bench.realm) == expected_names
    probe = bench.enter("alda")
    assert probe.player.position.distance_to(layout.SPAWN) < 0.01
    probe.teleport(layout.DRUDGE_CAMP)
    bench.wait(10)
    assert all(drudge.target for drudge in bench.realm.objects_named("Drudge"))
    assert not caplog.messages


def test_what_has_no_model_or_no_place_is_left_out(tmp_path, caplog):
    dats = world_without(tmp_path, lambda id: id == 0x02000010 or id >> 16 == 0x01D9)
    assert names(AdminRealm(dats)) == ["Door", "Greeter"]
    assert not caplog.messages


def test_a_strange_world_is_bare_and_starts_on_the_nearest_open_ground(tmp_path):
    bench = Bench(world_without(tmp_path, lambda id: id >> 16 == TOWN))
    assert names(bench.realm) == []
    probe = bench.enter("alda")
    probe.report(probe.player.position)
    assert probe.player.position.landblock != TOWN
    assert bench.offences == []


def test_a_far_island_starts_inland_rather_than_on_its_nearest_beach(tmp_path):
    portal, cell = (reference_dats().files[role] for role in ("portal", "cell"))
    write_dat(tmp_path, "portal", [(entry.id, portal.contents(entry)) for entry in portal.entries()])
    moved = [(ITERATION_ID, cell.read(ITERATION_ID))]
    for landblock in blocks_around(TOWN, 4):
        id = (landblock - 0x1010) << 16 | 0xFFFF
        moved.append((id, encode(replace(reference_dats().landblock(landblock), id=id, has_info=False))))
    write_dat(tmp_path, "cell", moved)
    realm = AdminRealm(Dats(tmp_path))
    x, y, z = realm.spawn_plan.spawn.world
    for dx, dy in ((0, 30), (30, 0), (0, -30), (-30, 0)):
        assert realm.world.static_world.height_at(x + dx, y + dy) == pytest.approx(z, abs=10)
        at = Position.outdoors(x + dx, y + dy, z)
        assert realm.world.static_world.terrain(at.landblock).water_depth(at.x, at.y) == 0


def test_a_spawn_in_deep_sea_is_refused():
    with pytest.raises(DrudgeError, match="deep sea"):
        AdminRealm(reference_dats(), spawn=Position(0xA0B40001, 10.0, 10.0, 0.0))


@pytest.mark.parametrize(
    ("unwanted", "complaint"),
    [
        (lambda id: id == 0x02000001, "have no human"),
        (lambda id: id == 0x09000001, "have no human"),
        (lambda id: id & 0xFFFF == 0xFFFF and id >> 24 >= 0xA0, "Name a place with --spawn"),
    ],
)
def test_a_world_that_nobody_can_stand_in(tmp_path, unwanted, complaint):
    with pytest.raises(DrudgeError, match=complaint):
        AdminRealm(world_without(tmp_path, unwanted))


@pytest.mark.parametrize(
    ("given", "on_ground", "cell", "z"),
    [
        (Position(0xA9B40019, 84.0, 12.0, 0.0), True, 0xA9B40019, 94.005),
        (Position(0xA9B40019, 84.0, 12.0, 3.0), False, 0xA9B40019, 94.005),
        (Position(0xA9B40001, 84.0, 12.0, 99.0), False, 0xA9B40019, 99.0),
        (Position(0xA9B40023, 107.0, 58.0, 94.105), False, 0xA9B40101, 94.105),
        (Position(0x01D90102, 20.0, -44.0, -5.995), False, 0x01D90107, -5.995),
    ],
)
def test_a_given_spawn_is_put_in_its_cell_and_above_the_ground(given, on_ground, cell, z):
    spawn = AdminRealm(reference_dats(), spawn=given, spawn_on_ground=on_ground).spawn_plan.spawn
    assert (spawn.cell, spawn.z) == (cell, pytest.approx(z))
