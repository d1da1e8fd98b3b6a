"""Runs the `drudge` command as a user does, and ends what it started."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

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


class Shell:
    def __init__(self, folder):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        self.env |= {"DRUDGE_PASSWORD": PASSWORD, "DRUDGE_DATS": str(WORLD)}
        self._started = []

    def start(self, *words, program=("-P", "-m", "drudge"), **env):
        process = psutil.Popen(
            [sys.executable, *program, *map(str, words)],
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
            cwd=self.folder,
            env={name: value for name, value in (self.env | env).items() if value is not None},
            text=True,
            start_new_session=True,
        )
        self._started.append(process)
        return process

    def run(self, *words, input=None, **env):
        return self.finish(self.start(*words, **env), input)

    def finish(self, process, input=None):
        out, err = process.communicate(input, timeout=120)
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
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)
            process.wait()
            for pipe in (process.stdin, process.stdout, process.stderr):
                pipe.close()


@pytest.fixture
def shell(home, tmp_path):
    shell = Shell(tmp_path)
    yield shell
    shell.close()
