"""A bot's character sheet, and spending experience. The first scenarios run on the realm and on ACE alike."""

import asyncio
import math

import pytest
from msgspec.structs import replace

import drudge
from common.bus import topics
from common.dat.library import Dats
from common.messages import experience, magic, stats
from common.messages.codec import GameEvent, encode
from common.messages.flags import PropertyInt, SkillId
from common.messages.layout import ServerEvent
from common.messages.properties import PublicUpdateInt, PublicUpdateInt64
from common.rules.creation import design_character
from practice_realm.server.admin import AdminRealm
from practice_realm.server.rules.experience import ExperienceRule
from services.net import account_tools
from tests.game import Game
from tests.live import LIVE_DATS, LIVE_SERVER, PASSWORD, live_server, new_account, new_name

SPENDING = (experience.RaiseAttribute, experience.RaiseVital, experience.RaiseSkill, experience.TrainSkill)


@pytest.fixture
def game(home, gameplay_dats):
    dats = Dats(gameplay_dats)
    return Game(dats=dats, realm=AdminRealm(dats, populated=False, seed=1))


@pytest.fixture
def ace(home):
    """Runs a script with a bot on ACE."""
    if not LIVE_SERVER:
        pytest.skip("DRUDGE_LIVE_SERVER names no ACE server")

    async def main(script, account):
        async with asyncio.timeout(120), drudge.start(LIVE_SERVER, account, PASSWORD, dats=LIVE_DATS) as bot:
            await script(bot)

    return lambda script, account: asyncio.run(main(script, account))


@pytest.fixture(params=["realm", pytest.param("ace", marks=pytest.mark.live)])
def play(request):
    """Runs each script in a login of its own, with one character that is first given so much experience."""

    def on_ace(xp, first, *later):
        async def granted(bot):
            await bot.command(f"grantxp {xp}")
            await asyncio.sleep(1)
            await first(bot)

        run, account = request.getfixturevalue("ace"), new_account().account
        for script in (granted, *later):
            run(script, account)

    def on_the_realm(xp, first, *later):
        async def in_turn(bot):
            await grant(game, xp)
            await first(bot)
            for script in later:
                await enter_again(game, bot)
                await script(bot)

        game = request.getfixturevalue("game")
        game.play(in_turn)

    return on_ace if request.param == "ace" else on_the_realm


async def grant(game, xp):
    game.realm.player("Alda").rule(ExperienceRule).award(xp)
    await asyncio.sleep(1)


async def enter_again(game, bot):
    back = bot.wait_for(drudge.Reconnected)
    game.restart_sim()
    await back


async def hear(game, *news):
    """As if the server had sent them."""
    messages = [GameEvent(0, 0, each) if isinstance(each, ServerEvent) else each for each in news]
    game.from_net(topics.Received("alda", [encode(message) for message in messages]))
    await asyncio.sleep(0.1)


def test_spending_experience(play):
    async def script(bot):
        assert (bot.total_xp, bot.unspent_xp, bot.vitae) == (50_000, 50_000, 1.0)
        assert bot.level > 1
        quickness, run, health, rate = (
            bot.attributes["quickness"],
            bot.skills["run"],
            bot.health,
            bot.run_rate,
        )
        await bot.spend_xp("Quickness")
        assert bot.attributes["quickness"].base == quickness.base + 1
        assert bot.unspent_xp == 50_000 - quickness.next_rank_xp
        await bot.spend_xp(run, ranks=3)
        assert (bot.skills["run"].ranks, bot.skills["run"].current) == (run.ranks + 3, run.current + 4)
        assert bot.run_rate > rate
        await asyncio.gather(*[bot.spend_xp("health", 2) for _ in range(3)])
        assert (bot.vitals["health"].ranks, bot.health.maximum) == (6, health.maximum + 6)
        spent = bot.attributes["quickness"].xp + bot.skills["run"].xp - run.xp + bot.vitals["health"].xp
        with pytest.raises(drudge.LackingError, match="Raising Focus by 60 takes"):
            await bot.spend_xp("focus", 60)
        with pytest.raises(drudge.RefusedError, match="highest rank"):
            await bot.spend_xp("focus", 5000)
        with pytest.raises(drudge.RefusedError, match="Lockpick is not trained"):
            await bot.spend_xp("lockpick")
        assert bot.unspent_xp == 50_000 - spent

    play(50_000, script)


def test_training(play):
    async def script(bot):
        before, credits = bot.skills["war magic"], bot.skill_credits
        assert (before.training, before.base, before.next_rank_xp) == ("untrained", 0, None)
        await bot.train("War_Magic")
        after = bot.skills["war magic"]
        assert (after.training, after.training_cost) == ("trained", None)
        assert after.base == (bot.attributes["focus"].base + bot.attributes["self"].base + 2) // 4
        assert bot.skill_credits == credits - before.training_cost
        await bot.spend_xp("war magic")
        assert bot.skills["war magic"].base == after.base + 1
        with pytest.raises(drudge.RefusedError, match="trained already"):
            await bot.train("war magic")
        with pytest.raises(drudge.LackingError, match="skill credits"):
            for skill in bot.skills.values():
                if skill.training == "untrained":
                    await bot.train(skill)

    play(1000, script)


def test_options_outlast_a_login(play):
    wanted = {}

    async def switch_all(bot):
        assert bot.options["ignore fellowship offers"] and not bot.options["share_loot"]
        wanted.update({name: not on for name, on in bot.options.items()})
        for name, on in wanted.items():
            await bot.set_option(name, on)
        await check(bot)

    async def check(bot):
        assert dict(bot.options) == wanted

    play(1, switch_all, check)


@pytest.mark.live
def test_a_character_is_made_as_chosen(ace):
    async def script(bot):
        assert [stat.base for stat in bot.attributes.values()] == [
            getattr(template, name) for name in bot.attributes
        ]

    dats, name = Dats(LIVE_DATS), new_name()
    heritage = dats.creation_table().heritages[2]
    template = heritage.templates[-1]
    design = design_character(dats, heritage.name, "female", template.name)
    account_tools.create_character(*live_server(), name.lower(), PASSWORD, name, design)
    ace(script, name.lower())


def test_a_cancelled_purchase_does_not_upset_the_price_of_the_next(game):
    async def script(bot):
        await grant(game, 50_000)
        game.network.faults = game.network.faults._replace(latency=0.5)
        with pytest.raises(drudge.TimedOutError):
            await bot.spend_xp("strength", timeout=0.2)
        await bot.spend_xp("strength")
        await asyncio.sleep(3)
        return bot.attributes["strength"]

    strength = game.play(script)
    assert (strength.ranks, strength.xp) == (2, 239)


def test_a_silent_refusal_is_an_error(game):
    async def script(bot):
        await grant(game, 500)
        sheet = game.realm.player("Alda").sheet
        sheet.unspent_xp = sheet.ints[PropertyInt.AVAILABLE_SKILL_CREDITS] = 0
        with pytest.raises(drudge.RefusedError, match="did not raise Self"):
            await bot.spend_xp("self")
        with pytest.raises(drudge.RefusedError, match="did not train Healing"):
            await bot.train("healing")

    game.play(script)


def test_mistakes_are_named_and_send_nothing(game):
    async def script(bot):
        for call, error, words in [
            (bot.spend_xp("strenght"), ValueError, "nearest are: strength"),
            (bot.spend_xp(1), TypeError, "stat must be text"),
            (bot.spend_xp("run", 0), ValueError, "ranks must be from 1"),
            (bot.spend_xp("run", 1.5), ValueError, "whole number"),
            (bot.spend_xp("run"), drudge.LackingError, "and 0 is unspent"),
            (bot.train("strength"), ValueError, "no skill 'strength'"),
            (bot.train("axe"), drudge.RefusedError, "no skill Axe"),
            (bot.set_option("gifts", True), ValueError, "accept_gifts"),
            (bot.set_option("charge", "no"), TypeError, "True or False"),
        ]:
            with pytest.raises(error, match=words):
                await call
        with pytest.raises(KeyError, match="Choose from: strength, endurance"):
            bot.attributes["luck"]
        assert bot.skills["WarMagic"] == bot.skills[34] == dict(bot.skills)["war_magic"]
        assert bot.skills.get(None) is None

    game.play(script)
    assert game.actions(*SPENDING) == []


def test_a_world_without_tables_has_a_sheet_but_no_prices(home):
    game = Game(populated=False)

    async def script(bot):
        await hear(game, stats.UpdateSkill(0, SkillId.HEALING, stats.Skill()))
        assert bot.skills["run"].current == bot.skills["run"].base + 5 > bot.attributes["quickness"].current
        with pytest.raises(drudge.RefusedError, match="no experience table"):
            await bot.spend_xp("run")
        with pytest.raises(drudge.RefusedError, match="no price"):
            await bot.train("healing")

    game.play(script)


def test_what_an_npc_grants_comes_as_a_public_update(game):
    async def script(bot):
        run, rate = bot.skills["run"], bot.run_rate
        for guid, bonus in ((bot.guid, 7), (bot.guid + 1, 50)):
            await hear(game, PublicUpdateInt(0, guid, PropertyInt.ALL_SKILLS_BONUS, bonus))
            await hear(game, PublicUpdateInt64(0, guid, 2, bonus))
        assert (bot.skills["run"].base, bot.unspent_xp) == (run.base + 7, 7)
        assert bot.run_rate > rate

    game.play(script)


def test_the_spell_book_follows_the_server(game):
    async def script(bot):
        await hear(game, magic.SpellLearned(7361), magic.SpellLearned(9999))
        resolve = drudge.Spell(7361, "Resolve", "creature", 11, 1, 10, 1800.0, True, True)
        assert bot.spells["resolve"] == bot.spells[7361] == resolve
        assert resolve in bot.spells and bot.spells[9999].name == "Spell 9999"
        await hear(game, magic.SpellForgotten(7361))
        assert "Resolve" not in bot.spells and 9999 in bot.spells

    game.play(script)


def test_enchantments_count_down_stack_and_end(game):
    weak = stats.Enchantment(
        7370, 1, category=7, power=1, start=-10, duration=100, type=0x9001, key=4, value=12
    )
    strong = replace(weak, spell=7367, layer=2, power=50, start=0, duration=-1, value=22)

    async def script(bot):
        base, endings = bot.attributes["coordination"].base, bot.events(drudge.EnchantmentEnded)
        await hear(game, stats.AddEnchantment(weak), stats.AddEnchantment(strong))
        await asyncio.sleep(30)
        assert [(each.name, each.remaining, each.in_force) for each in bot.enchantments] == [
            ("Poise I", pytest.approx(60, abs=0.2), False),
            ("Poise II", math.inf, True),
        ]
        assert bot.attributes["coordination"].current == base + 22
        await hear(game, stats.AddEnchantment(weak), stats.DispelEnchantment(7367, 2))
        assert await anext(endings) == drudge.EnchantmentEnded(7367, "Poise II")
        assert bot.attributes["coordination"].current == base + 12
        await enter_again(game, bot)
        assert not endings._waiting  # neither a refresh nor leaving the world ends a spell

    game.play(script)


def test_only_a_reader_that_asks_about_a_character_is_sent_its_whole_sheet(game):
    game.play(lambda bot: asyncio.sleep(1))
    for accounts, whole in (((), False), (("alda",), True)):
        game.sims[0].from_client(1, topics.Describe(accounts))
        kinds = {type(message) for message in game.sims[0].tick()}
        assert topics.Progress in kinds and (topics.Skills in kinds) == whole


def test_an_idle_character_publishes_no_sheet(game):
    async def script(bot):
        await asyncio.sleep(2)
        states = dict(game.sims[0].accounts["alda"].character.states._states)
        await asyncio.sleep(30)
        assert all(
            game.sims[0].accounts["alda"].character.states.get(kind) is states[kind] for kind in states
        )

    game.play(script)
