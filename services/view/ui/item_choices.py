"""What can be done with an item: by a double-click, from its menu, or by dropping it on something."""

from collections.abc import Iterator

from common.bus import topics
from common.messages.flags import DescriptionFlag, EquipLocation, ItemType, Usable
from common.rules import prices
from services.view.ui.items import Choice, Item, Origin, can_be_taken
from services.view.ui.panel import UiState
from services.view.ui.widgets import shown_name


def choose(ui: UiState, item: Item, choice: Choice) -> None:
    """With Shift held, the player is first asked how many of a stack."""
    if item.count > 1 and (choice.asks_count or ui.gui.holds("shift")):
        ui.items.counting = item, choice
    else:
        choice.run(0)


def use_object(ui: UiState, guid: int) -> None:
    """Does the usual thing with an object in the world. With 0 it uses the nearest."""
    client, info = ui.client, ui.client.objects.get(guid)
    if info and guid == client.state(topics.CombatState).attacking:  # using it would break off the fight
        ui.note(f"You are still fighting {shown_name(info.name)}.")
    elif info and can_be_taken(info):
        ui.items.queue.add(topics.Take, item=guid)
    elif info and info.role in ("corpse", "container", "vendor"):
        client.command(topics.Open, target=guid)
    elif info and info.kind == "player":
        client.command(topics.OpenTrade, player=guid)
    else:
        client.command(topics.Use, target=guid)


def usual_choice(ui: UiState, item: Item) -> Choice | None:
    """What a double-click does. It never parts with the item, except by using it up."""
    if item.origin is Origin.CONTAINER:
        return take(ui, item)
    if item.origin is not Origin.CARRIED:
        return None
    if item.location:
        return Choice("Put away", lambda _: ui.client.command(topics.UnwieldItem, item=item.guid))
    if item.weenie.valid_locations:
        return wield(ui, item)
    if (item.weenie.usable or Usable.NO) == Usable.NO or item.weenie.items_capacity:
        return None
    target = ui.client.objects.get(ui.selected)
    if target and _works_on(item, target) and not _targets(item) & Usable.SELF:
        return _use_on(ui, item, target)
    return Choice("Use", lambda _: ui.client.command(topics.Use, target=item.guid))


def menu_choices(ui: UiState, item: Item) -> Iterator[Choice]:
    client, usual = ui.client, usual_choice(ui, item)
    if usual:
        yield usual
    if item.origin is Origin.CONTAINER and item.count > 1:
        yield take(ui, item)._replace(label="Take some…", asks_count=True)
    if item.origin is not Origin.CARRIED:
        return
    if item.weenie.valid_locations == EquipLocation.MELEE_WEAPON and item.location != EquipLocation.SHIELD:
        yield wield(ui, item, off_hand=True)
    if item.count > 1:
        pack = item.container or client.state(topics.Possessions).packs[0].guid
        yield move(ui, item, pack)._replace(label="Split…", asks_count=True)
    if target := client.objects.get(ui.selected):
        if _works_on(item, target) and (choice := _use_on(ui, item, target)).label != (usual and usual.label):
            yield choice
        if target.kind in ("npc", "player"):
            yield _give(ui, item, target)
    if paid := proceeds(client.state(topics.ShopView), item):
        yield sell(ui, item)._replace(label=f"Sell for {paid:,}")
    if client.state(topics.TradeState).id:
        yield offer(ui, item)
    if (opened := client.state(topics.ContainerView).packs) and (storing := store(ui, item, opened[0].guid)):
        yield storing
    if item.weenie.material_type and item.weenie.workmanship is not None and not item.location:
        yield Choice("Salvage", lambda _: client.command(topics.Salvage, items=(item.guid,)))
    yield _drop(ui, item)


def drop_on_world(ui: UiState, item: Item, guid: int) -> Choice | None:
    """`guid` is the object under the mouse, or 0."""
    client, target = ui.client, ui.client.objects.get(guid)
    if item.origin is not Origin.CARRIED:
        return None
    if target is None:
        return _drop(ui, item)
    if guid == client.state(topics.TradeState).partner:
        return offer(ui, item)
    if _works_on(item, target):
        return _use_on(ui, item, target)
    if target.role == "vendor":
        return show_to_vendor(ui, item, guid)
    if target.kind in ("npc", "player"):
        return _give(ui, item, target)
    if target.role == "container":
        return store(ui, item, guid)
    return _drop(ui, item)


def drop_on_slot(ui: UiState, item: Item, pack: int, slot: int, there: Item | None) -> Choice | None:
    """On a slot of one of the character's packs, which may hold something."""
    if item.origin is Origin.CONTAINER:
        return take(ui, item, pack)
    if there and there.guid == item.guid:
        return None
    if there and _stacks_on(item, there) and not ui.gui.holds("shift"):
        return Choice("Stack", lambda _: ui.client.command(topics.Merge, item=item.guid, into=there.guid))
    if (
        there
        and _targets(item) & Usable.CONTAINED
        and (item.weenie.target_type or 0) & there.weenie.item_type
    ):
        return _use_on(ui, item, there)
    return move(ui, item, pack, slot)


def proceeds(shop: topics.ShopView, item: Item, count: int = 0) -> int:
    """What the vendor would pay for that many, or for the stack. It is 0 for what it does not buy."""
    weenie = item.weenie
    retained = weenie.description_flags & DescriptionFlag.RETAINED.value
    if retained or not (shop.vendor and item.value and weenie.item_type & shop.item_types):
        return 0
    return prices.proceeds(item.value * (count or item.count) // item.count, weenie.item_type, shop.buy_rate)


def take(ui: UiState, item: Item, pack: int = 0) -> Choice:
    return Choice(
        "Take", lambda count: ui.items.queue.add(topics.Take, item=item.guid, count=count, pack=pack)
    )


def move(ui: UiState, item: Item, pack: int, slot: int = 0) -> Choice:
    fields = {"item": item.guid, "pack": pack, "slot": slot}
    return Choice("Move", lambda count: ui.client.command(topics.Rearrange, count=count, **fields))


def wield(ui: UiState, item: Item, off_hand: bool = False) -> Choice:
    worn = item.weenie.item_type & (ItemType.ARMOR | ItemType.CLOTHING | ItemType.JEWELRY)
    label = "Wield in the off hand" if off_hand else "Wear" if worn else "Wield"
    return Choice(label, lambda _: ui.client.command(topics.WieldItem, item=item.guid, off_hand=off_hand))


def store(ui: UiState, item: Item, container: int) -> Choice | None:
    def run(count: int) -> None:
        if all(pack.guid != container for pack in ui.client.state(topics.ContainerView).packs):
            ui.items.queue.add(topics.Open, target=container)
        ui.items.queue.add(topics.Store, item=item.guid, container=container, count=count)

    there = ui.client.objects.get(container)
    return Choice(f"Put into {shown_name(there.name)}", run) if there and there.role != "corpse" else None


def sell(ui: UiState, item: Item) -> Choice:
    fields = {"vendor": ui.client.state(topics.ShopView).vendor, "items": (item.guid,)}
    return Choice("Sell", lambda count: ui.items.queue.add(topics.Sell, count=count, **fields))


def show_to_vendor(ui: UiState, item: Item, vendor: int) -> Choice:
    """Nothing is sold until the player has seen the price."""

    def run(_: int) -> None:
        ui.items.to_sell = item.guid
        if ui.client.state(topics.ShopView).vendor != vendor:
            ui.items.queue.add(topics.Open, target=vendor)

    return Choice("Ask the price", run)


def offer(ui: UiState, item: Item) -> Choice:
    fields = {"trade": ui.client.state(topics.TradeState).id, "items": (item.guid,)}
    return Choice("Offer", lambda count: ui.items.queue.add(topics.OfferInTrade, count=count, **fields))


def _drop(ui: UiState, item: Item) -> Choice:
    return Choice("Drop", lambda count: ui.items.queue.add(topics.Drop, items=(item.guid,), count=count))


def _give(ui: UiState, item: Item, to: topics.ObjectInfo) -> Choice:
    return Choice(
        f"Give to {shown_name(to.name)}",
        lambda count: ui.items.queue.add(topics.Give, items=(item.guid,), to=to.guid, count=count),
    )


def _use_on(ui: UiState, item: Item, target: topics.ObjectInfo | Item) -> Choice:
    return Choice(
        f"Use on {shown_name(target.name)}",
        lambda _: ui.items.queue.add(topics.Use, target=item.guid, on=target.guid),
    )


def _targets(tool: Item) -> int:
    return (tool.weenie.usable or 0) >> 16


def _works_on(tool: Item, target: topics.ObjectInfo) -> bool:
    """Of an object in the world. The server has the last word."""
    kinds = tool.weenie.target_type or 0
    if target.kind in ("npc", "monster", "player"):
        return target.kind == "player" and bool(kinds & ItemType.CREATURE)
    return bool(kinds & ~ItemType.CREATURE.value) and target.role != "corpse"


def _stacks_on(item: Item, there: Item) -> bool:
    alike = item.weenie.weenie_class == there.weenie.weenie_class
    return alike and there.count < (there.weenie.max_stack_size or 1)
