"""Runs a fleet, with a live table and a summary."""

import time
from pathlib import Path

import msgspec
from rich.table import Table

from common.bus.replica import WorldReplica
from common.errors import DrudgeError
from common.instance import Instance
from common.settings import parse_server
from drudge.fleets.live import LiveTable, live_table
from drudge.fleets.report import status_table, summary
from drudge.fleets.roster import Fleet
from drudge.fleets.tally import Tally
from drudge.launch import configs, session
from drudge.launch.dat_choice import GuessCheck
from drudge.launch.processes import BotsConfig
from drudge.launch.watching import launching, preparing, supervise
from services.net.account_tools import probe


def run_fleet(fleet: Fleet, record: Path | None, arguments: tuple[bytes, ...] = ()) -> int:
    """Until the bots have ended or, if there are none, until it is stopped. Returns the exit status."""
    with preparing(instance := Instance(fleet.settings.instance)):
        choice = configs.dat_choice(fleet.settings)
    dats, guess = str(choice.folder), GuessCheck(choice)
    logins = [member.login for member in fleet.members]
    assignments = [member.assignment for member in fleet.members if member.assignment]
    tally, began, error = Tally(login.account for login in logins), None, ""
    try:
        with live_table() as table, launching(instance) as (launcher, stop):
            instance.forget("bots")
            began = time.perf_counter()
            launcher.terminal = table.inlet if table else None
            session.start_core(launcher, fleet.settings, dats, logins, True, record)
            if assignments:
                launcher.start(
                    "bot",
                    lambda _: BotsConfig(instance.name, assignments, launched=True, arguments=arguments),
                )
            for replica in supervise(launcher, stop):
                if stop.is_set() or instance.asked_to_stop("launcher"):
                    break  # a closing console tells every process at once, and their leaving is no failure
                tally.update(replica.characters, replica.links)
                for process in ("net", "realm"):
                    tally.take_process(process, instance.pid_of(process))
                guess.check(replica)
                if (status := launcher.ended.get("bot")) is not None:
                    tally.take_bots(_outcomes(instance))
                    tally.end_bots((m.login.account for m in fleet.members if m.assignment), status)
                if table:
                    _redraw(table, tally, replica, instance, at_once=status is not None)
                if status is not None:
                    break
    except Exception as cause:
        error = str(cause) or type(cause).__name__
        raise
    finally:
        if began is not None:
            seconds = time.perf_counter() - began
            tally.take_bots(_outcomes(instance))
            if not error and fleet.settings.server:
                _check_server(fleet.settings.server, tally)
            tally.end(error)
            print(*summary(tally, seconds), sep="\n", flush=True)
    return 1 if tally.failures() else 0


def _outcomes(instance: Instance) -> dict[str, str]:
    return msgspec.json.decode(instance.noted("bots") or "{}", type=dict[str, str])


def _redraw(table: LiveTable, tally: Tally, replica: WorldReplica, instance: Instance, at_once: bool) -> None:
    def build(most_rows: int) -> Table:
        tally.take_bots(_outcomes(instance))
        return status_table(tally, replica, most_rows)

    table.redraw(build, at_once)


def _check_server(server: str, tally: Tally) -> None:
    """Net takes 15 s of silence to give a server up, so it misses one that crashed just before the end."""
    if any(account.connected for account in tally.accounts.values()):
        try:
            if probe(*parse_server(server)) is None:
                tally.lose_connections("The server had stopped answering when the run ended.")
        except DrudgeError as error:  # its name can no longer be looked up
            tally.lose_connections(str(error))
