"""Using an object."""

from common.bus.topics.base import Command, topic


@topic("client.use")
class Use(Command[None], frozen=True):
    target: int = 0  # 0 is the nearest usable object
    on: int = 0  # what a carried tool is used on; 0 is the character itself, if the tool allows that
    destroy: bool = False  # an empty mana stone may drain `on`, which destroys it
