"""A fleet that is spread over several sims."""

import json

import psutil
import pytest

from common.bus.reliable_channel import Joined, Left
from common.bus.topics import EnterWorld
from common.errors import DrudgeError
from drudge.fleets.config import load_fleet
from drudge.fleets.sims import MAX_SIMS, share_out, sims_needed
from services.net.config import MAX_ACCOUNTS, AccountConfig
from services.net.core import ABANDONED_SECONDS
from services.sim.character.pacing import FLEET_RATE
from tests.processes import alive, family, shell  # noqa: F401
from tests.releases.v0_1_0.bus_client import Client
from tests.services.net.fake_network import FakeNetwork

BOT = """
import asyncio, drudge

everyone = {}

async def main(bot):
    everyone[bot.account] = bot
    while len(everyone) < 3:
        await asyncio.sleep(0.1)
    if bot.account == "bot1":
        await bot.wait_for_object(everyone["bot3"].name)
        print("All are here.")
    while True:
        try:
            await bot.move(0.2, turn=1)
        except drudge.DisconnectedError:
            print(bot.account, "is out.")
            await bot.wait_in_world()
            print(bot.account, "is back.")
"""


@pytest.mark.parametrize(
    ("characters", "cores", "sims"),
    [
        (1, 64, 1),
        (250, 64, 1),
        (251, 4, 2),
        (1000, 4, 2),
        (1000, 64, 4),
        (800, 2, 1),
        (801, 2, 2),
        (1000, 1, 1),
    ],
)
def test_how_many_sims(characters, cores, sims):
    assert sims_needed(characters, cores) == sims
    assert sims_needed(MAX_ACCOUNTS, cores) <= MAX_SIMS


def test_neighbours_in_the_list_share_a_sim_and_no_sim_is_empty():
    assert share_out(list("abcde"), 2) == {"sim-1": ["a", "b"], "sim-2": ["c", "d", "e"]}
    assert share_out(list("ab"), 9) == {"sim-1": ["a"], "sim-2": ["b"]}
    assert share_out(list("ab"), 1) == share_out(["a"], 3) == {}


def test_the_number_comes_from_the_flag_or_the_file(home, tmp_path):
    def sims(text, flag=None):
        (file := tmp_path / "fleet.toml").write_text(f"count = 4\n{text}", encoding="utf-8")
        return load_fleet(file, None, None, False, None, {"sims": flag}).load.sims

    assert (sims(""), sims("sims = 2"), sims("sims = 2", flag=1)) == (None, 2, 1)
    for text, flag in ("sims = 11", None), ("", 0):
        with pytest.raises(DrudgeError, match="1 to 10 sims"):
            sims(text, flag)


@pytest.mark.parametrize("sims", range(1, MAX_SIMS + 1))
def test_the_sims_together_keep_to_the_limit_on_chat(sims):
    burst, interval = FLEET_RATE.share(sims)
    assert sims <= sims * burst <= 10
    assert sims / interval == pytest.approx(1 / 2)


def test_net_logs_off_only_the_characters_of_the_sim_that_has_gone():
    network = FakeNetwork(accounts=[AccountConfig("alda", "secret"), AccountConfig("berit", "secret")])
    network.tell_net(EnterWorld("alda"), sender=1)
    network.tell_net(EnterWorld("berit"), sender=2)
    network.run_until(lambda: network.state("alda") == network.state("berit") == "in_world")
    network.tell_net(Left(2))
    network.tell_net(Joined(1, fresh=False))
    network.run(ABANDONED_SECONDS + 20.0)
    assert (network.state("alda"), network.state("berit")) == ("in_world", "choosing")
    network.tell_net(Joined(2, fresh=False))
    network.run_until(lambda: network.state("berit") == "in_world", 1.0)
    assert network.figures("alda").logins == 1


@pytest.mark.per_platform
def test_it_is_one_instance_and_outlives_one_of_its_sims(shell, home):  # noqa: F811
    words = "--count", 3, "--sims", 2, "--record", "fleet.pcap", "--bot", shell.write("bot.py", BOT)
    fleet = shell.start("fleet", *words)
    assert fleet.stdout.readline() == "All are here.\n"  # so they share their file's variables
    status = shell.in_world()
    assert [each["name"] for each in status["characters"] if each["cell"]] == ["Bot1", "Bot2", "Bot3"]
    assert list(status["processes"]) == ["net", "sim", "sim-1", "sim-2"]

    sim, net = (
        Client(json.loads(next(home.rglob(f"{hub}.bus")).read_text("utf-8"))) for hub in ("sim", "net")
    )
    assert len(net.until(lambda: net.newest.get("net.health"))["links"]) == 3
    sim.send("client.describe", {})
    sim.first("sim.described")
    guid = sim.first("sim.character", account="bot3", state="in_world")["guid"]
    assert sim.command("client.say", account="bot3", text="Hello") is None
    assert sim.first("sim.heard", account="bot1", text="Hello")["sender_guid"] == guid
    assert sim.pose(guid)[1] == status["characters"][2]["cell"]
    for client in sim, net:
        client.context.destroy(linger=0)

    psutil.Process(status["processes"]["sim-2"]["pid"]).kill()
    lines = {fleet.stdout.readline().strip() for _ in range(4)}
    assert lines == {"bot2 is out.", "bot3 is out.", "bot2 is back.", "bot3 is back."}

    processes = family(fleet)
    assert shell.run("stop").returncode == 0
    result = shell.finish(fleet)
    assert {"logins: 5", "failures: 0", "lost connections: 0"} <= set(result.stdout.splitlines())
    assert "bot1 is out." not in result.stdout
    assert not any(map(alive, processes))
    recording = (shell.folder / "fleet.pcap").read_bytes()
    assert b"bot1" in recording and b"bot3" in recording
