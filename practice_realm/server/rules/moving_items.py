"""Putting items in containers, splitting and merging stacks, and dropping things."""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from common.handlers import on
from common.messages import weenie_errors as errors
from common.messages.combat import MELEE_MODE, PEACE_MODE
from common.messages.items import (
    DropItem,
    ItemDropped,
    MergeStacks,
    MoveItem,
    SplitToContainer,
    SplitToGround,
)
from common.messages.objects import DeleteObject, InventoryRemoveObject
from practice_realm.server.items.description import HANDS
from practice_realm.server.items.item import Item, Pack
from practice_realm.server.rules.combat import CombatRule
from practice_realm.server.rules.ground import GroundContainer, GroundItem, on_the_ground
from practice_realm.server.rules.handling import STOOP, FoundItem, HandlingRule, Transfer
from practice_realm.server.rules.inventory import InventoryRule, ItemSound, Refusal
from practice_realm.server.rules.rule import Rule
from practice_realm.server.world.objects import ServerObject
from practice_realm.server.world.player import Player
from practice_realm.server.world.standing_places import place_ahead

_DROP_DISTANCE: Final = 1.1
_VANISHES_FOR: Final = 2.0  # seconds for which an item is gone after a pick-up that did not fit


class _Destination(NamedTuple):
    pack: Pack
    holder: ServerObject


class ItemMoveRule(Rule):
    @property
    def _inventory(self) -> InventoryRule:
        return self.player.rule(InventoryRule)

    @property
    def _handling(self) -> HandlingRule:
        return self.player.rule(HandlingRule)

    @on(MoveItem)
    def _move(self, action: MoveItem) -> None:
        player, item = self.player, self.player.possessions.find(action.item)
        if not player.busy and item and self._changes_stance(item, action):
            with self._inventory.refusing(action.item):
                self._plan_move(action)
                player.rule(CombatRule).change_mode(
                    MELEE_MODE, unarmed=True, then=partial(self._move_now, action)
                )
        else:
            self._move_now(action)

    @on(SplitToContainer)
    def _split(self, action: SplitToContainer) -> None:
        self._handling.carry_out(action.stack, partial(self._plan_split, action))

    @on(MergeStacks)
    def _merge(self, action: MergeStacks) -> None:
        self._handling.carry_out(action.source, partial(self._plan_merge, action))

    @on(DropItem)
    def _drop(self, action: DropItem) -> None:
        with self._inventory.refusing(action.item):
            if self.player.busy or self.player.in_portal_space:
                raise Refusal(weenie_error=errors.TOO_BUSY)
            self._inventory.check_not_on_offer(self._droppable(action.item))
            self._stoop_to(action.item, lambda: self._drop_whole(self._droppable(action.item)))

    @on(SplitToGround)
    def _drop_some(self, action: SplitToGround) -> None:
        def stack() -> Item:
            item = self._droppable(action.stack)
            check_split(item, action.amount)
            return item

        with self._inventory.refusing(action.stack):
            self._inventory.check_not_on_offer(stack())  # ACE does not look again after the stoop
            self._stoop_to(action.stack, lambda: self._drop_part(stack(), action.amount))

    def _changes_stance(self, item: Item, action: MoveItem) -> bool:
        """Whether the player has to lower a weapon first, to put it in a pack of its own."""
        player = self.player
        own_pack = action.container == player.guid or player.possessions.find(action.container) is not None
        return own_pack and bool(item.location & HANDS) and player.mode != PEACE_MODE

    def _move_now(self, action: MoveItem) -> None:
        if not self.player.busy:
            self._handling.carry_out(action.item, partial(self._plan_move, action))
        elif not self._handling.queue(partial(self._move, action)):
            with self._inventory.refusing(action.item):
                raise Refusal(weenie_error=errors.TOO_BUSY)

    def _plan_move(self, action: MoveItem) -> Transfer:
        found = self._handling.movable(action.item, "Source item not found!")
        item, player = found.item, self.player
        to = self._destination(action.container, found)
        if item.contents and to.pack is not player.possessions.main_pack:
            raise Refusal()
        if isinstance(loose := found.loose, GroundContainer) and loose.viewer not in (None, player):
            raise Refusal(error=errors.IN_USE)
        put = partial(self._put, found, to, action.slot)
        return Transfer(found.holder, to.holder, put, shows=item if to.holder is player else None)

    def _destination(self, guid: int, found: FoundItem) -> _Destination:
        """The container with this guid, if the item may go there."""
        player = self.player
        if guid == player.guid:
            to = _Destination(player.possessions.main_pack, player)
        elif (container := self._handling.find(guid)) and container.item.contents:
            to = _Destination(container.item.contents, container.holder)
        else:
            raise Refusal("Target container not found!")
        self._check_way(found, to.holder)
        if to.holder is not player and found.holder not in (player, to.holder):
            raise Refusal(f"Pick the {found.item.name} up first.")
        return to

    def _check_way(self, found: FoundItem, destination: ServerObject) -> None:
        """Raises a Refusal if the item may not pass from its holder to that one."""
        player = self.player
        if destination is player:
            self._handling.check_weight(found)
        elif isinstance(destination, GroundContainer) and not destination.takes_items:
            raise Refusal(f"You cannot put {found.item.name} in that.")
        elif found.holder is player and found.item.attuned:
            raise Refusal(error=errors.ATTUNED)
        elif not isinstance(destination, GroundItem) or (
            isinstance(destination, GroundContainer) and destination.viewer is not player
        ):
            raise Refusal(error=errors.CONTAINER_CLOSED)

    def _put(self, found: FoundItem, to: _Destination, slot: int) -> None:
        item, location = found.item, found.item.location
        self._handling.take(found)
        if not to.pack.add(item, slot):
            self._put_back(found, location)
            raise Refusal(f"Unable to put {item.name} into container")
        self._inventory.report_container(item, to.pack.guid)
        self._inventory.report_place(item)

    def _put_back(self, found: FoundItem, location: int) -> None:
        """What ACE does with an item that did not fit, of which it tells the client little or nothing."""
        item, holder = found
        if found.loose:
            self.scheduler.after(_VANISHES_FOR / 2, partial(_delete_for, item, [self.player]))
            self.scheduler.after(_VANISHES_FOR, partial(self._return_to_ground, item, holder))
        elif isinstance(holder, GroundContainer):
            holder.pack.add_anywhere(item)
        elif not self._inventory.store(item) and location:  # with no room anywhere, it is lost
            self.player.possessions.unsaved[location] = item
        self._inventory.reweigh()

    def _return_to_ground(self, item: Item, was: ServerObject) -> None:
        again = on_the_ground(self.world, item, was.position)
        self.world.add(again)
        again.rot_later()

    def _plan_split(self, action: SplitToContainer) -> Transfer:
        found = self._handling.movable(action.stack, "Source stack not found!")
        check_split(found.item, action.amount)
        to = self._destination(action.container, found)

        def split() -> None:
            part = self.world.new_item(found.item.weenie_class, action.amount)
            if not to.pack.add(part, action.slot):
                raise Refusal("TryAddToInventory failed!")  # ACE's only word that the pack is full
            self._inventory.describe(part)
            self._inventory.report_place(part)
            self._handling.resize(found, found.item.count - action.amount)

        return Transfer(found.holder, to.holder, split)

    def _plan_merge(self, action: MergeStacks) -> Transfer:
        source = self._handling.movable(action.source, "Source stack not found!")
        target = self._handling.movable(action.target, "Target stack not found!")
        self._check_way(source, target.holder)
        if fixed := next((each.item for each in (source, target) if not each.item.stackable), None):
            raise Refusal("Those items do not stack.", item=fixed.guid)
        if source.item.weenie_class != target.item.weenie_class:
            raise Refusal("Those are different things.", error=errors.DIFFERENT_STACKS)
        room = target.item.max_count - target.item.count
        if not room:
            raise Refusal("That stack is full.")
        if not 0 < action.amount <= source.item.count or source.item is target.item:
            raise Refusal("That amount cannot be merged.")
        # ACE weighs the stack again, even if the player already carries it.
        too_heavy = target.holder is self.player and not self._inventory.can_lift(source.item.burden)
        if action.amount > room or too_heavy:
            raise Refusal()
        return Transfer(source.holder, target.holder, partial(self._pour, source, target, action.amount))

    def _pour(self, source: FoundItem, target: FoundItem, amount: int) -> None:
        item, player = source.item, self.player
        if amount < item.count:
            self._handling.resize(source, item.count - amount)
        else:
            player.connection.send(InventoryRemoveObject(item.guid))
            if loose := source.loose:
                self.scheduler.after(0.0, partial(_delete_for, item, loose.lift()))
            else:
                self._handling.take(source)
        self._handling.resize(target, target.item.count + amount)
        if source.holder is player or target.holder is not player:
            return
        # ACE describes the stack again, even when none of it is left.
        if loose := source.loose:
            loose.refresh()
            loose.describe_to(player.connection)
        else:
            self._inventory.describe(item)

    def _droppable(self, guid: int) -> Item:
        item = self.player.possessions.find(guid)
        if item is None:
            raise Refusal("Item not found!")
        if item.attuned:
            raise Refusal(error=errors.ATTUNED)
        return item

    def _stoop_to(self, guid: int, drop: Callable[[], None]) -> None:
        """Unlike picking up, dropping does not make the player busy."""

        def at_the_bottom() -> None:
            with self._inventory.refusing(guid):
                drop()
                self.player.play(ItemSound.DROP)

        self._handling.stoop(STOOP, at_the_bottom)

    def _drop_whole(self, item: Item) -> None:
        player, inventory = self.player, self._inventory
        if item.location:
            inventory.unwield(item, to_the_ground=True)
        else:
            player.possessions.remove(item)
            inventory.report_container(item, 0)
        inventory.report_burden()
        dropped = self._lay_down(item)
        inventory.report_container(item, 0)
        player.send_event(ItemDropped(item.guid))
        player.connection.send(dropped.position_update())

    def _drop_part(self, stack: Item, amount: int) -> None:
        self._lay_down(self._inventory.hand_over(stack, amount))

    def _lay_down(self, item: Item) -> GroundItem:
        """ACE creates the item at the player's feet, and then moves it forward."""
        feet = self.player.position
        dropped = on_the_ground(self.world, item, feet)
        self.world.add(dropped)
        self.world.move(dropped, place_ahead(self.world.static_world, feet, _DROP_DISTANCE))
        dropped.next_sequence("teleport")
        dropped.broadcast(dropped.position_update())
        dropped.broadcast_state(dropped.state)
        dropped.rot_later()
        return dropped


def check_split(stack: Item, amount: int) -> None:
    if not stack.stackable:
        raise Refusal("That is not a stack.")
    if not 0 < amount < stack.count:
        raise Refusal("That amount cannot be split off.")


def _delete_for(item: Item, witnesses: list[Player]) -> None:
    for witness in witnesses:
        witness.connection.send(DeleteObject(item.guid, 0))
