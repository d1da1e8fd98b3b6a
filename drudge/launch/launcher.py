"""Keeps an instance's processes running, and ends them in order."""

import logging
import math
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Self

import psutil
from msgspec import Struct

from common.bus import heartbeat
from common.errors import DrudgeError
from common.instance import Instance
from common.liveness import AwakeClock
from drudge.launch import os_processes, spawning
from drudge.launch.child import EXPLAINED
from drudge.launch.health import ProcessHealth
from drudge.launch.processes import PROCESSES, Process, kind_of
from drudge.launch.stopping import children_of_launcher, stop_processes
from services.net.config import FAILURES_FILE

# Gives a process's config for its nth start, or None while that is not known yet.
Configure = Callable[[int], Struct | None]


@dataclass
class _Child:
    kind: Process
    configure: Configure
    health: ProcessHealth = field(default_factory=ProcessHealth)
    process: subprocess.Popen[bytes] | None = None
    handle: psutil.Process | None = None  # None once it has been killed as frozen
    awaits_config: bool = False
    starts: int = 0
    start_at: float = 0.0


class Launcher:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.ended: dict[str, int] = {}  # the exit status of those that are not restarted
        self.terminal: int | None = None  # a file descriptor that gets what they would write to the terminal
        self.keeps_stdout = False  # for a report, so what bots print goes to standard error
        self.log = logging.getLogger(__name__)
        self._children: dict[str, _Child] = {}
        self._exit = ExitStack()
        self._clock = AwakeClock()

    def __enter__(self) -> Self:
        earlier = children_of_launcher(self.instance)
        with ExitStack() as stack:
            stack.enter_context(self.instance.pids.register("launcher"))
            orphans = {name: pid for name, pid in self.instance.pids.running().items() if pid in earlier}
            stop_processes(self.instance, orphans, (), self.log)
            for name in ("net", "sim"):
                self.instance.pids.refuse_if_running(name)
            for file in ("realm.port", FAILURES_FILE):
                self.instance.files.remove(file)
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._exit:
            processes = [child.process for child in self._children.values() if child.process]
            pids = [process.pid for process in processes if process.poll() is None]
            registered = {
                name: pid
                for name, pid in self.instance.pids.running().items()
                if pid in pids or name.startswith(("view", "bot"))  # also those that were attached by hand
            }
            stop_processes(self.instance, registered, pids, self.log)
            for child in self._children.values():
                if child.process:
                    child.process.kill()
                    child.process.wait()
                    _release(child)
            with suppress(DrudgeError):  # only the ids of live processes count
                self.instance.files.remove("children")

    def start(self, name: str, configure: Configure, kind: str = "") -> None:
        """`kind` is its key in PROCESSES, where the name does not give that."""
        self._children[name] = _Child(PROCESSES[kind or kind_of(name)], configure)
        self._spawn(name, self._children[name])

    def poll(self) -> None:
        """Restart what has died or frozen. Raises the DrudgeError of a process that cannot go on."""
        now = self._now()
        for name, child in self._children.items():
            if child.process is None:
                if now >= child.start_at:
                    self._spawn(name, child)
            elif (status := child.process.poll()) is not None:
                if not self.instance.pids.asked_to_stop("launcher"):  # or it was `drudge stop` that ended it
                    self._handle_exit(name, child, status)
            elif child.awaits_config:
                if config := child.configure(child.starts - 1):
                    child.awaits_config = False
                    spawning.send_config(child.process, config)
            elif (
                child.kind.hub
                and child.handle
                and child.health.frozen(now, self._heartbeat(name), os_processes.cpu_seconds(child.handle))
            ):
                self.log.warning("The %s is frozen.", name)
                child.handle = None
                child.process.kill()

    def _now(self) -> float:
        return self._clock.read(time.perf_counter())

    def _heartbeat(self, name: str) -> int:
        """The realm has no bus. Its only heartbeat is the port file that it writes when it has come up."""
        if self._children[name].kind.hub:
            return heartbeat.latest(self.instance, name)
        return self.instance.files.modified_at(f"{name}.port")

    def _spawn(self, name: str, child: _Child) -> None:
        self.instance.files.remove(f"{name}.error")
        child.health.started(self._now(), self._heartbeat(name))
        child.awaits_config = name == "net"  # its config holds the passwords
        config = None if child.awaits_config else child.configure(child.starts)
        child.process = spawning.spawn(
            child.kind.name, name, self.instance, config, self.terminal, self.keeps_stdout
        )
        child.handle = os_processes.find(child.process.pid)
        child.starts += 1
        pids = (str(other.process.pid) for other in self._children.values() if other.process)
        self.instance.files.write("children", " ".join(pids))

    def _handle_exit(self, name: str, child: _Child, status: int) -> None:
        _release(child)
        if status == EXPLAINED and (why := self.instance.files.read(f"{name}.error")):
            raise DrudgeError(why)
        if not child.kind.restarted:
            self.log.info("The %s has ended (status %d).", name, status)
            self.ended[name] = status
            return
        if status == EXPLAINED:
            raise DrudgeError(
                f"The {name} cannot write to {self.instance.folder}. "
                "Make room, or set DRUDGE_HOME to another folder."
            )
        child.start_at = self._now() + child.health.died(self._now(), self._heartbeat(name), status)
        if child.health.keeps_crashing:
            raise DrudgeError(
                f"The {name} keeps crashing. Please report it, with {self.instance.log_file(name)}."
            )
        self.log.warning("The %s has ended (status %d). Starting it again.", name, status)


def _release(child: _Child) -> None:
    if child.awaits_config and child.process and child.process.stdin:
        child.process.stdin.close()
    child.process, child.start_at = None, math.inf
