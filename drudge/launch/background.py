"""A launcher in a thread of a user's script, where it goes on working while the script blocks."""

import atexit
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Final

from common.errors import DrudgeError
from common.faults import log_fault
from common.files import retry_while_busy
from common.instance import Instance
from drudge.launch import logs
from drudge.launch.launcher import Launcher

_POLL_SECONDS: Final = 0.02


class BackgroundLauncher:
    def __init__(self, instance: Instance, temporary: bool, on_failure: Callable[[str], None]) -> None:
        """The folder of a `temporary` instance is deleted unless something fails."""
        self.registered = False
        self.failure = ""
        self._launcher, self._temporary, self._on_failure = Launcher(instance), temporary, on_failure
        self._jobs: SimpleQueue[Callable[[Launcher], None]] = SimpleQueue()
        self._stop = threading.Event()
        self._pid = os.getpid()
        self._thread = threading.Thread(target=self._run, name="launcher", daemon=True)
        atexit.register(self._at_exit)
        self._thread.start()

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    def submit(self, job: Callable[[Launcher], None]) -> None:
        self._jobs.put(job)

    def stop(self, keep_logs: bool) -> None:
        self._temporary &= not keep_logs
        self._stop.set()

    def _at_exit(self) -> None:
        """For a script that has not closed its bot, or was interrupted while it did."""
        if os.getpid() == self._pid:
            self._stop.set()
            with suppress(KeyboardInterrupt):  # the processes then log off by themselves
                self._thread.join()

    def _run(self) -> None:
        launcher = self._launcher
        try:
            with launcher:
                try:
                    launcher.log = logs.separate(launcher.instance.log_file("launcher"), launcher.log)
                    self.registered = True
                    self._supervise()
                except Exception as error:  # the script hears of it before it sees the sim go
                    self._fail(error)
        except Exception as error:
            self._fail(error)
        if self.registered:
            for handler in launcher.log.handlers:
                handler.close()
        if self._temporary and not self.failure:
            with suppress(OSError):
                retry_while_busy(lambda: shutil.rmtree(launcher.instance.folder))
        atexit.unregister(self._at_exit)

    def _supervise(self) -> None:
        while not self._stop.is_set():
            if self._launcher.instance.pids.asked_to_stop("launcher"):
                raise DrudgeError("The instance was ended with `drudge stop`.")
            if not self._jobs.empty():
                self._jobs.get()(self._launcher)
            self._launcher.poll()
            self._stop.wait(_POLL_SECONDS)

    def _fail(self, error: Exception) -> None:
        log = self._launcher.log
        why = str(error) if isinstance(error, DrudgeError) else log_fault(log, error, "running the instance")
        log.info("Cannot go on: %s", why)
        self.failure = self.failure or why
        self._on_failure(why)
