"""Where to walk when there is nothing to fight, and the way to the vendor and back."""

from __future__ import annotations

import asyncio
import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Final

import drudge
from drudge.hunting.plan import Plan
from drudge.hunting.waiting import until

# Metres
_FROM_THE_ROUTE: Final = 30.0
_FROM_THE_START: Final = 200.0
_SIGHT: Final = 100.0  # the server describes nothing from much further off
NEAR: Final = 10.0


class Walker:
    """The hunting ground is a circle, whose centre moves along the route."""

    def __init__(self, bot: drudge.Bot, plan: Plan) -> None:
        self._bot, self._plan = bot, plan
        self._centre = bot.position
        usual_radius = _FROM_THE_ROUTE if plan.route else _FROM_THE_START
        self._radius = usual_radius if plan.radius is None else plan.radius
        self._bearings = itertools.count(bot.position.heading, 60)
        self._route = plan.route  # until it has ended
        self._walking: drudge.Route | None = None  # the route that was broken off
        self.away = False  # from the hunting ground, after a death or an errand

    def covers(self, thing: drudge.WorldObject, margin: float = 0.0) -> bool:
        return thing.position is not None and self._centre.distance_to(thing) <= self._radius + margin

    def start_over(self) -> None:
        self._route, self._walking, self.away = self._plan.route, None, True

    async def patrol(self, worth_stopping: Callable[[], object]) -> None:
        def look() -> object:
            self._centre = self._bot.position
            return worth_stopping()

        if not self._route:
            await until(worth_stopping, self._look_around())
        elif await until(look, self.walk(self._route)):
            self._route, self._centre = None, self._bot.position

    async def walk(self, route: drudge.Route) -> None:
        resume, self._walking = route is self._walking, route
        await self._bot.run_route(route, allow_chat=self._plan.allow_chat, resume=resume)
        self._walking = None

    async def go_back(self) -> None:
        if self._plan.return_route:
            await self.walk(self._plan.return_route)
        elif not self._route:
            await self._bot.goto(self._centre, within=min(max(self._radius, 1.0), _SIGHT))
        self.away = False

    async def _look_around(self) -> None:
        """Goes to the next of a ring of places, from which all the ground can be seen."""
        await asyncio.sleep(1)
        if self._radius > _SIGHT and not self._centre.indoors:
            bearing, far = math.radians(next(self._bearings)), min(self._radius - _SIGHT, _FROM_THE_START)
            with suppress(drudge.NoPathError, drudge.StuckError, drudge.RefusedError):
                lookout = self._centre.offset(far * math.sin(bearing), far * math.cos(bearing))
                await self._bot.goto(lookout, within=NEAR)
