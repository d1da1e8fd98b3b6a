"""The server's words as lines for the chat pane."""

from typing import Final

from common.bus.topics import Heard
from common.messages import chat, combat, items, use, weenie_errors

_DAMAGE_TYPES: Final = {
    0x001: "slashing",
    0x002: "piercing",
    0x004: "bludgeoning",
    0x008: "cold",
    0x010: "fire",
    0x020: "acid",
    0x040: "lightning",
    0x400: "nether",
}


def line_for(message: object, account: str, own_guid: int = 0) -> Heard | None:
    match message:
        case chat.Speech() | chat.RangedSpeech():
            return Heard(account, "speech", message.text, message.sender, message.sender_guid)
        case chat.Told():
            return Heard(account, "tell", message.text, message.sender, message.sender_guid)
        case chat.EmoteText():
            return Heard(account, "emote", message.text, message.sender, message.sender_guid)
        case combat.AttackDone(weenie_errors.ACTION_CANCELLED):
            return None  # every series of blows ends with it
        case weenie_errors.WeenieError() | use.UseDone() | items.InventoryRefused() | combat.AttackDone():
            return _notice(account, message.error, "")
        case weenie_errors.WeenieErrorWithText():
            return _notice(account, message.error, message.text)
        case combat.PlayerKilled() if own_guid in (message.victim, message.killer):
            return None  # those two each get a notice of their own
    text = _system_text(message)
    return Heard(account, "system", text) if text else None


def _notice(account: str, code: int, text: str) -> Heard | None:
    if code in weenie_errors.NO_NEWS:
        return None
    return Heard(account, "system", weenie_errors.describe(code, text), code=code)


def _system_text(message: object) -> str:
    match message:
        case chat.SystemChat() | chat.TransientText() | chat.PopUp():
            return message.text
        case combat.VictimNotice() | combat.KillerNotice() | combat.PlayerKilled():
            return message.text
        case combat.Hit():
            return f"You hit {message.defender} for {_damage(message)}."
        case combat.Wounded():
            return f"{message.attacker} hits you for {_damage(message)}."
        case combat.AttackMissed():
            return f"You miss {message.defender}."
        case combat.Evaded():
            return f"{message.attacker} misses you."
    return ""


def _damage(blow: combat.Hit | combat.Wounded) -> str:
    kind = f"{_DAMAGE_TYPES[blow.damage_type]} " if blow.damage_type in _DAMAGE_TYPES else ""
    return f"{blow.damage} {kind}damage{', a critical hit' if blow.critical else ''}"
