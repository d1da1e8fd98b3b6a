"""Game actions that a script has put together itself."""

from common.bus import topics
from common.messages.use import USE_DONE_PATIENCE, UseDone
from services.sim.character.feature import Feature, task
from services.sim.character.tasks import Task, TaskFailed


class RawFeature(Feature):
    @task(topics.SendAction)
    def _send(self, command: topics.SendAction) -> Task[None]:
        if not 0 <= command.action <= 0xFFFFFFFF or len(command.body) > topics.MAX_ACTION_BYTES:
            raise TaskFailed(
                "refused", f"An action is a 32-bit type and up to {topics.MAX_ACTION_BYTES:,} bytes."
            )
        action = command.action.to_bytes(4, "little") + command.body
        if patience := USE_DONE_PATIENCE.get(command.action):
            yield from self.character.requests.send(action, UseDone, patience)
        else:
            self.character.transmit(action)
        yield from self.character.receipt()
