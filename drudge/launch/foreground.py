"""Runs a launcher in the main thread of a terminal command, until Ctrl+C or `drudge stop`."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from common.errors import DrudgeError
from common.instance import Instance
from drudge.launch import logs
from drudge.launch.console import exit_when, on_console_close, stop_on_signals
from drudge.launch.launcher import Launcher

log = logging.getLogger(__name__)


@contextmanager
def preparing(instance: Instance) -> Iterator[None]:
    """Lets slow work before `launching`, such as making the island, be ended by Ctrl+C or `drudge stop`."""
    stop = threading.Event()
    with (
        stop_on_signals(stop),
        instance.pids.register("launcher"),
        _logging(instance),
        exit_when(lambda: stop.is_set() or instance.pids.asked_to_stop("launcher")),
    ):
        yield


@contextmanager
def launching(instance: Instance) -> Iterator[tuple[Launcher, threading.Event]]:
    """A launcher, and the event that Ctrl+C sets. Further presses do not cut the log-off short."""
    stop = threading.Event()
    with (
        on_console_close(stop.set),
        stop_on_signals(stop),
        Launcher(instance) as launcher,
        _logging(instance),
    ):
        yield launcher, stop


@contextmanager
def _logging(instance: Instance) -> Iterator[None]:
    logs.start(instance.log_file("launcher"))
    try:
        yield
    except DrudgeError as error:
        log.error("Cannot go on: %s", error, extra=logs.SHOWN)
        raise
