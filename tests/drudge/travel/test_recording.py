import asyncio
import itertools
import math
import random
import tempfile
from pathlib import Path

import pytest

import drudge
from common.bus import topics
from common.bus.replica import WorldReplica
from common.dat.library import Dats
from common.geometry import dot, subtract
from common.messages import magic, position_reports
from common.position import Position
from common.routes.recorder import RouteRecorder
from common.routes.trail import Trail
from common.routes.waypoints import world_of
from drudge import Place, Route
from drudge.bots.world import place_of
from practice_realm.island import ensure_island, layout
from practice_realm.server.admin import AdminRealm
from tests.drudge.travel.recording import recording
from tests.game import Game
from tests.reference import ROOT
from tests.scenes import conjure, create, gameplay_game

START = Place(0xA9B40019, 84.0, 7.1, 94.005)


def kinds(route):
    """Without the points."""
    return [each.kind for each in route if each.kind != "point"]


def distance_from_legs(point, corners):
    def from_leg(start, end):
        way = subtract(end, start)
        along = min(max(dot(subtract(point, start), way) / (dot(way, way) or 1), 0), 1)
        return math.dist(point, [a + along * b for a, b in zip(start, way, strict=True)])

    return min(from_leg(*leg) for leg in itertools.pairwise(corners))


def trail_of(places):
    trail = Trail([])
    for tick, (x, y, z) in enumerate(places):
        trail.walk(tick, Position(0xA9B40019, x, y, z))
    return [subtract(world_of(each), (0xA9 * 192, 0xB4 * 192, 0)) for each in trail.waypoints]


async def press(game, seconds, *keys, **how):
    game.hold(*keys, **how)
    await asyncio.sleep(seconds)


@pytest.mark.parametrize("seed", range(5))
def test_few_points_keep_close_to_any_walk(seed):
    rng, walked, heading, turn = random.Random(seed), [(0.0, 0.0, 0.0)], 0.0, 0.0
    for _ in range(900):
        turn = rng.choice([0, 0, 0.05, -0.05]) if rng.random() < 0.04 else turn
        heading += turn + (rng.random() < 0.01) * rng.uniform(-math.pi, math.pi)
        walked.append(
            (walked[-1][0] + 0.25 * math.sin(heading), walked[-1][1] + 0.25 * math.cos(heading), 0.0)
        )
    corners = trail_of(walked)
    assert max(distance_from_legs(each, corners) for each in walked) < 0.45
    assert len(corners) < len(walked) / 15


def test_a_straight_walk_there_and_back_has_three_points():
    there = [(0, step / 4, 0.1 * (step % 2)) for step in range(160)]
    assert [y for _, y, _ in trail_of(there + there[::-1])] == pytest.approx([0, 39.75, 0], abs=0.01)


def test_what_a_person_does_with_the_keys_is_walked_back(home, gameplay_dats):
    game = gameplay_game(gameplay_dats)
    game.realm.spawn("vendor", Position(0xA9B40019, 88.0, 22.0, 94.005))

    async def person(bot):
        await press(game, 0.5, "forward", run=True)
        await press(game, 0.4, "forward", "jump", run=True)
        await press(game, 1.5, "forward", run=True)
        await press(game, 1.0)
        for keys in (["step_left"], ["back"], []):  # the last goes nowhere
            await press(game, 0.3, *keys, "jump")
            await press(game, 0.1, *keys)
            await press(game, 2.0)
        await bot.use("Trader Bram")
        await bot.use(bot.nearest(kind="npc", where=lambda npc: npc.name != "Trader Bram"))
        await bot.face("Dungeon Portal")
        game.hold("forward", run=True)
        while bot.in_world:
            await asyncio.sleep(0.05)
        game.hold()
        await bot.goto("0x01D90107 [19 -43.5 -5.995]")
        await bot.recall()
        await bot.move(1, sidestep=1)

    async def script(bot):
        async with recording(bot, home / "a.nav"):
            await person(bot)
        end, began, route = bot.position, game.now, Route.load(home / "a.nav")
        assert kinds(route) == ["jump", "jump", "jump", "vendor", "npc", "portal", "chat"]
        assert len(route) < 35
        await bot.run_route(route)
        assert bot.distance_to(end) < 1.1
        return began

    began = game.play(script)
    jumps = game.actions(position_reports.Jump)
    for recorded, repeated in zip(jumps[:3], jumps[4:], strict=True):
        assert repeated.extent == pytest.approx(recorded.extent, abs=0.002)
        assert repeated.position.distance_to(recorded.position) < 0.5
    for recorded, repeated in zip(jumps[:2], jumps[4:], strict=False):
        assert repeated.velocity == pytest.approx(recorded.velocity, abs=0.05)
    assert len(game.actions(magic.RecallToLifestone, since=began)) == 1
    assert game.realm.referee.log == []


def test_every_kind_of_waypoint_is_recorded_and_carried_out(stage, home):
    @stage
    async def scene(bot):
        await conjure(bot, "wand")
        for command in ("requirecomps off", "addspell 2645", "grantxp 100000"):
            await bot.command(command)
        vendor = await create(bot, "vendor")
        async with recording(bot, home / "a.nav"):
            await bot.use(vendor)
            await bot.use(bot.nearest(kind="npc", where=lambda npc: npc != vendor))
            await bot.face(180)
            await bot.jump(0.5, forward=1, run=True)
            await bot.use("Dungeon Portal")
            await bot.goto("0x01D90107 [19 -43.5 -5.995]")
            await bot.use("Surface Portal")
            await bot.move(1, sidestep=1)
            await bot.cast(2645, retries=50)
            await bot.recall()
        route = Route.load(home / "a.nav").add_pause(1).add_chat("Done")
        assert kinds(route) == [
            "vendor",
            "npc",
            "jump",
            "portal",
            "portal",
            "recall",
            "chat",
            "pause",
            "chat",
        ]
        await bot.command("heal")
        done = bot.wait_for(drudge.Chat, lambda line: line.text == "Done")
        async with recording(bot, home / "b.nav"):
            await bot.run_route(route, allow_chat=True)
        await done
        again = Route.load(home / "b.nav")
        assert kinds(again) == kinds(route)[:-2]
        assert [each.name for each in again if each.name] == [each.name for each in route if each.name]


def test_an_npc_that_teleports_is_recorded_as_a_portal_and_waited_for(stage, home):
    @stage
    async def scene(bot):
        ferryman = await create(bot, "ferryman")
        async with recording(bot, home / "a.nav"):
            arrival = bot.wait_for(drudge.Teleported, timeout=20)
            await bot.use(ferryman)
            await bot.move(0.7, sidestep=1)
            await arrival
            await bot.move(1, forward=1)
        end, route = bot.position, Route.load(home / "a.nav")
        assert [(each.kind, each.object_class) for each in route if each.name] == [("portal", 37)]
        await bot.goto(START, portals=True)
        await bot.run_route(route)
        assert bot.distance_to(end) < 1.1
        await bot.goto(START, portals=True)
        await bot.wait_for_object("Ferryman")


def test_a_jump_from_a_ledge_is_walked_back(home):
    island = Dats(ensure_island())
    game = Game(dats=island, realm=AdminRealm(island, seed=1, populated=False))

    async def script(bot):
        await bot.command(f"teleloc {place_of(layout.LOOKOUT_TOP)}")
        await bot.wait_for(drudge.Teleported)
        async with recording(bot, home / "a.nav"):
            await bot.goto(bot.position.offset(east=-3.6), within=0.3)  # onto the stairs, which have no rail
            await bot.face(0)
            await press(game, 0.5, "forward", "jump", run=True)  # it is held at the edge until it jumps
            await press(game, 2.0, "forward", run=True)
            await press(game, 2.0)
        end = bot.position
        assert end.z < layout.LOOKOUT_TOP.z - 2
        await bot.goto(place_of(layout.LOOKOUT_TOP))
        await bot.run_route(home / "a.nav", timeout=8)  # too little for the way round
        assert bot.distance_to(end) < 1.1

    game.play(script)


def test_a_recall_spell_is_recorded_and_any_other_teleport_is_called_a_gap(home):
    game = Game(populated=False)

    async def script(bot):
        async with recording(bot, home / "a.nav") as said:
            await bot.move(1, forward=1)
            await bot.cast(1635)
            await bot.command("teleloc 0x01D90102 [20 -44 0.005]")
            await bot.wait_for(drudge.Teleported)
        assert ["gap" in line for line in said] == [False, True, False]

    game.play(script)
    assert [(each.kind, each.spell) for each in Route.load(home / "a.nav")][1:] == [
        ("point", None),
        ("recall", 1635),
    ]


def test_a_recording_outlasts_the_sim_and_is_on_the_disk_all_along(home):
    game = Game(populated=False)

    async def script(bot):
        async with recording(bot, home / "a.nav"):
            await bot.goto(START.offset(north=10))
            await asyncio.sleep(1.5)
            assert len(Route.load(home / "a.nav")) == 2
            game.restart_sim()
            await asyncio.sleep(1)
            await bot.wait_in_world()
            await bot.goto(START.offset(10, 10))
        before = Route.load(home / "a.nav").waypoints
        assert (before[-1].ew, before[-1].ns) == pytest.approx((bot.position.ew, bot.position.ns), abs=1e-3)
        async with recording(bot, home / "a.nav", "append"):
            await bot.goto(START)
        after = Route.load(home / "a.nav").waypoints
        assert after[: len(before)] == before != after

    game.play(script)


def test_a_route_whose_file_cannot_be_written_is_saved_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (folder := tmp_path / "routes").mkdir()
    said = []
    recorder = RouteRecorder(folder / "a.nav", "refuse", None, WorldReplica(print), "alda", said.append)
    recorder.path.unlink()
    folder.rmdir()
    for now in (1.0, 2.0):
        step = topics.RouteStep("alda", "recall", layout.SPAWN, 5, 9, layout.SPAWN, "lifestone")
        recorder.receive(step, now)
    assert ["Cannot write" in line for line in said] == [False, True, False]
    with pytest.raises(drudge.DrudgeError, match="saved as") as error:
        recorder.finish()
    assert kinds(Route.load(Path(str(error.value).split("saved as ")[1][:-9]))) == ["chat", "chat"]


def test_the_sample_tours_the_island(home):
    island = Dats(ensure_island())
    game = Game(dats=island, realm=AdminRealm(island, seed=1), report_interval=1.0)
    route = Route.load(ROOT / "examples" / "island_tour.nav")
    assert set(kinds(route)) == {"npc", "vendor", "jump", "portal"}

    async def script(bot):
        await bot.run_route(route)
        assert bot.distance_to(START) < 2

    game.play(script)
    assert game.realm.referee.log == []
