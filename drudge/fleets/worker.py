"""The fleet of one Locust worker: a launcher that takes its orders on standard input, and ends with that.

It is a process of its own because Locust patches the standard library for gevent, under which threads,
asyncio and ZeroMQ do not work as Drudge needs.
"""

import logging
import os
import re
import secrets
import shutil
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, Final

import msgspec

from common import settings as user_settings
from common.bus.replica import BY_ACCOUNT, WorldReplica
from common.errors import DrudgeError
from common.files import retry_while_busy
from common.instance import Instance
from common.settings import Settings
from common.text import printable
from common.user_paths import user_path
from drudge.bots.timings import BOT, Timing
from drudge.fleets.monitor import CLOSING_SECONDS, Monitor
from drudge.fleets.options import bot_file, check_spread
from drudge.fleets.roster import Roster
from drudge.fleets.stats import FleetStats
from drudge.fleets.worker_messages import Failed, Join, Leave, News, Notice, Order, Released, Request, Setup
from drudge.launch import configs, startup
from drudge.launch.dat_choice import IslandCheck
from drudge.launch.foreground import launching, preparing
from drudge.launch.launcher import Launcher
from drudge.launch.play import bot_spec_for
from drudge.launch.processes import BotsConfig, FleetBots
from drudge.launch.supervising import supervise
from services.net.config import MAX_ACCOUNTS, FleetOptions

_NUMBERS: Final = re.compile(r"0x[0-9A-Fa-f]+|\d+(\.\d+)?")
_LONGEST_FAILURE: Final = 300


class _Pipes:
    """The two pipes to the worker, moved to where neither a child nor a `print` can reach them."""

    def __init__(self) -> None:
        self._input: BinaryIO = os.fdopen(os.dup(0), "rb")
        self._output: BinaryIO = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.first_line = self._input.readline()
        self.orders: SimpleQueue[Order] = SimpleQueue()
        self.closed = threading.Event()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, news: News) -> None:
        with suppress(OSError):  # the worker has gone, which its other pipe shows
            self._output.write(msgspec.json.encode(news) + b"\n")
            self._output.flush()

    def _read(self) -> None:
        with suppress(OSError, msgspec.DecodeError):  # it was killed in the middle of a line
            for line in self._input:
                self.orders.put(msgspec.json.decode(line, type=Order))
        self.closed.set()


class _WorkerFleet:
    def __init__(self, pipes: _Pipes, setup: Setup, instance: Instance) -> None:
        self.had_failures = False
        self._pipes, self._setup, self._instance = pipes, setup, instance
        self._stats, self._roster = FleetStats((), self._report), Roster(instance)
        self._spells_told = 0  # of overload, in seconds

    def run(self) -> None:
        check_spread(float(self._setup.spread))
        settings = self._settings()
        with preparing(self._instance):
            choice = configs.dat_choice(settings)
        island_check = IslandCheck(choice)
        fleet = FleetOptions(None, configs.account(settings, create=True), CLOSING_SECONDS)
        with launching(self._instance) as (launcher, stop):
            monitor = Monitor(self._instance, settings, self._stats)
            startup.start_services(launcher, settings, str(choice.folder), [], True, None, fleet)
            self._start_bots(launcher)
            self._pipes.send(Notice(logging.INFO, f"To watch these users: drudge view{self._instance.flag}"))
            for replica in supervise(launcher, stop):
                if self._pipes.closed.is_set() or stop.is_set():
                    break
                self._take_orders()
                self._observe(monitor, replica)
                island_check.check(replica)
                if launcher.ended.pop("bot", None) is not None:
                    self._report(Timing(BOT, None, "The bots' process has ended."))
                    self._start_bots(launcher)
        monitor.finish()

    def _settings(self) -> Settings:
        """As for `drudge fleet`, the server never comes from the settings file."""
        server = self._setup.server or user_settings.from_environment().get("server", "")
        user_settings.check("server", server)
        own = {"server": server, "account": "the fleet", "character": "", "instance": self._instance.name}
        settings = configs.load_settings(None, {}, own)
        if server and not user_settings.stored_password(settings):
            raise DrudgeError(
                "There is no password for the accounts. Set DRUDGE_PASSWORD or DRUDGE_PASSWORD_FILE "
                "where each worker is started."
            )
        return settings

    def _start_bots(self, launcher: Launcher) -> None:
        fleet = FleetBots(float(self._setup.spread), label=True, follows_roster=True)
        arguments = tuple(map(os.fsencode, self._setup.arguments))
        launcher.start("bot", lambda _: BotsConfig(self._instance.name, [], True, arguments, fleet))

    def _take_orders(self) -> None:
        while not self._pipes.orders.empty():
            match self._pipes.orders.get():
                case Join(account, bot):
                    try:
                        self._admit(account, bot)
                    except DrudgeError as error:
                        self._report(Timing("login", None, str(error)))
                case Leave(account) if account in self._roster:
                    self._stats.accounts[account].leaving = True
                    self._roster.remove(account, time.perf_counter())
                case Leave(account):
                    self._pipes.send(Released(account))

    def _admit(self, account: str, bot: str) -> None:
        if len(self._roster) >= MAX_ACCOUNTS:
            raise DrudgeError(f"A worker hosts at most {MAX_ACCOUNTS:,} users. Start more workers.")
        user_settings.check("account", account)
        spec = bot_spec_for(bot_file(user_path(bot)), None, False, BY_ACCOUNT + account)
        assert spec
        self._roster.add(account, spec)
        self._stats.add(account)

    def _observe(self, monitor: Monitor, replica: WorldReplica) -> None:
        monitor.observe({"sim": replica})
        # A sim that has just been restarted lists nobody until it has heard from net.
        listed = replica.links if replica.links or replica.characters else None
        for account in self._roster.update(listed, time.perf_counter()):
            del self._stats.accounts[account]
            self._pipes.send(Released(account))
        if (spells := monitor.overload.overloaded.total()) > 2 * self._spells_told:
            self._spells_told = spells
            self._pipes.send(Notice(logging.WARNING, monitor.overload.warning()))

    def _report(self, timing: Timing) -> None:
        failure = printable(timing.failure[:_LONGEST_FAILURE])
        self.had_failures |= bool(failure) and timing.name in ("login", "connection", BOT)
        if timing.name not in ("login", "connection"):  # Locust has a row for each different text
            failure = _NUMBERS.sub("N", failure)
        self._pipes.send(
            Request(timing.name, None if timing.seconds is None else timing.seconds * 1000, failure)
        )


def main() -> int:
    pipes, instance = _Pipes(), Instance(f"locust-{secrets.token_hex(4)}")
    if not pipes.first_line:
        return 0
    fleet = _WorkerFleet(pipes, msgspec.json.decode(pipes.first_line, type=Setup), instance)
    try:
        fleet.run()
    except DrudgeError as error:
        pipes.send(Failed(printable(str(error))))
        pipes.closed.wait()  # on Windows, gevent prints a traceback if it writes to a process that has ended
        return 1
    if fleet.had_failures:
        pipes.send(Notice(logging.INFO, f"Drudge's logs are in {instance.folder}"))
    else:
        logging.shutdown()  # Windows deletes no file that is open
        with suppress(OSError):
            retry_while_busy(lambda: shutil.rmtree(instance.folder))
    return 0


if __name__ == "__main__":
    sys.exit(main())
