"""A fleet's figures over its whole run, gathered from processes that each forget theirs when restarted."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Final

from common.bus.topics import CharacterInfo, LinkFigures

_LONGEST_PING_MS: Final = 60_000  # longer ones share its bin, which bounds the histogram
_PLAYING: Final = ("portal_space", "in_world")


class PingHistogram:
    """Any number of pings, to the nearest millisecond."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self.worst = 0

    def add(self, seconds: float) -> None:
        milliseconds = round(seconds * 1000)
        self.counts[min(milliseconds, _LONGEST_PING_MS)] += 1
        self.worst = max(self.worst, milliseconds)

    def median(self) -> int:
        """Of an even number, the lower of the middle two. There must be at least one."""
        left = (self.counts.total() + 1) // 2
        for milliseconds in sorted(self.counts):
            if (left := left - self.counts[milliseconds]) <= 0:
                break
        return milliseconds


@dataclass
class AccountStats:
    link: LinkFigures  # the latest, which counts from when this net started
    earlier_logins: int = 0  # under earlier nets
    earlier_resends: int = 0
    entries: int = 0  # into the world, as the sim told of them
    playing: bool = False
    connected: bool = False  # stays true while only the sim restarts
    lost_connections: int = 0
    why_lost: str = ""
    offline_reason: str = ""  # why it is not in the world just now
    bot: str = ""  # once it has begun: "running", "done" or "failed: why"
    failure: str = ""  # of its login or its bot

    @property
    def logins(self) -> int:
        """Net's count comes a second or two late, and the sim's misses a visit between two polls."""
        return max(self.earlier_logins + self.link.logins, self.entries, int(self.bot in ("running", "done")))

    @property
    def resends(self) -> int:
        return self.earlier_resends + self.link.resends

    def lose_connection(self, why: str) -> None:
        if self.connected:
            self.connected, self.why_lost = False, why
            self.lost_connections += 1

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

    def why_failed(self) -> str:
        """Empty if nothing has gone wrong."""
        if self.failure or not self.lost_connections:
            return self.failure
        times = "once" if self.lost_connections == 1 else f"{self.lost_connections} times"
        return f"It lost its connection {times}. {self.why_lost}".strip()


class FleetStats:
    def __init__(self, accounts: Iterable[str]) -> None:
        self.accounts = {name: AccountStats(LinkFigures(name, "connecting")) for name in accounts}
        self.pings = PingHistogram()
        self._bots_process_failure = ""
        self._pids: dict[str, int | None] = {}

    def record_process(self, name: str, pid: int | None) -> None:
        """For net and the realm: a change of id means that every connection was lost."""
        if self._pids.get(name) not in (None, pid):
            self.lose_connections(f"Drudge's {name} process ended.")
        self._pids[name] = pid

    def lose_connections(self, why: str) -> None:
        for account in self.accounts.values():
            account.lose_connection(why)

    def update(self, characters: Mapping[str, CharacterInfo], links: Mapping[str, LinkFigures]) -> None:
        """Records the sim's latest state."""
        self._record_links({name: link for name, link in links.items() if name in self.accounts})
        for name, account in self.accounts.items():
            account.record_state(characters.get(name))

    def _record_links(self, links: Mapping[str, LinkFigures]) -> None:
        # The sim repeats a dead net's figures, so only a count that falls shows where the new net's begin.
        restarted = any(
            link.logins < self.accounts[name].link.logins or link.resends < self.accounts[name].link.resends
            for name, link in links.items()
        )
        for name, link in links.items():
            account = self.accounts[name]
            if restarted:
                account.earlier_logins += account.link.logins
                account.earlier_resends += account.link.resends
            if link.ping is not None and link.ping != account.link.ping:  # each is repeated until the next
                self.pings.add(link.ping)
            account.link = link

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
