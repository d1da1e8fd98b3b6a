"""Fellowships. An invitation is an OpenQuestion with an `inviter`."""

from typing import Final

from msgspec import Struct

from common.bus.topics.base import Command, State, topic
from common.bus.topics.vitals import Vital

MAX_FELLOWSHIP_NAME: Final = 100  # characters


class FellowStatus(Struct, frozen=True):
    guid: int
    name: str
    level: int
    health: Vital
    stamina: Vital
    mana: Vital


@topic("sim.fellowship")
class FellowshipState(State, frozen=True):
    members: tuple[FellowStatus, ...] = ()  # by guid, the character among them; empty without a fellowship
    name: str = ""
    leader: int = 0
    open: bool = False  # any member may recruit


@topic("client.form_fellowship")
class FormFellowship(Command[None], frozen=True):
    name: str


@topic("client.recruit")
class Recruit(Command[None], frozen=True):
    """It ends when the player has joined or refused, which can take the 30 s that an invitation lasts."""

    player: int
    name: str = ""  # the player's, which tells the server's refusals of two invitations apart


@topic("client.dismiss")
class Dismiss(Command[None], frozen=True):
    player: int


@topic("client.promote")
class Promote(Command[None], frozen=True):
    """Hands the lead to another member."""

    player: int


@topic("client.leave_fellowship")
class LeaveFellowship(Command[None], frozen=True):
    disband: bool = False
