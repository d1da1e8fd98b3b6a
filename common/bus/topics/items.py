"""Carrying, moving, wielding, appraising, looting and shopping.

A `count` of 0 stands for the whole of a stack, or of each of several.
"""

from typing import ClassVar

from msgspec import Struct

from common.bus.topics.base import Command, State, topic
from common.bus.topics.world import ObjectInfo


class PackInfo(Struct, frozen=True):
    """A container's two rows of slots: one for items, and one for packs and foci. They have no gaps."""

    guid: int  # for the main pack, the character's
    items: tuple[int, ...] = ()
    packs: tuple[int, ...] = ()
    item_slots: int = 0
    pack_slots: int = 0


@topic("sim.possessions")
class Possessions(State, frozen=True):
    """What the character carries. A guid may be here a moment before its ObjectSeen."""

    bulky: ClassVar[bool] = True
    packs: tuple[PackInfo, ...] = ()  # the main pack, and then the side packs
    wielded: tuple[int, ...] = ()
    burden: int = 0
    capacity: int = 0  # the burden that counts as 100 %; three times that can be carried
    pyreals: int = 0


@topic("sim.container")
class ContainerView(State, frozen=True):
    bulky: ClassVar[bool] = True
    packs: tuple[PackInfo, ...] = ()  # the open chest or corpse, if any, and then the packs in it


@topic("sim.item_count")
class ItemCountChanged(Struct, frozen=True):
    """The character has more or fewer of something. Logins, moves, splits and merges do not count."""

    account: str
    object: ObjectInfo
    change: int


class WareInfo(Struct, frozen=True):
    guid: int
    name: str
    price: int  # of one, or of the whole stack that a player has sold
    stock: int = -1  # -1 is unlimited
    weenie: bytes = b""  # as in an ItemInfo


@topic("sim.shop")
class ShopView(State, frozen=True):
    bulky: ClassVar[bool] = True
    vendor: int = 0  # 0 while no shop is open
    wares: tuple[WareInfo, ...] = ()
    item_types: int = 0  # the game's bits for what the vendor buys
    buy_rate: float = 1.0  # the share of an item's value that the vendor pays
    currency: str = ""  # what the wares are paid with, if not pyreals


class AppraisalReport(Struct, frozen=True):
    body: bytes  # the server's answer, from the object's guid on
    spell_names: dict[int, str]


@topic("client.appraise")
class Appraise(Command[AppraisalReport], frozen=True):
    target: int


@topic("client.colours")
class AskColours(Command[list[tuple[int, int, int] | None]], frozen=True):
    """Gives the red, green and blue in the middle of each of an object's `appearance.palettes`, if known."""

    target: int


@topic("client.take")
class Take(Command[int], frozen=True):
    """From the ground or the open container. Gives the guid of the carried item."""

    item: int
    count: int = 0
    pack: int = 0  # 0 is the first with room


@topic("client.rearrange")
class Rearrange(Command[int], frozen=True):
    """Moves a carried item to a slot of a carried pack. Gives its guid, or that of the part split off."""

    item: int
    pack: int
    count: int = 0
    slot: int = 0


@topic("client.store")
class Store(Command[int], frozen=True):
    """Puts a carried item into the open container, or a pack in that. Gives a guid, as Rearrange does."""

    item: int
    container: int
    count: int = 0


@topic("client.merge")
class Merge(Command[None], frozen=True):
    """Moves as much as fits from one carried stack to another."""

    item: int
    into: int


@topic("client.drop")
class Drop(Command[int], frozen=True):
    """Takes the count from the stacks in their order. Gives the guid of the last thing that it put down."""

    items: tuple[int, ...]
    count: int = 0


@topic("client.give")
class Give(Command[None], frozen=True):
    items: tuple[int, ...]
    to: int
    count: int = 0


@topic("client.wield")
class WieldItem(Command[None], frozen=True):
    """Wields a carried item, and first puts away what is in its way."""

    item: int
    off_hand: bool = False


@topic("client.unwield")
class UnwieldItem(Command[None], frozen=True):
    item: int


@topic("client.salvage")
class Salvage(Command[list[int]], frozen=True):
    """Gives the guids of the new bags."""

    items: tuple[int, ...]


@topic("client.open")
class Open(Command[None], frozen=True):
    """Walks to a chest, a corpse or a vendor and opens it, unless it is open."""

    target: int


@topic("client.close")
class Close(Command[None], frozen=True):
    """Closes that container or shop, if it is open."""

    target: int


@topic("client.buy")
class Buy(Command[list[int]], frozen=True):
    """Takes the count from the wares in their order. Gives the guids of the new stacks."""

    vendor: int
    wares: tuple[int, ...]
    count: int = 1


@topic("client.sell")
class Sell(Command[int], frozen=True):
    """Gives the pyreals that were paid."""

    vendor: int
    items: tuple[int, ...]
    count: int = 0
