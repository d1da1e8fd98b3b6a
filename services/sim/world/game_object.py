"""One object as the server has described it, and what views and bots are told of it."""

import math
from typing import Final

from msgspec.structs import replace

from common.binary import Writer
from common.bus.topics import Appearance, ItemInfo, ObjectInfo, ObjectKind
from common.messages.flags import DescriptionFlag, ItemType, PhysicsState, RadarBehavior, Usable
from common.messages.movement import Movement, MoveToObject, StateMovement, TurnToObject
from common.messages.objects import CreateObject, Weenie
from common.motion_commands import DEAD, NON_COMBAT
from common.position import Position
from services.sim.motion.actor import Actor
from services.sim.physics.body import ETHEREAL, HIDDEN, Body
from services.sim.world.sequence_filter import SequenceFilter

# Plain ints, since they are tested for every object in sight.
_PLAYER: Final = DescriptionFlag.PLAYER.value
_ATTACKABLE: Final = DescriptionFlag.ATTACKABLE.value
_PLAYER_KILLER: Final = DescriptionFlag.PLAYER_KILLER.value
_UI_HIDDEN: Final = DescriptionFlag.UI_HIDDEN.value
_DOOR: Final = DescriptionFlag.DOOR.value
_PORTAL: Final = DescriptionFlag.PORTAL.value
_IMPENETRABLE: Final = DescriptionFlag.IMPENETRABLE.value
_PLAYER_KILLER_LITE: Final = DescriptionFlag.PLAYER_KILLER_LITE.value
_VENDOR: Final = DescriptionFlag.VENDOR.value
_CORPSE: Final = DescriptionFlag.CORPSE.value
_CONTAINER_TYPE: Final = ItemType.CONTAINER.value
_CREATURE_TYPE: Final = ItemType.CREATURE.value
_NOT_USABLE: Final = Usable.NO.value
_NO_DRAW: Final = PhysicsState.NO_DRAW.value
_MISSILE: Final = PhysicsState.MISSILE.value

_DEAD: Final = DEAD & 0xFFFF
_AT_PEACE: Final = NON_COMBAT & 0xFFFF

_DEFAULT_USE_RADIUS: Final = 0.6


def is_death(movement: Movement | None) -> bool:
    return isinstance(movement, StateMovement) and movement.state.forward == _DEAD


def aim_of(movement: Movement | None, autonomous: bool = False) -> int | None:
    """Whom a creature's movement is aimed at: 0 if it is plainly not fighting, None if it shows nothing.

    A monster that gives up runs home, and a player who does so moves by the keys.
    """
    if movement is None or movement.stance == _AT_PEACE:
        return 0
    if isinstance(movement, StateMovement):
        return movement.sticky_to or (0 if autonomous and movement.state.forward else None)
    return movement.target if isinstance(movement, MoveToObject | TurnToObject) else 0


class GameObject:
    """It has an actor while it stands in the world and some character sees it."""

    def __init__(self, description: CreateObject) -> None:
        self.guid = description.guid
        self.actor: Actor | None = None
        self.hosted = False  # it is one of our own characters
        self.known_by: set[str] = set()  # accounts
        self.seen_by: set[str] = set()  # those of them for whom it is not dormant
        self._item_info: tuple[Weenie, ItemInfo] | None = None  # and what it was made from
        self.start_from(description)

    def start_from(self, description: CreateObject) -> None:
        physics, weenie = description.physics, description.weenie
        self.description = description
        self._info: ObjectInfo | None = None
        self.sequences = SequenceFilter(physics.sequences)
        self.model = description.model
        self.state = physics.state
        self.placement = physics.placement or 0
        self.movement: Movement | None = physics.motion.movement if physics.motion else None
        self.parent = physics.parent.guid if physics.parent else 0
        self.parent_location = physics.parent.location if physics.parent else 0
        self.container = (
            0 if self.parent else weenie.container or weenie.wielder or 0
        )  # clothes have no parent
        self.keeper = self.parent or self.container  # it stays known for as long as this one does
        self.in_world = physics.position is not None and not self.keeper
        self.last_position = physics.position
        self.health: float | None = None
        self.dead = self.creature and is_death(self.movement)
        self.died_at = -math.inf
        self.opponent = aim_of(self.movement) or 0
        self.has_corpse, self.corpse_of = False, 0

    @property
    def name(self) -> str:
        return self.description.weenie.name

    @property
    def weenie(self) -> Weenie:
        return self.description.weenie

    @property
    def count(self) -> int:
        return self.weenie.stack_size or 1

    @property
    def takes_pack_slot(self) -> bool:
        foci = self.weenie.description_flags & DescriptionFlag.REQUIRES_PACK_SLOT
        return bool(foci) or self.role == "container"

    @property
    def role(self) -> str:
        weenie = self.weenie
        if weenie.description_flags & _VENDOR:
            return "vendor"
        if weenie.description_flags & _CORPSE:
            return "corpse"
        return "container" if weenie.item_type & _CONTAINER_TYPE else ""

    @property
    def position(self) -> Position | None:
        return self.actor.position if self.actor else self.last_position

    @property
    def listed(self) -> bool:
        """False for what has gone into someone else's pack."""
        return self.in_world or bool(self.parent or self.container)

    @property
    def creature(self) -> bool:
        return bool(self.description.weenie.item_type & _CREATURE_TYPE) or self.kind == "player"

    @property
    def kind(self) -> ObjectKind:
        flags = self.description.weenie.description_flags
        if flags & _PLAYER:
            return "player"
        if flags & _DOOR:
            return "door"
        if flags & _PORTAL:
            return "portal"
        if self.description.weenie.item_type & _CREATURE_TYPE:
            return "monster" if flags & _ATTACKABLE else "npc"
        return "item"

    @property
    def ethereal(self) -> bool:
        return bool(self.state & ETHEREAL)

    @property
    def hidden(self) -> bool:
        return bool(self.state & (HIDDEN | _NO_DRAW))

    @property
    def ui_hidden(self) -> bool:
        return bool(self.description.weenie.description_flags & _UI_HIDDEN)

    @property
    def unusable(self) -> bool:
        """Whether the server says that it cannot be used, as of a sign. Often it says neither."""
        return bool((self.description.weenie.usable or 0) & _NOT_USABLE)

    @property
    def usable(self) -> bool:
        return not self.unusable if self.description.weenie.usable else self.kind in ("door", "portal")

    @property
    def use_radius(self) -> float:
        radius = self.description.weenie.use_radius
        return radius if radius is not None and abs(radius) < 1000 else _DEFAULT_USE_RADIUS

    def describe_body(self, body: Body) -> None:
        flags, physics = self.description.weenie.description_flags, self.description.physics
        body.player, body.door = bool(flags & _PLAYER), bool(flags & _DOOR)
        body.portal = bool(flags & _PORTAL)
        body.player_killer = bool(flags & _PLAYER_KILLER)
        body.player_killer_lite = bool(flags & _PLAYER_KILLER_LITE)
        body.impenetrable = bool(flags & _IMPENETRABLE)
        if physics.friction is not None and 0.0 <= physics.friction <= 1.0:
            body.friction = physics.friction
        if physics.elasticity is not None and 0.0 <= physics.elasticity <= 1.0:
            body.elasticity = physics.elasticity

    def item_info(self) -> ItemInfo:
        weenie = self.weenie
        if not self._item_info or self._item_info[0] is not weenie:
            weenie.write(writer := Writer())
            info = ItemInfo(self.count, weenie.value or 0, weenie.burden or 0, weenie=bytes(writer))
            self._item_info = weenie, info
        return self._item_info[1]

    def carried_info(self, container: int, location: int) -> ObjectInfo:
        """As it is told to the character that wields it at this location, or has it in this container."""
        in_hand = location and self.parent == container
        return replace(
            self.info(),
            parent=container if in_hand else 0,
            container=0 if in_hand else container,
            item=replace(self.item_info(), location=location) if location else self.item_info(),
        )

    def info(self) -> ObjectInfo:
        """The same one for everyone who asks, until it is `outdated`."""
        if self._info is None:
            self._info = self._new_info()
        return self._info

    def outdated(self) -> None:
        self._info = None

    def _new_info(self) -> ObjectInfo:
        physics, model = self.description.physics, self.model
        return ObjectInfo(
            guid=self.guid,
            name=self.name,
            kind=self.kind,
            setup=physics.setup or 0,
            scale=physics.scale if physics.scale and 0.0 < physics.scale <= 100.0 else 1.0,
            appearance=Appearance(model.base_palette, model.palettes, model.textures, model.parts),
            translucency=physics.translucency
            if physics.translucency and 0 < physics.translucency <= 1
            else 0.0,
            placement=self.placement,
            parent=self.parent,
            parent_location=self.parent_location,
            container=self.container,
            weenie_class=self.description.weenie.weenie_class,
            hidden=self.hidden,
            ethereal=self.ethereal,
            usable=self.usable,
            ui_hidden=self.ui_hidden,
            on_radar=not self.ui_hidden
            and self.description.weenie.radar_behavior != RadarBehavior.SHOW_NEVER,
            role=self.role,
            item=self.item_info() if self.kind == "item" and not self.parent else None,
            health=0.0 if self.dead else self.health,
            dead=self.dead,
            opponent=self.opponent,
            corpse_of=self.corpse_of,
            missile=bool(self.state & _MISSILE),
        )
