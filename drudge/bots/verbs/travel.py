"""Going somewhere by a path, and following."""

from typing import Final

from msgspec.structs import replace

from common.bus import topics
from common.coordinates import ParsedPlace
from drudge.bots import arguments, targets
from drudge.bots.targets import Target
from drudge.bots.verbs.base import Verbs
from drudge.bots.world import Place

FURTHEST: Final = 100_000.0  # metres; more than across the world


class TravelVerbs(Verbs):
    async def goto(
        self,
        place: Place | Target,
        *,
        within: float = 1.0,
        run: bool = True,
        jump: bool = True,
        fall_damage: float = 0.0,
        timeout: float | None = None,
    ) -> None:
        """Find a way there and walk it, opening doors. Text is a `/loc` string, map coordinates or a name."""
        within, run = arguments.number("within", within, most=FURTHEST), arguments.flag("run", run)
        jump, fall_damage = arguments.flag("jump", jump), arguments.number("fall_damage", fall_damage)
        async with self._session.deadline(timeout, f"going to {place}"):
            goal = await targets.goal_of(self._session, place)
            if isinstance(goal, ParsedPlace):
                command = topics.GoTo(goal.position, 0, within, run, goal.on_ground, account=self.account)
            else:
                command = topics.GoTo(None, goal, within, run, account=self.account)
            await self._session.perform(replace(command, jump=jump, fall_damage=fall_damage))

    async def follow(self, target: Target, *, within: float = 2.0, timeout: float | None = None) -> None:
        """Keep close to it until cancelled, or until it is gone or the timeout passes, which raise."""
        within = arguments.number("within", within, most=FURTHEST)
        async with self._session.deadline(timeout, f"following {target}"):
            guid = await targets.guid_of(self._session, target, targets.FOLLOWING)
            await self._session.perform(topics.Follow(guid, within, account=self.account))
