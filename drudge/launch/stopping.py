"""Ends an instance's processes in the order that lets it log off, whatever state they are in."""

import logging
import os
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Final

import psutil

from common.bus import heartbeat
from common.errors import DrudgeError
from common.instance import Instance
from common.liveness import FreezeDetector
from common.waiting import polls
from drudge.launch import os_processes
from drudge.launch.processes import PROCESSES, kind_of

_STOP_ORDER: Final = (("bot", "view"), ("sim",), ("net",), ("realm",))  # net must outlive the sim to log off
_POLL_SECONDS: Final = 0.01
_MARGIN_SECONDS: Final = 0.5  # a process that is past its time limit ends itself, if it can
_FROZEN_AFTER: Final = 2.5  # seconds, for a hub, which keeps its heartbeat while it logs off
_DYING_SECONDS: Final = 2.0
_LAUNCHER_FIRST_SECONDS: Final = 0.3  # in which it tells its script why the character is going
_LAUNCHER_LAST_SECONDS: Final = 2.0


def stop_instance(instance: Instance, log: logging.Logger) -> None:
    """`drudge stop`. It does not rely on the launcher, which may be frozen."""
    launcher = os_processes.find(instance.pids.get("launcher"))
    if launcher is None:
        stop_processes(instance, instance.pids.running(), (), log)
        return

    def launcher_ends_within(seconds: float) -> bool:
        for _ in polls(seconds, _POLL_SECONDS):
            if instance.pids.get("launcher") != launcher.pid:
                return True
            _ask(instance, "launcher")
        return False

    _ask(instance, "launcher")
    os_processes.attempt(launcher.resume)
    launcher_ends_within(_LAUNCHER_FIRST_SECONDS)
    listed = os_processes.find_all(children_of_launcher(instance))
    children = [child.pid for child in listed if os_processes.is_child_of(child, launcher.pid)]
    others = {name: pid for name, pid in instance.pids.running().items() if pid != launcher.pid}
    stop_processes(instance, others, children, log)
    if not launcher_ends_within(_LAUNCHER_LAST_SECONDS):
        log.warning("The launcher did not stop, so it was ended.")
        os_processes.attempt(launcher.kill)
        launcher_ends_within(_DYING_SECONDS)


def children_of_launcher(instance: Instance) -> list[int]:
    """The ids that the latest launcher listed. Any of them may since have gone to another process."""
    return [int(pid) for pid in instance.files.read("children").split() if pid.isdecimal()]


def stop_processes(
    instance: Instance, registered: Mapping[str, int], children: Iterable[int], log: logging.Logger
) -> None:
    """Ends the registered processes, and any of the launcher's `children` that has yet to register."""
    running = {name: process for name, pid in registered.items() if (process := os_processes.find(pid))}
    # One that is still starting cannot be asked, and has nothing to put in order.
    _kill(os_processes.find_all(set(children) - set(registered.values())))
    for process in running.values():
        os_processes.attempt(process.resume)
    for kinds in _STOP_ORDER:
        _stop_together(
            instance, {name: each for name, each in running.items() if kind_of(name) in kinds}, log
        )


def _stop_together(instance: Instance, processes: dict[str, psutil.Process], log: logging.Logger) -> None:
    for name, process in processes.items():
        if sys.platform != "win32" and os_processes.is_child_of(process, os.getpid()):
            os_processes.attempt(process.terminate)  # it notices this sooner than the request
        _ask(instance, name)
    detectors = {
        name: FreezeDetector(_FROZEN_AFTER, _FROZEN_AFTER)
        for name in processes
        if PROCESSES[kind_of(name)].hub
    }

    def frozen(name: str) -> bool:
        cpu_seconds = os_processes.cpu_seconds(processes[name])
        return detectors[name].frozen(time.perf_counter(), heartbeat.latest(instance, name), cpu_seconds)

    timeout = max((PROCESSES[kind_of(name)].seconds_to_stop for name in processes), default=0)
    for _ in polls(timeout + _MARGIN_SECONDS, _POLL_SECONDS):
        processes = {name: process for name, process in processes.items() if os_processes.is_alive(process)}
        if all(name in detectors and frozen(name) for name in processes):
            break
    for name in processes:
        log.warning("The %s did not stop, so it was ended.", name)
    _kill(list(processes.values()))


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        os_processes.attempt(process.kill)
    for _ in polls(_DYING_SECONDS, _POLL_SECONDS):
        if not any(map(os_processes.is_alive, processes)):
            return


def _ask(instance: Instance, name: str) -> None:
    with suppress(DrudgeError):  # the others must still be stopped
        instance.pids.ask_to_stop(name)
