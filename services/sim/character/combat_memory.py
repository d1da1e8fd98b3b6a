"""What a character's fighting and casting must remember from one command to the next."""

import math
from dataclasses import dataclass, field

from services.sim.world.game_object import GameObject


@dataclass(slots=True)
class CombatMemory:
    mode_asked: str = "peace"
    mode_due_by: float = -math.inf  # in the future while that has not been answered
    series_ends_by: float = -math.inf  # an attack has been called off, and the server has not yet agreed
    # The weapons and shield, if any, that made way for a caster, and whether each was in the off hand.
    put_away: dict[int, bool] | None = None
    caster: int = 0  # the one last cast with
    chosen_caster: int = 0  # the one last wielded on request, which no attack puts away
    ammunition: GameObject | None = None  # the stack that was last shot from
    # The latest deaths that this connection has told of: by guid, the server's sentence if the kill was ours.
    kills: dict[int, str] = field(default_factory=dict)
    # The server never tells what lies on an item or on someone else: by guid and category, power and end.
    enchanted: dict[tuple[int, int], tuple[int, float]] = field(default_factory=dict)
    short_of_components: set[int] = field(default_factory=set)  # spells that were refused for that

    def forget_enchantments(self, guid: int) -> None:
        self.enchanted = {key: entry for key, entry in self.enchanted.items() if key[0] != guid}
