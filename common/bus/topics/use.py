"""Using an object."""

from common.bus.topics.base import Command, topic


@topic("client.use")
class Use(Command[None], frozen=True):
    target: int = 0  # 0 is the nearest usable object
