"""How the experience for a kill is divided in a fellowship."""

import math
from enum import Enum, auto
from typing import Final

from common.dat.library import Dats
from common.position import Position, is_indoors
from practice_realm.server.world.player import Player

_EVEN_PARTS: Final = (1.0, 0.75, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3)  # for each of 1 to 9 members
_VETERAN_LEVEL: Final = 50
_EVEN_WITHIN, _SHARED_WITHIN = 5, 10  # levels of the leader's
_FULL_SHARE_WITHIN: Final = 600.0  # metres; the share falls to nothing at twice this


class Sharing(Enum):
    EVEN = auto()
    BY_LEVEL = auto()
    NONE = auto()


def sharing_among(members: list[Player], leader: Player) -> Sharing:
    levels = [member.sheet.level for member in members]
    gap = max(abs(level - leader.sheet.level) for level in levels)
    if gap <= _EVEN_WITHIN or min(levels) >= _VETERAN_LEVEL:
        return Sharing.EVEN
    return Sharing.BY_LEVEL if gap <= _SHARED_WITHIN else Sharing.NONE


def kill_shares(
    points: int, earner: Player, members: list[Player], sharing: Sharing, dats: Dats
) -> list[tuple[Player, int]]:
    if sharing is Sharing.EVEN:
        parts: list[float] = [round(points * _EVEN_PARTS[len(members) - 1])] * len(members)
    else:
        weights = [_cost_of_next_level(member.sheet.level, dats) for member in members]
        parts = [points * weight / sum(weights) for weight in weights]
    return [
        (member, round(part * _nearness(earner.position, member.position)))
        for member, part in zip(members, parts, strict=True)
    ]


def _cost_of_next_level(level: int, dats: Dats) -> int:
    if not (table := dats.experience_table()):
        return 1
    level = min(level, len(table.levels) - 2)
    return table.levels[level + 1] - table.levels[level]


def _nearness(here: Position, there: Position) -> float:
    indoors = is_indoors(here.cell)
    if indoors != is_indoors(there.cell) or (indoors and here.cell >> 16 != there.cell >> 16):
        return 0.0
    return min(max(2.0 - math.dist(here.world[:2], there.world[:2]) / _FULL_SHARE_WITHIN, 0.0), 1.0)
