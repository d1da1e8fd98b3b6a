"""The server's word on objects, the character's own among them."""

from typing import Final

from common.handlers import on
from common.messages import items, objects
from common.messages.flags import PropertyInt
from common.messages.movement import UpdateMotion, UpdatePosition, VectorUpdate
from common.messages.properties import PublicUpdateInt
from services.sim.character.character import Character
from services.sim.character.entry import EntryPhase
from services.sim.character.feature import Feature
from services.sim.motion.controller import Controller
from services.sim.world.game_object import GameObject
from services.sim.world.sequence_filter import Verdict, is_newer

# The properties that are also in an object's description: the field, and the most that it can hold.
_DESCRIBED_INTS: Final[dict[int, tuple[str, int]]] = {
    PropertyInt.BURDEN: ("burden", 0xFFFF),
    PropertyInt.UI_EFFECTS: ("ui_effects", 0xFFFFFFFF),
    PropertyInt.VALUE: ("value", 0xFFFFFFFF),
    PropertyInt.MAX_STRUCTURE: ("max_structure", 0xFFFF),
    PropertyInt.STRUCTURE: ("structure", 0xFFFF),
}


class ObjectsFeature(Feature):
    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._table, self._known = character.table, character.known_objects

    @on(objects.PlayerCreate)
    def _identify(self, message: objects.PlayerCreate) -> None:
        self.character.guid = self.character.guid or message.guid

    @on(objects.CreateObject)
    def _create(self, message: objects.CreateObject) -> None:
        character, own = self.character, message.guid == self.character.guid
        if message.guid and (thing := self._table.create(message, character.account, own)):
            self._known.described(thing)
            if own and thing.actor and not character.player:
                character.embody(thing)

    @on(objects.DeleteObject)
    def _delete(self, message: objects.DeleteObject) -> None:
        thing = self._known.known.get(message.guid)
        current = thing and (
            thing.hosted or not is_newer(thing.sequences.instance, message.instance_sequence)
        )
        if thing and current and thing is not self.character.player:
            self._known.forget(thing)

    @on(objects.PlayerTeleport)
    def _teleport(self, message: objects.PlayerTeleport) -> None:
        player = self.character.player
        if player and is_newer(message.teleport_sequence, player.sequences.teleport):
            self.character.enter(EntryPhase.AWAITING_PLACE)

    @on(UpdatePosition, UpdateMotion, VectorUpdate)
    def _move(self, message: UpdatePosition | UpdateMotion | VectorUpdate) -> None:
        character, thing = self.character, self._subject(message.guid, message.instance_sequence)
        if thing is None:
            return
        if isinstance(message, VectorUpdate):
            self._table.launch(thing, message)
        elif thing is character.player and character.controller:
            self._move_player(thing, character.controller, message)
        elif isinstance(message, UpdateMotion):
            self._table.animate(thing, message)
        else:
            self._table.move(thing, message)
            if thing is character.player and character.phase is EntryPhase.AWAITING_PLACE:
                character.enter(EntryPhase.LOADING_LAND)

    @on(objects.SetState)
    def _set_state(self, message: objects.SetState) -> None:
        if thing := self._subject(message.guid, message.instance_sequence):
            self._table.set_state(thing, message)

    @on(objects.ObjDescEvent)
    def _restyle(self, message: objects.ObjDescEvent) -> None:
        if thing := self._subject(message.guid, message.instance_sequence):
            self._table.restyle(thing, message)

    @on(objects.PickupEvent)
    def _pick_up(self, message: objects.PickupEvent) -> None:
        if thing := self._subject(message.guid, message.instance_sequence):
            self._table.pick_up(thing, message)

    @on(objects.ParentEvent)
    def _attach(self, message: objects.ParentEvent) -> None:
        if thing := self._subject(message.child):
            self._table.attach(thing, message)

    @on(items.SetStackSize)
    def _resize(self, message: items.SetStackSize) -> None:
        if (thing := self._known.known.get(message.item)) and 0 < message.size <= 0xFFFF:
            burden = min((thing.weenie.burden or 0) * message.size // thing.count, 0xFFFF)
            self._revise(thing, stack_size=message.size, value=message.value, burden=burden)

    @on(PublicUpdateInt)
    def _update_number(self, message: PublicUpdateInt) -> None:
        if (thing := self._known.known.get(message.guid)) and message.key in _DESCRIBED_INTS:
            field, most = _DESCRIBED_INTS[message.key]
            self._revise(thing, **{field: min(max(message.value, 0), most)})

    def _revise(self, thing: GameObject, **fields: object) -> None:
        self._table.revise(thing, self.character.account, **fields)

    def _subject(self, guid: int, instance: int | None = None) -> GameObject | None:
        """The object that a message is about, unless this connection has no say over it."""
        thing = self._known.known.get(guid)
        if thing is None or instance not in (None, thing.sequences.instance):
            return None
        self._known.notice(thing)
        return None if thing.hosted and thing is not self.character.player else thing

    def _move_player(
        self, player: GameObject, controller: Controller, message: UpdatePosition | UpdateMotion
    ) -> None:
        """Most of these only echo what we sent, a round trip late, and must not move us."""
        if isinstance(message, UpdateMotion):
            if player.sequences.admit_motion(message):
                if not message.autonomous:
                    controller.apply_movement(message.movement)
                    self.character.requests.note_motion(message.movement)
                    self._table.note_fighting(player, message)
                elif not player.dead:
                    self._table.note_fighting(player, message)
            return
        verdict = player.sequences.admit_position(message, own=True)
        if verdict is Verdict.FORCED:
            controller.force_position(message.position)
        elif verdict is Verdict.TELEPORTED:
            controller.teleport(message.position)
            self.character.enter(EntryPhase.LOADING_LAND)
