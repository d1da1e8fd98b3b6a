"""Runs the `drudge` command as a user does, and ends what it started."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from drudge.launch import interpreter
from tests import console
from tests.reference import WORLD

PASSWORD = "Tr0ub4dor-and-3"


def eventually(check, what, seconds=60):
    deadline = time.perf_counter() + seconds
    while not (result := check()):
        assert time.perf_counter() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def family(process):
    """It and all that it has started."""
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def press_ctrl_c(process):
    if sys.platform == "win32":
        for member in family(process):
            console.send(member, console.CTRL_C)
    else:
        os.killpg(process.pid, signal.SIGINT)


def kill_family(process):
    if sys.platform == "win32":
        members = family(process)
        for member in members:
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has ended, or is ending
                member.kill()
        psutil.wait_procs(members, timeout=30)  # until then their files cannot be deleted
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


class Shell:
    def __init__(self, folder):
        self.folder = folder
        hidden = () if sys.platform == "win32" else ("DISPLAY", "WAYLAND_DISPLAY")  # Wine needs its display
        self.env = {name: value for name, value in os.environ.items() if name not in hidden}
        self.env |= interpreter.VARIABLES
        self.env |= {"DRUDGE_PASSWORD": PASSWORD, "DRUDGE_DATS": str(WORLD)}
        self._started = []

    def start(self, *words, program=("-P", "-m", "drudge"), **env):
        process = psutil.Popen(
            [interpreter.PYTHON, *program, *map(str, words)],
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
            cwd=self.folder,
            env={name: value for name, value in (self.env | env).items() if value is not None},
            text=True,
            errors="backslashreplace",
            start_new_session=True,
        )
        process.stdin.reconfigure(encoding="utf-8", newline="")
        self._started.append(process)
        return process

    def run(self, *words, input=None, **env):
        return self.finish(self.start(*words, **env), input)

    def finish(self, process, input=None):
        out, err = process.communicate(input, timeout=120)
        print(err)  # which pytest shows if the test fails
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def fails(self, *words, **env):
        """The one message that it ends with."""
        result = self.run(*words, **env)
        assert result.returncode == 1, result
        assert "Traceback" not in result.stderr
        assert result.stderr.count("drudge: ") == 1, result.stderr
        return result.stderr.partition("drudge: ")[2]

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def bot(self, body, name="bot.py"):
        lines = "".join(f"    {line}\n" for line in body.strip().split("\n"))
        return self.write(name, f"import asyncio, time, drudge\nasync def main(bot):\n{lines}")

    def realm(self, *flags):
        """The flags that lead to it."""
        process = self.start("realm", "--port", 0, *flags)
        return process, ["--server", process.stdout.readline().split()[-1]]

    def status(self, *flags):
        return json.loads(self.run("status", "--json", *flags).stdout)

    def in_world(self, *flags):
        def check():
            status = self.status(*flags)
            return {c["state"] for c in status["characters"]} == {"in_world"} and status

        return eventually(check, "the world")

    def close(self):
        for process in self._started:
            kill_family(process)
            process.wait()
            for pipe in (process.stdin, process.stdout, process.stderr):
                pipe.close()


@pytest.fixture
def shell(home, tmp_path):
    shell = Shell(tmp_path)
    yield shell
    shell.close()
    for log in home.rglob("*.log"):
        print(log, log.read_text(encoding="utf-8"), sep="\n")
