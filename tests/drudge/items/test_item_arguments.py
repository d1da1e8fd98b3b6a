"""Mistakes in a script are explained before anything is sent, and a bot that attaches late sees it all."""

import asyncio

import pytest

import drudge
from common.bus import topics
from common.bus.reliable_channel import Joined
from common.bus.replica import WorldReplica
from tests.scenes import conjure, create, gameplay_game

MISTAKES = [
    (lambda bot: bot.drop("Pebble", 0), ValueError, "count must be from 1"),
    (lambda bot: bot.drop("Pebble", -1), ValueError, "count must be from 1"),
    (lambda bot: bot.drop("Pebble", 1.5), ValueError, "whole number"),
    (lambda bot: bot.drop("Pebble", True), TypeError, "count must be a number"),
    (lambda bot: bot.drop("Pebble", "3"), TypeError, "count must be a number"),
    (lambda bot: bot.drop(""), drudge.LackingError, "carries no"),
    (lambda bot: bot.drop("Peb"), drudge.LackingError, "whole name, such as 'Pebble'"),
    (lambda bot: bot.drop(None), drudge.TargetGoneError, "no such target"),
    (lambda bot: bot.drop(bot.carried("Pebble")), TypeError, "not the list"),
    (lambda bot: bot.drop(bot.guid), drudge.LackingError, "does not carry"),
    (lambda bot: bot.give("Pebble", bot), drudge.RefusedError, "Nothing can be given to"),
    (lambda bot: bot.give("Pebble", "Door"), drudge.RefusedError, "Nothing can be given to Door"),
    (lambda bot: bot.give("Pebble", None), drudge.TargetGoneError, "no such target"),
    (lambda bot: bot.put("Pebble", "Warden"), drudge.RefusedError, "no chest, corpse or pack"),
    (lambda bot: bot.put("Pebble", slot=-1), ValueError, "slot must be"),
    (lambda bot: bot.take("Warden"), drudge.RefusedError, "cannot be picked up"),
    (lambda bot: bot.take(0x80001234), drudge.TargetGoneError, "is gone"),
    (lambda bot: bot.wield("Warden"), drudge.LackingError, "does not carry"),
    (lambda bot: bot.wield("Shirt", off_hand=True), drudge.RefusedError, "off hand"),
    (lambda bot: bot.unwield("Cloak"), drudge.LackingError, "carries no 'Cloak'"),
    (lambda bot: bot.loot("Warden"), drudge.RefusedError, "no chest, corpse or pack"),
    (lambda bot: bot.loot("Warden", keep="all"), TypeError, "keep must be"),
    (lambda bot: bot.shop("Warden").__aenter__(), drudge.RefusedError, "is no vendor"),
    (lambda bot: bot.use("Pebble", on="Warden"), drudge.RefusedError, "cannot be used"),
    (lambda bot: bot.salvage([1.5]), TypeError, "an object, its name or its guid"),
    (lambda bot: bot.appraise(0), drudge.TargetGoneError, "does not know"),
]


def test_mistakes_are_explained_and_send_nothing(home, gameplay_dats):
    game = gameplay_game(gameplay_dats)

    async def script(bot):
        await conjure(bot, "stone", 10)
        await asyncio.sleep(3)
        began = game.now
        for mistake, kind, words in MISTAKES:
            with pytest.raises(kind, match=words):
                await mistake(bot)
        assert {type(action).__name__ for action in game.actions(object, since=began)} <= {"Ping"}

    game.play(script)


def test_a_new_reader_is_told_of_the_packs_the_open_chest_and_the_shop(home, gameplay_dats):
    game = gameplay_game(gameplay_dats)

    def described():
        sim = game.sims[0]
        replica = WorldReplica(lambda message: sim.from_client(50, message))
        replica.apply(Joined(1))
        replica.subscribe("alda")
        for message in sim.tick():
            replica.apply(message)
        return replica

    async def script(bot):
        sack, pebbles = await conjure(bot, "pack"), await conjure(bot, "stone", 10)
        await bot.put(pebbles, sack)
        async with bot.open(await create(bot, "stocked")) as box:
            late = described()
            assert late.state(topics.Possessions, "alda").packs[1] == topics.PackInfo(
                sack.guid, (pebbles.guid,), (), 24
            )
            assert late.objects["alda"][pebbles.guid].item.count == 10
            assert late.state(topics.ContainerView, "alda").packs[0].items == tuple(
                item.guid for item in box.items
            )
        async with bot.shop(await create(bot, "vendor")):
            assert ("Apple", 10) in [
                (w.name, w.price) for w in described().state(topics.ShopView, "alda").wares
            ]

    game.play(script)


def test_logging_in_again_is_neither_gain_nor_loss(home, gameplay_dats):
    game = gameplay_game(gameplay_dats)

    async def script(bot):
        pebbles = await conjure(bot, "stone", 10)
        change, back = bot.events(drudge.ItemGained, drudge.ItemLost), bot.wait_for(drudge.Reconnected)
        game.restart_sim()
        await back
        await bot.drop(pebbles, 3)
        first = await anext(change)
        assert (type(first), first.item, first.count, pebbles.count) == (drudge.ItemLost, pebbles, 3, 7)

    game.play(script)
