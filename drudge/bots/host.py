"""The process that runs people's bot files, one `main(bot)` for each character."""

import asyncio
import logging
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final, NoReturn

import msgspec

from common.bus.replica import BY_ACCOUNT
from common.errors import DrudgeError
from common.instance import Instance
from common.text import printable, tolerate_any_text
from drudge.bots.api import Bot, DisconnectedError, hunt
from drudge.bots.connection import SimConnection
from drudge.bots.labels import label, label_output
from drudge.bots.loading import Main, load_main, print_fault
from drudge.bots.spreading import spread_out
from drudge.bots.task_owners import TaskOwners
from drudge.bots.timings import BOT, Timing, timings_spool
from drudge.bots.watchdog import BotHung, guard_against_hanging, in_a_bot
from drudge.hunt_file import read_hunt
from drudge.launch.processes import BotsConfig, BotSpec, FleetBots, bots_roster

log = logging.getLogger(__name__)

_POLL_SECONDS: Final = 0.1
_TIMINGS_SECONDS: Final = 0.5  # between two files of them
_REST_SECONDS: Final = 1.0  # before a bot that has ended is run again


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
        return f"exit({error.code!r})"
    return f"{type(error).__name__}: {error}"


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
        self._config, self._stop, self._fleet = config, stop, config.fleet or FleetBots()
        self._instance = Instance(config.instance)
        self.several = len(config.specs) > 1 or self._fleet.follows_roster
        self._labelled = label_output() if self._fleet.label else []
        self._wanted = set(config.specs)
        self._can_write = True
        self._outcomes: dict[str, str] = {}
        self._timings: list[Timing] = []
        self._timings_due_at = 0.0
        self._spool = timings_spool(self._instance)
        self._faults_printed: set[tuple[type, tuple[int, ...]]] = set()
        self._mains: dict[str, Main | BaseException] = {}
        for file in sorted({each.bot for each in config.specs if each.bot}):
            self._load(file)

    def _load(self, file: str) -> None:
        sys.argv = [file, *map(os.fsdecode, self._config.arguments)]
        try:
            self._mains[file] = load_main(Path(file), f"drudge_bot_{len(self._mains)}")
        except (Exception, SystemExit) as error:  # argparse exits when it dislikes `sys.argv`
            if isinstance(error, SystemExit) and not self.several:
                raise
            _print_ending(error)
            self._mains[file] = error

    async def run(self) -> bool:
        async with SimConnection(self._instance, self._timings if self._config.fleet else None) as connection:
            bots = {each: asyncio.create_task(self._play(connection, each)) for each in self._config.specs}
            if self.several:
                guard_against_hanging(connection, self._stop)
            if self._fleet.follows_roster:
                await self._follow_roster(connection)
                return True
            # Characters that only spread out do not keep a fleet going, nor end it.
            programs: list[asyncio.Future[bool]] = [bots[spec] for spec in bots if spec.has_program]
            all_ended = asyncio.create_task(asyncio.wait(programs or [asyncio.Future()]))
            while not self._stop.is_set() and (await asyncio.wait([all_ended], timeout=_POLL_SECONDS))[1]:
                self._send_timings_if_due()
            self._send_timings()
            for task in (all_ended, *bots.values()):
                task.cancel()
            await asyncio.wait(bots.values())
        return all(bot.cancelled() or bot.result() for bot in bots.values())

    async def _play(self, connection: SimConnection, spec: BotSpec) -> bool:
        main = self._mains.get(spec.bot)
        if isinstance(main, BaseException):
            return self._record_outcome(spec, f"failed: {_failure(main)}")
        try:
            bot = await connection.bot(spec.character)
        except DrudgeError as error:  # among several bots, raising it would show only once all have ended
            if not (self._config.launched and (self.several or isinstance(error, DisconnectedError))):
                raise
            return self._record_outcome(spec, f"failed: {error}")
        self._record_outcome(spec, "running")
        failure = await self._run_once(bot, main, spec, self._fleet.spread)
        return self._record_outcome(spec, f"failed: {failure}" if failure else "done")

    async def _follow_roster(self, connection: SimConnection) -> None:
        roster, owners = bots_roster(self._instance), TaskOwners[BotSpec]()
        while not self._stop.is_set():
            if (specs := roster.changed()) is not None:
                before, self._wanted = self._wanted, set(specs)
                for spec in before - self._wanted:
                    owners.cancel(spec)
                for spec in self._wanted - before:
                    owners.start(spec, self._play_over_and_over(connection, spec, owners))
            await asyncio.sleep(_POLL_SECONDS)
            self._send_timings_if_due()
        self._send_timings()
        if cancelled := [task for spec in self._wanted for task in owners.cancel(spec)]:
            await asyncio.wait(cancelled)

    async def _play_over_and_over(
        self, connection: SimConnection, spec: BotSpec, owners: TaskOwners[BotSpec]
    ) -> None:
        """As Locust repeats a user's task."""
        if spec.bot not in self._mains:
            self._load(spec.bot)
        if isinstance(main := self._mains[spec.bot], BaseException):
            self._timings.append(Timing(BOT, None, _failure(main)))
            return
        spread = self._fleet.spread
        while spec in self._wanted and not self._stop.is_set():  # a bot may swallow its cancellation
            while not connection.is_in_world(spec.character):  # until then its state may be an earlier user's
                await asyncio.sleep(_POLL_SECONDS)
            if failure := await self._run_once(await connection.bot(spec.character), main, spec, spread):
                self._timings.append(Timing(BOT, None, failure))
            owners.cancel(spec)  # whatever the bot left running
            if failure.startswith(BotHung.__name__):  # it would hold up all the others again
                return
            spread = 0.0
            await asyncio.sleep(_REST_SECONDS)

    async def _run_once(self, bot: Bot, main: Main | None, spec: BotSpec, spread: float) -> str:
        """Gives why it failed, if it did."""
        in_a_bot.set(True)
        label.set(printable(bot.name))
        try:
            if spread:
                await spread_out(bot, spread)
            if spec.has_program:
                await _run_bot(bot, main, spec)
        except GeneratorExit:
            raise
        except BaseException as error:  # such as BotHung, which a TaskGroup wraps in a BaseExceptionGroup
            if isinstance(error, asyncio.CancelledError) and (
                self._stop.is_set() or spec not in self._wanted
            ):
                raise
            if not self._is_a_repeat(error):
                _print_ending(error, f"{bot.name}'s bot failed:" if self.several else "")
            if not isinstance(error, SystemExit) or error.code:
                return _failure(error)
        finally:
            for stream in self._labelled:
                stream.finish_line()
        return ""

    def _is_a_repeat(self, error: BaseException) -> bool:
        """Bots that are run over and over would otherwise print the same traceback without end."""
        fault = type(error), tuple(line for _, line in traceback.walk_tb(error.__traceback__))
        repeat = self._fleet.follows_roster and fault in self._faults_printed
        self._faults_printed.add(fault)
        return repeat

    def _send_timings_if_due(self) -> None:
        if (now := time.perf_counter()) >= self._timings_due_at:
            self._timings_due_at = now + _TIMINGS_SECONDS
            self._send_timings()

    def _send_timings(self) -> None:
        if self._timings:
            with self._reporting():
                self._spool.put(self._timings)
            self._timings.clear()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except DrudgeError as error:
            if self._can_write:
                log.warning("The bots go on, but how they end may not be reported. %s", error)
            self._can_write = False

    def _record_outcome(self, spec: BotSpec, outcome: str) -> bool:
        self._outcomes[spec.character.removeprefix(BY_ACCOUNT)] = printable(outcome)
        if outcome.startswith("failed"):
            log.info("%s %s", spec.character.removeprefix(BY_ACCOUNT) or "The bot", outcome)
        if self._config.launched:
            with self._reporting():
                self._instance.files.write("bots", msgspec.json.encode(self._outcomes).decode())
        return not outcome.startswith("failed")
