"""Going somewhere by a path, and following."""

from collections import deque
from contextlib import closing
from functools import partial
from typing import Final

from common.bus import topics
from common.position import Position
from services.sim.character.feature import Feature, Lane, task, unchanged
from services.sim.character.tasks import Task, until
from services.sim.character.walking import walk
from services.sim.features.following import PortalFollower
from services.sim.features.journey import Journey, described
from services.sim.features.use import open_door
from services.sim.navigation.goal import Goal
from services.sim.world.game_object import GameObject

_IN_SIGHT: Final = 3.0  # metres


class TravelFeature(Feature):
    @task(topics.GoTo, Lane.MOVEMENT, rest=unchanged)
    def _go_to(self, command: topics.GoTo) -> Task[None]:
        goal = command.position or self.character.object_in_view(command.target)
        place = goal if isinstance(goal, Position) else goal.position
        if command.via:
            yield from self._run_through(command, goal)
        elif command.portals and place:
            journey = Journey(self.character, self.controller, partial(self._walk, command), command.explore)
            end = Goal(place, command.within, command.on_ground)
            yield from journey.to(end, partial(self._last_walk, command, place))
        else:
            yield from self._walk(command, goal, command.within, command.on_ground)

    def _run_through(self, command: topics.GoTo, goal: Position | GameObject) -> Task[None]:
        states = self.character.states
        passed = states.get(topics.PointsPassed)  # some have been, if it was set aside for a person
        via = deque(command.via[passed.count if passed.command == command.id else 0 :])

        def tell() -> None:
            states.set(topics.PointsPassed(command.account, command.id, len(command.via) - len(via)))

        try:
            with closing(self._walk(command, goal, command.within, command.on_ground, via)) as walking:
                for wait in walking:
                    tell()
                    yield wait
        finally:
            tell()

    def _last_walk(self, command: topics.GoTo, place: Position) -> Task[None]:
        """An object may have been left out of sight by a portal."""
        character, listed = self.character, self.character.known_objects.listed
        if not command.position and command.target not in listed:
            yield from until(lambda: command.target in listed, self._walk(command, place, _IN_SIGHT))
            yield from described(character, lambda: command.target in listed)
        goal = command.position or character.object_in_view(command.target)
        yield from self._walk(command, goal, command.within, command.on_ground)

    def _walk(
        self,
        command: topics.GoTo,
        goal: Position | GameObject,
        within: float,
        on_ground: bool = False,
        via: deque[Position] | None = None,
    ) -> Task[None]:
        return walk(
            self.character,
            self.controller,
            goal,
            within,
            open_door,
            run=command.run,
            on_ground=on_ground,
            via=via,
            jump=command.jump,
            fall_damage=command.fall_damage,
        )

    @task(topics.Follow, Lane.MOVEMENT, rest=unchanged)
    def _follow(self, command: topics.Follow) -> Task[None]:
        character, leader = self.character, self.character.object_in_view(command.target)
        if command.portals:
            yield from PortalFollower(character, self.controller, leader, command.within).follow()
        else:
            yield from walk(character, self.controller, leader, command.within, open_door, follow=True)
