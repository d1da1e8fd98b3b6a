import asyncio
import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

import drudge
from common.bus.topics import Received, ShopView
from common.coordinates import MAP_CENTRE, MAP_UNIT
from common.handlers import on
from common.messages import chat, magic, position_reports, use
from common.position import Position
from common.routes.nav import RouteType, parse_route, read_route
from practice_realm.server.rules.movement import MovementRule
from tests.game import Game
from tests.reference import PUBLIC, needs_public
from tests.scenes import gameplay_game

EVERY_KIND = """uTank2 NAV 1.2
4
5
0
33.6
42.0795833333333
2.08333134651184E-05
0
3
0
0
-1000
0
1500
4
0
0
0
0
/vt opt set enablenav true
6
1
2
3
0
Portal to Town Network
14
True
33.3
42.2
0.32
9
1
2
3
0
90.5
False
600.00004
"""


def test_every_field_is_read():
    point, pause, line, portal, jump = parse_route(EVERY_KIND).waypoints
    assert (point.ew, point.ns, point.height) == (33.6, 42.0795833333333, 2.08333134651184e-05)
    assert (pause.milliseconds, line.text) == (1500, "/vt opt set enablenav true")
    assert (portal.name, portal.object_class, portal.object_ns) == ("Portal to Town Network", 14, 42.2)
    assert (jump.heading, jump.walk, jump.milliseconds, jump.direction) == (90.5, False, 600, "left")
    follow = parse_route("uTank2 NAV 1.2\n3\nAlda\n-5\n")
    assert (follow.type, follow.target_name, follow.target_id) == (RouteType.FOLLOW, "Alda", -5)


@pytest.mark.parametrize(
    "saved",
    [
        EVERY_KIND.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + EVERY_KIND.encode(),
        EVERY_KIND.encode("utf-16"),
        EVERY_KIND.encode("utf-16-be"),
        EVERY_KIND.rstrip().encode(),
        (EVERY_KIND.replace("\n", " \t\n  ") + "\n\n").encode(),
        EVERY_KIND.replace(".", ",").encode(),
        EVERY_KIND.replace("uTank2 NAV", "UTANK2 nav")
        .replace("True", "TRUE")
        .replace("E-05", "e-5")
        .encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "a.nav").write_bytes(saved)
    assert read_route(tmp_path / "a.nav") == parse_route(EVERY_KIND)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("uTank2 NAV 1.2", "hello", "line 1: a VirindiTank route begins"),
        ("1.2\n4", "1.2\n7", "line 2: there is no route type 7"),
        ("4\n5\n", "4\n99999999\n", "line 3: a route has 0 to 100,000"),
        ("4\n5\n", "4\n6\n", "line 39: the file ends"),
        ("4\n5\n", "4\n4\n", "line 32: the route is complete"),
        ("33.6", "NaN", "line 5: a waypoint's east-west should be a number"),
        ("\n9\n", "\n12\n", "line 32: there is no waypoint type 12"),
    ],
)
def test_a_fault_names_the_file_and_line(old, new, complaint):
    with pytest.raises(drudge.DrudgeError, match=f"^a.nav, {complaint}"):
        parse_route(EVERY_KIND.replace(old, new), "a.nav")


@given(st.integers(0, 38), st.text("0123456789.,-eE \nTrue", max_size=8))
def test_any_damage_gives_a_route_or_a_line_number(line, text):
    lines = EVERY_KIND.split("\n")
    lines[line] = text
    try:
        assert len(parse_route("\n".join(lines)).waypoints) <= 5
    except drudge.DrudgeError as error:
        assert ", line " in str(error)


@needs_public
def test_real_routes_load_whole():
    files = sorted((PUBLIC / "nav").glob("*.nav"))
    assert files
    for file in files:
        assert len(read_route(file).waypoints) == int(file.read_text().split("\n")[2])


def at(x, y, z=94.0, cell=0xA9B40001):
    east, north, _ = Position(cell, x, y, z).world
    return east / MAP_UNIT - MAP_CENTRE, north / MAP_UNIT - MAP_CENTRE, z / MAP_UNIT


def write(folder, kind, *waypoints):
    rows = [value for number, place, *more in waypoints for value in (number, *place, 0, *more)]
    (folder / "a.nav").write_text("\n".join(map(str, ["uTank2 NAV 1.2", int(kind), len(waypoints), *rows])))
    return folder / "a.nav"


CORNERS = [(84, 15), (92, 15), (92, 23)]


@pytest.mark.parametrize(
    ("kind", "order"),
    [(RouteType.ONCE, "012"), (RouteType.CIRCULAR, "0120120"), (RouteType.LINEAR, "012101210")],
)
def test_the_points_are_visited_in_order(home, kind, order):
    file, visited = write(home, kind, *((0, at(*corner)) for corner in CORNERS)), []

    async def script(bot):
        walk = asyncio.create_task(bot.run_route(file, laps=2))
        while not walk.done():
            await asyncio.sleep(0.03)
            near = [
                n
                for n, corner in enumerate(CORNERS)
                if bot.position.distance_to(drudge.Place(0xA9B40001, *corner, 94)) < 1.1
            ]
            visited.extend(n for n in near if visited[-1:] != near)
        await walk

    Game().play(script)
    assert "".join(map(str, visited)) == order


@pytest.mark.parametrize("allow_chat", [False, True])
def test_a_route_with_everything_in_it(home, caplog, allow_chat):
    nowhere, game = (0, 0, -1000), Game()
    plan = game.realm.spawn_plan
    greeter, portal = plan.greeters[0], plan.portals[0].position
    file = write(
        home,
        RouteType.ONCE,
        (4, nowhere, "/ub face 90"),
        (4, nowhere, "hello"),
        (3, nowhere, 2000),
        (9, at(84, 7), 0, "False", "300.00003"),
        (7, nowhere, "Greeter", 37, "True", *at(*greeter.origin)),
        (6, nowhere, "Dungeon Portal", 14, "True", *at(*portal.origin)),
        (0, at(20, -35, 0, 0x01D90102)),
        (8, at(19, -43.5, -6, 0x01D90102)),
        (3, nowhere, 500),
        (2, nowhere, 1635),
    )

    async def script(bot):
        walk, cells = asyncio.create_task(bot.run_route(file, allow_chat=allow_chat)), []
        await asyncio.sleep(0.01)
        assert len(caplog.messages) == (1 if allow_chat else 2)
        while not walk.done():
            cells.append(bot.position.cell)
            await asyncio.sleep(0.1)
        await walk
        assert 0x01D90107 in cells
        assert not bot.position.indoors

    game.play(script)
    assert game.actions(chat.Talk) == [chat.Talk("hello")] * allow_chat
    assert [jump.extent for jump in game.actions(position_reports.Jump)] == [pytest.approx(0.3)]
    assert len(game.actions(use.Use)) == 2
    assert game.realm.referee.log == []


@pytest.mark.parametrize("way_in", ["a stale id", "running into it"])
def test_older_routes_get_through_their_portal(home, way_in):
    game = Game()
    x, y, _ = game.realm.spawn_plan.portals[0].position.origin
    through = (1, at(x + 4, y), 2137530392) if way_in == "a stale id" else (0, at(x, y))
    file = write(home, RouteType.ONCE, (0, at(x + 4, y)), through, (0, at(20, -37, 0, 0x01D90102)))

    async def script(bot):
        await bot.run_route(file)
        assert bot.distance_to("0x01D90102 [20 -37 0]") < 1.1

    game.play(script)


def test_a_follow_route_follows(home):
    (home / "a.nav").write_text("uTank2 NAV 1.2\n3\nAlda\n12345\n")

    async def script(leader, follower):
        following = asyncio.create_task(follower.run_route(home / "a.nav"))
        await leader.goto(leader.position.offset(north=20))
        await asyncio.sleep(4)
        assert follower.position.distance_to(leader.position) < 2.6
        following.cancel()

    Game(["alda"], ["berit"]).play(script)


def test_points_on_a_straight_stretch_are_run_through(home):
    file = write(home, RouteType.ONCE, *((0, at(84 + 0.1 * (y % 2), y)) for y in range(8, 30, 3)))
    game = Game()

    async def script(bot):
        await bot.run_route(file)
        assert bot.position.y == pytest.approx(29, abs=1)

    game.play(script)
    assert sum(sent.state.forward is not None for sent in game.actions(position_reports.MoveToState)) <= 2


def test_a_follow_route_does_not_end_as_if_done_when_the_follower_is_teleported(home):
    (home / "a.nav").write_text("uTank2 NAV 1.2\n3\nAlda\n12345\n")
    game = Game(["alda"], ["berit"], populated=False)

    async def script(leader, follower):
        following = asyncio.create_task(follower.run_route(home / "a.nav"))
        await asyncio.sleep(3)
        game.realm.teleport("Berit", Position(0xA9B4001A, 84, 30, 94.005))
        await asyncio.sleep(15)
        assert not following.done()
        assert follower.position.distance_to(leader.position) < 2.6
        following.cancel()

    game.play(script)


def test_a_recall_waits_for_as_long_as_the_server_holds_the_character(home, monkeypatch):
    game, reveal = Game(populated=False), MovementRule._leave_portal_space

    @on(position_reports.LoginComplete)
    def reveal_late(rule, action):
        rule.scheduler.after(40, lambda: reveal(rule, action))

    monkeypatch.setattr(MovementRule, "_leave_portal_space", reveal_late)
    game.play(lambda bot: bot.run_route(write(home, RouteType.ONCE, (2, at(0, 0), 1635))))


def test_a_recall_is_cast_again_after_a_lost_connection(home):
    game = Game(populated=False)

    async def script(bot):
        walk = asyncio.create_task(bot.run_route(write(home, RouteType.ONCE, (2, at(0, 0), 1635))))
        await asyncio.sleep(2)
        game.restart_net()
        await walk
        assert len(game.actions(magic.CastTargetedSpell)) == 2

    game.play(script)


@pytest.mark.parametrize("trouble", ["lag", "lost connection"])
def test_a_route_goes_on_after_trouble_while_it_looks_for_an_object(home, trouble):
    game, held = Game(), []
    down, back = (portal.position for portal in game.realm.spawn_plan.portals[:2])
    way_in = (6, at(0, 0), "Dungeon Portal", 14, "True", *at(*down.origin))
    way_out = (6, at(0, 0), "Surface Portal", 14, "True", *at(*back.origin, back.cell))

    async def script(bot):
        walk = asyncio.create_task(bot.run_route(write(home, RouteType.ONCE, way_in, way_out)))
        await bot.wait_for(drudge.Teleported)
        game.filter = lambda message: held.append(message) if isinstance(message, Received) else message
        while not held or bot.position.distance_to(drudge.Place(back.cell, *back.origin)) > 10.5:
            await asyncio.sleep(0.1)
        await asyncio.sleep(5 if trouble == "lag" else 1.5)
        game.filter = lambda message: message
        if trouble == "lag":
            for message in held:
                game.from_net(message)
        else:
            game.restart_net()
        await walk
        assert not bot.position.indoors

    game.play(script)


def test_a_stranger_cannot_disable_a_routes_command(home):
    game = Game(["alda"], ["berit"], populated=False)

    async def script(bot, stranger):
        await stranger.tell("Alda", "@acehelp")
        await asyncio.sleep(1)
        await bot.run_route(write(home, RouteType.ONCE, (4, at(0, 0), "@acehelp")), allow_chat=True)
        assert game.actions(chat.Talk) == [chat.Talk("@acehelp")]

    game.play(script)


def test_a_vendor_waypoint_opens_the_shop(home, gameplay_dats):
    game = gameplay_game(gameplay_dats)
    vendor = game.realm.spawn("vendor", Position(0xA9B40019, 84.0, 22.0, 94.005))

    async def script(bot):
        await bot.run_route(write(home, RouteType.ONCE, (5, at(84, 20), 7, "Trader Bram")))
        assert bot._state(ShopView).vendor == vendor.guid
        with pytest.raises(drudge.TargetGoneError, match="waypoint 1: There is no vendor Warden Ilse"):
            await bot.run_route(write(home, RouteType.ONCE, (5, at(84, 20), 7, "Warden Ilse")))

    game.play(script)
