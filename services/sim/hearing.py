"""The server's words as lines for the chat pane."""

from typing import Final

from common.bus.topics import Heard
from common.messages import chat

NOT_AVAILABLE: Final = 0x052B
# No error; a portal was entered; a chat channel, which we cannot hear, was entered, left or switched on.
_NO_NEWS: Final = frozenset((0, 0x003C, 0x051B, 0x051C, 0x051D))
_ERRORS: Final = {
    0x001D: "You are too busy.",
    0x0474: "You must complete a quest to use that portal.",
    0x04A7: "You have been teleported too recently.",
    0x04AB: "You are not powerful enough to use that portal.",
    0x04AC: "You are too powerful to use that portal.",
    NOT_AVAILABLE: "That person is not available now.",
}


def line_for(message: object, account: str) -> Heard | None:
    match message:
        case chat.Speech() | chat.RangedSpeech():
            return Heard(account, "speech", message.text, message.sender, message.sender_guid)
        case chat.Told():
            return Heard(account, "tell", message.text, message.sender, message.sender_guid)
        case chat.EmoteText():
            return Heard(account, "emote", message.text, message.sender, message.sender_guid)
        case chat.SystemChat() | chat.TransientText():
            return Heard(account, "system", message.text)
        case chat.WeenieError() | chat.UseDone() if message.error not in _NO_NEWS:
            return Heard(
                account, "system", _ERRORS.get(message.error, f"Server notice 0x{message.error:04X}.")
            )
        case chat.WeenieErrorWithText() if message.error not in _NO_NEWS:
            return Heard(account, "system", f"Server notice 0x{message.error:04X}: {message.text}")
    return None
