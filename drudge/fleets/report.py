"""What a fleet shows: the live table while it runs, and the summary at its end."""

from rich.table import Table
from rich.text import Text

from common.bus.replica import WorldReplica
from common.coordinates import loc_text, map_text
from common.text import printable
from drudge.fleets.stats import FleetStats


def status_table(stats: FleetStats, replica: WorldReplica, most_rows: int) -> Table:
    """Those in trouble come first, since not all may fit."""
    failures = stats.failures()
    playing = sum(info.state == "in_world" for info in replica.characters.values())
    caption = f"{playing} of {len(stats.accounts)} in the world, {len(failures)} failed"
    table = Table("Character", "State", "Place", "Ping", "Resends", "Bot", caption=caption, box=None)
    for name in sorted(stats.accounts, key=lambda name: name not in failures)[:most_rows]:
        info, account = replica.characters.get(name), stats.accounts[name]
        at = replica.position_of(info.guid) if info else None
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
    ping = f"median {pings.median()} ms, worst {pings.worst} ms" if pings.counts else "not measured"
    return [
        f"Fleet of {len(accounts)}, run for {seconds:.0f} s",
        f"logins: {sum(account.logins for account in accounts)}",
        f"failures: {len(failures)}",
        f"ping: {ping}",
        f"resends: {sum(account.resends for account in accounts)}",
        f"lost connections: {sum(account.lost_connections for account in accounts)}",
        *(printable(f"{name} failed: {why}") for name, why in failures.items()),
    ]
