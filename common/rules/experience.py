"""What experience buys. `costs` is one of the experience table's lists of running totals."""

from bisect import bisect_right
from collections.abc import Sequence

from common.dat.tables import ExperienceTable
from common.messages.flags import Training


def skill_costs(table: ExperienceTable, training: int) -> tuple[int, ...]:
    """Empty for a skill that is not trained, which cannot be raised."""
    if training == Training.SPECIALISED:
        return table.specialized_skills
    return table.trained_skills if training == Training.TRAINED else ()


def rank_at(costs: Sequence[int], experience: int) -> int:
    """The rank, or the level, that this much experience reaches."""
    return max(bisect_right(costs, experience) - 1, 0)


def cost_of_rank(costs: Sequence[int], rank: int, spent: int) -> int | None:
    """What must still be spent to reach a rank. None if there is no such rank."""
    # Ranks are counted anew only on spending, so one that is paid for but not yet given takes 1 more.
    return max(costs[rank] - spent, 1) if rank < len(costs) and spent < costs[-1] else None
