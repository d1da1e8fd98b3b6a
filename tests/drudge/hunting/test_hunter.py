"""The hunter on the recorded world. The scenes also run on ACE."""

import asyncio

import pytest

import drudge
from drudge import MonsterRule
from drudge.bots.world import position_of
from tests.drudge.fighting.outfits import (
    FIELD,
    WILDS,
    archer,
    heard,
    in_hand,
    mage,
    skilled,
    swordsman,
    teleport,
)
from tests.game import Game
from tests.scenes import conjure, create, gameplay_game

BRAWN, MEND, EMBER_DART, SAP_BRAWN, BREATH_TO_SPARK = 7001, 7006, 7007, 7008, 7014


@pytest.fixture
def sell_all(tmp_path):
    (file := tmp_path / "all.utl").write_text("UTL\n1\n1\nEverything\n\n0;3\n", encoding="utf-8")
    return file


@pytest.fixture
def game(home, gameplay_dats):
    return gameplay_game(gameplay_dats)


async def beside(bot, weenie, heading):
    await bot.face(heading)
    return await create(bot, weenie)


def test_the_rules_say_what_to_attack_first_and_with_what(stage, capsys):
    @stage
    async def scene(bot):
        await teleport(bot, FIELD)
        await mage(bot, EMBER_DART, SAP_BRAWN, BRAWN)
        await swordsman(bot)
        await bot.wield(await conjure(bot, "shield"))
        first = await beside(bot, "prey", 90)
        await bot.goto(bot.position.offset(north=4))
        spared, last = await beside(bot, "nimble", 270), await beside(bot, "dummy", 0)
        lines = bot.events(drudge.Chat)
        rules = [
            MonsterRule("darting*", 0),
            MonsterRule("Mars? Grub", 2, spell="Ember Dart", debuffs="Sap Brawn"),
            "* Grub",
        ]
        before = bot.total_xp
        hunting = asyncio.create_task(drudge.hunt(bot, monsters=rules, minutes=0.5))
        assert (await bot.wait_for(drudge.Killed, timeout=30)).object == first
        assert (in_hand(bot), last.health) == ({"Hazel Wand"}, None)
        report = await hunting
        assert last.health < 1
        said = " ".join(line.text for line in await heard(lines))
        assert "Sap Brawn" in said
        assert spared.name not in said
        assert in_hand(bot) == {"Iron Sword", "Round Shield"}
        assert "Brawn I" in [each.name for each in bot.enchantments]
        assert (report.kills, report.deaths, report.experience) == (1, 0, bot.total_xp - before)
        assert report.loot >= bot.pyreals == 37
        assert capsys.readouterr().out == f"{bot.name}: {report}\n"
        await bot.command("smite all")  # or the next scene's hunter would go for what is left


def test_it_takes_spell_ids_a_function_for_loot_and_a_timeout(game):
    async def script(bot):
        await teleport(bot, FIELD)
        await mage(bot, BRAWN)
        await swordsman(bot)
        await create(bot, "prey")
        with pytest.raises(drudge.RefusedError, match=str(MEND)):
            await drudge.hunt(bot, buffs=[MEND])
        before, asked, began = set(bot.inventory), [], game.now

        async def keep(item):
            asked.append(item)
            return item.category == "money"

        with pytest.raises(drudge.TimedOutError, match="40 s: hunting"):
            await drudge.hunt(bot, buffs=[BRAWN, bot.spells[BRAWN]], loot=keep, timeout=40)
        assert game.now - began == pytest.approx(40, abs=0.5)
        assert "Brawn I" in [each.name for each in bot.enchantments]
        assert {item.category for item in asked} > {"money"}
        assert [item.category for item in set(bot.inventory) - before] == ["money"]

    game.play(script)


def test_a_route_may_follow_a_leader(home):
    route = drudge.Route(kind="follow")
    route.target_name = "Alda"

    async def script(leader, bot):
        hunting = asyncio.create_task(drudge.hunt(bot, route=route, buffs=[], minutes=0.3))
        await leader.goto(leader.position.offset(north=25))
        await hunting
        assert bot.distance_to(leader) < 3

    Game(["alda", "berit"], populated=False).play(script)


def test_the_report_gives_rates():
    assert str(drudge.HuntReport(5430, 300, 1_500_000, 45, 1)) == (
        "1:30:30, kills 300 (199/h), experience 1,500,000 (994,475/h), loot 45 (30/h), deaths 1"
    )


def test_it_leaves_other_players_their_fights_and_their_corpses(stage):
    @stage
    async def scene(other, bot):
        await swordsman(other)
        await swordsman(bot)
        corpse = await (await other.attack(await create(other, "prey"))).corpse()
        async with other.open(corpse):  # after which anybody may loot it
            pass
        fight = asyncio.create_task(other.attack(await create(other, "dummy"), power=1))
        await other.wait_for(drudge.Damage, timeout=20)
        start, blows = bot.position, bot.events(drudge.Damage)
        report = await drudge.hunt(bot, minutes=0.1, radius=30)
        assert not fight.done()
        fight.cancel()
        assert (report.loot, await heard(blows)) == (0, [])
        assert bot.position.distance_to(start) < 0.1


def test_when_full_it_sells_its_loot_and_nothing_else(stage, sell_all, capsys):
    @stage
    async def scene(bot):
        await teleport(bot, FIELD)
        await swordsman(bot)
        await bot.command("modifyattr Strength 200")
        await beside(bot, "vendor", 90)
        own = [await conjure(bot, weenie) for weenie in ("token", "axe")]
        await conjure(bot, "food")
        while bot.free_slots > 6:
            own.append(await conjure(bot, "trinket"))
        await beside(bot, "prey", 0)
        hunting = asyncio.create_task(drudge.hunt(bot, loot=sell_all, radius=20))
        sold = await bot.wait_for(drudge.ItemLost, timeout=60)
        await asyncio.sleep(5)
        hunting.cancel()
        assert sold.item.name == "Rat Tail" and sold.item not in own
        assert all(item.exists for item in own)
        assert (bot.count("Rat Tail"), bot.count("Apple")) == (1, 3)  # food like its own is a supply
        assert len(bot.carried("Coin")) == 1 and bot.pyreals > 37
        assert "Sold 1 item for" in capsys.readouterr().out


def test_it_buys_arrows_while_it_can_and_then_stops(stage, capsys):
    @stage
    async def scene(bot):
        await teleport(bot, FIELD)
        await archer(bot, 1)
        await conjure(bot, "coinstack", 7)
        await beside(bot, "vendor", 90)
        await beside(bot, "dummy", 0)
        with pytest.raises(drudge.LackingError, match="Lacking ammunition"):
            await drudge.hunt(bot, supplies={"arrow": 4}, minutes=2)
        assert "and bought 2 Arrow." in capsys.readouterr().out
        assert bot.count("Arrow") == 0


def test_a_named_spell_needs_its_components_but_its_own_choice_does_not(stage):
    @stage
    async def scene(bot):
        await skilled(bot)
        await conjure(bot, "wand")
        await bot.command(f"addspell {BRAWN}")
        with pytest.raises(drudge.LackingError, match="component for Brawn I"):
            await drudge.hunt(bot, buffs=["Brawn"], minutes=1)
        await create(bot, "prey")
        assert (await drudge.hunt(bot, kills=1, minutes=2)).kills == 1
        assert in_hand(bot) == set()
        with pytest.raises(drudge.RefusedError, match="no 'Brown I'"):
            await drudge.hunt(bot, buffs=["Brown I"])


def test_it_restores_by_item_or_spell_and_stops_without_what_was_named(stage):
    @stage
    async def scene(bot):
        await mage(bot, MEND, EMBER_DART, BREATH_TO_SPARK)
        await conjure(bot, "potion")
        await conjure(bot, "food", 20)
        await conjure(bot, "gem")
        quiet = {"radius": 0, "minutes": 0.2, "buffs": []}
        await bot.command("setvital health 2")
        await bot.command("setvital stamina 1")
        await drudge.hunt(bot, **quiet)
        assert (bot.count("Red Draught"), bot.count("Gem of Brawn")) == (0, 1)
        assert 0 < bot.count("Apple") < 20
        await bot.command("setvital health 2")
        await bot.command("setvital stamina 50")
        await bot.command("setvital mana 50")
        await drudge.hunt(
            bot, **quiet, spell="Ember Dart", restore_health="Mend", restore_mana="Breath to Spark"
        )
        assert bot.health.current >= 0.6 * bot.health.maximum
        assert bot.mana.current >= 0.3 * bot.mana.maximum
        await bot.command("setvital health 2")
        with pytest.raises(drudge.LackingError, match="'Red Draught' to restore health"):
            await drudge.hunt(bot, **quiet, restore_health=["Red Draught"])


def test_it_turns_no_stamina_into_mana_when_that_is_spent_too(game):
    async def script(bot):
        await mage(bot, EMBER_DART, BREATH_TO_SPARK)
        await bot.command("setvital stamina 2")
        await bot.command("setvital mana 30")
        await drudge.hunt(bot, spell="Ember Dart", restore_mana="Breath to Spark", minutes=0.1)
        assert bot.mana.current >= 30

    game.play(script)


def test_it_recovers_its_corpse_and_dresses_again(stage):
    @stage
    async def scene(bot):
        await swordsman(bot)
        await bot.wield(await conjure(bot, "armour"))
        await bot.command("grantxp 20000000")
        await teleport(bot, WILDS)
        had, losses = {(item.guid, item.wielded) for item in bot.inventory}, bot.events(drudge.ItemLost)
        hunting = asyncio.create_task(drudge.hunt(bot, radius=10, kills=1, loot=False, minutes=3))
        await asyncio.sleep(4)
        await bot.command(f"smite {bot.name}")
        await bot.wait_for(drudge.ItemGained, timeout=60)
        assert {"Iron Sword", "Scale Vest"} <= {loss.item.name for loss in await heard(losses, 5)}
        await create(bot, "prey")
        report = await hunting
        assert (report.kills, report.deaths, report.loot) == (1, 1, 0)
        assert {(item.guid, item.wielded) for item in bot.inventory} == had


def test_without_its_weapon_it_keeps_trying_to_get_at_its_corpse(game, monkeypatch):
    async def script(bot):
        await swordsman(bot)
        await bot.command("grantxp 20000000")
        await teleport(bot, WILDS)
        loot, obstacles = bot.loot, [drudge.StuckError("Something is in the way.")] * 2

        async def hindered(corpse):
            if obstacles:
                raise obstacles.pop()
            return await loot(corpse)

        monkeypatch.setattr(bot, "loot", hindered)
        hunting = asyncio.create_task(drudge.hunt(bot, radius=10, kills=1, minutes=3))
        await asyncio.sleep(3)
        await bot.command("smite Alda")
        game.realm.spawn("prey", position_of(bot.position.offset(east=4)))
        assert (await hunting).kills == 1
        assert (obstacles, in_hand(bot)) == ([], {"Iron Sword"})

    game.play(script)


def test_a_corpse_at_the_foot_of_a_ledge_is_reached_and_so_is_one_from_an_earlier_death(stage):
    @stage
    async def scene(bot):
        await swordsman(bot)
        await bot.command("grantxp 20000000")
        await teleport(bot, "0xA9B40013 [53.1 53.5 94.005] 1 0 0 0")  # the straight way ends on a platform
        had = {item.guid for item in bot.inventory}
        hunting = asyncio.create_task(drudge.hunt(bot, radius=0, weapon="Iron Sword", minutes=3))
        for pause in (3, 5):
            await asyncio.sleep(pause)
            await bot.command(f"smite {bot.name}")
            await bot.wait_for(drudge.Teleported, timeout=20)
            await bot.wait_alive()
        async with asyncio.timeout(60):
            while {item.guid for item in bot.inventory} != had:
                assert not hunting.done(), hunting.result()
                await asyncio.sleep(1)
        hunting.cancel()


def test_it_gives_up_after_five_deaths_without_a_kill(game):
    async def script(bot):
        hunting, deaths = asyncio.create_task(drudge.hunt(bot, radius=0)), 0
        while not (await asyncio.wait([hunting], timeout=3))[0]:
            await bot.command("smite Alda")
            deaths += 1
            await bot.wait_for(drudge.Teleported)
            await bot.wait_alive()
        assert deaths == 5
        with pytest.raises(drudge.DiedError, match="5 times"):
            await hunting

    game.play(script)


def test_it_goes_on_with_its_route_after_a_fight_and_stays_at_its_end(game):
    async def script(bot):
        await teleport(bot, FIELD)
        await swordsman(bot)
        start = bot.position
        route = drudge.Route([start]).add_chat("Off I go").add_point(start.offset(north=30))
        game.realm.spawn("prey", position_of(start.offset(east=4, north=15)))
        lines = bot.events(drudge.Chat)
        report = await drudge.hunt(bot, route=route, radius=6, allow_chat=True, minutes=0.5)
        assert report.kills == 1
        assert [line.text for line in await heard(lines) if line.kind == "speech"] == ["Off I go"]
        assert bot.position.distance_to(start.offset(north=30)) < 1.5

    game.play(script)


def test_it_takes_its_own_routes_to_the_vendor_and_back(game):
    async def script(bot):
        await teleport(bot, FIELD)
        await conjure(bot, "coinstack", 100)
        await create(bot, "vendor")
        lines, ways = bot.events(drudge.Chat), {"vendor_route": "To town", "return_route": "Back again"}
        routes = {name: drudge.Route([bot.position]).add_chat(line) for name, line in ways.items()}
        await drudge.hunt(bot, **routes, supplies={"Apple": 3}, radius=0, allow_chat=True, minutes=0.2)
        assert [line.text for line in await heard(lines) if line.kind == "speech"] == list(ways.values())
        assert bot.count("Apple") == 3

    game.play(script)


def test_a_lost_connection_in_the_shop_is_not_taken_for_an_empty_purse(game, capsys, monkeypatch):
    async def script(bot):
        await conjure(bot, "coinstack", 100)
        await create(bot, "vendor")
        merge = bot.merge

        async def merge_and_drop_out(item):
            monkeypatch.undo()
            await merge(item)
            game.restart_sim()
            await bot.wait_for(drudge.Disconnected)

        monkeypatch.setattr(bot, "merge", merge_and_drop_out)
        hunting = asyncio.create_task(drudge.hunt(bot, supplies={"Apple": 3}, minutes=0.4, radius=0))
        await bot.wait_for(drudge.Reconnected)
        await hunting
        assert bot.count("Apple") == 3

    game.play(script)
    assert "Still short" not in capsys.readouterr().out


def test_the_totals_outlast_a_lost_connection(game, capsys):
    async def script(bot):
        hunting = asyncio.create_task(drudge.hunt(bot, minutes=0.1, radius=0))
        await asyncio.sleep(3)
        await bot.command("grantxp 70")
        await asyncio.sleep(2.5)
        game.restart_sim()
        await bot.wait_for(drudge.Disconnected)
        hunting.cancel()
        await asyncio.wait([hunting])

    game.play(script)
    assert "experience 70 " in capsys.readouterr().out


def test_a_route_that_cannot_be_walked_ends_the_hunt(game):
    async def script(bot):
        with pytest.raises(drudge.TargetGoneError, match="waypoint 1"):
            await drudge.hunt(bot, route=drudge.Route().add_portal("Nowhere", bot.position))

    game.play(script)


def test_unasked_it_takes_its_best_weapon_and_spares_what_is_far_above_it(game, capsys):
    async def script(bot):
        await bot.appraise(bot.guid)
        await bot.command("modifyskill MissileWeapons 200")
        for weenie, count in (("sword", 1), ("bow", 1), ("wrong_ammo", 9), ("ammo", 30)):
            await conjure(bot, weenie, count)
        dread = await create(bot, "killer")  # which leaves those at the spawn alone
        await beside(bot, "prey", 180)
        report = await drudge.hunt(bot, radius=20, minutes=0.4, report_every=None)
        assert report.kills == 1
        assert in_hand(bot) == {"Short Bow", "Arrow"}
        assert await bot.select(dread) == 1

    game.play(script)
    assert capsys.readouterr().out == ""


def test_it_hunts_on_a_world_without_tables(home):
    async def script(bot):
        await bot.command("teleloc 0xAAB30014 [58 95 0]")
        await bot.wait_for(drudge.Teleported)
        assert (await drudge.hunt(bot, kills=1, minutes=2)).kills >= 1

    Game().play(script)


def test_categories(game):
    weenies = (
        "sword bow ammo wand shield armour cap ring food potion kit comp1 coinstack gem key pack trinket"
    )
    expected = """melee_weapon missile_weapon ammunition caster shield armor clothing jewelry food food
        healing_kit component money gem key container other"""

    async def script(bot):
        assert [(await conjure(bot, weenie)).category for weenie in weenies.split()] == expected.split()

    game.play(script)
