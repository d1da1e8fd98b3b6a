"""Moving by the keys, and on the spot."""

from typing import Literal

from msgspec import Struct

from common.bus.topics.base import Command, Delivery, State, topic

Key = Literal["forward", "back", "turn_left", "turn_right", "step_left", "step_right", "jump"]


@topic("client.keys", Delivery.LATEST)
class Keys(Struct, frozen=True):
    """A person's hands, sent on each change and at least every 0.1 s. The totals make a lost one harmless."""

    account: str
    held: tuple[Key, ...] = ()  # oldest first
    run: bool = False
    presses: dict[Key, int] = {}  # since the sender started
    mouse_turn: float = 0.0  # degrees to the right since the sender started


@topic("sim.jump_charge")
class JumpCharge(State, frozen=True):
    extent: float = 0.0  # grows from 0 to 1 while the jump key is held


@topic("client.move")
class Move(Command[None], frozen=True):
    seconds: float
    forward: int = 0
    sidestep: int = 0
    turn: int = 0
    run: bool = False


@topic("client.face")
class Face(Command[None], frozen=True):
    heading: float = 0.0
    target: int = 0


@topic("client.jump")
class Jump(Command[None], frozen=True):
    extent: float = 1.0
    forward: int = 0
    sidestep: int = 0
    run: bool = False


@topic("client.emote")
class Emote(Command[None], frozen=True):
    name: str
