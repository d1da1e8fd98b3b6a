"""Keeps an instance's processes running, and ends them in order."""

import logging
import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Final, Self

import msgspec
from msgspec import Struct

from common.errors import DrudgeError
from common.instance import Instance
from drudge.launch import interpreter
from drudge.launch.child import CRASHED, EXPLAINED
from drudge.launch.processes import PROCESSES

log = logging.getLogger(__name__)

FROZEN_AFTER: Final = 6.0  # seconds without a pulse
FIRST_PULSE_WITHIN: Final = 60.0
BACK_OFF: Final = (0.0, 0.5, 1.0, 2.0, 4.0)
STEADY_AFTER: Final = 30.0  # a process that lives this long starts the back-off anew
MOST_CRASHES_IN_A_ROW: Final = 5
_LONGEST_POLL: Final = 0.5  # any longer and it was we who stood still, as when the machine sleeps

# Gives a process's config for its nth start, or None while that is not known yet.
Configure = Callable[[int], Struct | None]


@dataclass
class _Child:
    configure: Configure
    process: subprocess.Popen[bytes] | None = None
    starts: int = 0
    deaths: int = 0
    crashes: int = 0
    started_at: float = 0.0
    start_at: float = 0.0
    pulse: int = 0
    frozen_at: float = math.inf


class Launcher:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.ended: dict[str, int] = {}  # the exit status of those that are not restarted
        self.terminal: int | None = None  # a file descriptor that gets what they would write to the terminal
        self._children: dict[str, _Child] = {}
        self._exit = ExitStack()
        self._clock = 0.0
        self._polled_at = time.perf_counter()

    def __enter__(self) -> Self:
        orphans = self.instance.noted("children").split()
        with ExitStack() as stack:
            stack.enter_context(self.instance.claim("launcher"))
            for name, pid in self.instance.processes().items():
                if str(pid) in orphans:
                    end_process(self.instance, name)
            for name in ("net", "sim"):
                self.instance.refuse_if_running(name)
            self.instance.forget("realm.port")
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._exit:
            for slot in self.instance.processes():
                if slot.startswith(("view", "bot")):  # also those that were attached by hand
                    with suppress(DrudgeError):  # nothing may keep net from its log-off
                        self.instance.ask_to_stop(slot)
            for name in PROCESSES:
                if (child := self._children.get(name)) and child.process:
                    self._stop(name, child.process)
            with suppress(DrudgeError):  # only the ids of live processes count
                self.instance.note("children", "")

    def start(self, name: str, configure: Configure) -> None:
        self._children[name] = _Child(configure)
        self._spawn(name, self._children[name])

    def poll(self) -> None:
        """Restart what has died or frozen. Raises the DrudgeError of a process that cannot go on."""
        now = time.perf_counter()
        self._clock += min(now - self._polled_at, _LONGEST_POLL)
        self._polled_at = now
        for name, child in self._children.items():
            if child.process is None:
                if self._clock >= child.start_at:
                    self._spawn(name, child)
            elif (status := child.process.poll()) is not None:
                self._bury(name, child, status)
            elif child.process.stdin and not child.process.stdin.closed:
                self._hand_over_config(child)
            elif PROCESSES[name].hub:
                self._take_pulse(name, child)

    def _spawn(self, name: str, child: _Child) -> None:
        secret = name == "net"
        config = "-" if secret else msgspec.json.encode(child.configure(child.starts)).decode()
        self.instance.forget(f"{name}.error")
        # -P keeps the user's folder, where a common.py may lie, off the import path.
        command = [interpreter.PYTHON, "-P", "-m", "drudge.launch.child", name, self.instance.name]
        child.process = subprocess.Popen(
            [*command, str(os.getpid()), config],
            stdin=subprocess.PIPE if secret else None if name == "bot" else subprocess.DEVNULL,
            stdout=self.terminal if os.isatty(1) else None,
            stderr=self.terminal,
            env=_environment(name),
        )
        child.starts += 1
        child.started_at, child.frozen_at = self._clock, self._clock + FIRST_PULSE_WITHIN
        child.pulse = self.instance.pulse_of(name)
        pids = (str(other.process.pid) for other in self._children.values() if other.process)
        self.instance.note("children", " ".join(pids))

    def _hand_over_config(self, child: _Child) -> None:
        assert child.process and child.process.stdin
        if config := child.configure(child.starts - 1):
            with suppress(OSError), child.process.stdin as pipe:  # if it has died, the next poll sees that
                pipe.write(msgspec.json.encode(config) + b"\n")

    def _take_pulse(self, name: str, child: _Child) -> None:
        assert child.process
        if (pulse := self.instance.pulse_of(name)) != child.pulse:
            child.pulse, child.frozen_at = pulse, self._clock + FROZEN_AFTER
        elif self._clock >= child.frozen_at:
            log.warning("The %s is frozen.", name)
            child.frozen_at = math.inf
            child.process.kill()

    def _bury(self, name: str, child: _Child, status: int) -> None:
        assert child.process
        if child.process.stdin:
            child.process.stdin.close()
        child.process, child.start_at = None, math.inf
        if status == EXPLAINED and (why := self.instance.noted(f"{name}.error")):
            raise DrudgeError(why)
        if not PROCESSES[name].restarted:
            self.ended[name] = status
            return
        if self._clock - child.started_at > STEADY_AFTER:
            child.deaths = child.crashes = 0
        child.crashes += status in (1, CRASHED)
        if child.crashes >= MOST_CRASHES_IN_A_ROW:
            raise DrudgeError(
                f"The {name} keeps crashing. Please report it, with {self.instance.log_file(name)}."
            )
        log.warning("The %s has ended (status %d). Starting it again.", name, status)
        child.start_at = self._clock + BACK_OFF[min(child.deaths, len(BACK_OFF) - 1)]
        child.deaths += 1

    def _stop(self, name: str, process: subprocess.Popen[bytes]) -> None:
        if process.stdin:
            process.stdin.close()
        if sys.platform != "win32":
            process.terminate()
            process.send_signal(signal.SIGCONT)
        give_up_at = time.perf_counter() + PROCESSES[name].seconds_to_stop + 0.5
        while process.poll() is None and time.perf_counter() < give_up_at:
            # Over and over, because one that is still starting cannot be asked yet.
            with suppress(DrudgeError):
                self.instance.ask_to_stop(name)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.kill()
        process.wait()


def end_process(instance: Instance, slot: str) -> None:
    """Ask one of the instance's processes to stop and wait for it. One that does not is killed."""
    process = PROCESSES.get(slot.partition("-")[0])
    patience = (
        process.seconds_to_stop + 1 if process else sum(p.seconds_to_stop + 1 for p in PROCESSES.values())
    )
    give_up_at = time.perf_counter() + patience
    instance.ask_to_stop(slot)
    while pid := instance.pid_of(slot):
        if time.perf_counter() > give_up_at:
            with suppress(OSError):
                os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        time.sleep(0.02)


def _environment(name: str) -> dict[str, str]:
    environment = {key: value for key, value in os.environ.items() if key != "DRUDGE_PASSWORD"}
    if name == "bot":
        environment["PYTHONUNBUFFERED"] = "1"
    return environment | interpreter.VARIABLES
