"""Locust's end of the process that hosts a worker's users. `drudge.fleets.worker` is the other."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress

import gevent
import msgspec
from gevent import subprocess
from gevent.queue import Queue
from locust.env import Environment

from drudge.fleets.worker_messages import Failed, Join, Leave, News, Notice, Released, Request, Setup
from drudge.launch import interpreter

log = logging.getLogger("drudge")


class FleetProcess:
    """It logs off and ends when its input closes, and so also when the worker is killed."""

    def __init__(self, environment: Environment, setup: Setup, give_back: Callable[[str], None]) -> None:
        """`give_back` is called for each account once it is free again."""
        self._environment, self._give_back = environment, give_back
        self._held: set[str] = set()
        self._closing = False
        self._failure = ""  # once the process has ended: what any further login is told
        self._outbox = Queue()  # so that a user that is stopped leaves no half of a line
        self._outbox.put(setup)
        self._reader = gevent.spawn(self._run)

    def join(self, account: str, bot: str) -> None:
        self._held.add(account)
        if self._failure:
            self._fire(Request("login", None, self._failure))
        else:
            self._outbox.put(Join(account, bot))

    def leave(self, account: str) -> None:
        if self._failure:
            self._release(account)
        else:
            self._outbox.put(Leave(account))

    def close(self) -> None:
        self._closing = True
        self._outbox.put(StopIteration)
        self._release_all_if_over()

    def wait(self) -> None:
        self._reader.join()

    def _run(self) -> None:
        process = subprocess.Popen(
            [interpreter.PYTHON, "-P", "-m", "drudge.fleets.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | interpreter.VARIABLES,
        )
        gevent.spawn(self._write, process)
        reason = ""
        for line in process.stdout:
            if not line.endswith(b"\n"):  # it was killed
                break
            match news := msgspec.json.decode(line, type=News):
                case Request():
                    self._fire(news)
                case Released():
                    self._release(news.account)
                case Notice():
                    log.log(news.level, "%s", news.text)
                case Failed():
                    reason = news.reason
                    self._outbox.put(StopIteration)
        status = process.wait()
        self._outbox.put(StopIteration)
        self._end(reason or f"Drudge ended with status {status}." if status else "")

    def _write(self, process: subprocess.Popen) -> None:
        with suppress(OSError), process.stdin:  # if it has ended, the reader sees that
            for message in self._outbox:
                process.stdin.write(msgspec.json.encode(message) + b"\n")
                process.stdin.flush()

    def _end(self, failure: str) -> None:
        self._failure = failure or "Drudge was stopped on this worker."
        if failure:
            log.error("%s", failure)
            for _ in range(len(self._held)):
                self._fire(Request("login", None, failure))
        self._release_all_if_over()

    def _release_all_if_over(self) -> None:
        if self._closing and self._failure:
            for account in list(self._held):
                self._release(account)

    def _release(self, account: str) -> None:
        if account in self._held:
            self._held.remove(account)
            self._give_back(account)

    def _fire(self, request: Request) -> None:
        self._environment.events.request.fire(
            request_type="AC",
            name=request.name,
            response_time=request.milliseconds,
            response_length=0,
            exception=request.failure or None,
            context={},
        )
