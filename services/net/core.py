"""All of net's logic, with no socket and no clock: datagrams and bus messages go in and come out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

from msgspec import Struct

from common.bus.reliable_channel import Joined, Left, Stalled
from common.bus.topics import (
    EnterWorld,
    LinkFigures,
    NetHealth,
    SkipNeighbours,
    TakeCharacter,
    Transmit,
    TransmitMessage,
)
from common.errors import DrudgeError
from common.liveness import LONGEST_STEP
from common.messages.login import DatResponse
from common.text import printable
from services.net.account import Account, Datagram, Endpoint
from services.net.config import CLOSING_SECONDS, AccountConfig
from services.net.connection import Server
from services.net.neighbours import Neighbours

LOGIN_GAP: Final = 0.025  # between one account's LoginRequest and the next's
HEALTH_SECONDS: Final = 1.0
ABANDONED_SECONDS: Final = 30.0  # without their sim, characters are logged off after this
NO_DATS: Final = DatResponse()  # ACE checks only the files that a client lists


class Output(NamedTuple):
    datagrams: list[Datagram]
    messages: list[Struct]  # for the bus


class Net:
    """Call `poll` after any `handle`, `receive` or `stop`, and at the `deadline`."""

    def __init__(
        self,
        server: Server,
        accounts: Iterable[AccountConfig],
        dats: DatResponse = NO_DATS,
        restarted: bool = False,
    ) -> None:
        self.server = server
        self.accounts: dict[str, Account] = {}
        self._datagrams: list[Datagram] = []
        self._messages: list[Struct] = []
        self._dats = dats
        self._due: dict[str, float] = {}
        names = set()
        for config in accounts:
            if config.account.lower() in names:
                raise DrudgeError(
                    f"The account '{printable(config.account)}' is listed twice. Give each character its own."
                )
            names.add(config.account.lower())
            self._add(config, restarted)
        self._dropped: set[str] = set()  # those that are logging off, to be forgotten
        self._neighbours: defaultdict[int, Neighbours] = defaultdict(Neighbours)  # by their sim
        self._login_gap = LOGIN_GAP
        self._next_login = self._health_at = -math.inf
        self._sim_of: dict[str, int] = {}  # for each account, the peer that last asked for its world
        self._abandon_at: dict[int, float] = {}  # for each of those peers that is away
        self._abandoned: set[str] = set()
        self._expected_by = math.inf  # the next call, unless this process is paused

    @property
    def deadline(self) -> float:
        return min(self._health_at, *self._abandon_at.values(), min(self._due.values(), default=math.inf))

    @property
    def endpoints(self) -> set[Endpoint]:
        """The sockets that are still needed."""
        return {account.endpoint for account in self.accounts.values() if account.connected}

    @property
    def ended(self) -> bool:
        """Whether every account has failed or, after `stop`, disconnected."""
        return all(account.ended for account in self.accounts.values())

    def handle(self, message: Struct, now: float, sender: int = 0) -> None:
        """Take a message from the bus. `sender` is the peer that Joined and Left name."""
        self._discount_pause(now)
        match message:
            case Transmit(name, action) if sender == self._sim_of.get(name):
                self.accounts[name].act(action)
                self._due[name] = now
            case TransmitMessage(name, data) if sender == self._sim_of.get(name):
                self.accounts[name].send_message(data)
                self._due[name] = now
            case EnterWorld(name) if name in self.accounts:
                self._sim_of[name] = sender
                self._abandoned.discard(name)
                self.accounts[name].enter_world()
                self._due[name] = now
            case TakeCharacter(name) if sender == self._sim_of.get(name):
                self.accounts[name].take_character(message, now)
                self._due[name] = now
            case SkipNeighbours(name, skip) if sender == self._sim_of.get(name):
                self.accounts[name].join(self._neighbours[sender], skip)
            case Joined(peer):
                self._health_at = now
                self._sim_returns(peer, now)
            case Left(peer) | Stalled(peer) if peer not in self._abandon_at and self._hosted_by(peer):
                self._abandon_at[peer] = now + ABANDONED_SECONDS
                self._auto_stop(peer, now, applied=True)

    def receive(self, endpoint: Endpoint, datagram: bytes, source: tuple[str, int], now: float) -> None:
        self._discount_pause(now)
        account = self.accounts[endpoint.account]
        if endpoint == account.endpoint and self.server.owns(source) and account.receive(datagram, now):
            self._due[endpoint.account] = now

    def ramp(self, logins_a_second: float, now: float) -> None:
        """Before the first `poll`: spaces out the accounts' first logins."""
        self._login_gap = min(LOGIN_GAP, 1 / logins_a_second)
        for number, account in enumerate(self.accounts.values()):
            account.connect_at = max(account.connect_at, now + number / logins_a_second)

    def set_accounts(self, accounts: Iterable[AccountConfig], now: float) -> None:
        """Logs in those that are new, and logs off those that are left out.

        One that is left out stays in NetHealth until the server has let go of it. Only then can it come back.
        """
        wanted = {config.account: config for config in accounts}
        for name in self.accounts.keys() - wanted.keys() - self._dropped:
            self._dropped.add(name)
            self.accounts[name].close(now)
            self._due[name] = now
        for name, config in wanted.items():
            if name not in self.accounts:
                self._add(config, restarted=False)

    def stop(self, now: float, seconds: float = CLOSING_SECONDS) -> None:
        """Logs everyone off, and waits at most so many `seconds` for the server to confirm it."""
        for name, account in self.accounts.items():
            account.close(now, seconds)
            self._due[name] = now

    def poll(self, now: float) -> Output:
        self._discount_pause(now)
        for sim in [sim for sim, due in self._abandon_at.items() if due <= now]:
            self._abandon(sim, now)
        for name in [name for name, due in self._due.items() if due <= now]:
            account = self.accounts[name]
            if now >= max(account.connect_at, self._next_login):
                self._next_login = now + self._login_gap
                account.connect(now)
            account.poll(now)
            self._due[name] = min(account.deadline, max(account.connect_at, self._next_login))
        if now >= self._health_at:
            self._health_at = now + HEALTH_SECONDS
            self._forget_dropped(now)
            self._messages.append(NetHealth(self.figures()))
        self._expected_by = self._health_at
        output = Output(self._datagrams.copy(), self._messages.copy())
        self._datagrams.clear()
        self._messages.clear()
        return output

    def figures(self) -> list[LinkFigures]:
        return [account.figures() for account in self.accounts.values()]

    def failures(self) -> dict[str, str]:
        """The accounts that have failed, with the reasons."""
        return {
            name: each.status.detail for name, each in self.accounts.items() if each.status.state == "failed"
        }

    def inherit(self, failures: Mapping[str, str]) -> None:
        """Before the first `poll`: take over the `failures` of the net that this one replaces."""
        for name, reason in failures.items():
            if name in self.accounts:
                self.accounts[name].stay_failed(reason)

    def failure(self) -> str:
        """Why the accounts that have failed did, each reason once."""
        names_by_reason: dict[str, list[str]] = {}
        for name, reason in self.failures().items():
            names_by_reason.setdefault(reason, []).append(printable(name))
        return "\n".join(
            f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {reason}"
            for reason, names in names_by_reason.items()
        )

    def _add(self, config: AccountConfig, restarted: bool) -> None:
        self.accounts[config.account] = Account(
            config, self.server, self._dats, self._datagrams, self._messages, restarted
        )
        self._due[config.account] = -math.inf

    def _forget_dropped(self, now: float) -> None:
        for name in list(self._dropped):
            if self.accounts[name].ended and now >= self.accounts[name].held_until:
                self._dropped.remove(name)
                del self.accounts[name], self._due[name]
                self._sim_of.pop(name, None)
                self._abandoned.discard(name)

    def _discount_pause(self, now: float) -> None:
        if (pause := now - self._expected_by) > LONGEST_STEP:
            self._expected_by = math.inf
            self._abandon_at = {sim: due + pause for sim, due in self._abandon_at.items()}
            for account in self.accounts.values():
                account.discount(pause, now)

    def _hosted_by(self, sim: int) -> list[str]:
        return [name for name, peer in self._sim_of.items() if peer == sim]

    def _auto_stop(self, sim: int, now: float, *, applied: bool) -> None:
        for name in self._hosted_by(sim):
            self.accounts[name].auto_stop(applied=applied)
            self._due[name] = now

    def _abandon(self, sim: int, now: float) -> None:
        del self._abandon_at[sim]
        for name in self._hosted_by(sim):
            if (goal := self.accounts[name].goal).in_world:
                goal.in_world = False
                self._abandoned.add(name)
                self._due[name] = now

    def _sim_returns(self, sim: int, now: float) -> None:
        """It was only frozen, and takes it that all is as it left it."""
        self._abandon_at.pop(sim, None)
        self._auto_stop(sim, now, applied=False)
        for name in self._abandoned.intersection(self._hosted_by(sim)):
            self._abandoned.remove(name)
            self.accounts[name].enter_world()
