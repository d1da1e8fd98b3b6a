"""Has a launcher start net and sim, and the practice realm if there is no server."""

from pathlib import Path

from msgspec.structs import replace

from common.settings import Settings, parse_server
from drudge.launch import configs
from drudge.launch.launcher import Launcher
from drudge.launch.processes import RealmConfig
from practice_realm.server.config import ACE_MAX_SESSIONS
from services.net import config as net_config
from services.relay.config import RelayConfig


def start_services(
    launcher: Launcher,
    settings: Settings,
    dats: str,
    accounts: list[net_config.AccountConfig],
    for_bots: bool,
    record: Path | None = None,
    fleet: net_config.FleetOptions = net_config.NO_FLEET,
) -> None:
    instance = launcher.instance
    interval = configs.BOT_REPORT_INTERVAL if for_bots else configs.WINDOW_REPORT_INTERVAL

    def realm_port() -> int:
        """0 until the realm listens. One that is restarted comes back on the same port."""
        return int(instance.files.read("realm.port") or 0)

    def realm(_starts: int) -> RealmConfig:
        room = max(ACE_MAX_SESSIONS, 2 * (net_config.MAX_ACCOUNTS if fleet.roster_login else len(accounts)))
        config = configs.realm(settings, dats, realm_port(), room)
        return RealmConfig(instance.name, config)

    def net(starts: int) -> net_config.NetConfig | None:
        host, port = parse_server(settings.server) if settings.server else ("127.0.0.1", realm_port())
        file = str(record.absolute()) if record else ""
        return (
            net_config.NetConfig(instance.name, host, port, accounts, dats, file, starts > 0, fleet)
            if port
            else None
        )

    def start_sim(name: str, sims: int) -> None:
        launcher.start(name, lambda _: replace(configs.sim(settings, dats, interval), name=name, sims=sims))

    if fleet.sims:
        for name in fleet.sims:
            start_sim(name, len(fleet.sims))
        launcher.start("sim", lambda _: RelayConfig(instance.name, dats, fleet.sims), kind="relay")
    else:
        start_sim("sim", 1)
    if not settings.server:
        launcher.start("realm", realm)
    launcher.start("net", net)
