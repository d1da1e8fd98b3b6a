"""The one list of processes, and the configs of those that are not services."""

from typing import Final, NamedTuple

from msgspec import Struct

from common.instance import Instance
from common.instance.shared import SharedValue
from practice_realm.server import config as realm_config


class Process(NamedTuple):
    name: str
    module: str  # has `run(config, stop)`, whose annotation gives the config's type
    restarted: bool  # by the launcher, when it dies
    hub: bool  # serves a bus, whose heartbeat shows whether it is frozen
    seconds_to_stop: float  # after which it is killed


PROCESSES: Final = {
    process.name: process
    for process in (
        Process("bot", "drudge.bots.host", restarted=False, hub=False, seconds_to_stop=2),
        Process("view", "services.view.process", restarted=False, hub=False, seconds_to_stop=3),
        Process("sim", "services.sim.process", restarted=True, hub=True, seconds_to_stop=2),
        Process("relay", "services.relay.process", restarted=True, hub=True, seconds_to_stop=2),
        Process("net", "services.net.process", restarted=True, hub=True, seconds_to_stop=10),
        Process("realm", "drudge.launch.realm", restarted=True, hub=False, seconds_to_stop=2),
    )
}


def kind_of(name: str) -> str:
    """The key in PROCESSES for a name such as `view-2`. A relay goes by `sim`, and is stopped as one."""
    return name.partition("-")[0]


class RealmConfig(Struct, frozen=True):
    instance: str
    realm: realm_config.ServerConfig


class BotSpec(Struct, frozen=True):
    """What one character's bot is to run: a bot file, a hunt file, or else a route."""

    character: str = ""  # a name or an account; empty for the first
    bot: str = ""
    route: str = ""
    allow_chat: bool = False
    hunt: str = ""

    @property
    def has_program(self) -> bool:
        """One without is there only to be spread out."""
        return bool(self.bot or self.route or self.hunt)


class FleetBots(Struct, frozen=True):
    spread: float = 0.0  # metres
    label: bool = False  # printed lines carry the character's name
    follows_roster: bool = False  # the bots are those of `bots_roster`, each run over and over


class BotsConfig(Struct, frozen=True):
    instance: str
    specs: list[BotSpec]
    launched: bool = False  # a launcher is there to say why a login failed, and to read the outcomes
    arguments: tuple[bytes, ...] = ()  # for `sys.argv`, by os.fsencode, since they need not be valid text
    fleet: FleetBots | None = None  # a fleet's bots also have their actions timed


def bots_roster(instance: Instance) -> SharedValue[list[BotSpec]]:
    return SharedValue(instance.files, "bot.roster", list[BotSpec])
