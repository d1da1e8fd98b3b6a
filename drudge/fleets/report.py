"""What a fleet shows: the live table while it runs, and the summary or the JSON report at its end."""

from collections.abc import Collection
from typing import Any

from rich.table import Table
from rich.text import Text

from common.bus.replica import WorldReplica
from common.coordinates import loc_text, map_text
from common.text import printable
from drudge.fleets.histogram import Histogram
from drudge.fleets.overload import OverloadWatch
from drudge.fleets.stats import FleetStats


def status_table(
    stats: FleetStats, sims: Collection[WorldReplica], most_rows: int, overloaded: bool
) -> Table:
    """Those in trouble come first, since not all may fit."""
    failures = stats.failures()
    characters = {name: info for sim in sims for name, info in sim.characters.items()}
    sim_of = {name: sim for sim in sims for name in sim.characters}
    playing = sum(info.state == "in_world" for info in characters.values())
    caption = f"{playing} of {len(stats.accounts)} in the world, {len(failures)} failed"
    caption += ", Drudge has been overloaded" if overloaded else ""
    table = Table("Character", "State", "Place", "Ping", "Resends", "Bot", caption=caption, box=None)
    for name in sorted(stats.accounts, key=lambda name: name not in failures)[:most_rows]:
        info, account = characters.get(name), stats.accounts[name]
        at = sim_of[name].position_of(info.guid) if info else None
        cells = (
            info.name if info and info.name else name,
            info.state if info else "connecting",
            (map_text(at) or loc_text(at)[:10]) if at else "",
            "" if account.link.ping is None else f"{account.link.ping * 1000:.0f} ms",
            str(account.resends),
            failures.get(name) or account.bot,
        )
        table.add_row(*(Text(printable(cell), no_wrap=True, overflow="ellipsis") for cell in cells))
    return table


def summary(stats: FleetStats, seconds: float) -> list[str]:
    accounts, failures, pings = stats.accounts.values(), stats.failures(), stats.pings
    ping = "not measured"
    if pings.count:
        ping = f"median {pings.percentile(50) * 1000:.0f} ms, worst {pings.max * 1000:.0f} ms"
    return [
        f"Fleet of {len(accounts)}, run for {seconds:.0f} s",
        f"logins: {sum(account.logins for account in accounts)}",
        f"failures: {len(failures)}",
        f"ping: {ping}",
        f"resends: {sum(account.resends for account in accounts)}",
        f"lost connections: {sum(account.lost_connections for account in accounts)}",
        *(printable(f"{name} failed: {why}") for name, why in failures.items()),
    ]


def load_figures(stats: FleetStats, overload: OverloadWatch, seconds: float) -> list[str]:
    """What a load test adds to the summary: a table of times, and the traffic."""
    rows = {"login": stats.logins, "ping": stats.pings, **dict(sorted(stats.actions.items()))}
    lines = ["", f"{'milliseconds':<18}{'count':>9}{'failed':>9}{'p50':>10}{'p99':>10}{'max':>10}"]
    for name, times in (rows | {"our tick lateness": overload.lateness}).items():
        if times.count:
            figures = (times.percentile(50), times.percentile(99), times.max)
            cells = "".join(f"{figure * 1000:>10,.0f}" for figure in figures)
            lines.append(f"{name:<18}{times.count:>9,}{stats.failed_actions.get(name, ''):>9}{cells}")
    totals = stats.totals()
    for way in ("sent", "received"):
        packets, size = totals[f"packets_{way}"], totals[f"bytes_{way}"]
        lines.append(
            f"{way}: {packets:,} packets, {size / 1000:,.0f} kB, {size / 1000 / max(seconds, 1):,.1f} kB/s"
        )
    return lines


def warnings(stats: FleetStats, overload: OverloadWatch) -> list[str]:
    """What makes the figures mislead, though nobody failed."""
    found, failures = [overload.warning()], stats.failures()
    if waiting := sum(not each.logins and name not in failures for name, each in stats.accounts.items()):
        found.append(
            f"The run ended before {waiting:,} of its {len(stats.accounts):,} characters had logged in. "
            "Run it for longer, or with a faster ramp."
        )
    return list(filter(None, found))


def json_report(stats: FleetStats, overload: OverloadWatch, seconds: float) -> dict[str, Any]:
    accounts, failures, totals = stats.accounts.values(), stats.failures(), stats.totals()
    return {
        "characters": len(accounts),
        "duration_s": round(seconds, 3),
        "logins": sum(account.logins for account in accounts),
        "disconnects": sum(account.lost_connections for account in accounts),
        "failures": len(failures),
        "failed": failures,
        "login_s": _percentiles(stats.logins, 1),
        "ping_ms": _percentiles(stats.pings, 1000),
        "actions": {
            name: _percentiles(times, 1000) | {"failures": stats.failed_actions[name]}
            for name, times in sorted(stats.actions.items())
        },
        "traffic": {
            way: {"packets": totals[f"packets_{way}"], "bytes": totals[f"bytes_{way}"]}
            for way in ("sent", "received")
        },
        "resends": totals["resends"],
        "tick_lateness_ms": _percentiles(overload.lateness, 1000),
        "overloaded": bool(overload.overloaded),
        "warnings": warnings(stats, overload),
    }


def _percentiles(times: Histogram, scale: int) -> dict[str, float | None]:
    if not times.count:
        return {"count": 0, "p50": None, "p99": None, "max": None}
    figures = {"p50": times.percentile(50), "p99": times.percentile(99), "max": times.max}
    return {"count": times.count} | {name: round(figure * scale, 3) for name, figure in figures.items()}
