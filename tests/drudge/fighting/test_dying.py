"""Whatever a bot is doing when its character dies ends with DiedError."""

import asyncio

import pytest

import drudge
from tests.drudge.fighting.outfits import FIELD, failure, mage, teleport
from tests.scenes import create, gameplay_game

ACTIONS = {
    "move": lambda bot: bot.move(30, turn=1),
    "jump": lambda bot: bot.jump(1.0),
    "goto": lambda bot: bot.goto(bot.position.offset(north=60)),
    "follow": lambda bot: bot.follow("Placid Grub"),
    "use": lambda bot: bot.use("Door"),
    "loot": lambda bot: bot.loot(bot.nearest(kind="container")),
    "take": lambda bot: bot.take("Iron Sword"),
    "attack": lambda bot: bot.attack("Placid Grub"),
    "cast": lambda bot: bot.cast("Grit"),
    "buff": lambda bot: bot.buff(["Grit", "Brawn"]),
    "recall": lambda bot: bot.recall("marketplace"),
    "route": lambda bot: bot.run_route("pause.nav"),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_an_action_under_way(home, gameplay_dats, tmp_path, monkeypatch, name):
    (tmp_path / "pause.nav").write_text("uTank2 NAV 1.2\n4\n1\n3\n0\n0\n0\n0\n60000\n")
    monkeypatch.chdir(tmp_path)
    game = gameplay_game(gameplay_dats)

    async def script(bot):
        await mage(bot, 7001, 7004)
        await create(bot, "sword")
        await bot.face(90)
        await create(bot, "chest")
        await teleport(bot, FIELD)
        await create(bot, "dummy")
        action = asyncio.create_task(ACTIONS[name](bot))
        await asyncio.sleep(0.5)
        game.realm.player("Alda").hurt(1000)
        await failure(drudge.DiedError, asyncio.wait_for(action, 1))
        await bot.wait_alive()
        await bot.goto(bot.position.offset(north=3))

    game.play(script)
