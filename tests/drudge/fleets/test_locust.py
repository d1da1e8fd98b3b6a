"""Locust with real processes, on loopback. It is not imported here, as it patches the standard library."""

import csv
import json
import socket
import threading
from collections import Counter
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.processes import PASSWORD, alive, eventually, family, shell  # noqa: F401
from tests.reference import ROOT

# ruff: noqa: F811

EXAMPLE = ROOT / "examples" / "locustfile.py"
# A second locustfile, which keeps a copy of every message that its process sends.
KEEP_MESSAGES = """
import os
from locust.rpc.protocol import Message

def serialize(self, original=Message.serialize):
    with open(f"messages-{os.getpid()}", "ab") as file:
        file.write(data := original(self))
    return data

Message.serialize = serialize
"""
BOT = """
import os, sys
open(f"{bot.account} {os.getppid()} {sys.argv[1]}.played", "w").close()
await bot.say("hello")
try:
    await bot.tell("Nobody", "hello")
except drudge.ActionError:
    await asyncio.sleep(1000)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster:
    def __init__(self, shell, *flags):
        self._shell, self._port, self._web_port = shell, free_port(), free_port()
        self._files = f"{EXAMPLE},{shell.write('keep_messages.py', KEEP_MESSAGES)}"
        self.output = []
        self.master = self._start(
            *("--master", "--master-bind-host", "127.0.0.1", "--master-bind-port", self._port),
            *("--web-host", "127.0.0.1", "--web-port", self._web_port, *flags),
        )

    def add_worker(self):
        count = len(self.state()["workers"])
        worker = self._start("--worker", "--master-host", "127.0.0.1", "--master-port", self._port)
        eventually(lambda: len(self.state()["workers"]) > count, "a worker")
        return worker

    def page(self, path, **form):
        def fetch():
            with suppress(OSError), build_opener(ProxyHandler({})).open(url, data, 10) as answer:
                return answer.read().decode()

        url, data = f"http://127.0.0.1:{self._web_port}/{path}", urlencode(form).encode() or None
        return eventually(fetch, "Locust's web page")

    def state(self):
        return json.loads(self.page("stats/requests"))

    def requests(self):
        rows = csv.DictReader(self.page("stats/requests/csv").splitlines())
        return {row["Name"]: (int(row["Request Count"]), int(row["Failure Count"])) for row in rows}

    def set_users(self, count):
        assert json.loads(self.page("swarm", user_count=count, spawn_rate=100))["success"]

    def _start(self, *flags):
        process = self._shell.start("-f", self._files, *flags, program=("-m", "locust"))
        threading.Thread(target=self._keep_output, args=[process], daemon=True).start()
        return process

    def _keep_output(self, process):
        with suppress(ValueError):  # the shell has closed it
            for line in process.stderr:
                self.output.append(line)
                print(line, end="")


@pytest.mark.per_platform
def test_a_master_and_two_workers(shell, home):
    def played():
        """Each account that has been played, with the worker's fleet that played it."""
        return sorted(tuple(file.stem.split()[:2]) for file in shell.folder.glob("* word.played"))

    def logged_off():
        logs = "".join(log.read_text(encoding="utf-8") for log in home.glob("instances/*/net.log"))
        return logs.count("offline: Logged off.")

    _, (_, server) = shell.realm()
    cluster = Cluster(
        shell, "--host", server, "--bot", shell.bot(BOT), "--bot-argument", "word", "--csv", "out"
    )
    first, second = cluster.add_worker(), cluster.add_worker()
    cluster.set_users(4)
    expected = {"login": (4, 0), "say": (4, 0), "tell": (4, 4)}
    eventually(lambda: cluster.requests().items() >= expected.items(), "the requests")
    assert [account for account, _ in played()] == ["bot1", "bot2", "bot3", "bot4"]
    assert list(Counter(fleet for _, fleet in played()).values()) == [2, 2]

    orphans = family(first)
    assert len(orphans) >= 5  # itself, its launcher, net, sim and the bots
    first.kill()
    eventually(lambda: not any(map(alive, orphans)), "the killed worker's processes to end")

    eventually(lambda: "missing" in [each["state"] for each in cluster.state()["workers"]], "its loss")
    third = cluster.add_worker()  # it joins late, and takes over the lost users with accounts of its own
    eventually(lambda: len(played()) == 6, "the new worker's users")
    assert [account for account, _ in played()] == [f"bot{number}" for number in range(1, 7)]

    cluster.set_users(3)
    eventually(lambda: logged_off() == 1, "a user to log off")
    cluster.set_users(4)
    eventually(lambda: cluster.requests()["login"] == (7, 0), "a user to be added")
    assert "connection" not in cluster.requests()

    seen = [
        cluster.page(path) for path in ("", "stats/requests", "stats/failures/csv", "stats/report", "logs")
    ]
    others = family(second) + family(third)
    for worker in (second, third):
        worker.terminate()
    eventually(lambda: not any(map(alive, others)), "the other workers' processes to end")
    files = [*shell.folder.glob("messages-*"), *shell.folder.glob("out_*.csv")]
    seen += [file.read_text(encoding="latin-1") for file in files] + cluster.output
    assert "drudge_grant_account" in "".join(seen)
    assert PASSWORD not in "".join(seen)


@pytest.mark.per_platform
def test_a_worker_with_no_password_says_so_in_each_login(shell):
    flags = ("--headless", "--users", 2, "--spawn-rate", 100, "--run-time", 1, "--host", "127.0.0.1:9")
    result = shell.run("-f", EXAMPLE, *flags, program=("-m", "locust"), DRUDGE_PASSWORD=None)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert ["2", "AC", "login:", "There", "is", "no", "password"] in [
        line.split()[:7] for line in result.stderr.split("\n")
    ]
