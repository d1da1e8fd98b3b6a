"""The server's word on what the character carries and has open, and what views and bots are told of it."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from common.bus import topics
from common.handlers import on
from common.messages import chat, containers, items, objects, stats
from common.messages.flags import ContainerKind, PropertyInt
from common.messages.vendors import VendorInfo
from services.sim.character.character import Character
from services.sim.character.feature import Feature
from services.sim.character.inventory import MAX_PLACED
from services.sim.character.tasks import Task

_DESCRIPTION_PATIENCE: Final = 15.0  # seconds
_WATCH_INTERVAL: Final = 0.5
_SHOWN_INTS: Final = (PropertyInt.BURDEN, PropertyInt.COIN_VALUE, PropertyInt.CARRYING_AUGMENTATIONS)
_STRENGTH_CHANGES: Final = (
    stats.UpdateAttribute,
    stats.AddEnchantment,
    stats.AddEnchantments,
    stats.RemoveEnchantment,
    stats.RemoveEnchantments,
    stats.PurgeEnchantments,
    stats.PurgeBadEnchantments,
)


class InventoryFeature(Feature):
    """Goes by PutInContainer, Wielded and ItemDropped, since the updates of an item's properties mislead."""

    def __init__(self, character: Character) -> None:
        super().__init__(character)
        self._inventory, self._known = character.inventory, character.known_objects
        self._description: stats.PlayerDescription | None = None  # until we know whose it is
        self._gone_undescribed: set[int] = set()  # a description will come for each, and is out of date
        self._counted: dict[int, topics.ObjectInfo] = {}  # what was carried at the last ItemCountChanged
        self._last_notice = ""
        self._stale = self._publishing = self._watching = False

    @on(stats.PlayerDescription, objects.PlayerCreate)
    def _enter(self, message: object) -> None:
        self._inventory.owner = self.character.guid
        if isinstance(message, stats.PlayerDescription):
            self._description = message
        if self._description and self.character.guid:
            description, self._description = self._description, None
            self._fill(self.character.guid, description.inventory)
            for guid, location, _ in description.equipped:
                self._wield(items.Wielded(guid, location))

    @on(objects.CreateObject)
    def _describe(self, message: objects.CreateObject) -> None:
        inventory, guid, weenie = self._inventory, message.guid, message.weenie
        if guid in inventory or guid == inventory.owner:
            inventory.undescribed.discard(guid)
            self._touch()
        elif not (thing := self._known.known.get(guid)) or not thing.keeper:
            self._gone_undescribed.discard(guid)
        elif guid in self._gone_undescribed:
            self._gone_undescribed.discard(guid)
            self._known.forget(thing)
        elif weenie.wielder == inventory.owner and weenie.wielded_location:
            self._wield(items.Wielded(guid, weenie.wielded_location))
        elif weenie.container and self._is_ours(weenie.container):  # described before it is placed
            self._put(guid, weenie.container, 0, thing.takes_pack_slot)

    @on(objects.PutInContainer)
    def _contain(self, message: objects.PutInContainer) -> None:
        if self._is_ours(message.container):
            self._put(message.item, message.container, message.slot, message.kind != ContainerKind.ITEM)
        else:  # a vendor's, an NPC's or another player's
            self._lose(message.item)

    @on(items.Wielded)
    def _wield(self, message: items.Wielded) -> None:
        if message.item != self._inventory.owner:
            self._inventory.wield(message.item, message.location)
            thing = self._known.known.get(message.item)
            if thing and thing.in_world:
                self.character.table.hand_over(thing)
            self._placed(message.item)

    @on(items.ItemDropped)
    def _drop(self, message: items.ItemDropped) -> None:
        if message.item in self._inventory:
            self._empty(message.item)
            self._inventory.remove(message.item)
            if (thing := self._known.known.get(message.item)) and not thing.in_world:
                self.character.table.hand_over(thing)
            self._placed(message.item)

    @on(objects.InventoryRemoveObject, objects.DeleteObject)
    def _remove(self, message: objects.InventoryRemoveObject | objects.DeleteObject) -> None:
        if message.guid == self._inventory.opened and message.guid not in self._known.known:
            self._close()
        elif message.guid in self._inventory:
            self._lose(message.guid)

    @on(chat.TransientText)
    def _note(self, notice: chat.TransientText) -> None:
        self._last_notice = notice.text

    @on(items.InventoryRefused)
    def _follow_a_failed_move(self, message: items.InventoryRefused) -> None:
        """What does not fit a pack has left its place already. It goes to the first with room, or is lost."""
        notice, self._last_notice = self._last_notice, ""
        thing = self._known.known.get(message.item)
        if (
            thing
            and self._inventory.carries(thing.guid)
            and notice.startswith(f"Unable to put {thing.name} ")
        ):
            self._inventory.remove(thing.guid)
            if pack := self._inventory.pack_with_room(thing.takes_pack_slot):
                self._put(thing.guid, pack, 0, thing.takes_pack_slot)
                return
            self._lose(thing.guid)
            if known := self.character.stats:  # nor does ACE say that the character has become lighter
                known.ints[PropertyInt.BURDEN] = known.ints.get(PropertyInt.BURDEN, 0) - (
                    thing.weenie.burden or 0
                )

    @on(containers.ViewContents)
    def _view(self, message: containers.ViewContents) -> None:
        """It may also list a pack that is about to be placed."""
        inventory, thing = self._inventory, self._known.known.get(message.container)
        if thing and thing.in_world and thing.guid not in inventory and thing.guid != inventory.owner:
            if inventory.opened != thing.guid:
                self._give_up_container()
            inventory.opened = thing.guid
            if not self._watching:
                self._watching = True
                self.character.start(self._watch_container())
        self._fill(message.container, message.items)

    @on(containers.ContainerClosed)
    def _closed(self, message: containers.ContainerClosed) -> None:
        if message.container == self._inventory.opened:
            self._close()

    @on(VendorInfo)
    def _give_up_container(self, _: object = None) -> None:
        """ACE lets us take from only the last thing opened, but would leave the one before it open."""
        if self._inventory.opened:
            self.character.send(containers.CloseContainer(self._inventory.opened))
            self._close()

    @on(items.SetStackSize)
    def _resize(self, message: items.SetStackSize) -> None:
        if message.item in self._inventory:
            self._touch()

    @on(stats.UpdateInt, *_STRENGTH_CHANGES)
    def _weigh(self, message: object) -> None:
        if not isinstance(message, stats.UpdateInt) or message.key in _SHOWN_INTS:
            self._touch()

    # Changes

    def _is_ours(self, container: int) -> bool:
        inventory = self._inventory
        return bool(container) and (
            container in (inventory.owner, inventory.opened) or container in inventory
        )

    def _put(self, guid: int, container: int, slot: int, is_pack: bool) -> None:
        if guid not in (container, self._inventory.owner):
            self._inventory.put(guid, container, slot, is_pack)
            if thing := self._known.known.get(guid):
                self.character.table.hand_over(thing)
            self._placed(guid)

    def _placed(self, guid: int) -> None:
        if guid in self._inventory and guid not in self._known.known:
            self._inventory.undescribed.add(guid)
            self._gone_undescribed.discard(guid)
        else:
            self._inventory.undescribed.discard(guid)
        self._known.note_place(guid)
        self._touch()

    def _fill(self, container: int, listed: Iterable[tuple[int, int]]) -> None:
        kinds = dict(listed)
        for row in self._inventory.rows(container):
            for guid in [guid for guid in row if guid not in kinds]:
                self._lose(guid)
        for slot, (guid, kind) in enumerate(kinds.items()):
            self._put(guid, container, slot, kind != ContainerKind.ITEM)
        self._touch()

    def _lose(self, guid: int) -> None:
        self._empty(guid)
        self._forget(guid)

    def _empty(self, container: int) -> None:
        for guid in self._inventory.contents(container):
            self._forget(guid)

    def _forget(self, guid: int) -> None:
        if guid in self._inventory.undescribed:
            self._gone_undescribed.add(guid)
        self._inventory.remove(guid)
        if (thing := self._known.known.get(guid)) and not thing.hosted and thing is not self.character.player:
            self._known.forget(thing)
        self._placed(guid)

    def _close(self) -> None:
        """Each opening describes the contents again."""
        self._empty(self._inventory.opened)
        self._inventory.opened = 0
        self._touch()

    def _watch_container(self) -> Task[None]:
        """ACE does not say that it has closed a container from which the character has been teleported."""
        while self._inventory.opened in self._known.listed:
            yield from self.character.sleep(_WATCH_INTERVAL)
        self._watching = False
        self._close()

    # Telling views and bots

    def _touch(self) -> None:
        self._stale = True
        if not self._publishing:
            self._publishing = True
            self.character.start(self._publish())

    def _publish(self) -> Task[None]:
        """Once a tick at most. Gains and losses wait until the changes that belong together are all in."""
        inventory, requests = self._inventory, self.character.requests

        def settled() -> bool:
            if self._stale:
                self._stale = False
                self._publish_states()
            return not (inventory.undescribed or (inventory.rearranging and requests.unanswered))

        try:
            yield from self.character.wait_until(settled, _DESCRIPTION_PATIENCE)
            inventory.undescribed.clear()
            self._sweep()
            self._publish_counts()
        finally:
            self._publishing = False

    def _sweep(self) -> None:
        """Lets go of what a server has left unfinished, once there is too much to be on its way."""
        inventory = self._inventory
        if len(inventory) + len(self._gone_undescribed) > MAX_PLACED // 2:
            for guid in list(inventory.containers):
                if not (inventory.carries(guid) or inventory.is_within(guid, inventory.opened)):
                    self._forget(guid)
            self._gone_undescribed.clear()

    def _publish_states(self) -> None:
        character, inventory = self.character, self._inventory
        ints = character.stats.ints if character.stats else {}
        possessions = topics.Possessions(
            character.account,
            self._packs_of(inventory.owner),
            tuple(inventory.wielded),
            burden=ints.get(PropertyInt.BURDEN, 0),
            capacity=character.stats.capacity() if character.stats else 0,
            pyreals=ints.get(PropertyInt.COIN_VALUE, 0),
        )
        character.states.set(possessions)
        character.states.set(topics.ContainerView(character.account, self._packs_of(inventory.opened)))

    def _packs_of(self, container: int) -> tuple[topics.PackInfo, ...]:
        inventory = self._inventory
        inner = (pack for pack in inventory.rows(container).packs if inventory.slots(pack))
        return tuple(
            topics.PackInfo(
                pack,
                tuple(inventory.rows(pack).items),
                tuple(inventory.rows(pack).packs),
                inventory.slots(pack),
                inventory.slots(pack, for_packs=True),
            )
            for pack in ((container, *inner) if container else ())
        )

    def _publish_counts(self) -> None:
        """What one stack has gained from another of its kind is neither a gain nor a loss."""
        listed, before = self._known.listed, self._counted
        after = self._counted = {
            t.guid: listed[t.guid] for t in self._inventory.carried() if t.guid in listed
        }
        if not self.character.arrivals:
            return
        changes = [
            (info, _count(after.get(guid)) - _count(before.get(guid)))
            for guid, info in (before | after).items()
        ]
        by_class: Counter[int] = Counter()
        for info, change in changes:
            by_class[info.weenie_class] += change
        for info, change in changes:
            if change * (net := by_class[info.weenie_class]) > 0:
                share = min(change, net, key=abs)
                by_class[info.weenie_class] -= share
                self.character.publish(topics.ItemCountChanged(self.character.account, info, share))


def _count(info: topics.ObjectInfo | None) -> int:
    return info.item.count if info and info.item else 0
