"""examples/mule.py, on the realm and on ACE."""

import asyncio
import runpy
import sys

import pytest

import drudge
from tests.drudge.company.players import ask, goods, running, told, until
from tests.reference import ROOT
from tests.scenes import conjure


def test_it_keeps_and_returns_things_for_its_owner_alone(stage, monkeypatch):
    @stage
    async def scene(mule, owner, stranger):
        monkeypatch.setattr(sys, "argv", ["mule.py", "Someone Else", owner.name.upper()])
        await conjure(owner, "sword")
        await conjure(owner, "coinstack", 500)
        apple = await conjure(stranger, "food")
        async with running("mule", mule, IDLE_SECONDS=8):
            async with owner.trade(mule) as trade:
                await trade.offer("Iron Sword")
                await until(lambda: trade.partner_accepted)
                await trade.offer("Coin", 400)
                await trade.accept([])
                await until(lambda: mule.pyreals == 400)
                answer = told(stranger, mule, timeout=3)
                await stranger.tell(mule.name, "give Iron Sword")
                with pytest.raises(drudge.TimedOutError):
                    await answer
                assert trade.theirs == []
            assert await ask(owner, mule, "List") == "400 Coin, 1 Iron Sword"

            with pytest.raises(drudge.TradeChangedError, match="closed"):
                async with stranger.trade(mule) as trade:
                    await stranger.tell(mule.name, "give Iron Sword")
                    await owner.tell(mule.name, "give Iron Sword")
                    await trade.offer(apple)
                    await trade.accept("Iron Sword")
            with pytest.raises(drudge.RefusedError):
                await stranger.give(apple, mule)
            assert (stranger.count("Apple"), mule.count("Iron Sword")) == (1, 1)

            await stranger.goto(stranger.position.offset(north=5))
            assert "Open a trade" in await ask(owner, mule, "give iron sword")
            async with owner.trade(mule) as trade:
                assert "I have no crown" in await ask(owner, mule, "give Crown")
                assert "there are 400, not 401" in await ask(owner, mule, "give 401 Coin")
                assert "count" in await ask(owner, mule, "give 0 Coin")
                await owner.tell(mule.name, "give iron sword")
                await owner.tell(mule.name, "give 150 Coin")
                received = await trade.accept({"Iron Sword": 1, "Coin": 150})
                assert goods(received) == [("Coin", 150), ("Iron Sword", 1)]
                await until(lambda: not trade.is_open, 15)
            assert (owner.pyreals, mule.pyreals) == (250, 250)


def test_it_asks_for_its_owners(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["mule.py"])
    asyncio.run(runpy.run_path(ROOT / "examples" / "mule.py")["main"](None))
    assert "Name the owners" in capsys.readouterr().out
