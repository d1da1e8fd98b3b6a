"""The server's copy of an object, and the messages that tell its observers how it changes."""

from typing import ClassVar, Final, NamedTuple

from msgspec.structs import replace

from common.dat.library import Dats
from common.dat.models import RESTING
from common.geometry import Vec3
from common.messages.flags import DescriptionFlag, ItemType, RadarBehavior, Usable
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
from practice_realm.server.connection import QueuedMessage, ServerConnection, queued
from services.sim.motion.measures import cylinder_distance

RIGHT_HAND: Final = 1  # a holding point, and the placement of what is held there
WEAPON_SLOT: Final = 0x100000


class ServerModel(NamedTuple):
    """The DAT records that give an object its shape and its animations, and its size."""

    setup: int
    motion_table: int = 0
    scale: float = 1.0


def command_index(command: int) -> int:
    """A motion command as messages carry it: its low 16 bits."""
    return command & 0xFFFF


def pose(command: int, style: int = NON_COMBAT, actions: tuple[MotionAction, ...] = ()) -> StateMovement:
    """A movement in which the object holds one motion, and perhaps plays some actions."""
    return StateMovement(
        command_index(style), MotionState(command_index(style), command_index(command), actions=actions)
    )


def creature_weenie(name: str, weenie_class: int, more_flags: int = 0) -> Weenie:
    """The part of a description that players and creatures share."""
    flags = DescriptionFlag.STUCK | DescriptionFlag.ATTACKABLE | more_flags
    weenie = Weenie(name, weenie_class, item_type=ItemType.CREATURE, description_flags=flags)
    return replace(weenie, usable=Usable.NO, use_radius=0.5, radar_behavior=RadarBehavior.SHOW_ALWAYS)


class ServerObject:
    placement: ClassVar[int | None] = None  # the placement that its position updates name

    def __init__(
        self, dats: Dats, guid: int, weenie: Weenie, model: ServerModel, position: Position, state: int
    ) -> None:
        self.guid = guid
        self.weenie = weenie
        self.model = model
        self.position = position
        self.state = state
        self.motion: Movement | None = pose(READY) if model.motion_table else None
        self.held: CreateObject | None = None
        self.sequences = Sequences()
        self.present = False  # it has been added to the world, and not removed
        self.observers: dict[int, ServerConnection] = {}  # of each player who knows it; a player knows itself
        setup = dats.setup(model.setup)
        self.radius, self.height = (
            (setup.radius * model.scale, setup.height * model.scale) if setup else (0.0, 0.0)
        )
        self._action_sequence = 1
        self._described: tuple[object, list[QueuedMessage]] | None = None

    @property
    def name(self) -> str:
        return self.weenie.name

    @property
    def stance(self) -> int:
        return self.motion.stance if self.motion else command_index(NON_COMBAT)

    @property
    def use_radius(self) -> float:
        return 0.6 if self.weenie.use_radius is None else self.weenie.use_radius

    def gap_to(self, other: "ServerObject") -> float:
        """The distance between the two objects' cylinders, by which ACE measures reach."""
        distance, rise = self.position.distance_to(other.position), other.position.z - self.position.z
        return cylinder_distance(distance, rise, self.radius + other.radius, self.height, other.height)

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

    def describe_to(self, connection: ServerConnection) -> None:
        """Sends the object's CreateObject. The bytes are cached, since a crowd asks for them many times."""
        version = self.position, self.sequences, self.motion, self.held, self.weenie
        if self._described is None or self._described[0] != version:
            self._described = version, [queued(part) for part in (self.description(), self.held) if part]
        connection.send_queue += self._described[1]

    def hold(self, weapon: CreateObject) -> CreateObject:
        """Puts a weapon in the right hand, and returns its description as it is there."""
        physics = replace(
            weapon.physics,
            placement=RIGHT_HAND,
            parent=Attachment(self.guid, RIGHT_HAND),
            sequences=Sequences(position=1),
        )
        weenie = replace(weapon.weenie, container=None, wielder=self.guid, wielded_location=WEAPON_SLOT)
        self.held = replace(weapon, physics=physics, weenie=weenie)
        return self.held

    def next_sequence(self, sequence: str) -> int:
        """Increments the named one of the object's sequence numbers, and returns it."""
        number: int = getattr(self.sequences, sequence) + 1 & 0xFFFF
        self.sequences = replace(self.sequences, **{sequence: number})
        return number

    def action(self, command: int, autonomous: bool = False) -> MotionAction:
        """A motion that plays once, under the object's next action number."""
        self._action_sequence = self._action_sequence + 1 & 0x7FFF
        return MotionAction(command_index(command), self._action_sequence, autonomous)

    def broadcast(self, message: Message) -> None:
        entry = queued(message)
        for connection in self.observers.values():
            connection.send_queue.append(entry)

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
