"""Ends an instance's processes in the order that lets it log off, whatever state they are in."""

import logging
import os
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Final

import psutil

from common.errors import DrudgeError
from common.instance import Instance
from common.liveness import FreezeDetector
from common.waiting import polls
from drudge.launch import system
from drudge.launch.processes import PROCESSES

_TURNS: Final = (("bot", "view"), ("sim",), ("net",), ("realm",))  # whoever is left can still log off
_POLL_SECONDS: Final = 0.01
_MARGIN_SECONDS: Final = 0.5  # a process that overstays ends itself, if it can
_FROZEN_AFTER: Final = 2.5  # seconds, for a hub, which keeps its pulse while it logs off
_DYING_SECONDS: Final = 2.0
_LAUNCHER_FIRST_SECONDS: Final = 0.3  # in which it tells its script why the character is going
_LAUNCHER_LAST_SECONDS: Final = 2.0


def stop_instance(instance: Instance, log: logging.Logger) -> None:
    """`drudge stop`. It does not rely on the launcher, which may be frozen."""
    launcher = system.find(instance.pid_of("launcher"))
    if launcher is None:
        stop_processes(instance, instance.processes(), (), log)
        return

    def launcher_ends_within(seconds: float) -> bool:
        for _ in polls(seconds, _POLL_SECONDS):
            if instance.pid_of("launcher") != launcher.pid:
                return True
            _ask(instance, "launcher")
        return False

    _ask(instance, "launcher")
    system.attempt(launcher.resume)
    launcher_ends_within(_LAUNCHER_FIRST_SECONDS)
    noted = (system.find(int(pid)) for pid in instance.noted("children").split() if pid.isdecimal())
    children = [child.pid for child in noted if child and system.is_child_of(child, launcher.pid)]
    others = {slot: pid for slot, pid in instance.processes().items() if pid != launcher.pid}
    stop_processes(instance, others, children, log)
    if not launcher_ends_within(_LAUNCHER_LAST_SECONDS):
        log.warning("The launcher did not stop, so it was ended.")
        system.attempt(launcher.kill)
        launcher_ends_within(_DYING_SECONDS)


def stop_processes(
    instance: Instance, slots: Mapping[str, int], children: Iterable[int], log: logging.Logger
) -> None:
    """Ends those that hold the `slots`, and any of the launcher's `children` that has yet to take one."""
    running = {slot: process for slot, pid in slots.items() if (process := system.find(pid))}
    # One that is still starting cannot be asked, and has nothing to put in order.
    _kill([process for pid in children if pid not in slots.values() and (process := system.find(pid))])
    for process in running.values():
        system.attempt(process.resume)
    for kinds in _TURNS:
        _stop_together(instance, {slot: each for slot, each in running.items() if _kind(slot) in kinds}, log)


def _stop_together(instance: Instance, processes: dict[str, psutil.Process], log: logging.Logger) -> None:
    for slot, process in processes.items():
        if sys.platform != "win32" and system.is_child_of(process, os.getpid()):
            system.attempt(process.terminate)  # it notices this sooner than the request
        _ask(instance, slot)
    detectors = {
        slot: FreezeDetector(_FROZEN_AFTER, _FROZEN_AFTER) for slot in processes if PROCESSES[_kind(slot)].hub
    }
    patience = max((PROCESSES[_kind(slot)].seconds_to_stop for slot in processes), default=0)
    for _ in polls(patience + _MARGIN_SECONDS, _POLL_SECONDS):
        processes = {slot: process for slot, process in processes.items() if system.is_alive(process)}
        if all(
            slot in detectors
            and detectors[slot].frozen(time.perf_counter(), instance.pulse_of(slot), system.cpu_seconds(each))
            for slot, each in processes.items()
        ):
            break
    for slot in processes:
        log.warning("The %s did not stop, so it was ended.", slot)
    _kill(list(processes.values()))


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        system.attempt(process.kill)
    for _ in polls(_DYING_SECONDS, _POLL_SECONDS):
        if not any(map(system.is_alive, processes)):
            return


def _ask(instance: Instance, slot: str) -> None:
    with suppress(DrudgeError):  # nothing may keep the others from their turn
        instance.ask_to_stop(slot)


def _kind(slot: str) -> str:
    return slot.partition("-")[0]
