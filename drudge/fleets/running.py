"""Runs a fleet, with a live table and a summary."""

import time
from pathlib import Path

import msgspec
from rich.table import Table

from common.bus.replica import WorldReplica
from common.errors import DrudgeError
from common.instance import Instance
from common.settings import parse_server
from drudge.fleets.config import Fleet
from drudge.fleets.live_table import LiveTable, live_table
from drudge.fleets.report import status_table, summary
from drudge.fleets.stats import FleetStats
from drudge.launch import configs, startup
from drudge.launch.dat_choice import IslandCheck
from drudge.launch.foreground import launching, preparing, supervise
from drudge.launch.processes import BotsConfig
from services.net.account_tools import probe


def run_fleet(fleet: Fleet, record: Path | None, arguments: tuple[bytes, ...] = ()) -> int:
    """Until the bots have ended or, if there are none, until it is stopped. Returns the exit status."""
    with preparing(instance := Instance(fleet.settings.instance)):
        choice = configs.dat_choice(fleet.settings)
    dats, island_check = str(choice.folder), IslandCheck(choice)
    logins = [member.login for member in fleet.members]
    specs = [member.spec for member in fleet.members if member.spec]
    stats, began, error = FleetStats(login.account for login in logins), None, ""
    try:
        with live_table() as table, launching(instance) as (launcher, stop):
            instance.files.remove("bots")
            began = time.perf_counter()
            launcher.terminal = table.write_end if table else None
            startup.start_services(launcher, fleet.settings, dats, logins, True, record)
            if specs:
                launcher.start(
                    "bot",
                    lambda _: BotsConfig(instance.name, specs, launched=True, arguments=arguments),
                )
            for replica in supervise(launcher, stop):
                if stop.is_set() or instance.pids.asked_to_stop("launcher"):
                    break  # a closing console tells every process at once, and their leaving is no failure
                stats.update(replica.characters, replica.links)
                for process in ("net", "realm"):
                    stats.record_process(process, instance.pids.get(process))
                island_check.check(replica)
                if (status := launcher.ended.get("bot")) is not None:
                    stats.record_bots(_outcomes(instance))
                    stats.end_bots((m.login.account for m in fleet.members if m.spec), status)
                if table:
                    _redraw(table, stats, replica, instance, at_once=status is not None)
                if status is not None:
                    break
    except Exception as cause:
        error = str(cause) or type(cause).__name__
        raise
    finally:
        if began is not None:
            seconds = time.perf_counter() - began
            stats.record_bots(_outcomes(instance))
            if not error and fleet.settings.server:
                _check_server(fleet.settings.server, stats)
            stats.end(error)
            print(*summary(stats, seconds), sep="\n", flush=True)
    return 1 if stats.failures() else 0


def _outcomes(instance: Instance) -> dict[str, str]:
    return msgspec.json.decode(instance.files.read("bots") or "{}", type=dict[str, str])


def _redraw(
    table: LiveTable, stats: FleetStats, replica: WorldReplica, instance: Instance, at_once: bool
) -> None:
    def build(most_rows: int) -> Table:
        stats.record_bots(_outcomes(instance))
        return status_table(stats, replica, most_rows)

    table.redraw(build, at_once)


def _check_server(server: str, stats: FleetStats) -> None:
    """Net takes 15 s of silence to give a server up, so it misses one that crashed just before the end."""
    if any(account.connected for account in stats.accounts.values()):
        try:
            if probe(*parse_server(server)) is None:
                stats.lose_connections("The server had stopped answering when the run ended.")
        except DrudgeError as error:  # its name can no longer be looked up
            stats.lose_connections(str(error))
