"""How a motion request ended."""

from enum import Enum


class Outcome(Enum):
    """The values are the game's own error codes."""

    OK = 0
    AIRBORNE = 0x24
    CANCELLED = 0x36
    OBJECT_GONE = 0x37
    NO_OBJECT = 0x38
    TELEPORTED = 0x3C
    CHARGED_TOO_FAR = 0x3D
    CANNOT_CROUCH_IN_COMBAT = 0x3F
    CANNOT_SIT_IN_COMBAT = 0x40
    CANNOT_LIE_IN_COMBAT = 0x41
    CANNOT_EMOTE_IN_COMBAT = 0x42
    NOT_IN_MOTION_TABLE = 0x43
    TOO_MANY_ACTIONS = 0x45
    CANNOT_JUMP_FROM_THIS_POSE = 0x48
    TOO_BURDENED_TO_JUMP = 0x49

    @property
    def reason(self) -> str:
        """In words, for a person."""
        return self.name.lower().replace("_", " ")
