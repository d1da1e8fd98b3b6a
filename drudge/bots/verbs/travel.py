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
        portals: bool = False,
        explore: bool = True,
        timeout: float | None = None,
    ) -> None:
        """Find a way there and walk it, opening doors. Text is a `/loc` string, map coordinates or a name.

        With `portals` it takes portals and recalls too, and may `explore` those that it has never used.
        """
        portals, explore = arguments.flag("portals", portals), arguments.flag("explore", explore)
        within, run = arguments.number("within", within, most=FURTHEST), arguments.flag("run", run)
        jump, fall_damage = arguments.flag("jump", jump), arguments.number("fall_damage", fall_damage)
        async with self._session.deadline(timeout, f"going to {place}"):
            goal = await targets.goal_of(self._session, place)
            if isinstance(goal, ParsedPlace):
                command = topics.GoTo(goal.position, 0, within, run, goal.on_ground, account=self.account)
            else:
                command = topics.GoTo(None, goal, within, run, account=self.account)
            command = replace(command, jump=jump, fall_damage=fall_damage, portals=portals, explore=explore)
            await self._session.perform(command)

    async def follow(
        self, target: Target, *, within: float = 2.0, portals: bool = False, timeout: float | None = None
    ) -> None:
        """Keep close to it until cancelled, or until it is gone or the timeout passes, which raise.

        With `portals` it goes after a target that has taken a portal.
        """
        within = arguments.number("within", within, most=FURTHEST)
        portals = arguments.flag("portals", portals)
        async with self._session.deadline(timeout, f"following {target}"):
            guid = await targets.guid_of(self._session, target, targets.FOLLOWING)
            await self._session.perform(topics.Follow(guid, within, portals, account=self.account))
