"""A bot trades with a partner who adds, resets, declines, closes and accepts at seeded random moments.

For a longer run, set DRUDGE_TRADE_ROUNDS.
"""

import asyncio
import os
import random
from collections import Counter
from contextlib import suppress

import pytest

import drudge
from common.messages import trade as wire
from tests.drudge.company.players import send, until
from tests.scenes import conjure, gameplay_game
from tests.services.net.fake_network import Faults

ROUNDS = int(os.environ.get("DRUDGE_TRADE_ROUNDS", "20"))


def holdings(bot):
    return {item.guid for item in bot.inventory}


async def meddle(berit, act, chance, price, junk, cue):
    """Offers the price, or pretends to, and strikes at about the moment when the bot accepts."""
    add, add_junk = wire.AddToTrade(price), wire.AddToTrade(junk)
    accept, reset, decline = wire.AcceptTrade(), wire.ResetTrade(), wire.DeclineTrade()
    moves = [
        [accept],
        [accept],
        [add_junk],
        [add_junk, accept],
        [reset],
        [reset, add_junk, accept],
        [reset, add, accept],
        [add, reset, accept],
        [decline],
        [decline, accept],
        [wire.AddToTrade(1), accept],
        [wire.CloseTrade()],
        None,
    ]
    await act(*([add, reset] if chance.random() < 0.15 else [add]))
    if chance.random() < 0.7:
        await cue()
    for _ in range(chance.randint(1, 3)):
        await asyncio.sleep(chance.choice((0, 0.02, 0.1, 0.5, 1.5)) * chance.random())
        if move := chance.choice(moves):
            await act(*move)
        else:
            await berit.move(3, forward=1, run=True)
    await asyncio.sleep(1)
    await act(accept)


async def play_round(alda, berit, act, chance, cue, holdings):
    """Gives how it ended."""
    for bot, weenie in ((alda, "trinket"), (berit, "token"), (berit, "worthless")):
        await conjure(bot, weenie)
    ware, price, junk = (
        bot.carried(name)[0].guid
        for bot, name in ((alda, "Tin Cup"), (berit, "Rat Tail"), (berit, "Broken Pot"))
    )
    before, outcome = holdings(alda), "traded"
    async with alda.trade(berit) as trade:
        await asyncio.sleep(1)
        meddling = asyncio.create_task(meddle(berit, act, chance, price, junk, cue))
        try:
            await asyncio.sleep(chance.choice((0, 1)) * chance.random())
            await trade.offer(ware)
            await trade.accept([price], timeout=chance.choice((6, 6, 6, 2 * chance.random())))
        except drudge.TradeChangedError as error:
            outcome = "changed too late" if error.exchanged else "changed"
        except drudge.TimedOutError:
            outcome = "timed out"
        await meddling
        await asyncio.sleep(1)
    await asyncio.sleep(0.5)
    gave, got = before - holdings(alda), holdings(alda) - before
    as_accepted = (gave, got) == ({ware}, {price})
    assert not gave or (gave == {ware} and price in got), "the bot has been robbed"
    match outcome:
        case "traded":
            assert as_accepted
        case "changed":
            assert not (gave or got)
        case "changed too late":
            assert not as_accepted
    for bot in (alda, berit):
        for name in ("Tin Cup", "Rat Tail", "Broken Pot"):
            for spare in bot.carried(name)[3:]:
                await bot.drop(spare)
    return outcome


async def shortly_before_accepting():
    await asyncio.sleep(0.3)


@pytest.mark.parametrize(
    ("seed", "faults"), [(1, Faults(latency=0.1)), (2, Faults(loss=0.1, duplicates=0.05, jitter=0.1))]
)
def test_on_the_realm_with_a_partner_who_has_no_lag(gameplay_dats, home, seed, faults):
    game = gameplay_game(gameplay_dats, 2, faults=faults, seed=seed)
    chance, players, changed_at = random.Random(seed), game.realm.world.players, []

    async def script(alda, berit):
        async def act(*actions):
            for action in actions:
                players[berit.guid].dispatch(action)
                if isinstance(action, wire.AddToTrade | wire.ResetTrade):
                    changed_at.append(game.now)

        async def cue():
            since = game.now
            with suppress(TimeoutError):
                await until(lambda: game.actions(wire.AcceptTrade, since=since), 3, every=0.02)

        def on_the_server(bot):
            return {item.guid for item in players[bot.guid].possessions.all()}

        outcomes = Counter()
        for _ in range(ROUNDS):
            game.sent.clear()
            outcomes[outcome := await play_round(alda, berit, act, chance, cue, on_the_server)] += 1
            if outcome == "changed too late" and not faults.loss:  # only if the news crossed the acceptance
                sent = [at for at, _, action in game.sent if isinstance(action, wire.AcceptTrade)]
                assert any(abs(at - change) < faults.latency + 0.07 for at in sent for change in changed_at)
        return outcomes

    outcomes = game.play(script, limit=ROUNDS * 100)
    print(outcomes)
    assert outcomes["traded"] and outcomes["changed"] and (faults.loss or outcomes["changed too late"])


def test_with_a_partner_who_is_another_client(stage):
    @stage
    async def scene(alda, berit):
        chance, outcomes = random.Random(3), Counter()
        for played in range(50):
            if played >= ROUNDS // 2 and outcomes["traded"] and outcomes["changed"]:  # on ACE, timing decides
                break
            act = lambda *actions: send(berit, *actions)  # noqa: E731
            outcomes[await play_round(alda, berit, act, chance, shortly_before_accepting, holdings)] += 1
        print(outcomes)
        assert outcomes["traded"] and outcomes["changed"]
