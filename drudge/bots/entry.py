"""`drudge.start()` and `drudge.attach()`, by which a script or a notebook gets a bot."""

import asyncio
import importlib
import os
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Final

from common import settings as user_settings
from common.errors import DrudgeError
from common.instance import Instance
from common.settings import Settings
from common.user_paths import user_path
from drudge import _imports
from drudge.bots import arguments
from drudge.bots.bot import Bot
from drudge.bots.connection import SimConnection
from drudge.bots.pending_bot import PendingBot
from drudge.launch import configs, startup
from drudge.launch.background import BackgroundLauncher
from drudge.launch.dat_choice import DatChoice, IslandCheck

PathLike = str | os.PathLike[str]

_POLL_SECONDS: Final = 0.01
_WAKE_SECONDS: Final = 0.05


def attach(instance: str | None = None, *, character: str = "") -> PendingBot:
    """A character of a running instance, once it is in the world. Use it with `async with` or `await`.

    The character stays in the world when the block ends, or after `await bot.close()`.
    """
    user_settings.check("character", arguments.text("character", character))
    with _imports.own_packages():
        settings = configs.load_settings(None, {"instance": _text("instance", instance)})
    stack = AsyncExitStack()

    async def open() -> Bot:
        connection = await _connect(Instance(settings.instance), stack)
        return await connection.bot(character)

    return PendingBot(open, lambda _failed: stack.aclose())


def start(
    server: str | None = None,
    account: str | None = None,
    password: str | None = None,
    *,
    character: str | None = None,
    dats: PathLike | None = None,
    spawn: str | None = None,
    record: PathLike | None = None,
    instance: str | None = None,
) -> PendingBot:
    """Start net and sim, and give the character once it is in the world. Use it with `async with` or `await`.

    It logs off when the block ends, after `await bot.close()`, or when the script does.
    What is left out comes from the environment and the settings file, as for `drudge play`; with no server
    there either, the practice realm is started. Each call is an instance of its own unless one is named.
    """
    folder, recording = _path("dats", dats), _path("record", record)
    given = {
        "server": _text("server", server),
        "account": _text("account", account),
        "password": _password(password),
        "character": _text("character", character),
        "spawn": _text("spawn", spawn),
        "dats": folder,
        "instance": _text("instance", instance) or f"script-{secrets.token_hex(4)}",
    }
    with _imports.own_packages():
        settings = configs.load_settings(None, given)
    own = _OwnInstance(settings, recording, temporary=not instance)
    return PendingBot(own.open, own.close)


class _OwnInstance:
    def __init__(self, settings: Settings, record: Path | None, temporary: bool) -> None:
        self._settings, self._record, self._temporary = settings, record, temporary
        self._stack = AsyncExitStack()
        self._launcher: BackgroundLauncher | None = None
        self._connection: SimConnection | None = None

    async def open(self) -> Bot:
        settings, loop = self._settings, asyncio.get_running_loop()
        instance = Instance(settings.instance)

        def tell_connection(why: str) -> None:
            if self._connection:
                self._connection.end(why)

        def on_failure(why: str) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(tell_connection, why)

        self._launcher = background = BackgroundLauncher(instance, self._temporary, on_failure)
        await _until(lambda: background.registered, background)
        choosing = _choose_dats(settings)
        await _until(choosing.done, background)
        choice, login = choosing.result(), configs.account(settings)
        background.submit(
            lambda launcher: startup.start_services(
                launcher, settings, str(choice.folder), [login], True, self._record
            )
        )
        self._connection = await _connect(instance, self._stack)
        bot = await self._connection.bot("")
        IslandCheck(choice).check(self._connection.replica)
        return bot

    async def close(self, failed: bool) -> None:
        try:
            await self._stack.aclose()
        finally:
            if background := self._launcher:
                background.stop(keep_logs=failed and self._connection is not None)
                while not background.ended:
                    await asyncio.sleep(_POLL_SECONDS)


async def _connect(instance: Instance, stack: AsyncExitStack) -> SimConnection:
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle

    def wake() -> None:
        """A forked child that closes its copy of the loop takes away the means by which threads wake ours."""
        nonlocal timer
        timer = loop.call_later(_WAKE_SECONDS, wake)

    timer = loop.call_later(_WAKE_SECONDS, wake)
    stack.callback(lambda: timer.cancel())
    return await stack.enter_async_context(SimConnection(instance))


async def _until(done: Callable[[], bool], background: BackgroundLauncher) -> None:
    while not background.failure:
        if done():
            return
        await asyncio.sleep(_POLL_SECONDS)
    raise DrudgeError(background.failure)


def _choose_dats(settings: Settings) -> Future[DatChoice]:
    """In a thread that nothing need wait for, since making the island takes seconds."""
    if not settings.dats:
        with _imports.own_packages():  # not in the thread: the script may be importing its own `common`
            importlib.import_module("practice_realm.island.build")
    choice: Future[DatChoice] = Future()

    def choose() -> None:
        try:
            choice.set_result(configs.dat_choice(settings))
        except Exception as error:
            choice.set_exception(error)

    threading.Thread(target=choose, daemon=True).start()
    return choice


def _text(name: str, value: object) -> str | None:
    return None if value is None else arguments.text(name, value)


def _path(name: str, value: object) -> Path | None:
    return None if value is None or value == "" else user_path(str(arguments.path(name, value))).absolute()


def _password(value: object) -> str | None:
    """Unlike the other checks, it never quotes the value."""
    if value is not None and not isinstance(value, str):
        raise TypeError(f"password must be text, not {type(value).__name__}")
    user_settings.check_password(value or "")
    return value
