"""Records a route from the messages that a bot gets, on the realm and on ACE alike."""

import asyncio
from contextlib import asynccontextmanager
from unittest import mock

from common.routes.recorder import RouteRecorder


@asynccontextmanager
async def recording(bot, path, if_exists="refuse"):
    """Gives the lines that the recorder has said."""
    replica, said = bot._session.replica, []
    recorder, apply = RouteRecorder(path, if_exists, None, replica, bot.account, said.append), replica.apply

    def apply_and_record(message):
        apply(message)
        recorder.receive(message, asyncio.get_running_loop().time())

    with mock.patch.object(replica, "apply", apply_and_record):
        yield said
        await asyncio.sleep(0.2)
    said.append(recorder.finish())
