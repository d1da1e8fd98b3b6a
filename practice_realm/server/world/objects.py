"""An object in the world, and the messages that tell those who know it how it changes."""

from typing import TYPE_CHECKING, ClassVar, Final, NamedTuple

from msgspec.structs import replace

from common.dat.models import RESTING
from common.geometry import Vec3
from common.messages.layout import Message
from common.messages.movement import (
    MotionAction,
    MotionState,
    Movement,
    StateMovement,
    UpdateMotion,
    UpdatePosition,
)
from common.messages.objects import (
    Attachment,
    CreateObject,
    CurrentMotion,
    Model,
    Physics,
    Sequences,
    SetState,
    Weenie,
)
from common.motion_commands import NON_COMBAT, READY
from common.position import Position
from practice_realm.server.network.connection import QueuedMessage, queued
from services.sim.motion.measures import cylinder_distance

if TYPE_CHECKING:
    from practice_realm.server.world.player import Player
    from practice_realm.server.world.world import World

RIGHT_HAND: Final = 1  # a holding point, and the placement of what is held there
WEAPON_SLOT: Final = 0x100000
ITEM_STATE: Final = 0x414  # ethereal, with gravity
USABLE_FROM_AFAR: Final = 0x20
ON_RADAR: Final = 4


class ObjectModel(NamedTuple):
    setup: int
    motion_table: int = 0
    scale: float = 1.0


def command_index(command: int) -> int:
    return command & 0xFFFF


def pose(command: int, style: int = NON_COMBAT, actions: tuple[MotionAction, ...] = ()) -> StateMovement:
    return StateMovement(
        command_index(style), MotionState(command_index(style), command_index(command), actions=actions)
    )


def item(guid: int, setup: int, weenie: Weenie) -> CreateObject:
    """Something that is carried or worn, and so has no place of its own."""
    return CreateObject(guid, Model(), Physics(ITEM_STATE, placement=RESTING, setup=setup or None), weenie)


def sword(guid: int, setup: int, owner: int) -> CreateObject:
    about = Weenie("Practice Sword", 900020, item_type=1, description_flags=0x10, combat_use=1, burden=200)
    return item(guid, setup, replace(about, container=owner, valid_locations=WEAPON_SLOT))


class ServerObject:
    placement: ClassVar[int | None] = None

    def __init__(
        self,
        world: "World",
        weenie: Weenie,
        model: ObjectModel,
        position: Position,
        state: int,
        guid: int = 0,
    ) -> None:
        self.world = world
        self.guid = guid or world.new_guid()
        self.weenie = weenie
        self.model = model
        self.position = position
        self.state = state
        self.motion: Movement | None = pose(READY) if model.motion_table else None
        self.held: CreateObject | None = None
        self.sequences = Sequences()
        self.observers: dict[int, Player] = {}  # the players who know it; a player knows itself
        setup = world.dats.setup(model.setup)
        self.radius, self.height = (
            (setup.radius * model.scale, setup.height * model.scale) if setup else (0.0, 0.0)
        )
        self._action_sequence = 1
        self._described: tuple[object, list[QueuedMessage]] | None = None

    @property
    def name(self) -> str:
        return self.weenie.name

    @property
    def present(self) -> bool:
        return self.world.objects.get(self.guid) is self

    @property
    def use_radius(self) -> float:
        return 0.6 if self.weenie.use_radius is None else self.weenie.use_radius

    def gap_to(self, other: "ServerObject") -> float:
        distance, rise = self.position.distance_to(other.position), other.position.z - self.position.z
        return cylinder_distance(distance, rise, self.radius + other.radius, self.height, other.height)

    def used_by(self, player: "Player") -> None:
        """React to a Use. Most things do not."""

    def description(self) -> CreateObject:
        physics = Physics(
            self.state,
            motion=CurrentMotion(self.motion) if self.motion else None,
            placement=None if self.motion else RESTING,
            position=self.position,
            motion_table=self.model.motion_table or None,
            setup=self.model.setup,
            scale=None if self.model.scale == 1.0 else self.model.scale,
            children=(Attachment(self.held.guid, RIGHT_HAND),) if self.held else (),
            sequences=self.sequences,
        )
        return CreateObject(self.guid, Model(), physics, self.weenie)

    def describe_to(self, player: "Player") -> None:
        """A crowd asks for the same description many times over, and it is slow to write."""
        version = self.position, self.sequences, self.motion, self.held, self.weenie
        if self._described is None or self._described[0] != version:
            self._described = version, [queued(part) for part in (self.description(), self.held) if part]
        player.connection.send_queue += self._described[1]

    def hold(self, weapon: CreateObject) -> None:
        physics = replace(
            weapon.physics,
            placement=RIGHT_HAND,
            parent=Attachment(self.guid, RIGHT_HAND),
            sequences=Sequences(position=1),
        )
        weenie = replace(weapon.weenie, container=None, wielder=self.guid, wielded_location=WEAPON_SLOT)
        self.held = replace(weapon, physics=physics, weenie=weenie)

    def next_sequence(self, sequence: str) -> int:
        """Raise one of the object's sequence numbers, and give it."""
        number: int = getattr(self.sequences, sequence) + 1 & 0xFFFF
        self.sequences = replace(self.sequences, **{sequence: number})
        return number

    def action(self, command: int, autonomous: bool = False) -> MotionAction:
        self._action_sequence = self._action_sequence + 1 & 0x7FFF
        return MotionAction(command_index(command), self._action_sequence, autonomous)

    def broadcast(self, message: Message) -> None:
        entry = queued(message)
        for player in self.observers.values():
            player.connection.send_queue.append(entry)

    def broadcast_motion(self, movement: Movement, autonomous: bool = False) -> None:
        if not autonomous:
            self.next_sequence("server_control")
        numbers = self.sequences.instance, self.next_sequence("movement"), self.sequences.server_control
        self.broadcast(UpdateMotion(self.guid, *numbers, autonomous, movement))

    def broadcast_state(self, state: int) -> None:
        self.state = state
        self.broadcast(SetState(self.guid, state, self.sequences.instance, self.next_sequence("state")))

    def position_update(self, grounded: bool = True, velocity: Vec3 | None = None) -> UpdatePosition:
        self.next_sequence("position")
        now = self.sequences
        numbers = now.instance, now.position, now.teleport, now.force_position
        return UpdatePosition(self.guid, self.position, *numbers, grounded, velocity, self.placement)
