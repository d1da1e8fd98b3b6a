"""What the character's spell book is good for."""

from __future__ import annotations

import re
from typing import Final

import drudge

_TOO_LITTLE_MANA: Final = 0x401  # the server's number
_SHORTEST_BUFF: Final = 600.0  # seconds


def without_level(name: str) -> str:
    """By this name, `cast` chooses the best level."""
    return re.sub(r" [IVX]+$", "", name)


def knows(bot: drudge.Bot, name: str) -> bool:
    wanted = name.casefold()
    return any(
        wanted in (spell.name.casefold(), without_level(spell.name).casefold()) for spell in bot.spells
    )


def has_caster(bot: drudge.Bot) -> bool:
    return any(item.category == "caster" for item in bot.inventory)


def wants_mana(error: drudge.ActionError) -> bool:
    return isinstance(error, drudge.LackingError) and error.code == _TOO_LITTLE_MANA


def usual_buffs(bot: drudge.Bot) -> list[str]:
    """One of each kind of lasting, helpful spell that the character can cast on itself."""
    helpful = (spell for spell in bot.spells if spell.beneficial and spell.self_targeted)
    lasting = (spell for spell in helpful if spell.duration >= _SHORTEST_BUFF)
    return list(
        {spell.category: spell.name for spell in lasting if spell.school in ("creature", "life")}.values()
    )


def plainest_bolt(bot: drudge.Bot) -> drudge.Spell | None:
    """The easiest spell of war or the void. Rings, walls and volleys begin at higher levels than bolts."""
    harmful = (
        spell for spell in bot.spells if not (spell.beneficial or spell.self_targeted or spell.duration)
    )
    bolts = (spell for spell in harmful if spell.school in ("war", "void"))
    return min(bolts, key=lambda spell: (spell.power, spell.mana), default=None)
