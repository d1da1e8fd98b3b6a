"""Workers ask Locust's master for each account. Where there is no master, the one process asks itself."""

import itertools
from typing import Any, Final

from gevent.event import AsyncResult
from locust.env import Environment
from locust.rpc.protocol import Message
from locust.runners import MasterRunner, Runner, WorkerRunner

from drudge.fleets.leases import Leases

_ASK: Final = "drudge_ask_account"
_GRANT: Final = "drudge_grant_account"
_GIVE_BACK: Final = "drudge_give_back_account"
_ASK_AGAIN_SECONDS: Final = 10.0  # Locust loses messages when it resets a connection


class Accounts:
    def __init__(self, environment: Environment, runner: Runner) -> None:
        self._environment, self._runner = environment, runner
        self._leases = Leases()
        self._numbers = itertools.count()
        self._awaited: dict[int, Any] = {}
        if not isinstance(runner, WorkerRunner):
            runner.register_message(_ASK, self._grant)
            runner.register_message(_GIVE_BACK, self._take_back)
        if not isinstance(runner, MasterRunner):
            runner.register_message(_GRANT, self._receive)

    def take(self) -> str:
        """Waits for the master's answer."""
        while True:
            self._awaited[number := next(self._numbers)] = answer = AsyncResult()
            try:
                self._runner.send_message(_ASK, {"number": number})
                if account := answer.wait(_ASK_AGAIN_SECONDS):
                    return str(account)
            finally:
                del self._awaited[number]

    def give_back(self, account: str) -> None:
        self._runner.send_message(_GIVE_BACK, {"account": account})

    def _receive(self, msg: Message, **_: object) -> None:
        if (answer := self._awaited.get(msg.data["number"])) is not None:
            answer.set(msg.data["account"])
        else:  # its user has been stopped meanwhile
            self.give_back(msg.data["account"])

    # On the master

    def _grant(self, msg: Message, **_: object) -> None:
        prefix = getattr(self._environment.parsed_options, "account", "").strip() or "bot"
        account = self._leases.take(prefix, msg.node_id)
        self._runner.send_message(_GRANT, {"number": msg.data["number"], "account": account}, msg.node_id)

    def _take_back(self, msg: Message, **_: object) -> None:
        self._leases.give_back(msg.data["account"], msg.node_id)
