"""Spending experience and skill credits. ACE's refusals are silent, or a line of chat."""

from typing import ClassVar

from common.messages.layout import I32, U32, Action


class RaiseVital(Action, frozen=True):
    code: ClassVar[int] = 0x0044
    vital: U32  # HEALTH, STAMINA or MANA
    experience: U32


class RaiseAttribute(Action, frozen=True):
    code: ClassVar[int] = 0x0045
    attribute: U32
    experience: U32


class RaiseSkill(Action, frozen=True):
    code: ClassVar[int] = 0x0046
    skill: U32
    experience: U32


class TrainSkill(Action, frozen=True):
    code: ClassVar[int] = 0x0047
    skill: U32
    credits: I32  # exactly the cost in the skill table
