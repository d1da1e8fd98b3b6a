"""Runs a fleet, with a live table and a summary."""

import statistics
import time
from pathlib import Path

import msgspec
from rich.table import Table
from rich.text import Text

from common.bus.replica import WorldReplica
from common.coordinates import loc_text, map_text
from common.instance import Instance
from common.text import printable
from drudge.fleets.live import live_table
from drudge.fleets.roster import Fleet
from drudge.launch import configs, session
from drudge.launch.dat_choice import GuessCheck
from drudge.launch.processes import BotsConfig
from drudge.launch.watching import launching, supervise


class Tally:
    """What is known of each account. It outlasts a restart of the sim."""

    def __init__(self, accounts: list[str], instance: Instance) -> None:
        self._accounts, self._instance = accounts, instance
        self.replica = WorldReplica(lambda _: None)
        self._entered: set[str] = set()
        self._began = time.perf_counter()
        instance.note("bots", "{}")

    def update(self, replica: WorldReplica) -> None:
        self.replica = replica
        self._entered.update(name for name, info in replica.characters.items() if info.state == "in_world")

    def outcomes(self) -> dict[str, str]:
        return msgspec.json.decode(self._instance.noted("bots"), type=dict[str, str])

    def failures(self) -> dict[str, str]:
        bots = {
            name: how.removeprefix("failed: ")
            for name, how in self.outcomes().items()
            if how.startswith("failed")
        }
        return bots | {
            name: info.detail for name, info in self.replica.characters.items() if info.state == "failed"
        }

    def table(self, most_rows: int) -> Table:
        """Those in trouble come first, since not all may fit."""
        outcomes, failures = self.outcomes(), self.failures()
        playing = sum(info.state == "in_world" for info in self.replica.characters.values())
        caption = f"{playing} of {len(self._accounts)} in the world, {len(failures)} failed"
        table = Table("Character", "State", "Place", "Ping", "Resends", "Bot", caption=caption, box=None)
        for name in sorted(self._accounts, key=lambda name: name not in failures)[:most_rows]:
            info, link = self.replica.characters.get(name), self.replica.links.get(name)
            at = self.replica.position_of(info.guid) if info else None
            cells = (
                info.name if info and info.name else name,
                info.state if info else "connecting",
                (map_text(at) or loc_text(at)[:10]) if at else "",
                f"{link.ping * 1000:.0f} ms" if link and link.ping is not None else "",
                str(link.resends) if link else "",
                failures.get(name) or outcomes.get(name, ""),
            )
            table.add_row(*(Text(printable(cell), no_wrap=True, overflow="ellipsis") for cell in cells))
        return table

    def summary(self) -> list[str]:
        links, failures = self.replica.links, self.failures()
        played = self._entered | {name for name, how in self.outcomes().items() if how in ("running", "done")}
        logins = sum(
            max(links[name].logins if name in links else 0, name in played) for name in self._accounts
        )
        pings = [link.ping * 1000 for link in links.values() if link.ping is not None]
        ping = (
            f"median {statistics.median(pings):.0f} ms, worst {max(pings):.0f} ms"
            if pings
            else "not measured"
        )
        return [
            f"Fleet of {len(self._accounts)}, run for {time.perf_counter() - self._began:.0f} s",
            f"logins: {logins}",
            f"failures: {len(failures)}",
            f"ping: {ping}",
            f"resends: {sum(link.resends for link in links.values())}",
            *(printable(f"{name} failed: {why}") for name, why in failures.items()),
        ]


def run_fleet(fleet: Fleet, record: Path | None) -> int:
    """Until the bots have ended or, if there are none, until it is stopped. Returns the exit status."""
    instance, choice = Instance(fleet.settings.instance), configs.dat_choice(fleet.settings)
    dats, guess = str(choice.folder), GuessCheck(choice)
    logins = [member.login for member in fleet.members]
    assignments = [member.assignment for member in fleet.members if member.assignment]
    tally = None
    try:
        with live_table() as table, launching(instance) as (launcher, stop):
            tally = Tally([login.account for login in logins], instance)
            launcher.terminal = table.inlet if table else None
            session.start_core(launcher, fleet.settings, dats, logins, True, record)
            if assignments:
                launcher.start("bot", lambda _: BotsConfig(instance.name, assignments, launched=True))
            for replica in supervise(launcher, stop):
                tally.update(replica)
                guess.check(replica)
                if table:
                    table.redraw(tally.table, at_once="bot" in launcher.ended)
                if "bot" in launcher.ended:
                    break
    finally:
        if tally:
            print(*tally.summary(), sep="\n", flush=True)
    return 1 if tally.failures() or launcher.ended.get("bot") else 0
