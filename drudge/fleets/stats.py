"""A fleet's figures over its whole run, gathered from processes that each forget theirs when restarted."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final

from common.bus.topics import CharacterInfo, LinkFigures
from drudge.bots.timings import Timing
from drudge.fleets.histogram import Histogram

_PLAYING: Final = ("portal_space", "in_world")


def _counts(link: LinkFigures) -> Counter[str]:
    """The figures that only rise for as long as a net lives."""
    return Counter(
        logins=link.logins,
        resends=link.resends,
        packets_sent=link.sent.packets,
        bytes_sent=link.sent.bytes,
        packets_received=link.received.packets,
        bytes_received=link.received.bytes,
    )


@dataclass
class AccountStats:
    link: LinkFigures  # the latest, which counts from when this net started
    listener: Callable[[Timing], None]
    earlier: Counter[str] = field(default_factory=Counter)  # the counts of earlier nets
    entries: int = 0  # into the world, as the sim told of them
    playing: bool = False
    connected: bool = False  # stays true while only the sim restarts
    leaving: bool = False  # on request, so nothing that happens to it counts any more
    given_up: bool = False  # by net, which will not try its login again
    lost_connections: int = 0
    why_lost: str = ""
    offline_reason: str = ""  # why it is not in the world just now
    bot: str = ""  # once it has begun: "running", "done" or "failed: why"
    failure: str = ""  # of its login or its bot

    @property
    def logins(self) -> int:
        """Net's count comes a second or two late, and the sim's misses a visit between two polls."""
        return max(
            self.earlier["logins"] + self.link.logins, self.entries, int(self.bot in ("running", "done"))
        )

    @property
    def resends(self) -> int:
        return self.earlier["resends"] + self.link.resends

    def lose_connection(self, why: str) -> None:
        if self.connected and not self.leaving:
            self.connected, self.why_lost = False, why
            self.lost_connections += 1
            self.listener(Timing("connection", None, why or "The connection was lost."))

    def record_state(self, info: CharacterInfo | None) -> None:
        playing = info is not None and info.state in _PLAYING
        if playing and not self.playing:
            self.entries += 1
            self.connected = True
        self.playing = playing
        if info is None:
            return
        self.offline_reason = info.detail.removesuffix(" Trying again.")
        if info.state in ("offline", "failed"):
            self.lose_connection(self.offline_reason)
        if info.state == "failed":
            self.failure = info.detail or "The login failed."
            if not self.given_up:
                self.given_up = True
                self.listener(Timing("login", None, self.failure))

    def why_failed(self) -> str:
        """Empty if nothing has gone wrong."""
        if self.failure or not self.lost_connections:
            return self.failure
        times = "once" if self.lost_connections == 1 else f"{self.lost_connections} times"
        return f"It lost its connection {times}. {self.why_lost}".strip()


class FleetStats:
    def __init__(self, accounts: Iterable[str], listener: Callable[[Timing], None] = lambda _: None) -> None:
        """The `listener` hears of each login, ping, action and lost connection."""
        self.accounts: dict[str, AccountStats] = {}
        self.logins, self.pings = Histogram(), Histogram()
        self.actions: defaultdict[str, Histogram] = defaultdict(Histogram)  # of those that failed too
        self.failed_actions: Counter[str] = Counter()
        self._listener = listener
        self._bots_process_failure = ""
        self._pids: dict[str, int | None] = {}
        for name in accounts:
            self.add(name)

    def add(self, account: str) -> None:
        self.accounts[account] = AccountStats(LinkFigures(account, "connecting"), self._listener)

    def totals(self) -> Counter[str]:
        return sum((account.earlier + _counts(account.link) for account in self.accounts.values()), Counter())

    def record_process(self, name: str, pid: int | None) -> None:
        """For net and the realm: a change of id means that every connection was lost."""
        if self._pids.get(name) not in (None, pid):
            self.lose_connections(f"Drudge's {name} process ended.", self.accounts)
        self._pids[name] = pid

    def lose_connections(self, why: str, accounts: Iterable[str]) -> None:
        for name in self.accounts.keys() & accounts:
            self.accounts[name].lose_connection(why)

    def update(self, characters: Mapping[str, CharacterInfo], links: Mapping[str, LinkFigures]) -> None:
        """Records the sim's latest state."""
        self.record_links(links)
        for name, account in self.accounts.items():
            account.record_state(characters.get(name))

    def record_links(self, links: Mapping[str, LinkFigures]) -> None:
        news = [
            (account, link)
            for name, account in self.accounts.items()
            if (link := links.get(name, account.link)) is not account.link
        ]
        # The sim repeats a dead net's figures, so only a count that falls shows where the new net's begin.
        restarted = any(_counts(account.link) - _counts(link) for account, link in news)
        for account, link in news:
            before, account.link = account.link, link
            if restarted:
                account.earlier += _counts(before)
            if link.ping is not None and link.ping != before.ping:  # each is repeated until the next
                self.pings.add(link.ping)
                self._listener(Timing("ping", link.ping))
            if link.login_seconds is not None and link.logins > (0 if restarted else before.logins):
                self.logins.add(link.login_seconds)
                self._listener(Timing("login", link.login_seconds))

    def record_action(self, timing: Timing) -> None:
        if timing.seconds is not None:
            self.actions[timing.name].add(timing.seconds)
            self.failed_actions[timing.name] += bool(timing.failure)
        self._listener(timing)

    def record_bots(self, outcomes: Mapping[str, str]) -> None:
        for name, account in self.accounts.items():
            account.bot = outcomes.get(name, account.bot)
            if account.bot.startswith("failed"):
                account.failure = account.failure or account.bot.removeprefix("failed: ")

    def end_bots(self, accounts: Iterable[str], status: int) -> None:
        """The process that ran these accounts' bots has ended, without having been asked to."""
        how = f"by signal {-status}" if status < 0 else f"with status {status}"
        for name in accounts:
            if (account := self.accounts[name]).bot != "done":
                account.failure = account.failure or f"The bots' process ended {how}, with no result for it."
        if status and not any(account.failure for account in self.accounts.values()):
            self._bots_process_failure = f"It ended {how}."

    def time_is_up(self) -> None:
        """A run in which nobody got in has measured nothing, even if no login has been given up yet."""
        if not any(account.logins for account in self.accounts.values()):
            for account in self.accounts.values():
                account.offline_reason = account.offline_reason or "The time was up first."

    def end(self, error: str = "") -> None:
        """The run is over: cut short by this error, if there is one."""
        for account in self.accounts.values():
            if error:
                account.failure = account.failure or error
            elif account.offline_reason and not account.logins:
                account.failure = account.failure or f"It never entered the world. {account.offline_reason}"

    def failures(self) -> dict[str, str]:
        """Who has failed at any time in the run, and why."""
        reasons = {name: account.why_failed() for name, account in self.accounts.items()}
        reasons["the bots' process"] = self._bots_process_failure
        return {name: why for name, why in reasons.items() if why}
