"""The two ways in for a script of one's own: start everything, or attach to what runs."""

import asyncio
import os
import secrets
import shutil
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from common.errors import DrudgeError
from common.files import retry_while_busy
from common.instance import Instance
from drudge import _imports
from drudge.bots.bot import Bot
from drudge.bots.connection import SimConnection
from drudge.launch import configs, session
from drudge.launch.dat_choice import GuessCheck
from drudge.launch.launcher import Launcher

PathLike = str | os.PathLike[str]


@asynccontextmanager
async def attach(instance: str | None = None, *, character: str = "") -> AsyncIterator[Bot]:
    """A character of a running instance, once it is in the world. It stays there when the block ends."""
    settings = configs.load_settings(None, {"instance": instance})
    async with SimConnection(Instance(settings.instance)) as connection:
        yield await connection.bot(character)


@asynccontextmanager
async def start(
    server: str | None = None,
    account: str | None = None,
    password: str | None = None,
    *,
    character: str | None = None,
    dats: PathLike | None = None,
    spawn: str | None = None,
    record: PathLike | None = None,
    instance: str | None = None,
) -> AsyncIterator[Bot]:
    """Start net and sim, and give the character once it is in the world. It logs off when the block ends.

    What is left out comes from the environment and the settings file, as for `drudge play`; with no server
    there either, the practice realm is started. Each call is an instance of its own unless one is named.
    """
    given = {
        "server": server,
        "account": account,
        "password": password,
        "character": character,
        "spawn": spawn,
    }
    given |= {
        "dats": os.fspath(dats) if dats else None,
        "instance": instance or f"script-{secrets.token_hex(4)}",
    }
    with _imports.own_packages():  # generating the island imports more of them
        settings = configs.load_settings(None, given)
        choice, login = configs.dat_choice(settings), configs.account(settings)
    launcher, done = Launcher(Instance(settings.instance)), threading.Event()
    await asyncio.to_thread(launcher.__enter__)
    supervisor: asyncio.Future[None] | None = None
    try:
        session.start_core(
            launcher, settings, str(choice.folder), [login], True, Path(record) if record else None
        )
        async with SimConnection(launcher.instance) as connection:
            supervisor = _supervise(launcher, connection, done)
            bot = await connection.bot("")
            GuessCheck(choice).check(connection.replica)
            yield bot
    finally:
        done.set()
        if supervisor:
            await asyncio.shield(supervisor)
        else:
            launcher.__exit__()
    if not instance:  # after a failure the logs stay
        with suppress(OSError):
            await asyncio.to_thread(retry_while_busy, lambda: shutil.rmtree(launcher.instance.folder))


def _supervise(
    launcher: Launcher, connection: SimConnection, done: threading.Event
) -> "asyncio.Future[None]":
    """In a thread, so that a script that blocks still has its processes looked after."""
    loop = asyncio.get_running_loop()
    ended: asyncio.Future[None] = loop.create_future()

    def work() -> None:
        try:
            while not done.wait(0.02):
                launcher.poll()
                if launcher.instance.asked_to_stop("launcher"):
                    raise DrudgeError("The instance was ended with `drudge stop`.")
        except DrudgeError as error:
            loop.call_soon_threadsafe(connection.end, str(error))
        finally:
            launcher.__exit__()
            loop.call_soon_threadsafe(ended.set_result, None)

    threading.Thread(target=work, daemon=True).start()
    return ended
