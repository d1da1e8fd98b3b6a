"""A screenshot for a bot, taken by a view process so that the bot's own never loads OpenGL."""

import asyncio
import os
import sys
from pathlib import Path

from common.bus.replica import BY_ACCOUNT
from common.text import printable
from drudge.bots import arguments
from drudge.bots.errors import ActionError
from drudge.bots.verbs.base import Verbs


class ScreenshotVerbs(Verbs):
    async def screenshot(self, file: str | os.PathLike[str], *, timeout: float | None = 120.0) -> None:
        """Save what the chase camera sees as a PNG."""
        path = arguments.path("file", file)
        async with self._session.deadline(timeout, "taking a screenshot"):
            await _take_screenshot(self._session.instance, self.account, path)


async def _take_screenshot(instance: str, account: str, file: Path) -> None:
    options = (
        f"--instance={instance}",
        f"--character={BY_ACCOUNT}{account}",
        f"--screenshot={file.absolute()}",
    )
    view = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "drudge", "view", *options),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        _, complaint = await view.communicate()
    finally:
        if view.returncode is None:
            view.kill()
            await view.wait()
    if view.returncode:
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise ActionError(f"No screenshot: {printable(last_line)}")
