"""The manoeuvre tables, which name the motion for each stance, height and kind of blow."""

from typing import Final

from common.dat.tables import CombatTable, Manoeuvre
from common.motion_commands import from_name
from practice_realm.island import ids

PUNCH, THRUST, SLASH, KICK = 1, 2, 4, 8  # the attack types

_HEIGHTS: Final = {1: "High", 2: "Med", 3: "Low"}
_UNARMED: Final = ((PUNCH, "Attack{}1"), (KICK, "Attack{}2"))
_ARMED: Final = ((SLASH, "Slash{}"), (SLASH, "Backhand{}"), (THRUST, "Thrust{}"))  # the stronger first


def _table(id: int, blows: dict[str, tuple[tuple[int, str], ...]]) -> CombatTable:
    manoeuvres = (
        Manoeuvre(from_name(stance), height, attack_type, 0, from_name(motion.format(word)))
        for stance, kinds in blows.items()
        for height, word in _HEIGHTS.items()
        for attack_type, motion in kinds
    )
    return CombatTable(id, tuple(manoeuvres))


def manoeuvre_tables() -> tuple[CombatTable, CombatTable]:
    return (
        _table(
            ids.HUMAN_MANOEUVRES, {"HandCombat": _UNARMED, "SwordCombat": _ARMED, "SwordShieldCombat": _ARMED}
        ),
        _table(ids.DRUDGE_MANOEUVRES, {"HandCombat": _UNARMED, "SwordCombat": _ARMED}),
    )
