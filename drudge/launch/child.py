"""The entry point of a child process, which takes its lock, opens its log and listens for a request to stop.

The launcher runs `python -m drudge.launch.child KIND NAME INSTANCE LAUNCHER_PID CONFIG`. CONFIG is a file in
the instance's folder, or `-` for standard input, which keeps a config with passwords off the disk.
"""

import gc
import importlib
import logging
import os
import sys
import threading
from contextlib import suppress
from typing import Final, get_type_hints

import msgspec

from common.errors import DrudgeError
from common.instance import Instance
from common.waiting import polls
from drudge.launch import logs
from drudge.launch.console import leave_ctrl_c_to_launcher, on_console_close, stop_on_signals
from drudge.launch.processes import PROCESSES

log = logging.getLogger(__name__)

EXPLAINED: Final = 69  # exit status: it cannot go on, and has written why in `<name>.error` if there was room
CRASHED: Final = 70
_WATCH_SECONDS: Final = 0.1


def serve(kind: str, config: object, instance: Instance, launcher: int | None = None, name: str = "") -> None:
    """Runs that kind of process in this one, until it ends or is told to stop."""
    stop = threading.Event()
    register = instance.pids.register_numbered if kind in ("view", "bot") else instance.pids.register

    def console_closes() -> None:
        if launcher:  # which may not have been told yet, and would start us again
            with suppress(DrudgeError):
                instance.pids.ask_to_stop("launcher")
        _stop_unprompted(kind, stop)

    with (
        on_console_close(console_closes),
        stop_on_signals(stop, interrupt=launcher is None),
        register(name or kind) as name,
    ):
        logs.start(instance.log_file(name))
        log.info("Started as pid %d", os.getpid())
        watch = (instance, name, launcher, stop, PROCESSES[kind].seconds_to_stop)
        threading.Thread(target=_watch, args=watch, daemon=True).start()
        try:
            importlib.import_module(PROCESSES[kind].module).run(config, stop)
        except DrudgeError as error:
            log.info("Cannot go on: %s", error)
            raise


def _stop_unprompted(name: str, stop: threading.Event) -> None:
    """For when no launcher will stop the processes in order."""
    if name == "realm":
        stop.wait(1)  # net may be logging off from us
    stop.set()


def _watch(instance: Instance, name: str, launcher: int | None, stop: threading.Event, grace: float) -> None:
    while not stop.wait(_WATCH_SECONDS):
        if instance.pids.asked_to_stop(name):
            stop.set()
        elif launcher and instance.pids.get("launcher") != launcher:
            _stop_unprompted(name, stop)
    for _ in polls(grace, _WATCH_SECONDS):
        pass
    log.warning("The %s did not stop within %g s, so it was ended.", name, grace)
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    os._exit(1)


def main(kind: str, name: str, instance_name: str, launcher: str, config_file: str) -> int:
    leave_ctrl_c_to_launcher()
    instance = Instance(instance_name)
    gc.disable()  # modules are never garbage, so the collector need not walk them, now or later
    module = importlib.import_module(PROCESSES[kind].module)  # loads while the launcher gets ready
    gc.freeze()
    gc.enable()
    config_type = get_type_hints(module.run)["config"]
    if config_file == "-":
        config = sys.stdin.buffer.readline()  # as bytes, since it is UTF-8 whatever the code page is
    else:
        config = f"{instance.files.read(config_file)}\n".encode()
    if not config.endswith(b"}\n"):  # the launcher has gone
        return 0
    try:
        serve(kind, msgspec.json.decode(config, type=config_type), instance, int(launcher), name)
    except DrudgeError as error:
        try:
            instance.files.write(f"{name}.error", str(error))
        except DrudgeError:
            log.error("%s", error)
        return EXPLAINED
    except Exception as error:
        log.exception("The %s crashed: %r. The details are in %s.", name, error, instance.log_file(name))
        return CRASHED
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
