"""Buying and selling. `Use` on a vendor opens its shop, and nothing closes it."""

from typing import Annotated, ClassVar, Final

from common.binary import Reader, Writer
from common.messages.layout import (
    F32,
    I32,
    U32,
    Action,
    Bool,
    Codec,
    Record,
    ServerEvent,
    Text,
    counted,
    nested,
)
from common.messages.objects import Weenie

UNLIMITED: Final = -1


def _read_stock(reader: Reader) -> int:
    return int.from_bytes(reader.take(4)[:3], "little", signed=True)


def _write_stock(writer: Writer, stock: int) -> None:
    writer.u32(stock & 0xFFFFFF | 0xFF000000)


def _write_currency(writer: Writer, currency: int | None) -> None:
    if currency is not None:
        writer.u32(currency)


_STOCK: Final = Codec(_read_stock, _write_stock)
_CURRENCY: Final = Codec(lambda reader: reader.u32() if reader.left else None, _write_currency)


class VendorItem(Record, frozen=True):
    """A ware. It gets no CreateObject."""

    stock: Annotated[int, _STOCK]  # or UNLIMITED
    guid: U32
    weenie: Weenie


class VendorInfo(ServerEvent, frozen=True):
    """Comes after the UseDone that opens the shop, and again with each deal."""

    code: ClassVar[int] = 0x0062
    vendor: U32
    item_types: U32  # those that the vendor buys
    min_value: U32 = 0
    max_value: U32 = 0
    buys_magic: Bool = True
    buy_rate: F32 = 1.0  # the share of an item's value that the vendor pays
    sell_rate: F32 = 1.0  # and that which it charges
    currency: U32 = 0  # a weenie class, or 0 for pyreals
    currency_held: U32 = 0  # after a purchase, it still includes what was spent
    currency_name: Text = ""
    items: Annotated[tuple[VendorItem, ...], counted(nested(VendorItem))] = ()


class ItemAmount(Record, frozen=True):
    amount: I32
    guid: U32


_AMOUNTS: Final = counted(nested(ItemAmount))


class BuyItems(Action, frozen=True):
    code: ClassVar[int] = 0x005F
    vendor: U32
    items: Annotated[tuple[ItemAmount, ...], _AMOUNTS]
    currency: Annotated[int | None, _CURRENCY] = 0  # ACE does not read it, so some clients leave it out


class SellItems(Action, frozen=True):
    """ACE takes each stack whole, whatever the amount."""

    code: ClassVar[int] = 0x0060
    vendor: U32
    items: Annotated[tuple[ItemAmount, ...], _AMOUNTS]
