"""Bots that loot by a profile, on the realm and on ACE itself alike."""

import asyncio

import pytest

import drudge
from common.messages.objects import CreateObject, Model, Physics, Weenie
from drudge.bots.world import position_of
from tests.drudge.loot.profiles import rule, utl
from tests.game import Game
from tests.scenes import conjure, create, stage  # noqa: F401

APPRAISAL = (0x00C9).to_bytes(4, "little")
DAMAGE, RUN = 218103842, 24


@pytest.fixture
def profile_of(tmp_path):
    def load(*rules):
        (tmp_path / "my.utl").write_text(utl(*rules), encoding="utf-8")
        return drudge.LootProfile.load(tmp_path / "my.utl")

    return load


def test_a_profile_chooses_the_loot_and_appraises_only_what_it_must(stage, profile_of):  # noqa: F811
    profile = profile_of(
        rule("off", 1, (9999, "true")),
        rule("pebbles", 10, (1, "^Pebble$", 1), limit=15),
        rule("good axes", 1, (7, 1), (3, 10, DAMAGE)),
        rule("other weapons", 3, (7, 1)),
        rule("wit", 2, (7, 4), (0, "Lend Wit")),
        rule("money, while there is room", 1, (7, 7), (1001, 50), (1003, 1), (1000, 1, RUN)),
    )

    @stage
    async def scene(bot):
        coffer, appraised = await create(bot, "stocked"), []

        async def note_appraisals(messages):
            async for message in messages:
                if message.opcode == 0xF7B0 and message.data[12:16] == APPRAISAL:
                    appraised.append(int.from_bytes(message.data[16:20], "little"))

        noting = asyncio.create_task(note_appraisals(bot.events(drudge.RawMessage)))
        taken = {item.name: item for item in await bot.loot(coffer, keep=profile)}
        noting.cancel()
        assert sorted(appraised) == sorted([taken["Hand Axe"].guid, taken["Ring of Wit"].guid])
        verdicts = {name: await bot.judge(item, profile) for name, item in taken.items()}
        assert verdicts == {"Hand Axe": "sell", "Coin": "keep", "Pebble": "keep", "Ring of Wit": "salvage"}
        assert await bot.judge(await conjure(bot, "sword"), profile) == "keep"
        assert await bot.judge(await conjure(bot, "stone"), profile) == "leave"


def test_colours_come_from_the_dat_files(home, profile_of):
    game, red = Game(), (158, 27, 20, 1, 0.01)
    dyes = Model(
        0x04000100, ((0x04000100, 2, 1), (0x04000102, 2, 1), (0x04000102, 200, 1), (0x04000999, 0, 1))
    )

    async def script(bot):
        coat = CreateObject(
            0x80001234, dyes, Physics(0x414, position=position_of(bot.position)), Weenie("Coat")
        )
        game.realm.player(bot.name).connection.send(coat)
        await bot.wait_for_object("Coat")
        verdicts = [await bot.judge("Coat", profile_of(rule("", 1, (16, *red, slot)))) for slot in range(4)]
        assert verdicts == ["leave", "keep", "leave", "leave"]

    game.play(script)


def test_a_file_name_is_no_profile(home):
    async def script(bot):
        with pytest.raises(TypeError, match="LootProfile"):
            await bot.loot("Chest", keep="my.utl")

    Game().play(script)


def test_what_a_hopeless_pattern_might_have_kept_is_not_sold(home, profile_of):
    hopeless, sell_all = rule("", 1, (1, "(?R)", 1)), rule("", 3)

    async def script(bot):
        item = await bot.wait_for_object("Greeter")
        assert await bot.judge(item, profile_of(hopeless, sell_all)) == "keep"
        assert await bot.judge(item, profile_of(sell_all, hopeless)) == "sell"

    Game().play(script)
