"""Planning a way without walking it."""

from typing import Final

from common.bus import topics
from services.sim.character.feature import Feature, task
from services.sim.character.tasks import Task
from services.sim.character.walking import destination_of, failure_of, find_path
from services.sim.navigation.walker import Ending

_LONGEST_FLIGHT: Final = 10.0  # seconds; a path starts on the ground


class PathsFeature(Feature):
    @task(topics.FindPath)
    def _find(self, command: topics.FindPath) -> Task[topics.FoundPath]:
        character, actor = self.character, self.controller.actor
        place = command.position or character.object_in_view(command.target)
        yield from character.wait_until(lambda: actor.body.on_walkable, _LONGEST_FLIGHT)
        destination = destination_of(actor, place, command.within, command.on_ground)
        if destination.gone:
            raise failure_of(Ending.TARGET_GONE, place)
        goal = destination.pin()
        path = yield from find_path(character, goal, jump=command.jump, fall_damage=command.fall_damage)
        if path is None:
            raise failure_of(Ending.NO_PATH, place)
        corners, kinds = [step.end.position for step in path.steps], [step.kind.value for step in path.steps]
        return topics.FoundPath(corners, kinds, path.length)
