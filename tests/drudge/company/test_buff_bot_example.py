"""examples/buff_bot.py, on the realm and on ACE."""

import asyncio

from common.dat.library import Dats
from common.messages.chat import Tell
from practice_realm.server.admin import AdminRealm
from tests.drudge.company.players import ask, running, told, until
from tests.drudge.fighting.outfits import WILDS, mage, stock, teleport
from tests.game import Game

SETS = {"strong": ["Lend Brawn", "Lend Wit", "Lend Poise"], "wise": ["Lend Wit"]}


def spells_on(bot):
    return {each.name for each in bot.enchantments}


def test_a_fair_queue_a_limit_a_leaver_and_a_lack_of_components(stage, capsys):
    @stage
    async def scene(bot, first, second):
        await mage(bot, 7003, 7016, 7364)
        await stock(bot, (8, 26, 38))
        async with running("buff_bot", bot, SETS=SETS, LOW_MANA=0.1, QUIET_SECONDS=0.1):
            assert await ask(first, bot, "hello?") == "Tell me one of these: strong, wise."
            done = [told(player, bot, "I have cast") for player in (first, second)]
            assert "number 1" in await ask(first, bot, " Strong ")
            assert "number 2" in await ask(second, bot, "wise")
            await first.tell(bot.name, "wise")  # which does not get another place
            assert await done[0] == "I have cast 3 of 3 spells."
            assert (spells_on(first), spells_on(second)) == (set(SETS["strong"]), set())
            assert "number 2" in await ask(first, bot, "wise")
            assert await done[1] == "I have cast 1 of 1 spells."
            assert spells_on(second) == {"Lend Wit"}
            await told(first, bot, "I have cast 1 of 1")
            done = told(first, bot, "I have cast 1 of 1")
            await ask(first, bot, "wise")
            await done
            assert "You have had your 3 sets" in await ask(first, bot, "wise")

            home, done = second.position, told(second, bot, "I have cast")
            await ask(second, bot, "strong")
            await teleport(second, WILDS)
            assert "You have left" in await done
            assert "Come within" in await ask(second, bot, "strong")
            await teleport(second, home)
            await asyncio.sleep(2)

            await bot.drop("Dull Beetle")
            done = told(second, bot, "I have cast")
            await ask(second, bot, "wise")
            assert (await done).startswith("I have cast 0 of 1 spells. I have run out: ")
            assert "Dull Beetle" in await done

    assert "needs supplies" in capsys.readouterr().out


def test_as_it_is_on_the_island_through_an_hour_a_lost_connection_and_another_bot(island_dats, home):
    dats = Dats(island_dats)
    game = Game(["cadoc"], ["berit", "alda"], dats=dats, realm=AdminRealm(dats, seed=1, populated=False))

    async def serve(player, bot):
        done = told(player, bot, "I have cast", timeout=300)
        await ask(player, bot, "melee")
        return await done

    async def script(cadoc, berit, alda):
        async with running("buff_bot", alda, berit, HOUR=60, SETS_AN_HOUR=1):
            await alda.command("setvital mana 3")
            assert await serve(cadoc, alda) == "I have cast 5 of 5 spells."
            assert len(cadoc.enchantments) == 5
            assert "You have had" in await ask(cadoc, alda, "melee")

            since = game.now
            await alda.tell(berit.name, "hello")
            await asyncio.sleep(60)
            assert len(game.actions(Tell, since=since, account="berit")) == 1

            await ask(cadoc, alda, "melee")
            game.restart_sim()
            await until(lambda: not cadoc.in_world)
            await cadoc.wait_in_world()
            await asyncio.sleep(15)
            assert await serve(cadoc, berit) == "I have cast 5 of 5 spells."
            assert "queue" not in await ask(cadoc, alda, "what?")

    game.play(script, limit=1000)
