"""Appraising."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from common.binary import Reader
from common.bus import topics
from common.bus.topics import Vital
from common.messages.appraisal import ENCHANTED_WITH, AppraisalInfo
from common.messages.flags import PropertyInt, PropertyString
from common.messages.property_names import named_properties
from common.names import ByName
from drudge.bots import arguments, item_targets
from drudge.bots.targets import HasGuid, Target
from drudge.bots.verbs.base import PATIENCE
from drudge.bots.verbs.inventory import InventoryVerbs


@dataclass(frozen=True)
class Appraisal:
    """What the server told of an object. Its figures include the enchantments of that moment.

    A figure that the object lacks, or that it kept back, is None.
    """

    guid: int
    success: bool  # a creature can resist, and then shows little but its health
    properties: Mapping[str, int | float | bool | str]
    spells: list[str]  # its own
    enchantments: list[str]  # those that have been cast on it
    _record: AppraisalInfo = field(repr=False, compare=False)

    @property
    def description(self) -> str:
        strings = self._record.strings
        return strings.get(PropertyString.LONG_DESC) or strings.get(PropertyString.SHORT_DESC, "")

    @property
    def value(self) -> int | None:
        return self._record.ints.get(PropertyInt.VALUE)

    @property
    def burden(self) -> int | None:
        return self._record.ints.get(PropertyInt.BURDEN)

    @property
    def workmanship(self) -> int | None:
        return self._record.ints.get(PropertyInt.ITEM_WORKMANSHIP)

    @property
    def armor_level(self) -> int | None:
        return self._record.ints.get(PropertyInt.ARMOR_LEVEL)

    @property
    def damage(self) -> int | None:
        """The most that a weapon does in a blow."""
        return self._record.weapon.damage if self._record.weapon else None

    @property
    def uses(self) -> int | None:
        """How many are left, as of a kit or a key."""
        return self._record.ints.get(PropertyInt.STRUCTURE)

    @property
    def level(self) -> int | None:
        return self._record.ints.get(PropertyInt.LEVEL)

    @property
    def health(self) -> Vital | None:
        creature = self._record.creature
        return Vital(creature.health, creature.max_health) if creature else None


class AppraisalVerbs(InventoryVerbs):
    async def appraise(self, target: Target, *, timeout: float | None = PATIENCE) -> Appraisal:
        """Ask the server about an item, a ware, a creature or a player, from any distance."""
        async with self._session.deadline(timeout, f"appraising {target}"):
            guid = await self._to_appraise(target)
            report = await self._session.perform(topics.Appraise(guid, account=self.account))
        record = AppraisalInfo.read(Reader(report.body))

        def names(enchanted: bool) -> list[str]:
            ids = (
                each & ~ENCHANTED_WITH for each in record.spells if bool(each & ENCHANTED_WITH) == enchanted
            )
            return [report.spell_names.get(id, f"Spell {id}") for id in ids]

        properties = ByName("property", named_properties(record))
        return Appraisal(guid, record.success, properties, names(False), names(True), record)

    async def _to_appraise(self, target: Target) -> int:
        if isinstance(target, HasGuid):
            return target.guid
        if isinstance(target, int):
            return arguments.guid("target", target)
        if isinstance(target, str) and not self.count(target):
            for ware in self._state(topics.ShopView).wares:
                if ware.name.casefold() == target.strip().casefold():
                    return ware.guid
        return (await item_targets.anywhere(self._session, target))[0].guid
