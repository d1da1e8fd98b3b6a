"""Yes/no questions, which ACE calls confirmations. One of each kind can be open at a time."""

from typing import ClassVar, Final

from common.messages.layout import U32, Action, ServerEvent, Text

# Kinds. For the first two the text is only the name of the player who asks.
ALLEGIANCE: Final = 1
FELLOWSHIP: Final = 4
YES_OR_NO: Final = 7


class ConfirmationRequest(ServerEvent, frozen=True):
    code: ClassVar[int] = 0x0274
    kind: U32
    context: U32
    text: Text


class ConfirmationResponse(Action, frozen=True):
    code: ClassVar[int] = 0x0275
    kind: U32
    context: U32
    yes: U32


class ConfirmationDone(ServerEvent, frozen=True):
    """The question has gone unanswered for 30 s."""

    code: ClassVar[int] = 0x0276
    kind: U32
    context: U32
