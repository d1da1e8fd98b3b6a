"""The object table that all hosted characters share, and what the server's messages do to it.

Several connections may send the same update. Each object's SequenceFilter passes the first and drops the
rest.
"""

import logging
from collections import defaultdict
from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from common.geometry import ZERO
from common.messages import objects
from common.messages.movement import UpdateMotion, UpdatePosition, VectorUpdate
from common.messages.objects import CreateObject, Physics
from services.sim.motion.motion_world import MotionWorld
from services.sim.physics.body import Body
from services.sim.world.game_object import GameObject, aim_of, is_death
from services.sim.world.pose_buffer import PoseBuffer
from services.sim.world.sequence_filter import Verdict, is_newer

log = logging.getLogger(__name__)

MAX_OBJECTS: Final = 20_000  # not counting what hosted characters carry


class ObjectTable:
    def __init__(self, motion_world: MotionWorld, changed: Callable[[GameObject], None]) -> None:
        """`changed` is called when an object's description changes. Movement goes into `poses` instead."""
        self.motion_world = motion_world
        self.things: dict[int, GameObject] = {}
        self.carriers: dict[int, str] = {}  # the account that carries an item, or has its chest open
        self.poses = PoseBuffer()
        self._on_change = changed
        self._held: defaultdict[int, set[int]] = defaultdict(set)  # by parent
        self._warned_full = False

    def tick(self) -> None:
        stepped, held = self.motion_world.tick(self.poses.write), self._held
        for actor in stepped if held else ():
            for child in held.get(actor.guid, ()):
                self.poses.write_held(child, actor)

    def held_by(self, guid: int) -> list[GameObject]:
        return [self.things[child] for child in self._held.get(guid, ())]

    # Who knows what

    def create(self, message: CreateObject, account: str, own: bool = False) -> GameObject | None:
        """Take in a description, which is `own` if it is of the character that it was sent to."""
        thing, carrier = self.things.get(message.guid), self.carriers.get(message.guid)
        if thing is None:
            if len(self.things) - len(self.carriers) >= MAX_OBJECTS and not (own or carrier):
                self._warn_full()
                return None
            thing = self.things[message.guid] = GameObject(message)
        elif thing.hosted:
            if own:
                self._merge(thing, message)
            return thing
        elif carrier not in (None, account):
            # This account's news of it may be old. But it may also be shown the item, as in a trade.
            if not thing.listed and (container := message.weenie.container or message.weenie.wielder):
                self.hand_over(thing, container=container)
        elif own or self._is_another(thing, message, account):
            self._withdraw(thing)
            thing.start_from(message)
            self._stand(thing)
            self._changed(thing)
        elif message.physics.sequences.instance == thing.sequences.instance and message != thing.description:
            self._merge(thing, message)
        return thing

    def see(self, thing: GameObject, account: str) -> None:
        first = not thing.seen_by
        thing.known_by.add(account)
        thing.seen_by.add(account)
        if first:
            self._stand(thing)

    def stop_seeing(self, thing: GameObject, account: str) -> None:
        thing.seen_by.discard(account)
        if not thing.seen_by:
            self._withdraw(thing)

    def forget(self, thing: GameObject, account: str) -> None:
        self.stop_seeing(thing, account)
        thing.known_by.discard(account)
        if not thing.known_by:
            del self.things[thing.guid]
            self.motion_world.remove(thing.guid)

    def give_up_hosting(self, thing: GameObject) -> None:
        """Make a character that has left an ordinary object, for the others that still see it."""
        thing.hosted, thing.movement = False, None
        self._withdraw(thing)
        self._stand(thing)

    # Messages from the server. The motion of a hosted character does not come this way.

    def move(self, thing: GameObject, message: UpdatePosition) -> None:
        verdict = thing.sequences.admit_position(message, own=False)
        if verdict is Verdict.STALE:
            return
        thing.last_position = message.position
        if not thing.in_world:  # it has been dropped
            self._withdraw(thing)
            thing.in_world, thing.parent, thing.container, thing.keeper = True, 0, 0, 0
            thing.placement = message.placement or 0
            self._stand(thing)
            self._changed(thing)
        elif thing.actor and verdict is Verdict.TELEPORTED:
            thing.actor.teleport(message.position)
        elif thing.actor:
            thing.actor.correct(message.position, message.grounded)

    def animate(self, thing: GameObject, message: UpdateMotion) -> None:
        if thing.sequences.admit_motion(message):
            thing.movement = message.movement
            if thing.actor:
                thing.actor.apply_movement(message.movement)
            self.note_fighting(thing, message)

    def note_fighting(self, thing: GameObject, message: UpdateMotion) -> None:
        """A creature's motions are all that shows whom it fights, and that it has died."""
        dead, aim = is_death(message.movement), aim_of(message.movement, message.autonomous)
        if aim and not (aim in self.things and self.things[aim].creature):
            aim = 0  # a player may walk up to a chest with a drawn sword
        opponent = thing.opponent if aim is None else aim
        if (dead, opponent) != (thing.dead, thing.opponent) and thing.creature:
            if dead != thing.dead:
                thing.died_at, thing.health, thing.has_corpse = self.motion_world.now, None, False
            thing.dead, thing.opponent = dead, opponent
            self._changed(thing)

    def set_health(self, thing: GameObject, share: float) -> None:
        if 0.0 <= share < 1e6 and thing.health != min(share, 1.0):
            thing.health = min(share, 1.0)
            self._changed(thing)

    def link_corpse(self, corpse: GameObject, creature: GameObject) -> None:
        corpse.corpse_of, creature.has_corpse = creature.guid, True
        self._changed(corpse)

    def launch(self, thing: GameObject, message: VectorUpdate) -> None:
        if thing.sequences.admit("vector", message.vector_sequence) and thing.actor and not thing.hosted:
            thing.actor.set_vector(message.velocity, message.omega)

    def set_state(self, thing: GameObject, message: objects.SetState) -> None:
        if thing.sequences.admit("state", message.state_sequence):
            thing.state = message.state
            if thing.actor:
                thing.actor.set_state(message.state)
            self._changed(thing)

    def restyle(self, thing: GameObject, message: objects.ObjDescEvent) -> None:
        if thing.sequences.admit("visual", message.visual_sequence):
            thing.model = message.model
            self._changed(thing)

    def revise(self, thing: GameObject, account: str, **fields: object) -> None:
        """Change some fields of its Weenie."""
        if self.carriers.get(thing.guid, account) == account:
            thing.description = replace(thing.description, weenie=replace(thing.weenie, **fields))
            self._changed(thing)

    def attach(self, thing: GameObject, message: objects.ParentEvent) -> None:
        if thing.sequences.admit("position", message.child_position_sequence):
            thing.parent_location, thing.placement = message.location, message.placement
            self.hand_over(thing, parent=message.parent)

    def pick_up(self, thing: GameObject, message: objects.PickupEvent) -> None:
        if thing.sequences.admit("position", message.position_sequence):
            self.hand_over(thing, container=thing.container)

    def hand_over(self, thing: GameObject, parent: int = 0, container: int = 0) -> None:
        """Move an object into a hand or a pack. With neither, only its carrier knows where it is."""
        if not thing.hosted:
            self._withdraw(thing)
            thing.in_world, thing.parent, thing.container = False, parent, container
            thing.keeper = parent or container or thing.keeper
            self._stand(thing)
            self._changed(thing)

    def _changed(self, thing: GameObject) -> None:
        thing.outdated()
        self._on_change(thing)

    def _is_another(self, thing: GameObject, message: CreateObject, account: str) -> bool:
        """Whether a description replaces the thing rather than adding to it."""
        new, instance = message.physics, message.physics.sequences.instance
        if instance != thing.sequences.instance:
            return is_newer(instance, thing.sequences.instance) or account not in thing.seen_by
        # ACE counts from 0 again after reloading a landblock. Only a neighbour's stamps can be ahead.
        restarted = not thing.seen_by - {account} and any(
            is_newer(getattr(thing.sequences, counter), getattr(new.sequences, counter))
            for counter in ("position", "movement", "state")
        )
        kept_by = new.parent.guid if new.parent else message.weenie.container or message.weenie.wielder or 0
        moved = kept_by != (thing.parent or thing.container) or not thing.listed
        return not thing.seen_by or restarted or moved or _build(new) != _build(thing.description.physics)

    def _merge(self, thing: GameObject, message: CreateObject) -> None:
        guid, physics, stamps = thing.guid, message.physics, message.physics.sequences
        thing.description = message
        if not is_newer(thing.sequences.visual, stamps.visual):
            thing.model, thing.sequences.visual = message.model, stamps.visual
        if thing.actor:
            self._describe_body(thing, thing.actor.body)
        self.set_state(thing, objects.SetState(guid, physics.state, stamps.instance, stamps.state))
        if physics.position and thing.in_world and not thing.hosted:
            where = (stamps.position, stamps.teleport, stamps.force_position)
            self.move(thing, UpdatePosition(guid, physics.position, stamps.instance, *where))
        if physics.motion and physics.motion.movement and not thing.hosted:
            how = (stamps.movement, stamps.server_control, physics.motion.autonomous, physics.motion.movement)
            self.animate(thing, UpdateMotion(guid, stamps.instance, *how))
        self._changed(thing)

    def _stand(self, thing: GameObject) -> None:
        """Spawn the actor of an object that is seen, or put the object in its holder's hand."""
        if not thing.seen_by:
            return
        if thing.in_world and thing.last_position:
            physics = thing.description.physics
            actor = thing.actor = self.motion_world.spawn(
                thing.guid,
                thing.last_position,
                physics.setup or 0,
                physics.motion_table or 0,
                scale=physics.scale or 1.0,
                state=thing.state,
                creature=thing.creature,
                movement=thing.movement,
                placement=thing.placement,
            )
            self._describe_body(thing, actor.body)
            if (physics.velocity or physics.omega) and thing.sequences.position == physics.sequences.position:
                actor.set_vector(physics.velocity or ZERO, physics.omega or ZERO)
            return
        self.motion_world.remove(thing.guid, holder=thing.keeper)
        if thing.parent:
            self._held[thing.parent].add(thing.guid)
            if holder := self.motion_world.actors.get(thing.parent):
                self.poses.write_held(thing.guid, holder)

    def _describe_body(self, thing: GameObject, body: Body) -> None:
        thing.describe_body(body)
        self.motion_world.space.body_index.refile(body)

    def _withdraw(self, thing: GameObject) -> None:
        if thing.actor:
            thing.last_position, thing.actor = thing.actor.position, None
            self.motion_world.remove(thing.guid)
        self.poses.erase(thing.guid)
        if thing.parent in self._held:
            self._held[thing.parent].discard(thing.guid)
            if not self._held[thing.parent]:
                del self._held[thing.parent]

    def _warn_full(self) -> None:
        if not self._warned_full:
            self._warned_full = True
            log.warning("The server has sent over %d objects. Further ones are left out.", MAX_OBJECTS)


def _build(physics: Physics) -> tuple[object, ...]:
    return physics.setup, physics.motion_table, physics.scale
