"""Characters that come and go while a fleet runs, on a fake clock."""

import asyncio

import pytest

from common.instance import Instance
from drudge.bots.task_owners import TaskOwners
from drudge.fleets.leases import Leases
from drudge.fleets.roster import HEAD_START, Roster
from drudge.launch.processes import BotSpec, bots_roster
from services.net.config import AccountConfig, roster
from tests.game import Game


def test_an_account_leaves_and_comes_back_while_another_stays():
    game = Game(["alda", "berit"], populated=False)
    net, sim = game.network.net, game.sims[0]

    def keep(*names):
        net.set_accounts([AccountConfig(name, "secret") for name in names], game.now)

    def in_world():
        return {name for name, account in sim.accounts.items() if account.info.state == "in_world"}

    game.network.run_until(lambda: len(in_world()) == 2)
    keep("alda")
    assert 2.3 <= game.network.run_until(lambda: "berit" not in sim.accounts) < 4  # the server's hold
    assert list(net.accounts) == ["alda"]
    keep("alda", "berit")
    game.network.run_until(lambda: len(in_world()) == 2)
    assert [link.logins for link in net.figures()] == [1, 1]
    assert net.accounts["berit"].endpoint.attempt == 1  # it was not refused as being in use


@pytest.mark.usefixtures("home")
def test_an_account_has_gone_only_once_net_has_listed_it_and_stopped():
    members, for_net, for_bots = Roster(Instance()), roster(Instance()), bots_roster(Instance())
    members.add("bot1", spec := BotSpec("account:bot1", "bot.py"))
    assert (members.update((), 0), for_net.changed(), for_bots.changed()) == ([], ["bot1"], [spec])
    members.remove("bot1", 0)
    assert (members.update((), 1), for_net.changed(), for_bots.changed()) == ([], None, [])
    assert (members.update(["bot1"], 1), for_net.changed()) == ([], [])
    assert [members.update(listed, 1) for listed in (None, (), ())] == [[], ["bot1"], []]


@pytest.mark.usefixtures("home")
def test_a_bot_is_ended_before_its_character_is_logged_off():
    members, for_net, for_bots = Roster(Instance()), roster(Instance()), bots_roster(Instance())
    members.add("bot1", BotSpec("account:bot1", "bot.py"))
    members.update(["bot1"], 0)
    members.remove("bot1", 10)
    assert (members.update(["bot1"], 10), for_net.changed(), for_bots.changed()) == ([], ["bot1"], [])
    assert (members.update(["bot1"], 10 + HEAD_START), for_net.changed()) == ([], [])


def test_an_account_is_lent_to_one_worker_at_a_time():
    leases = Leases()
    assert [leases.take("bot", worker) for worker in "aba"] == ["bot1", "bot2", "bot3"]
    leases.give_back("bot1", "b")
    leases.give_back("bot2", "b")
    assert [leases.take("bot", "c") for _ in range(2)] == ["bot2", "bot4"]
    leases.give_back("bot2", "b")  # a late repeat
    assert leases.take("BOT1", "d") == "BOT11"
    assert [leases.take("bot", "c") for _ in range(7)][-2:] == ["bot10", "bot12"]


def test_a_bot_is_ended_with_the_tasks_that_it_started():
    async def main():
        owners, helpers = TaskOwners(), {}

        async def bot(name):
            helpers[name] = asyncio.create_task(asyncio.Event().wait())
            await asyncio.Event().wait()

        for name in ("alda", "berit"):
            owners.start(name, bot(name))
        await asyncio.sleep(0)
        done, _ = await asyncio.wait(owners.cancel("alda"))
        return len(done), helpers["alda"].cancelled(), helpers["berit"].done()

    assert asyncio.run(main()) == (2, True, False)
