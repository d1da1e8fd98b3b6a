"""The character's options that change what the server does. The rest concern only the retail client."""

from enum import IntEnum
from typing import ClassVar, Final

from msgspec.structs import replace

from common.messages.layout import U32, Action, Bool
from common.messages.stats import Options


class CharacterOption(IntEnum):
    REPEAT_ATTACKS = 0x00
    IGNORE_ALLEGIANCE_OFFERS = 0x01
    IGNORE_FELLOWSHIP_OFFERS = 0x02
    IGNORE_TRADE_OFFERS = 0x03
    ACCEPT_GIFTS = 0x06
    DECEIVE = 0x09
    SHARE_EXPERIENCE = 0x0F
    ACCEPT_LOOT_PERMITS = 0x10
    SHARE_LOOT = 0x11
    JOIN_FELLOWSHIPS_UNASKED = 0x12
    SHOW_ALLEGIANCE_LOGINS = 0x18
    CHARGE = 0x19
    ASK_BEFORE_CRAFTING = 0x1A
    HEAR_ALLEGIANCE = 0x1B
    HEAR_GENERAL = 0x23
    HEAR_TRADE = 0x24
    HEAR_LFG = 0x25
    HEAR_ROLEPLAY = 0x26
    APPEAR_OFFLINE = 0x27
    LEAD_MISSILE_TARGETS = 0x2A
    FAST_MISSILES = 0x2B
    ASK_BEFORE_USING_RARES = 0x2D
    HEAR_SOCIETY = 0x2E
    SHOW_HELM = 0x2F
    SHOW_CLOAK = 0x32
    HEAR_PK_DEATHS = 0x34


class SetCharacterOption(Action, frozen=True):
    """ACE saves it with the character, and does not answer."""

    code: ClassVar[int] = 0x0005
    option: U32
    on: Bool


# The word of `Options` that holds each option, and its bit there.
_BITS: Final = {
    CharacterOption.REPEAT_ATTACKS: ("first", 0x2),
    CharacterOption.IGNORE_ALLEGIANCE_OFFERS: ("first", 0x4),
    CharacterOption.IGNORE_FELLOWSHIP_OFFERS: ("first", 0x8),
    CharacterOption.IGNORE_TRADE_OFFERS: ("first", 0x20000),
    CharacterOption.ACCEPT_GIFTS: ("first", 0x40),
    CharacterOption.DECEIVE: ("first", 0x200),
    CharacterOption.SHARE_EXPERIENCE: ("first", 0x40000),
    CharacterOption.ACCEPT_LOOT_PERMITS: ("first", 0x80000),
    CharacterOption.SHARE_LOOT: ("first", 0x100000),
    CharacterOption.JOIN_FELLOWSHIPS_UNASKED: ("first", 0x20000000),
    CharacterOption.SHOW_ALLEGIANCE_LOGINS: ("first", 0x8000000),
    CharacterOption.CHARGE: ("first", 0x10000000),
    CharacterOption.ASK_BEFORE_CRAFTING: ("first", 0x80000000),
    CharacterOption.HEAR_ALLEGIANCE: ("first", 0x40000000),
    CharacterOption.HEAR_GENERAL: ("second", 0x100),
    CharacterOption.HEAR_TRADE: ("second", 0x200),
    CharacterOption.HEAR_LFG: ("second", 0x400),
    CharacterOption.HEAR_ROLEPLAY: ("second", 0x800),
    CharacterOption.APPEAR_OFFLINE: ("second", 0x1000),
    CharacterOption.LEAD_MISSILE_TARGETS: ("second", 0x8000),
    CharacterOption.FAST_MISSILES: ("second", 0x10000),
    CharacterOption.ASK_BEFORE_USING_RARES: ("second", 0x40000),
    CharacterOption.HEAR_SOCIETY: ("second", 0x80000),
    CharacterOption.SHOW_HELM: ("second", 0x100000),
    CharacterOption.SHOW_CLOAK: ("second", 0x800000),
    CharacterOption.HEAR_PK_DEATHS: ("second", 0x2000000),
}


def is_on(options: Options, option: CharacterOption) -> bool:
    word, bit = _BITS[option]
    return bool(getattr(options, word) & bit)


def with_option(options: Options, option: CharacterOption, on: bool) -> Options:
    word, bit = _BITS[option]
    return replace(options, **{word: getattr(options, word) & ~bit | bit * on})
