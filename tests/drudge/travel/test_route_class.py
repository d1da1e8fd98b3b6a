import asyncio
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import drudge
from common.messages import chat, magic, position_reports, use
from drudge import Place, Route
from tests.game import Game
from tests.reference import PUBLIC, needs_public

HERE = Place(0xA9B40019, 84.0, 7.1, 94.005)
CELLAR = Place(0x01D90102, 20.0, -44.0, 0.005)


def of_every_kind():
    route = Route([HERE, "42.1N, 33.6E"], "circular").add_pause(1.5).add_chat("Grüße")
    route.add_portal("Gate", CELLAR).add_npc("Ilse", HERE).add_vendor("Bram", HERE)
    return route.add_recall(1635).add_recall("marketplace").add_jump(-90, 0.6, direction="left", run=False)


@needs_public
def test_every_public_route_is_saved_as_it_came(tmp_path):
    files = sorted((PUBLIC / "nav").glob("*.nav"))
    assert files
    for file in files:
        Route.load(file).save(tmp_path / "a.nav")
        assert (tmp_path / "a.nav").read_bytes() == b"\r\n".join([*file.read_bytes().splitlines(), b""])


def test_a_built_route_is_written_as_the_format_has_it(tmp_path):
    route = of_every_kind()
    route.save(tmp_path / "a.nav")
    text = (tmp_path / "a.nav").read_bytes().decode().replace("\r\n", "|")
    assert text.startswith("uTank2 NAV 1.2|1|10|0|33.6|42.0795833333333|0.3916875|0|0|33.6|42.1|0|0|3|")
    assert "|Gate|14|True|-101.066666666667|71.4666666666667|2.08333333333333E-05|" in text
    assert text.endswith("|0|1635|4|33.6|42.1|0|0|/marketplace|9|33.6|42.1|0|0|270|True|600.00004|")
    assert Route.load(tmp_path / "a.nav") == route
    assert (
        " ".join(each.kind for each in route) == "point point pause chat portal npc vendor recall chat jump"
    )


@settings(max_examples=50)
@given(st.floats(-1e6, 1e6), st.floats(0, 1), st.sampled_from(["forward", "left", "right"]))
def test_any_number_survives_a_save(tmp_path_factory, number, power, direction):
    route, file = Route([HERE]).add_jump(number, power, direction=direction), tmp_path_factory.getbasetemp()
    route.waypoints[0] = replace(route.waypoints[0], ew=number, height=power)
    route.save(file / "number.nav")
    assert Route.load(file / "number.nav") == route


def test_a_follow_route_survives_a_save(tmp_path):
    (tmp_path / "a.nav").write_bytes(saved := b"uTank2 NAV 1.2\r\n3\r\nAlda\r\n-5\r\n")
    route = Route.load(tmp_path / "a.nav")
    route.save(tmp_path / "b.nav")
    assert (route.kind, route.target_name, (tmp_path / "b.nav").read_bytes()) == ("follow", "Alda", saved)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"text": "a\n0"}, "line break"), ({"text": None}, "lacks a value"), ({"ew": math.nan}, "cannot hold")],
)
def test_what_the_format_cannot_hold_leaves_the_file_as_it_was(tmp_path, change, complaint):
    route = of_every_kind()
    route.save(tmp_path / "a.nav")
    route.waypoints[3] = replace(route.waypoints[3], **change)
    with pytest.raises(drudge.DrudgeError, match=f"Waypoint 4 .*{complaint}"):
        route.save(tmp_path / "a.nav")
    assert Route.load(tmp_path / "a.nav") == of_every_kind()


def test_mistakes_are_named(tmp_path):
    for mistake, error, complaint in [
        (lambda: Route("a.nav"), TypeError, "Route.load"),
        (lambda: Route([(1, 2)]), TypeError, "must be a Place"),
        (lambda: Route(kind="loop"), ValueError, "'circular'"),
        (lambda: Route().add_portal("Gate"), TypeError, "Give its place"),
        (lambda: Route().add_chat("a\nb"), ValueError, "one line"),
        (lambda: Route().add_jump(0, 2), ValueError, "power"),
        (lambda: Route().save(tmp_path / "no" / "a.nav"), drudge.DrudgeError, "Check the path"),
    ]:
        with pytest.raises(error, match=complaint):
            mistake()


def test_a_built_route_is_carried_out(home):
    game = Game()

    async def script(bot):
        greeter, portal = await bot.wait_for_object("Greeter"), await bot.wait_for_object(kind="portal")
        route = Route([HERE.offset(north=5)]).add_jump(90, 0.4).add_pause(3).add_chat("hello")
        route.add_npc(greeter).add_portal(portal).add_recall("lifestone")
        arrivals, answer = bot.events(drudge.Teleported), bot.wait_for(drudge.Tell)
        await bot.run_route(route, allow_chat=True)
        assert (await answer).sender == "Greeter"
        assert [(await anext(arrivals)).position.indoors for _ in range(2)] == [True, False]

    game.play(script)
    kinds = (position_reports.Jump, chat.Talk, use.Use, magic.RecallToLifestone)
    sent = [(at, action) for at, _, action in game.sent if isinstance(action, kinds)]
    assert [type(action) for _, action in sent] == [*kinds[:3], *kinds[2:]]
    assert sent[1][0] - sent[0][0] > 3
    assert game.realm.referee.log == []


def test_without_leave_to_chat_a_route_recalls_but_sends_no_text(home, caplog):
    game, route = Game(), Route()
    for line in ("/ls @die", "/ls;hello", "@ls", "ls", "/LS"):
        route.add_chat(line)
    game.play(lambda bot: bot.run_route(route))
    assert len(caplog.messages) == 4
    assert game.actions(chat.Talk, magic.RecallToLifestone) == [magic.RecallToLifestone()]


def test_a_route_is_resumed_where_it_was_cancelled_and_in_the_same_direction(home):
    points = [HERE.offset(north=north) for north in (0, 10, 20)]
    route = Route(points, "linear")

    async def script(bot):
        walk = asyncio.create_task(bot.run_route(route, laps=1))
        for north in (19, 14):
            while abs(bot.position.y - HERE.y - north) > 0.5:
                await asyncio.sleep(0.03)
        walk.cancel()
        await bot.goto(HERE.offset(east=5, north=14))
        walk, furthest = asyncio.create_task(bot.run_route(route, resume=True)), 0
        while not walk.done():
            furthest = max(furthest, bot.position.y - HERE.y)
            await asyncio.sleep(0.03)
        await walk
        assert furthest < 16
        assert bot.distance_to(HERE) < 1.1

    Game(populated=False).play(script)


def test_a_failure_in_a_run_of_points_names_the_point(home):
    route = Route([HERE.offset(north=5), HERE.offset(2, 9), HERE.offset(north=14), HERE])

    async def script(bot):
        walk = asyncio.create_task(bot.run_route(route))
        while bot.position.y < HERE.y + 10.5:
            await asyncio.sleep(0.03)
        await bot.stop()
        with pytest.raises(drudge.OverriddenError, match=r"^The route, waypoint 3: "):
            await walk

    Game(populated=False).play(script)


def test_a_death_during_a_pause_ends_the_route(home):
    async def script(bot):
        walk = asyncio.create_task(bot.run_route(Route().add_pause(60).add_point(HERE.offset(north=5))))
        await asyncio.sleep(1)
        await bot.command("smite Alda")
        with pytest.raises(drudge.DiedError, match="waypoint 1"):
            await walk

    Game(populated=False).play(script)
