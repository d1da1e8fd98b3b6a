"""A Locust user that is a character with a bot, and the options and events that go with it."""

import os
from argparse import Namespace
from typing import Any, ClassVar

from gevent.event import Event
from locust import User, events, task
from locust.argument_parser import LocustArgumentParser
from locust.env import Environment

from drudge.fleets.worker_messages import Setup
from drudge.load.accounts import Accounts
from drudge.load.fleet_process import FleetProcess


class BotUser(User):
    """One character, which logs in when the user starts and runs its bot until the user is stopped."""

    abstract = True
    bot: ClassVar[str | os.PathLike[str] | None] = None  # a file, "wander" or "hunt"; None leaves it to --bot

    @task
    def _play(self) -> None:
        worker = _workers[self.environment]
        fleet = worker.fleet(self.host or "")
        account = worker.accounts.take()
        try:
            fleet.join(account, os.fspath(self.bot or worker.option("bot") or "wander"))
            Event().wait()
        finally:
            fleet.leave(account)


class _Worker:
    """What the users of one Locust process share. Each test has a fleet of its own."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner
        self.accounts = Accounts(environment, environment.runner)
        self._environment = environment
        self._own_options = dict(vars(environment.parsed_options or Namespace()))
        self._current: FleetProcess | None = None
        self._closed: list[FleetProcess] = []
        # The master does not wait long for a worker's last figures, so only quitting waits for the log-off.
        environment.events.test_stop.add_listener(self._close)
        environment.events.quitting.add_listener(self._close_and_wait)

    def option(self, name: str) -> Any:
        """Locust overwrites a worker's options with the master's, even with those left out there."""
        return getattr(self._environment.parsed_options, name, None) or self._own_options.get(name)

    def fleet(self, server: str) -> FleetProcess:
        if self._current is None:
            setup = Setup(server, str(self.option("spread") or 0), self.option("bot_argument") or [])
            self._current = FleetProcess(self._environment, setup, self.accounts.give_back)
        return self._current

    def _close(self, **_: object) -> None:
        if self._current:
            self._current.close()
            self._closed.append(self._current)
            self._current = None

    def _close_and_wait(self, **_: object) -> None:
        self._close()
        for fleet in self._closed:
            fleet.wait()


_workers: dict[Environment, _Worker] = {}


def _add_options(parser: LocustArgumentParser) -> None:
    parser.add_argument(
        "--bot",
        default="",
        env_var="DRUDGE_BOT",
        metavar="FILE",
        help="A bot file, hunt or wander (the default)",
    )
    parser.add_argument(
        "--bot-argument",
        action="append",
        metavar="WORD",
        include_in_web_ui=False,
        help="A word for the bot's sys.argv",
    )
    parser.add_argument(
        "--account",
        default="bot",
        env_var="DRUDGE_ACCOUNT",
        metavar="NAME",
        help="Accounts are this and a number",
    )
    parser.add_argument(
        "--spread",
        type=float,
        default=0.0,
        metavar="METRES",
        help="First run each to its own spot, at most so far away",
    )


def _begin(environment: Environment, **_: object) -> None:
    _workers[environment] = _Worker(environment)


events.init_command_line_parser.add_listener(_add_options)
events.init.add_listener(_begin)
