"""Reaching for items: finding them, walking to them, stooping, and rising again."""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from common import motion_commands
from common.messages import weenie_errors as errors
from common.messages.flags import PropertyBool
from common.messages.items import SetStackSize
from common.messages.objects import ParentEvent, PickupEvent
from common.motion_commands import READY
from practice_realm.content.weenies import WeenieType
from practice_realm.server.items.description import grip_on
from practice_realm.server.items.item import Item
from practice_realm.server.rules.ground import GroundContainer, GroundItem
from practice_realm.server.rules.inventory import InventoryRule, ItemSound, Refusal
from practice_realm.server.rules.rule import Rule
from practice_realm.server.rules.use import UseRule
from practice_realm.server.world.objects import ServerObject, pose
from practice_realm.server.world.player import Player
from practice_realm.server.world.world import World

STOOP: Final = motion_commands.from_name("Pickup")

# The motions for higher things, each with the least share of the player's own height at which it is used.
_REACHES: Final = tuple(
    (height, motion_commands.from_name(name))
    for height, name in ((0.9, "Pickup20"), (0.7, "Pickup15"), (0.5, "Pickup10"), (0.2, "Pickup5"))
)


class FoundItem(NamedTuple):
    item: Item
    holder: ServerObject  # the player, an open container, a vendor, or the item's own GroundItem

    @property
    def loose(self) -> GroundItem | None:
        """The item as it lies on the ground, if it does."""
        holder = self.holder
        return holder if isinstance(holder, GroundItem) and holder.item is self.item else None


class Transfer(NamedTuple):
    """An item action that has passed its checks. `perform` may still raise a Refusal."""

    source: ServerObject
    destination: ServerObject
    perform: Callable[[], None]
    shows: Item | None = None  # a pack whose contents the client learns of afterwards


class HandlingRule(Rule):
    def __init__(self, world: World, player: Player) -> None:
        super().__init__(world, player)
        self._rising = False
        self._queued: Callable[[], None] | None = None

    def find(self, guid: int) -> FoundItem | None:
        """Among the player's own items, those on the ground nearby, and those in what it last opened."""
        player, use = self.player, self.player.rule(UseRule)
        if item := player.possessions.find(guid):
            return FoundItem(item, player)
        if isinstance(obj := use.nearby(guid), GroundItem):
            return FoundItem(obj.item, obj)
        if use.opened and use.opened.present and (item := use.opened.item_shown(guid)):
            return FoundItem(item, use.opened)
        return None

    def movable(self, guid: int, missing: str) -> FoundItem:
        """Raises a Refusal, with the notice `missing` if there is no such object."""
        found = self.find(guid)
        if found is None and self.player.rule(UseRule).nearby(guid) is None:
            raise Refusal(missing)
        if found is None or found.item.template.bools.get(PropertyBool.STUCK):
            raise Refusal(weenie_error=errors.FIXED_IN_PLACE)
        if not isinstance(found.holder, Player | GroundItem):
            raise Refusal(weenie_error=errors.NOT_AVAILABLE)
        self.player.rule(InventoryRule).check_not_on_offer(found.item)
        return found

    def check_weight(self, found: FoundItem) -> None:
        """ACE weighs the whole stack, however little of it is wanted."""
        if found.holder is not self.player and not self.player.rule(InventoryRule).can_lift(
            found.item.burden
        ):
            raise Refusal("You are too encumbered to carry that!")

    def carry_out(self, guid: int, plan: Callable[[], Transfer]) -> None:
        """Does at once what stays within the player's packs. Otherwise it walks there and stoops first.

        `plan` makes the checks, and is asked again after each wait, since another player may be quicker.
        """
        player = self.player
        with player.rule(InventoryRule).refusing(guid):
            transfer = plan()
            if (transfer.source is player) == (transfer.destination is player):
                transfer.perform()
                self._take_stock(transfer)
            else:
                there = transfer.destination if transfer.source is player else transfer.source
                player.rule(UseRule).approach(there, partial(self._arrive, guid, plan, there), turn=False)

    def queue(self, action: Callable[[], None]) -> bool:
        """Keeps one action for the moment when the player has risen. False if it cannot wait."""
        if self._rising and self._queued is None:
            self._queued = action
            return True
        return False

    def stoop(self, motion: int, then: Callable[[], None]) -> None:
        """Calls `then` at the bottom of the stoop, and starts to rise."""
        player = self.player
        player.broadcast(player.position_update())
        player.broadcast_motion(pose(motion, player.stance))

        def finish() -> None:
            if not player.leaving:
                then()
                player.broadcast_motion(pose(READY, player.stance))

        self.scheduler.after(self.world.animation_seconds(player.model, motion, READY, player.style), finish)

    def take(self, found: FoundItem) -> None:
        """Takes an item from wherever it is, and leaves it nowhere."""
        item = found.item
        if found.holder is self.player:
            self.player.rule(InventoryRule).take_out(item)
        elif loose := found.loose:
            if isinstance(loose, GroundContainer):
                loose.close()
            self.scheduler.after(0.0, partial(self._show_taken, item, loose.lift()))
        elif item.pack:
            item.pack.remove(item)

    def resize(self, found: FoundItem, count: int) -> None:
        item = found.item
        if loose := found.loose:
            item.count = count
            loose.broadcast(SetStackSize(item.next_update(SetStackSize.opcode), item.guid, count, item.value))
        else:
            self.player.rule(InventoryRule).resize(item, count)

    def _arrive(self, guid: int, plan: Callable[[], Transfer], there: ServerObject, arrived: bool) -> None:
        with self.player.rule(InventoryRule).refusing(guid):
            if not arrived:
                raise Refusal(error=errors.ACTION_CANCELLED)
            _plan_again(plan)
            motion = self._motion_towards(there)
            self.player.busy = True
            self.stoop(motion, partial(self._finish, guid, plan, motion))

    def _finish(self, guid: int, plan: Callable[[], Transfer], motion: int) -> None:
        player, inventory = self.player, self.player.rule(InventoryRule)
        with inventory.refusing(guid):
            transfer = _plan_again(plan)
            transfer.perform()
            inventory.report_burden()
            if transfer.shows and transfer.shows.contents:
                inventory.show_contents(transfer.shows.contents)
            player.play(ItemSound.DROP if transfer.source is player else ItemSound.PICK_UP)
            self._take_stock(transfer)
        self._rising = True
        self.scheduler.after(self.world.animation_seconds(player.model, motion), self._risen)

    def _risen(self) -> None:
        queued, self._queued = self._queued, None
        self._rising = False
        self.player.busy = self.player.dead  # dying keeps a player busy
        if queued and not self.player.leaving:
            queued()

    def _take_stock(self, transfer: Transfer) -> None:
        for end in (transfer.source, transfer.destination):
            if isinstance(end, GroundItem):
                end.refresh()
        source = transfer.source
        if isinstance(source, GroundContainer) and source.present and not source.pack.items:
            source.emptied()

    def _motion_towards(self, there: ServerObject) -> int:
        player = self.player
        lying = there.template is not None and there.template.weenie_type is WeenieType.CORPSE
        rise = there.position.z + (0.0 if lying else there.height / 2) - player.position.z
        return next((motion for least, motion in _REACHES if rise >= least * player.height), STOOP)

    def _show_taken(self, item: Item, witnesses: list[Player]) -> None:
        """ACE tells of it only after the rest of the action, and so has to put a weapon back in the hand."""
        lifted = PickupEvent(item.guid, 0, item.next_position_sequence())
        for witness in witnesses:
            witness.connection.send(lifted)
        if grip := grip_on(item):
            numbers = self.player.sequences.instance, item.next_position_sequence()
            for witness in witnesses:
                witness.connection.send(ParentEvent(item.wielder, item.guid, *grip, *numbers))


def _plan_again(plan: Callable[[], Transfer]) -> Transfer:
    try:
        return plan()
    except Refusal:
        raise Refusal(error=errors.ACTION_CANCELLED) from None
