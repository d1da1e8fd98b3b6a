"""Planning a way without walking it."""

from dataclasses import dataclass

from common.bus import topics
from common.coordinates import ParsedPlace
from drudge.bots import arguments, targets
from drudge.bots.targets import Target
from drudge.bots.verbs.base import Verbs
from drudge.bots.verbs.travel import FURTHEST
from drudge.bots.world import Place, place_of


@dataclass(frozen=True)
class PlannedPath:
    """The way that `goto` would take. It has no corners if the character is there already."""

    corners: tuple[Place, ...]  # the last is where the walk would end
    kinds: tuple[str, ...]  # how each corner is reached: "walk", "door", "drop" or "jump"
    length: float  # in metres


class PathVerbs(Verbs):
    async def path_to(
        self,
        place: Place | Target,
        *,
        within: float = 1.0,
        jump: bool = True,
        fall_damage: float = 0.0,
        timeout: float | None = None,
    ) -> PlannedPath:
        """Plan the way there on foot, without moving. Raises NoPathError if there is none."""
        within, jump = arguments.number("within", within, most=FURTHEST), arguments.flag("jump", jump)
        fall_damage = arguments.number("fall_damage", fall_damage)
        async with self._session.deadline(timeout, f"planning the way to {place}"):
            goal = await targets.goal_of(self._session, place)
            position, guid, on_ground = (
                (goal.position, 0, goal.on_ground) if isinstance(goal, ParsedPlace) else (None, goal, False)
            )
            found = await self._session.perform(
                topics.FindPath(position, guid, within, on_ground, jump, fall_damage, account=self.account)
            )
        return PlannedPath(tuple(map(place_of, found.corners)), tuple(found.kinds), found.length)
