"""A new character on the island, doing what the manual says that it can."""

import asyncio
import re

import pytest

import drudge
from common.dat.library import Dats
from common.position import Position
from practice_realm.content.weenies import WeenieType
from practice_realm.island import layout
from practice_realm.server.admin import AdminRealm
from practice_realm.server.contents.island import ISLAND_CONTENT
from tests.game import Game
from tests.reference import ROOT

pytestmark = pytest.mark.usefixtures("home")

BEFORE_THE_CAMP = Position(0xA9B30040, 180.0, 180.0, 92.2)  # out of the drudges' notice


@pytest.fixture(scope="module")
def dats(island_dats):
    return Dats(island_dats)


@pytest.fixture
def play(dats, caplog):
    def play(script, spawn=None):
        realm = AdminRealm(dats, seed=1)

        async def placed(bot):
            if spawn:
                realm.teleport("Alda", spawn)
                await asyncio.sleep(3)
            await script(bot)

        Game(dats=dats, realm=realm).play(placed)
        assert (realm.referee.log, caplog.messages) == ([], [])

    return play


def test_the_errands_of_the_village(play):
    async def script(bot):
        assert (bot.nearest(kind="npc").name, bot.skills["run"].current) == ("Greeter", 110)
        await bot.take("Brass Key")
        await bot.give(await bot.take("Bronze Token"), "Warden")
        await asyncio.sleep(5)
        await bot.wield("Ring of Strength")
        await bot.use("Brass Key", on="Chest")
        assert (bot.attributes["strength"].current, bot.level) == (70, 2)
        assert len(await bot.loot("Chest")) == 5
        async with bot.shop("Grocer") as shop:
            await shop.sell("Garnet")
            await shop.buy("Arrow", 100)
        assert (bot.pyreals, bot.count("Arrow")) == (500 + 250 + 112 - 125, 350)

    play(script)


@pytest.mark.parametrize(
    "gear", [["Practice Sword"], ["Practice Bow", "Arrow"], []], ids=["sword", "bow", "bolt"]
)
def test_a_new_character_beats_two_drudges_and_loots_them(play, gear):
    async def script(bot):
        for item in gear:
            await bot.wield(item)
        for _ in range(2):
            prey = bot.nearest(name="Drudge", kind="monster", where=lambda it: not it.dead)
            while not prey.dead:
                if bot.mana.current < 15:  # after a run of resists and fizzles
                    await bot.cast("Stamina to Mana Self")
                await (bot.attack(prey) if gear else bot.cast("Flame Bolt", prey, approach=True))
        await asyncio.sleep(2)
        for corpse in bot.find(kind="corpse"):
            await bot.loot(corpse, keep=lambda item: item.name == "Pyreal")
        assert bot.pyreals == 500 + 2 * 17

    play(script, BEFORE_THE_CAMP)


def test_the_bully_kills_a_new_character(play):
    async def script(bot):
        await bot.wield("Practice Sword")
        with pytest.raises(drudge.DiedError):
            await bot.attack("Drudge Bully")

    play(script, layout.BULLY_HOME)


def test_a_new_characters_mana_is_enough_for_every_buff_at_its_best(play):
    families = ["Strength", "Endurance", "Coordination", "Quickness", "Focus", "Willpower", "Armor"]

    async def script(bot):
        assert await bot.buff([f"{name} Self" for name in families]) == [
            f"{name} Self II" for name in families
        ]
        assert (bot.health.maximum, bot.mana.maximum) == (35, 50)

    play(script)


def test_the_manual_names_every_thing_and_every_spell(dats):
    quoted = set(re.findall(r"`(.+?)`", (ROOT / "docs" / "island.md").read_text(encoding="utf-8")))
    unlisted = (WeenieType.CORPSE, WeenieType.CRAFT_TOOL)
    things = {each.name for each in ISLAND_CONTENT.weenies.values() if each.weenie_type not in unlisted}
    assert things - quoted == {"Human"}
    spells = {
        re.sub(" II?$", "", dats.spell_table().spells[id].name) for id in ISLAND_CONTENT.starting_spells
    }
    assert [name for name in spells if not {name, re.sub(" (Self|Other)$", "", name)} & quoted] == []
