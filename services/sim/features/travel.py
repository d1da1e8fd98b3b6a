"""Going somewhere by a path, and following."""

from common.bus import topics
from services.sim.character.feature import Feature, Lane, task, unchanged
from services.sim.character.tasks import Task
from services.sim.character.walking import walk
from services.sim.features.use import open_door


class TravelFeature(Feature):
    @task(topics.GoTo, Lane.MOVEMENT, rest=unchanged)
    def _go_to(self, command: topics.GoTo) -> Task[None]:
        goal = command.position or self.character.object_in_view(command.target)
        yield from walk(
            self.character,
            self.controller,
            goal,
            command.within,
            open_door,
            run=command.run,
            on_ground=command.on_ground,
        )

    @task(topics.Follow, Lane.MOVEMENT, rest=unchanged)
    def _follow(self, command: topics.Follow) -> Task[None]:
        leader = self.character.object_in_view(command.target)
        yield from walk(self.character, self.controller, leader, command.within, open_door, follow=True)
