"""The practice realm as a process of an instance: it notes its port for the launcher."""

import threading

from common.instance import Instance
from drudge.launch.processes import RealmConfig as Config
from practice_realm.server import process

__all__ = ["Config", "run"]


def run(config: Config, stop: threading.Event) -> None:
    process.run(config.realm, stop, lambda port: Instance(config.instance).note("realm.port", str(port)))
