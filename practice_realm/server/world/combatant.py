"""What players and creatures have in common: a sheet, vitals that rise and fall, and a death."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Final, NamedTuple

from common.dat.library import Dats
from common.geometry import ZERO, Vec3
from common.messages.flags import EnchantmentType, PropertyFloat, SkillId
from common.messages.objects import Weenie
from common.messages.stats import HEALTH, MANA, STAMINA, VITALS
from common.position import Position
from practice_realm.server.accounts.character_sheet import CharacterSheet
from practice_realm.server.world.objects import ServerModel, ServerObject
from services.sim.motion import formulas

HEARTBEAT: Final = 5.0  # seconds between the rounds in which ACE looks after each object

_RATE_PROPERTIES: Final = {  # the points regained at each heartbeat
    HEALTH: PropertyFloat.HEALTH_RATE,
    STAMINA: PropertyFloat.STAMINA_RATE,
    MANA: PropertyFloat.MANA_RATE,
}
_USUAL_RATES: Final = {HEALTH: 1.0, STAMINA: 3.0, MANA: 1.0}


class Harm(NamedTuple):
    """Where a wound came from."""

    attacker: "Combatant | None" = None
    critical: bool = False
    stamina: int = 0  # what it takes besides health
    earned: bool = True  # an admin's smiting is not, and brings only the right to loot
    provokes: bool = True  # False if whoever deals it will call `attacked_by` later


class Combatant(ServerObject, ABC):
    def __init__(
        self,
        dats: Dats,
        guid: int,
        weenie: Weenie,
        model: ServerModel,
        position: Position,
        state: int,
        sheet: CharacterSheet,
    ) -> None:
        super().__init__(dats, guid, weenie, model, position, state)
        self.sheet = sheet
        self.velocity: Vec3 = ZERO  # as far as the server knows it
        self.damage_by: dict[int, float] = {}  # each attacker's part in the health that it lacks, by guid
        self.health_watchers: list[Callable[[], None]] = []
        self._regained = dict.fromkeys(VITALS, 0.0)  # fractions of a point

    @property
    def dead(self) -> bool:
        return self.sheet.current(HEALTH) == 0

    @property
    def vulnerable(self) -> bool:
        return self.present and not self.dead

    @property
    def health_fraction(self) -> float:
        return self.sheet.current(HEALTH) / self.sheet.max_vital(HEALTH)

    @property
    def run_rate(self) -> float:
        sheet = self.sheet
        return formulas.run_rate(sheet.skill(SkillId.RUN), sheet.burden, sheet.current(STAMINA))

    def hurt(self, points: int, harm: Harm = Harm()) -> int:  # noqa: B008 (a Harm cannot change)
        """The one way to wound, and to kill. Gives the health that was lost."""
        if not self.vulnerable:
            return 0
        lost = -self.set_vital(HEALTH, self.sheet.current(HEALTH) - points)
        if harm.attacker and harm.earned and lost:
            self.damage_by[harm.attacker.guid] = self.damage_by.get(harm.attacker.guid, 0.0) + lost
        if harm.stamina:
            self.change_vital(STAMINA, -harm.stamina)
        if self.dead:
            self._die(harm)
        elif harm.attacker and harm.provokes:
            self.attacked_by(harm.attacker)
        return lost

    def change_vital(self, vital: int, points: int) -> int:
        """Adds to a vital or takes from it, and gives the actual change. The dead cannot be healed."""
        if vital == HEALTH and (points < 0 or self.dead):
            return -self.hurt(-points)
        return self.set_vital(vital, self.sheet.current(vital) + points)

    def set_vital(self, vital: int, value: int) -> int:
        """Gives the change. Taking health this way kills nobody, so use `hurt` for that."""
        sheet = self.sheet
        before, most = sheet.current(vital), sheet.max_vital(vital)
        after = min(max(value, 0), most)
        if after == before:
            return 0
        sheet.set_current(vital, after)
        self._vital_changed(vital, before)
        if vital == HEALTH:
            if after > before:  # what has healed no longer counts towards a kill
                unhealed = (most - after) / (most - before)
                self.damage_by = {guid: part * unhealed for guid, part in self.damage_by.items() if unhealed}
            for watcher in self.health_watchers:
                watcher()
        return after - before

    def regenerate(self, vital: int, heartbeats: float) -> None:
        """Also cuts the vital down to a maximum that has fallen."""
        current = self.sheet.current(vital)
        if self.dead or current == self.sheet.max_vital(vital):
            return
        key = _RATE_PROPERTIES[vital]
        rate = (self.template.floats if self.template else {}).get(key, _USUAL_RATES[vital])
        enchanted, _ = self.sheet.enchantments.modifiers(EnchantmentType.FLOAT, key)
        points, self._regained[vital] = divmod(self._regained[vital] + rate * enchanted * heartbeats, 1.0)
        self.change_vital(vital, int(points))

    def attacked_by(self, attacker: "Combatant") -> None:
        """Called for each wound, and for each attack or harmful spell that fails."""

    def _vital_changed(self, vital: int, before: int) -> None:
        """Called when the sheet has the new value."""

    @abstractmethod
    def _die(self, harm: Harm) -> None: ...
