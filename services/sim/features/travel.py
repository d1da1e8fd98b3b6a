"""Going somewhere by a path, and following."""

from collections import deque

from common.bus import topics
from common.position import Position
from services.sim.character.feature import Feature, Lane, task, unchanged
from services.sim.character.tasks import Task, until
from services.sim.character.walking import walk
from services.sim.features.use import open_door


class TravelFeature(Feature):
    @task(topics.GoTo, Lane.MOVEMENT, rest=unchanged)
    def _go_to(self, command: topics.GoTo) -> Task[None]:
        character = self.character
        goal = command.position or character.object_in_view(command.target)
        via = deque(command.via[self._passed(command) :])
        walking = walk(
            character,
            self.controller,
            goal,
            command.within,
            open_door,
            run=command.run,
            on_ground=command.on_ground,
            via=via,
            jump=command.jump,
            fall_damage=command.fall_damage,
        )
        yield from self._counting_points(command, via, walking) if command.via else walking

    def _passed(self, command: topics.GoTo) -> int:
        """Before it was set aside for a person."""
        passed = self.character.states.get(topics.PointsPassed)
        return passed.count if passed.command == command.id else 0

    def _counting_points(self, command: topics.GoTo, via: deque[Position], walking: Task[None]) -> Task[None]:
        def tell() -> None:
            count = len(command.via) - len(via)
            self.character.states.set(topics.PointsPassed(command.account, command.id, count))

        try:
            yield from until(tell, walking)
        finally:
            tell()

    @task(topics.Follow, Lane.MOVEMENT, rest=unchanged)
    def _follow(self, command: topics.Follow) -> Task[None]:
        leader = self.character.object_in_view(command.target)
        yield from walk(self.character, self.controller, leader, command.within, open_door, follow=True)
