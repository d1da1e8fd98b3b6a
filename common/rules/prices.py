"""What vendors charge and pay. A value is that of a whole stack."""

import math
from typing import Final

from common.messages.flags import ItemType
from common.rules.float32 import float32

_NOTE_SELL_RATE: Final = float32(1.15)  # trade notes have the same rates everywhere


def price(value: int, item_type: int, sell_rate: float) -> int:
    rate = _NOTE_SELL_RATE if item_type == ItemType.PROMISSORY_NOTE else sell_rate
    return max(math.ceil(_product(rate, value) - 0.1), 1)


def proceeds(value: int, item_type: int, buy_rate: float) -> int:
    rate = 1.0 if item_type == ItemType.PROMISSORY_NOTE else buy_rate
    return max(math.floor(_product(rate, value) + 0.1), 1)


def _product(rate: float, value: int) -> float:
    return float32(float32(rate) * float32(value)) if math.isfinite(rate) else 0.0
