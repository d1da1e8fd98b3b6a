"""Walks a fleet's characters apart before their bots begin."""

import logging
import math
import random
from typing import Final

from drudge.bots.bot import Bot
from drudge.bots.errors import ActionError

log = logging.getLogger(__name__)

_TRIES: Final = 8
_NEARER: Final = 0.7  # after each spot that cannot be reached, such as one out at sea


async def spread_out(bot: Bot, metres: float) -> None:
    """Runs to a spot within so many metres. An account draws the same spots in every run."""
    start, dice = bot.position, random.Random(f"spread {bot.account}")
    for attempt in range(_TRIES):
        # The root makes every part of the disc as likely as any other.
        distance, angle = metres * _NEARER**attempt * math.sqrt(dice.random()), dice.uniform(0, math.tau)
        try:
            await bot.goto(start.offset(distance * math.sin(angle), distance * math.cos(angle)))
            return
        except ActionError:
            await bot.wait_alive()
    log.warning("%s found no way to spread out, and begins where it stands.", bot.name)
