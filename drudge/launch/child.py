"""The life of one process: its lock, its log, and the ways in which it is told to stop.

The launcher runs `python -m drudge.launch.child NAME INSTANCE LAUNCHER_PID CONFIG`. CONFIG names one of the
instance's notes, or is `-` for standard input, by which one that holds passwords must come.
"""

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

EXPLAINED: Final = 69  # exit status: it cannot go on, and has noted why in `<name>.error` if there was room
CRASHED: Final = 70
_WATCH_SECONDS: Final = 0.1


def serve(name: str, config: object, instance: Instance, launcher: int | None = None) -> None:
    """Be that process of the instance until it ends or is told to."""
    stop = threading.Event()
    slot = instance.free_slot(name) if name in ("view", "bot") else name

    def console_closes() -> None:
        if launcher:  # which may not have been told yet, and would start us again
            with suppress(DrudgeError):
                instance.ask_to_stop("launcher")
        _stop_out_of_turn(slot, stop)

    with (
        on_console_close(console_closes),
        stop_on_signals(stop, interrupt=launcher is None),
        instance.claim(slot),
    ):
        logs.start(instance.log_file(slot))
        log.info("Started as pid %d", os.getpid())
        watch = (instance, slot, launcher, stop, PROCESSES[name].seconds_to_stop)
        threading.Thread(target=_watch, args=watch, daemon=True).start()
        try:
            importlib.import_module(PROCESSES[name].module).run(config, stop)
        except DrudgeError as error:
            log.info("Cannot go on: %s", error)
            raise


def _stop_out_of_turn(slot: str, stop: threading.Event) -> None:
    """Stop without waiting for the launcher to say whose turn it is."""
    if slot == "realm":
        stop.wait(1)  # net may be logging off from us
    stop.set()


def _watch(instance: Instance, slot: str, launcher: int | None, stop: threading.Event, grace: float) -> None:
    while not stop.wait(_WATCH_SECONDS):
        if instance.asked_to_stop(slot):
            stop.set()
        elif launcher and instance.pid_of("launcher") != launcher:
            _stop_out_of_turn(slot, stop)
    for _ in polls(grace, _WATCH_SECONDS):
        pass
    log.warning("The %s did not stop within %g s, so it was ended.", slot, grace)
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    os._exit(1)


def main(name: str, instance_name: str, launcher: str, note: str) -> int:
    leave_ctrl_c_to_launcher()
    instance = Instance(instance_name)
    module = importlib.import_module(PROCESSES[name].module)  # loads while the launcher gets ready
    kind = get_type_hints(module.run)["config"]
    # As bytes, because it is UTF-8 whatever the system's code page is.
    config = sys.stdin.buffer.readline() if note == "-" else f"{instance.noted(note)}\n".encode()
    if not config.endswith(b"}\n"):  # the launcher has gone
        return 0
    try:
        serve(name, msgspec.json.decode(config, type=kind), instance, int(launcher))
    except DrudgeError as error:
        try:
            instance.note(f"{name}.error", str(error))
        except DrudgeError:
            log.error("%s", error)
        return EXPLAINED
    except Exception as error:
        log.exception("The %s crashed: %r. The details are in %s.", name, error, instance.log_file(name))
        return CRASHED
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
