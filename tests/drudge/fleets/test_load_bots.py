"""What a fleet does with its bots: the built-in ones, spreading out, timing actions and labelling lines."""

import asyncio
import io
from contextlib import suppress
from itertools import combinations

import pytest

import drudge
from common.dat.library import Dats
from drudge.bots.labels import LabelledStream, label
from drudge.bots.spreading import spread_out
from drudge.fleets.bots import wander
from practice_realm.server.admin import AdminRealm
from tests.game import Game

pytestmark = pytest.mark.usefixtures("home")


def test_bots_spread_out_over_the_island(island_dats):
    async def script(*bots):
        start = bots[0].position
        await asyncio.gather(*(spread_out(bot, 60) for bot in bots))
        assert 30 < max(bot.distance_to(start) for bot in bots) <= 62
        assert min(one.distance_to(other.position) for one, other in combinations(bots, 2)) > 3

    dats = Dats(island_dats)
    Game([f"bot{n}" for n in range(1, 5)], dats=dats, realm=AdminRealm(dats, seed=1)).play(script)


def test_the_wanderer_goes_on_after_a_lost_connection():
    game = Game()

    async def script(bot):
        bot._session.timings = timings = []
        wandering = asyncio.create_task(wander.main(bot))
        await asyncio.sleep(5)
        game.restart_net()
        await bot.wait_for(drudge.Reconnected)
        timings.clear()
        await asyncio.sleep(20)
        assert not wandering.done()
        assert sum(each.name == "goto" and not each.failure for each in timings) >= 2

    game.play(script)


def test_actions_are_timed_with_their_failures():
    async def script(bot):
        bot._session.timings = timings = []
        await bot.move(2, turn=1)
        with pytest.raises(drudge.TimedOutError):
            await bot.move(5, turn=1, timeout=1)
        with suppress(TimeoutError):  # the bot's own choice, and so no failure
            await asyncio.wait_for(bot.move(5, turn=1), 1)
        with pytest.raises(drudge.ActionError):
            await bot.tell("Nobody", "hello")
        await bot.stop()
        return timings

    timings = Game().play(script)
    assert [(each.name, each.failure.partition(":")[0]) for each in timings] == [
        ("move", ""),
        ("move", "TimedOutError"),
        ("tell", "RefusedError"),
        ("stop", ""),
    ]
    assert [each.seconds for each in timings[:2]] == [pytest.approx(2, abs=0.1), pytest.approx(1, abs=0.01)]


def test_the_lines_of_two_bots_are_not_mixed():
    stream = LabelledStream(text := io.StringIO())

    async def bot(name):
        label.set(name)
        print("one", end=" ", file=stream, flush=True)
        await asyncio.sleep(0)
        print("two\nthree", end="", file=stream)
        stream.finish_line()

    async def main():
        await asyncio.gather(bot("Alda"), bot("Berit"))
        print("nobody's", file=stream)

    asyncio.run(main())
    assert text.getvalue() == "Alda: one two\nAlda: three\nBerit: one two\nBerit: three\nnobody's\n"
