"""The process that runs people's bot files, one `main(bot)` for each character."""

import asyncio
import inspect
import signal
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Final

import msgspec

from common.errors import DrudgeError
from common.instance import Instance
from common.text import printable, tolerate_any_text
from drudge import _imports
from drudge.bots.api import Bot, DisconnectedError
from drudge.bots.connection import Connection
from drudge.launch.processes import Assignment
from drudge.launch.processes import BotsConfig as Config

__all__ = ["Config", "run"]

Main = Callable[[Bot], Awaitable[object]]
HUNG_AFTER: Final = 10.0  # seconds for which one bot of several may keep the others from running


class BotHung(BaseException):
    """Not an Exception, so that the loop that hangs cannot swallow it."""


def run(config: Config, stop: threading.Event) -> None:
    """Exits with status 1 if any bot failed, having printed why."""
    tolerate_any_text(sys.stdout)
    files = {assignment.bot for assignment in config.assignments if assignment.bot}
    mains = {file: _load(Path(file), number) for number, file in enumerate(sorted(files))}
    if not asyncio.run(_Host(config, mains).run(stop)):
        sys.exit(1)


def _load(file: Path, number: int) -> Main:
    if not file.is_file():
        raise DrudgeError(f"There is no bot file {file}. Check the path.")
    name = f"drudge_bot_{number}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    _imports.admit(file.resolve().parent)
    try:
        exec(compile(_source(file), str(file), "exec"), module.__dict__)
    except Exception as error:
        _print_traceback(error)
        sys.exit(1)
    main: Main | None = getattr(module, "main", None)
    if main is None or not inspect.iscoroutinefunction(main):
        raise DrudgeError(f"{file} has nothing to run. Define `async def main(bot):` in it.")
    return main


def _source(file: Path) -> bytes | str:
    data = file.read_bytes()
    return data.decode("utf-16") if data[:2] in (b"\xff\xfe", b"\xfe\xff") else data  # as PowerShell saves


def _print_traceback(error: BaseException, heading: str = "") -> None:
    """The user's own frames, without Drudge's around them."""
    report = traceback.TracebackException.from_exception(error)
    package = Path(__file__).parent
    own = [frame for frame in report.stack if Path(frame.filename).parent != package]
    report.stack = traceback.StackSummary.from_list(own)
    lines = (heading + "".join(report.format())).rstrip("\n").split("\n")
    print(*map(printable, lines), sep="\n", file=sys.stderr)


class _Host:
    def __init__(self, config: Config, mains: dict[str, Main]) -> None:
        self._config, self._mains = config, mains
        self._instance = Instance(config.instance)
        self._outcomes: dict[str, str] = {}
        self._several = len(config.assignments) > 1

    async def run(self, stop: threading.Event) -> bool:
        async with Connection(self._instance) as connection:
            bots = [asyncio.create_task(self._play(connection, each)) for each in self._config.assignments]
            if self._several:
                _guard_against_hanging(connection, stop)
            while not stop.is_set() and (await asyncio.wait(bots, timeout=0.1))[1]:
                pass
            for bot in bots:
                bot.cancel()
            await asyncio.wait(bots)
        return all(bot.cancelled() or bot.result() for bot in bots)

    async def _play(self, connection: Connection, assignment: Assignment) -> bool:
        who = assignment.character
        try:
            bot = Bot(await connection.seat(who))
        except DisconnectedError as error:
            if not self._config.launched:
                raise
            return self._note(who, f"failed: {error}")
        self._note(who, "running")
        try:
            if assignment.route:
                await bot.run_route(assignment.route, allow_chat=assignment.allow_chat)
            else:
                await self._mains[assignment.bot](bot)
        except SystemExit as error:
            if isinstance(error.code, str):
                print(printable(error.code), file=sys.stderr)
            return self._note(who, f"failed: exit({error.code!r})" if error.code else "done")
        except (Exception, BotHung) as error:
            if assignment.route and isinstance(error, DrudgeError):  # there is no code of the user's to show
                print(printable(f"drudge: {bot.name}: {error}"), file=sys.stderr)
            else:
                _print_traceback(error, f"{bot.name}'s bot failed:\n" if self._several else "")
            return self._note(who, f"failed: {type(error).__name__}: {error}")
        return self._note(who, "done")

    def _note(self, who: str, outcome: str) -> bool:
        self._outcomes[who] = outcome
        if self._config.launched:
            self._instance.note("bots", msgspec.json.encode(self._outcomes).decode())
        return not outcome.startswith("failed")


def _guard_against_hanging(connection: Connection, stop: threading.Event) -> None:
    """Bots share one thread. One that blocks it has BotHung raised where it stands, and the rest go on."""

    def blocked_for() -> float:
        return time.monotonic() - connection.polled_at

    def interrupt(_number: int, frame: FrameType | None) -> None:
        inside_a_bot = any(f.f_code is _Host._play.__code__ for f, _ in traceback.walk_stack(frame))
        if inside_a_bot and blocked_for() > HUNG_AFTER:
            connection.polled_at = time.monotonic()
            raise BotHung(f"it did not await for {HUNG_AFTER:g} s, which holds up the other bots")

    def watch() -> None:
        while not stop.wait(0.25):
            if blocked_for() > 0.5:
                with suppress(Exception):  # the connection may have closed
                    connection.keep_alive()
            if blocked_for() > HUNG_AFTER:
                _interrupt_main_thread()

    signal.signal(_HANG_SIGNAL, interrupt)
    threading.Thread(target=watch, daemon=True).start()


if sys.platform == "win32":
    _HANG_SIGNAL: Final = signal.SIGINT

    def _interrupt_main_thread() -> None:
        signal.raise_signal(_HANG_SIGNAL)

else:
    _HANG_SIGNAL: Final = signal.SIGUSR1

    def _interrupt_main_thread() -> None:
        signal.pthread_kill(threading.main_thread().ident or 0, _HANG_SIGNAL)  # it also ends a sleep
