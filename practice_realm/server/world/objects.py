"""The server's copy of an object, and the messages that tell its observers how it changes."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from msgspec.structs import replace

from common import motion_commands
from common.dat.library import Dats
from common.dat.models import RESTING
from common.geometry import Vec3, facing
from common.messages.effects import Sound
from common.messages.flags import (
    DescriptionFlag,
    ItemType,
    PropertyDataId,
    PropertyFloat,
    RadarBehavior,
    Usable,
)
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
from practice_realm.content.weenies import WeenieTemplate
from practice_realm.server.connection import QueuedMessage, ServerConnection, queued
from practice_realm.server.items.description import HANDS, grip_on, item_description
from practice_realm.server.items.item import Item
from services.sim.motion.measures import cylinder_distance


class ServerModel(NamedTuple):
    """The DAT records that give an object its shape and its animations, and its size."""

    setup: int
    motion_table: int = 0
    scale: float = 1.0


def model_of(template: WeenieTemplate) -> ServerModel:
    ids, scale = template.data_ids, template.floats.get(PropertyFloat.DEFAULT_SCALE, 1.0)
    return ServerModel(ids.get(PropertyDataId.SETUP, 0), ids.get(PropertyDataId.MOTION_TABLE, 0), scale)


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
        self.template: WeenieTemplate | None = None
        self.wielded: list[Item] = []
        self.on_removal: Callable[[], None] | None = None
        self.sequences = Sequences()
        self.serial = 0  # the order in which it was added to the world
        self.present = False  # it has been added to the world, and not removed
        self.observers: dict[int, ServerConnection] = {}  # of each player who knows it; a player knows itself
        setup = dats.setup(model.setup) if model.setup else None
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
    def style(self) -> int:
        """The stance as a whole motion command, as motion tables have it."""
        return motion_commands.from_index(self.stance)

    @property
    def use_radius(self) -> float:
        return 0.6 if self.weenie.use_radius is None else self.weenie.use_radius

    def wielded_at(self, locations: int) -> Item | None:
        return next((item for item in self.wielded if item.location & locations), None)

    def gap_to(self, other: "ServerObject") -> float:
        """The distance between the two objects' cylinders, by which ACE measures reach."""
        distance, rise = self.position.distance_to(other.position), other.position.z - self.position.z
        return cylinder_distance(distance, rise, self.radius + other.radius, self.height, other.height)

    def turn_towards(self, other: "ServerObject") -> None:
        """Changes the server's own copy, as ACE does when a turn that it ordered has had its time."""
        self.position = replace(self.position, rotation=facing(self.position.bearing_to(other.position)))

    def description(self) -> CreateObject:
        physics = Physics(
            self.state,
            motion=CurrentMotion(self.motion) if self.motion else None,
            placement=None if self.motion else RESTING,
            position=self.position,
            motion_table=self.model.motion_table or None,
            setup=self.model.setup or None,
            scale=None if self.model.scale == 1.0 else self.model.scale,
            children=tuple(
                Attachment(item.guid, grip.holding_point) for item in self.wielded if (grip := grip_on(item))
            ),
            sequences=self.sequences,
        )
        return CreateObject(self.guid, Model(), physics, self.weenie)

    def describe_to(self, connection: ServerConnection) -> None:
        """Describes it and what it holds. The bytes are cached, since a crowd asks for them many times."""
        held = [(item, item.sequences, item.count) for item in self.wielded if item.location & HANDS]
        version = self.position, self.sequences, self.motion, self.weenie, held
        if self._described is None or self._described[0] != version:
            parts = self.description(), *(item_description(item, self.position) for item, _, _ in held)
            self._described = version, [queued(part) for part in parts]
        connection.send_queue += self._described[1]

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

    def play(self, sound: int) -> None:
        self.broadcast(Sound(self.guid, sound))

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
