"""Trade between two bots, on the realm and on ACE."""

import asyncio
from contextlib import asynccontextmanager

import pytest

import drudge
from common.messages import items
from common.messages import trade as wire
from drudge import TradeChangedError
from tests.drudge.company.players import goods, send, until
from tests.scenes import conjure, gameplay_game

pytestmark = pytest.mark.usefixtures("home")


@asynccontextmanager
async def trading(opener, other):
    opening = other.wait_for(drudge.TradeOpened, timeout=30)
    async with opener.trade(other.name) as ours, (await opening).trade as theirs:
        yield ours, theirs


async def standing_offer(alda, berit, trade):
    """Alda accepts giving her sword for Berit's axe. Gives her call."""
    await trade.offer("Iron Sword")
    await berit.current_trade.offer("Hand Axe")
    accepting = asyncio.create_task(trade.accept("Hand Axe", timeout=20))
    await until(lambda: berit.current_trade.partner_accepted)
    return accepting


def test_goods_change_hands_round_after_round(stage):
    @stage
    async def scene(alda, berit):
        await alda.wield(await conjure(alda, "sword"))
        await alda.set_mode("melee")
        await alda.put(await conjure(alda, "food", 5), await conjure(alda, "pack"))
        await conjure(berit, "coinstack", 500)
        await berit.goto(berit.position.offset(north=10))
        async with trading(alda, berit) as (hers, his):
            assert (hers.partner, his.partner, his.partner_guid) == (berit.name, alda.name, alda.guid)
            accepting = asyncio.create_task(his.accept({"iron sword": 1, "Sack": 1}))
            await hers.offer(["Iron Sword", "Sack"])
            with pytest.raises(TradeChangedError):  # he has accepted giving nothing
                await until(lambda: hers.partner_accepted)
                await his.offer("Coin", 120)
                await accepting
            assert goods(hers.mine) == goods(his.theirs) == [("Iron Sword", 1), ("Sack", 1)]
            paid, bought = await asyncio.gather(hers.accept({"Coin": 120}), his.accept(his.theirs))
            assert (goods(paid), goods(bought)) == ([("Coin", 120)], [("Iron Sword", 1), ("Sack", 1)])
            assert (alda.pyreals, alda.count("Iron Sword"), alda.count("Apple")) == (120, 0, 0)
            assert (berit.pyreals, berit.count("Iron Sword"), berit.count("Apple")) == (380, 1, 5)
            assert hers.is_open and not (hers.mine or hers.theirs or hers.accepted)

            await his.offer("Apple", 2)
            await asyncio.gather(his.accept(), hers.accept({"Apple": 2}))
            assert (alda.count("Apple"), berit.count("Apple")) == (2, 3)
        assert not (alda.current_trade or berit.current_trade or his.is_open)


def test_a_dict_offers_just_its_counts(stage):
    @stage
    async def scene(alda, berit):
        await conjure(alda, "coinstack", 500)
        apples = await conjure(alda, "food", 5)
        async with trading(alda, berit) as (hers, his):
            with pytest.raises(TypeError, match="not both"):
                await hers.offer({"Coin": 120}, 3)
            with pytest.raises(ValueError, match="count"):
                await hers.offer({"Coin": 0})
            await hers.offer({"Coin": 120, apples: 2})
            await asyncio.gather(hers.accept([]), his.accept({"Coin": 120, "Apple": 2}))
        assert (alda.pyreals, alda.count("Apple")) == (380, 3)


def test_an_acceptance_falls_with_whatever_the_partner_changes(stage):
    @stage
    async def scene(alda, berit):
        await conjure(alda, "sword")
        await conjure(berit, "axe")
        cup, home = await conjure(berit, "trinket"), berit.position
        changes = [
            ("has changed", lambda: send(berit, wire.AddToTrade(cup.guid))),
            ("has changed", lambda: send(berit, wire.ResetTrade())),
            ("has declined", lambda: send(berit, wire.DeclineTrade())),
            ("been closed", lambda: send(berit, wire.CloseTrade())),
            ("been closed", lambda: berit.goto(home.offset(north=25))),
            ("been closed", lambda: berit.set_mode("melee")),
        ]
        for words, change in changes:
            async with alda.trade(berit) as trade:
                accepting = await standing_offer(alda, berit, trade)
                await change()
                with pytest.raises(TradeChangedError, match=words) as caught:
                    await accepting
                await send(berit, wire.AcceptTrade())
                await asyncio.sleep(1)
                assert not caught.value.exchanged
                assert (alda.count("Iron Sword"), berit.count("Hand Axe")) == (1, 1), words


def test_giving_up_withdraws_the_acceptance_and_a_silent_withdrawal_is_made_good(stage):
    @stage
    async def scene(alda, berit):
        await conjure(alda, "sword")
        await conjure(berit, "axe")
        attuned = await conjure(berit, "bound")
        async with trading(alda, berit) as (hers, his):
            accepting = await standing_offer(alda, berit, hers)
            accepting.cancel()
            await until(lambda: not his.partner_accepted)
            with pytest.raises(drudge.TimedOutError):
                await his.accept(timeout=2)
            await until(lambda: not hers.partner_accepted)

            accepting = asyncio.create_task(hers.accept())
            await until(lambda: his.partner_accepted)
            await hers.decline()
            with pytest.raises(TradeChangedError):
                await accepting
            await until(lambda: not his.partner_accepted)

            accepting = asyncio.create_task(hers.accept())
            await until(lambda: his.partner_accepted)
            with pytest.raises(drudge.RefusedError, match="Oath Stone") as caught:
                await his.offer(attuned)
            assert caught.value.code == 0x426
            assert goods(await his.accept()) == [("Iron Sword", 1)]
            assert goods(await accepting) == [("Hand Axe", 1)]


def test_what_is_shown_but_not_on_offer_is_never_paid_for(stage):
    @stage
    async def scene(alda, berit):
        await conjure(alda, "sword")
        coins, axe = await conjure(berit, "coinstack", 500), await conjure(berit, "axe")
        await berit.wield(axe)
        async with alda.trade(berit) as trade:
            for item in (coins, axe):  # ACE tells of the item after the reset
                await send(berit, wire.AddToTrade(item.guid), wire.ResetTrade())
                await asyncio.sleep(1.5)
                assert trade.theirs == []

            await trade.offer("Iron Sword")
            await send(berit, items.SplitToGround(coins.guid, 499), wire.AddToTrade(coins.guid))
            await until(lambda: trade.theirs)
            assert goods(trade.theirs) == [("Coin", 500)]
            await send(berit, wire.AcceptTrade())
            with pytest.raises(TradeChangedError, match="Coin is not on offer as it was shown"):
                await trade.accept({"Coin": 500})
            assert (alda.count("Iron Sword"), coins.count) == (1, 1)


def test_an_offer_is_held_to_what_was_seen(stage):
    @stage
    async def scene(alda, berit):
        await conjure(alda, "sword")
        coins = await conjure(berit, "coinstack", 500)
        async with trading(alda, berit) as (hers, his):
            await hers.offer("Iron Sword")
            await his.offer(coins)
            await until(lambda: hers.theirs)
            seen = hers.theirs
            await his.reset()
            await berit.drop(coins, 499)
            await his.offer(coins)
            await until(lambda: goods(hers.theirs) == [("Coin", 1)])
            with pytest.raises(TradeChangedError, match="has been reset"):
                await hers.accept()
            await hers.offer("Iron Sword")
            for expect in (seen, [], "Apple"):
                with pytest.raises(TradeChangedError, match="Coin is on offer, which was not expected"):
                    await hers.accept(expect)
            with pytest.raises(drudge.TimedOutError):
                await hers.accept({"Coin": 500}, timeout=1)
            assert not his.partner_accepted


def test_refusals(stage):
    @stage
    async def scene(alda, berit, cadoc):
        async def refused(player, words):
            with pytest.raises(drudge.RefusedError, match=words):
                async with alda.trade(player):
                    pass

        await refused(alda, "takes another player")
        await berit.set_option("ignore_trade_offers", True)
        await refused(berit, "takes no offers to trade")
        await berit.set_option("ignore_trade_offers", False)
        await berit.set_mode("melee")
        await refused(berit, "peace mode")
        await berit.set_mode("peace")
        async with cadoc.trade(berit):
            await refused(berit, "0x044F")
        apples = await conjure(alda, "food", 3)
        for _ in range(7):
            await conjure(berit, "pouch")
        async with trading(alda, berit) as (hers, his):
            await refused(cadoc, f"trading with {berit.name} already")
            with pytest.raises(drudge.RefusedError, match="Nothing is on offer"):
                await hers.accept()
            with pytest.raises(drudge.LackingError):
                await hers.offer("Apple", 4)
            await hers.offer([apples, await conjure(alda, "pack")])
            for action in (alda.drop, alda.use, lambda it: alda.give(it, berit)):
                with pytest.raises(drudge.RefusedError, match="on offer in a trade"):
                    await action(apples)
            both = hers.accept(), his.accept({"Apple": 3, "Sack": 1})
            failures = await asyncio.gather(*both, return_exceptions=True)
            assert [type(each) for each in failures] == [drudge.NoRoomError] * 2
            assert (alda.count("Apple"), hers.mine, his.theirs) == (3, [], [])


def test_a_stranger_who_opens_a_trade_first_is_not_taken_for_the_partner(stage):
    @stage
    async def scene(alda, berit, cadoc):
        await cadoc.goto(alda.position.offset(north=1.2), within=0.3)
        await berit.goto(alda.position.offset(north=-1.2), within=0.3)
        await cadoc.face(alda.guid)
        await alda.face(cadoc.guid)
        await asyncio.sleep(1.5)
        # She must turn round first, and he need not.
        await asyncio.gather(send(alda, wire.OpenTrade(berit.guid)), send(cadoc, wire.OpenTrade(alda.guid)))
        await asyncio.sleep(4)
        assert (alda.current_trade.partner, berit.current_trade) == (cadoc.name, None)


def test_an_offer_from_a_side_pack_outlasts_half_a_minute_and_is_forgotten_afterwards(gameplay_dats):
    async def script(alda, berit):
        await berit.put(await conjure(berit, "food", 5), await conjure(berit, "pack"))
        cup = await conjure(berit, "trinket")
        async with trading(alda, berit) as (hers, his):
            await his.offer(cup)
            await his.reset()
            await his.offer("Apple")
            await asyncio.sleep(60)
            (apples,) = hers.theirs
            assert apples.exists and (await alda.appraise(apples)).success
            assert cup.guid not in game.sims[0].table.things
            await asyncio.gather(hers.accept(), his.accept())
        assert (alda.count("Apple"), berit.count("Apple")) == (5, 0)

    (game := gameplay_game(gameplay_dats, 2)).play(script)


def test_the_bot_gives_only_what_its_script_has_offered(gameplay_dats):
    async def script(alda, berit):
        sword, sack, attuned = [await conjure(alda, weenie) for weenie in ("sword", "pack", "bound")]
        apple = await conjure(alda, "food")
        async with trading(alda, berit) as (hers, his):
            await send(alda, wire.AddToTrade(sword.guid))
            with pytest.raises(TradeChangedError, match="has not offered Iron Sword"):
                await hers.accept()
            await hers.reset()

            await hers.offer(sack)
            await alda.put(apple, sack)
            await until(lambda: not hers.mine)
            with pytest.raises(TradeChangedError, match="has been reset"):
                await hers.accept()

            with pytest.raises(drudge.RefusedError, match="Oath Stone"):
                await hers.offer([attuned, sword])
            await asyncio.gather(hers.accept(), his.accept("Iron Sword"))
        assert (alda.count("Apple"), berit.count("Iron Sword")) == (1, 1)

    gameplay_game(gameplay_dats, 2).play(script)


@pytest.mark.parametrize("fate", ["dies", "logs off"])
def test_a_partner_who_dies_or_logs_off_ends_the_trade(gameplay_dats, fate):
    async def script(berit, alda):
        await conjure(alda, "sword")
        await conjure(berit, "axe")
        async with trading(alda, berit) as (hers, _):
            accepting = await standing_offer(alda, berit, hers)
            if fate == "dies":
                await berit.command(f"smite {berit.name}")
            else:
                game.restart_sim()
            with pytest.raises(TradeChangedError, match="closed"):
                await asyncio.wait_for(accepting, 1.5)
        assert alda.count("Iron Sword") == 1

    (game := gameplay_game(gameplay_dats, 2)).play(script)


def test_two_of_one_fleet_trade_and_a_cancelled_script_closes_its_trade(gameplay_dats):
    async def script(alda, berit):
        await conjure(alda, "food", 9)
        for giver, taker, count in ((alda, berit, 4), (berit, alda, 3)):
            async with trading(giver, taker) as (given, taken):
                await given.offer("Apple", count)
                await asyncio.gather(given.accept(), taken.accept({"Apple": count}))
        assert (alda.count("Apple"), berit.count("Apple")) == (8, 1)

        async def linger():
            async with alda.trade(berit):
                await asyncio.sleep(60)

        for patience in (0.03, 0.06, 0.1, 0.15, 0.3, 0.6, 1, 5):
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(linger(), patience)
            await asyncio.sleep(3)
            assert not (alda.current_trade or berit.current_trade), patience

    gameplay_game(gameplay_dats, 2, one_sim=True).play(script)


@pytest.mark.parametrize("expect", [1.5, [None], {"Apple": -1}, {"Apple": "2"}, {3: 1}, b"Apple"])
def test_a_mistaken_expectation_accepts_nothing(gameplay_dats, expect):
    async def script(alda, berit):
        async with alda.trade(berit) as trade:
            with pytest.raises((TypeError, ValueError), match="expect"):
                await trade.accept(expect)

    (game := gameplay_game(gameplay_dats, 2)).play(script)
    assert game.actions(wire.AcceptTrade) == []
