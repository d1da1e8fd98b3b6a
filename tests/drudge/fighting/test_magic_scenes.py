"""What a bot must be able to do with spells, on the realm and on ACE itself alike."""

import asyncio

import drudge
from drudge import CastResult, DiedError, FizzledError, LackingError, OutOfRangeError, RefusedError
from tests.drudge.fighting.outfits import (
    FIELD,
    SECOND_LEVEL,
    failure,
    heard,
    in_hand,
    mage,
    stock,
    teleport,
)
from tests.scenes import conjure, create

BRAWN_I, BRAWN_II, LEND_BRAWN, GRIT, BRIEF_DASH, MEND, DART, SAP, BRAWN_VIII, LAVISH_MEND = range(7001, 7011)
WHET, TEMPER, NIGHT_WIT, WITHER = 7012, 7013, 7015, 7020
STONE_RECALL, STONE_TIE, LAST_GATE_RECALL = 1635, 2644, 2645


def enchantments(bot):
    return sorted(each.name for each in bot.enchantments)


def test_a_cast_takes_up_a_caster_and_the_next_attack_the_weapon(stage):
    @stage
    async def scene(bot):
        await mage(bot, MEND, WITHER)
        for weenie in ("sword", "shield"):
            await bot.wield(await conjure(bot, weenie))
        await bot.command("setvital health 3")
        assert await bot.cast("mend") == CastResult("Mend", "landed")
        assert (bot.health.current > 15, bot.mode, in_hand(bot)) == (True, "magic", {"Hazel Wand"})
        grub, blows = await create(bot, "prey"), bot.events(drudge.Damage)
        assert await bot.cast(bot.spells["Wither"], grub)
        (blow,) = await heard(blows)
        assert (blow.spell, blow.victim, grub.health < 1) == ("Wither", grub, True)
        assert (await bot.attack(grub)).mine
        assert in_hand(bot) == {"Iron Sword", "Round Shield"}


def test_a_mage_kills_with_bolts_and_tells_a_resist(stage):
    @stage
    async def scene(bot):
        await mage(bot, DART, SAP)
        warded = await create(bot, "nimble")
        for spell in (DART, SAP):
            result = await bot.cast(spell, warded)
            assert (bool(result), result.resisted) == (False, True)
        await teleport(bot, FIELD)
        grub, killed = await create(bot, "prey"), bot.wait_for(drudge.Killed, timeout=60)
        await teleport(bot, "0xA9B4001C [84 90 94.005]")
        assert "reaches 50 m" in await failure(OutOfRangeError, bot.cast(DART, grub))
        while not grub.dead:  # each bolt lands well after the server has ended the cast
            assert await bot.cast("Ember Dart", grub, approach=True)
        assert (await (await killed).corpse()).name == "Corpse of Marsh Grub"
        await failure(drudge.TargetGoneError, bot.cast(DART, grub))


def test_a_spell_finds_a_bot_and_a_creature_beyond_its_namesakes_corpse(stage):
    @stage
    async def scene(bot, other):
        await mage(bot, LEND_BRAWN, DART)
        assert len(await bot.buff([LEND_BRAWN], other)) == 1
        assert await bot.select(other) == 1.0
        await teleport(bot, FIELD)
        await create(bot, "prey")
        await bot.command("smite all")
        corpse = await bot.wait_for_object(kind="corpse")
        await bot.goto(corpse.position.offset(north=1.5), within=0.5)
        grub = await create(bot, "prey")
        assert corpse.distance < grub.distance
        await bot.cast(DART, "Grub")
        assert grub.health is not None


def test_a_cast_that_cannot_work_says_why(stage):
    @stage
    async def scene(bot, other):
        await bot.command(f"addspell {MEND}")
        assert "caster" in await failure(LackingError, bot.cast(MEND))
        await mage(bot, BRAWN_I, LEND_BRAWN, DART, SAP, BRAWN_VIII, LAVISH_MEND, NIGHT_WIT)
        assert "mana for Lavish Mend" in await failure(LackingError, bot.cast(LAVISH_MEND))
        assert "Night Wit: Night Cress." in await failure(LackingError, bot.cast(NIGHT_WIT))
        assert "not in the spell book" in await failure(RefusedError, bot.cast("Grit"))
        assert "Brawn I" in await failure(RefusedError, bot.cast("Brwan"))
        assert "only on oneself" in await failure(RefusedError, bot.cast(BRAWN_I, other.name))
        assert "at oneself" in await failure(RefusedError, bot.cast(DART, bot.name))
        assert "needs a target" in await failure(RefusedError, bot.cast(DART, bot.nearest("No One")))
        assert "needs a target" in await failure(RefusedError, bot.cast(SAP))
        assert "player killer" in await failure(RefusedError, bot.cast(SAP, other.name))
        words = await failure(RefusedError, bot.cast(LEND_BRAWN, await create(bot, "dummy")))
        assert "cannot be cast" in words and words.count("Lend Brawn") == 1
        await stock(bot, (3, *SECOND_LEVEL))
        lines = bot.events(drudge.Chat)
        await failure(FizzledError, bot.cast(BRAWN_VIII, retries=2))
        assert sum(line.code == 0x402 for line in await heard(lines)) == 3
        assert enchantments(bot) == []


def test_buffing_casts_the_best_level_that_is_due(stage):
    @stage
    async def scene(bot):
        await mage(bot, BRAWN_I, BRAWN_II, BRAWN_VIII, LEND_BRAWN, GRIT, MEND)
        assert "no enchantment" in await failure(RefusedError, bot.buff(["Grit", "Mend"]))
        assert await bot.buff(["Brawn VIII", GRIT]) == ["Brawn I", "Grit"]  # for want of components
        await bot.set_mode("peace")
        assert (await bot.buff(["Brawn", "Grit"]), bot.mode) == ([], "peace")
        await stock(bot, SECOND_LEVEL)
        assert await bot.buff(["Brawn I", "Grit"]) == ["Brawn II"]
        assert await bot.buff(["Brawn", "Grit"], within=1000) == ["Brawn II"]  # which lasts 900 s
        assert enchantments(bot) == ["Brawn I", "Brawn II", "Grit"]


def test_buffs_on_others_and_on_items_are_remembered(stage):
    @stage
    async def scene(bot, other):
        await mage(bot, BRAWN_I, LEND_BRAWN, GRIT, WHET, TEMPER)
        sword = await conjure(bot, "sword")
        for spells, target, cast in (
            (["Brawn"], other.name, ["Lend Brawn"]),
            (["Whet"], sword, ["Whet"]),
            (["Temper"], None, ["Temper"]),
        ):
            assert await bot.buff(spells, target) == cast
            assert await bot.buff(spells, target) == []
        assert (enchantments(bot), enchantments(other)) == ([], ["Lend Brawn"])
        assert "on others" in await failure(RefusedError, bot.buff(["Grit"], other.name))
        await bot.command(f"smite {other.name}")
        await other.wait_for(drudge.Teleported, timeout=20)
        await other.wait_alive()
        assert await bot.buff(["Brawn"], other.name) == ["Lend Brawn"]


def test_the_second_answer_to_a_cast_does_not_end_the_next(stage):
    @stage
    async def scene(bot, other):
        await mage(bot, LEND_BRAWN, GRIT)
        await bot.wield("Hazel Wand")
        await bot.set_mode("magic")
        words = bot.wait_for(drudge.Chat, lambda line: line.sender_guid == bot.guid, timeout=20)
        lending = asyncio.create_task(bot.cast(LEND_BRAWN, other.name))
        await words
        await other.command("teleloc 0xA9B4001C [84 90 94.005]")
        await failure(OutOfRangeError, lending)
        assert await bot.cast(GRIT)
        assert enchantments(bot) == ["Grit"]


def test_a_cancelled_cast_is_waited_out(stage):
    @stage
    async def scene(bot):
        await mage(bot, BRAWN_I, GRIT)
        words = bot.wait_for(drudge.Chat, lambda line: line.sender_guid == bot.guid, timeout=20)
        casting = asyncio.create_task(bot.cast(BRAWN_I))
        await words
        casting.cancel()
        await bot.set_mode("peace")  # which would have made it fizzle
        assert enchantments(bot) == ["Brawn I"]
        casting = asyncio.create_task(bot.cast(GRIT))
        await bot.wait_for(drudge.Chat, lambda line: line.sender_guid == bot.guid, timeout=20)
        await bot.command(f"smite {bot.name}")
        await failure(DiedError, casting)


def test_recalls_return_on_the_other_side(stage, tmp_path):
    route = tmp_path / "recall.nav"
    route.write_text(f"uTank2 NAV 1.2\n4\n1\n2\n0\n0\n0\n0\n{STONE_RECALL}\n")

    @stage
    async def scene(bot):
        home = bot.position
        await mage(bot, STONE_RECALL, STONE_TIE)
        await teleport(bot, FIELD)
        assert "Tie to a life stone" in await failure(RefusedError, bot.cast(STONE_RECALL))
        assert await bot.cast(STONE_TIE, stone := await create(bot, "lifestone"))
        await bot.recall()
        assert (bot.position.distance_to(home) < 1, bot.mode, bot.in_world) == (True, "peace", True)
        assert await bot.cast("Stone Recall")
        assert (stone.distance < 5, bot.in_world) == (True, True)
        await bot.goto(home)
        await bot.run_route(route)
        assert (stone.distance < 5, bot.mode) == (True, "peace")
        for place in ("house", "mansion", "hometown"):
            await failure(RefusedError, bot.recall(place))
