"""Starts one of an instance's processes, and gets its config to it. `child` is the other end."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from common.errors import DrudgeError
from common.instance import Instance
from drudge.launch import interpreter


def spawn(
    kind: str,
    name: str,
    instance: Instance,
    config: Struct | None,
    terminal: int | None,
    keep_stdout: bool = False,
) -> subprocess.Popen[bytes]:
    """With no `config` it waits for `send_config`. A fleet's is too long for a command line.

    With `keep_stdout`, all that it prints goes to standard error.
    """
    if config is not None:
        instance.files.write(f"{name}.config", _encode(config).decode())
    # -P keeps the user's folder, where a common.py may lie, off the import path.
    command = [
        interpreter.PYTHON,
        "-P",
        "-m",
        "drudge.launch.child",
        kind,
        name,
        instance.name,
        str(os.getpid()),
    ]
    try:
        with _without_ctrl_c() as flags:
            return subprocess.Popen(
                [*command, "-" if config is None else f"{name}.config"],
                stdin=subprocess.PIPE if config is None else None if name == "bot" else subprocess.DEVNULL,
                stdout=(terminal or 2) if keep_stdout else terminal if os.isatty(1) else None,
                stderr=terminal,
                env=_environment(name),
                creationflags=flags,
            )
    except OSError as error:
        raise DrudgeError(
            f"Cannot start the {name}: {error.strerror}. Close some other programs, and try again."
        ) from None


def send_config(process: subprocess.Popen[bytes], config: Struct) -> None:
    """From a thread, because a pipe may hold as little as 4 KiB, and its reader may be paused."""
    line = _encode(config) + b"\n"

    def write() -> None:
        assert process.stdin
        with suppress(OSError), process.stdin as pipe:  # if it has died, the launcher sees that
            pipe.write(line)

    threading.Thread(target=write, daemon=True).start()


def _encode(config: Struct) -> bytes:
    try:
        return msgspec.json.encode(config)
    except UnicodeEncodeError as error:  # names and passwords have been checked, so it is a path
        raise DrudgeError(f"The path {error.object} has bytes that are not text. Rename it.") from None


@contextmanager
def _without_ctrl_c() -> Iterator[int]:
    """A process that is started within, with these creation flags, never gets Ctrl+C."""
    if sys.platform == "win32":
        yield subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield 0
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _environment(name: str) -> dict[str, str]:
    environment = {key: value for key, value in os.environ.items() if key != "DRUDGE_PASSWORD"}
    if name == "bot":
        environment["PYTHONUNBUFFERED"] = "1"
    return environment | interpreter.VARIABLES
