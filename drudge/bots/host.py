"""The process that runs people's bot files, one `main(bot)` for each character."""

import asyncio
import logging
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import msgspec

from common.bus.replica import BY_ACCOUNT
from common.errors import DrudgeError
from common.instance import Instance
from common.text import printable, tolerate_any_text
from drudge.bots.api import Bot, DisconnectedError, hunt
from drudge.bots.connection import SimConnection
from drudge.bots.loading import Main, load_main, print_fault
from drudge.bots.watchdog import guard_against_hanging, in_a_bot
from drudge.hunt_file import read_hunt
from drudge.launch.processes import BotsConfig, BotSpec

log = logging.getLogger(__name__)


def run(config: BotsConfig, stop: threading.Event) -> None:
    """Exits with status 1 if any bot failed, having printed why."""
    tolerate_any_text(sys.stdout)
    threading.excepthook = _print_fault_of_thread
    host = _Host(config, stop)
    with asyncio.Runner() as runner:
        everything = runner.get_loop().create_task(host.run())
        while not everything.done():
            try:
                runner.get_loop().run_until_complete(everything)
            except SystemExit:  # from a task that a bot started; whoever awaits that task gets it too
                if not host.several:
                    raise
    if not everything.result():
        sys.exit(1)


def _print_fault_of_thread(fault: threading.ExceptHookArgs) -> None:
    if fault.exc_value and fault.exc_type is not SystemExit:
        print_fault(fault.exc_value, "A thread failed:")


def _print_ending(error: BaseException, heading: str = "") -> None:
    """As Python would for a script that ended so."""
    if not isinstance(error, SystemExit):
        print_fault(error, heading)
    elif isinstance(error.code, str):
        print(printable(error.code), file=sys.stderr)


def _failure(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):  # whose own message says only how many there were
        error = error.exceptions[0]
    if isinstance(error, SystemExit):
        return f"failed: exit({error.code!r})"
    return f"failed: {type(error).__name__}: {error}"


async def _run_bot(bot: Bot, main: Main | None, spec: BotSpec) -> None:
    pid = os.getpid()
    try:
        await (main(bot) if main else _run_file(bot, spec))
    except BaseException as error:
        if os.getpid() != pid:
            _end_forked_child(error)
        raise
    if os.getpid() != pid:
        _end_forked_child(None)


async def _run_file(bot: Bot, spec: BotSpec) -> None:
    if spec.hunt:
        options = read_hunt(Path(spec.hunt))
        options["allow_chat"] = spec.allow_chat or options.get("allow_chat", False)
        await hunt(bot, **options)
    else:
        await bot.run_route(spec.route, allow_chat=spec.allow_chat)


def _end_forked_child(error: BaseException | None) -> NoReturn:
    """A child that a bot made by fork must not go on to run the other bots, or speak for its own."""
    code = error.code if isinstance(error, SystemExit) else error
    if isinstance(code, BaseException):
        print_fault(code)
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(code if isinstance(code, int) else int(code is not None))


class _Host:
    def __init__(self, config: BotsConfig, stop: threading.Event) -> None:
        self._config, self._stop = config, stop
        self._instance = Instance(config.instance)
        self.several = len(config.specs) > 1
        self._can_write = True
        self._outcomes: dict[str, str] = {}
        self._mains: dict[str, Main | BaseException] = {}
        for number, file in enumerate(sorted({each.bot for each in config.specs if each.bot})):
            sys.argv = [file, *map(os.fsdecode, config.arguments)]
            try:
                self._mains[file] = load_main(Path(file), f"drudge_bot_{number}")
            except (Exception, SystemExit) as error:  # argparse exits when it dislikes `sys.argv`
                if isinstance(error, SystemExit) and not self.several:
                    raise
                _print_ending(error)
                self._mains[file] = error

    async def run(self) -> bool:
        async with SimConnection(self._instance) as connection:
            bots = [asyncio.create_task(self._play(connection, each)) for each in self._config.specs]
            if self.several:
                guard_against_hanging(connection, self._stop)
            while not self._stop.is_set() and (await asyncio.wait(bots, timeout=0.1))[1]:
                pass
            for bot in bots:
                bot.cancel()
            await asyncio.wait(bots)
        return all(bot.cancelled() or bot.result() for bot in bots)

    async def _play(self, connection: SimConnection, spec: BotSpec) -> bool:
        main = self._mains.get(spec.bot)
        if isinstance(main, BaseException):
            return self._record_outcome(spec, _failure(main))
        try:
            bot = await connection.bot(spec.character)
        except DisconnectedError as error:
            if not self._config.launched:
                raise
            return self._record_outcome(spec, f"failed: {error}")
        self._record_outcome(spec, "running")
        in_a_bot.set(True)
        try:
            await _run_bot(bot, main, spec)
        except GeneratorExit:
            raise
        except BaseException as error:  # such as BotHung, which a TaskGroup wraps in a BaseExceptionGroup
            if self._stop.is_set() and isinstance(error, asyncio.CancelledError):
                raise
            _print_ending(error, f"{bot.name}'s bot failed:" if self.several else "")
            if not isinstance(error, SystemExit) or error.code:
                return self._record_outcome(spec, _failure(error))
        return self._record_outcome(spec, "done")

    def _record_outcome(self, spec: BotSpec, outcome: str) -> bool:
        self._outcomes[spec.character.removeprefix(BY_ACCOUNT)] = printable(outcome)
        if outcome.startswith("failed"):
            log.info("%s %s", spec.character.removeprefix(BY_ACCOUNT) or "The bot", outcome)
        if self._config.launched:
            try:
                self._instance.files.write("bots", msgspec.json.encode(self._outcomes).decode())
            except DrudgeError as error:
                if self._can_write:
                    log.warning("The bots go on, but how they end may not be reported. %s", error)
                self._can_write = False
        return not outcome.startswith("failed")
