"""The practice realm as a process of an instance: it writes its port to a file for the launcher."""

import threading

from common.instance import Instance
from drudge.launch.processes import RealmConfig
from practice_realm.server import process


def run(config: RealmConfig, stop: threading.Event) -> None:
    process.run(
        config.realm, stop, lambda port: Instance(config.instance).files.write("realm.port", str(port))
    )
