"""The life of one process: its lock, its log, and the ways in which it is told to stop.

The launcher runs `python -m drudge.launch.child NAME INSTANCE LAUNCHER_PID CONFIG`. A CONFIG of `-` is read
from standard input, as one that holds passwords must be.
"""

import importlib
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import msgspec

from common.errors import DrudgeError
from common.instance import Instance
from drudge.launch import logs
from drudge.launch.processes import PROCESSES

log = logging.getLogger(__name__)

EXPLAINED: Final = 3  # exit status: it cannot go on, and has noted why in `<name>.error`
CRASHED: Final = 70
_WATCH_SECONDS: Final = 0.1


@contextmanager
def stop_on_signals(stop: threading.Event, interrupt: bool = True) -> Iterator[None]:
    """Without `interrupt`, Ctrl+C is left to the launcher, which ends its processes in order."""
    names = ("SIGTERM", "SIGHUP", "SIGBREAK", "SIGINT")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.getsignal(number) for number in numbers}
    for number in numbers:
        if number == signal.SIGINT and not interrupt:
            signal.signal(number, signal.SIG_IGN)
        elif before[number] != signal.SIG_IGN or number == signal.SIGINT:  # nohup means what it says
            # From a thread, because the handler may have interrupted a wait that holds the event's lock.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def serve(name: str, config: object, instance: Instance, launcher: int | None = None) -> None:
    """Be that process of the instance until it ends or is told to."""
    stop = threading.Event()
    slot = instance.free_slot(name) if name in ("view", "bot") else name
    with instance.claim(slot), stop_on_signals(stop, interrupt=launcher is None):
        logs.start(instance.log_file(slot))
        log.info("Started as pid %d", os.getpid())
        watch = (instance, slot, launcher, stop, PROCESSES[name].seconds_to_stop)
        threading.Thread(target=_watch, args=watch, daemon=True).start()
        try:
            importlib.import_module(PROCESSES[name].module).run(config, stop)
        except DrudgeError as error:
            log.info("Cannot go on: %s", error)
            raise


def _watch(instance: Instance, slot: str, launcher: int | None, stop: threading.Event, grace: float) -> None:
    while not stop.wait(_WATCH_SECONDS):
        if instance.asked_to_stop(slot):
            stop.set()
        elif launcher and instance.pid_of("launcher") != launcher:
            if slot == "realm":
                time.sleep(1)  # net may be logging off from us
            stop.set()
    time.sleep(grace)
    log.warning("The %s did not stop within %g s, so it was ended.", slot, grace)
    sys.stdout.flush()
    os._exit(1)


def main(name: str, instance_name: str, launcher: str, packed: str) -> int:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    instance = Instance(instance_name)
    kind = importlib.import_module(PROCESSES[name].module).Config  # loads while the launcher gets ready
    if not (packed := sys.stdin.readline() if packed == "-" else packed):
        return 0
    try:
        serve(name, msgspec.json.decode(packed, type=kind), instance, int(launcher))
    except DrudgeError as error:
        instance.note(f"{name}.error", str(error))
        return EXPLAINED
    except Exception as error:
        log.exception("The %s crashed: %r. The details are in %s.", name, error, instance.log_file(name))
        return CRASHED
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
