"""Picking up, putting away, stacking, dropping, giving and salvaging."""

import math
from collections.abc import Container
from functools import partial
from typing import Final

from common.bus import topics
from common.messages import items, objects, weenie_errors
from common.messages.flags import DescriptionFlag
from common.messages.layout import Action
from common.messages.salvage import SalvageItems
from services.sim.character.asking import ready
from services.sim.character.feature import Feature, Lane, task
from services.sim.character.tasks import Task, TaskFailed
from services.sim.features.item_requests import (
    DESCRIPTION_PATIENCE,
    Unexplained,
    amount_of,
    carried,
    described,
    moved,
    moving,
    no_room,
    pack_for,
    portions,
    request,
)
from services.sim.features.use import approach
from services.sim.features.wielding import declining_gifts
from services.sim.world.game_object import GameObject

UST_CLASS: Final = 20646
_RECEIVER_PATIENCE: Final = 30.0  # seconds for which an NPC may talk, or a player be busy
_RECEIVER_PAUSE: Final = 1.0
_REWARD_SECONDS: Final = 0.5  # nothing marks the end of an NPC's reaction, but a prompt reward is in by then


class ItemsFeature(Feature):
    """Once a movement has asked for anything it is `committed`, as it must not be begun again."""

    @task(topics.Take, Lane.MOVEMENT)
    def _take(self, command: topics.Take) -> Task[int]:
        character = self.character
        yield from ready(character, even_if_rising=True)
        thing = character.object_in_view(command.item)
        if character.inventory.carries(thing.guid):
            return thing.guid
        self._taking(command)  # there is no point in walking to what cannot be taken
        source = thing if thing.in_world else character.object_in_view(character.inventory.opened)
        yield from approach(character, self.controller, source)
        with character.committing():
            try:
                return moved(
                    (yield from request(character, partial(self._taking, command), thing.name, source))
                )
            except TaskFailed as failure:
                if failure.kind == "refused" and not failure.reason and not self._is_to_be_had(thing):
                    raise TaskFailed("target_gone", f"{thing.name} is gone.") from None
                raise

    def _is_to_be_had(self, thing: GameObject) -> bool:
        character, inventory = self.character, self.character.inventory
        lying = thing.in_world and thing.guid in character.known_objects.listed
        return lying or inventory.is_within(thing.guid, inventory.opened)

    def _taking(self, command: topics.Take) -> Action:
        character, inventory = self.character, self.character.inventory
        thing = character.object_in_view(command.item)
        if not self._is_to_be_had(thing):
            raise TaskFailed("target_gone", f"Someone else has {thing.name}.")
        if thing.kind != "item" or thing.weenie.description_flags & DescriptionFlag.STUCK:
            raise TaskFailed("refused", f"{thing.name} cannot be picked up.", weenie_errors.FIXED_IN_PLACE)
        amount = amount_of(thing, command.count)
        if command.pack:
            self._check_room(thing, command.pack, inventory.owner)
        elif not inventory.free_slots:
            for stack in inventory.carried():
                if _room_on(stack, thing) >= amount:
                    return items.MergeStacks(thing.guid, stack.guid, amount)
        return moving(thing, command.pack or pack_for(character, thing), amount)

    @task(topics.Rearrange, ends_at_death=True)
    def _rearrange(self, command: topics.Rearrange) -> Task[int]:
        character, inventory = self.character, self.character.inventory

        def prepare() -> Action:
            thing = carried(character, command.item)
            whole = amount_of(thing, command.count) == thing.count
            stays = whole and inventory.containers.get(thing.guid) == command.pack
            if not stays:
                self._check_room(thing, command.pack, inventory.owner)
            last = len(inventory.rows(command.pack)[thing.takes_pack_slot]) - stays
            return moving(thing, command.pack, command.count, min(max(command.slot, 0), last))

        yield from ready(character, even_if_rising=True)
        prepare()
        move = request(character, prepare, character.object_in_view(command.item).name)
        return moved(
            (yield from declining_gifts(character, move) if command.item in inventory.wielded else move)
        )

    @task(topics.Store, Lane.MOVEMENT)
    def _store(self, command: topics.Store) -> Task[int]:
        character, inventory = self.character, self.character.inventory

        def prepare() -> Action:
            thing = carried(character, command.item)
            self._check_room(thing, command.container, inventory.opened)
            return moving(thing, command.container, command.count)

        yield from ready(character, even_if_rising=True)
        prepare()
        chest, name = character.object_in_view(inventory.opened), carried(character, command.item).name
        yield from approach(character, self.controller, chest)
        with character.committing():
            return moved((yield from request(character, prepare, name, chest)))

    def _check_room(self, thing: GameObject, container: int, outermost: int) -> None:
        """ACE would take the item from its place before it found that out."""
        inventory, there = self.character.inventory, self.character.object_in_view(container)
        if there.role == "corpse" or not inventory.slots(container):
            raise TaskFailed("refused", f"Nothing can be put into {there.name}.")
        if container != outermost and not inventory.is_within(container, outermost):
            wanted = "one of the character's packs" if outermost == inventory.owner else "open"
            raise TaskFailed("refused", f"{there.name} is not {wanted}.")
        if thing.takes_pack_slot and container != outermost:
            raise TaskFailed("refused", f"{thing.name} cannot go into another pack.")
        if not inventory.room_in(container, thing.takes_pack_slot):
            name = "the main pack" if container == inventory.owner else there.name
            raise no_room(f"There is no room for {thing.name} in {name}.")

    @task(topics.Merge, ends_at_death=True)
    def _merge(self, command: topics.Merge) -> Task[None]:
        character = self.character

        def prepare() -> Action:
            source, target = carried(character, command.item), carried(character, command.into)
            if source is target or not _stack_together(source, target):
                detail = (
                    f"{source.name} cannot be stacked on {'itself' if source is target else target.name}."
                )
                raise TaskFailed("refused", detail, weenie_errors.DIFFERENT_STACKS)
            if not (room := _room_on(target, source)):
                raise no_room(f"That stack of {target.name} is full.")
            return items.MergeStacks(source.guid, target.guid, min(source.count, room))

        yield from request(character, prepare, character.object_in_view(command.item).name)

    @task(topics.Drop, Lane.MOVEMENT)
    def _drop(self, command: topics.Drop) -> Task[int]:
        yield from ready(self.character)
        pile = 0
        with self.character.committing():
            for guid, amount in portions(self.character, command.items, command.count).items():
                pile = yield from self._drop_some(carried(self.character, guid), amount)
        return pile

    def _drop_some(self, thing: GameObject, amount: int) -> Task[int]:
        character, known = self.character, self.character.known_objects

        def prepare() -> Action:
            whole = amount_of(carried(character, thing.guid), amount) == thing.count
            created.messages.clear()
            return items.DropItem(thing.guid) if whole else items.SplitToGround(thing.guid, amount)

        def pile() -> int:
            """Nothing links a part of a stack to the rest, so it is known by its kind and its size."""
            if isinstance(reply.action, items.DropItem):
                return thing.guid if thing.in_world else 0
            new = (known.known.get(m.guid) for m in created.messages if isinstance(m, objects.CreateObject))
            alike = (each for each in new if each and each.in_world and _stack_together(each, thing))
            return next((each.guid for each in alike if each.count == amount), 0)

        with character.listening(objects.CreateObject) as created:
            reply = yield from request(character, prepare, thing.name, waits_for_rise=True)
            if not (yield from character.wait_until(pile, DESCRIPTION_PATIENCE)):
                raise TaskFailed("refused", f"{thing.name} did not appear on the ground.")
        return pile()

    @task(topics.Give, Lane.MOVEMENT)
    def _give(self, command: topics.Give) -> Task[None]:
        character = self.character
        yield from ready(character, even_if_rising=True)
        receiver, left = (
            character.object_in_view(command.to),
            portions(character, command.items, command.count),
        )
        if receiver is character.player or not receiver.in_world or not (receiver.creature or receiver.role):
            raise TaskFailed("refused", f"Nothing can be given to {receiver.name}.")
        if receiver.kind != "player" and (full := next(filter(character.inventory.contents, left), 0)):
            name = carried(character, full).name
            raise TaskFailed("refused", f"{name} is not empty, and {receiver.name} would keep all of it.")
        yield from approach(character, self.controller, receiver)
        total, had = sum(left.values()), self._count_of(left)
        with character.committing():
            try:
                for guid in left:
                    while left[guid]:
                        left[guid] -= yield from self._hand_over(guid, left[guid], receiver)
                if receiver.kind != "player":
                    yield from character.sleep(_REWARD_SECONDS)
                    yield from character.receipt()
                    yield from described(character)
            except TaskFailed as failure:
                # The reward may be a teleport, and that may come with the news that the gift was taken.
                teleported = failure.kind == "teleported"
                given = had - self._count_of(left) if teleported else total - sum(left.values())
                if given < total:
                    failure.detail += f" {given} of {total} were given." if given > 0 else ""
                    raise
            yield from character.wait_until(lambda: character.arrived, math.inf)

    def _count_of(self, stacks: Container[int]) -> int:
        """How many items the character still carries in these stacks."""
        return sum(each.count for each in self.character.inventory.carried() if each.guid in stacks)

    def _hand_over(self, guid: int, amount: int, receiver: GameObject) -> Task[int]:
        """Gives how many were taken. Most NPCs take one, however many they are offered."""
        character, thing = self.character, carried(self.character, guid)
        before, give_up_at = thing.count, character.now + _RECEIVER_PATIENCE

        def prepare() -> Action:
            nonlocal before
            before = carried(character, guid).count
            return items.GiveItem(
                character.object_in_view(receiver.guid).guid, guid, amount_of(thing, amount)
            )

        while True:
            try:
                reply = yield from request(character, prepare, thing.name, receiver, waits_for_rise=True)
            except TaskFailed as failure:
                occupied = failure.code in (weenie_errors.RECEIVER_STILL_TALKING, weenie_errors.RECEIVER_BUSY)
                if not occupied or character.now >= give_up_at:
                    raise _explained(failure, thing, receiver) from None
                yield from character.sleep(_RECEIVER_PAUSE)
            else:
                taken = before - reply.last.size if isinstance(reply.last, items.SetStackSize) else before
                return min(max(taken, 1), amount)

    @task(topics.Salvage, ends_at_death=True)
    def _salvage(self, command: topics.Salvage) -> Task[list[int]]:
        character, inventory = self.character, self.character.inventory

        def prepare() -> Action:
            things = [carried(character, guid) for guid in portions(character, command.items, 0)]
            for thing in things:
                if why := self._why_not_salvage(thing):
                    raise TaskFailed("refused", f"{thing.name} cannot be salvaged: {why}.")
            ust = next((each for each in inventory.carried() if each.weenie.weenie_class == UST_CLASS), None)
            if ust is None:
                raise TaskFailed("refused", "Salvaging takes an Ust.", reason="lacking")
            placed.messages.clear()
            return SalvageItems(ust.guid, tuple(thing.guid for thing in things))

        with character.listening(objects.PutInContainer) as placed:
            yield from request(character, prepare, "Salvaging")
            yield from character.receipt()
            yield from described(character)
        if kept := [carried(character, guid).name for guid in command.items if inventory.carries(guid)]:
            raise TaskFailed("refused", f"The server did not salvage {', '.join(kept)}.")
        new = {each.item for each in placed.messages if isinstance(each, objects.PutInContainer)}
        return [bag.guid for bag in inventory.carried() if bag.guid in new and bag.weenie.material_type]

    def _why_not_salvage(self, thing: GameObject) -> str:
        """ACE would skip it without a word, or destroy a pack with what is in it."""
        if thing.guid in self.character.inventory.wielded:
            return "it is wielded"
        if thing.weenie.description_flags & DescriptionFlag.RETAINED:
            return "it is retained"
        if self.character.inventory.contents(thing.guid):
            return "it is not empty"
        if not thing.weenie.material_type or thing.weenie.workmanship is None:
            return "it has no material and workmanship"
        return ""


def _stack_together(one: GameObject, other: GameObject) -> bool:
    return one.weenie.weenie_class == other.weenie.weenie_class and (one.weenie.max_stack_size or 1) > 1


def _room_on(stack: GameObject, thing: GameObject) -> int:
    return max((stack.weenie.max_stack_size or 1) - stack.count, 0) if _stack_together(stack, thing) else 0


def _explained(failure: TaskFailed, thing: GameObject, receiver: GameObject) -> TaskFailed:
    if failure.code == weenie_errors.GIFT_ONLY_EXAMINED:
        return TaskFailed(
            "refused", f"{receiver.name} looked at {thing.name} and handed it back.", failure.code
        )
    if receiver.kind == "player" and isinstance(failure, Unexplained):
        return no_room(f"{receiver.name} has no room for {thing.name}.")
    return failure
