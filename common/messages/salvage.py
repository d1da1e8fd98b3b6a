"""Breaking items down into bags of their material."""

from typing import Annotated, ClassVar

from common.messages.layout import F64, I32, U32, Action, Guids, Record, ServerEvent, counted, nested


class SalvageItems(Action, frozen=True):
    """ACE skips what it cannot salvage without a word, and sends no UseDone."""

    code: ClassVar[int] = 0x027D
    tool: U32  # an Ust
    items: Guids


class SalvagedMaterial(Record, frozen=True):
    material: U32
    workmanship: F64
    units: U32


class SalvageResult(ServerEvent, frozen=True):
    """One comes for each skill that was used, after the items have gone and the bags have come."""

    code: ClassVar[int] = 0x02B4
    skill: U32
    skipped: Guids = ()  # ACE leaves it empty
    materials: Annotated[tuple[SalvagedMaterial, ...], counted(nested(SalvagedMaterial))] = ()
    bonus_percent: I32 = 0
