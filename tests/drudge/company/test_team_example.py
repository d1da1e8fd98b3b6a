"""The team of examples/team.toml."""

import asyncio

import pytest

import drudge
from common.dat.library import Dats
from drudge.fleets.config import load_fleet
from practice_realm.server.admin import AdminRealm
from tests.drudge.company.players import running, until
from tests.game import Game
from tests.reference import ROOT
from tests.scenes import conjure, create

pytestmark = pytest.mark.usefixtures("home")


def together(leader, *others):
    team = [leader, *others]
    return all(
        bot.fellowship
        and (bot.fellowship.leader.name, len(bot.fellowship.members)) == (leader.name, len(team))
        and not bot.dead
        and bot.position.distance_to(leader.position) < 15
        for bot in team
    )


def test_the_fleet_file():
    members = load_fleet(ROOT / "examples" / "team.toml", None, None, False, None, {}).members
    assert [(each.login.account, each.spec.bot) for each in members] == [
        (account, str(ROOT / "examples" / "team.py")) for account in ("alda", "berit", "cadoc")
    ]


def test_it_hunts_and_heals_on_the_island_and_outlasts_a_death_and_a_lost_connection(island_dats):
    dats = Dats(island_dats)
    game = Game(["alda"], ["cadoc", "berit"], dats=dats, realm=AdminRealm(dats, seed=1), report_interval=1.0)

    async def script(*bots):
        alda, cadoc, berit = bots
        async with running("team", *bots):
            blows = [bot.wait_for(drudge.Damage, lambda it: not it.taken, timeout=120) for bot in bots]
            await asyncio.gather(*blows)
            await until(lambda: min(bot.total_xp for bot in bots) >= 100, 60)
            assert together(alda, berit, cadoc)

            healed = berit.wait_for(drudge.Chat, lambda it: "Cadoc casts Heal Other" in it.text, timeout=60)
            await berit.command("setvital health 8")
            await healed

            await berit.command("smite Berit")
            await until(lambda: berit.position.distance_to(alda.position) > 50, 20)
            await until(lambda: together(alda, berit, cadoc), 90)

            back = alda.wait_for(drudge.Reconnected)
            game.restart_sim()
            await back
            await until(lambda: together(alda, berit, cadoc), 90)
            earned = berit.total_xp
            await until(lambda: berit.total_xp >= earned + 100, 120)

    game.play(script)
    assert game.realm.referee.log == []


def test_it_follows_assists_and_heals_with_a_kit(stage):
    @stage
    async def scene(first, second, third):
        for bot in (first, second, third):
            await conjure(bot, "sword")
            await conjure(bot, "kit")
            await bot.train("healing")
            await bot.appraise(bot.guid)
            await bot.command("modifyskill LightWeapons 200")
        leader, fighter, healer = sorted([first, second, third], key=lambda bot: bot.account)
        async with running("team", first, second, third, HUNTING_GROUND="", HEALING_KIT="Bandage"):
            await until(lambda: together(leader, fighter, healer), 30)
            start = leader.position
            await leader.goto(start.offset(north=20))
            await until(lambda: all(bot.position.distance_to(start) > 15 for bot in (fighter, healer)), 30)

            blows = [
                bot.wait_for(drudge.Damage, lambda it: not it.taken, timeout=60) for bot in (fighter, healer)
            ]
            prey = await create(leader, "dummy")  # which never strikes back
            assert [blow.name for blow in await asyncio.gather(*blows)] == [prey.name] * 2
            await until(lambda: prey.dead, 120)

            healed = fighter.wait_for(drudge.Chat, lambda it: "heals you" in it.text, timeout=60)
            await fighter.command("setvital health 5")
            assert healer.name in (await healed).text

            await fighter.command(f"smite {fighter.name}")
            await until(lambda: fighter.position.distance_to(leader.position) > 15, 30)
            await until(lambda: together(leader, fighter, healer), 60)
