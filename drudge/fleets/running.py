"""Runs a fleet, with a live table and a summary."""

import json
import logging
import time
from collections.abc import Collection
from pathlib import Path

import msgspec
from rich.table import Table

from common.bus.replica import BY_ACCOUNT, WorldReplica
from common.instance import Instance
from drudge.fleets.config import Fleet
from drudge.fleets.live_table import LiveTable, live_table
from drudge.fleets.monitor import CLOSING_SECONDS, Monitor
from drudge.fleets.report import json_report, load_figures, status_table, summary, warnings
from drudge.fleets.sims import share_out, sims_needed, usable_cores
from drudge.fleets.stats import FleetStats
from drudge.launch import configs, startup
from drudge.launch.dat_choice import IslandCheck
from drudge.launch.foreground import launching, preparing
from drudge.launch.launcher import Launcher
from drudge.launch.processes import BotsConfig, BotSpec, FleetBots
from drudge.launch.supervising import supervise_sims
from services.net.config import FleetOptions

log = logging.getLogger(__name__)


def run_fleet(
    fleet: Fleet, record: Path | None, arguments: tuple[bytes, ...] = (), as_json: bool = False
) -> int:
    """Until the bots have ended, the time is up or it is stopped. Returns the exit status."""
    with preparing(instance := Instance(fleet.settings.instance)):
        choice = configs.dat_choice(fleet.settings)
    island_check, duration = IslandCheck(choice), fleet.load.duration
    accounts = [member.login.account for member in fleet.members]
    shares = share_out(accounts, fleet.load.sims or sims_needed(len(accounts), usable_cores()))
    stats, monitor, error = FleetStats(accounts), None, ""
    began = ended = time.perf_counter()
    under_way = False
    try:
        with live_table() as table, launching(instance) as (launcher, stop):
            instance.files.remove("bots")
            monitor = Monitor(instance, fleet.settings, stats)
            launcher.terminal, launcher.keeps_stdout = table.write_end if table else None, as_json
            _start(launcher, fleet, shares, str(choice.folder), record, arguments)
            for sims in supervise_sims(launcher, stop, shares or ["sim"]):
                ended = time.perf_counter()
                if not under_way and any(replica.characters for replica in sims.values()):
                    began, under_way = ended, True  # Drudge's own start is no part of the run
                if stop.is_set() or instance.pids.asked_to_stop("launcher"):
                    break  # a closing console tells every process at once, and their leaving is no failure
                monitor.observe(sims)
                for replica in sims.values():
                    island_check.check(replica)
                if (status := launcher.ended.get("bot")) is not None:
                    stats.record_bots(_outcomes(instance))
                    stats.end_bots((m.login.account for m in fleet.members if m.spec), status)
                if table:
                    _redraw(table, monitor, sims.values(), instance, at_once=status is not None)
                if status is not None:
                    break
                if duration and under_way and ended - began >= duration:
                    stats.time_is_up()
                    break
    except Exception as cause:
        error, ended = str(cause) or type(cause).__name__, time.perf_counter()
        raise
    finally:
        if monitor:
            monitor.finish()
            stats.record_bots(_outcomes(instance))
            stats.end(error)
            _print_report(monitor, ended - began, as_json, with_figures=duration is not None)
    return 1 if stats.failures() else 0


def _start(
    launcher: Launcher,
    fleet: Fleet,
    shares: dict[str, list[str]],
    dats: str,
    record: Path | None,
    arguments: tuple[bytes, ...],
) -> None:
    load, logins = fleet.load, [member.login for member in fleet.members]
    options = FleetOptions(load.ramp, closing_seconds=CLOSING_SECONDS, sims=shares)
    for sim, accounts in shares.items():
        log.info("%s hosts %s to %s.", sim, accounts[0], accounts[-1])
    startup.start_services(launcher, fleet.settings, dats, logins, True, record, options)
    specs = [
        member.spec or BotSpec(BY_ACCOUNT + member.login.account)
        for member in fleet.members
        if member.spec or load.spread
    ]
    if specs:
        config = BotsConfig(
            launcher.instance.name, specs, True, arguments, FleetBots(load.spread, load.label)
        )
        launcher.start("bot", lambda _: config)


def _print_report(monitor: Monitor, seconds: float, as_json: bool, with_figures: bool) -> None:
    stats, overload = monitor.stats, monitor.overload
    if as_json:
        lines = [json.dumps(json_report(stats, overload, seconds))]
    else:
        lines = summary(stats, seconds) + (load_figures(stats, overload, seconds) if with_figures else [])
    print(*lines, sep="\n", flush=True)
    for warning in warnings(stats, overload):
        log.warning("%s", warning)


def _outcomes(instance: Instance) -> dict[str, str]:
    return msgspec.json.decode(instance.files.read("bots") or "{}", type=dict[str, str])


def _redraw(
    table: LiveTable, monitor: Monitor, sims: Collection[WorldReplica], instance: Instance, at_once: bool
) -> None:
    def build(most_rows: int) -> Table:
        monitor.stats.record_bots(_outcomes(instance))
        return status_table(monitor.stats, sims, most_rows, bool(monitor.overload.overloaded))

    table.redraw(build, at_once)
